-- Sets of vertex attributes. Geometries with the same set share a layout, and with it buffers and programs.

local errors = require("moonshade.base.errors")
local spelling = require("moonshade.base.spelling")
local C = require("moonshade.native").C

local vertexLayout = {}

---@class ms.VertexLayout
---@field id integer
---@field label string
---@field attributes table<string, { location: integer, size: integer }>

local FIRST, LAST = C.MS_FIRST_VERTEX_LOCATION, C.MS_VERTEX_LOCATION_COUNT - 1
local MAX_LAYOUTS = 65535

-- These keep their locations, so that one program serves any geometry that has what it reads.
local STANDARD = { "position", "normal", "uv", "color", "uv1", "tangent", "skinIndex", "skinWeight" }

---@type table<integer, ms.VertexLayout>
vertexLayout.byId = {}

local byKey = {}

local function assignLocations(sizes, names)
  local attributes, taken = {}, {}
  for i, name in ipairs(STANDARD) do
    attributes[name] = sizes[name] and { location = FIRST + i - 1, size = sizes[name] }
    taken[FIRST + i - 1] = sizes[name]
  end
  local location = LAST
  for _, name in ipairs(names) do
    if not attributes[name] then
      while taken[location] do
        location = location - 1
      end
      attributes[name], taken[location] = { location = location, size = sizes[name] }, true
    end
  end
  return attributes
end

--- The names of the attributes that hold one set of four joints.
---@param set integer from 0
---@return { indices: string, weights: string }
function vertexLayout.jointSet(set)
  local suffix = set > 0 and set or ""
  return { indices = "skinIndex" .. suffix, weights = "skinWeight" .. suffix }
end

--- The sets of joints among some attributes.
---@param attributes table<string, any>
---@return { indices: string, weights: string }[]
function vertexLayout.jointSets(attributes)
  local sets, set = {}, vertexLayout.jointSet(0)
  while attributes[set.indices] and attributes[set.weights] do
    sets[#sets + 1] = set
    set = vertexLayout.jointSet(#sets)
  end
  return sets
end

---@param sizes table<string, integer> components a vertex, by attribute
---@return ms.VertexLayout
function vertexLayout.of(sizes)
  local names, parts = spelling.keys(sizes), {}
  for i, name in ipairs(names) do
    parts[i] = ("%q %d"):format(name, sizes[name])
  end
  local key = table.concat(parts)
  if not byKey[key] then
    if #names > LAST - FIRST + 1 then
      errors.raise(
        "a geometry may have %d attributes, and this has %d: %s",
        LAST - FIRST + 1,
        #names,
        table.concat(names, ", ")
      )
    elseif #vertexLayout.byId == MAX_LAYOUTS then
      errors.raise("geometries may have %d different sets of attributes in all", MAX_LAYOUTS)
    end
    byKey[key] =
      { id = #vertexLayout.byId + 1, label = table.concat(names, " "), attributes = assignLocations(sizes, names) }
    table.insert(vertexLayout.byId, byKey[key])
  end
  return byKey[key]
end

return vertexLayout
