-- What a ray through a pixel meets first.

local Camera = require("moonshade.scene.camera")
local arrays = require("moonshade.resources.arrays")
local bit = require("bit")
local drawnParts = require("moonshade.scene.drawn_parts")
local frame = require("moonshade.base.frame")
local pose = require("moonshade.scene.pose")
local placement = require("moonshade.scene.placement")
local spatial = require("moonshade.scene.spatial")
local tables = require("moonshade.base.tables")
local vector = require("moonshade.base.vector")
local C = require("moonshade.native").C

local raycast = {}

---@class ms.Hit
---@field object ms.Object
---@field point ms.Vec3 in the world
---@field normal ms.Vec3 in the world, on the side that was hit
---@field uv? ms.Vec2
---@field distance number from the ray's origin
---@field instance? integer from 1, in an InstancedMesh or a BatchedMesh

--- A search in progress. `far` shrinks to the distance of each hit.
---@class ms.Search
---@field camera ms.Camera
---@field x number
---@field y number
---@field origin ms.Vec3
---@field direction ms.Vec3
---@field forward ms.Vec3 the camera's
---@field turn ms.Quat the camera's
---@field near number
---@field far number
---@field override? ms.Material the scene's
---@field object ms.Object the one in hand
---@field cuts? ms.Cuts that apply to it
---@field hit? ms.Hit

-- Lines and points have next to no area, so a ray may pass this many pixels from one.
local TOLERANCE = 3

local vec3 = vector.vec3

local function vertexAt(values, vertex)
  return vec3(values[vertex * 3], values[vertex * 3 + 1], values[vertex * 3 + 2])
end

local function record(search, part, piece, distance, hit)
  local point = search.origin + search.direction * distance
  if not drawnParts.isCutAway(part, search.cuts, point) then
    hit.object, hit.instance, hit.distance, hit.point = search.object, piece.instance, distance, point
    hit.normal = hit.normal or -search.direction
    search.hit, search.far = hit, distance
  end
end

local function isInViewport(camera, x, y)
  local left, top, width, height = Camera.region(camera, frame.width, frame.height)
  return x >= left and x < left + width and y >= top and y < top + height
end

--- Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", 1997.
--- Returns the distance along the ray, two barycentric coordinates, and whether the front was hit.
local function meetTriangle(ray, p, a, b, c)
  local ux, uy, uz = p[b] - p[a], p[b + 1] - p[a + 1], p[b + 2] - p[a + 2]
  local vx, vy, vz = p[c] - p[a], p[c + 1] - p[a + 1], p[c + 2] - p[a + 2]
  local sx, sy, sz = ray[1] - p[a], ray[2] - p[a + 1], ray[3] - p[a + 2]
  local dx, dy, dz = ray[4], ray[5], ray[6]
  local hx, hy, hz = dy * vz - dz * vy, dz * vx - dx * vz, dx * vy - dy * vx
  local qx, qy, qz = sy * uz - sz * uy, sz * ux - sx * uz, sx * uy - sy * ux
  local determinant = ux * hx + uy * hy + uz * hz
  local u, v = (sx * hx + sy * hy + sz * hz) / determinant, (dx * qx + dy * qy + dz * qz) / determinant
  -- The slack closes the cracks that rounding would open along shared edges.
  if math.min(u, v, 1 - u - v) >= -1e-9 and determinant ~= 0 then
    return (vx * qx + vy * qy + vz * qz) / determinant, u, v, determinant > 0
  end
end

local function surfaceAt(piece, fromWorld, corners, u, v)
  local all, weights = piece.geometry._arrays, { 1 - u - v, u, v }
  local normal, uv = vec3(0), all.uv and vector.vec2(0)
  for i, vertex in ipairs(corners) do
    normal = normal + vertexAt(all.normal.values, vertex) * weights[i]
    uv = uv and uv + vector.vec2(all.uv.values[vertex * 2], all.uv.values[vertex * 2 + 1]) * weights[i]
  end
  if piece.isDeformed then
    local first = vertexAt(piece.positions, corners[1])
    normal = (vertexAt(piece.positions, corners[2]) - first):cross(vertexAt(piece.positions, corners[3]) - first)
  end
  normal = fromWorld:transpose() * vector.vec4(normal, 0)
  return { normal = vec3(normal.x, normal.y, normal.z):normalize(), uv = uv }
