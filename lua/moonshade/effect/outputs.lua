-- A program's named outputs: those that a pass has built in, and those that N.mrt gives it.

local N = require("moonshade.nodes.core")
local builtin = require("moonshade.nodes.builtin")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local node = require("moonshade.nodes.node")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local spelling = require("moonshade.base.spelling")
local tables = require("moonshade.base.tables")
local values = require("moonshade.nodes.values")
local C = require("moonshade.native").C

local outputs = {}

--- A mode's list of these starts with the colour, and gives each its attachment.
---@class ms.Output
---@field name string
---@field node ms.Node a vec4
---@field format? string of any but the colour
---@field blends? boolean as the colour does; any other replaces what is there

--- How a pass keeps its transparent surfaces apart from its colour.
---@class ms.Layering
---@field outputs table<string, ms.Node> that they are gathered in
---@field adapt fun(list: ms.Output[], isLayer?: boolean): ms.Output[] for one program

--- Tells the renderer that a visible material is spared tone mapping.
---@type ms.Need
outputs.SPARED = { flag = "spared" }

local function finalValue(name, type, fallback, doc)
  local value = primitives.late(type, function(builder)
    local refined, slots = builder.shared.refinedSlots or {}, builder.shared.slots or {}
    return values.convert(refined[name] or slots[name] or fallback, type, name)
  end, true)
  return builtin.export(name, doc, builtin.redefinable(value))
end

finalValue("emissive", "vec3", 0, "The light that the material gives off, with its map and its emissiveNode.")
finalValue("roughness", "float", 1, "The roughness that the material is shaded with, which is higher where it curves.")
finalValue("metalness", "float", 0, "The material's metalness, with its map and its metalnessNode.")

local READS_VELOCITY = { flag = "velocity" }

builtin.export(
  "velocity",
  "Where this point is less where it was in the last frame, in normalised device coordinates.",
  builtin.redefinable(primitives.late("vec2", function(builder)
    builder:need(READS_VELOCITY)
    local isKnown = builder.subject.mode.keepsPast and builder.shared.placing
    return isKnown and require("moonshade.effect.velocity").of(builder) or N.vec2(0)
  end))
)

--- A value with the colour's alpha, so that it is blended as the colour is.
local function covering(value)
  return primitives.late("vec4", function(builder)
    return N.vec4(builder.subject.options.premultiplies and value * N.output.a or value, N.output.a)
  end, false, { value })
end

local IS_LIT = primitives.late("float", function(builder)
  return N.float((builder.shared.slots or {}).emissive and 1 or 0)
end, true)

---@type table<string, ms.Node>
outputs.BUILT_IN = {
  output = N.output,
  normal = covering(N.normalView),
  emissive = covering(N.emissive),
  albedo = covering(N.diffuseColor.rgb),
  shading = covering(N.vec3(N.roughness, N.metalness, IS_LIT)),
  velocity = covering(N.vec3(N.velocity, 0)),
}

--- 1 where a pixel is spared tone mapping.
outputs.spared = builtin.redefinable(N.float(0))

--- For a scene with materials that are spared tone mapping.
---@type ms.Output[]
outputs.WITH_TONE_MASK = {
  { name = "output", node = N.output },
  { name = "spared", node = covering(N.vec3(outputs.spared)), format = "r8", blends = true },
}

--- The outputs with these names, of which the first is "output"; nil if that is all, and is as it always is.
---@param names string[]
---@param mrt? ms.Node
---@param layering? ms.Layering
---@return ms.Output[]?
function outputs.list(names, mrt, layering)
  local own, list = mrt and mrt._outputs or {}, {}
  if #names > C.MS_MAX_COLOR_ATTACHMENTS then
    local problem = "a pass can write %d outputs, and %d of this one's are read: %s"
    errors.raise(problem, C.MS_MAX_COLOR_ATTACHMENTS, #names, table.concat(names, ", "))
  end
  for i, name in ipairs(names) do
    local value = own[name] or outputs.BUILT_IN[name] or layering and layering.outputs[name]
    value = value or errors.raise("the pass has no output '%s' any more", name)
    list[i] = { name = name, node = value, format = "rgba16f", blends = not own[name] }
    list.readsVelocity = list.readsVelocity or name == "velocity"
  end
  list.layering = layering
  return (#list > 1 or layering or list[1].node ~= N.output) and list or nil
end

local PLAIN = { { name = "output", node = N.output } }

--- The mode's outputs, with the material's own in their places; nil where the colour is all that there is to write.
---@param subject ms.Subject
---@return { name: string, node: ms.Node }[]?
function outputs.of(subject)
  local own, list = subject.options.mrtNode and subject.options.mrtNode._outputs, {}
  if not (subject.mode.outputs or own and own.output) then
    return nil
  end
  for i, output in ipairs(subject.mode.outputs or PLAIN) do
    list[i] = { name = output.name, node = own and own[output.name] or output.node }
  end
  local layering = subject.mode.outputs and subject.mode.outputs.layering
  return layering and layering.adapt(list, subject.isLayer) or list
end

outputs.kind = kinds.where("what N.mrt gives", function(value)
  return node.is(value) and value._outputs ~= nil
end, "ms.Node")

local MEMBERS = { methods = {} }
local OUTPUT = values.slotKind("vec4")

local function newMRT(given)
  local checked = {}
  for name, value in pairs(kinds.table.check(given, "mrt's argument")) do
    local label = ("mrt's output '%s'"):format(kinds.string.check(name, "the name of an output"))
    if name == "depth" then
      errors.raise("an output cannot be called 'depth', which is the pass's depth buffer")
    end
    checked[name] = values.convert(OUTPUT.check(values.node(value, label), label), "vec4", label)
  end
  local count = #spelling.keys(checked) + (checked.output and 0 or 1)
  if count > C.MS_MAX_COLOR_ATTACHMENTS then
    errors.raise("a pass can write %d outputs, with its colour, and these are %d", C.MS_MAX_COLOR_ATTACHMENTS, count)
  end
  local made = primitives.named(checked.output or N.output, "output")
  made._outputs, made._members = checked, MEMBERS
  return made
end

function MEMBERS.methods.has(self, name)
  return self._outputs[name] ~= nil
end

function MEMBERS.methods.get(self, name)
  return self._outputs[name]
end

function MEMBERS.methods.merge(self, other)
  return newMRT(tables.merged(self._outputs, outputs.kind.check(other, "merge's argument")._outputs))
end

registry.define("mrt", {
  doc = "mrt{ name = node, ... }: named outputs, for pass:setMRT or a material's mrtNode.",
  example = "N.mrt{ output = N.output, glow = N.vec4(N.emissive, 1) }",
  receiver = false,
}, newMRT)

return outputs
