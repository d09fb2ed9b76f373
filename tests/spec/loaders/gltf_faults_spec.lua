local json = require("cjson")
local models = require("support.models")
local ms = require("moonshade")
local rules = require("moonshade.loaders.gltf.rules")
local seeds = require("support.seeds")
local spelling = require("moonshade.base.spelling")
local stage = require("support.stage")

--- The message names this file's line, and then the model.
local function refused(model, cause, name)
  local path = models.write(name or "model.glb", type(model) == "string" and model or model:glb())
  stage.raises(function()
    ms.loadGLTF(path)
  end, ": " .. path .. ":", cause)
end

--- A model that uses most of what the loader reads.
local function everything()
  local use = { index = 0, extensions = { KHR_texture_transform = { rotation = 1, scale = { 2, 3 }, texCoord = 0 } } }
  local model, primitive = models.quad({
    pbrMetallicRoughness = { baseColorFactor = { 1, 1, 1, 1 }, baseColorTexture = use, roughnessFactor = 0.5 },
    normalTexture = { index = 1, scale = 2 },
    alphaMode = "MASK",
    extensions = { KHR_materials_ior = { ior = 1.2 }, KHR_materials_volume = { attenuationDistance = 2 } },
  })
  local document = model.json
  models.texture(model)
  models.texture(model, { uri = models.dataUri(models.webp(models.CHART, 2, 2)) })
  local sparse = { count = 1, indices = { bufferView = 3, componentType = 5123 }, values = { bufferView = 1 } }
  primitive.targets =
    { { POSITION = model:add("accessors", { type = "VEC3", componentType = 5126, count = 4, sparse = sparse }) } }
  primitive.extensions = { KHR_materials_variants = { mappings = { { material = 0, variants = { 0 } } } } }
  document.meshes[1].weights, document.meshes[1].extras = { 0.5 }, { targetNames = { "bulge" } }
  document.accessors[1].bufferView = models.meshoptView(model, models.pack(models.QUAD), 12, "ATTRIBUTES")
  document.accessors[4].bufferView = models.meshoptView(model, models.QUAD_INDICES, 2, "TRIANGLES")
  models.animate(model, models.skin(model, primitive), "rotation", { 0, 1 }, { 0, 0, 0, 1, 0, 1, 0, 0 })
  models.animate(model, 0, "weights", { 0 }, { 0, 1, 0 }, "CUBICSPLINE")
  local strip = { attributes = { POSITION = 0 }, mode = 5, indices = model:accessor({ 0, 1, 3 }, "SCALAR", "uint8_t") }
  local packed =
    model:add("meshes", { primitives = { models.dracoPrimitive(model, { ("\128"):rep(12):byte(1, 12) }), strip } })
  model:add(
    "nodes",
    { mesh = packed, extensions = { EXT_mesh_gpu_instancing = { attributes = { TRANSLATION = 1, _A = 2 } } } }
  )
  model:add("cameras", { type = "perspective", perspective = { yfov = 1, znear = 1, zfar = 9, aspectRatio = 1 } })
  model:add("cameras", { type = "orthographic", orthographic = { xmag = 1, ymag = 1, znear = 0, zfar = 9 } })
  model:add(
    "nodes",
    { camera = 0, rotation = { 0, 0, 0, 1 }, scale = { 1, 1, 1 }, extensions = { KHR_lights_punctual = { light = 0 } } }
  )
  model:add(
    "nodes",
    { name = "top", children = { 0, 1, 2 }, matrix = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 } }
  )
  document.scenes, document.scene = { { nodes = { 4, 3 } }, { nodes = { 3 } } }, 0
  document.extensionsRequired = { "EXT_meshopt_compression" }
  document.extensions = {
    KHR_lights_punctual = {
      lights = { { type = "spot", range = 3, spot = { innerConeAngle = 0, outerConeAngle = 1 } } },
    },
    KHR_materials_variants = { variants = { { name = "other" } } },
  }
  return model
end

