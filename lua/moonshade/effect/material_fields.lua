-- The names that every material has, apart from its effect's properties and its states.

require("moonshade.nodes.core")

local clipping = require("moonshade.resources.clipping")
local context = require("moonshade.nodes.context")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local outputs = require("moonshade.effect.outputs")
local states = require("moonshade.effect.states")
local tables = require("moonshade.base.tables")

local materialFields = {}

--- The graphs that any material may be given, as `<slot>Node`, and their types.
materialFields.slots = {
  color = "vec4",
  opacity = "float",
  alphaTest = "float",
  mask = "bool",
  position = "vec3",
  normal = "vec3",
  normalLocal = "vec3",
  depth = "float",
  vertex = "vec4",
  fragment = "vec4",
}

--- Settings that shape the shader.
---@type table<string, ms.Field>
materialFields.options = {
  contextNode = {
    kind = kinds.optional(context.mountKind),
    doc = "The context that all of its graphs are built under.",
  },
  mrtNode = { kind = kinds.optional(outputs.kind), doc = "From N.mrt: its own values for some of a pass's outputs." },
  flatShading = { kind = kinds.boolean, default = false, doc = "Each triangle has one normal." },
  vertexColors = { kind = kinds.boolean, default = false, doc = "The geometry's colours multiply its own." },
  fog = { kind = kinds.boolean, default = true, doc = "The scene's fog covers it." },
  toneMapped = { kind = kinds.boolean, default = true, doc = "The renderer's tone mapping applies to it." },
  clippingPlanes = {
    kind = kinds.optional(clipping.kind),
    doc = "Planes in the world; the side that a normal points to is kept.",
  },
  clipIntersection = { kind = kinds.boolean, default = false, doc = "Drops only what all of its planes cut away." },
  clipShadows = { kind = kinds.boolean, default = false, doc = "Its planes cut its shadow too." },
  precision = {
    kind = kinds.optional(kinds.enum({ "highp", "mediump", "lowp" })),
    doc = "Stated in GLSL; desktop GPUs ignore it.",
  },
  onBeforeCompile = {
    kind = kinds.optional(kinds.callback),
    doc = "function(shader) may edit shader.vertex and shader.fragment.",
  },
  customProgramCacheKey = {
    kind = kinds.optional(kinds.callback),
    doc = "Its result is added to what selects the program.",
  },
}

--- Those that only a material with a GLSL pass has.
---@type table<string, ms.Field>
materialFields.glslOptions = {
  uniformsGroups = {
    kind = {
      name = "a list of UniformsGroups",
      type = "ms.UniformsGroup[]",
      check = function(value, label)
        return require("moonshade.effect.uniforms_group").checkList(value, label)
      end,
      copy = tables.copy,
    },
    doc = "The values of its uniform blocks, matched by name.",
  },
  glslVersion = { kind = kinds.any, doc = "Accepted from three.js; both styles of GLSL work without it." },
}

-- stylua: ignore
local OTHER_NAMES = {
  "name", "userData", "effect", "effectAsset", "effectName", "technique", "defines", "states", "passes", "hash",
  "properties", "parent", "owner", "initialize", "setProperty", "getProperty", "recompileShaders",
  "overridePipelineStates", "resetUniforms", "clone", "dispose",
}

local taken = {}
for _, name in ipairs(OTHER_NAMES) do
  taken[name] = true
end

--- Whether a property of this name can also be a field of its material.
---@param name string
---@param model ms.Model
---@return boolean
function materialFields.isFree(name, model)
  local slot = name:match("^(.+)Node$")
  local isSlot = materialFields.slots[slot] or model.slots and model.slots[slot]
  local isOption = materialFields.options[name] or materialFields.glslOptions[name] or (model.options or {})[name]
  return not (taken[name] or states.declared[name] or isSlot or isOption or (model.fields or {})[name])
end

--- Refuses properties that could not be told from a material's own fields.
---@param declarations table<string, any>
---@param model ms.Model
function materialFields.checkFree(declarations, model)
  for name in pairs(declarations) do
    if not materialFields.isFree(name, model) then
      errors.raise("a property cannot be called '%s': materials have a field of that name", name)
    end
  end
end

return materialFields
