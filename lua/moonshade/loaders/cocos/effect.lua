-- ms.loadEffect: a Cocos Creator .effect file, with its CCEffect block of YAML and its CCProgram blocks of GLSL.

local Effect = require("moonshade.effect.effect")
local blocks = require("moonshade.loaders.cocos.blocks")
local cocosGlsl = require("moonshade.loaders.cocos.glsl")
local cocosStates = require("moonshade.loaders.cocos.states")
local declared = require("moonshade.effect.glsl.declared")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local layout = require("moonshade.effect.layout")
local paths = require("moonshade.base.paths")
local scan = require("moonshade.resources.glsl.scan")
local spelling = require("moonshade.base.spelling")
local stage = require("moonshade.effect.glsl.stage")
local strings = require("moonshade.base.strings")
local tables = require("moonshade.base.tables")

local cocosEffect = {}

--- What a material file needs to know of one pass that is drawn.
---@class ms.CocosPass
---@field index integer its place in the file's technique, which may have passes that are left out
---@field propertyIndex integer the place of the pass whose values it takes
---@field states table<string, any> flat, in Cocos's terms
---@field isLinear table<string, boolean> the colours that are to be decoded

local PASS_KEYS = strings.wordSet([[vert frag name properties propertyIndex embeddedMacros switch phase pass primitive
  rasterizerState depthStencilState blendState priority stage dynamicStates migrations editor]])
local PROPERTY_KEYS = strings.wordSet("value target linear editor inspector type")

local STOCK_TEXTURES = { default = "grey", transparent = "empty" }

local function checkKeys(file, record, known, label)
  for key in pairs(kinds.table.check(record, label)) do
    if not known[key] then
      local hint = spelling.hint(key, spelling.keys(known))
      errors.raiseAt(file.document:find(key), "'%s' is not supported in %s%s", tostring(key), label, hint)
    end
  end
end

--- The stage that "program:function" names.
local function stageOf(file, key, given)
  local name, entry = kinds.string.check(given, "a pass's " .. key):match("^([^:]*):?(.*)$")
  local from = file.dialect.library.find(name, { text = "", name = file.path, file = file.path })
  if not from then
    errors.raise("there is no CCProgram '%s'%s", name, spelling.hint(name, spelling.keys(file.programs)))
  elseif entry ~= "" and not entry:find("^[%a_][%w_]*$") then
    errors.raise("%s must be program:function, got %s", key, errors.describe(given))
  end
  local made = stage.new(from, file.dialect, entry ~= "" and entry ~= "main" and entry or nil)
  if not scan.words(made.code)[made.entry or "main"] then
    errors.raise("the CCProgram %s has no function '%s'", name, made.entry or "main")
  end
  cocosGlsl.checkUniforms(made)
  return made
end

local function declarationOf(name, property, shapes)
  local value = property.value
  value = type(value) == "table" and #value == 1 and type(value[1]) == "number" and value[1] or value
  if property.target then
    return { target = property.target, value = value }
  elseif not shapes[name] or declared.isComposite(shapes[name]) then
    errors.raise("the property '%s' is no uniform of its pass%s", name, spelling.hint(name, spelling.keys(shapes)))
  elseif shapes[name].type:find("^sampler") then
    value = tostring(value or "default"):gsub("%-texture$", ""):gsub("%-cube$", "")
    value = STOCK_TEXTURES[value] or value
  end
  local declaration = declared.property(shapes[name], value)
  if declaration then
    -- Shaders decode their own colours.
    declaration.isData = shapes[name].type:find("^sampler") ~= nil or nil
  end
  return declaration
end

