-- The shape of a glTF document. What it gives has its defaults filled in, and the item itself in place of each index.

local errors = require("moonshade.base.errors")
local fallbacks = require("moonshade.loaders.gltf.fallbacks")
local limits = require("moonshade.loaders.gltf.limits")
local rules = require("moonshade.loaders.gltf.rules")
local shading = require("moonshade.loaders.gltf.shading")
local C = require("moonshade.native").C

local schema = {}

local default, list, object, oneOf = rules.default, rules.list, rules.object, rules.oneOf
local reference, required, tolerant, vector = rules.reference, rules.required, rules.tolerant, rules.vector

local NONE = {}
local SIZE, COUNT = rules.integer(0, 2 ^ 48), rules.integer(0, limits.ELEMENTS)
local OFFSET, INDEX = default(SIZE, 0), rules.integer(0, 2 ^ 32 - 1)

--- The extensions that the schema mentions, which are those that the loader knows.
local KNOWN = { KHR_mesh_quantization = true }

local function extensions(byName)
  local fields = {}
  for name, keys in pairs(byName) do
    KNOWN[name], fields[name] = true, object(keys)
  end
  return default(object(fields), NONE)
end

local function listOf(rule)
  return default(list(rule), NONE)
end

local function named(fields)
  fields.name, fields.extras = rules.name, rules.extras
  return object(fields)
end

local BUFFER = object({ uri = rules.string, byteLength = required(SIZE) })

local BUFFER_VIEW = object({
  buffer = required(reference("buffers")),
  byteOffset = OFFSET,
  byteLength = required(SIZE),
  byteStride = default(rules.integer(0, 256), 0),
  extensions = extensions({
    EXT_meshopt_compression = {
      buffer = required(reference("buffers")),
      byteOffset = OFFSET,
      byteLength = required(SIZE),
      byteStride = required(rules.integer(1, 256)),
      count = required(COUNT),
      mode = required(oneOf({
        ATTRIBUTES = C.MS_MESHOPT_ATTRIBUTES,
        TRIANGLES = C.MS_MESHOPT_TRIANGLES,
        INDICES = C.MS_MESHOPT_INDICES,
      })),
      filter = default(
        oneOf({
          NONE = C.MS_MESHOPT_NONE,
          OCTAHEDRAL = C.MS_MESHOPT_OCTAHEDRAL,
          QUATERNION = C.MS_MESHOPT_QUATERNION,
          EXPONENTIAL = C.MS_MESHOPT_EXPONENTIAL,
        }),
        C.MS_MESHOPT_NONE
      ),
    },
  }),
})

local COMPONENTS, INDEX_COMPONENTS = {}, {}
for _, component in ipairs({
  { code = C.MS_COMPONENT_INT8, size = 1, one = 127 },
  { code = C.MS_COMPONENT_UINT8, size = 1, one = 255, isIndex = true },
  { code = C.MS_COMPONENT_INT16, size = 2, one = 32767 },
  { code = C.MS_COMPONENT_UINT16, size = 2, one = 65535, isIndex = true },
  { code = C.MS_COMPONENT_UINT32, size = 4, one = 2 ^ 32 - 1, isIndex = true },
  { code = C.MS_COMPONENT_FLOAT, size = 4 },
}) do
  COMPONENTS[component.code], INDEX_COMPONENTS[component.code] = component, component.isIndex and component
end

local TYPES = {}
for name, shape in pairs({
  SCALAR = { 1, 1 },
  VEC2 = { 2, 1 },
  VEC3 = { 3, 1 },
  VEC4 = { 4, 1 },
  MAT2 = { 2, 2 },
  MAT3 = { 3, 3 },
  MAT4 = { 4, 4 },
}) do
  TYPES[name] = { name = name, rows = shape[1], columns = shape[2], size = shape[1] * shape[2] }
end

