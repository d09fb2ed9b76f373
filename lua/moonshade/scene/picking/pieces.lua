-- Brings a ray and a piece of an object into one space.

local arrays = require("moonshade.resources.arrays")
local placement = require("moonshade.scene.placement")
local spatial = require("moonshade.scene.spatial")
local tables = require("moonshade.base.tables")
local vector = require("moonshade.base.vector")
local C = require("moonshade.native").C

local pieces = {}

local vec3 = vector.vec3

local function vertexAt(values, vertex)
  return vec3(values[vertex * 3], values[vertex * 3 + 1], values[vertex * 3 + 2])
end

pieces.vertexAt = vertexAt

--- A cheap test in the world, before a piece's matrix is inverted.
---@param search ms.Search
---@param piece ms.Piece
---@return boolean
function pieces.passesWide(search, piece)
  local bounds, m = C.ms_geometry_bounds(piece.geometry._handle), piece.toWorld
  local center, stretch, along, apart = bounds.center, 0, 0, 0
  for axis = 0, 2 do
    local row = m + axis * 4
    local offset = row[0] * center[0] + row[1] * center[1] + row[2] * center[2] + row[3] - search.origin[axis + 1]
    along, apart = along + offset * search.direction[axis + 1], apart + offset * offset
    stretch = stretch + row[0] ^ 2 + row[1] ^ 2 + row[2] ^ 2
  end
  return not piece.isDeformed and apart - along * along > bounds.radius ^ 2 * stretch
end

--- The piece with each vertex where `place` puts it in the world.
---@param place fun(position: ms.Vec3): ms.Vec3
---@return ms.Piece
local function placedInWorld(piece, positions, place)
  local moved = arrays.new("double", piece.geometry.vertexCount * 3, "a mesh in the world")
  for vertex = 0, piece.geometry.vertexCount - 1 do
    moved[vertex * 3], moved[vertex * 3 + 1], moved[vertex * 3 + 2] = place(vertexAt(positions, vertex)):unpack()
  end
  return tables.merged(piece, { positions = moved, toWorld = placement.IDENTITY, isDeformed = true })
end

--- The piece as materials/sprite.lua lays it out.
---@param search ms.Search
---@param piece ms.Piece
---@param material ms.Material
---@return ms.Piece
function pieces.laidFlat(search, piece, material)
  local object = search.object
  local anchor, _, scale = object.matrixWorld:decompose()
  local keepsSize = material.sizeAttenuation == false and search.camera and search.camera.isPerspectiveCamera
  local size = keepsSize and (anchor - search.origin):dot(search.forward) or 1
  local center, sine, cosine =
    object.center or vector.vec2(0.5), math.sin(material.rotation or 0), math.cos(material.rotation or 0)
  return placedInWorld(piece, piece.geometry._arrays.position.values, function(position)
    local x, y = (position.x + 0.5 - center.x) * math.abs(scale.x), (position.y + 0.5 - center.y) * math.abs(scale.y)
    return anchor + search.turn * vec3(x * cosine - y * sine, x * sine + y * cosine, 0) * size
  end)
end

--- The inverse of the first three columns of three rows, row by row; nil if there is none.
---@return number[]?
local function inverseOf(m)
  local a, b, c = m[5] * m[10] - m[6] * m[9], m[6] * m[8] - m[4] * m[10], m[4] * m[9] - m[5] * m[8]
  local scale = 1 / (m[0] * a + m[1] * b + m[2] * c)
  -- stylua: ignore
  return math.abs(scale) ~= math.huge and {
    a * scale, (m[2] * m[9] - m[1] * m[10]) * scale, (m[1] * m[6] - m[2] * m[5]) * scale,
    b * scale, (m[0] * m[10] - m[2] * m[8]) * scale, (m[2] * m[4] - m[0] * m[6]) * scale,
    c * scale, (m[1] * m[8] - m[0] * m[9]) * scale, (m[0] * m[5] - m[1] * m[4]) * scale,
  } or nil
end

local function times(m, x, y, z)
  return m[1] * x + m[2] * y + m[3] * z, m[4] * x + m[5] * y + m[6] * z, m[7] * x + m[8] * y + m[9] * z
end

--- The ray in a piece's space. What is flattened along one axis still shows, so that is put in the world's.
---@param search ms.Search
---@param piece ms.Piece
---@return ms.Piece, ms.LocalRay
function pieces.withRay(search, piece)
  local m, origin, direction = piece.toWorld, search.origin, search.direction
  local fromWorld = inverseOf(m)
  if not fromWorld then
    local toWorld = spatial.matrixOf(m)
    local flattened = placedInWorld(piece, piece.positions, function(position)
      return toWorld * position
    end)
    return pieces.withRay(search, flattened)
  end
  local x, y, z = times(fromWorld, origin[1] - m[3], origin[2] - m[7], origin[3] - m[11])
  local dx, dy, dz = times(fromWorld, direction[1], direction[2], direction[3])
  return piece, { x, y, z, dx, dy, dz, fromWorld = fromWorld }
end

return pieces