end

--- A cheap test in the world, before a piece's matrix is inverted.
local function passesWide(search, piece)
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

local IDENTITY = spatial.matrixOf(placement.IDENTITY)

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
local function laidFlat(search, piece, material)
  local object = search.object
  local anchor, _, scale = object.matrixWorld:decompose()
  local keepsSize = material.sizeAttenuation == false and search.camera.isPerspectiveCamera
  local size = keepsSize and (anchor - search.origin):dot(search.forward) or 1
  local center, sine, cosine =
    object.center or vector.vec2(0.5), math.sin(material.rotation or 0), math.cos(material.rotation or 0)
  return placedInWorld(piece, piece.geometry._arrays.position.values, function(position)
    local x, y = (position.x + 0.5 - center.x) * math.abs(scale.x), (position.y + 0.5 - center.y) * math.abs(scale.y)
    return anchor + search.turn * vec3(x * cosine - y * sine, x * sine + y * cosine, 0) * size
  end)
end

--- The places in the index of the corners of the triangle that starts at `i`.
local function cornersAt(part, i)
  if part.primitive == "triangle_fan" then
    return part.first, i + 1, i + 2
  elseif part.primitive == "triangle_strip" and (i - part.first) % 2 == 1 then
    return i + 1, i, i + 2
  end
  return i, i + 1, i + 2
end

local function searchTriangles(search, piece, part)
  if passesWide(search, piece) then
    return
  end
  local toWorld, fromWorld = spatial.matrixOf(piece.toWorld), IDENTITY
  if toWorld:determinant() ~= 0 then
    fromWorld = toWorld:inverse()
  else
    -- What is flattened along one axis still shows.
    piece = placedInWorld(piece, piece.positions, function(position)
      return toWorld * position
    end)
  end
  -- The direction keeps its length in the piece's space, so that distances stay the world's.
  local origin, direction = fromWorld * vector.vec4(search.origin, 1), fromWorld * vector.vec4(search.direction, 0)
  local ray = { origin.x, origin.y, origin.z, direction.x, direction.y, direction.z }
  local index = piece.geometry._arrays.index
  for i = part.first, part.last - 2, part.primitive == "triangles" and 3 or 1 do
    local a, b, c = cornersAt(part, i)
    if index then
      a, b, c = index.values[a], index.values[b], index.values[c]
    end
    local distance, u, v, isAnticlockwise = meetTriangle(ray, piece.positions, a * 3, b * 3, c * 3)
    if distance and distance >= search.near and distance <= search.far then
      local isFront = isAnticlockwise ~= pose.mirrors(search.object, piece, c)
      if part.side ~= (isFront and "back" or "front") then
        local surface = surfaceAt(piece, fromWorld, { a, b, c }, u, v)
        surface.normal = isAnticlockwise and surface.normal or -surface.normal
        record(search, part, piece, distance, surface)
      end
    end
  end
end

--- Records a hit if the point shows within `radius` pixels of the ray.
local function tryPoint(search, part, piece, point, radius)
  local distance = (point - search.origin):dot(search.direction)
  if not (distance >= search.near and distance <= search.far) then
    return
  end
  local x, y = search.camera:project(point):unpack()
  if math.max(math.abs(x - search.x), math.abs(y - search.y)) <= radius and isInViewport(search.camera, x, y) then
    record(search, part, piece, distance, {})
  end
end

