-- The box around an object and all below it, in the world.

local pose = require("moonshade.scene.pose")
local vector = require("moonshade.base.vector")

local bounds = {}

--- The least x, y and z, and then the greatest.
---@alias ms.Box number[]

--- Grows a box around points that go through a matrix of three rows.
---@param box ms.Box
---@param rows ffi.cdata*
---@param points ffi.cdata* three numbers each
---@param count integer
local function addPoints(box, rows, points, count)
  for i = 0, 11 do
    if rows[i] - rows[i] ~= 0 then
      return -- what has a NaN in its matrix is not drawn either
    end
  end
  for axis = 0, 2 do
    local a, b, c, d = rows[axis * 4], rows[axis * 4 + 1], rows[axis * 4 + 2], rows[axis * 4 + 3]
    local low, high = box[axis + 1], box[axis + 4]
    for at = 0, count * 3 - 1, 3 do
      local value = a * points[at] + b * points[at + 1] + c * points[at + 2] + d
      low, high = math.min(low, value), math.max(high, value)
    end
    box[axis + 1], box[axis + 4] = low, high
  end
end

--- With no vertices anywhere, a box of no size at the object's position.
---@param root ms.Object
---@param leftOut? ms.Object
---@return { min: ms.Vec3, max: ms.Vec3, center: ms.Vec3, size: ms.Vec3 }
function bounds.of(root, leftOut)
  local box = { math.huge, math.huge, math.huge, -math.huge, -math.huge, -math.huge }
  root:traverse(function(object)
    pose.eachPiece(object, function(piece)
      addPoints(box, piece.toWorld, piece.positions, object == leftOut and 0 or piece.geometry.vertexCount)
    end)
  end)
  local min, max = vector.vec3(box[1], box[2], box[3]), vector.vec3(box[4], box[5], box[6])
  if min.x > max.x or min.y > max.y or min.z > max.z then
    min, max = root:getWorldPosition(), root:getWorldPosition()
  end
  return { min = min, max = max, center = (min + max) / 2, size = max - min }
end

return bounds
