-- Sampling mip levels through a cubic B-spline, which hides their texels, in four bilinear samples each (Sigg and
-- Hadwiger 2005, "Fast Third-Order Texture Filtering").

local N = require("moonshade.nodes.core")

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

return bicubic
