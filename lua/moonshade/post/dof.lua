-- N.dof: depth of field. The near and the far field are each gathered over a disc at half size, and the gaps between
-- samples filled with the brightest (Sousa, "Graphics Gems from CryENGINE 3", 2013).

local N = require("moonshade.nodes.core")
local common = require("moonshade.post.common")
local gaussianBlur = require("moonshade.post.gaussian_blur")
local registry = require("moonshade.nodes.registry")
local rtt = require("moonshade.render.jobs.rtt")
local stageTexture = require("moonshade.render.stage_texture")
local values = require("moonshade.nodes.values")

local GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
local LEAST_WEIGHT = 1e-3
local NEAR, FAR = 0, 1

-- Points spread evenly over a disc (Vogel, 1979), and two rings, the outer of which keeps a highlight round.
local DISC, RINGS = {}, {}

local function addPoint(points, distance, angle)
  table.insert(points, { distance * math.cos(angle), distance * math.sin(angle) })
end

for i = 1, 64 do
  addPoint(DISC, math.sqrt((i - 0.5) / 64), i * GOLDEN_ANGLE)
end
for i = 1, 16 do
  addPoint(RINGS, i <= 4 and 0.4 or 0.85, i * 2 * math.pi / (i <= 4 and 4 or 12))
end

--- Calls `visit` with the coordinates of each point around this pixel. A pixel in focus visits only itself.
local function around(points, radius, visit)
  local offsets = N.uniformArray(points)
  N.Loop(N.select(radius.x:notEqual(0), N.int(#points), N.int(1)), function(i)
    visit(N.screenUV + offsets:element(i) * radius)
  end)
end

local function unweighted(color)
  return color.rgb / N.max(color.a, LEAST_WEIGHT)
end

--- Colours come multiplied by their alpha, a weight, and leave multiplied by the blurriness, for fair filtering.
local gather = N.Fn(function(weighted, blurriness, largestRadius)
  local sum = N.vec4(0):toVar()
  around(DISC, largestRadius * blurriness, function(uv)
    sum:addAssign(weighted:sample(uv))
  end)
  return N.vec4(unweighted(sum) * N.max(blurriness, LEAST_WEIGHT), blurriness)
end)

local fill = N.Fn(function(gathered, largestRadius)
  local brightest = unweighted(gathered):toVar()
  around(RINGS, largestRadius * gathered.a, function(uv)
    local neighbour = gathered:sample(uv)
    brightest:assign(N.max(brightest, unweighted(neighbour) * N.step(gathered.a * 0.6, neighbour.a)))
  end)
  return brightest
end)

--- How much this pixel is out of focus, from 0 to 1: in x if it is too near, and in y if it is too far.
local function confusion(viewZ, parameters)
  local beyond = (-viewZ - parameters.focusDistance) / N.max(parameters.focalLength, 1e-6)
  return N.vec4(N.smoothstep(0, 1, N.vec2(-beyond, beyond)), 0, 1)
end

local function blend(source, measure, circles, bokehScale)
  local half = { measure = stageTexture.scaled(measure, { scale = 0.5 }), label = "dof" }
  local largestRadius = bokehScale / N.vec2(source:size())
  local function over(color, sharp, amounts, side)
    -- What is in focus must not bleed into the far field behind it. Both fields are the same programs.
    local isFar = N.uniform(side)
    local weighted = rtt.new(N.vec4(sharp, 1) * N.mix(1, N.max(circles.y ^ 4, LEAST_WEIGHT), isFar), half)
    local blurriness = N.mix(amounts.x, amounts.y, isFar)
    local gathered = rtt.new(gather(weighted, blurriness, largestRadius), half)
    local field = rtt.new(fill(gathered, largestRadius), half)
    return N.mix(color, field.rgb, N.saturate(blurriness * 2))
  end
  -- What is too near spills over what lies behind it, so its outline is softened.
  local softened = gaussianBlur.apply(circles, { reach = N.uniform(3.5), measure = half.measure, label = "dof" })
  local function blurred(sharp)
    return over(over(sharp, sharp, circles, FAR), sharp, softened, NEAR)
  end
  return common.withCover(N.vec4(blurred(source.rgb), source.a), blurred(source.aaa).x)
end

registry.define("dof", {
  doc = "dof(node, viewZ [, focusDistance, focalLength, bokehScale]): depth of field. The blur grows to bokehScale "
    .. "pixels at focalLength from the focus; each is 1 by default. For a pass, viewZ may be nil.",
  example = "N.dof(N.texture(picture), N.uv().x * -4, 2, 1, 3)",
}, function(input, viewZ, focusDistance, focalLength, bokehScale)
  local source, measure = common.texture(input, "dof's input")
  viewZ = viewZ or source._pass and source:getViewZNode()
  local parameters = {
    focusDistance = common.parameter(focusDistance, 1, "float", "dof's focusDistance"),
    focalLength = common.parameter(focalLength, 1, "float", "dof's focalLength"),
    bokehScale = common.parameter(bokehScale, 1, "float", "dof's bokehScale"),
  }
  local stage = { measure = measure, label = "dof" }
  local circles = rtt.new(confusion(values.expect(viewZ, "float", "dof's viewZ"), parameters), stage)
  return common.result("dof", rtt.new(blend(source, measure, circles, parameters.bokehScale), stage), parameters)
end)
