-- What a wide line's vertex reads in place of attributes. runtime/scene/strokes.c lays these rows out.

local builtin = require("moonshade.nodes.builtin")
local objectData = require("moonshade.nodes.object_data")
local pipeline = require("moonshade.nodes.pipeline")
local N = require("moonshade.nodes.registry").values

local segments = {}

local row, integers = objectData.row, objectData.integers

--- A segment is a strip of eight vertices, of which the first four belong to its start.
segments.corner = pipeline.vertexID % 8
segments.isEnd = segments.corner:greaterThanEqual(4)

local address = pipeline.vertexID / 8 * 2

--- The addresses of its two vertices, and their distances along the line.
segments.ends, segments.distances = integers(address).xy, row(address + 1).zw

--- The far ends of the segments before and after it; negative for none.
segments.neighbours = integers(address).zw

--- The same, past repeated points. The first is LEFT_OUT for a segment between such points.
segments.longNeighbours, segments.LEFT_OUT = integers(address + 1).xy, -2

--- The vertex in hand. Another is placed by redefining both.
segments.vertex = builtin.redefinable(N.select(segments.isEnd, segments.ends.y, segments.ends.x))
segments.distance = builtin.redefinable(N.select(segments.isEnd, segments.distances.y, segments.distances.x))

segments.vertexIndex = integers(segments.vertex).w

--- Of the vertex in hand.
---@param all table<string, { location: integer, size: integer }>
---@param name string
---@return ms.Node
function segments.attribute(all, name)
  local column = 0
  for _, other in pairs(all) do
    column = column + (other.location < all[name].location and 1 or 0)
  end
  return row(segments.vertex + column)[("xyzw"):sub(1, all[name].size)]
end

return segments
