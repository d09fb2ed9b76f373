local N = require("moonshade.nodes")
local ffi = require("ffi")
local models = require("support.models")
local ms = require("moonshade")
local mutate = require("support.mutate")
local seeds = require("support.seeds")
local stage = require("support.stage")

ffi.cdef([[
int compress(char *out, unsigned long *size, const char *bytes, unsigned long count);
unsigned long crc32(unsigned long start, const char *bytes, unsigned count);
]])

local zlib = ffi.load("z")

local function bigEndian(value, size)
  return size > 0 and bigEndian(math.floor(value / 256), size - 1) .. string.char(value % 256) or ""
end

local function chunk(body)
  return bigEndian(#body - 4, 4) .. body .. bigEndian(tonumber(zlib.crc32(0, body, #body)), 4)
end

local COLOR_TYPES = { 0, 4, 2, 6 }

--- Every row is the same: a list of pixels, each of one to four 16-bit numbers.
local function png16(pixels, height)
  local row = { "\0" }
  for _, pixel in ipairs(pixels) do
    for _, value in ipairs(pixel) do
      row[#row + 1] = bigEndian(value, 2)
    end
  end
  local rows = table.concat(row):rep(height or 1)
  local packed, size = ffi.new("char[?]", #rows + 64), ffi.new("unsigned long[1]", #rows + 64)
  assert.equal(0, zlib.compress(packed, size, rows, #rows))
  local shape = bigEndian(#pixels, 4) .. bigEndian(height or 1, 4) .. string.char(16, COLOR_TYPES[#pixels[1]], 0, 0, 0)
  return "\137PNG\r\n\26\n" .. chunk("IHDR" .. shape) .. chunk("IDAT" .. ffi.string(packed, size[0])) .. chunk("IEND")
end

local function light(level)
  local encoded = level / 65535
  return encoded <= 0.04045 and encoded / 12.92 or ((encoded + 0.055) / 1.055) ^ 2.4
end

local function load(bytes, fields)
  fields = fields or {}
  fields.path = models.write("picture", bytes)
  return ms.Texture(fields)
end

local function texel(texture, x, y)
  return stage.evaluate(N.texture(texture):load(N.uniform({ x or 0, y or 0 })))
end

describe("a 16-bit PNG", function()
  setup(models.open)
  teardown(models.close)
  before_each(stage.reset)

  it("keeps every level of grey, colour and alpha", function()
    for given, expected in pairs({
      [{ 30001 }] = { 30001, 30001, 30001, 65535 },
      [{ 3, 40001 }] = { 3, 3, 3, 40001 },
      [{ 1, 30001, 65534 }] = { 1, 30001, 65534, 65535 },
      [{ 1, 30001, 65534, 77 }] = { 1, 30001, 65534, 77 },
    }) do
      stage.near(ms.vec4(expected) / 65535, texel(load(png16({ given }), { colorSpace = "linear" })), 1e-6)
    end
  end)

  it("is sRGB as a colour and linear as data, in one frame", function()
    local texture = load(png16({ { 5, 30001, 65000, 30001 } }))
    stage.near({ light(5), light(30001), light(65000), 30001 / 65535 }, texel(texture), 1e-6)
    local row = stage.row({
      ms.BasicMaterial { map = texture },
      ms.BasicMaterial { alphaMap = load(png16({ { 30001 } })), transparent = true },
    })
    stage.near({ 0, light(30001) }, row:color(1))
    stage.near({ 30001 / 65535 }, row:color(2))
    texture.colorSpace = "linear"
    stage.near({ 0, 30001 / 65535 }, row:color(1))
  end)

  it("is filtered in linear light, at any size", function()
    for _, side in ipairs({ 2, 2052 }) do
      local stripes = {}
      for x = 1, side do
        stripes[x] = { x % 2 * 50001 }
      end
      local texture = load(png16(stripes, side))
      stage.near({ light(50001) }, texel(texture, 0, side - 1), 1e-5)
      stage.near({ light(50001) / 2 }, stage.evaluate(N.texture(texture):level(1)), 1e-3)
      texture:dispose()
    end
  end)

  it("shows a new file, takes bytes as its data, and leaves nothing behind", function()
    local before, texture = stage.collect().textures, load(png16({ { 30001 } }))
    texel(texture)
    texture.path = models.write("other.png", png16({ { 50001 } }))
    stage.near({ light(50001) }, texel(texture), 1e-6)
    texture.data = { 255, 0, 255, 255 }
    stage.near({ 1, 0, 1 }, texel(texture))
    texture:dispose()
    assert.equal(before, stage.collect().textures)
  end)

  it("is a flat picture as a background", function()
    local scene = ms.Scene { background = load(png16({ { 65535, 0, 0 }, { 0, 0, 65535 } }), { filter = "nearest" }) }
    ms.renderer:render(scene, ms.PerspectiveCamera { rotation = { 0, 1.5, 0 }, fov = 5 })
    stage.near({ 1, 0, 0 }, stage.pixel(2, 8))
    stage.near({ 0, 0, 1 }, stage.pixel(62, 8))
  end)

  it("keeps its levels in a cube map, beside faces of 8 bits", function()
    local deep = models.write("deep.png", png16({ { 30001 } }))
    local plain = models.write("plain.png", models.png("\255\0\255\255", 1, 1))
    local cube = ms.CubeTexture { plain, plain, deep, plain, plain, plain }
    stage.near({ light(30001) }, stage.evaluate(N.cubeTexture(cube, N.vec3(0, 1, 0))), 1e-6)
    stage.near({ 1, 0, 1 }, stage.evaluate(N.cubeTexture(cube, N.vec3(0, -1, 0))), 1e-6)
  end)

  it("keeps its levels in a model, as a colour and as data", function()
    local model = models.quad({
      pbrMetallicRoughness = { baseColorTexture = { index = 0 }, metallicRoughnessTexture = { index = 0 } },
    })
    models.write("deep.png", png16({ { 30001 } }))
    model:add("textures", { source = model:add("images", { uri = "deep.png" }) })
    local material = models.load(model).scene.children[1].material
    stage.near({ light(30001) }, texel(material.map), 1e-6)
    stage.near({ 30001 / 65535 }, texel(material.roughnessMap), 1e-6)
  end)
end)

describe("an HDR file", function()
  setup(models.open)
  teardown(models.close)
  before_each(stage.reset)

  local HEADER = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"

  --- Red is x and green is y, from the bottom-left, over 8 x 9 pixels.
  local function chart(lineAxis, pixelAxis, isCoded)
    local sizes, parts = { X = 8, Y = 9 }, {}
    local function place(axis, index)
      return axis:sub(1, 1) == "+" and index or sizes[axis:sub(2)] - 1 - index
    end
    local count, length = sizes[lineAxis:sub(2)], sizes[pixelAxis:sub(2)]
    for line = 0, count - 1 do
      local pixels = ""
      for i = 0, length - 1 do
        local at = { [lineAxis:sub(2)] = place(lineAxis, line), [pixelAxis:sub(2)] = place(pixelAxis, i) }
        pixels = pixels .. string.char(at.X, at.Y, 200, 136)
      end
      local literal, run = string.char(length), string.char(128 + length)
      local reds, greens = pixels:gsub("(.)...", "%1"), pixels:gsub(".(.)..", "%1")
      parts[line + 1] = isCoded
          and "\2\2\0" .. literal:rep(2) .. reds .. literal .. greens .. run .. "\200" .. run .. "\136"
        or pixels
    end
    return ("%s %d %s %d\n"):format(lineAxis, count, pixelAxis, length) .. table.concat(parts)
  end

  it("is upright in all eight orientations", function()
    for first, second in ("-Y+X -Y-X +Y+X +Y-X +X+Y +X-Y -X+Y -X-Y"):gmatch("(%S%S)(%S%S)") do
      for _, isCoded in ipairs({ false, true }) do
        local texture = load(HEADER .. chart(first, second, isCoded))
        assert.same({ 8, 9 }, { texture.width, texture.height })
        assert.same({ 1, 6, 200, 1 }, texel(texture, 1, 6))
      end
    end
  end)

  it("loads whatever else its header has or lacks", function()
    for _, header in ipairs({
      "#?RADIANCE\n\n",
      "#?RGBE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n",
      "#?AUTOPANO\n# " .. ("long "):rep(500) .. "\nGAMMA=1\nFORMAT= 32-bit_rle_rgbe \n\n",
    }) do
      assert.same({ 1, 6, 200, 1 }, texel(load(header .. chart("-Y", "+X")), 1, 6))
    end
  end)

  it("may repeat whole pixels, or hold XYZ", function()
    local texture = load(HEADER .. "-Y 1 +X 260\n\200\0\0\136\1\1\1\2\1\1\1\1\0\200\0\136")
    assert.same({ { 200, 0, 0, 1 }, { 0, 200, 0, 1 } }, { texel(texture, 258), texel(texture, 259) })
    stage.near({ 200, 200, 200 }, texel(load(HEADER:gsub("rgbe", "xyze") .. "-Y 1 +X 1\n\190\200\218\136")), 1)
  end)

  it("keeps a sun that half floats cannot hold, alone or in a cube map", function()
    local sun = models.write("sun.hdr", HEADER .. "-Y 1 +X 1\n\128\64\0\149")
    local sky = models.write("sky.hdr", HEADER .. "-Y 1 +X 1\n\128\64\0\129")
    assert.equal("rgba16f", ms.Texture({ path = sky }).format)
    assert.same({ 2 ^ 20, 2 ^ 19, 0, 1 }, texel(ms.Texture { path = sun }))
    local cube = ms.CubeTexture { sky, sky, sun, sky, sky, sky }
    assert.same({ 2 ^ 20, 2 ^ 19, 0, 1 }, stage.evaluate(N.cubeTexture(cube, N.vec3(0, 1, 0))))
  end)

  it("names what is wrong with it", function()
    for bytes, cause in pairs({
      [HEADER .. "-Y 1 +Y 1\n\0\0\0\0"] = "gives no size",
      [HEADER:gsub("rgbe", "cmyk") .. "-Y 1 +X 1\n\0\0\0\0"] = "FORMAT",
      [HEADER .. "-Y 1 +X 8\n\2\2\0\8\137\0"] = "does not fit",
      [HEADER .. "-Y 1 +X 8\n\2\2\0\9\136\0"] = "not 8 pixels long",
      [HEADER .. "-Y 9999999999 +X 9999999999\n"] = "too large",
    }) do
      local path = models.write("bad.hdr", bytes)
      stage.raises(function()
        ms.Texture { path = path }
      end, "bad.hdr", cause)
    end
  end)

  it("loads or is refused by name, however it is damaged", function()
    local first, last = seeds(300)
    for seed = first, last do
      math.randomseed(seed)
      local ok, result = pcall(load, mutate(HEADER .. chart("+X", "-Y", seed % 2 == 0)))
      assert(ok and result.width > 0 or result:find("picture", 1, true), seed)
    end
  end)
end)
