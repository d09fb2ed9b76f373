-- Where a ray passes lines and points, which have next to no area and so are hit from a little way off.

local Camera = require("moonshade.scene.camera")
local Search = require("moonshade.scene.picking.search")
local candidates = require("moonshade.scene.picking.candidates")
local moment = require("moonshade.base.moment")
local pieces = require("moonshade.scene.picking.pieces")
local vector = require("moonshade.base.vector")

-- In points, for a ray through a pixel.
local TOLERANCE = 3
-- How wide a point of size 1 that shrinks with distance shows in the world, under the default field of view.
local POINT_WIDTH = math.tan(math.rad(25))

--- What every test of a search needs of its camera, worked out once.
local function screenOf(search)
  if not search.screen then
    local camera = search.camera
    local left, top, width, height = Camera.region(camera, moment.width, moment.height)
    local projection = camera.projectionMatrix
    search.screen = {
      toClip = projection * camera.matrixWorldInverse,
      x = search.x - left - width / 2,
      y = top + height / 2 - search.y,
      halfWidth = width / 2,
      halfHeight = height / 2,
      -- In the world; under perspective, at a depth of 1.
      pixelSize = 2 / math.min(math.abs(projection[1]) * width, math.abs(projection[6]) * height),
    }
  end
  return search.screen
end

--- Gives the ray its reach: `radius` in the world, and for a ray through a pixel `pixels`, or `pixelsAtUnitDepth` over
--- the depth. Its `margin` and `slope` cover them all.
local function widen(search, part, ray)
  local material, isPoints, camera = part.material, part.primitive == "points", search.camera
  local half = (tonumber(isPoints and material.size or not isPoints and material.linewidth) or 1) / 2
  local isInWorld, shrinks = not isPoints and material.worldUnits == true, isPoints and material.sizeAttenuation == true
  ray.radius = isInWorld and half or 0
  if not camera then
    ray.radius = math.max(search.threshold, shrinks and half * POINT_WIDTH or ray.radius)
    ray.margin = ray.radius
    return
  end
  local screen = screenOf(search)
  shrinks = shrinks and camera.isPerspectiveCamera
  ray.pixels = math.max(TOLERANCE, not (isInWorld or shrinks) and half or 0) * search.pixelRatio
  ray.pixelsAtUnitDepth = shrinks and half * screen.halfHeight or 0
  -- Twice covers a square's corners, and a depth that is a little more than the distance along the ray.
  local size = 2 * screen.pixelSize
  ray.margin = ray.radius + size * (camera.isPerspectiveCamera and ray.pixelsAtUnitDepth or ray.pixels)
  ray.slope = camera.isPerspectiveCamera and size * ray.pixels or 0
  if ray.slope > 0.25 then
    ray.margin = math.huge
  end
end

local function showsNear(search, ray, point)
  local screen, clip = search.screen, search.screen.toClip * vector.vec4(point, 1)
  local x, y = clip[1] / clip[4], clip[2] / clip[4]
  local apart = math.max(math.abs(x * screen.halfWidth - screen.x), math.abs(y * screen.halfHeight - screen.y))
  -- A point whose centre is out of view is not drawn at all.
  return math.max(math.abs(x), math.abs(y)) <= 1 and apart <= math.max(ray.pixels, ray.pixelsAtUnitDepth / clip[4])
end

local function across(search, offset)
  return offset - search.direction * offset:dot(search.direction)
end

--- The point of a segment that is nearest to the ray. Of one that runs along the ray, the first that is in range.
local function nearestOnSegment(search, from, to)
  local start, step = across(search, from - search.origin), across(search, to - from)
  local rate, share = (to - from):dot(search.direction), 0
  if step:lengthSq() > 1e-20 * rate * rate then
    share = -start:dot(step) / step:lengthSq()
  elseif rate ~= 0 then
    share = (search.near + 1e-9 - (from - search.origin):dot(search.direction)) / rate
  end
  return from:lerp(to, math.max(0, math.min(1, share)))
end

local function vertexOf(piece, place)
  local index = piece.geometry._arrays.index
  return index and index.values[place] or place
end

local function inWorld(piece, vertex)
  local m, x, y, z =
    piece.toWorld, piece.positions[vertex * 3], piece.positions[vertex * 3 + 1], piece.positions[vertex * 3 + 2]
  return vector.vec3(
    m[0] * x + m[1] * y + m[2] * z + m[3],
    m[4] * x + m[5] * y + m[6] * z + m[7],
    m[8] * x + m[9] * y + m[10] * z + m[11]
  )
end

local function test(search, piece, part, ray, place)
  local vertex = vertexOf(piece, place)
  local point = inWorld(piece, vertex)
  if part.primitive ~= "points" then
    point =
      nearestOnSegment(search, point, inWorld(piece, vertexOf(piece, place < part.last and place + 1 or part.first)))
  end
  local offset = point - search.origin
  local distance = offset:dot(search.direction)
  if distance >= search.near and distance <= search.far then
    if across(search, offset):length() <= ray.radius + 1e-12 or search.camera and showsNear(search, ray, point) then
      Search.record(search, part, { distance = distance, point = point, index = vertex + 1, instance = piece.instance })
    end
  end
end

---@param search ms.Search
---@param piece ms.Piece
---@param part ms.DrawnPart
return function(search, piece, part)
  local placed, ray = pieces.withRay(search, piece)
  widen(search, part, ray)
  candidates.each(search, placed, part, ray, test)
end
