-- What the stages that need more than colour share: the pass behind a node, and the surfaces that its depth shows.

local Camera = require("moonshade.scene.camera")
local Lens = require("moonshade.render.jobs.lens")
local N = require("moonshade.nodes.core")
local common = require("moonshade.post.common")
local errors = require("moonshade.base.errors")
local node = require("moonshade.nodes.node")
local rtt = require("moonshade.render.jobs.rtt")
local search = require("moonshade.nodes.search")
local stageTexture = require("moonshade.render.stage_texture")

local TILE = 4

-- How far from a point's plane a neighbour may be and still be averaged with it, as a share of its distance.
local SAME_SURFACE = 0.02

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

--- A pixel's place, from 0 to 3, in Bayer's 2x2 order.
local function bayer(pixel)
  return N.dot(N.floor(pixel) % 2, N.vec2(2, 3)) % 4
end

local ORDER = 4 * bayer(N.screenCoordinate) + bayer(N.screenCoordinate / 2)

--- Numbers from 0 to 1. Those of any 4x4 pixels are spread evenly, each alone and the first two over a square.
Surfaces.DITHER = N.fract(ORDER * N.vec3(1, 7, 11) / TILE ^ 2) + 0.5 / TILE ^ 2

--- The mean of a texture over those of 4x4 pixels that lie on this one's surface. It is 1 over the background.
---@param noisy ms.Node
---@param share? ms.Node how much a neighbour counts
---@return ms.Node
function Surfaces:averageOverTile(noisy, share)
  return N.Fn(function()
    local here = self:here()
    local own = N.select(here.isBackground, N.vec4(1), noisy:sample(N.screenUV))
    local sum, total = (own * 1e-6):toVar(), N.float(1e-6):toVar()
    local isAlone = share and here.isBackground:Or(share:equal(0)) or here.isBackground
    N.Loop(N.select(isAlone, N.int(0), N.int(TILE ^ 2)), function(i)
      local uv = N.screenUV + (N.vec2(i % TILE, i:shiftRight(2)) - 1) / N.screenSize
      local height = N.dot(self:position(self:snap(uv)) - here.position, here.normal)
      local weight = N.saturate(1 - N.abs(height) / (N.abs(here.position.z) * SAME_SURFACE + 1e-6))
      weight = share and weight * N.select(i:equal(TILE + 1), 1, share) or weight
      sum:addAssign(noisy:sample(uv) * weight)
      total:addAssign(weight)
    end)
    return sum / total
  end)()
end

--- The nearest pass that a node is made from, through any stages and calls.
---@param value any
---@return ms.ScenePass?
function Surfaces.findPass(value)
  return search.nearest(value, function(_, image)
    return image and image.pass
  end)
end

--- The same, for a stage that cannot do without.
---@param value any
---@param stage string
---@return ms.ScenePass
function Surfaces.passOf(value, stage)
  local problem = "%s needs a pass, or a node that is made from one, as in N.%s(N.pass(scene, camera))"
  local pass = Surfaces.findPass(value) or errors.raise(problem, stage, stage)
  return pass --[[@as ms.ScenePass]]
end

--- A stage's own texture, or else the node drawn without loss.
---@param value any
---@param label string
---@return ms.Node
function Surfaces.unfiltered(value, label)
  local color, image = common.color(value, label), common.imageOf(value)
  return image and image.isTopDown and value
    or rtt.new(color, { measure = stageTexture.frameSize, label = label, format = "rgba32f", filter = "nearest" })
end

---@param stage string
---@param depth any or a pass, which has the normals too
---@param normals any with none, they come from the depth
---@param camera any with none, it is that of the depth's pass
---@return ms.Surfaces
function Surfaces.new(stage, depth, normals, camera)
  local image = common.imageOf(depth)
  if node.is(depth) and depth._pass then
    depth, normals = depth:getDepthNode(), normals or depth:getNormalNode()
  end
  local self = { depth = Surfaces.unfiltered(depth, stage .. "'s depth") }
  self.normals = normals and Surfaces.unfiltered(normals, stage .. "'s normals")
  if camera == nil and image and image.pass then
    self.lens = image.pass.lens
  else
    self.lens = Lens.new({ camera = Camera.kind.check(camera, stage .. "'s camera") }, stage .. "'s camera")
  end
  self.size = N.vec2(self.depth:size())
  return setmetatable(self, Surfaces)
end

return Surfaces
