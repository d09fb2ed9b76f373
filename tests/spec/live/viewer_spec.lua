local cjson = require("cjson")
local ffi = require("ffi")
local ms = require("moonshade")
local native = require("moonshade.native")
local shell = require("support.shell")
local stage = require("support.stage")
local xvfb = require("support.xvfb")

local OCTAHEDRON = { { 1, 0, 0 }, { -1, 0, 0 }, { 0, 1, 0 }, { 0, -1, 0 }, { 0, 0, 1 }, { 0, 0, -1 } }
local FACES = "f 1 3 5\nf 3 2 5\nf 2 4 5\nf 4 1 5\nf 3 1 6\nf 2 3 6\nf 4 2 6\nf 1 4 6\n"

local function octahedron(scale, shift)
  local lines = {}
  for i, point in ipairs(OCTAHEDRON) do
    lines[i] = ("v %.9g %.9g %.9g\n"):format(point[1] * scale + shift, point[2] * scale, point[3] * scale)
  end
  return table.concat(lines) .. FACES
end

local function slide(name, node, output)
  local channels = { { sampler = 0, target = { node = node, path = "translation" } } }
  return { name = name, channels = channels, samplers = { { input = 1, output = output } } }
end

--- A grey triangle, and accessors for slides of one second: 2 goes right, and 3 goes up.
local function triangleModel()
  return {
    asset = { version = "2.0" },
    buffers = { { uri = "model.bin", byteLength = 92 } },
    bufferViews = { { buffer = 0, byteLength = 92 } },
    accessors = {
      { bufferView = 0, componentType = 5126, type = "VEC3", count = 3 },
      { bufferView = 0, componentType = 5126, type = "SCALAR", count = 2, byteOffset = 36 },
      { bufferView = 0, componentType = 5126, type = "VEC3", count = 2, byteOffset = 44 },
      { bufferView = 0, componentType = 5126, type = "VEC3", count = 2, byteOffset = 68 },
    },
    materials = { { pbrMetallicRoughness = { baseColorFactor = { 0.4, 0.4, 0.4, 1 }, metallicFactor = 0 } } },
    meshes = { { primitives = { { attributes = { POSITION = 0 }, material = 0 } } } },
    nodes = { { mesh = 0 } },
    scenes = { { nodes = { 0 } } },
  }
end

local BUFFER =
  ffi.string(ffi.new("float[23]", -1, -1, 0, 1, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 6, 0, 0, 0, 0, 0, 0, 6, 0), 92)

