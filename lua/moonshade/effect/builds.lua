-- Finds what a pass draws with. Passes that are alike in all but their values share one build, so that thousands of
-- plain materials are lowered once.

local Pass = require("moonshade.effect.pass")
local errors = require("moonshade.base.errors")
local gatherSlots = require("moonshade.effect.slots")
local identity = require("moonshade.base.identity")
local motion = require("moonshade.effect.motion")
local native = require("moonshade.native")
local states = require("moonshade.effect.states")
local tables = require("moonshade.base.tables")
local watch = require("moonshade.effect.watch")
local C = native.C

local builds = {}

--- A program, with where its values come from and what it depends on.
---@class ms.Compiled
---@field program ms.Program
---@field rowCount integer what each pass needs in the table of values
---@field needs ms.Need[] as a list and as a set
---@field states table those that replace the pass's
---@field contexts table<ms.Node, true>
---@field listings table<ms.Listing, string> the GLSL that went into it, with the code that each had
---@field isPrivate? boolean it suits only the material that it was made for
---@field describe? fun(variant: ffi.cdata*) tells a variant where its values come from

---@class ms.Build: ms.Compiled
---@field variant ffi.cdata*
---@field label string
---@field parameters table<string, any>
---@field explain? fun(log: string): string while it is not known to have linked
---@field problem? string why it cannot be drawn with
---@field strays? boolean whether its graphs may put a vertex anywhere
---@field selection table[] keeps the mode, the layout and the traits alive

--- How one kind of source, graphs or GLSL, becomes a program.
---@class ms.Compiler
---@field compile fun(subject: ms.Subject, template: ms.PassTemplate, structure: table, request: table): ms.Compiled
---@field key fun(subject: ms.Subject, template: ms.PassTemplate, structure: table): string equal for equal programs
---@field batches fun(pass: ms.Pass): boolean whether passes that differ in their values can share a draw

--- All about a pass that selects its programs.
---@class ms.Structure
---@field key string
---@field defines table<string, any>
---@field uses table<string, true|integer> the switches that are on
---@field options table<string, any>
---@field survey? { strays: boolean } shared with the structures that are like it

--- All else that selects a program.
---@alias ms.Selection { mode: table, layout: ms.VertexLayout, traits: table, scene?: ms.Object }

--- The draw list reports variants by id.
---@type table<integer, ms.Build>
builds.byId = setmetatable({}, { __mode = "v" })

--- Grows with each binding, which may move those that a prepared draw list points to.
builds.bindCount = 0

local byKey, lastId = setmetatable({}, { __mode = "v" }), 0

---@param pass ms.Pass
---@return ms.Structure
local function structureOf(pass)
  if pass._structure then
    return pass._structure
  end
  local material, parent, uses = pass._material, pass._parent, {}
  for _, property in ipairs(pass._layout.switches) do
    uses[property.name] = Pass.switchValue(pass, property)
  end
  local defines = Pass.settings(pass, "defines")
  local options = tables.merged((parent and parent._material or material)._options, material._options)
  options.primitive = pass._states.primitive or nil
  options.drawsPoints = pass._states.primitive == "points" or nil
  options.side, options.alphaToCoverage = pass._states.side, pass._states.alphaToCoverage or nil
  options.isOpaque, options.premultiplies = states.isOpaque(pass._states), states.premultiplies(pass._states)
  options.customProgramCacheKey = options.customProgramCacheKey and tostring(options.customProgramCacheKey(material))
  local key = ("%d|%s|%s|%s"):format(
    identity.of(pass._layout),
    identity.ofContents(defines),
    identity.ofContents(uses),
    identity.ofContents(options)
  )
  options.channels = setmetatable({}, {
    __index = function(_, name)
      return tonumber(uses[name])
    end,
  })
  pass._structure = { key = key, defines = defines, uses = uses, options = options }
  return pass._structure
end

local function labelOf(pass)
  local template, material = pass._template, pass._material
  local label = tostring(material)
  if template.model.name == "" and template.effect.name then
    label = ("%s of effect %q"):format(label, template.effect.name)
  end
  if #template.technique.passes > 1 then
    label = ("%s, pass %s"):format(label, template.name or template.index)
  end
  return material._label or label
