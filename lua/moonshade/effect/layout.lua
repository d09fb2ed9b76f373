-- The properties of a pass: their declarations, and their places in its block.

local errors = require("moonshade.base.errors")
local fastPath = require("moonshade.effect.fast_path")
local ffi = require("ffi")
local identity = require("moonshade.base.identity")
local kinds = require("moonshade.base.kinds")
local spelling = require("moonshade.base.spelling")
local stock = require("moonshade.resources.stock")
local storage = require("moonshade.nodes.storage")
local tables = require("moonshade.base.tables")
local textureTypes = require("moonshade.resources.texture_types")
local types = require("moonshade.nodes.types")
local uniforms = require("moonshade.nodes.uniforms")
local C = require("moonshade.native").C

local layout = {}

--- A property, or a part of one. It is also the ms.Source that graphs read it from.
---@class ms.Property: ms.Source
---@field name string
---@field label string
---@field type string the name of a format or of a type of texture
---@field textureType? ms.TextureType
---@field format? ms.Format nil for a texture
---@field length? integer for an array
---@field count integer scalars in all
---@field handle integer
---@field default any a texture's is a Texture, the name of a stock one, or nil
---@field isData? boolean a texture that holds no colours
---@field isSwitch? boolean the shader depends on whether it is nil or zero
---@field offAt? number in place of that zero
---@field whole? ms.Property what it is a part of
---@field home? table keeps the fast path's weak record of it alive
---@field doc? string

---@class ms.Layout
---@field properties table<string, ms.Property>
---@field handles table<integer, ms.Property>
---@field id integer
---@field places table<integer, integer> by handle, for the fast path
---@field textures ms.Property[]
---@field switches ms.Property[]
---@field size integer scalars
---@field defaults ffi.cdata*
---@field parts table<string, ms.Property> those that getHandle was asked for
---@field materialClass? ms.Class of the materials whose first pass has it
---@field setters? table<string, function> by property, of those materials
---@field fieldPlaces? table<string, integer> of the properties that only their first pass has
---@field extensions table<string, ms.Layout>

local MAX_SCALARS = 2 ^ 22

-- Handles are unique across layouts, so that one from another effect is refused and not misread.
local handleCount = 0
local layoutCount = 0

local DECLARATION = kinds.record({
  value = { kind = kinds.any },
  type = { kind = uniforms.propertyTypeKind },
  count = { kind = uniforms.lengthKind },
  target = { kind = kinds.string },
  isData = { kind = kinds.boolean },
  isSwitch = { kind = kinds.boolean },
  offAt = { kind = kinds.number },
  doc = { kind = kinds.string },
  editor = { kind = kinds.any },
})

local function typeOf(value)
  local textureType = textureTypes.of(value)
  return textureType and textureType.name or storage.infer(value)
end

local function isRecord(value)
  return type(value) == "table" and getmetatable(value) == nil and #value == 0
end

--- A declaration is a table with `value`, `type`, `count` or `target`, or just the value.
local function checkDeclaration(given, label)
  local declared = DECLARATION.check(isRecord(given) and given or { value = given }, label)
  local value = declared.value
  local isList = type(value) == "table" and getmetatable(value) == nil and #value > 0
  -- A list of numbers is one vector or matrix, unless the type is a scalar.
  local isScalar = types.byName[declared.type] and types.byName[declared.type].count == 1
  if not declared.count and isList and (isScalar or type(value[1]) ~= "number") then
    declared.count = #value
  end
  declared.type = declared.type or typeOf(declared.count and isList and value[1] or value)
  if not (declared.type or declared.target) then
    errors.raise("%s needs a type, or a value that has one; got %s", label, errors.describe(value))
  end
  return declared
end