describe("the viewer", function()
  local folder

  before_each(function()
    folder = shell.folder()
  end)

  after_each(function()
    folder:remove()
  end)

  local function writeModel(model)
    folder:write("model.bin", BUFFER)
    folder:write("model.gltf", cjson.encode(model))
  end

  --- The box around what differs from the corner, in shares of the picture, and its mean colour.
  local function view(file, ...)
    local result = folder:moonshade("render", file, "-o", "out.png", "--size", "64x48", ...)
    assert.same({ 0, "" }, { result.status, result.stderr })
    local image = ffi.gc(ffi.new("ms_image"), native.C.ms_image_free)
    native.check(native.C.ms_image_load(folder.path .. "/out.png", image))
    local bytes, words = ffi.cast("uint8_t *", image.pixels), ffi.cast("int32_t *", image.pixels)
    local seen, sum, count = { left = 1, right = 0, top = 1, bottom = 0, cornerAlpha = bytes[3] }, ms.vec3(0), 0
    for i = 0, image.width * image.height - 1 do
      if words[i] ~= words[0] then
        local x, y = (i % image.width + 0.5) / image.width, (math.floor(i / image.width) + 0.5) / image.height
        seen.left, seen.right = math.min(seen.left, x), math.max(seen.right, x)
        seen.top, seen.bottom = math.min(seen.top, y), math.max(seen.bottom, y)
        sum, count = sum + ms.vec3(bytes[i * 4], bytes[i * 4 + 1], bytes[i * 4 + 2]), count + 1
      end
    end
    seen.color, seen.box = sum / count / 255, { seen.left, seen.right, seen.top, seen.bottom }
    return seen
  end

  local function assertInside(seen)
    assert.is_true(seen.left > 0.02 and seen.right < 0.98 and seen.top > 0.02 and seen.bottom < 0.98)
    assert.is_true(seen.left < seen.right)
  end

  it("frames and lights a model alike at any size and place", function()
    folder:write("unit.obj", octahedron(1, 0))
    local unit = view("unit.obj")
    assertInside(unit)
    assert.is_true(unit.bottom - unit.top > 0.75)
    stage.near({ 0.65, 0.65, 0.65 }, unit.color, 0.15)
    for _, case in ipairs({ { 1e-12, 0 }, { 1e12, 0 }, { 1, 4e6 } }) do
      folder:write("OTHER.OBJ", octahedron(unpack(case)))
      local other = view("OTHER.OBJ")
      stage.near(unit.box, other.box, 0.03)
      stage.near(unit.color, other.color, 0.02)
    end
  end)

  it("fits a narrow picture, and leaves a transparent one clear", function()
    folder:write("model.obj", octahedron(1, 0))
    local seen = view("model.obj", "--size", "32x96", "--transparent")
    assertInside(seen)
    assert.same({ true, 0 }, { seen.right - seen.left > 0.7, seen.cornerAlpha })
  end)

  for name, text in pairs({
    ["tilted and facing away"] = "v 1 0 0\nv 0 0 1\nv 0 1 0\nf 1 2 3\n",
    ["edge on to the usual view"] = "v -0.48 -1 -0.88\nv 0.48 -1 0.88\nv 0 1 0\nf 1 2 3\n",
    ["folded and facing away"] = "v -1 -1 0\nv 0 1 1\nv 0 -1 1\nv 1 -1 0\nf 1 2 3\nf 3 2 4\n",
  }) do
    it("shows a sheet that is " .. name, function()
      folder:write("model.obj", text)
      local seen = view("model.obj")
      assert.is_true(seen.right - seen.left > 0.25 and seen.bottom - seen.top > 0.25)
    end)
  end

  it("shows a flat model that its node tilts, from every side of a turntable", function()
    local model = triangleModel()
    model.nodes[1].rotation, model.nodes[1].scale = { 0.2, 0.2, 0, 0.959166 }, { -1, 1, 1 }
    writeModel(model)
    local words = { "model.gltf", "-o", "-", "--size", "16x16", "--frames", "2", "--turntable", "--transparent" }
    local frames = folder:moonshade("render", unpack(words)).stdout
    assert.is_truthy(frames:sub(1, 1024):find("%Z") and frames:sub(1025):find("%Z"))
  end)

  it("shows a flat model that faces away", function()
    folder:write("model.obj", "v 0 0 0\nv 0 1 0\nv 1 0 0\nf 1 2 3\n")
    assertInside(view("model.obj"))
  end)

  it("follows an OBJ file and its MTL file as they are saved, and hears of one that was missing", function()
    folder:write("model.obj", "mtllib paint.mtl\nusemtl paint\n" .. octahedron(1, 0))
    local display = xvfb.start(folder)
    local process = display:open("model.obj", "96x64")
    local function waitForColor(channel)
      process:waitUntil(function()
        local rgb = { display:color(48, 28) }
        return rgb[channel] > 2 * rgb[channel % 3 + 1] + 40
      end, "channel " .. channel)
    end
    process:waitUntil(function()
      return process:stderr():find("cannot find paint.mtl")
    end, "a warning")
    folder:write("paint.mtl", "newmtl paint\nKd 1 0 0\nnewmtl other\nKd 0 1 0\n")
    waitForColor(1)
    folder:write("model.obj", "mtllib paint.mtl\nusemtl other\n" .. octahedron(50, 0))
    waitForColor(2)
  end)

  it("steps through variants with a key", function()
    local model, variants = triangleModel(), "KHR_materials_variants"
    model.materials[2] = { pbrMetallicRoughness = { baseColorFactor = { 1, 0, 0, 1 }, metallicFactor = 0 } }
    model.extensionsUsed, model.extensions = { variants }, { [variants] = { variants = { { name = "red" } } } }
    model.meshes[1].primitives[1].extensions = { [variants] = { mappings = { { material = 1, variants = { 0 } } } } }
    writeModel(model)
    local display = xvfb.start(folder)
    local process = display:open("model.gltf", "320x240")
    for _, isRed in ipairs({ false, true, false }) do
      process:waitUntil(function()
        local red, green = display:color(160, 120)
        return red > 100 and (green < red / 2) == isRed
      end, "the next variant")
      display:xdotool("key", "v")
    end
    assert.equal("", process:stderr())
  end)

  it("plays the first of rival clips, or the one named, and keeps all of it in view", function()
    local model = triangleModel()
    model.animations = { slide("right", 0, 2), slide("up", 0, 3) }
    writeModel(model)
    local start, finish = view("model.gltf"), view("model.gltf", "--time", "0.99")
    local risen = view("model.gltf", "--time", "0.99", "--animation", "up")
    assertInside(start)
    assertInside(finish)
    assertInside(risen)
    assert.is_true(start.right < 0.5 and finish.left > 0.5 and finish.bottom > 0.5 and risen.bottom < 0.5)
  end)

  it("plays together clips that move different objects", function()
    local model = triangleModel()
    model.nodes[2], model.scenes[1].nodes[2] = { mesh = 0 }, 1
    model.animations = { slide("first", 0, 2), slide("second", 1, 2) }
    writeModel(model)
    assert.is_true(view("model.gltf", "--time", "0.99").left > 0.5)
  end)

  it("takes the colour of the model's lights, and is not dazzled by real units", function()
    local model = triangleModel()
    model.extensionsUsed = { "KHR_lights_punctual" }
    model.extensions =
      { KHR_lights_punctual = { lights = { { type = "point", color = { 1, 0, 0 }, intensity = 54351 } } } }
    model.nodes[2] = { translation = { 0, 0, 5 }, extensions = { KHR_lights_punctual = { light = 0 } } }
    model.scenes[1].nodes[2] = 1
    writeModel(model)
    local color = view("model.gltf").color
    assert.is_true(color.x > 0.55 and color.x < 0.8 and color.y < 0.4, tostring(color))
  end)

  it("looks through one of the model's cameras when asked", function()
    local model = triangleModel()
    model.cameras = { { type = "perspective", perspective = { yfov = 1, znear = 0.1, aspectRatio = 9 } } }
    model.nodes[2], model.scenes[1].nodes[2] = { camera = 0, translation = { 3, 0, 10 } }, 1
    writeModel(model)
    stage.near({ 0.23, 0.36 }, view("model.gltf", "--camera", "1").box, 0.02)
  end)

  it("is lit by the panorama that --environment names", function()
    folder:write("model.obj", octahedron(1, 0))
    folder:write("green.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" .. string.char(0, 255, 0, 128):rep(8))
    local color = view("model.obj", "--environment", "green.hdr", "--transparent").color
    assert.is_true(color.y > 0.7 and color.x < 0.2, tostring(color))
  end)

  it("names what an option asks for in vain", function()
    local model = triangleModel()
    model.animations = { slide("Walk", 0, 2) }
    writeModel(model)
    folder:write("scene.lua", "")
    for message, call in pairs({
      ["gone.hdr: No such file"] = { 1, "model.gltf", "--environment", "gone.hdr" },
      ["did you mean 'Walk'"] = { 1, "model.gltf", "--animation", "walk" },
      ["the model has no variants"] = { 1, "model.gltf", "--variant", "red" },
      ["--environment is for a model"] = { 2, "scene.lua", "--environment", "gone.hdr" },
    }) do
      local result = folder:moonshade("render", "-o", "out.png", unpack(call, 2))
      assert.equal(call[1], result.status)
      assert.matches(message, result.stderr, 1, true)
    end
  end)
end)

describe("the studio environment", function()
  before_each(stage.reset)

  it("gives a nearly white light, strongest from the upper left and front", function()
    local N = require("moonshade.nodes")
    local function lightFrom(x, y, z)
      return stage.evaluate(N.vec4(N.pmremTexture(ms.studioEnvironment(), N.normalize(N.vec3(x, y, z)), 1), 1))
    end
    local key, side, below = lightFrom(-0.4, 0.6, 0.7), lightFrom(1, 0, 0), lightFrom(0, -1, 0)
    stage.near({ 1.2, 1.2, 1.2 }, key, 0.2)
    assert.is_true(key[1] > 2 * side[1] and side[1] > 2 * below[1] and below[1] > 0.1)
  end)

  it("is one texture, until it is disposed", function()
    local texture = ms.studioEnvironment()
    assert.equal(texture, ms.studioEnvironment())
    texture:dispose()
    assert.equal("studio", ms.studioEnvironment().name)
  end)
end)
