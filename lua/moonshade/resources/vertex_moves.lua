-- Takes a geometry's positions, normals and tangents, and their morph targets, through a matrix.

local arrays = require("moonshade.resources.arrays")
local matrix = require("moonshade.base.matrix")
local tables = require("moonshade.base.tables")
local vec3 = require("moonshade.base.vector").vec3

local vertexMoves = {}

--- How one attribute's vectors move: to the sum of the axes that they weigh, plus `origin` or else to length 1.
---@alias ms.VertexMap { [1]: ms.Vec3, [2]: ms.Vec3, [3]: ms.Vec3, stride: integer, origin?: ms.Vec3, hand?: number }

---@param m ms.Mat4
---@return table<string, ms.VertexMap>
local function mapsOf(m)
  local x, y, z = vec3(m[1], m[2], m[3]), vec3(m[5], m[6], m[7]), vec3(m[9], m[10], m[11])
  local hand = x:dot(y:cross(z)) < 0 and -1 or 1
  return {
    position = { x, y, z, stride = 3, origin = vec3(m[13], m[14], m[15]) },
    normal = { y:cross(z) * hand, z:cross(x) * hand, x:cross(y) * hand, stride = 3 },
    tangent = { x, y, z, stride = 4, hand = hand },
  }
end

local function linear(map, values, at)
  local x, y, z, a, b, c = map[1], map[2], map[3], values[at], values[at + 1], values[at + 2]
  return x[1] * a + y[1] * b + z[1] * c, x[2] * a + y[2] * b + z[2] * c, x[3] * a + y[3] * b + z[3] * c
end

--- What the vertex's own vector is divided by, and so its offsets too.
local function divisor(map, array, vertex)
  if map.origin or not array then
    return 1
  end
  local x, y, z = linear(map, array.values, vertex * map.stride)
  local length = math.sqrt(x * x + y * y + z * z)
  return length > 0 and length or 1
end

local ZERO = vec3(0)

---@param array ms.Array
---@return ms.Array
local function moved(map, array, name)
  local label, origin = "Geometry." .. name, map.origin or ZERO
  local values = arrays.new("double", array.length, label)
  for vertex = 0, array.length / map.stride - 1 do
    local at, by = vertex * map.stride, divisor(map, array, vertex)
    local x, y, z = linear(map, array.values, at)
    values[at], values[at + 1], values[at + 2] = x / by + origin[1], y / by + origin[2], z / by + origin[3]
    if map.hand then
      values[at + 3] = array.values[at + 3] * map.hand
    end
  end
  return tables.merged(array, { values = (arrays.copy(values, "float", label, arrays.FINITE)) })
end

--- The arrays that change.
---@param all table<string, ms.Array>
---@param m ms.Mat4
---@return table<string, ms.Array>
function vertexMoves.arrays(all, m)
  local changed = {}
  for name, map in pairs(mapsOf(m)) do
    changed[name] = all[name] and moved(map, all[name], name)
  end
  return changed
end

--- The targets' offsets, such that each blend of them moves as a vertex does.
---@param targets ms.MorphTargets
---@param all table<string, ms.Array> before the move
---@param m ms.Mat4
---@return table
function vertexMoves.offsets(targets, all, m)
  local morph = tables.copy(targets.offsets)
  for name, map in pairs(mapsOf(m)) do
    morph[name] = morph[name] and {}
    for index, offsets in ipairs(targets.offsets[name] or {}) do
      local values = arrays.new("double", targets.vertexCount * 3, "Geometry.morph")
      for vertex = 0, targets.vertexCount - 1 do
        local at, by = vertex * 3, divisor(map, all[name], vertex)
        local x, y, z = linear(map, offsets, at)
        values[at], values[at + 1], values[at + 2] = x / by, y / by, z / by
      end
      morph[name][index] = values
    end
  end
  return morph
end

--- The shift that takes the middle of the positions' bounding box to the origin.
---@param position ms.Array
---@return ms.Mat4
function vertexMoves.centering(position)
  local m, values = matrix.mat4(), position.values
  for axis = 0, position.length > 0 and 2 or -1 do
    local low, high = values[axis], values[axis]
    for at = axis, position.length - 1, 3 do
      low, high = math.min(low, values[at]), math.max(high, values[at])
    end
    m[13 + axis] = -(low + high) / 2
  end
  return m
end

--- All of a geometry's moves, so that a shape that is built again can repeat them. Centring undoes every shift before
--- it, so only the last one counts.
---@class ms.Moves
---@field centered? ms.Mat4 those before it was last centred
---@field since ms.Mat4

---@param moves? ms.Moves
---@param m? ms.Mat4 the next move; nil for centring
---@return ms.Moves
function vertexMoves.after(moves, m)
  local centered, since = moves and moves.centered, moves and moves.since or matrix.mat4()
  if m then
    return { centered = centered, since = m * since }
  end
  return { centered = centered and since * centered or since, since = matrix.mat4() }
end

--- The moves as one matrix, for a shape with these positions.
---@param moves ms.Moves
---@param position ms.Array
---@return ms.Mat4
function vertexMoves.matrixFor(moves, position)
  if not moves.centered then
    return moves.since
  end
  local before = vertexMoves.arrays({ position = position }, moves.centered)
  return moves.since * vertexMoves.centering(before.position) * moves.centered
end

return vertexMoves
