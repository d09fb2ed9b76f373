-- Which triangles, segments or points of a part a ray may meet: those that its tree finds, or else all of them.

local ffi = require("ffi")
local native = require("moonshade.native")
local C = native.C

local candidates = {}

-- So few are tested sooner than a tree is asked.
local FEW = 16
-- A geometry that was edited may be edited in every frame. Testing all of it for so many rays costs about as much as
-- a new tree does.
local RAYS_BEFORE_REBUILDING = 8

local LAYOUTS = {
  triangles = { stride = 3, corners = 3 },
  triangle_strip = { stride = 1, corners = 3 },
  triangle_fan = { stride = 1, corners = 3 },
  lines = { stride = 2, corners = 2 },
  line_strip = { stride = 1, corners = 2 },
  line_loop = { stride = 1, corners = 2, closing = 1 },
  points = { stride = 1, corners = 1 },
}

local WEAK = { __mode = "k" }
local NO_INDEX, byPosition = {}, setmetatable({}, WEAK)

--- Arrays are replaced and never written into, so trees that are kept by them are never out of date, and serve every
--- geometry that shares them.
local function treesOf(geometry)
  local position, index = geometry._arrays.position, geometry._arrays.index or NO_INDEX
  byPosition[position] = byPosition[position] or setmetatable({}, WEAK)
  local trees = byPosition[position][index]
  if not trees then
    trees = { raysToWait = geometry._wasPicked and RAYS_BEFORE_REBUILDING or 0 }
    byPosition[position][index] = trees
  end
  geometry._wasPicked = true
  return trees
end

---@param geometry ms.Geometry
---@param part ms.DrawnPart
---@return ffi.cdata*?
local function treeOf(geometry, part, layout, count)
  local trees = treesOf(geometry)
  if trees.raysToWait > 0 then
    trees.raysToWait = trees.raysToWait - 1
    return nil
  end
  local tree = trees[part.first]
  while tree and not (tree.last == part.last and tree.layout == layout) do
    tree = tree.other
  end
  if not tree then
    local all, elements = geometry._arrays, ffi.new("ms_elements")
    elements.positions, elements.indices = all.position.values, all.index and all.index.values
    elements.first, elements.last, elements.count = part.first, part.last, count
    elements.stride, elements.corners, elements.is_fan = layout.stride, layout.corners, layout == LAYOUTS.triangle_fan
    local handle = ffi.gc(native.check(C.ms_ray_tree_new(elements)), C.ms_ray_tree_free)
    tree = { handle = handle, last = part.last, layout = layout, other = trees[part.first] }
    trees[part.first] = tree
    native.charge(0)
  end
  return tree.handle
end

local walk = ffi.new("ms_ray_walk")

--- A ray in a piece's space. Its direction keeps its length there, so that distances stay the world's.
---@class ms.LocalRay
---@field [integer] number the origin, and then the direction
---@field fromWorld number[] three rows of three
---@field margin? number how far in the world it may pass from what it meets
---@field slope? number how much farther for each unit along it

---@param search ms.Search
---@param piece ms.Piece
---@param ray ms.LocalRay
local function aim(search, piece, ray)
  local m, inverse, direction = piece.toWorld, ray.fromWorld, search.direction
  walk.near, walk.margin, walk.slope = search.near, ray.margin or 0, ray.slope or 0
  for axis = 0, 2 do
    walk.origin[axis], walk.direction[axis] = ray[axis + 1], ray[axis + 4]
    walk.spread[axis] = math.sqrt(inverse[3 * axis + 1] ^ 2 + inverse[3 * axis + 2] ^ 2 + inverse[3 * axis + 3] ^ 2)
    walk.gradient[axis] = m[axis] * direction[1] + m[axis + 4] * direction[2] + m[axis + 8] * direction[3]
  end
end

--- Calls `test` with the place in the index at which each candidate starts.
---@param search ms.Search
---@param piece ms.Piece
---@param part ms.DrawnPart
---@param ray ms.LocalRay
---@param test fun(search: ms.Search, piece: ms.Piece, part: ms.DrawnPart, ray: ms.LocalRay, place: integer)
function candidates.each(search, piece, part, ray, test)
  local layout = LAYOUTS[part.primitive]
  local count = math.floor((part.last - part.first + 1 - layout.corners) / layout.stride) + 1 + (layout.closing or 0)
  local tree = count > FEW
    and not piece.isDeformed
    and ray.margin ~= math.huge
    and treeOf(piece.geometry, part, layout, count)
  if not tree then
    for element = 0, count - 1 do
      test(search, piece, part, ray, part.first + element * layout.stride)
    end
    return
  end
  aim(search, piece, ray)
  C.ms_ray_walk_start(walk, tree)
  local element = C.ms_ray_walk_next(walk, search.far)
  while element >= 0 do
    test(search, piece, part, ray, part.first + element * layout.stride)
    element = C.ms_ray_walk_next(walk, search.far)
  end
end

return candidates
