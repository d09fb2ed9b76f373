-- ms.Material: one configuration of an effect. Its values live in its passes.

local Effect = require("moonshade.effect.effect")
local Pass = require("moonshade.effect.pass")
local builds = require("moonshade.effect.builds")
local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local kinds = require("moonshade.base.kinds")
local layout = require("moonshade.effect.layout")
local materialClass = require("moonshade.effect.material_class")
local materialFields = require("moonshade.effect.material_fields")
local native = require("moonshade.native")
local overrides = require("moonshade.effect.overrides")
local passClass = require("moonshade.effect.pass_class")
local spelling = require("moonshade.base.spelling")
local states = require("moonshade.effect.states")
local tables = require("moonshade.base.tables")
local C = native.C

local Material = {}

---@class ms.Material
---@field _handle ffi.cdata*
---@field _id integer
---@field _passes ms.Pass[]
---@field _options table<string, any> its slots and settings
---@field _parent? ms.Material
---@field _origin? ms.Origin
---@field _isInternal? boolean made by the renderer for its own use
---@field [string] any

--- The draw list reports materials by id.
---@type table<integer, ms.Material>
Material.byId = setmetatable({}, { __mode = "v" })

local Base
local lastId = 0

local passesAt = overrides.passesAt

--- The passes that have a property, which must be some.
local function passesWith(self, name, index)
  local found, names = {}, {}
  for _, pass in ipairs(passesAt(self, index)) do
    found[#found + 1] = pass._layout.properties[name] and pass or nil
  end
  if #found == 0 then
    for _, pass in ipairs(passesAt(self, index)) do
      for known in pairs(pass._layout.properties) do
        names[known] = true
      end
    end
    local where = index and ("pass %d"):format(index) or tostring(self)
    errors.raise("%s has no property '%s'%s", where, tostring(name), spelling.hint(name, spelling.keys(names)))
  end
  return found
end

--- Gives a material properties of its own, or new defaults for them. An instance's are its parent's.
---@param self ms.Material
---@param declarations table<string, table>
function Material.declare(self, declarations)
  local owner, layouts = self._parent or self, {}
  for index, pass in ipairs(passesAt(owner)) do
    layouts[index] = layout.withOwn(pass._layout, declarations)
    for name, declared in pairs(declarations) do
      if declared.value ~= nil then
        Pass.check(layouts[index].properties[name], declared.value)
      end
    end
  end
  for index, pass in ipairs(owner._passes) do
    local fresh = {}
    for name, declared in pairs(declarations) do
      local isNew = layouts[index].properties[name] ~= pass._layout.properties[name]
      if owner == self or isNew then
        fresh[name] = declared
      end
    end
    if pass._layout ~= layouts[index] then
      Pass.adopt(pass, layouts[index])
    end
    Pass.setDefaults(pass, fresh)
  end
  materialClass.apply(owner, Base)
  for follower in pairs(owner._passes[1]._followers or {}) do
    materialClass.apply(follower._material, Base)
  end
  if owner ~= self then
    for name, declared in pairs(declarations) do
      self:setProperty(name, declared.value)
    end
  end
end

local function declareProperties(self, declarations)
  if self._parent then
    errors.raise("an instance has its parent's properties: declare them there")
  end
  for _, pass in ipairs(passesAt(self)) do
    materialFields.checkFree(declarations, pass._template.model)
    for name in pairs(declarations) do
      if pass._template.layout.properties[name] then
        errors.raise("a property cannot be called '%s': %s has one of that name", name, tostring(self))
      end
    end
  end
  Material.declare(self, declarations)
end

local function attach(self, technique, parent)
  for index, template in ipairs(technique.passes) do
    self._passes[index] = passClass.new(self, template, parent and parent._passes[index])
  end
  materialClass.apply(self, Base)
  return self
end

---@param origin? ms.Origin
---@return ms.Material
local function empty(origin)
  lastId = lastId + 1
  local self = class.new(
    Base,
    { _handle = native.own(C.ms_material_new(lastId)), _id = lastId, _passes = {}, _options = {}, _origin = origin }
  )
  Material.byId[lastId] = self
  return self
end

local CHOICES = { effect = true, effectAsset = true, effectName = true, technique = true, properties = true }

---@return ms.Technique
local function chosenTechnique(info)
  local effect = Effect.resolve(info.effect or info.effectAsset or info.effectName, "Material.effect")
  return Effect.technique(effect, info.technique)
end

local function configure(self, technique, info)
  attach(self, technique)
  if info.properties ~= nil then
    self.properties = info.properties
  end
  return class.assign(self, info, CHOICES)
end

--- An envMap is filtered before it is sampled, so it is an option; but scripts know it as one more map.
local function isEnvMap(self, name)
  local first = self._passes[1]
  return name == "envMap" and first and (first._template.model.options or {}).envMap
end

local methods = {}

--- Gives an empty material its effect, with any other fields.
---@param info table
function methods.initialize(self, info)
  if #self._passes > 0 then
    errors.raise("a material is initialised only once (make a new one, or use recompileShaders)")
  end
  info = class.arguments("Material", info)
  local technique = chosenTechnique(info)
  -- A trial on another material, so that a refused field leaves this one empty.
  configure(empty(), technique, info):dispose()
  configure(self, technique, info)
end

--- Sets a property in every pass that has it.
---@param name string
---@param value any nil restores the default
---@param index? integer of one pass
function methods.setProperty(self, name, value, index)
  local first = self._passes[1]
  local setAll = first and type(index) == "nil" and first._layout.setters[name]
  if setAll then
    setAll(self, value)
    return
  elseif isEnvMap(self, name) then
    self.envMap = value
    return
  end
  for _, pass in ipairs(passesWith(self, name, index)) do
    Pass.set(pass, pass._layout.properties[name], value)
  end
end

--- What was set, or else nil.
---@param name string
---@param index? integer
---@return any
function methods.getProperty(self, name, index)
  if isEnvMap(self, name) then
    return self.envMap
  end
  for _, pass in ipairs(passesWith(self, name, index)) do
    local property = pass._layout.properties[name]
    if Pass.isSet(pass, property) then
      return Pass.get(pass, property)
    end
  end
  return nil
end

methods.recompileShaders, methods.overridePipelineStates = overrides.defines, overrides.states

--- Puts every property back to its default.
function methods.resetUniforms(self)
  for _, pass in ipairs(self._passes) do
    for _, property in pairs(pass._layout.properties) do
      Pass.reset(pass, property)
    end
  end
end

--- Gives a material all that another of the same layouts has set itself.
---@param self ms.Material
---@param source ms.Material
function Material.copy(self, source)
  self._name, self._userData = source._name, tables.deepCopy(source._userData)
  self._clippingPlanes = source._clippingPlanes or self._clippingPlanes
  self._undeclared = source._undeclared and tables.merged(self._undeclared, source._undeclared) or self._undeclared
  tables.assign(self._options, source._options)
  for index, pass in ipairs(source._passes) do
    Pass.copy(self._passes[index], pass)
    for name, field in pairs(pass._template.model.fields or {}) do
      if not field.set then
        self["_" .. name] = source["_" .. name] or self["_" .. name]
      end
    end
  end
end

--- A material of its own with the same settings and values. Textures and nodes are shared.
---@return ms.Material
function methods.clone(self)
  local copy = empty(errors.origin())
  if #self._passes > 0 then
    attach(copy, self._passes[1]._template.technique)
    for index, pass in ipairs(self._passes) do
      Pass.adopt(copy._passes[index], pass._layout)
    end
    materialClass.apply(copy, Base)
  end
  if self._parent then
    Material.copy(copy, self._parent)
  end
  Material.copy(copy, self)
  return copy
end

--- Frees it now, and its instances with it.
function methods.dispose(self)
  if self._onDispose then
    self._onDispose(self)
  end
  local followers = {}
  for follower in pairs(self._passes[1] and self._passes[1]._followers or {}) do
    followers[#followers + 1] = follower._material
  end
  for _, instance in ipairs(followers) do
    instance:dispose()
  end
  C.ms_material_dispose(self._handle)
  for _, pass in ipairs(self._passes) do
    if pass._parent then
      pass._parent._followers[pass] = nil
    end
    pass._builds, pass._textures, pass._block, pass.setUniform = nil, nil, nil, nil
    class.markDisposed(pass)
  end
  self._options = nil
  class.markDisposed(self)
end

local function derived(doc, get)
  return {
    doc = doc,
    get = function(self)
      return self._passes[1] and get(self._passes[1]._template, self)
    end,
  }
end

Base = class.define("Material", {
  methods = methods,
  fields = {
    name = { kind = kinds.string, default = "", doc = "For messages and listings." },
    userData = { kind = kinds.any, doc = "Free for the script." },
    properties = { kind = layout.kind, set = declareProperties, doc = "Declares properties of the script's own." },
    defines = overrides.field("defines"),
    states = overrides.field("states"),
    parent = { doc = "The material that an instance follows." },
    owner = { doc = "The mesh that an instance belongs to." },
    passes = {
      type = "ms.Pass[]",
      doc = "Its passes, in drawing order.",
      get = function(self)
        -- Scripts get a list of their own, since the draw list's indices must keep their meaning.
        if not (self._listedPasses and self._listedPasses[1]) then
          self._listedPasses = { unpack(self._passes) }
        end
        return self._listedPasses
      end,
    },
    effect = derived("Its template.", function(template)
      return template.effect
    end),
    effectAsset = derived("Cocos's name for its effect.", function(template)
      return template.effect
    end),
    effectName = derived("Its effect's name.", function(template)
      return template.effect.name
    end),
    technique = derived("The index of its technique.", function(template)
      return template.technique.index
    end),
    hash = derived("Equal for equal programs and states, whatever the values.", function(_, self)
      local parts = {}
      for index, pass in ipairs(self._passes) do
        local state = states.describe(pass._states)
        parts[index] = builds.programKey(pass) .. ffi.string(state, ffi.sizeof(state))
      end
      local text = table.concat(parts)
      return tonumber(C.ms_hash(text, #text) % 2 ^ 53)
    end),
  },
})

Material.kind = kinds.instance(Base)

--- With no fields, a material that is empty until it is initialised.
---@param info? table
---@return ms.Material
function Material.new(info)
  if next(class.arguments("Material", info)) == nil then
    return empty(errors.origin())
  end
  ---@cast info table
  local technique = chosenTechnique(info)
  return configure(empty(errors.origin()), technique, info)
end

--- Raises if the fields given to a constructor that has its own effect name another.
---@param name string the constructor's
---@param fields table
function Material.refuseOtherEffect(name, fields)
  if fields.effect or fields.technique then
    errors.raise("a %s has its own effect and technique (use ms.Material to choose them)", name)
  end
end

--- The constructor of a built-in effect's materials.
---@param effect ms.Effect
---@return fun(fields?: table): ms.Material
function Material.constructor(effect)
  local technique = effect._techniques[1]
  local name = technique.passes[1].model.name .. "Material"
  return function(fields)
    fields = class.arguments(name, fields)
    Material.refuseOtherEffect(name, fields)
    return configure(empty(errors.origin()), technique, fields)
  end
end

--- A material that follows `parent` in all that it does not set itself.
---@param parent ms.Material
---@param owner table
---@param onDispose fun(instance: ms.Material)
---@return ms.Material
function Material.instance(parent, owner, onDispose)
  local technique = passesAt(parent)[1]._template.technique
  if parent._parent then
    errors.raise("an instance cannot have instances: give the mesh a material of its own, with :clone()")
  end
  local self = empty(parent._origin)
  self._parent, self._owner, self._onDispose, self._name = parent, owner, onDispose, parent._name
  setmetatable(self._options, { __index = parent._options })
  return attach(self, technique, parent)
end

return Material
