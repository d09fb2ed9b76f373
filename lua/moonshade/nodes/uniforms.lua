-- Values that change without a new program: uniform nodes, and the properties of the material being drawn.

local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local interface = require("moonshade.nodes.interface")
local kinds = require("moonshade.base.kinds")
local native = require("moonshade.native")
local node = require("moonshade.nodes.node")
local polling = require("moonshade.base.polling")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local spelling = require("moonshade.base.spelling")
local storage = require("moonshade.nodes.storage")
local values = require("moonshade.nodes.values")
local C = native.C

local uniforms = {}

local MAX_ARRAY_LENGTH = 65536

local function formatOf(value, format, label)
  if format ~= nil then
    return storage.formats[storage.typeKind.check(format, label .. "'s type")]
  end
  local inferred = storage.infer(value)
  if not inferred then
    kinds.refuse(label .. "'s value", "a number, boolean, vector, colour or matrix", value)
  end
  return storage.formats[inferred]
end

--- A constant node such as N.vec3(1, 2, 3) serves as a plain value, as in three.js. Gives its format too.
---@return any value
---@return string? format
local function plain(value)
  local components = node.is(value) and storage.formats[value.type] and primitives.componentsOf(value)
  if not components then
    return value
  elseif value.type == "bool" then
    return components[1] ~= 0, "bool"
  end
  return #components == 1 and components[1] or components, value._isColor and "color" or value.type
end

local function plainList(list)
  if type(list) ~= "table" or getmetatable(list) then
    return list
  end
  local converted = {}
  for i = 1, #list do
    converted[i] = plain(list[i])
  end
  return converted
end

--- The C cell behind a uniform node, as an ms.Source.
local function newSource(format, length)
  local uniform = native.own(C.ms_uniform_new(format.count * length))
  local block = C.ms_uniform_block(uniform)
  -- The block never grows, and reading its pointer anew would make garbage.
  return { uniform = uniform, block = block, values = block.values, offset = 0, format = format, length = length }
end

local UNIFORM = { get = {}, set = {}, methods = {} }

function UNIFORM.get.value(self)
  local source = self._data
  return (storage.linked(source.format.read(source.values, 0), self, "value"))
end

function UNIFORM.set.value(self, value)
  local block = self._data.block
  self._data.format.write(self._data.values, 0, "the uniform's value", (plain(value)))
  block.version = block.version + 1
end

--- The uniform stays itself, so that N.uniform(1):setName("gain").value is still its value.
function UNIFORM.methods.setName(self, name)
  self._data.name = kinds.string.check(name, "setName's name")
  return self
end

function UNIFORM.methods.label(self, name)
  errors.warn("label() is deprecated: use setName()")
  return self:setName(name)
end

local function lowerUniform(builder, self)
  return builder:lower(interface.value(builder, self._data, self.type))
end

uniforms.new = registry.define("uniform", {
  doc = "uniform(value [, type]): a value that its .value changes, with no new program. A number is a float.",
  example = 'N.uniform(ms.Color("#ff8800"))',
}, function(value, formatName)
  local format = formatOf(value, formatName or select(2, plain(value)), "uniform")
  local made = node.new(storage.nodeType(format.name), lowerUniform, nil, newSource(format, 1))
  made._members = UNIFORM
  made.value = value
  return made
end)

local function elementOf(self, position)
  local array = self._data
  local index = values.index(position, array.length, self.type)
  return primitives.late(array.elementType, function(builder)
    return interface.element(builder, array.find(builder), array.elementType, array.length, index)
  end, false, { index })
end

local function lowerArray(builder, self)
  builder:fail(self, "a %s is used whole (take one value with :element(i))", self.type)
end

---@param elementType string
---@param length integer
---@param find fun(builder: ms.Builder): ms.Source
local function arrayNode(elementType, length, find, members)
  local array = { elementType = elementType, length = length, find = find }
  local made = node.new(("%s[%d]"):format(elementType, length), lowerArray, nil, array)
  made._members = members
  return made
end

local ARRAY = { get = {}, set = {}, methods = { element = elementOf } }

local scratch = ffi.new("double[16]")

