-- Which way a model's surface faces, judged from a sample of its triangles.

local pose = require("moonshade.scene.pose")
local spatial = require("moonshade.scene.spatial")
local vec3 = require("moonshade.base.vector").vec3

local sheet = {}

local SAMPLES = 512

---@class ms.Facet
---@field corners ms.Vec3[] in the world
---@field area ms.Vec3 towards its front, and as long as it is large

local function triangleCount(geometry)
  local index = geometry._arrays.index
  return math.floor((index and index.length or geometry.vertexCount) / 3)
end

---@param piece ms.Piece
---@param triangle integer from 0
---@return ms.Facet
local function facetOf(piece, triangle)
  local toWorld, index, corners = spatial.matrixOf(piece.toWorld), piece.geometry._arrays.index, {}
  for i = 0, 2 do
    local at = 3 * (index and index.values[3 * triangle + i] or 3 * triangle + i)
    corners[i + 1] = toWorld * vec3(piece.positions[at], piece.positions[at + 1], piece.positions[at + 2])
  end
  local area = (corners[2] - corners[1]):cross(corners[3] - corners[1])
  return { corners = corners, area = toWorld:determinant() < 0 and -area or area }
end

--- Triangles from all over the model, evenly by their number.
---@param root ms.Object
---@return ms.Facet[]
function sheet.sample(root)
  local meshes, total, facets = {}, 0, {}
  root:traverse(function(object)
    if object.isMesh and object.geometry then
      meshes[#meshes + 1], total = object, total + triangleCount(object.geometry) * (object.count or 1)
    end
  end)
  local stride, at = math.max(total / SAMPLES, 1), 0
  for _, mesh in ipairs(meshes) do
    pose.eachPiece(mesh, function(piece)
      local count = triangleCount(piece.geometry)
      while at < count do
        local facet = facetOf(piece, math.floor(at))
        local size = facet.area:length()
        facets[#facets + 1], at = size > 0 and size < math.huge and facet or nil, at + stride
      end
      at = at - count
    end)
  end
  return facets
end

--- The mean direction of the triangles, each taken from the side that the largest faces, and their depth along it.
---@param facets ms.Facet[] at least one
---@return ms.Vec3 normal
---@return number depth
function sheet.fit(facets)
  local largest, sum = facets[1].area, vec3(0)
  for _, facet in ipairs(facets) do
    largest = facet.area:length() > largest:length() and facet.area or largest
  end
  for _, facet in ipairs(facets) do
    sum = sum + (facet.area:dot(largest) < 0 and -facet.area or facet.area)
  end
  local normal, low, high = sum:normalize(), math.huge, -math.huge
  for _, facet in ipairs(facets) do
    for _, corner in ipairs(facet.corners) do
      low, high = math.min(low, corner:dot(normal)), math.max(high, corner:dot(normal))
    end
  end
  return normal, high - low
end

--- Of all the surface as seen from a direction, the share that shows its front. A closed one gives a half.
---@param facets ms.Facet[]
---@param towardsEye ms.Vec3
---@return number
function sheet.frontShare(facets, towardsEye)
  local front, all = 0, 0
  for _, facet in ipairs(facets) do
    local seen = facet.area:dot(towardsEye)
    front, all = front + math.max(seen, 0), all + math.abs(seen)
  end
  return front / all
end

return sheet
