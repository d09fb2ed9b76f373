-- Materials for primitives. One glTF material gives several where its primitives differ in what shapes the shader.

local rules = require("moonshade.loaders.gltf.rules")
local shading = require("moonshade.loaders.gltf.shading")
local textures = require("moonshade.loaders.gltf.textures")
local vector = require("moonshade.base.vector")

local materials = {}

local DEFAULT = { index = -1, extensions = {} }
local UNLIT_MODES = { points = "points", lines = "line", loop = "line", line = "line" }
local LIT_MODELS = { standard = true, physical = true, lit_points = true }

-- glTF keeps a pixel whose alpha equals the cutoff, which alphaTest drops. This is a few of a float's last bits.
local JUST_UNDER = 1 - 2 ^ -21

--- Gives a section's values and textures to the fields that take them.
---@param section ms.GltfSection
local function apply(fields, section, given, textureOf)
  for name, key in pairs(section.keys) do
    if key.field then
      fields[key.field] = given[name]
    end
    for _, field in ipairs(given[name] and key.maps or {}) do
      fields[field] = textureOf(given[name])
    end
  end
  if section.finish then
    section.finish(fields, given)
  end
end

--- The name of the module that makes it. Points and lines are lit only if they have normals.
local function modelOf(material, primitive)
  local unlitLine = UNLIT_MODES[primitive.mode]
  if material.extensions.KHR_materials_unlit or unlitLine and not primitive.attributes.NORMAL then
    return unlitLine or "basic"
  elseif primitive.mode == "points" then
    return "lit_points"
  end
  for name in pairs(material.extensions) do
    if not shading.extensions[name].isStandard then
      return "physical"
    end
  end
  return "standard"
end

---@class ms.GltfNeeds what a primitive asks of its material
---@field model string
---@field isLit boolean
---@field isSurface boolean whether it has triangles
---@field vertexColors boolean
---@field flatShading boolean
---@field lacksTangents boolean that the material would use

---@return ms.GltfNeeds
local function needsOf(material, primitive)
  local model, attributes, extensions = modelOf(material, primitive), primitive.attributes, material.extensions
  local isLit, isSurface, coat =
    LIT_MODELS[model] or false, not UNLIT_MODES[primitive.mode], extensions.KHR_materials_clearcoat
  local usesFrame = material.normalTexture
    or coat and coat.clearcoatNormalTexture
    or extensions.KHR_materials_anisotropy
  return {
    model = model,
    isLit = isLit,
    isSurface = isSurface,
    vertexColors = attributes.COLOR_0 ~= nil,
    flatShading = isSurface and not attributes.NORMAL,
    lacksTangents = isLit and usesFrame ~= nil and not primitive.shape.geometry._layout.attributes.tangent,
  }
end

--- Only a surface has slopes, and a frame where there are no tangents. Its bitangent is then the way in which v grows:
--- down the picture, where a normal map's y is up.
---@param needs ms.GltfNeeds
local function fitRelief(fields, needs)
  for _, name in ipairs(needs.lacksTangents and { "normalScale", "clearcoatNormalScale" } or {}) do
    fields[name] = fields[name] and { fields[name][1], -fields[name][2] }
  end
  if not needs.isSurface then
    fields.bumpMap = nil
    if needs.lacksTangents then
      fields.normalMap, fields.clearcoatNormalMap, fields.anisotropy = nil, nil, nil
    end
  end
end

--- What points and lines with no normals add to their base colour; nil if nothing.
---@return ms.Node?
local function emissionOf(material, textureOf)
  local N, factor, extensions = require("moonshade.nodes.core"), material.emissiveFactor, material.extensions
  if not factor or math.max(unpack(factor)) <= 0 or extensions.KHR_materials_unlit then
    return nil
  end
  local strength = (extensions.KHR_materials_emissive_strength or {}).emissiveStrength or 1
  local emission = N.uniform(vector.vec3(unpack(factor))) * N.uniform(strength)
  local map = material.emissiveTexture and textureOf(material.emissiveTexture)
  return map and emission * N.texture(map).rgb or emission
end

---@param needs ms.GltfNeeds
local function create(material, needs, textureOf)
  local fields = {}
  for section, given in pairs(shading.sectionsOf(material, needs.isLit)) do
    apply(fields, section, given, textureOf)
  end
  fields.metalness = needs.isLit and (fields.metalness or 1) or nil
  fitRelief(fields, needs)
  fields.emissiveNode = not (needs.isLit or needs.isSurface) and emissionOf(material, textureOf) or nil
  fields.name, fields.userData = material.name, rules.copy(material.extras)
  fields.vertexColors, fields.flatShading = needs.vertexColors or nil, needs.flatShading or nil
  fields.side = material.doubleSided and needs.isSurface and "double" or nil
  fields.alphaTest = material.alphaMode == "mask" and material.alphaCutoff * JUST_UNDER or nil
  if material.alphaMode == "blend" then
    fields.transparent, fields.depthWrite = true, false
  end
  if needs.model == "points" or needs.model == "lit_points" then
    fields.sizeAttenuation = false
  end
  return require("moonshade.materials." .. needs.model)(fields)
end

--- A function that gives a primitive one of the document's materials, and the list of all that it has made.
---@param path string the model's
---@return fun(material: table?, primitive: table): ms.Material
---@return ms.Material[]
function materials.maker(path)
  local textureOf, byKey, made = textures.maker(path), {}, {}
  local function materialFor(material, primitive)
    material = material or DEFAULT
    local needs = needsOf(material, primitive)
    local key = ("%d %s %s %s %s %s"):format(
      material.index,
      needs.model,
      needs.vertexColors,
      needs.flatShading,
      needs.isSurface,
      needs.lacksTangents
    )
    if not byKey[key] then
      byKey[key] = create(material, needs, textureOf)
      made[#made + 1] = byKey[key]
    end
    return byKey[key]
  end
  return materialFor, made
end

return materials