local ACCESSOR = object({
  bufferView = reference("bufferViews"),
  byteOffset = OFFSET,
  componentType = required(oneOf(COMPONENTS)),
  normalized = rules.boolean,
  count = required(COUNT),
  type = required(oneOf(TYPES)),
  sparse = object({
    count = required(COUNT),
    indices = required(object({
      bufferView = required(reference("bufferViews")),
      byteOffset = OFFSET,
      componentType = required(oneOf(INDEX_COMPONENTS)),
    })),
    values = required(object({ bufferView = required(reference("bufferViews")), byteOffset = OFFSET })),
  }),
})

local IMAGE = named({ uri = rules.string, bufferView = reference("bufferViews") })

-- A code that means nothing takes the default.
local SAMPLER =
  object({ magFilter = rules.number, minFilter = rules.number, wrapS = rules.number, wrapT = rules.number })

local TEXTURE = named({
  sampler = default(reference("samplers"), NONE),
  source = reference("images"),
  extensions = extensions({ EXT_texture_webp = { source = reference("images") } }),
})

local TEXTURE_USE = object({
  index = required(reference("textures")),
  texCoord = default(INDEX, 0),
  scale = default(rules.number, 1),
  strength = rules.number,
  extensions = extensions({
    KHR_texture_transform = { offset = vector(2), rotation = rules.number, scale = vector(2), texCoord = INDEX },
  }),
})

---@param fields table<string, ms.JsonRule>
---@param ... ms.GltfSection
local function withKeysOf(fields, ...)
  for _, section in ipairs({ ... }) do
    for name, key in pairs(section.keys) do
      fields[name] = key.rule or TEXTURE_USE
    end
  end
  return fields
end

local MATERIAL_EXTENSIONS = { KHR_materials_unlit = {} }
for name, section in pairs(shading.extensions) do
  MATERIAL_EXTENSIONS[name] = withKeysOf({}, section)
end

local MATERIAL = named(withKeysOf({
  pbrMetallicRoughness = object(withKeysOf({}, shading.base, shading.metallic)),
  alphaMode = oneOf({ OPAQUE = "opaque", MASK = "mask", BLEND = "blend" }),
  alphaCutoff = default(rules.number, 0.5),
  doubleSided = rules.boolean,
  extensions = extensions(MATERIAL_EXTENSIONS),
}, shading.core))

local ATTRIBUTES = rules.dictionary(reference("accessors"))

local PRIMITIVE = object({
  attributes = required(ATTRIBUTES),
  indices = reference("accessors"),
  material = reference("materials"),
  mode = default(oneOf({ [0] = "points", "lines", "loop", "line", "triangles", "strip", "fan" }), "triangles"),
  targets = listOf(ATTRIBUTES),
  extras = rules.extras,
  extensions = extensions({
    KHR_draco_mesh_compression = {
      bufferView = required(reference("bufferViews")),
      attributes = required(rules.dictionary(INDEX)),
    },
    KHR_materials_variants = {
      mappings = listOf(
        object({ material = required(reference("materials")), variants = listOf(reference("variants")) })
      ),
    },
  }),
})

local MESH = named({ primitives = listOf(PRIMITIVE), weights = list(rules.number) })

local CAMERA = named({
  type = required(oneOf({ perspective = "perspective", orthographic = "orthographic" })),
  perspective = object({
    yfov = required(rules.positive),
    aspectRatio = rules.length,
    znear = rules.length,
    zfar = rules.orEndless(rules.length),
  }),
  orthographic = object({
    xmag = required(rules.number),
    ymag = required(rules.number),
    znear = required(rules.number),
    zfar = required(rules.number),
  }),
})

local CONE = { innerConeAngle = default(rules.length, 0), outerConeAngle = default(rules.length, math.pi / 4) }

local LIGHT = named({
  type = required(oneOf({ directional = "Directional", point = "Point", spot = "Spot" })),
  color = vector(3),
  intensity = rules.number,
  range = rules.orEndless(rules.length),
  spot = default(object(CONE), object(CONE).read({})),
})

local NODE = named({
  children = listOf(reference("nodes")),
  matrix = vector(16),
  translation = vector(3),
  rotation = vector(4),
  scale = vector(3),
  mesh = reference("meshes"),
  skin = reference("skins"),
  camera = tolerant(reference("cameras")),
  weights = list(rules.number),
  extensions = extensions({
    KHR_lights_punctual = { light = tolerant(reference("lights")) },
    EXT_mesh_gpu_instancing = { attributes = default(ATTRIBUTES, NONE) },
  }),
})

