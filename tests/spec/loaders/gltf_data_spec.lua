local models = require("support.models")
local ms = require("moonshade")
local stage = require("support.stage")

local function meshOf(model, name)
  return models.load(model, name).scene.children[1]
end

describe("a glTF model's data", function()
  local folder

  setup(function()
    folder = models.open()
  end)
  teardown(models.close)
  before_each(stage.reset)

  it("has whole numbers of every type, as they are or normalised", function()
    for element, one in pairs({ int8_t = 127, uint8_t = 255, int16_t = 32767, uint16_t = 65535, uint32_t = 2 ^ 24 }) do
      local model, primitive = models.quad()
      local least = element:find("^u") and 0 or -one - 1
      primitive.attributes._PLAIN = model:accessor({ least, 0, 1, one }, "SCALAR", element)
      primitive.attributes._UNIT = model:accessor({ least, 0, 1, one }, "SCALAR", element, element ~= "uint32_t")
      local geometry = meshOf(model).geometry
      assert.same({ least, 0, 1, one }, geometry:getAttribute("_plain"))
      if element ~= "uint32_t" then
        stage.near({ math.max(least, -1), 0, 1 / one, 1 }, geometry:getAttribute("_unit"), 1e-7)
      end
    end
  end)

  it("has indices of each size", function()
    for _, element in ipairs({ "uint8_t", "uint16_t", "uint32_t" }) do
      local model, primitive = models.quad()
      primitive.indices = model:accessor({ 3, 1, 2 }, "SCALAR", element)
      assert.same({ 3, 1, 2 }, meshOf(model).geometry.index)
    end
  end)

  it("skips the padding of a matrix's columns", function()
    local model, primitive = models.quad()
    local view = model:view(("\1\2--\3\4--"):rep(4))
    primitive.attributes._TURN =
      model:add("accessors", { bufferView = view, type = "MAT2", componentType = 5121, count = 4 })
    assert.same({ 1, 2, 3, 4, 1 }, { unpack(meshOf(model).geometry:getAttribute("_turn"), 1, 5) })
  end)

  it("may be interleaved, unaligned, and longer than what is read at once", function()
    local model, parts, count = models.new(), { "-" }, 30000
    for i = 1, count do
      parts[i + 1] = models.pack({ i, 0, -i }) .. models.pack({ i, 7 }, "uint16_t")
    end
    local view = model:view(table.concat(parts), 16)
    local attributes = {
      POSITION = model:add(
        "accessors",
        { bufferView = view, byteOffset = 1, type = "VEC3", componentType = 5126, count = count }
      ),
      TEXCOORD_0 = model:add(
        "accessors",
        { bufferView = view, byteOffset = 13, type = "VEC2", componentType = 5123, count = count }
      ),
    }
    model:add("nodes", { mesh = model:add("meshes", { primitives = { { attributes = attributes } } }) })
    local geometry = meshOf(model).geometry
    local position, uv = geometry.position, geometry.uv
    for i = 1, count do
      assert(position[i * 3] == -i and uv[i * 2 - 1] == i and uv[i * 2] == 7, i)
    end
  end)

  it("may be sparse, over a view or over zeros", function()
    local model, primitive = models.quad()
    local sparse = {
      count = 1,
      indices = { bufferView = model:view("\9\2"), byteOffset = 1, componentType = 5121 },
      values = { bufferView = model:view(models.pack({ 7, 8, 9 })) },
    }
    model.json.accessors[1].sparse = sparse
    primitive.attributes.COLOR_0 =
      model:add("accessors", { type = "VEC3", componentType = 5126, count = 4, sparse = sparse })
    local geometry = meshOf(model).geometry
    assert.same({ -0.5, -0.5, 0, 0.5, -0.5, 0, 7, 8, 9, -0.5, 0.5, 0 }, geometry.position)
    assert.same({ 0, 0, 0, 0, 0, 0, 7, 8, 9, 0, 0, 0 }, geometry.color)
  end)

  it("has zeros for NaNs with any bits, which LuaJIT would take for its own types", function()
    local model, primitive = models.quad()
    primitive.attributes._ODD = model:accessor({ 0xFFFFFFFF, 0xFFE80000, 0xFFD00000, 0x40000000 }, "SCALAR", "uint32_t")
    model.json.accessors[primitive.attributes._ODD + 1].componentType = 5126
    models.warnings(function()
      assert.same({ 0, 0, 0, 2 }, meshOf(model).geometry:getAttribute("_odd"))
    end)
  end)

  it("has zeros, and a warning, for what is not a number", function()
    local model, primitive = models.quad()
    primitive.attributes._ODD = model:accessor({ 0 / 0, math.huge, -math.huge, 2 }, "SCALAR")
    local warnings = models.warnings(function()
      assert.same({ 0, 0, 0, 2 }, meshOf(model).geometry:getAttribute("_odd"))
    end)
    assert.matches("model.glb: some of its numbers are infinite", warnings[1])
  end)

  it("keeps the greatest floats, which are finite", function()
    local model, primitive = models.quad()
    primitive.attributes._FAR = model:accessor({ 3.4028234e38, -3.4028234e38, 0, 0 }, "SCALAR")
    local warnings = models.warnings(function()
      stage.near({ 3.4028234e38, -3.4028234e38 }, meshOf(model).geometry:getAttribute("_far"), 1e36)
    end)
    assert.same({}, warnings)
  end)

  it("gives each mode its kind of object", function()
    for mode, name in pairs({ [0] = "Points", "LineSegments", "LineLoop", "Line", "Mesh", "Mesh", "Mesh" }) do
      local model, primitive = models.quad({ pbrMetallicRoughness = { baseColorFactor = { 1, 0, 0, 1 } } })
      primitive.mode, primitive.attributes.NORMAL = mode, nil
      local object = meshOf(model)
      assert.equal(name .. ' "mesh_0"', tostring(object))
      assert.equal(
        mode == 0 and "builtin-points" or mode < 4 and "builtin-line" or "builtin-standard",
        object.material.effectName
      )
      assert.same({ 1, 0, 0 }, { object.material.color:unpack() })
    end
  end)

  it("winds all triangles of a strip or a fan alike", function()
    local model, primitive = models.quad()
    primitive.mode, primitive.indices = 5, model:accessor({ 0, 1, 3, 2 }, "SCALAR", "uint8_t")
    assert.same({ 0, 1, 3, 1, 2, 3 }, meshOf(model).geometry.index)
    primitive.mode, primitive.indices = 6, nil
    assert.same({ 0, 1, 2, 0, 2, 3 }, meshOf(model).geometry.index)
  end)

  it("keeps only its own vertices for each primitive that shares them with others", function()
    local model, primitive = models.quad()
    primitive.indices = model:accessor({ 3, 0, 2 }, "SCALAR", "uint8_t")
    primitive.targets = { { POSITION = model:accessor({ 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4 }, "VEC3") } }
    local other = { attributes = primitive.attributes, indices = model:accessor({ 2, 1, 2 }, "SCALAR", "uint8_t") }
    table.insert(model.json.meshes[1].primitives, other)
    local first, second = unpack(meshOf(model).children)
    assert.same({ { 0, 1, 2 }, { 0, 0, 0, 1, 1, 0 } }, { first.geometry.index, first.geometry.uv })
    assert.same({ { 4, 4, 4, 1, 1, 1, 3, 3, 3 } }, first.geometry.morph.position)
    assert.same({ { 0, 1, 0 }, { 0.5, 0.5, 0, 0.5, -0.5, 0 } }, { second.geometry.index, second.geometry.position })
  end)

  it("may be compressed by Draco, with other attributes beside it", function()
    local model, quad = models.quad()
    local primitive = models.dracoPrimitive(model, { 255, 0, 0, 0, 51, 0, 0, 0, 255, 0, 0, 0 })
    model.json.meshes[1].primitives, primitive.attributes.TEXCOORD_0 = { primitive }, quad.attributes.TEXCOORD_0
    local geometry = meshOf(model).geometry
    assert.same({ models.QUAD, models.QUAD_INDICES, 8 }, { geometry.position, geometry.index, #geometry.uv })
    stage.near({ 1, 0, 0, 0, 0.2, 0, 0, 0, 1 }, geometry.color, 1e-6)
  end)

  it("differs between Draco primitives that share accessors but read other parts of the stream", function()
    local model = models.quad()
    local first = models.dracoPrimitive(model, { 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0 })
    first.attributes._PART, first.attributes.COLOR_0 = first.attributes.POSITION, nil
    local packed = first.extensions.KHR_draco_mesh_compression
    packed.attributes = { POSITION = 5, _PART = 5 }
    local other = { bufferView = packed.bufferView, attributes = { POSITION = 5, _PART = 7 } }
    model.json.meshes[1].primitives = {
      first,
      { attributes = first.attributes, indices = first.indices, extensions = { KHR_draco_mesh_compression = other } },
    }
    local a, b = unpack(meshOf(model).children)
    assert.same({ -0.5, 255 }, { a.geometry:getAttribute("_part")[1], b.geometry:getAttribute("_part")[1] })
  end)

  it("may be compressed by meshopt, with a filter and no fallback", function()
    for _, mode in ipairs({ "TRIANGLES", "INDICES" }) do
      local model = models.quad()
      local accessors = model.json.accessors
      accessors[1].bufferView = models.meshoptView(model, models.pack(models.QUAD), 12, "ATTRIBUTES")
      accessors[2].bufferView = models.meshoptView(model, ("\127\0\127\0"):rep(4), 4, "ATTRIBUTES", "OCTAHEDRAL")
      accessors[2].componentType, accessors[2].normalized = 5120, true
      accessors[4].bufferView = models.meshoptView(model, models.QUAD_INDICES, 2, mode)
      local geometry = meshOf(model).geometry
      assert.same({ models.QUAD, models.QUAD_INDICES }, { geometry.position, geometry.index })
      stage.near({ 1, 0, 0, 1, 0, 0 }, geometry.normal)
    end
  end)

  it("is found by URIs as exporters write them", function()
    local model = models.quad()
    for _, name in ipairs({ "my data é.bin", "100%20.bin", "parts/data.bin", " spaced.bin" }) do
      folder:write(name, model:binary())
    end
    local escaped = model:binary():gsub(".", function(byte)
      return ("%%%02X"):format(byte:byte())
    end)
    for _, uri in ipairs({
      "my data é.bin",
      "my%20data%20%C3%A9.bin",
      "100%20.bin",
      ".\\parts\\data.bin",
      "PARTS/Data.BIN",
      "C:\\Users\\artist\\parts\\data.bin",
      "parts/../parts/data.bin",
      "parts/absent/../data.bin",
      " parts/da\tta.bin \r\n",
      " spaced.bin",
      "\n " .. models.dataUri(model:binary()) .. "\n",
      folder.path .. "/parts/data.bin",
      "file://" .. folder.path .. "/parts/data.bin",
      models.dataUri(model:binary()),
      (models.dataUri(model:binary()):gsub("=", ""):gsub("(,....)", "%1\n")),
      "data:," .. escaped,
    }) do
      assert.same(models.QUAD, meshOf(model:gltf(uri), "model.gltf").geometry.position)
    end
  end)

  it("is the same in files as people save them", function()
    local model = models.quad()
    local text = model:gltf(models.dataUri(model:binary()))
    for _, saved in ipairs({
      "\239\187\191" .. text,
      text:gsub(',"', ', \r\n\t"') .. "\r\n\26",
      text .. "\0\0",
      model:glb(),
    }) do
      assert.same(models.QUAD, meshOf(saved, "MODEL.GLTF").geometry.position)
    end
  end)

  it("has a replacement character for half of a surrogate pair in its text", function()
    local text = [[{"asset": {"version": "2.0", "generator": "\ud83d\ud83d\uDE00\ude00 \\ud83d\ude00"}}]]
    assert.equal("\u{FFFD}\u{1F600}\u{FFFD} \\ud83d\u{FFFD}", models.load(text).asset.generator)
  end)

  it("leaves the GPU as soon as its last geometry and texture are disposed", function()
    local model = models.quad(models.unlit({ baseColorTexture = { index = 0 } }))
    models.texture(model)
    local function counts()
      return { ms.renderer.info.geometries, ms.renderer.info.textures }
    end
    stage.collect()
    local before, mesh = counts(), meshOf(model)
    assert.same({ before[1] + 1, before[2] + 1 }, counts())
    mesh.geometry:dispose()
    mesh.material.map:dispose()
    assert.same(before, counts())
  end)

  describe("across reloads", function()
    local watched = require("moonshade.base.watched")
    local shell = require("support.shell")

    before_each(function()
      watched.watcher = {
        fingerprint = function(path)
          return shell.read(path) or ""
        end,
      }
    end)

    after_each(function()
      watched.sweep()
      watched.sweep()
      watched.watcher, watched.sources = nil, {}
    end)

    it("is uploaded once, and is untouched by what an earlier run did", function()
      local model, primitive = models.quad(models.unlit({ baseColorTexture = { index = 0 } }))
      primitive.targets = { { POSITION = primitive.attributes.POSITION } }
      models.texture(model)
      local changed = meshOf(model)
      local geometries, textures = stage.collect().geometries, ms.renderer.info.textures
      local disposed = meshOf(model)
      assert.same({ geometries, textures }, { ms.renderer.info.geometries, ms.renderer.info.textures })
      disposed.geometry:dispose()
      disposed.material.map:dispose()
      changed.geometry.morph.position[1][1] = 9
      changed.geometry:translate(1, 0, 0)
      changed.material.map.data = ("\255\255\0\255"):rep(4)
      local fresh = meshOf(model)
      local scene = ms.Scene { changed, fresh }
      stage.near({ 1, 0, 0 }, stage.colorAt(scene, -0.25, 0.25))
      stage.near({ 1, 1, 0 }, stage.colorAt(scene, 0.75, 0.25))
      assert.same({ models.QUAD }, fresh.geometry.morph.position)
    end)

    it("is read again when a buffer changes, and a missing image is watched for", function()
      local model = models.quad(models.unlit({ baseColorTexture = { index = 0 } }))
      models.texture(model, { uri = "later.png" })
      local text = model:gltf("data.bin")
      folder:write("data.bin", model:binary())
      models.warnings(function()
        assert.equal(-0.5, meshOf(text, "model.gltf").geometry.position[1])
        folder:write("data.bin", models.pack({ 3 }) .. model:binary():sub(5))
        assert.equal(3, meshOf(text, "model.gltf").geometry.position[1])
      end)
      folder:write("later.png", models.png(models.CHART, 2, 2))
      assert.equal(2, meshOf(text, "model.gltf").material.map.width)
    end)
  end)
end)
