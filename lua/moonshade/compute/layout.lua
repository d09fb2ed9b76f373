-- How an element lies in memory: one word for each scalar, with no padding. Also between that and Lua's lists.

local arrays = require("moonshade.resources.arrays")
local composites = require("moonshade.nodes.composites")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local kinds = require("moonshade.base.kinds")
local spelling = require("moonshade.base.spelling")
local storage = require("moonshade.nodes.storage")
local types = require("moonshade.nodes.types")

local layout = {}

---@class ms.ElementLayout
---@field name string its type's
---@field words integer
---@field own? ms.Type unless it has members
---@field struct? ms.Composite
---@field members? { name: string|integer, offset: integer, layout: ms.ElementLayout }[]

local TYPE_NAMES = {}
for name in pairs(storage.formats) do
  TYPE_NAMES[#TYPE_NAMES + 1] = types.byName[name] and name or nil
end
table.sort(TYPE_NAMES)

local typeKind = kinds.enum(TYPE_NAMES)

---@param type any a type's name, or a struct
---@param label string
---@return ms.ElementLayout
function layout.of(type, label)
  local composite = composites.typeOf(type)
  if not composite then
    local own = types.byName[typeKind.check(type, label)]
    return { name = own.name, words = own.count, own = own }
  elseif composite.length then
    errors.raise("%s cannot be or hold an array (give the buffer more elements, and work out the index)", label)
  end
  local made = { name = composite.name, words = 0, members = {}, struct = composite }
  for i, member in ipairs(composite.members) do
    local inner = layout.of(member.type, ("%s's member %s"):format(label, member.name))
    made.members[i], made.words = { name = member.name, offset = made.words, layout = inner }, made.words + inner.words
  end
  return made
end

local UINTS = ffi.typeof("uint32_t *")
local POINTERS = { float = ffi.typeof("float *"), int = ffi.typeof("int32_t *"), uint = UINTS, bool = UINTS }
local RANGES = {
  float = { low = -math.huge, high = math.huge, name = "a number" },
  int = { low = -2 ^ 31, high = 2 ^ 31 - 1, isWhole = true, name = "a whole number that fits an int" },
  uint = { low = 0, high = 2 ^ 32 - 1, isWhole = true, name = "a whole number that fits a uint" },
}

--- The same words as each kind of scalar.
local function viewsOf(words)
  local views = {}
  for base, Pointer in pairs(POINTERS) do
    views[base] = ffi.cast(Pointer, words)
  end
  return views
end

local function checkNames(self, value, label)
  if type(value) ~= "table" or getmetatable(value) then
    kinds.refuse(label, "a table of the struct's members", value)
  end
  self.names = self.names or {}
  for _, member in ipairs(self.members) do
    self.names[member.name] = true
  end
  for name in pairs(value) do
    if not self.names[name] then
      errors.raise("%s has no member '%s'%s", label, tostring(name), spelling.hint(name, spelling.keys(self.names)))
    end
  end
end

local function encodeOne(self, views, at, value, label)
  if self.own then
    storage.formats[self.name].write(views[self.own.base], at, label, value)
    return
  end
  checkNames(self, value, label)
  for _, member in ipairs(self.members) do
    encodeOne(member.layout, views, at + member.offset, value[member.name], label .. "." .. member.name)
  end
end

local function decodeOne(self, views, at)
  if self.own then
    return storage.formats[self.name].read(views[self.own.base], at)
  end
  local value = {}
  for _, member in ipairs(self.members) do
    value[member.name] = decodeOne(member.layout, views, at + member.offset)
  end
  return value
end

local function isFlat(self)
  return self.own ~= nil and self.own.base ~= "bool"
end

--- Takes a flat list of numbers, an FFI array, or a list with an entry for each element.
---@param self ms.ElementLayout
---@param list any
---@param label string
---@return ffi.cdata* words
---@return integer count of elements
function layout.encode(self, list, label)
  local length, first = arrays.measure(list, label)
  if isFlat(self) and (first == 0 or self.words == 1 or type(list[1]) == "number") then
    if length % self.words ~= 0 then
      errors.raise("%s has %d numbers, and each %s takes %d", label, length, self.name, self.words)
    end
    local base = self.own.base
    return arrays.copy(list, base == "float" and "float" or "uint32_t", label, RANGES[base]), length / self.words
  elseif first == 0 then
    kinds.refuse(label, "a list with an entry for each element", list)
  end
  local words = arrays.new("uint32_t", length * self.words, label)
  local views = viewsOf(words)
  for i = 1, length do
    encodeOne(self, views, (i - 1) * self.words, list[i], ("%s[%d]"):format(label, i))
  end
  return words, length
end

--- A flat list of numbers, or for structs a list of tables.
---@param self ms.ElementLayout
---@param words ffi.cdata*
---@param count integer of elements
---@return any[]
function layout.decode(self, words, count)
  local views = viewsOf(words)
  views.owner = words -- a pointer does not keep its array from being collected
  if isFlat(self) then
    local list = arrays.toList(views[self.own.base], count * self.words)
    views.owner = nil
    return list
  end
  local list = {}
  for i = 1, count do
    list[i] = decodeOne(self, views, (i - 1) * self.words)
  end
  return list
end

return layout