end

--- What selected a program, in plain values.
local function parametersOf(pass, structure, selection)
  local template = pass._template
  local parameters = { effect = template.effect.name, technique = template.technique.index, pass = template.index }
  parameters.attributes = selection.layout.label
  for _, source in ipairs({ selection.mode, selection.traits, structure.options, structure.uses, structure.defines }) do
    for name, value in pairs(source) do
      if value and name ~= "id" and name ~= "channels" then
        local isReference = type(value) == "table" or type(value) == "function"
        -- A switch is listed as true, though a texture's holds its uv set.
        parameters[name] = isReference and identity.text(value) or source == structure.uses or value
      end
    end
  end
  return parameters
end

-- Four steps of the depth buffer, since a shader's logarithm is good to about three.
local DEPTH_UNIT = 2 ^ -22

--- The polygon offset, where the shader writes the depth and so has to add it.
---@return number[]?
local function depthOffsetOf(pass, selection)
  if selection.mode.logarithmicDepth then
    local factor, units = states.polygonOffset(pass._states)
    local isPolygon = (pass._states.primitive or selection.traits.primitive or "triangles"):find("^triangle")
    return isPolygon and (factor ~= 0 or units ~= 0) and { factor, units * DEPTH_UNIT } or nil
  end
end

--- Whether it is an ordinary transparent surface, in a pass that gathers those in no order.
---@return boolean?
local function isLayer(pass, selection)
  local own, outputs = pass._states, selection.mode.outputs
  return outputs and outputs.layering and own.transparent and own.blending == "normal" and not own.blend
end

---@return ms.Subject
local function subjectOf(pass, structure, selection)
  local primitive = structure.options.primitive or selection.traits.primitive
  return {
    label = labelOf(pass),
    passIndex = pass._template.index,
    origin = pass._material._origin,
    material = pass._material,
    attributes = selection.layout.attributes,
    properties = pass._layout.properties,
    options = structure.options,
    slots = {},
    lines = primitive and primitive:find("^line") and primitive or nil,
    depthOffset = depthOffsetOf(pass, selection),
    isLayer = isLayer(pass, selection),
    traits = selection.traits,
    mode = selection.mode,
    scene = selection.scene,
  }
end

--- Finishes a build once its program is linked, or gives it a problem.
---@param made ms.Build
---@param waits boolean
function builds.settle(made, waits)
  local state = made.describe and C.ms_program_settle(made.program.handle, waits)
  if not state or state == C.MS_LINK_PENDING then
    return
  elseif state == C.MS_LINK_FAILED then
    made.problem = made.explain(native.message())
  else
    local ok, problem = pcall(made.describe, made.variant)
    made.problem = not ok and problem or nil
  end
  if not made.problem then
    C.ms_variant_finish(made.variant)
  end
  -- They hold the material, which a shared build must not keep alive.
  made.describe, made.explain, made.program.explain = nil, nil, nil
end

