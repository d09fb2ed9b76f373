-- ms.Effect: a template of techniques and passes, and the registry of named ones.

local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local layout = require("moonshade.effect.layout")
local materialFields = require("moonshade.effect.material_fields")
local spelling = require("moonshade.base.spelling")
local states = require("moonshade.effect.states")
local storage = require("moonshade.nodes.storage")
local tables = require("moonshade.base.tables")

local Effect = {}

--- How a built-in effect turns its slots into a colour. Effects that extend it share it.
---@class ms.Model
---@field name string its materials are called this, followed by "Material"
---@field slots? table<string, string> the types of its slots beyond the common ones
---@field options? table<string, ms.Field> its materials' settings beyond the common ones
---@field fields? table<string, ms.Field> its materials' fields that are not settings
---@field takesAnyDefine? boolean its materials may set defines that it does not declare
---@field strays? boolean its `prepare` may put a vertex anywhere
---@field changed? fun(material: ms.Material) after a material's settings or defines have changed
---@field prepare? fun(builder: ms.Builder, slots: table<string, ms.Node>) may redefine inputs, before the slots do
---@field shade? fun(builder: ms.Builder, slots: table<string, ms.Node>, color: ms.Node): ms.Node gives rgba

--- One pass of a technique, as every material of the effect shares it.
---@class ms.PassTemplate
---@field name? string
---@field switch? string a define; the pass is drawn only while it is on
---@field effect ms.Effect
---@field technique ms.Technique
---@field index integer
---@field layout ms.Layout
---@field states table every state
---@field defines table<string, any> the defaults
---@field layers function[] the `nodes` functions, from the most basic effect that it extends to its own
---@field model ms.Model
---@field shader? ms.GlslShader in place of layers
---@field compiler ms.Compiler
---@field origin? ms.Origin
---@field inheritStates table a metatable
---@field inheritDefines table a metatable

---@class ms.Technique
---@field name? string
---@field index integer
---@field passes ms.PassTemplate[]

---@class ms.Effect
---@field _techniques ms.Technique[]
---@field [string] any

local MAX_PASSES = 64
local UNLIT = { name = "" }

local DEFINE = kinds.where("a boolean, a number or a string", function(value)
  return type(value) == "boolean" or type(value) == "string" or (type(value) == "number" and value - value == 0)
end, "boolean|number|string")

---@param kind ms.Kind
local function byDefineName(kind)
  return {
    name = "a table by the names of defines",
    type = "table<string, %s>",
    inner = kind,
    check = function(given, label)
      local checked = {}
      for name, value in pairs(kinds.table.check(given, label)) do
        if type(name) ~= "string" or not name:find("^[%a_][%w_]*$") then
          errors.raise("%s: %s is no name for a define (use letters, digits and _)", label, errors.describe(name))
        end
        checked[name] = kind.check(value, label .. "." .. name)
      end
      return checked
    end,
  }
end

Effect.definesKind = byDefineName(DEFINE)

local STAGE = {
  name = "GLSL text, or { path = ... }",
  type = "string|{ path: string }",
  check = function(value, label)
    return require("moonshade.effect.glsl.stage").check(value, label)
  end,
}

local PASS = kinds.record({
  name = { kind = kinds.string, doc = "For messages and listings." },
  properties = { kind = layout.kind, default = {}, doc = "Its own, beside the effect's." },
  defines = { kind = Effect.definesKind, default = {}, doc = "Its own, beside the effect's." },
  states = { kind = states.kind, default = {}, doc = "By the names that a Material has for them." },
  nodes = { kind = kinds.callback, doc = "function(p, defines), which returns slots such as color and position." },
  vert = { kind = STAGE, doc = "A vertex stage, in place of nodes." },
  frag = { kind = STAGE, doc = "A fragment stage, in place of nodes." },
  switch = { kind = kinds.string, doc = "A define: the pass is drawn only while it is on." },
  isRaw = { kind = kinds.boolean, doc = "Its GLSL gets no prelude." },
  extends = { kind = kinds.any, doc = "An effect or its name, whose first pass it starts from." },
  model = { kind = kinds.table },
})