local SKIN = named({ joints = required(list(reference("nodes"))), inverseBindMatrices = reference("accessors") })

local ANIMATION = named({
  channels = listOf(object({
    sampler = required(INDEX),
    target = required(object({ node = reference("nodes"), path = required(rules.string) })),
  })),
  samplers = listOf(object({
    input = required(reference("accessors")),
    output = required(reference("accessors")),
    interpolation = default(oneOf({ STEP = "step", LINEAR = "linear", CUBICSPLINE = "cubic" }), "linear"),
  })),
})

local LISTS = {
  accessors = ACCESSOR,
  animations = ANIMATION,
  buffers = BUFFER,
  bufferViews = BUFFER_VIEW,
  cameras = tolerant(CAMERA),
  images = IMAGE,
  materials = MATERIAL,
  meshes = MESH,
  nodes = NODE,
  samplers = SAMPLER,
  scenes = named({ nodes = listOf(reference("nodes")) }),
  skins = SKIN,
  textures = TEXTURE,
}

--- The lists that extensions keep at the root: by the list's name, the extension's.
local EXTENSION_OF = { lights = "KHR_lights_punctual", variants = "KHR_materials_variants" }

local ROOT = {
  asset = rules.extras,
  extras = rules.extras,
  scene = reference("scenes"),
  extensions = extensions({
    KHR_lights_punctual = { lights = tolerant(listOf(tolerant(LIGHT))) },
    KHR_materials_variants = { variants = listOf(object({ name = required(rules.string) })) },
  }),
}
for name, rule in pairs(LISTS) do
  ROOT[name] = listOf(rule)
end
ROOT.cameras = tolerant(ROOT.cameras)

local HEADER = object({
  asset = required(object({ version = required({ read = rules.copy }), minVersion = rules.string })),
  extensionsUsed = listOf(rules.string),
  extensionsRequired = listOf(rules.string),
})

local function unknownAmong(names)
  local unknown = {}
  for _, name in ipairs(names) do
    unknown[#unknown + 1] = not KNOWN[name] and name or nil
  end
  return unknown
end

--- This comes first, because another version or an unknown extension may change the meaning of all the rest.
local function checkHeader(json, path)
  local header = rules.apply(HEADER, json, {}, {})
  local version, least = tostring(header.asset.version), header.asset.minVersion
  local major = tonumber(version:match("^%d+")) or 0
  -- A later version is read if its minVersion is 2.0 or lower, or if it has none and is a 2.x.
  if major < 2 or (major > 2 and not least) then
    errors.raise("it is glTF %s, and only 2.0 is read", version)
  elseif least and least ~= "2.0" and not least:find("^[01]%.%d+$") then
    errors.raise("it needs glTF %s, and only 2.0 is read", least)
  end
  local lacking = unknownAmong(header.extensionsRequired)
  if #lacking > 0 then
    errors.raise("it requires %s, which moonshade does not support", table.concat(lacking, " and "))
  end
  for _, name in ipairs(unknownAmong(header.extensionsUsed)) do
    errors.warn("%s: the extension %s is not supported, and is ignored", path, name)
  end
  fallbacks.choose(json, header.extensionsUsed, header.extensionsRequired)
end

local function member(value, key)
  return type(value) == "table" and value[key] or nil
end

---@param json table
---@param path string
---@return table document with `lights` and `variants` among its lists
function schema.read(json, path)
  checkHeader(json, path)
  local lists, document = {}, { extensions = {} }
  for name in pairs(LISTS) do
    lists[name] = rules.placeholders(name, json[name])
    document[name] = lists[name]
  end
  for name, extension in pairs(EXTENSION_OF) do
    lists[name] = rules.placeholders(name, member(member(json.extensions, extension), name))
    document[name], document.extensions[extension] = lists[name], { [name] = lists[name] }
  end
  return rules.apply(object(ROOT), json, document, lists)
end

return schema
