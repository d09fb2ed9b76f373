-- N.ao: ambient occlusion from a depth texture, by Jimenez et al., "Practical Realtime Strategies for Accurate
-- Indirect Occlusion" (2016). Each pixel of a 4x4 tile looks in other directions, and a second stage averages them.

local Camera = require("moonshade.scene.camera")
local Lens = require("moonshade.render.jobs.lens")
local N = require("moonshade.nodes.core")
local common = require("moonshade.post.common")
local node = require("moonshade.nodes.node")
local registry = require("moonshade.nodes.registry")
local rtt = require("moonshade.render.jobs.rtt")
local stageTexture = require("moonshade.render.stage_texture")

local SLICES, MAX_SAMPLES, TILE = 3, 256, 4

-- As shares of a point's distance: how far it is lifted, so that rounding does not make a plane shade itself, and how
-- far from its plane a neighbour may be and still be averaged with it.
local LIFT, SAME_SURFACE = 0.0005, 0.02

-- Beyond it, products of positions would overflow. The background lies there under an infinite far plane.
local FARTHEST = 1e18

--- The surfaces that a depth texture shows.
---@class ms.Surfaces
---@field depth ms.Node
---@field normals? ms.Node
---@field lens ms.Lens
---@field size ms.Node
local Surfaces = {}
Surfaces.__index = Surfaces

--- The centre of the depth texel at `uv`, which is where its value is true.
function Surfaces:snap(uv)
  return (N.floor(uv * self.size) + 0.5) / self.size
end

function Surfaces:position(uv)
  return self.lens:position(uv, N.max(self.lens:viewZ(self.depth:sample(uv).x), -FARTHEST))
end

--- From one texel to the next, on the side that is more surely the same surface.
function Surfaces:slope(uv, step)
  local here = self:position(uv)
  local ahead, behind = self:position(uv + step) - here, here - self:position(uv - step)
  local hasAhead, hasBehind = N.all((uv + step):lessThan(1)), N.all((uv - step):greaterThan(0))
  return N.select(hasAhead:And(N.abs(ahead.z):lessThan(N.abs(behind.z)):Or(hasBehind:Not())), ahead, behind)
end

function Surfaces:normal(uv)
  local normal = self.normals and self.normals:sample(uv).xyz
    or N.cross(self:slope(uv, N.vec2(0, 1 / self.size.y)), self:slope(uv, N.vec2(1 / self.size.x, 0)))
  return normal * N.inverseSqrt(N.max(N.lengthSq(normal), 1e-30))
end

--- The pixel that is being shaded.
function Surfaces:here()
  local uv = self:snap(N.screenUV)
  local position = self:position(uv)
  local toEye = N.normalize(N.mix(-position, N.vec3(0, 0, 1), self.lens.range.z))
  local isBackground = self.depth:sample(uv).x:greaterThanEqual(1)
  return { uv = uv, position = position, normal = self:normal(uv), toEye = toEye, isBackground = isBackground }
end

--- Raises the cosine of the horizon, measured from the eye's direction, to what shows at `uv`.
local function raiseHorizon(horizon, surfaces, here, uv, parameters)
  local texel = surfaces:snap(uv)
  local offset = surfaces:position(texel) - (here.position - here.toEye * (here.position.z * LIFT))
  local distance = N.max(N.length(offset), 1e-9)
  local isOnScreen = N.all(N.abs(texel - 0.5):lessThan(0.5))
  local isAbove = N.dot(offset, here.normal):greaterThan(0)
  local counts = isOnScreen:And(isAbove):And(N.abs(offset.z):lessThan(parameters.thickness))
  local nearness = N.saturate(1 - (distance / parameters.radius) ^ 2) * N.float(counts)
  horizon:assign(N.mix(horizon, N.max(horizon, N.dot(offset, here.toEye) / distance), nearness))
end

--- The light that arrives between the eye's direction and a horizon, weighted by the cosine (the paper's equation 7).
local function arc(horizon, tilt)
  return (N.cos(tilt) + 2 * horizon * N.sin(tilt) - N.cos(2 * horizon - tilt)) / 4
end