--- Every table and key below a value, in a fixed order.
local function placesIn(value, places)
  for i, key in ipairs(#value > 0 and value or spelling.keys(value)) do
    key = #value > 0 and i or key
    places[#places + 1] = { value, key }
    if type(value[key]) == "table" then
      placesIn(value[key], places)
    end
  end
  return places
end

-- stylua: ignore
local ODD_VALUES = {
  -1, 0, 1, 2, 3, 4, 5, 7, 12, 0.5, 255, 5121, 5126, 2 ^ 27, 2 ^ 32, 1e38, 1e300, "", "x", "%s", "VEC4", "MAT3",
  "data:", true, false, json.null, {}, { 0 }, { {} }, { x = 1 },
}

describe("a faulty glTF file", function()
  local folder

  setup(function()
    folder = models.open()
  end)
  teardown(models.close)
  before_each(stage.reset)

  it("is refused at every length that it may be cut to", function()
    local model = models.quad()
    local bytes, text = model:glb(), model:gltf("data.bin")
    for length = 4, #bytes - 1, 7 do
      refused(bytes:sub(1, length), "cut short")
    end
    for length = 1, #text - 1, 7 do
      refused(text:sub(1, length), ":1: the JSON is", "model.gltf")
    end
    folder:write("data.bin", model:binary():sub(2))
    refused(text, "data.bin, is cut short: it has 139 of its 140 bytes", "model.gltf")
  end)

  it("is told from what is no glTF 2 at all", function()
    refused("", "it is empty")
    refused("solid cube", "neither a GLB nor glTF's JSON")
    refused("version https://git-lfs.github.com/spec/v1", "Git LFS pointer")
    refused("\255\254{\0}\0", "UTF-16")
    refused("glTF\1\0\0\0\12\0\0\0", "GLB of version 1")
    refused("{}", "it has no 'asset'")
    refused('{"asset": {"version": "1.0"}}', "it is glTF 1.0")
    refused('{\r\n"asset": {},\r\n}', "model.glb:3: the JSON is malformed")
    for _, path in ipairs({ folder.path, folder.path .. "/gone.glb" }) do
      stage.raises(function()
        ms.loadGLTF(path)
      end, path .. ": ", "irectory")
    end
  end)

  it("is judged by the least version that it needs", function()
    local model = models.quad()
    for _, case in ipairs({ { "2.1" }, { "2.10", "2.0" }, { "3.0", "2.0" }, { "2.0", "1.0" } }) do
      model.json.asset = { version = case[1], minVersion = case[2] }
      assert.equal(case[1], models.load(model).asset.version)
    end
    for _, case in ipairs({
      { "is glTF 3.0", "3.0" },
      { "needs glTF 2.1", "2.2", "2.1" },
      { "is glTF 1.1", "1.1", "1.0" },
    }) do
      model.json.asset = { version = case[2], minVersion = case[3] }
      refused(model, case[1])
    end
  end)

  it("is refused for a buffer that is missing, remote or no file", function()
    local model = models.quad()
    refused(model:gltf("gone.bin"), "cannot read buffers[0], " .. folder.path .. "/gone.bin: No such file")
    refused(model:gltf(nil), "buffers[0] has no data")
    folder:run({ "mkfifo", "pipe" })
    refused(model:gltf("pipe"), "not a regular file")
    refused(model:gltf("a%00b"), "not a file's name")
    refused(model:gltf("data:;base64,*"), "not valid base 64")
    for _, uri in ipairs({
      "https://models.invalid/a",
      "FTP://models.invalid/a",
      "\1ht\ttps://models.invalid/a",
      "//models.invalid/a",
      "\\\\models.invalid\\a",
    }) do
      refused(model:gltf(uri), "a model may name only local files and data")
    end
    model = models.quad({ emissiveTexture = { index = 0 } })
    models.texture(model, { uri = "https://models.invalid/a.png" })
    refused(model, "images[0] is at")
  end)

  it("is refused with the place and the cause of each fault", function()
    -- Each case is the keys that lead to a value, the value, and the message.
    for _, case in ipairs({
      { "extensionsRequired", { "EXT_future" }, "it requires EXT_future" },
      { "nodes 1 mesh", 2, "nodes[0].mesh is 2, but the list of meshes has 2" },
      { "nodes 4 scale", { 1, 1 }, "nodes[3].scale must be a list of 3, got a list of 2" },
      { "nodes 1 children", { 4 }, "is its own ancestor" },
      { "nodes 4 children", { 3 }, "nodes[3] is its own ancestor" },
      { "nodes 4 children", { 1 }, "nodes[1] is a child of both nodes[3] and nodes[4]" },
      { "accessors 2 count", 2e9, "accessors[1].count must be a whole number from 0 to 268435456" },
      { "accessors 2 count", 5, "accessors[1] needs 60 bytes for its 5 elements, but bufferViews[1] has 48" },
      { "accessors 2 count", 3, "attributes.NORMAL has 3 elements, but there are 4 vertices" },
      { "accessors 2 type", "VEC2", "attributes.NORMAL must be VEC3, but accessors[1] is VEC2" },
      { "accessors 4 componentType", 5122, "indices must be unsigned whole numbers" },
      { "accessors 5 count", 2 ^ 27, "accessors[4] takes its data to 1536 MiB" },
      { "accessors 5 sparse indices bufferView", 7, "accessors[4] replaces element" },
      { "bufferViews 2 byteOffset", 1e6, "bufferViews[1] ends at byte 1000048" },
      { "bufferViews 2 byteStride", 8, "elements of 12 bytes, but its view's byteStride is 8" },
      { "bufferViews 5 byteLength", 40, "cannot read the PNG images[0]" },
      { "bufferViews 6 extensions EXT_meshopt_compression byteLength", 9, "meshopt data is damaged" },
      { "bufferViews 6 extensions EXT_meshopt_compression count", 2 ^ 28, "bufferViews[5] takes its data to" },
      { "bufferViews 6 extensions EXT_meshopt_compression filter", "QUATERNION", "do not allow 4 elements of 12" },
      { "meshes 2 primitives 1 extensions KHR_draco_mesh_compression bufferView", 0, "Draco data is damaged" },
      { "meshes 2 primitives 2 mode", 7, "meshes[1].primitives[1].mode must be one of 0, 1, 2, 3, 4, 5, 6, got 7" },
      { "meshes 1 primitives 1 attributes WEIGHTS_0", 5, "names joint 9, but skins[0] has 1" },
      { "skins 1 joints", { 1, 2 }, "has 1 matrices, but there are 2 joints" },
      { "animations 1 channels 1 sampler", 2, "the list of samplers has 2" },
      { "animations 1 samplers 1 interpolation", "CUBICSPLINE", "output has 2 elements, but its 2 keys take 6" },
    }) do
      local model = everything()
      local holder, key = model, "json"
      for word in case[1]:gmatch("%S+") do
        holder, key = holder[key], tonumber(word) or word
      end
      holder[key] = case[2]
      refused(model, case[3])
    end
    local model, primitive = models.quad()
    primitive.indices = model:accessor({ 0, 1, 4 }, "SCALAR", "uint8_t")
    refused(model, "meshes[0].primitives[0].indices names vertex 4, but there are 4")
  end)

  it("is refused for an accessor of 2 GiB before any is decoded, even if its size allows that much in all", function()
    local model, primitive = models.quad()
    model:view(("\0"):rep(2 ^ 22))
    -- Decoding the first primitive would meet this fault.
    primitive.indices = model:accessor({ 0, 1, 4 }, "SCALAR", "uint8_t")
    local accessor = { type = "VEC4", componentType = 5121, count = 2 ^ 27 }
    model.json.meshes[1].primitives[2] = { attributes = { POSITION = 0, COLOR_0 = model:add("accessors", accessor) } }
    refused(model, "accessors[5] takes 2048 MiB once decoded, and one accessor must take less than 2 GiB")
    accessor.count = 2 ^ 27 - 1
    refused(model, "indices names vertex 4")
  end)

  it("is refused if few nodes would make millions of objects", function()
    local model, primitive = models.quad()
    for i = 1, 1500 do
      model.json.nodes[i], model.json.meshes[1].primitives[i] = { mesh = 0 }, primitive
    end
    refused(model, "more than the limit of 2097152 nodes and primitives")
  end)

  it("warns once of an optional extension that is unknown", function()
    local model = models.quad()
    model.json.extensionsUsed = { "EXT_future", "KHR_mesh_quantization" }
    folder:write("future.glb", model:glb())
    folder:write("twice.lua", 'local ms = require "moonshade"\nms.loadGLTF("future.glb")\nms.loadGLTF("future.glb")')
    local result = folder:moonshade("exec", "twice.lua")
    local warning = "twice.lua:2: warning: future.glb: the extension EXT_future is not supported, and is ignored\n"
    assert.same({ 0, warning }, { result.status, result.stderr })
  end)

  it("gives a model that can be played and drawn, or an error that names it, however it is changed", function()
    local original, outcomes = everything(), { [true] = 0, [false] = 0 }
    local document, binary, camera = original.json, original:binary(), stage.camera()
    local plain = ms.BasicMaterial {}
    local function attempt(seed)
      math.randomseed(seed)
      original.json, original.parts = rules.copy(document), { binary }
      local places = placesIn(original.json, {})
      for _ = 1, math.random(2) do
        local holder, key = unpack(places[math.random(#places)])
        if seed % 4 == 0 then
          local at, bytes = math.random(#binary), original.parts[1]
          original.parts[1] = bytes:sub(1, at - 1) .. string.char(math.random(0, 255)) .. bytes:sub(at + 1)
        elseif key ~= "buffers" and holder ~= original.json.buffers then
          local odd = ODD_VALUES[math.random(#ODD_VALUES)]
          holder[key] = type(odd) == "table" and rules.copy(odd) or odd
        end
      end
      local path = models.write("changed.glb", original:glb())
      local ok, result = pcall(ms.loadGLTF, path)
      outcomes[ok] = outcomes[ok] + 1
      if not ok then
        local cause = result:match("^.-%.lua:%d+: (.*)")
        assert(cause and cause:sub(1, #path) == path and not cause:find("%.lua:"), ("seed %d: %s"):format(seed, result))
        return
      end
      local mixer = ms.AnimationMixer(result.scene)
      for _, clip in ipairs(result.animations) do
        mixer:clipAction(clip):play()
      end
      mixer:update(0.3)
      result:setVariant(result.variants[1])
      -- One material keeps the number of programs, and so the time, small.
      ms.renderer:render(ms.Scene { result.scene, overrideMaterial = plain }, camera)
    end
    local first, last = seeds(1500)
    local count = last - first + 1
    models.warnings(function()
      for seed = first, last do
        attempt(seed)
      end
    end)
    assert.is_true(outcomes[true] > count / 10 and outcomes[false] > count / 10)
  end)
end)
