-- ms.BoxGeometry and its kin. A shape's parameters are fields: assigning one builds the shape again.

local Geometry = require("moonshade.resources.geometry")
local class = require("moonshade.base.class")
local identity = require("moonshade.base.identity")
local kinds = require("moonshade.base.kinds")
local shapes = require("moonshade.resources.shapes")
local tables = require("moonshade.base.tables")

local shapeGeometry = {}

local LISTS = { "position", "normal", "uv", "index" }

-- Equal shapes share their arrays while one of them lives, as the last run's do during a reload.
local dataByKey = setmetatable({}, { __mode = "v" })

---@return table<string, any> data an ms.Array for each of LISTS that the shape has, and its groups
local function dataOf(shape, parameters)
  local key = shape.isPure and identity.of(shape) .. " " .. identity.ofContents(parameters)
  local data = key and dataByKey[key]
  if not data then
    data = shape.build(parameters)
    for _, name in ipairs(LISTS) do
      data[name] = data[name] and tables.assign(Geometry.arrayOf(name, data[name]), { isBuilt = true })
    end
    if key then
      dataByKey[key] = data
    end
  end
  return data
end

--- The shape's arrays, moved as the geometry has been.
local function moved(data, moves)
  local vertexMoves = moves and require("moonshade.resources.vertex_moves")
  return moves and tables.merged(data, vertexMoves.arrays(data, vertexMoves.matrixFor(moves, data.position))) or data
end

--- Lists and groups that the script has replaced or removed stay the script's.
local function build(self, shape, parameters)
  local data, arrays = dataOf(shape, parameters), {}
  local fresh = moved(data, self._moves)
  for _, name in ipairs(LISTS) do
    local present = self._arrays[name]
    if present and present.isBuilt or not (present or self._data and self._data[name]) then
      arrays[name] = fresh[name] or false
    end
  end
  Geometry.replace(self, arrays)
  if self._groups == self._builtGroups then
    self.groups = data.groups
    self._builtGroups = self._groups
  end
  self._parameters, self._data = parameters, data
end

local function parameterFields(shape, className, record)
  local fields = {}
  for parameter, option in pairs(shape.parameters) do
    fields[parameter] = {
      kind = option.kind,
      default = option.default,
      doc = option.doc,
      get = function(self)
        return self._parameters[parameter]
      end,
      set = function(self, value)
        local parameters = record.check(self._parameters, className)
        parameters[parameter] = value
        build(self, shape, parameters)
      end,
    }
  end
  return fields
end

--- Under a name that is no field, a list is a custom attribute, and anything else a misspelt parameter.
local function isList(value)
  return type(value) == "table" or type(value) == "cdata"
end

---@param name string
---@param definition? ms.ShapeDefinition for one that `shapes` does not name
---@return fun(fields?: table): ms.Geometry
function shapeGeometry.constructor(name, definition)
  local shape, className = definition and shapes.builder(name, definition) or shapes.named(name), name .. "Geometry"
  local record, attributes = kinds.record(shape.parameters), assert(Geometry.Class.others)
  local function setOther(self, key, value)
    if value ~= nil and not isList(value) then
      record.check({ [key] = value }, className)
    end
    attributes.set(self, key, value)
  end
  local Class = class.define(className, {
    parent = Geometry.Class,
    fields = parameterFields(shape, className, record),
    others = { get = attributes.get, set = setOther },
  })
  return function(given)
    given = class.arguments(className, given)
    local parameters, custom, handled = {}, {}, {}
    for key, value in pairs(given) do
      if not Geometry.Class.fields[key] then
        local group = isList(value) and type(key) == "string" and not shape.parameters[key] and custom or parameters
        group[key], handled[key] = value, true
      end
    end
    local self = Geometry.bare(Class)
    build(self, shape, record.check(parameters, className))
    if next(custom) then
      self:setAttributes(custom)
    end
    return class.assign(self, given, handled)
  end
end

return shapeGeometry
