-- What a ray meets: any ray, or one through a camera's pixel.

local Camera = require("moonshade.scene.camera")
local Object = require("moonshade.scene.object")
local Search = require("moonshade.scene.picking.search")
local aiming = require("moonshade.scene.aiming")
local bit = require("bit")
local class = require("moonshade.base.class")
local drawnParts = require("moonshade.scene.drawn_parts")
local moment = require("moonshade.base.moment")
local kinds = require("moonshade.base.kinds")
local pieces = require("moonshade.scene.picking.pieces")
local pixelRatio = require("moonshade.base.pixel_ratio")
local pose = require("moonshade.scene.pose")
local quaternion = require("moonshade.base.quaternion")
local searchStrokes = require("moonshade.scene.picking.strokes")
local searchTriangles = require("moonshade.scene.picking.triangles")
local spatial = require("moonshade.scene.spatial")
local vector = require("moonshade.base.vector")

local raycast = {}

---@class ms.Hit
---@field object ms.Object
---@field point ms.Vec3 in the world
---@field normal ms.Vec3 in the world, on the side that was hit
---@field uv? ms.Vec2
---@field distance number from the ray's origin
---@field instance? integer from 1, in an InstancedMesh or a BatchedMesh
---@field face? integer which of a mesh's triangles, from 1
---@field index? integer from 1, the vertex that is the point, or that starts the line's segment

local vec3 = vector.vec3

local function isInViewport(camera, x, y)
  local left, top, width, height = Camera.region(camera, moment.width, moment.height)
  return x >= left and x < left + width and y >= top and y < top + height
end

local function searchPieces(search)
  local isPlain, partsByGeometry = drawnParts.arePlain(search.object, search.override), nil
  pose.eachPiece(search.object, function(piece)
    if isPlain and pieces.passesWide(search, piece) then
      return
    end
    partsByGeometry = partsByGeometry or {}
    local parts = partsByGeometry[piece.geometry] or drawnParts.of(search.object, piece.geometry, search.override)
    partsByGeometry[piece.geometry] = parts
    for _, part in ipairs(parts) do
      local searchPart = part.primitive:sub(1, 8) == "triangle" and searchTriangles or searchStrokes
      searchPart(search, part.isBillboard and pieces.laidFlat(search, piece, part.material) or piece, part)
    end
  end)
end

--- An object whose geometry is not its shape has `_raycast(search, report)`, and reports each hit with its distance.
local function searchObject(search)
  local object = search.object
  if object._raycast then
    object:_raycast(search, function(distance, hit)
      if distance >= search.near and distance <= search.far then
        hit.distance = distance
        Search.record(search, { material = object._material or {} }, hit)
      end
    end)
  elseif object._material and rawget(object, "_count") ~= 0 then
    searchPieces(search)
  end
end

