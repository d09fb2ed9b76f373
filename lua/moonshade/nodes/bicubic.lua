-- Sampling mip levels through a cubic B-spline, which hides their texels, in four bilinear samples each (Sigg and
-- Hadwiger 2005, "Fast Third-Order Texture Filtering").

local N = require("moonshade.nodes.core")
local kinds = require("moonshade.base.kinds")
local node = require("moonshade.nodes.node")
local registry = require("moonshade.nodes.registry")
local textures = require("moonshade.nodes.textures")
local values = require("moonshade.nodes.values")

local bicubic = {}

local function oneLevel(texture, uv, level, fullSize)
  local size = N.max(N.floor(fullSize * N.exp2(-level) + 1e-3), 1)
  local at = uv * size - 0.5
  local t = N.fract(at)
  local first, last = (1 - t) ^ 3 / 6, t ^ 3 / 6
  local upperWeight = 2 / 3 - (1 - t) ^ 2 + 3 * first + last
  local centre = N.floor(at) + 0.5
  local lower, upper = (centre - first / (1 - upperWeight)) / size, (centre + 1 + last / upperWeight) / size
  local function row(y)
    local left, right = texture:sample(N.vec2(lower.x, y)), texture:sample(N.vec2(upper.x, y))
    return N.mix(left:level(level), right:level(level), upperWeight.x)
  end
  return N.mix(row(lower.y), row(upper.y), upperWeight.y)
end

---@param texture ms.Node
---@param uv ms.Node
---@param level ms.Node which may lie between two
---@param size ms.Node of level 0, as a vec2
---@return ms.Node
function bicubic.sample(texture, uv, level, size)
  local below = N.floor(level)
  return N.mix(oneLevel(texture, uv, below, size), oneLevel(texture, uv, below + 1, size), level - below)
end

--- `levelOf` gives the level from the second argument and the last level.
local function define(name, doc, levelOf)
  registry.define(name, { doc = doc, example = ("N.%s(N.texture(picture), 0.5)"):format(name) }, function(given, amount)
    local texture = node.is(given) and given.isTextureNode and given or N.texture(given)
    local lookup = textures.lookupOf(texture)
    if not lookup or lookup.image.type then
      kinds.refuse(name .. "'s argument 1", "a 2D texture or its node", given)
    end
    ---@cast lookup ms.Lookup
    local size = N.vec2(texture:size())
    local last = N.log2(N.max(size.x, size.y))
    local level = N.clamp(levelOf(values.expect(amount or 0, "float", name .. "'s argument 2"), last), 0, last)
    return bicubic.sample(texture, lookup.uv or textures.coordinatesOf(texture), level, size)
  end)
end

define(
  "textureBicubic",
  "textureBicubic(t [, strength]): a texture, filtered so that its texels do not show. "
    .. "A strength up to 1 blurs it through its mipmaps.",
  N.mul
)
define("textureBicubicLevel", "textureBicubicLevel(t, level): the same at a mip level.", function(level)
  return level
end)

return bicubic