--- Each is tried alone, so that a fault has its own line.
local function propertiesOf(file, given, pass, isOwn)
  local shapes, uniforms = declared.shapes(pass.vert, pass.frag, pass.defines), {}
  declared.complete(uniforms, { vertex = pass.vert, fragment = pass.frag }, pass.defines)
  local base, properties, isLinear = layout.extend(layout.EMPTY, uniforms), {}, {}
  local function add(name, property)
    checkKeys(file, property, PROPERTY_KEYS, "a property")
    properties[name], isLinear[name] = declarationOf(name, property, shapes), property.linear
    local checked = layout.kind.check({ [name] = properties[name] }, "properties")
    layout.extend(property.target and base or layout.EMPTY, checked)
  end
  for name, property in pairs(kinds.table.check(given or {}, "properties")) do
    local target = type(property) == "table" and tostring(property.target or name):match("^[^.]*")
    if name ~= "__metadata__" and (isOwn or shapes[target]) then
      errors.blaming(file.document:find(name), add, name, property)
    end
  end
  for name, shape in pairs(shapes) do
    if shape.type:find("^sampler") and not (shape.length or properties[name]) then
      properties[name] = declarationOf(name, {}, shapes)
    end
  end
  return properties, isLinear
end

--- The other passes belong to Cocos's own pipeline: its shadows, its additive lights and its deferred path.
local function isDrawn(pass)
  return (pass.phase == nil or pass.phase == "default") and (pass.pass == nil or pass.pass == "default")
end

---@return table definition for ms.Effect
---@return ms.CocosPass
local function passOf(file, passes, index)
  local given, document = passes[index], file.document
  checkKeys(file, given, PASS_KEYS, "a pass")
  local pass = { name = given.name, switch = given.switch, defines = {} }
  for _, key in ipairs({ "vert", "frag" }) do
    pass[key] = errors.blaming(document:find(key, given[key]), stageOf, file, key, given[key])
    cocosGlsl.addMacros(pass.defines, pass[key])
  end
  tables.assign(pass.defines, Effect.definesKind.check(given.embeddedMacros or {}, "embeddedMacros"))
  local facts = { index = index, states = cocosStates.flatten(given, {}, document) }
  facts.propertyIndex = kinds.integer(0, #passes - 1).check(given.propertyIndex or index - 1, "propertyIndex") + 1
  local owner = kinds.table.check(passes[facts.propertyIndex], "a pass")
  pass.properties, facts.isLinear = propertiesOf(file, given.properties or owner.properties, pass, owner == given)
  pass.states = cocosStates.convert(facts.states)
  return pass, facts
end

local TABLES = kinds.list(kinds.table)

local function define(file)
  local data, techniques, facts = kinds.table.check(file.document.data, "CCEffect"), {}, {}
  for i, technique in ipairs(TABLES.check(data.techniques, "techniques")) do
    local given, passes = TABLES.check(technique.passes, "a technique's passes"), {}
    techniques[i], facts[i] = { name = technique.name and tostring(technique.name), passes = passes }, {}
    for index, pass in ipairs(given) do
      if isDrawn(pass) then
        local definition, passFacts = passOf(file, given, index)
        table.insert(passes, definition)
        table.insert(facts[i], passFacts)
      end
    end
    if #passes == 0 and #given > 0 then
      local key = given[1].phase and "phase" or "pass"
      errors.raiseAt(
        file.document:find(key),
        "%s: %s is not supported, and the technique has no other pass",
        key,
        given[1][key]
      )
    end
  end
  local effect = Effect.new({ name = paths.nameOf(file.path):gsub("%.effect$", ""), techniques = techniques })
  effect._cocosPasses = facts
  return effect
end

---@param path string resolved
---@return ms.Effect
function cocosEffect.read(path)
  local document, programs = blocks.read(path)
  local file = { path = path, document = document, programs = programs, dialect = cocosGlsl.dialect(programs) }
  return errors.blaming(document:find("techniques"), define, file)
end

--- The effect is registered under the file's name, less its ending.
---@param path string
---@return ms.Effect
function cocosEffect.load(path)
  return cocosEffect.read(paths.resolve(kinds.string.check(path, "loadEffect's path")))
end

return cocosEffect
