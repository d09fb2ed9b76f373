-- Values that are made of other values. They are taken apart here, so that the shader compiler sees only the members,
-- and drops those that nothing uses.

local ffi = require("ffi")
local node = require("moonshade.nodes.node")
local primitives = require("moonshade.nodes.primitives")
local types = require("moonshade.nodes.types")
local C = require("moonshade.native").C

local composites = {}

--- The type that N.struct returned, or that has this name; nil for any other.
---@param given any
---@return ms.Composite?
function composites.typeOf(given)
  return types.composites[type(given) == "table" and rawget(given, "structType") or given]
end

---@param name string a type
---@return { name: string, type: string }[]?
function composites.membersOf(name)
  local known = types.composites[name]
  return known and known.members
end

--- Applies a function to each of the shader compiler's values in a lowered node, or in two of one type.
---@param change fun(first: integer, second: integer): integer
---@param first any
---@param second? any
---@return any
function composites.map(change, first, second)
  if type(first) == "number" then
    return change(first, second)
  end
  local changed = {}
  for i, member in ipairs(first) do
    changed[i] = composites.map(change, member, second and second[i])
  end
  return changed
end

--- Any lowered node, under a name that the GLSL shows.
---@param builder ms.Builder
---@param lowered any
---@param name string?
---@return any
function composites.name(builder, lowered, name)
  return composites.map(function(value)
    return C.ms_shader_name(builder.shader, value, name)
  end, lowered)
end

local function lowerCopy(builder, self)
  return composites.name(builder, builder:lower(self._inputs[1]), self._data)
end

--- The same value, which cannot be assigned to.
---@param value ms.Node
---@param name? string
---@return ms.Node
function composites.copy(value, name)
  return node.new(value.type, lowerCopy, { value }, name)
end

local function lowerMembers(builder, self)
  local lowered = {}
  for i, member in ipairs(self._inputs) do
    lowered[i] = builder:lower(member)
  end
  return lowered
end

---@param own ms.Composite
---@param members ms.Node[] in the type's order, and of its types
---@return ms.Node
function composites.new(own, members)
  return node.new(own.name, lowerMembers, members)
end

--- The same, where assigning to it is assigning to these members.
---@param own ms.Composite
---@param members ms.Node[]
---@return ms.Node
function composites.ofPlaces(own, members)
  local made = composites.new(own, members)
  made._parts = members
  return made
end

local function lowerMember(builder, self)
  return builder:lower(self._inputs[1])[self._data]
end

--- A member's value, which cannot be assigned to.
---@param whole ms.Node no variable
---@param position integer from 1
---@return ms.Node
function composites.member(whole, position)
  return node.new(types.composites[whole.type].members[position].type, lowerMember, { whole }, position)
end

--- Several results as one.
---@param list ms.Node[]
---@return ms.Node
function composites.tuple(list)
  local names, members = {}, {}
  for i, value in ipairs(list) do
    names[i], members[i] = value.type, { name = tostring(i), type = value.type }
  end
  local name = ("(%s)"):format(table.concat(names, ", "))
  types.composites[name] = types.composites[name] or { name = name, members = members }
  return composites.new(types.composites[name], list)
end

local function lowerArray(builder, self)
  local count = #self._inputs
  local elements = ffi.new("ms_value[?]", count, lowerMembers(builder, self))
  return C.ms_shader_construct(builder.shader, types.id(self.type), elements, count)
end

---@param own ms.Composite an array's type
---@param elements ms.Node[]
---@return ms.Node
function composites.array(own, elements)
  if not own.members then
    return node.new(own.name, lowerArray, elements)
  end
  local arrays = {}
  for position, member in ipairs(own.members) do
    local column = {}
    for i, element in ipairs(elements) do
      column[i] = composites.member(element, position)
    end
    arrays[position] = composites.array(types.composites[member.type], column)
  end
  return composites.new(own, arrays)
end

local ZEROS = { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }

--- A value of any type that a variable can have, with every number 0.
---@param name string
---@return ms.Node
function composites.zero(name)
  local own, parts = types.composites[name], {}
  if not own then
    return primitives.constant(name, { unpack(ZEROS, 1, types.byName[name].count) })
  elseif own.members then
    for i, member in ipairs(own.members) do
      parts[i] = composites.zero(member.type)
    end
    return composites.new(own, parts)
  end
  for i = 1, own.length do
    parts[i] = parts[1] or composites.zero(own.element)
  end
  return composites.array(own, parts)
end

return composites
