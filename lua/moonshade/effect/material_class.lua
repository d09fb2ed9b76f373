-- The class of the materials of one technique: its properties, states, slots and options, all as fields.

local Pass = require("moonshade.effect.pass")
local class = require("moonshade.base.class")
local clipping = require("moonshade.resources.clipping")
local fastPath = require("moonshade.effect.fast_path")
local kinds = require("moonshade.base.kinds")
local layout = require("moonshade.effect.layout")
local materialFields = require("moonshade.effect.material_fields")
local overrides = require("moonshade.effect.overrides")
local states = require("moonshade.effect.states")
local storage = require("moonshade.nodes.storage")
local tables = require("moonshade.base.tables")
local values = require("moonshade.nodes.values")

local materialClass = {}

local write = fastPath.write

---@param material ms.Material
local function outdate(material)
  for _, pass in ipairs(material._passes) do
    Pass.outdate(pass)
  end
end

--- Nil is always allowed: it restores the default, or makes an instance follow its parent again.
local function optionField(name, option)
  return {
    kind = kinds.optional(option.kind),
    default = option.default,
    doc = option.doc,
    get = function(self)
      local value = self._options[name]
      if value == nil then
        return option.default
      end
      return option.kind.copy and option.kind.copy(value, self, name) or value
    end,
    set = function(self, value)
      local old = rawget(self._options, name)
      if not rawequal(old, value) then
        self._options[name] = value
        outdate(self)
        overrides.noteChange(self, function()
          self._options[name] = old
        end)
      end
    end,
  }
end

--- The option says only whether there are planes. Which they are is a value of each pass.
local function planesField(option)
  return tables.merged(option, {
    get = function(self)
      return self._clippingPlanes or self._parent and self._parent._clippingPlanes
    end,
    set = function(self, planes)
      option.set(self, planes and true)
      self._clippingPlanes = planes
      for _, pass in ipairs(self._passes) do
        local block, at = pass._block, layout.PLANES.offset
        block.values[at], block.is_set[at] = planes and clipping.addressOf(planes) or 0, planes and 1 or 0
        block.version = block.version + 1
      end
    end,
  })
end

local function stateField(name, state)
  return {
    kind = kinds.optional(state.kind),
    default = state.default,
    doc = state.doc,
    get = function(self)
      local value = self._passes[1]._states[name]
      -- A record reads as a live table, so that `material.stencil.ref = 2` assigns the whole state.
      return type(value) == "table" and self.states[name] or value
    end,
    set = function(self, value)
      for _, pass in ipairs(self._passes) do
        if rawget(pass._states, name) ~= value then
          pass._states[name] = value
          Pass.outdate(pass)
        end
      end
    end,
  }
end

--- Writes to each pass that has the property. They are chained and not looped over, since an inner loop would keep
--- a script's own loop from compiling as one trace.
local function propertySetter(places, from)
  local index, property = places[from].index, places[from].property
  local rest = places[from + 1] and propertySetter(places, from + 1)
  local place = fastPath.placeOf(property)
  return function(self, value)
    local pass = self._passes[index]
    if not (place and write(pass._block, place, value)) then
      Pass.set(pass, property, value)
    end
    if rest then
      rest(self, value)
    end
  end
end

local EDITOR_TYPES = {
  bool = "boolean",
  float = "number",
  vec2 = "ms.Vec2|ms.VectorLike|number",
  vec3 = "ms.Vec3|ms.VectorLike|number",
  color = "ms.ColorLike",
  texture = "ms.Texture|nil",
}

local function propertyField(name, places)
  local index, property = places[1].index, places[1].property
  local editorType = not property.length and EDITOR_TYPES[property.type] or "any"
  return {
    kind = { name = "a " .. property.type, type = editorType, check = kinds.any.check },
    doc = property.doc or "A property of the effect.",
    set = propertySetter(places, 1),
    get = function(self)
      if property.length then
        return Pass.liveArray(self._passes[index], property)
      end
      return storage.linked(Pass.get(self._passes[index], property), self, name)
    end,
  }
end

local function addOptions(fields, slots, options)
  for slot, type in pairs(slots or {}) do
    local name = slot .. "Node"
    fields[name] =
      optionField(name, { kind = values.slotKind(type), doc = ("A graph in place of its own %s."):format(slot) })
  end
  for name, option in pairs(options or {}) do
    fields[name] = optionField(name, option)
  end
end

local function hasGraphs(passes)
  for _, pass in ipairs(passes) do
    if not pass._template.shader then
      return true
    end
  end
  return false
end

--- One function for every class, which the compiler can then treat as a constant.
local function assign(self, key, value)
  local place = self._fieldPlaces[key]
  if not (place and write(self._firstBlock, place, value)) then
    getmetatable(self).assignChecked(self, key, value)
  end
end

local function define(Base, passes)
  local fields, places = {}, {}
  addOptions(fields, hasGraphs(passes) and materialFields.slots or nil, materialFields.options)
  fields.clippingPlanes = planesField(fields.clippingPlanes)
  for name, state in pairs(states.declared) do
    fields[name] = stateField(name, state)
  end
  for index, pass in ipairs(passes) do
    local model = pass._template.model
    addOptions(fields, nil, pass._template.shader and materialFields.glslOptions)
    addOptions(fields, model.slots, model.options)
    tables.assign(fields, model.fields)
    for name, property in pairs(pass._layout.properties) do
      -- A GLSL uniform may have any name. One that cannot be a field is left to setProperty.
      if name:find("^%a[%w_]*$") and materialFields.isFree(name, model) then
        places[name] = places[name] or {}
        table.insert(places[name], { index = index, property = property })
      end
    end
  end
  local setters, fieldPlaces = {}, {}
  for name, list in pairs(places) do
    fields[name] = propertyField(name, list)
    setters[name] = fields[name].set
    fieldPlaces[name] = list[#list].index == 1 and fastPath.placeOf(list[1].property) or nil
  end
  local Class = class.define(passes[1]._template.model.name .. "Material", { parent = Base, fields = fields })
  Class.metatable.assignChecked, Class.metatable.__newindex = Class.metatable.__newindex, assign
  return Class, setters, fieldPlaces
end

--- Gives a material the class that its passes' present layouts call for.
---@param material ms.Material
---@param Base ms.Class
function materialClass.apply(material, Base)
  -- The passes' layouts grow together, so the first one stands for them all.
  local first = material._passes[1]._layout
  if not first.materialClass then
    first.materialClass, first.setters, first.fieldPlaces = define(Base, material._passes)
  end
  material._fieldPlaces, material._firstBlock = first.fieldPlaces, material._passes[1]._block
  setmetatable(material, first.materialClass.metatable)
end

return materialClass
