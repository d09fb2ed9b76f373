-- What a geometry and its instances give each vertex.

local builtin = require("moonshade.nodes.builtin")
local context = require("moonshade.nodes.context")
local errors = require("moonshade.base.errors")
local interface = require("moonshade.nodes.interface")
local kinds = require("moonshade.base.kinds")
local pipeline = require("moonshade.nodes.pipeline")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local spelling = require("moonshade.base.spelling")
local types = require("moonshade.nodes.types")
local values = require("moonshade.nodes.values")

local attributes = {}

local N, export, redefinable = registry.values, builtin.export, builtin.redefinable
local late, varying = primitives.late, primitives.varying

local function segments()
  return require("moonshade.nodes.segments")
end

--- The trait of such an attribute is its slot in the object's header, and its size.
local function instanceAttribute(builder, name)
  local slot, size = (builder.subject.traits["attribute " .. name] or ""):match("(%d+) (%d)")
  if not slot then
    return nil
  end
  local objectData = require("moonshade.nodes.object_data")
  local instance = builder.subject.traits.repeated and objectData.instance or 0
  local row = objectData.row(objectData.word(objectData.HEADER.attributes + tonumber(slot)) + instance)
  return varying(row[("xyzw"):sub(1, tonumber(size))], name, true)
end

--- An overlay has y down, which would leave textures upside down on all that does not stand upright by itself.
---@param builder ms.Builder
local function turnsUVOver(builder)
  local traits = builder.subject.traits
  return builder.subject.mode.isFlat and not (traits.upright or traits.primitive or builder.shared.facesCamera)
end

--- An attribute of the geometry or of its instances, at the size it has there; nil if it has none.
---@param builder ms.Builder
---@param name string
---@return ms.Node?
function attributes.find(builder, name)
  local attribute = builder.subject.attributes[name]
  if not attribute then
    return instanceAttribute(builder, name)
  end
  local value = builder.subject.isStroked and segments().attribute(builder.subject.attributes, name)
    or pipeline.attribute(types.vector("float", attribute.size), attribute.location, name)
  return varying(name:find("^uv%d?$") and turnsUVOver(builder) and N.vec2(value.x, 1 - value.y) or value, name)
end

local function attributeOr(name, fallback)
  return late(fallback.type, function(builder)
    return values.convert(attributes.find(builder, name) or fallback, fallback.type, name)
  end)
end

registry.define("attribute", {
  doc = "attribute(name, type): an attribute of the geometry, or of each instance.",
  example = 'N.attribute("uv", "vec2")',
}, function(name, type)
  kinds.string.check(name, "attribute's name")
  local own = types.byName[context.typeKind.check(type, "attribute's type")]
  local made = late(type, function(builder, self)
    local found = attributes.find(builder, name)
    if not found then
      builder:fail(
        self,
        "the geometry has no attribute '%s'%s",
        name,
        spelling.hint(name, spelling.keys(builder.subject.attributes))
      )
    elseif own.isMatrix then
      builder:fail(self, "the attribute '%s' is a %s, not a %s", name, found.type, type)
    end
    -- Whole numbers must not be interpolated.
    return own.base == "float" and values.convert(found, type, name) or varying(values.convert(found, type, name))
  end)
  made._origin = errors.origin()
  return made
end)

registry.define("varying", {
  doc = "varying(node [, name]): the node computed at the vertices, and interpolated between them.",
  example = "N.varying(N.positionGeometry.y * 2)",
}, function(value, name)
  value = values.operand(value, "varying's argument")
  local made = varying(value, kinds.optional(kinds.string).check(name, "varying's name"))
  made._origin = errors.origin()
  return made
end)

local UV_SET, uvs = kinds.integer(0, 3), {}

registry.define(
  "uv",
  { doc = "uv([set]): texture coordinates, from the bottom-left.", example = "N.uv()" },
  function(set)
    set = UV_SET.check(set or 0, "uv's set")
    uvs[set] = uvs[set] or redefinable(attributeOr(set == 0 and "uv" or "uv" .. set, N.vec2(0)))
    uvs[set]._isShared = true
    return uvs[set]
  end
)

attributes.vertexColor = redefinable(attributeOr("color", N.vec4(1)))
attributes.instanceColor = redefinable(N.vec3(1))

registry.define(
  "vertexColor",
  { doc = "The geometry's colour, with alpha; white if it has none.", example = "N.vertexColor()" },
  function()
    return attributes.vertexColor
  end
)

export("instanceIndex", "Which instance this is, from 0. A plain mesh has only instance 0.", redefinable(N.uint(0)))

local vertexIndex = late("int", function(builder)
  return builder.subject.isStroked and segments().vertexIndex or pipeline.vertexID - interface.object.z
end)

export("vertexIndex", "Which of the geometry's vertices this is, from 0.", varying(N.uint(vertexIndex), "vertexIndex"))

export(
  "lineDistance",
  "How far along its line this is, in the geometry's units; or the geometry's attribute of that name.",
  late("float", function(builder)
    local subject, own = builder.subject, attributes.find(builder, "lineDistance")
    if own then
      return values.convert(own, "float", "lineDistance")
    end
    subject.wantsStrokes = true
    return subject.isStroked and varying(segments().distance, "lineDistance") or N.float(0)
  end)
)

export("positionGeometry", "The vertex as the geometry has it.", redefinable(attributeOr("position", N.vec3(0))))
export("normalGeometry", "The normal as the geometry has it.", attributeOr("normal", N.vec3(0, 1, 0)))
export(
  "tangentGeometry",
  "The tangent as the geometry has it; w is the bitangent's sign.",
  attributeOr("tangent", N.vec4(1, 0, 0, 1))
)

return attributes