---@return ms.Build
local function build(pass, structure, selection, inBackground)
  local subject, parameters = subjectOf(pass, structure, selection), parametersOf(pass, structure, selection)
  local request =
    { label = subject.label, parameters = parameters, previous = pass._parameters, material = pass._material }
  request.inBackground = inBackground or false
  local made = pass._template.compiler.compile(subject, pass._template, structure, request) --[[@as ms.Build]]
  lastId = lastId + 1
  made.label, made.parameters, made.strays = subject.label, parameters, subject.strays
  made.selection = { selection.mode, selection.layout, selection.traits }
  made.variant = native.own(C.ms_variant_new(made.program.handle, lastId, made.rowCount, #made.needs > 0))
  builds.byId[lastId], made.explain = made, made.program.explain
  for used in pairs(made.contexts) do
    watch.add(used, made)
  end
  return made
end

local function usable(key)
  local found = byKey[key]
  return found and C.ms_variant_is_usable(found.variant) and found
end

---@param pass ms.Pass
---@param selection ms.Selection
---@param inBackground? boolean the build may then be unfinished, or have a problem
---@return ms.Build
function builds.find(pass, selection, inBackground)
  local structure = structureOf(pass)
  local sharedKey = ("%s|%d|%d|%d"):format(structure.key, selection.mode.id, selection.layout.id, selection.traits.id)
  local offset = depthOffsetOf(pass, selection)
  sharedKey = offset and sharedKey .. "|" .. table.concat(offset, ",") or sharedKey
  sharedKey = isLayer(pass, selection) and sharedKey .. "|layer" or sharedKey
  local privateKey = sharedKey .. "|" .. pass._material._id
  local found = usable(sharedKey) or usable(privateKey)
  if not found then
    found = build(pass, structure, selection, inBackground)
    byKey[found.isPrivate and privateKey or sharedKey] = found
  end
  builds.settle(found, not inBackground)
  if found.problem and not inBackground then
    error(found.problem, 0)
  end
  return found
end

--- Outdates the builds whose GLSL has been read again, and has changed.
function builds.outdateEdited()
  motion.outdateGlsl()
  for _, made in pairs(builds.byId) do
    for listing, code in pairs(made.listings) do
      if listing.code ~= code or made.problem then
        C.ms_variant_outdate(made.variant)
      end
    end
  end
end

--- Answers one of the draw list's misses.
---@param pass ms.Pass
---@param selector ffi.cdata*
---@param selection ms.Selection what the selector's numbers stand for
---@param isAsync boolean the pass draws as it did until the program is ready
---@param inBackground boolean a new program is linked there; unless it is asynchronous, the pass then misses once more
function builds.bind(pass, selector, selection, isAsync, inBackground)
  local structure, switch = structureOf(pass), pass._template.switch
  builds.bindCount = builds.bindCount + 1
  if switch and not structure.defines[switch] then
    native.check(C.ms_pass_bind(pass._handle, selector, nil, states.describe(pass._states), false))
    pass._builds = pass._builds or {}
    motion.send(pass, structure)
    return
  end
  local found = builds.find(pass, selection, inBackground)
  if pass._structure ~= structure or pass.isDisposed then
    errors.raiseAt(pass._material._origin, "%s was changed by a callback while it was being built", found.label)
  end
  local values = setmetatable(tables.copy(found.states), { __index = pass._states })
  local state = states.describe(values, selection.traits.primitive, selection.mode.keepsAlpha)
  local isDrawn = pass._states.visible and not found.states.isSkipped
  local waits = isAsync or found.describe ~= nil or found.problem ~= nil
  native.check(C.ms_pass_bind(pass._handle, selector, isDrawn and found.variant or nil, state, waits))
  motion.send(pass, structure, found.strays)
  local held = { [found] = true }
  for earlier in pairs(pass._builds or held) do
    held[earlier] = C.ms_pass_holds(pass._handle, earlier.variant) or nil
  end
  pass._builds, pass._parameters = held, found.parameters
end

local ANY_ATTRIBUTE = {
  __index = function()
    return { location = C.MS_FIRST_VERTEX_LOCATION, size = 4 }
  end,
}

local NEUTRAL = { mode = {}, traits = {}, layout = { attributes = setmetatable({}, ANY_ATTRIBUTE) } }

local surveys = setmetatable({}, { __mode = "v" })

--- Tells C how a pass moves vertices, and builds nothing.
---@param pass ms.Pass
function builds.survey(pass)
  local structure, template = structureOf(pass), pass._template
  if template.shader then
    motion.send(pass, structure)
    return
  end
  structure.survey = surveys[structure.key]
    or {
      strays = motion.graphStrays(
        gatherSlots(subjectOf(pass, structure, NEUTRAL), template, structure),
        template.model
      ),
    }
  surveys[structure.key] = structure.survey
  motion.send(pass, structure, structure.survey.strays)
end

--- Text that is equal for passes whose programs are equal, wherever they are drawn. It compiles nothing.
---@param pass ms.Pass
---@return string
function builds.programKey(pass)
  local structure = structureOf(pass)
  local key = pass._template.compiler.key(subjectOf(pass, structure, NEUTRAL), pass._template, structure)
  return key .. identity.text(structure.options.onBeforeCompile)
end

return builds