local DEFINITION = kinds.record({
  name = { kind = kinds.string },
  properties = { kind = layout.kind, default = {}, doc = "The values that a material can set, for every pass." },
  defines = { kind = Effect.definesKind, default = {}, doc = "Their defaults, for every pass." },
  combinations = { kind = byDefineName(kinds.list(DEFINE)), default = {} },
  techniques = {
    required = true,
    kind = kinds.list(kinds.record({
      name = { kind = kinds.string, doc = "A material may choose it by this." },
      passes = { kind = kinds.list(PASS), required = true, doc = "Drawn in order." },
    })),
  },
  hideInEditor = { kind = kinds.boolean },
  userData = { kind = kinds.any },
})

Effect.definitionKind, Effect.stageKind = DEFINITION, STAGE

local registered, deferred = {}, {}

Effect.registered = registered

local Class = class.define("Effect", {
  fields = {
    name = { doc = "A named effect is registered." },
    userData = { kind = kinds.any, doc = "Free for the script." },
    techniques = { doc = "Each has a name and passes." },
    combinations = { doc = "The values of defines that precompile builds." },
    hideInEditor = { kind = kinds.boolean, default = false, doc = "Accepted from Cocos; it has no effect." },
    shaders = {
      doc = "The template of every pass, with its name and defines.",
      get = function(self)
        local shaders = {}
        for _, technique in ipairs(self._techniques) do
          for _, template in ipairs(technique.passes) do
            shaders[#shaders + 1] = template
          end
        end
        return shaders
      end,
    },
  },
  methods = {
    --- Builds every combination of its defines ahead, for meshes like those with this geometry.
    precompile = function(self, geometry)
      Effect.precompiler(self, geometry)
    end,
  },
})

Effect.kind = kinds.instance(Class)

--- What `precompile` calls. Only a renderer can do that, so the public module sets it.
---@type fun(effect: ms.Effect, geometry: ms.Geometry)
Effect.precompiler = nil

--- Names the module that registers an effect, to be loaded when that is first asked for.
---@param name string
---@param module string
function Effect.defer(name, module)
  deferred[name] = module
end

--- The registered effect of that name, if there is one.
---@param name string
---@return ms.Effect?
function Effect.get(name)
  if deferred[kinds.string.check(name, "an effect's name")] then
    require(deferred[name])
  end
  return registered[name]
end

--- Every registered effect, by name.
---@return table<string, ms.Effect>
function Effect.getAll()
  for _, module in pairs(deferred) do
    require(module)
  end
  return tables.copy(registered)
end

--- The built-in effects that have loaded, whatever has their names now.
---@type table<string, ms.Effect>
Effect.builtin = {}

--- It replaces any effect of the same name, for materials made from now on.
---@param effect ms.Effect
function Effect.register(effect)
  if not Effect.kind.check(effect, "register's argument").name then
    errors.raise("only an effect with a name can be registered")
  end
  local module = deferred[effect.name]
  if module then
    -- The built-in one comes first, or it would take the name when it is next asked for.
    if package.loaded[module] == nil then
      require(module)
    end
    Effect.builtin[effect.name] = Effect.builtin[effect.name] or effect
  end
  registered[effect.name] = effect
end

--- Takes it out of the registry. Materials that have it go on working.
---@param effect ms.Effect|string
function Effect.remove(effect)
  local isName = type(effect) == "string"
  local name = isName and effect or Effect.kind.check(effect, "remove's argument").name
  -- A built-in one is loaded first, or it would register itself when it is next asked for.
  local present = name and Effect.get(name --[[@as string]])
  if present and (isName or present == effect) then
    registered[name] = nil
  end
end

--- An effect, given as itself or by name.
---@param value any
---@param label string
---@return ms.Effect
function Effect.resolve(value, label)
  if type(value) ~= "string" then
    return class.isInstance(value, Class) and value or kinds.refuse(label, "an Effect or the name of one", value)
  end
  local found = Effect.get(value)
  if not found then
    local names = spelling.keys(tables.merged(deferred, registered))
    errors.raise("no effect is named '%s'%s", value, spelling.hint(value, names))
  end
  return found --[[@as ms.Effect]]
end

local NO_BASE = { layout = layout.BARE_PASS, states = states.defaults, defines = {}, layers = {}, model = UNLIT }

--- The pass that this one extends, once its way of giving a shader is known to be sound.
local function baseOf(pass, label)
  if pass.vert or pass.frag then
    if not (pass.vert and pass.frag) or pass.nodes or pass.extends then
      errors.raise("%s is in GLSL, so it needs both vert and frag, and takes no nodes or extends", label)
    end
  elseif not (pass.nodes or pass.extends) then
    errors.raise("%s needs nodes, extends, or vert and frag", label)
  end
  local base = pass.extends and Effect.resolve(pass.extends, label .. ".extends")._techniques[1].passes[1] or NO_BASE
  if base.shader and pass.nodes then
    errors.raise("%s extends an effect that is in GLSL, so it takes no nodes", label)
  end
  return base
end

---@return ms.PassTemplate
local function templateOf(pass, shared, label)
  local base = baseOf(pass, label)
  local template = {
    name = pass.name,
    switch = pass.switch,
    states = tables.merged(base.states, pass.states),
    defines = tables.merged(pass.switch and { [pass.switch] = false }, base.defines, shared.defines, pass.defines),
    layers = tables.merged(base.layers, { [#base.layers + 1] = pass.nodes }),
    model = pass.model or base.model,
    shader = pass.vert and { vertex = pass.vert, fragment = pass.frag, isRaw = pass.isRaw } or base.shader,
    origin = errors.origin(),
  }
  local declarations = tables.merged(shared.properties, pass.properties)
  materialFields.checkFree(declarations, template.model)
  if pass.vert then
    require("moonshade.effect.glsl.declared").complete(declarations, template.shader, template.defines)
  end
  template.layout = layout.extend(base.layout, declarations)
  template.compiler = require(template.shader and "moonshade.effect.glsl.compiler" or "moonshade.effect.graph_compiler")
  template.inheritStates, template.inheritDefines = { __index = template.states }, { __index = template.defines }
  return template
end

--- One value goes to every pass that has the name, so they must agree on what it is.
local function checkAgreement(technique)
  local seen = {}
  for _, template in ipairs(technique.passes) do
    for name, property in pairs(template.layout.properties) do
      local shape = storage.nodeType(property.type) .. (property.length and ("[%d]"):format(property.length) or "")
      if (seen[name] or shape) ~= shape then
        errors.raise(
          "the property '%s' is a %s in one pass and a %s in pass %d",
          name,
          seen[name],
          shape,
          template.index
        )
      end
      seen[name] = shape
    end
  end
end

local function checkCombinations(self)
  local known = {}
  for _, template in ipairs(self.shaders) do
    tables.assign(known, template.defines)
  end
  for name in pairs(self._combinations) do
    if known[name] == nil and name ~= "USE_INSTANCING" then
      errors.raise(
        "Effect.combinations names '%s', which is no define%s",
        name,
        spelling.hint(name, spelling.keys(known))
      )
    end
  end
end

---@param fields table
---@return ms.Effect
function Effect.new(fields)
  local given = DEFINITION.check(class.arguments("Effect", fields), "Effect")
  local self =
    class.new(Class, { _name = given.name, _techniques = given.techniques, _combinations = given.combinations })
  self._hideInEditor, self._userData = given.hideInEditor, given.userData
  if #given.techniques == 0 then
    errors.raise("an Effect needs at least one technique")
  end
  for index, technique in ipairs(given.techniques) do
    technique.index = index
    if #technique.passes == 0 or #technique.passes > MAX_PASSES then
      errors.raise("Effect.techniques[%d] must have 1 to %d passes, and has %d", index, MAX_PASSES, #technique.passes)
    end
    for i, pass in ipairs(technique.passes) do
      local template = templateOf(pass, given, ("Effect.techniques[%d].passes[%d]"):format(index, i))
      template.effect, template.technique, template.index, technique.passes[i] = self, technique, i, template
    end
    checkAgreement(technique)
  end
  checkCombinations(self)
  if given.name then
    Effect.register(self)
  end
  return self
end

--- A technique, given by its index or name; the first by default.
---@param self ms.Effect
---@param wanted any
---@return ms.Technique
function Effect.technique(self, wanted)
  local choices = {}
  wanted = wanted or 1
  for index, technique in ipairs(self._techniques) do
    if wanted == index or wanted == technique.name then
      return technique
    end
    choices[index] = technique.name or tostring(index)
  end
  local hint = spelling.hint(wanted, choices)
  return errors.raise("%s has no technique %s%s", tostring(self), errors.describe(wanted), hint) --[[@as any]]
end

--- What scripts see as ms.Effect.
Effect.public = setmetatable(
  { get = Effect.get, getAll = Effect.getAll, register = Effect.register, remove = Effect.remove },
  {
    __call = function(_, fields)
      return Effect.new(fields)
    end,
  }
)

return Effect