--- Searches what shows of a hierarchy. An object with `_shownFrom(origin, camera)` says which of its children do.
---@param search ms.Search
---@param root ms.Object
---@param rootCuts? ms.Cuts
---@param visit? fun(search: ms.Search) in place of searching each object
local function searchBelow(search, root, rootCuts, visit)
  visit = visit or searchObject
  local pending, pendingCuts = { root.visible and root or nil }, { rootCuts }
  local layers = search.camera and (search.camera._layerMask or 1) or -1
  while #pending > 0 do
    local cuts = pendingCuts[#pending]
    local object = table.remove(pending) --[[@as ms.Object]]
    if not search.camera or bit.band(object._layerMask or 1, layers) ~= 0 then
      if not (search.seen and search.seen[object]) then
        search.object, search.cuts = object, cuts
        visit(search)
      end
      if search.seen then
        search.seen[object] = true
      end
    end
    local children, cutsBelow = object.children, drawnParts.cutsBelow(object, cuts)
    local shown = object._shownFrom and object:_shownFrom(search.origin, search.camera)
    for i = #children, 1, -1 do
      local child, place = children[i], #pending + 1
      if shown and shown[child] or not (shown and shown[child] == false) and child.visible then
        pending[place], pendingCuts[place] = child, cutsBelow
      end
    end
  end
end

local function newSearch(camera, x, y)
  local search = camera:ray(x, y)
  local position, turn = camera.matrixWorld:decompose()
  search.camera, search.x, search.y, search.turn, search.forward = camera, x, y, turn, turn * vec3(0, 0, -1)
  local start, slant = (search.origin - position):dot(search.forward), search.direction:dot(search.forward)
  search.near, search.far = (camera.near - start) / slant, (camera.far - start) / slant
  search.pixelRatio = pixelRatio.get()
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
  if not isInViewport(camera, x, y) then
    return nil
  end
  local search = newSearch(camera, x, y)
  search.override = scene._overrideMaterial
  searchBelow(search, scene, planes and { planes = planes })
  return search.hit
end

--- Visits what the camera draws, in the order of the tree.
---@param root ms.Object
---@param camera ms.Camera
---@param visit fun(object: ms.Object, cuts?: ms.Cuts)
function raycast.eachShown(root, camera, visit)
  searchBelow(newSearch(camera, 0, 0), root, nil, function(search)
    visit(search.object, search.cuts)
  end)
end

--- The nearest hit on one object, without its children.
---@param object ms.Object
---@param camera ms.Camera
---@param x number in frame pixels from the top-left
---@param y number
---@param cuts? ms.Cuts
---@return ms.Hit?
function raycast.ofObject(object, camera, x, y, cuts)
  local search = newSearch(camera, x, y)
  search.object, search.cuts = object, cuts
  searchObject(search)
  return search.hit
end

local OBJECTS = kinds.list(Object.kind)
local OPTIONS = kinds.record({
  near = { kind = kinds.number, default = 0 },
  far = { kind = kinds.farDistance, default = math.huge },
  all = { kind = kinds.boolean, default = false },
  threshold = { kind = kinds.notNegative, default = 0.05 },
})
local DEFAULTS = OPTIONS.check({}, "")

local function cutsAbove(object)
  local ancestors, cuts = {}, nil
  while object._parent do
    object = object._parent
    ancestors[#ancestors + 1] = object
  end
  for i = #ancestors, 1, -1 do
    cuts = drawnParts.cutsBelow(ancestors[i], cuts)
  end
  return cuts
end

local function finiteVector(value, label)
  local x, y, z = vector.unpack3(value, label)
  if (x + y + z) * 0 ~= 0 then
    kinds.refuse(label, "three finite numbers", value)
  end
  return vec3(x, y, z)
end

--- What a ray in the world meets first among some objects and all below them, or nil. With `all`, a list of every hit
--- from near to far. Lines and points are hit from as far off as `threshold`, 0.05 by default.
---@param objects ms.Object|ms.Object[]
---@param origin ms.VectorLike
---@param direction ms.VectorLike of any length
---@param options? { near?: number, far?: number, all?: boolean, threshold?: number }
---@return ms.Hit|ms.Hit[]|nil
function raycast.along(objects, origin, direction, options)
  local isList = type(objects) == "table" and not class.of(objects) and not class.isDisposed(objects)
  local roots = isList and OBJECTS.check(objects, "raycast's objects")
    or { Object.kind.check(objects, "raycast's object") }
  local given = options == nil and DEFAULTS or OPTIONS.check(options, "raycast's options")
  local forward = finiteVector(direction, "raycast's direction"):normalize()
  if forward:lengthSq() == 0 then
    kinds.refuse("raycast's direction", "longer than 0", direction)
  end
  local search = {
    origin = finiteVector(origin, "raycast's origin"),
    direction = forward,
    forward = forward,
    turn = quaternion.fromBasis(aiming.axes(-forward[1], -forward[2], -forward[3], spatial.UP)),
    near = given.near,
    far = given.far,
    threshold = given.threshold,
    hits = given.all and {} or nil,
    seen = given.all and isList and {} or nil,
  }
  for _, root in ipairs(roots) do
    search.override = root._overrideMaterial
    searchBelow(search, root, cutsAbove(root))
  end
  return search.hits and Search.sorted(search.hits) or search.hit
end

return raycast
