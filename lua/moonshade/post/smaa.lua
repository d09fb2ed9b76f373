-- N.smaa: morphological antialiasing (Reshetov, 2009; Jimenez, Echevarria, Sousa and Gutierrez, 2012).
-- The areas are worked out for each pixel, so it needs no tables.

local N = require("moonshade.nodes.core")
local common = require("moonshade.post.common")
local look = require("moonshade.post.look")
local registry = require("moonshade.nodes.registry")
local rtt = require("moonshade.render.jobs.rtt")

local LEAST_CONTRAST, REACH = 0.1, 24
local RIGHT, DOWN = N.vec2(1, 0), N.vec2(0, 1)

--- Whether an edge lies at a pixel's left (x) and top (y). One beside another of twice its contrast does not count.
local function findEdges(source)
  local function shown(x, y)
    return N.sqrt(N.saturate(look.beside(source, x, y).rgb))
  end
  local function contrast(a, b)
    local difference = N.abs(a - b)
    return N.max(difference.r, difference.g, difference.b)
  end
  local own, left, top = shown(0, 0), shown(-1, 0), shown(0, -1)
  local near = N.vec2(contrast(own, left), contrast(own, top))
  local opposite = N.vec2(contrast(own, shown(1, 0)), contrast(own, shown(0, 1)))
  local most = N.max(near, opposite, N.vec2(contrast(left, shown(-2, 0)), contrast(top, shown(0, -2))))
  return N.vec4(N.step(N.max(N.max(most.x, most.y) / 2, LEAST_CONTRAST), near), 0, 0)
end

--- How much this pixel takes from the one beyond an edge that runs `along`, and how much that takes from this.
local function sharesOf(edges, along, channel, crossing)
  local function at(ahead, beyond)
    return edges:sample(N.screenUV + (along * ahead - along.yx * beyond) / N.screenSize)
  end
  local function run(direction)
    local length = N.float(0):toVar()
    N.Loop(REACH, function()
      N.If(at((length + 1) * direction, 0)[channel]:lessThan(0.5), N.Break)
      length:addAssign(1)
    end)
    return length
  end
  -- The true edge leaves an end half way up its step. A step of two pixels is a corner, which stays sharp.
  local function height(ahead)
    local up, down = at(ahead, 1)[crossing], at(ahead, 0)[crossing]
    return (up - down) * (1 - N.max(up * at(ahead, 2)[crossing], down * at(ahead, -1)[crossing])) / 2
  end
  return N.Fn(function()
    local shares = N.vec2(0):toVar()
    N.If(at(0, 0)[channel]:greaterThan(0.5), function()
      local ends = N.vec2(run(-1), run(1))
      local half = (ends.x + ends.y + 1) / 2
      local near, far = N.max(1 - ends / half, 0), N.max(1 - (ends + 1) / half, 0)
      local areas = N.vec2(height(-ends.x), height(ends.y + 1)) * (near * near - far * far) * half / 2
      shares:assign(N.vec2(N.dot(N.max(-areas, 0), N.vec2(1)), N.dot(N.max(areas, 0), N.vec2(1))))
    end)
    return shares
  end)()
end

registry.define("smaa", {
  doc = "smaa(node): the picture with its jagged edges smoothed. It blurs less than fxaa.",
  example = "N.smaa(N.vec3(N.step(N.uv().x * 0.3, N.uv().y)))",
}, function(input)
  local source, measure = common.texture(input, "smaa's input")
  local stage = { measure = measure, label = "smaa", format = "rgba8", filter = "nearest" }
  local edges = rtt.new(findEdges(source), stage)
  local shares = rtt.new(N.vec4(sharesOf(edges, RIGHT, "y", "x"), sharesOf(edges, DOWN, "x", "y")), stage)
  local own, here = look.beside(source, 0, 0), look.beside(shares, 0, 0)
  local above, below, left, right = here.x, look.beside(shares, 0, 1).y, here.z, look.beside(shares, 1, 0).w
  local function pull(x, y, share)
    return (look.beside(source, x, y) - own) * share
  end
  local isLevel = N.max(above, below):greaterThanEqual(N.max(left, right))
  local change = N.select(isLevel, pull(0, -1, above) + pull(0, 1, below), pull(-1, 0, left) + pull(1, 0, right))
  return look.stage("smaa", own + change, measure, {})
end)
