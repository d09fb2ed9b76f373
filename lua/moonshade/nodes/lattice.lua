-- What gradient noises share: a smooth blend between the corners of a point's unit cell (Perlin 2002).

local N = require("moonshade.nodes.core")

local lattice = {}

---@param point ms.Node
---@param size integer its components, 2 or 3
---@param at fun(cell: ms.Node, offset: ms.Node): ms.Node the value of a corner, given the way from it to the point
---@return ms.Node
function lattice.blend(point, size, at)
  local vec, ivec = N["vec" .. size], N["ivec" .. size]
  local cell, f, corner = ivec(N.floor(point)), N.fract(point), {}
  local weight = f * f * f * (f * (f * 6 - 15) + 10)
  local function blended(axis)
    if axis == 0 then
      return at(cell + ivec(unpack(corner)), f - vec(unpack(corner)))
    end
    corner[axis] = 0
    local low = blended(axis - 1)
    corner[axis] = 1
    return N.mix(low, blended(axis - 1), weight:element(axis - 1))
  end
  return blended(size)
end

return lattice
