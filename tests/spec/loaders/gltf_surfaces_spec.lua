local N = require("moonshade.nodes")
local ms = require("moonshade")
local models = require("support.models")
local shading = require("support.shading")
local stage = require("support.stage")

local near = stage.near

local TILT, TURNED = { 0.6, 0.48, 0.64 }, { -0.48, 0.6, 0.64 }

local function repeated(values, count)
  local list = {}
  for i = 0, #values * count - 1 do
    list[i + 1] = values[i % #values + 1]
  end
  return list
end

--- A square that bulges a little, so that its frame cannot come from its pixels, with a map of one tilted normal.
--- Its second uv set is a quarter turn from the first.
local function mapped(material)
  local model, primitive = models.quad(material)
  models.texture(model, { bufferView = model:view(models.png("\204\189\209\255", 1, 1)) })
  primitive.attributes.NORMAL =
    model:accessor({ -0.01, -0.01, 1, 0.01, -0.01, 1, 0.01, 0.01, 1, -0.01, 0.01, 1 }, "VEC3")
  primitive.attributes.TEXCOORD_1 = model:accessor({ 0, 0, 0, 1, 1, 1, 1, 0 }, "VEC2")
  return model, primitive
end

local function middleOf(loaded, ...)
  return shading.pixel(shading.draw(ms.Scene { loaded.scene, ... }, 9), 4, 4)
end

local function normalOf(model, variant)
  local loaded = models.load(model)
  loaded:setVariant(variant)
  for _, material in ipairs(loaded.materials) do
    material.outputNode = N.vec4(N.normalWorld, 1)
  end
  return middleOf(loaded)
end

local function transformed(transform)
  return { normalTexture = { index = 0, extensions = { KHR_texture_transform = transform } } }
end

local function geometryOf(model)
  return models.load(model).scene.children[1].geometry
end

describe("a glTF primitive with no tangents", function()
  setup(models.open)
  teardown(models.close)
  before_each(stage.reset)

  it("tilts normals along its map's own coordinates, however they are stretched", function()
    near(TURNED, normalOf((mapped({ normalTexture = { index = 0, texCoord = 1 } }))))
    near(TURNED, normalOf((mapped(transformed({ texCoord = 1, scale = { 9, 1 } })))))
    near({ 0.6, -0.48, 0.64 }, normalOf((mapped(transformed({ scale = { 1, -3 } })))))
    for _, hasNormals in ipairs({ true, false }) do
      local model, primitive = mapped({ normalTexture = { index = 0 } })
      primitive.attributes.TEXCOORD_0 = model:accessor({ 0, 1, 8, 1, 9, 0, 1, 0 }, "VEC2")
      primitive.attributes.NORMAL = hasNormals and primitive.attributes.NORMAL or nil
      near(TILT, normalOf(model))
    end
  end)

  it("turns its frame with the picture, with normals or without", function()
    local model, primitive = mapped(transformed({ rotation = math.pi / 2, scale = { 2, 5 } }))
    near({ 0.48, -0.6, 0.64 }, normalOf(model))
    primitive.attributes.NORMAL = nil
    near({ 0.48, -0.6, 0.64 }, normalOf(model))
  end)

  it("gives each variant's map its own frame", function()
    local model, primitive = mapped({ normalTexture = { index = 0 } })
    local other = model:add("materials", { normalTexture = { index = 0, texCoord = 1 } })
    model.json.extensions = { KHR_materials_variants = { variants = { { name = "other" } } } }
    primitive.extensions = { KHR_materials_variants = { mappings = { { material = other, variants = { 0 } } } } }
    near(TILT, normalOf(model))
    near(TURNED, normalOf(model, "other"))
  end)

  it("is brushed as it would be with them", function()
    local function highlight(change)
      local brushing = { anisotropyStrength = 0.8, anisotropyRotation = 0.6 }
      local model, primitive = models.quad({
        pbrMetallicRoughness = { roughnessFactor = 0.4 },
        extensions = { KHR_materials_anisotropy = brushing },
      })
      change(model, primitive.attributes)
      return middleOf(models.load(model), shading.sun({ 0.8, 0.6, 0.5 }))[1]
    end
    local given = highlight(function(model, attributes)
      attributes.TANGENT = model:accessor(repeated({ 1, 0, 0, 1 }, 4), "VEC4")
    end)
    assert.is_true(given > 0.1)
    near({ given }, { highlight(function() end) })
    near({ given }, { highlight(function(_, attributes)
      attributes.NORMAL = nil
    end) })
  end)

  --- Two triangles about the edge from the origin to (0, 1). That on the left has a corner of 45 degrees there.
  local function hinge(leftUV, isIndexed)
    local model, primitive = mapped({ normalTexture = { index = 0 } })
    local points = { { 0, 0, 0 }, { 0, 1, 0 }, { 1, 0, 0 }, { -1, 1, 0 } }
    local uvs, corners, position, uv = { { 0, 0 }, { 0, -1 }, { 1, 0 }, leftUV }, { 0, 2, 1, 0, 1, 3 }, {}, {}
    for i, vertex in ipairs(isIndexed and { 0, 1, 2, 3 } or corners) do
      position[i * 3 - 2], position[i * 3 - 1], position[i * 3] = unpack(points[vertex + 1])
      uv[i * 2 - 1], uv[i * 2] = unpack(uvs[vertex + 1])
    end
    primitive.indices = isIndexed and model:accessor(corners, "SCALAR", "uint8_t") or nil
    primitive.attributes = {
      POSITION = model:accessor(position, "VEC3"),
      NORMAL = model:accessor(repeated({ 0, 0, 1 }, #uv / 2), "VEC3"),
      TEXCOORD_0 = model:accessor(uv, "VEC2"),
    }
    return model, primitive
  end

  it("blends its triangles' tangents by their angles, whether or not they share vertices", function()
    local expected = (ms.vec3(2, 0, 0) + ms.vec3(1, -1, 0):normalize()):normalize()
    for _, isIndexed in ipairs({ true, false }) do
      near({ expected.x, expected.y, 0, 1 }, geometryOf((hinge({ -1, 0 }, isIndexed))).tangent, 1e-5)
    end
  end)

  it("is split where its map is mirrored, with its morph targets", function()
    local model, primitive = hinge({ 1, -1 }, true)
    primitive.targets = { { POSITION = model:accessor({ 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0, 4 }, "VEC3") } }
    local geometry = geometryOf(model)
    assert.same({ 0, 2, 1, 4, 5, 3 }, geometry.index)
    near({ 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, -1, 0, 0, -1, -1, 0, 0, -1, -1, 0, 0, -1 }, geometry.tangent)
    near({ 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0, 4, 0, 0, 1, 0, 0, 2 }, geometry.morph.position[1])
  end)

  it("lends a tangent to a triangle whose coordinates have no area", function()
    near(repeated({ 1, 0, 0, 1 }, 4), geometryOf((hinge({ 0, -1 }, true))).tangent)
  end)

  it("has tangents that follow its morph targets", function()
    local model, primitive = mapped({ normalTexture = { index = 0 } })
    primitive.targets = { {}, { POSITION = model:accessor({ 1, 0, 0, 0, 1, 0, -1, 0, 0, 0, -1, 0 }, "VEC3") } }
    model.json.meshes[1].weights = { 1, 1 }
    near(TURNED, normalOf(model))
  end)
end)

describe("glTF morph targets", function()
  setup(models.open)
  teardown(models.close)
  before_each(stage.reset)

  it("move tangents", function()
    local model, primitive = mapped({ normalTexture = { index = 0 } })
    primitive.attributes.TANGENT = model:accessor(repeated({ 1, 0, 0, 1 }, 4), "VEC4")
    primitive.targets = { { TANGENT = model:accessor(repeated({ -2, 2, 0 }, 4), "VEC3") } }
    model.json.meshes[1].weights = { 0.5 }
    near(TURNED, normalOf(model))
  end)

  it("move each set of texture coordinates", function()
    for set = 0, 1 do
      local model, primitive = models.quad(models.unlit({ baseColorTexture = { index = 0, texCoord = set } }))
      models.texture(model)
      primitive.attributes["TEXCOORD_" .. set] = model:accessor(repeated({ 0.25, 0.25 }, 4), "VEC2")
      primitive.targets = { {}, { ["TEXCOORD_" .. set] = model:accessor(repeated({ 0, 1 }, 4), "VEC2") } }
      model.json.meshes[1].weights = { 1, 0.5 }
      near({ 0, 0, 1 }, middleOf(models.load(model)))
    end
  end)

  it("keep colours from 0 to 1", function()
    local model, primitive = models.quad(models.unlit({}))
    primitive.attributes.COLOR_0 = model:accessor(repeated({ 0.5 }, 12), "VEC3")
    primitive.targets = { { COLOR_0 = model:accessor(repeated({ 1, -1, 0.25 }, 4), "VEC3") } }
    model.json.meshes[1].weights = { 1 }
    local loaded = models.load(model)
    loaded.materials[1].outputNode = N.vertexColor()
    near({ 1, 0, 0.75 }, middleOf(loaded))
  end)
end)

describe("glTF points and lines", function()
  setup(models.open)
  teardown(models.close)
  before_each(stage.reset)

  --- A point or a line through the middle of the view.
  local function through(mode, material)
    local model, primitive = mapped(material)
    local position = mode == 0 and { 0, 0, 0, 9, 0, 0 } or { -1, 0, 0, 1, 0, 0 }
    primitive.mode, primitive.indices = mode, nil
    primitive.attributes = {
      POSITION = model:accessor(position, "VEC3"),
      NORMAL = model:accessor(repeated({ 0, 0, 1 }, 2), "VEC3"),
      TEXCOORD_0 = model:accessor(repeated({ 0.5 }, 4), "VEC2"),
    }
    return model, primitive.attributes
  end

  for mode, name in pairs({ [0] = "points", "lines", "a loop", "a strip" }) do
    it("are lit as a surface is if they have normals, as " .. name, function()
      local material =
        { pbrMetallicRoughness = { metallicFactor = 0 }, emissiveFactor = { 0.25, 0, 0 }, doubleSided = true }
      local surface = middleOf(models.load((models.quad(material))), shading.sun({ 1, 0, 1 }))
      near(surface, middleOf(models.load((through(mode, material))), shading.sun({ 1, 0, 1 })))
    end)

    it("take a normal map only if they have tangents, as " .. name, function()
      local model, attributes = through(mode, { normalTexture = { index = 0 } })
      near({ 0, 0, 1 }, normalOf(model))
      attributes.TANGENT = model:accessor(repeated({ 1, 0, 0, 1 }, 2), "VEC4")
      near(TILT, normalOf(model))
    end)

    it("show their colour plus their emission with no normals, as " .. name, function()
      local material = {
        pbrMetallicRoughness = { baseColorFactor = { 1, 0.5, 0, 1 } },
        emissiveFactor = { 0, 0, 0.5 },
        emissiveTexture = { index = 0 },
        extensions = { KHR_materials_emissive_strength = { emissiveStrength = 4 } },
      }
      local model, attributes = through(mode, material)
      attributes.NORMAL, attributes.COLOR_0 = nil, model:accessor(repeated({ 0.5 }, 6), "VEC3")
      near({ 0.5, 0.25, 2 * ms.Color("#d1d1d1").b }, middleOf(models.load(model)))
      material.extensions.KHR_materials_unlit = {}
      near({ 0.5, 0.25, 0 }, middleOf(models.load(model)))
    end)
  end

  it("keep a size when they are lit", function()
    local loaded = models.load((through(0, { emissiveFactor = { 1, 0, 0 } })))
    loaded.materials[1].size = 5
    near({ 1, 0, 0 }, shading.pixel(shading.draw(ms.Scene { loaded.scene }, 9), 6, 6))
  end)
end)
