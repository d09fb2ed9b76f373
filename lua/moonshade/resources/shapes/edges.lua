-- The edges of another geometry's triangles, as pairs of points for LineSegments.

local Geometry = require("moonshade.resources.geometry")
local kinds = require("moonshade.base.kinds")
local tables = require("moonshade.base.tables")
local vector = require("moonshade.base.vector")
local C = require("moonshade.native").C

-- Vertices that are closer than about this share of the geometry's size are one corner, as those of a seam are.
local WELD = 1e-6

--- For each vertex from 0, the first that is in the same place.
local function welded(geometry)
  local positions, firstAt, corners = geometry._arrays.position.values, {}, {}
  local scale = 1 / math.max(C.ms_geometry_bounds(geometry._handle).radius * WELD, 1e-30)
  local function cell(at)
    return math.floor(positions[at] * scale + 0.5)
  end
  for vertex = 0, geometry.vertexCount - 1 do
    local key = ("%d %d %d"):format(cell(3 * vertex), cell(3 * vertex + 1), cell(3 * vertex + 2))
    firstAt[key] = firstAt[key] or vertex
    corners[vertex] = firstAt[key]
  end
  return corners
end

--- Each edge once, in the order of the triangles. `isFlat` marks one whose two faces agree to within the cosine.
local function edgesOf(geometry, cosine)
  local count = geometry.vertexCount
  local corners, index, positions = welded(geometry), geometry._arrays.index, geometry._arrays.position.values
  local list, byEnds = {}, {}
  local function point(vertex)
    return vector.vec3(positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2])
  end
  local function add(from, to, normal)
    local key = math.min(from, to) * count + math.max(from, to)
    local edge = byEnds[key]
    if edge then
      edge.isFlat = edge.isFlat ~= false and edge.normal:dot(normal) > cosine
    else
      byEnds[key] = { from, to, normal = normal }
      list[#list + 1] = byEnds[key]
    end
  end
  for i = 0, (index and index.length or count) - 3, 3 do
    local a, b, c = i, i + 1, i + 2
    if index then
      a, b, c = index.values[a], index.values[b], index.values[c]
    end
    a, b, c = corners[a], corners[b], corners[c]
    if a ~= b and b ~= c and c ~= a then
      local normal = (point(b) - point(a)):cross(point(c) - point(a)):normalize()
      add(a, b, normal)
      add(b, c, normal)
      add(c, a, normal)
    end
  end
  return list
end

local function withEnds(given)
  local ends, cosine = {}, given.thresholdAngle and math.cos(math.rad(given.thresholdAngle)) or math.huge
  for _, edge in ipairs(given.geometry and edgesOf(given.geometry, cosine) or {}) do
    if not edge.isFlat then
      table.move(edge, 1, 2, #ends + 1, ends)
    end
  end
  return tables.merged(given, { ends = ends })
end

---@return ms.ShapeDefinition
local function define(doc, parameters)
  parameters.geometry = { kind = kinds.optional(Geometry.kind), doc = "Its source, as that is when this one is built" }
  return {
    doc = doc,
    parameters = parameters,
    prepare = withEnds,
    vertexCount = function(lines)
      return #lines.ends
    end,
    fill = function(result, lines)
      local all = lines.geometry and lines.geometry._arrays
      for _, vertex in ipairs(lines.ends) do
        local p, n = all.position.values + 3 * vertex, all.normal.values + 3 * vertex
        result:vertex(p[0], p[1], p[2], n[0], n[1], n[2], 0, 0)
      end
      result.data.uv = nil
    end,
  }
end

return {
  Edges = define("The creases and borders of a geometry.", {
    thresholdAngle = { kind = kinds.range(0, 180), default = 1, doc = "The least bend that shows, in degrees" },
  }),
  Wireframe = define("Every edge of a geometry's triangles.", {}),
}