--- The declaration that a value implies; nil if it has no type.
---@param value any
---@return table?
function layout.declarationOf(value)
  local isList = type(value) == "table" and getmetatable(value) == nil and not typeOf(value)
  local typeName = typeOf(isList and value[1] or value)
  if typeName and (storage.formats[typeName] or not isList) then
    return { type = typeName, count = isList and #value or nil, value = value }
  end
  return nil
end

--- Declarations by name.
layout.kind = {
  name = "a table of properties",
  type = "table<string, any>",
  check = function(given, label)
    local declarations = {}
    for name, declaration in pairs(kinds.table.check(given, label)) do
      if type(name) ~= "string" or not name:find("^[%a_][%w_]*$") then
        errors.raise("%s: %s is no name for a property (use letters, digits and _)", label, errors.describe(name))
      end
      declarations[name] = checkDeclaration(declaration, label .. "." .. name)
    end
    return declarations
  end,
}

local function register(self, property)
  handleCount = handleCount + 1
  property.handle, property.label = handleCount, ("the property '%s'"):format(property.name)
  self.handles[handleCount] = property
  return property
end

--- A texture property's default, checked.
---@param property ms.Property
---@param value any
---@return any
function layout.checkTexture(property, value)
  return (type(value) == "string" and stock.kind or property.textureType.kind).check(value, property.label)
end

local function addTexture(self, property, declared)
  if declared.count then
    errors.raise("%s: there are no arrays of textures", property.label)
  end
  property.offset, property.count = #self.textures, 0
  property.textureType = textureTypes.byName[property.type]
  if declared.value ~= nil then
    property.default = layout.checkTexture(property, declared.value)
  elseif not declared.isSwitch then
    property.default = "white"
  end
  table.insert(self.textures, property)
end

local function addWhole(self, name, declared)
  local format = storage.formats[declared.type]
  local property = register(self, { name = name, type = declared.type, format = format, length = declared.count })
  property.isData, property.isSwitch, property.doc = declared.isData, declared.isSwitch, declared.doc
  property.offAt = declared.offAt
  if format then
    uniforms.lengthKind.check(declared.count or 1, "the length of " .. property.label)
    property.offset, property.count = self.size, format.count * (declared.count or 1)
    self.size = self.size + property.count
  else
    addTexture(self, property, declared)
  end
  self.properties[name] = property
  fastPath.enter(self, property)
  self.switches[#self.switches + 1] = property.isSwitch and property or nil
end

--- Some scalars of a property, as a value of their own.
local function newPart(self, whole, name, first, typeName)
  local format = storage.formats[typeName]
  if not whole.format or first + format.count > whole.count then
    errors.raise(
      "a %s at offset %d does not fit in %s, which has %d numbers",
      typeName,
      first,
      whole.label,
      whole.count
    )
  end
  local part = { name = name, type = typeName, format = format, offset = whole.offset + first, count = format.count }
  part.whole = whole.whole or whole
  fastPath.enter(self, register(self, part))
  return part
end

local function addAlias(self, name, declared)
  local wholeName, letters = declared.target:match("^([^.]*)%.?(.*)$")
  local whole = self.properties[wholeName]
  if not (whole and whole.format) then
    errors.raise(
      "the property '%s' targets '%s', which is no vector property%s",
      name,
      wholeName,
      spelling.hint(wholeName, spelling.keys(self.properties))
    )
  end
  local first = ("xyzw"):find(letters, 1, true) or ("rgba"):find(letters, 1, true)
  if not first then
    errors.raise(
      "the property '%s' must target neighbouring components in order, such as .x or .zw; got .%s",
      name,
      letters
    )
  end
  local own = types.byName[storage.nodeType(whole.type)]
  if #letters > 0 and first + #letters - 1 > own.size then
    errors.raise("the property '%s' targets .%s of '%s', which is a %s", name, letters, wholeName, whole.type)
  end
  local typeName = declared.type == "color" and #letters == 3 and "color"
    or letters == "" and whole.type
    or types.vector(own.base, #letters)
  self.properties[name] = newPart(self, whole, name, first - 1, typeName)
end

--- Writes a value, or a list of them, over a property's scalars.
---@param property ms.Property
---@param values ffi.cdata*
---@param value any
function layout.write(property, values, value)
  if property.length then
    storage.writeArray(property.format, values, property.offset, property.length, property.label, value)
  else
    property.format.write(values, property.offset, property.label, value)
  end
end

--- A property's value, or list of them, from its scalars at `offset`.
---@param property ms.Property
---@param values ffi.cdata*
---@param offset integer
---@return any
function layout.read(property, values, offset)
  if property.length then
    return storage.readArray(property.format, values, offset, property.length)
  end
  return property.format.read(values, offset)
end

local function writeDefault(self, property, value)
  local own = property.format and types.byName[property.type]
  if value ~= nil and property.format then
    layout.write(property, self.defaults, value)
  elseif own and own.isMatrix then
    for i = 0, property.count - 1 do
      local isOnDiagonal = i % own.count % (own.size + 1) == 0
      self.defaults[property.offset + i] = isOnDiagonal and 1 or 0
    end
  end
end

--- Whether a declaration gives a property the type and length that it has.
local function agrees(property, declared)
  local isSameType = not declared.type or storage.nodeType(property.type) == storage.nodeType(declared.type)
  return declared.target and property.whole ~= nil or (isSameType and property.length == declared.count)
end

layout.EMPTY = {
  properties = {},
  handles = {},
  id = 0,
  places = {},
  textures = {},
  switches = {},
  size = 0,
  defaults = ffi.new("double[1]"),
  parts = {},
}

--- Where a pass keeps the address of its material's clipping planes. As a value, it lets materials that differ in their
--- planes share a build.
---@type ms.Source
layout.PLANES = { offset = C.MS_VALUE_PLANES }

--- What every pass's layout extends.
layout.BARE_PASS = tables.merged(layout.EMPTY, { size = 1, defaults = ffi.new("double[1]") })

--- A layout with more properties, in which the base's keep their places and handles.
--- Declaring one of the base's again changes its default, unless it `replaces` that one, and takes a new place.
---@param base ms.Layout
---@param declarations table<string, table>
---@return ms.Layout
function layout.extend(base, declarations)
  local self = { size = base.size, parts = {}, extensions = {}, handles = setmetatable({}, { __index = base.handles }) }
  self.properties = tables.copy(base.properties)
  self.textures, self.switches = tables.copy(base.textures), tables.copy(base.switches)
  layoutCount = layoutCount + 1
  self.id, self.places = layoutCount, setmetatable(tables.copy(base.places), { __index = base.places })
  local names, aliases = spelling.keys(declarations), {}
  for _, name in ipairs(names) do
    local declared = declarations[name]
    local existing = not declared.replaces and base.properties[name]
    if existing and not existing.format then
      errors.raise("there is a texture property '%s' already", name)
    elseif existing and declared.value == nil and not agrees(existing, declared) then
      errors.raise("there is a property '%s' already, and it is a %s", name, existing.type)
    elseif declared.target and not existing then
      aliases[#aliases + 1], self.properties[name] = name, nil
    elseif not existing then
      addWhole(self, name, declared)
    end
  end
  local count = self.size - layout.BARE_PASS.size
  if count > MAX_SCALARS then
    errors.raise("a pass's properties may hold %d numbers, and these hold %d", MAX_SCALARS, count)
  end
  self.defaults = ffi.new("double[?]", self.size + 1)
  ffi.copy(self.defaults, base.defaults, base.size * 8)
  for _, name in ipairs(names) do
    if self.properties[name] then
      writeDefault(self, self.properties[name], declarations[name].value)
    end
  end
  for _, name in ipairs(aliases) do
    addAlias(self, name, declarations[name])
    writeDefault(self, self.properties[name], declarations[name].value)
  end
  return self
end

--- The base with a material's own properties, without their values: materials that declare the same names and
--- types get the same layout, and so can share a build.
---@param base ms.Layout
---@param declarations table<string, table>
---@return ms.Layout
function layout.withOwn(base, declarations)
  local shapes, parts = {}, {}
  for _, name in ipairs(spelling.keys(declarations)) do
    local declared, existing = declarations[name], base.properties[name]
    if not (existing and agrees(existing, declared)) then
      local shape = { type = declared.type, count = declared.count, target = declared.target, isData = declared.isData }
      shapes[name], parts[#parts + 1] = shape, name .. " " .. identity.ofContents(shape)
      shape.replaces = true
    end
  end
  local key = table.concat(parts, ";")
  base.extensions[key] = base.extensions[key] or #parts == 0 and base or layout.extend(base, shapes)
  return base.extensions[key]
end

--- The property of a name that must be there.
---@param self ms.Layout
---@param name any
---@param complaint string the start of the message if it is not
---@return ms.Property
function layout.find(self, name, complaint)
  if not self.properties[name] then
    errors.raise("%s '%s'%s", complaint, tostring(name), spelling.hint(name, spelling.keys(self.properties)))
  end
  return self.properties[name]
end

--- The part of a property that starts at a scalar offset.
---@param self ms.Layout
---@param whole ms.Property
---@param first integer
---@param typeName string
---@return ms.Property
function layout.part(self, whole, first, typeName)
  local key = ("%d %d %s"):format(whole.handle, first, typeName)
  self.parts[key] = self.parts[key] or newPart(self, whole, whole.name, first, typeName)
  return self.parts[key]
end

return layout
