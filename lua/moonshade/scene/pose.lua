-- An object's vertices as they are drawn, on the CPU: morphed, skinned and instanced, but not moved by any graph.

local arrays = require("moonshade.resources.arrays")
local ffi = require("ffi")
local matrix = require("moonshade.base.matrix")
local objectData = require("moonshade.nodes.object_data")
local vertexLayout = require("moonshade.resources.vertex_layout")
local C = require("moonshade.native").C

local pose = {}

--- One copy of a geometry in the world. It is valid only while it is being visited.
---@class ms.Piece
---@field geometry ms.Geometry
---@field positions ffi.cdata* three a vertex, in the piece's space
---@field toWorld ffi.cdata* three rows of four
---@field isDeformed boolean whether the positions differ from the geometry's
---@field instance? integer from 1

local WORDS = objectData.HEADER

local function morphed(positions, targets, weights)
  local moved
  for index, offsets in ipairs(targets.positions) do
    local weight = tonumber(weights[index]) or 0
    if weight ~= 0 then
      if not moved then
        moved = arrays.new("float", targets.vertexCount * 3, "a morphed mesh")
        ffi.copy(moved, positions, targets.vertexCount * 3 * 4)
      end
      for at = 0, targets.vertexCount * 3 - 1 do
        moved[at] = moved[at] + weight * offsets[at]
      end
    end
  end
  return moved or positions
end

local function boneRows(mesh, index)
  return C.ms_rows_read(mesh._rows[WORDS.bones])
    + math.max(math.min(math.floor(index), #mesh._skeleton._bones - 1), 0) * 12
end

local function addInfluences(moved, positions, mesh, indices, weights)
  for influence = 0, weights.length - 1 do
    local at, weight = math.floor(influence / 4) * 3, weights.values[influence]
    local bone = boneRows(mesh, indices.values[influence])
    local x, y, z = positions[at], positions[at + 1], positions[at + 2]
    moved[at] = moved[at] + weight * (bone[0] * x + bone[1] * y + bone[2] * z + bone[3])
    moved[at + 1] = moved[at + 1] + weight * (bone[4] * x + bone[5] * y + bone[6] * z + bone[7])
    moved[at + 2] = moved[at + 2] + weight * (bone[8] * x + bone[9] * y + bone[10] * z + bone[11])
  end
end

local function skinned(positions, mesh, geometry)
  local all, moved = geometry._arrays, nil
  for _, set in ipairs(vertexLayout.jointSets(all)) do
    moved = moved or arrays.new("float", geometry.vertexCount * 3, "a skinned mesh")
    addInfluences(moved, positions, mesh, all[set.indices], all[set.weights])
  end
  return moved or positions
end

--- Whether the bones mirror a vertex, which turns the winding of its triangles.
---@param object ms.Object
---@param piece ms.Piece one of its own
---@param vertex integer
---@return boolean
function pose.mirrors(object, piece, vertex)
  if not (object._traits and object._traits.skinned) then
    return false
  end
  local all, blend = piece.geometry._arrays, ffi.new("double[12]")
  for _, set in ipairs(vertexLayout.jointSets(all)) do
    for influence = vertex * 4, vertex * 4 + 3 do
      local bone = boneRows(object, all[set.indices].values[influence])
      for i = 0, 11 do
        blend[i] = blend[i] + bone[i] * all[set.weights].values[influence]
      end
    end
  end
  return matrix
    .mat3(blend[0], blend[1], blend[2], blend[4], blend[5], blend[6], blend[8], blend[9], blend[10])
    :determinant() < 0
end

local function multiply(outer, inner, product)
  for row = 0, 8, 4 do
    for column = 0, 3 do
      product[row + column] = outer[row] * inner[column]
        + outer[row + 1] * inner[4 + column]
        + outer[row + 2] * inner[8 + column]
    end
    product[row + 3] = product[row + 3] + outer[row + 3]
  end
end

local NO_WEIGHTS = {}

local function shape(piece, object, geometry, instance)
  local rest = geometry.vertexCount and geometry._arrays.position.values -- reading a field raises if it was disposed
  local positions = rest
  if object._targets then
    local weights = object._morphTargetInfluences
    if object._instanceWeights then
      weights = object._instanceWeights[instance]
    end
    positions = morphed(positions, object._targets, weights or NO_WEIGHTS)
  end
  if object._traits and object._traits.skinned then
    positions = skinned(positions, object, geometry)
  end
  piece.geometry, piece.positions, piece.isDeformed, piece.instance = geometry, positions, positions ~= rest, instance
  return piece
end

--- Calls `visit` for each copy of a geometry that the object itself draws.
---@param object ms.Object
---@param visit fun(piece: ms.Piece)
function pose.eachPiece(object, visit)
  local members, geometry = object._members, object._geometry
  if not (members or geometry) then
    return
  end
  local world = C.ms_object_pose(object._handle)
  if object._standIn then
    local standIn, positions = object:_standIn()
    visit({ toWorld = world, geometry = standIn, positions = positions, isDeformed = true })
    return
  elseif not (members or object.isInstancedMesh) then
    visit(shape({ toWorld = world }, object, geometry))
    return
  end
  local piece = { toWorld = ffi.new("double[12]") }
  local rows = object._memberRows or object._rows[WORDS.instances]
  local wordsEach = (members and C.MS_MEMBER_ROWS or C.MS_INSTANCE_ROWS) * 4
  for index = 1, object.count do
    if not (members and object._hidden[index]) then
      multiply(world, C.ms_rows_read(rows) + (index - 1) * wordsEach, piece.toWorld)
      visit(shape(piece, object, members and members[index] or geometry, index))
    end
  end
end

return pose
