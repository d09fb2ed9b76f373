-- N.array: a fixed number of values of one type, which a node may index.

local composites = require("moonshade.nodes.composites")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local node = require("moonshade.nodes.node")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local structs = require("moonshade.nodes.structs")
local types = require("moonshade.nodes.types")
local values = require("moonshade.nodes.values")
local variables = require("moonshade.nodes.variables")
local C = require("moonshade.native").C

local N = registry.values

-- Each pixel has its own copy. Longer lists belong in a uniformArray or a buffer.
local LENGTH = kinds.integer(1, 4096)

local function readWhole(self)
  local place = self._data
  return variables.readElement(variables.read(place.variable), place.index)
end

local function writePart(place, value)
  local whole = place.variable
  local copy = variables.new(readWhole(whole))
  local part = N.element(copy, place.index)
  N.assign(place.components and part[place.components] or part, value)
  N.assign(whole._element, copy)
end

local ELEMENT = { methods = {} }

--- A store takes one index. So a column or a component of an array's element is assigned in a copy of that element.
function ELEMENT.methods.element(self, position)
  local own = types.byName[self.type]
  if own.size == 1 then
    errors.raise("a %s has no elements", own.name)
  end
  local index = N.clamp(values.index(position, own.size, own.name), 0, own.size - 1)
  local part = primitives.index(types.vector(own.base, own.isMatrix and own.size or 1), self, index)
  local whole = node.new(self.type, variables.lowerLocal, nil, self._place)
  whole._isVariable, whole._read, whole._write, whole._element = true, readWhole, writePart, self
  part._place = { variable = whole, index = index }
  return part
end

--- `array` has been read, and has its place if it has one.
local function elementAt(array, index)
  local own = types.composites[array.type]
  if own.members then
    local members = {}
    for position in ipairs(own.members) do
      members[position] = elementAt(structs.member(array, position), index)
    end
    return (array._parts and composites.ofPlaces or composites.new)(types.composites[own.element], members)
  elseif not array._place then
    return primitives.index(own.element, array, index)
  end
  local made = variables.readElement(array, index)
  made._place, made._members = { variable = array._place.variable, index = index }, ELEMENT
  return made
end

local element = errors.entryPoint(function(array, position)
  local own = node.is(array) and types.composites[array.type]
  if not (own and own.length) then
    errors.raise("call element with a colon, on the array; got %s", errors.describe(array))
  end
  ---@cast own ms.Composite
  local index = values.index(position, own.length, own.name)
  if type(position) ~= "number" then
    index = N.clamp(index, 0, own.length - 1)
  end
  return elementAt(array._isVariable and variables.read(array, true) or array, index)
end)

local MEMBERS = { get = {}, set = {} }

function MEMBERS.get.element()
  return element
end

function MEMBERS.get.count(self)
  return types.composites[self.type].length
end

---@param held string the elements' type
---@param length integer
---@return ms.Composite
local function arrayOf(held, length)
  local name, composite = ("%s array of %d"):format(held, length), types.composites[held]
  if composite and composite.length then
    errors.raise("an array cannot hold arrays, even in structs (use one long array, and work out the index)")
  elseif not types.composites[name] then
    local own = { name = name, element = held, length = length, members = composite and {} }
    for i, member in ipairs(composite and composite.members or {}) do
      own.members[i] = { name = member.name, type = arrayOf(member.type, length).name }
    end
    own.id = not composite and types.id(held) + C.MS_TYPE_ARRAY * length or nil
    types.composites[name], node.membersOfType[name] = own, MEMBERS
  end
  return types.composites[name]
end

--- The type that the elements meet in, as operands do.
local function commonType(elements)
  for _, each in ipairs(elements) do
    local own = types.byName[each.type]
    if not own or own.isMatrix then
      return each.type
    end
  end
  local size, first, second = values.commonSize(elements)
  if not size then
    errors.raise("an array cannot hold %s with %s%s", first, second, values.mismatchHint(first or "", second or ""))
  end
  return types.vector(values.commonBase(elements), size --[[@as integer]])
end

local function fromList(list, held)
  if type(list) ~= "table" or getmetatable(list) ~= nil then
    kinds.refuse("array's argument", "a list, or a type and a count", list)
  end
  local elements = {}
  for i = 1, LENGTH.check(table.maxn(list), "an array's length") do
    elements[i] = values.storable(list[i], ("array's item %d"):format(i))
  end
  held = held or commonType(elements)
  for i, each in ipairs(elements) do
    elements[i] = values.expect(each, held, ("array's item %d"):format(i))
  end
  return composites.array(arrayOf(held, #elements), elements)
end

registry.define("array", {
  doc = "array(list), array(type, list) or array(type, count): values of one type, or so many zeros. "
    .. "It has `count` and :element(i), from 0; :toVar() gives one that can be assigned to.",
  example = "N.array{ N.vec3(1, 0, 0), N.vec3(0, 0, 1) }:element(N.int(N.uv().x * 2))",
}, function(first, second)
  if second == nil then
    return fromList(first)
  end
  local held = structs.typeName(first, "array's type")
  if type(second) == "table" and not node.is(second) then
    return fromList(second, held)
  end
  return composites.zero(arrayOf(held, LENGTH.check(second, "an array's length")).name)
end)