--- The light that gets past the horizons in one plane through the eye, and the light that would with none.
local function slice(surfaces, here, heading, jitter, parameters)
  local sideways = N.normalize(N.vec3(heading, 0) - here.toEye * N.dot(N.vec3(heading, 0), here.toEye))
  local normal = N.vec2(N.dot(here.normal, sideways), N.max(N.dot(here.normal, here.toEye), 1e-4))
  local tilt = N.atan(normal.x, normal.y)
  local reach = heading * N.vec2(0.5, -0.5) * parameters.radius / surfaces.lens:halfExtent(here.position.z)
  local steps = N.ceil(N.clamp(parameters.samples, 1, MAX_SAMPLES) / SLICES)
  local ahead, behind = N.sin(-tilt):toVar(), N.sin(tilt):toVar()
  N.Loop(N.int(steps), function(i)
    -- Near samples matter most, so they lie closer together.
    local offset = reach * ((i + jitter) / steps) ^ 2
    raiseHorizon(ahead, surfaces, here, here.uv + offset, parameters)
    raiseHorizon(behind, surfaces, here, here.uv - offset, parameters)
  end)
  local open = arc(N.acos(N.clamp(ahead, -1, 1)), tilt) + arc(-N.acos(N.clamp(behind, -1, 1)), tilt)
  return N.vec2(open, N.cos(tilt) + tilt * N.sin(tilt)) * N.length(normal)
end

--- A pixel's place, from 0 to 3, in Bayer's 2x2 order.
local function bayer(pixel)
  return N.dot(N.floor(pixel) % 2, N.vec2(2, 3)) % 4
end

local function visibility(surfaces, parameters)
  return N.Fn(function()
    local here, light = surfaces:here(), N.vec2(1e-6):toVar()
    local order = 4 * bayer(N.screenCoordinate) + bayer(N.screenCoordinate / 2)
    local turn, jitter = (order + 0.5) / TILE ^ 2, N.fract(order * (7 / TILE ^ 2)) + 0.5 / TILE ^ 2
    N.Loop(N.select(here.isBackground, N.int(0), N.int(SLICES)), function(i)
      local angle = (i + turn) * (math.pi / SLICES)
      light:addAssign(slice(surfaces, here, N.vec2(N.cos(angle), N.sin(angle)), jitter, parameters))
    end)
    return N.vec4(N.saturate(light.x / light.y), 0, 0, 1)
  end)()
end

local function averageOverTile(noisy, surfaces, parameters)
  return N.Fn(function()
    local here, sum = surfaces:here(), N.vec2(1e-6):toVar()
    N.Loop(N.select(here.isBackground, N.int(0), N.int(TILE ^ 2)), function(i)
      local uv = N.screenUV + (N.vec2(i % TILE, i:shiftRight(2)) - 1) / N.screenSize
      local height = N.dot(surfaces:position(surfaces:snap(uv)) - here.position, here.normal)
      local weight = N.saturate(1 - N.abs(height) / (N.abs(here.position.z) * SAME_SURFACE + 1e-6))
      sum:addAssign(N.vec2(noisy:sample(uv).x, 1) * weight)
    end)
    return N.vec4(N.vec3(N.pow(N.max(sum.x / sum.y, 1e-6), parameters.scale)), 1)
  end)()
end

--- A stage's own texture, or else the node drawn without loss.
local function unfiltered(value, label)
  local color, image = common.color(value, label), common.imageOf(value)
  return image and image.isTopDown and value
    or rtt.new(color, { measure = stageTexture.frameSize, label = label, format = "rgba32f", filter = "nearest" })
end

local function surfacesOf(depth, normals, camera)
  local image = common.imageOf(depth)
  if node.is(depth) and depth._pass then
    depth, normals = depth:getDepthNode(), normals or depth:getNormalNode()
  end
  local self = { depth = unfiltered(depth, "ao's depth"), normals = normals and unfiltered(normals, "ao's normals") }
  if camera == nil and image and image.pass then
    self.lens = image.pass.lens
  else
    self.lens = Lens.new({ camera = Camera.kind.check(camera, "ao's camera") }, "ao's camera")
  end
  self.size = N.vec2(self.depth:size())
  return setmetatable(self, Surfaces)
end

local function red(texel)
  return texel.x
end

registry.define("ao", {
  doc = "ao(depth, normals, camera) or ao(pass): how much ambient light reaches each pixel, from 0 to 1, for "
    .. "builtinAOContext. It has radius, thickness, scale and samples. With nil for normals, the depth gives them.",
  example = "N.ao(N.pass(ms.Scene{}, ms.PerspectiveCamera{}))",
}, function(depth, normals, camera)
  local surfaces, resolution = surfacesOf(depth, normals, camera), { scale = 1 }
  local parameters =
    { radius = N.uniform(0.25), thickness = N.uniform(1), scale = N.uniform(1), samples = N.uniform(16) }
  local stage = { measure = stageTexture.scaled(stageTexture.frameSize, resolution), label = "ao", format = "rgba8" }
  local smooth = rtt.new(averageOverTile(rtt.new(visibility(surfaces, parameters), stage), surfaces, parameters), stage)
  local find = assert(common.imageOf(smooth)).find
  local amount = stageTexture.node({ find = find, measure = stage.measure, finish = red }, "float")
  return common.result("ao", amount, parameters, resolution)
end)
