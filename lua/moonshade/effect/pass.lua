-- A pass of one material: it holds the values, and is what gets drawn.

local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local layout = require("moonshade.effect.layout")
local liveTable = require("moonshade.effect.live_table")
local native = require("moonshade.native")
local stock = require("moonshade.resources.stock")
local storage = require("moonshade.nodes.storage")
local tables = require("moonshade.base.tables")
local C = native.C

local Pass = {}

---@class ms.Pass
---@field _handle ffi.cdata*
---@field _block ffi.cdata*
---@field _material ms.Material which owns the handle
---@field _template ms.PassTemplate
---@field _layout ms.Layout
---@field _parent? ms.Pass an instance's pass follows it in all that it has not set
---@field _followers? table<ms.Pass, true> the passes whose parent it is
---@field _states table those that it sets; the rest are inherited
---@field _defines table likewise
---@field _textures table<ms.Property, ms.Texture> those that were set
---@field _samplers? table<ms.Property, table> those that bindSampler gave
---@field _defaults? ffi.cdata* every scalar's, once the material has properties of its own
---@field _defaultTextures? table<ms.Property, any> of the material's own properties
---@field _structure? table all that selects its programs, once that has been worked out
---@field _builds? table<ms.Build, true> those that it is bound to
---@field [string] any

--- To be called when anything that selects the pass's program or state has changed.
---@param self ms.Pass
function Pass.outdate(self)
  if self._builds or self._structure then
    C.ms_pass_outdate(self._handle)
  end
  self._structure = nil
  for follower in pairs(self._followers or {}) do
    Pass.outdate(follower)
  end
end

--- A copy of all of its "defines" or "states", wherever they were set.
---@param self ms.Pass
---@param kind "defines"|"states"
---@return table<string, any>
function Pass.settings(self, kind)
  return tables.merged(self._template[kind], (self._parent or self)["_" .. kind], self["_" .. kind])
end

local scratch, scratchSize = nil, 0

---@return any
local function scratchFor(count)
  if scratchSize < count then
    scratch, scratchSize = ffi.new("double[?]", count), count
  end
  return scratch
end

--- One property's scalars and the offset of the first, through the parent where they are not set.
--- They are valid until the next call.
---@param self ms.Pass
---@param property ms.Property
---@return ffi.cdata*
---@return integer
function Pass.scalars(self, property)
  local own, parent = self._block, self._parent
  if not parent then
    return own.values, property.offset
  elseif property.count == 1 then
    return (own.is_set[property.offset] ~= 0 and own or parent._block).values, property.offset
  end
  local present = scratchFor(property.count)
  for i = 0, property.count - 1 do
    local at = property.offset + i
    present[i] = (own.is_set[at] ~= 0 and own or parent._block).values[at]
  end
  return present, 0
end

local function defaultTexture(self, property)
  local default = self._defaultTextures and self._defaultTextures[property] or property.default
  return type(default) == "string" and stock.texture(default, property.textureType) or default
end

---@param self ms.Pass
---@param property ms.Property
---@return any
function Pass.get(self, property)
  if not property.format then
    return self._textures[property]
      or self._parent and Pass.get(self._parent, property)
      or defaultTexture(self, property)
  end
  return layout.read(property, Pass.scalars(self, property))
end

--- Whether a script has set the whole property, here or on the parent.
---@param self ms.Pass
---@param property ms.Property
---@return boolean
function Pass.isSet(self, property)
  local isSet = property.format ~= nil or self._textures[property] ~= nil
  for at = property.offset, property.offset + property.count - 1 do
    isSet = isSet and self._block.is_set[at] ~= 0
  end
  return isSet or self._parent ~= nil and Pass.isSet(self._parent, property)
end

--- What the shader needs to know of a switch: nothing if it is off, and else true, or a texture's uv set.
---@param self ms.Pass
---@param property ms.Property
---@return true|integer|nil
function Pass.switchValue(self, property)
  if not property.format then
    local texture = Pass.get(self, property)
    return texture and (texture._channel or 0)
  end
  local values, offset = Pass.scalars(self, property)
  return values[offset] ~= (property.offAt or 0) or nil
end

local function noteSwitch(self, property)
  local structure = self._structure
  if structure and structure.uses[property.name] ~= Pass.switchValue(self, property) then
    Pass.outdate(self)
  elseif self._followers then
    for follower in pairs(self._followers) do
      noteSwitch(follower, property)
    end
  end
end

--- No loop for the common sizes, so that a caller's loop compiles as one trace.
local function markWritten(block, property, isSet)
  local flags, first, count = block.is_set, property.offset, property.count
  if count > 4 then
    ffi.fill(flags + first, count, isSet)
  else
    flags[first], flags[first + count - 1] = isSet, isSet
    if count > 2 then
      flags[first + 1], flags[first + 2] = isSet, isSet
    end
  end
  block.version = block.version + 1
end

local function setTexture(self, property, texture)
  self._textures[property] = texture
  texture = texture or not self._parent and defaultTexture(self, property) or nil
  C.ms_pass_set_texture(self._handle, property.offset, texture and texture._handle)
  if property.isSwitch then
    if texture then
      texture._channelUsers = texture._channelUsers or setmetatable({}, { __mode = "k" })
      texture._channelUsers[self] = Pass.outdate
    end
    noteSwitch(self, property)
  end
end

local function checkedTexture(property, value)
  value = layout.checkTexture(property, value)
  return type(value) == "string" and stock.texture(value, property.textureType) or value
end

