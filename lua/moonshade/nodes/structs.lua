-- N.struct: types with named members.

local composites = require("moonshade.nodes.composites")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local node = require("moonshade.nodes.node")
local registry = require("moonshade.nodes.registry")
local spelling = require("moonshade.base.spelling")
local types = require("moonshade.nodes.types")
local values = require("moonshade.nodes.values")
local variables = require("moonshade.nodes.variables")

local structs = {}

-- What every struct's node needs for itself.
local RESERVED =
  { type = true, isNode = true, get = true, getScope = true, assign = true, toVar = true, toConst = true }
-- Of plain values in one struct. Structs of structs could otherwise double it with each line.
local MAX_VALUES = 1024

local plainType, optionalName = kinds.enum(spelling.keys(types.byName)), kinds.optional(kinds.string)

--- The name of a type that a script gives: by its name, as a struct, or as an array of that type.
---@param given any
---@param label string
---@return string
function structs.typeName(given, label)
  local composite = composites.typeOf(node.is(given) and given.type or given)
  return composite and composite.name or plainType.check(given, label)
end

--- A member as it is on this line. That of a variable can be assigned to.
---@param whole ms.Node
---@param position integer
---@return ms.Node
function structs.member(whole, position)
  if not whole._parts then
    return composites.member(whole, position)
  end
  return whole._isVariable and variables.read(whole._parts[position], true) or whole._parts[position]
end

local function refuseMember(own, key)
  local names = {}
  for i, member in ipairs(own.members) do
    names[i] = member.name
  end
  errors.raise("a %s has no member '%s'%s", own.name, tostring(key), spelling.hint(key, names))
end

---@param own ms.Composite
local function declare(own)
  local get, set = {}, {}
  for position, member in ipairs(own.members) do
    get[member.name] = function(self)
      return structs.member(self, position)
    end
    set[member.name] = function(self, value)
      node.components.set(structs.member(self, position), value)
    end
  end
  local function byName(self, key)
    if not (node.is(self) and self.type == own.name) then
      errors.raise("call get with a colon, on the struct; got %s", errors.describe(self))
    end
    return (set[key] and get[key] or refuseMember(own, key))(self)
  end
  function get.get()
    return byName
  end
  types.composites[own.name], node.membersOfType[own.name] = own, { get = get, set = set }
end

local function countValues(name)
  local count, members = 0, composites.membersOf(name)
  for _, member in ipairs(members or {}) do
    count = count + countValues(member.type)
  end
  return members and count or 1
end

local function isPlainTable(value)
  return type(value) == "table" and getmetatable(value) == nil
end

--- Lua's tables have no order, so members go by their names'.
local function membersFrom(layout)
  if not isPlainTable(layout) or next(layout) == nil then
    kinds.refuse("struct's argument", 'a table of types by name, such as { mass = "float" }', layout)
  end
  for key in pairs(layout) do
    if type(key) ~= "string" or not key:find("^%a[%w_]*$") then
      errors.raise(
        "a struct's member needs a name of letters, digits and _, from a letter; got %s",
        errors.describe(key)
      )
    elseif RESERVED[key] then
      errors.raise("a struct cannot have a member called '%s', which every node has", key)
    end
  end
  local members, count = {}, 0
  for i, name in ipairs(spelling.keys(layout)) do
    members[i] = { name = name, type = structs.typeName(layout[name], ("the type of '%s'"):format(name)) }
    count = count + countValues(members[i].type)
    if count > MAX_VALUES then
      errors.raise("a struct holds at most %d values (an array counts as one)", MAX_VALUES)
    end
  end
  return members
end

local Struct = {}

function Struct.__tostring(self)
  return "the type " .. self.structType
end

Struct.__call = errors.entryPoint(function(self, given, extra)
  local own, members = types.composites[self.structType], {}
  given = given == nil and {} or given
  if not isPlainTable(given) or extra ~= nil then
    errors.raise("a %s is made from one table of members by name, got %s", own.name, errors.describe(given))
  end
  for key in pairs(given) do
    if not node.membersOfType[own.name].set[key] then
      refuseMember(own, key)
    end
  end
  for i, member in ipairs(own.members) do
    local value = given[member.name]
    members[i] = value == nil and composites.zero(member.type)
      or values.expect(value, member.type, ("the member '%s'"):format(member.name))
  end
  return composites.new(own, members)
end)

registry.define("struct", {
  doc = "struct({ name = type, ... } [, name]): a type. Called with a table of members, it gives a value.",
  example = 'N.struct{ mass = "float", at = "vec2" }{ mass = 2, at = N.uv() }.at',
}, function(layout, name)
  local members, spelled = membersFrom(layout), {}
  for i, member in ipairs(members) do
    spelled[i] = ("%s: %s"):format(member.name, member.type)
  end
  name = ("%s { %s }"):format(optionalName.check(name, "struct's name") or "struct", table.concat(spelled, ", "))
  if not types.composites[name] then
    declare({ name = name, members = members })
  end
  return setmetatable({ structType = name }, Struct)
end)

return structs