--- The point of a segment that is nearest to the ray.
local function nearestOnSegment(search, from, to)
  local function across(offset)
    return offset - search.direction * offset:dot(search.direction)
  end
  local start, step = across(from - search.origin), across(to - from)
  return from:lerp(to, step:lengthSq() > 0 and math.max(0, math.min(1, -start:dot(step) / step:lengthSq())) or 0)
end

local function pointRadius(search, material, point)
  local size = tonumber(material.size) or 1
  if material.sizeAttenuation and search.camera.isPerspectiveCamera then
    size = size
      * select(4, Camera.region(search.camera, frame.width, frame.height))
      / 2
      / (point - search.origin):dot(search.forward)
  end
  return math.max(size / 2, TOLERANCE)
end

local function searchLinesOrPoints(search, piece, part)
  local toWorld, index, primitive = spatial.matrixOf(piece.toWorld), piece.geometry._arrays.index, part.primitive
  local function pointAt(i)
    return toWorld * vertexAt(piece.positions, index and index.values[i] or i)
  end
  for i = part.first, part.last, primitive == "lines" and 2 or 1 do
    local following = i < part.last and i + 1 or primitive == "line_loop" and part.first
    if primitive == "points" then
      tryPoint(search, part, piece, pointAt(i), pointRadius(search, part.material, pointAt(i)))
    elseif following then
      tryPoint(search, part, piece, nearestOnSegment(search, pointAt(i), pointAt(following)), TOLERANCE)
    end
  end
end

local function searchObject(search)
  local isPlain, partsByGeometry = drawnParts.arePlain(search.object, search.override), nil
  pose.eachPiece(search.object, function(piece)
    if isPlain and passesWide(search, piece) then
      return
    end
    partsByGeometry = partsByGeometry or {}
    local parts = partsByGeometry[piece.geometry] or drawnParts.of(search.object, piece.geometry, search.override)
    partsByGeometry[piece.geometry] = parts
    for _, part in ipairs(parts) do
      local searchPart = part.primitive:sub(1, 8) == "triangle" and searchTriangles or searchLinesOrPoints
      searchPart(search, part.isBillboard and laidFlat(search, piece, part.material) or piece, part)
    end
  end)
end

local function newSearch(camera, x, y)
  local search = camera:ray(x, y)
  local position, turn = camera.matrixWorld:decompose()
  search.camera, search.x, search.y, search.turn, search.forward = camera, x, y, turn, turn * vec3(0, 0, -1)
  local start, slant = (search.origin - position):dot(search.forward), search.direction:dot(search.forward)
  search.near, search.far = (camera.near - start) / slant, (camera.far - start) / slant
  return search
end

--- The nearest hit among the objects that the camera draws.
---@param scene ms.Object
---@param camera ms.Camera
---@param x number in frame pixels from the top-left
---@param y number
---@param planes? table[] the renderer's
---@return ms.Hit?
function raycast.first(scene, camera, x, y, planes)
  for i = camera._cameras and #camera._cameras or 0, 1, -1 do
    if isInViewport(camera._cameras[i], x, y) or i == 1 then
      return raycast.first(scene, camera._cameras[i], x, y, planes)
    end
  end
  local search = newSearch(camera, x, y)
  local pending, pendingCuts = { isInViewport(camera, x, y) and scene or nil }, { planes and { planes = planes } }
  search.override = scene._overrideMaterial
  while #pending > 0 do
    local cuts = pendingCuts[#pending]
    local object = table.remove(pending) --[[@as ms.Object]]
    if object.visible then
      if
        object._material
        and rawget(object, "_count") ~= 0
        and bit.band(object._layerMask or 1, camera._layerMask or 1) ~= 0
      then
        search.object, search.cuts = object, cuts
        searchObject(search)
      end
      local children, cutsBelow = object.children, drawnParts.cutsBelow(object, cuts)
      for i = #children, 1, -1 do
        local place = #pending + 1
        pending[place], pendingCuts[place] = children[i], cutsBelow
      end
    end
  end
  return search.hit
end

return raycast
