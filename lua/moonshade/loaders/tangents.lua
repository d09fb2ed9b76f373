-- Tangents in MikkTSpace, which normal maps are baked in, for triangles whose file gives none.

local ffi = require("ffi")
local native = require("moonshade.native")
local vertices = require("moonshade.loaders.vertices")
local C = native.C

local tangents = {}

--- How a map lies on a surface.
---@class ms.MapCoordinates
---@field attribute string the uv set
---@field matrix number[] 2 by 2, by rows: takes the set to coordinates that grow rightwards and upwards in the picture

--- Whether two maps have the same frame, as they do if they differ only in how often they repeat.
---@param a ms.MapCoordinates
---@param b ms.MapCoordinates
---@return boolean
function tangents.agree(a, b)
  local function heading(matrix, row)
    return math.atan2(matrix[row * 2], matrix[row * 2 - 1])
  end
  local function isAlike(row)
    return math.cos(heading(a.matrix, row) - heading(b.matrix, row)) > 1 - 1e-8
  end
  return a.attribute == b.attribute and isAlike(1) and isAlike(2)
end

--- The arrays must outlive the result.
local function describe(all, coordinates)
  local index, vertexCount = all.index, all.position.length / 3
  return ffi.new("ms_triangles", {
    positions = all.position.values,
    normals = all.normal.values,
    uvs = all[coordinates.attribute].values,
    indices = index and index.values,
    vertex_count = vertexCount,
    corner_count = math.floor((index and index.length or vertexCount) / 3) * 3,
    uv_matrix = coordinates.matrix,
  })
end

--- A vertex whose corners are in several groups is copied for all but the first. Copies go after the other vertices.
---@return ms.Array sources for each vertex, the one that it is or copies
---@return ms.Array vertexGroups
local function split(all, groups, groupCount)
  local count, given = all.position.length / 3, all.index
  local most = count + (given and groups.length or 0)
  local sources, vertexGroups = vertices.newArray("uint32_t", most), vertices.newArray("uint32_t", most)
  local isMet, latestCopies = vertices.newArray("uint8_t", count), vertices.newArray("uint32_t", groupCount)
  all.index = given and vertices.copied(given, "uint32_t")
  for vertex = 0, count - 1 do
    sources.values[vertex] = vertex
  end
  for corner = 0, groups.length - 1 do
    local vertex, group = given and given.values[corner] or corner, groups.values[corner]
    if isMet.values[vertex] == 0 then
      isMet.values[vertex], vertexGroups.values[vertex] = 1, group
    elseif vertexGroups.values[vertex] ~= group then
      local copy = latestCopies.values[group]
      if copy == 0 or sources.values[copy] ~= vertex then
        copy, count = count, count + 1
        sources.values[copy], vertexGroups.values[copy], latestCopies.values[group] = vertex, group, copy
      end
      all.index.values[corner] = copy
    end
  end
  sources.length, vertexGroups.length = count, count
  return sources, vertexGroups
end

--- The arrays under one target at full weight; nil if it moves nothing that tangents depend on.
local function underTarget(all, offsets, target, coordinates)
  local moved, isMoved = { index = all.index }, false
  for _, name in ipairs({ "position", "normal", coordinates.attribute }) do
    local offset = offsets[name] and offsets[name][target]
    local array = offset and vertices.copied(all[name], "float") or all[name]
    for i = 0, offset and array.length - 1 or -1 do
      array.values[i] = array.values[i] + offset.values[i]
    end
    moved[name], isMoved = array, isMoved or offset
  end
  return isMoved and moved or nil
end

---@param from ms.Array
---@param to ms.Array it is overwritten
---@return ms.Array
local function offsetsBetween(from, to)
  for i = 0, to.length - 1 do
    to.values[i] = to.values[i] - from.values[i]
  end
  return vertices.withoutW(to)
end

--- Adds `tangent` to the arrays, and to the morph targets if they move it. It replaces arrays, and writes into none.
---@param all table<string, ms.Array> with normals and the map's uv set
---@param offsets table<string, (ms.Array|false)[]> by attribute and target
---@param coordinates ms.MapCoordinates
---@param allow? fun(vertexCount: integer) raises if the arrays may not grow to that
function tangents.add(all, offsets, coordinates, allow)
  local triangles, counted = describe(all, coordinates), ffi.new("uint32_t[1]")
  if triangles.corner_count == 0 then
    return
  end
  local groups = vertices.newArray("uint32_t", triangles.corner_count)
  native.check(C.ms_tangents_group(triangles, groups.values, counted))
  local groupCount = counted[0]
  local sources, vertexGroups = split(all, groups, groupCount)
  if allow then
    allow(sources.length)
  end
  if sources.length > triangles.vertex_count then
    vertices.keep(all, offsets, sources)
  end
  local ofGroups = vertices.newArray("float", groupCount * 4)
  local function tangentsOf(arrays)
    C.ms_tangents_compute(describe(arrays, coordinates), groups.values, groupCount, ofGroups.values)
    return vertices.gathered(ofGroups, groupCount, vertexGroups)
  end
  all.tangent = tangentsOf(all)
  local targets, list = offsets.position or offsets.normal or offsets[coordinates.attribute], {}
  for target = 1, targets and #targets or 0 do
    local moved = underTarget(all, offsets, target, coordinates)
    list[target] = moved and offsetsBetween(all.tangent, tangentsOf(moved)) or false
  end
  offsets.tangent = targets and list
end

return tangents