--- Back to the default, or on an instance to following the parent.
---@param self ms.Pass
---@param property ms.Property
function Pass.reset(self, property)
  if not property.format then
    setTexture(self, property, nil)
    return
  end
  local defaults = self._defaults or self._layout.defaults
  ffi.copy(self._block.values + property.offset, defaults + property.offset, property.count * 8)
  markWritten(self._block, property, 0)
  if (property.whole or property).isSwitch then
    noteSwitch(self, property.whole or property)
  end
end

local function setScalars(self, property, x, y, z, w)
  local block = self._block
  if not property.length then
    property.format.write(block.values, property.offset, property.label, x, y, z, w)
  else
    -- A shorter list leaves the later elements as they were.
    if self._parent then
      local values, offset = Pass.scalars(self, property)
      ffi.copy(block.values + property.offset, values + offset, property.count * 8)
    end
    layout.write(property, block.values, liveTable.plain(x))
  end
  markWritten(block, property, 1)
end

--- A vector is one value, or its components one by one. Nil resets.
---@param self ms.Pass
---@param property ms.Property
function Pass.set(self, property, x, y, z, w)
  local whole = property.whole or property
  if type(x) == "nil" then
    Pass.reset(self, property)
  elseif not property.format then
    setTexture(self, property, checkedTexture(property, x))
  elseif not whole.isSwitch then
    setScalars(self, property, x, y, z, w)
  else
    local wasOn = Pass.switchValue(self, whole)
    setScalars(self, property, x, y, z, w)
    if Pass.switchValue(self, whole) ~= wasOn then
      noteSwitch(self, whole)
    end
  end
end

--- Raises as Pass.set would, and writes nothing.
---@param property ms.Property
---@param value any
function Pass.check(property, value)
  if property.format then
    layout.write(property, scratchFor(property.count) - property.offset, liveTable.plain(value))
  else
    checkedTexture(property, value)
  end
end

--- An array property as a list whose elements can be assigned.
---@param self ms.Pass
---@param property ms.Property
---@return any
function Pass.liveArray(self, property)
  ---@return any
  local function elementAt(index)
    local isElement = type(index) == "number" and index >= 1 and index <= property.length and index % 1 == 0
    return isElement and layout.part(self._layout, property, (index - 1) * property.format.count, property.type) or nil
  end
  local array
  array = liveTable.new(function()
    return Pass.get(self, property)
  end, function(index, value)
    if not elementAt(index) then
      errors.raise(
        "%s has elements 1 to %d, and no element %s",
        property.label,
        property.length,
        errors.describe(index)
      )
    end
    Pass.set(self, elementAt(index), value)
  end, function(index)
    return elementAt(index) and storage.linked(Pass.get(self, elementAt(index)), array, index)
  end)
  return array
end

--- Moves the pass to a layout that extends its present one. The new properties take their defaults.
---@param self ms.Pass
---@param extended ms.Layout
function Pass.adopt(self, extended)
  local old = self._layout
  native.check(C.ms_pass_grow(self._handle, extended.size, #extended.textures))
  self._layout, self._block.layout = extended, extended.id
  ffi.copy(self._block.values + old.size, extended.defaults + old.size, (extended.size - old.size) * 8)
  if self._defaults then
    local defaults = ffi.new("double[?]", extended.size + 1)
    ffi.copy(defaults, extended.defaults, extended.size * 8)
    ffi.copy(defaults, self._defaults, old.size * 8)
    self._defaults = defaults
  end
  for i = #old.textures + 1, #extended.textures do
    if extended.textures[i].default then
      setTexture(self, extended.textures[i], nil)
    end
  end
  for follower in pairs(self._followers or {}) do
    Pass.adopt(follower, extended)
  end
  Pass.outdate(self)
end

local function ownDefaults(self, from)
  local defaults = ffi.new("double[?]", self._layout.size + 1)
  ffi.copy(defaults, from, self._layout.size * 8)
  return defaults
end

--- Gives properties of the material's own their defaults, which they then take. The pass's layout has them all.
---@param self ms.Pass
---@param declarations table<string, table> checked
function Pass.setDefaults(self, declarations)
  self._defaults = self._defaults or ownDefaults(self, self._layout.defaults)
  self._defaultTextures = self._defaultTextures or {}
  -- A part's value is written over its whole's.
  for _, takesParts in ipairs({ false, true }) do
    for name, declared in pairs(declarations) do
      local property = self._layout.properties[name]
      if not property.format then
        self._defaultTextures[property] = declared.value
      elseif declared.value ~= nil and (property.whole ~= nil) == takesParts then
        layout.write(property, self._defaults, declared.value)
      end
    end
  end
  for name in pairs(declarations) do
    Pass.reset(self, self._layout.properties[name])
  end
end

--- Gives the pass all that another of the same layout has set itself.
---@param self ms.Pass
---@param source ms.Pass
function Pass.copy(self, source)
  tables.assign(self._states, source._states)
  tables.assign(self._defines, source._defines)
  if source._defaults then
    self._defaults, self._defaultTextures = ownDefaults(self, source._defaults), tables.copy(source._defaultTextures)
  end
  for at = 0, source._layout.size - 1 do
    if not source._parent or source._block.is_set[at] ~= 0 then
      self._block.values[at], self._block.is_set[at] = source._block.values[at], source._block.is_set[at]
    end
  end
  for _, property in ipairs(source._layout.textures) do
    Pass.set(self, property, source._textures[property] or self._textures[property])
  end
  for property, sampler in pairs(source._samplers or {}) do
    self:bindSampler(property.handle, sampler)
  end
end

return Pass