--- Takes in what a script has written to the list that .value gave it.
local function pollList(source)
  local format, list, stored = source.format, source.list, source.values
  if list[0] ~= nil or list[source.length + 1] ~= nil then
    errors.raise("a uniformArray's value has entries 1 to %d, and one outside them was set", source.length)
  end
  for i = 1, source.length do
    format.write(scratch, 0, "an entry of a uniformArray's value", (plain(list[i])))
    local first = (i - 1) * format.count
    for component = 0, format.count - 1 do
      if stored[first + component] ~= scratch[component] then
        stored[first + component], source.block.version = scratch[component], source.block.version + 1
      end
    end
  end
end

local function refreshList(source)
  source.list[0], source.list[source.length + 1] = nil, nil
  for i, entry in ipairs(storage.readArray(source.format, source.values, 0, source.length)) do
    source.list[i] = entry
  end
end

--- The list is live: from its first reading on, it is read again before each render.
function ARRAY.get.value(self)
  local source = self._data.find()
  if not source.list then
    source.list = {}
    refreshList(source)
    polling.set(source, "uniforms", pollList)
  end
  return source.list
end

function ARRAY.set.value(self, list)
  local source = self._data.find()
  storage.writeArray(source.format, source.values, 0, source.length, "the uniformArray's value", plainList(list))
  source.block.version = source.block.version + 1
  if source.list then
    refreshList(source)
  end
end

ARRAY.get.array, ARRAY.set.array = ARRAY.get.value, ARRAY.set.value -- three.js's name

registry.define("uniformArray", {
  doc = "uniformArray(list [, type]): uniforms to index with :element(i), from 0. "
    .. "Its .value is their list, to assign or to write into.",
  example = "N.uniformArray({ { 1, 0, 0 }, { 0, 0, 1 } }):element(N.int(N.uv().x * 2))",
}, function(list, formatName)
  if type(list) ~= "table" or node.is(list) or #list < 1 or #list > MAX_ARRAY_LENGTH then
    kinds.refuse("uniformArray's argument", ("a list of 1 to %d values"):format(MAX_ARRAY_LENGTH), list)
  end
  local format = formatOf(list[1], formatName or select(2, plain(list[1])), "uniformArray")
  local source = newSource(format, #list)
  local made = arrayNode(storage.nodeType(source.format.name), #list, function()
    return source
  end, ARRAY)
  made.value = list
  return made
end)

local PROPERTY_ARRAY = { methods = { element = elementOf } }

local function lowerTextureProperty(builder, self)
  builder:fail(self, "a texture is used as a value (sample it with N.texture)")
end

--- The node of a property of the material being drawn.
---@param name string
---@param format string the name of a format or of a type of texture
---@param length? integer for an array
---@param origin? ms.Origin
---@return ms.Node
function uniforms.property(name, format, length, origin)
  local type = storage.nodeType(format)
  local function find(builder)
    local property = builder.subject.properties[name]
    if not property then
      local hint = spelling.hint(name, spelling.keys(builder.subject.properties))
      builder:fail({ _origin = origin }, "there is no property '%s'%s", name, hint)
    elseif storage.nodeType(property.type) ~= type or property.length ~= length then
      local actual = property.length and ("%s[%d]"):format(property.type, property.length) or property.type
      builder:fail({ _origin = origin }, "the property '%s' is a %s, not a %s", name, actual, format)
    end
    return property
  end
  if length then
    return arrayNode(type, length, find, PROPERTY_ARRAY)
  elseif not storage.formats[format] then
    return node.new(type, lowerTextureProperty, nil, { find = find })
  end
  return primitives.late(type, function(builder)
    return interface.value(builder, find(builder), type)
  end)
end

uniforms.propertyTypeKind =
  kinds.enum({ "texture", "cubeTexture", "texture3D", "arrayTexture", unpack(storage.typeKind.choices) })
uniforms.lengthKind = kinds.integer(1, MAX_ARRAY_LENGTH)

registry.define("property", {
  doc = "property(name, type [, count]): a property of the material being drawn, which its instances may override.",
  example = 'N.property("opacity", "float")',
}, function(name, format, length)
  kinds.string.check(name, "property's name")
  uniforms.propertyTypeKind.check(format, "property's type")
  length = length and uniforms.lengthKind.check(length, "property's count")
  return uniforms.property(name, format, length, errors.origin())
end)

return uniforms
