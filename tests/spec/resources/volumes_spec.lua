local N = require("moonshade.nodes")
local gpu = require("moonshade.resources.gpu")
local ms = require("moonshade")
local stage = require("support.stage")

local evaluate, near, raises = stage.evaluate, stage.near, stage.raises

--- 2x2x2 floats that count from 0, along x first.
local function counting(slices, fields)
  fields = fields or {}
  fields.width, fields.height, fields[slices], fields.format = 2, 2, 2, "r32f"
  fields.data = { 0, 1, 2, 3, 4, 5, 6, 7 }
  return ms.Texture(fields)
end

local function at(volume, u, v, w)
  return evaluate(N.texture3D(volume, N.uniform({ u, v, w })))[1]
end

local function grey(slices, value)
  return ms.Texture { width = 1, height = 1, [slices] = 2, format = "r32f", data = { 0, value } }
end

describe("a 3D texture", function()
  before_each(stage.reset)

  it("is filtered along every axis, or gives the nearest texel", function()
    local volume = counting("depth")
    near({ 1, 6, 2, 3.5 }, {
      at(volume, 0.75, 0.25, 0.25),
      at(volume, 0.25, 0.75, 0.75),
      at(volume, 0.25, 0.25, 0.5),
      evaluate(N.texture3D(volume))[1],
    })
    volume.filter = "nearest"
    assert.equal(4, at(volume, 0.25, 0.25, 0.55))
  end)

  it("wraps each axis on its own", function()
    local volume = counting("depth", { wrap = "repeat" })
    near({ 0 }, { at(volume, 1.25, 1.25, 1.25) })
    volume.wrap = { "clamp", "clamp", "repeat" }
    near({ 3 }, { at(volume, 1.25, 1.25, 1.25) })
    volume.wrap = { "repeat", "repeat" }
    near({ 4 }, { at(volume, 1.25, 1.25, 1.25) })
  end)

  it("has levels, a size and texels to load", function()
    local node = N.texture3D(counting("depth"), N.vec3(0.1))
    near({ 3.5 }, evaluate(node:level(1)))
    near({ 2, 2, 2, 1 }, evaluate(N.vec4(N.vec3(node:size()), N.float(node:size(1).z))))
    near({ 5 }, evaluate(node:load(N.ivec3(1, 0, 1))))
    near({ 6 }, evaluate(N.textureLoad(node.value, N.ivec3(-3, 9, 9))))
  end)

  it("decodes sRGB bytes, and averages its levels in linear light", function()
    local volume = ms.Texture { width = 1, height = 1, depth = 2, data = { 0, 128, 0, 255, 255, 128, 0, 255 } }
    near({ 0.5, 0.216 }, evaluate(N.texture3D(volume):level(1)))
    volume.colorSpace = "linear"
    near({ 0.5, 0.502 }, evaluate(N.texture3D(volume):level(1)))
  end)

  it("is sampled in the vertex stage", function()
    local shift = N.texture3D(grey("depth", 1), N.vec3(0.9)).r
    local scene = ms.Scene { stage.quad({ positionNode = N.positionLocal + N.vec3(shift, 0, 0) }) }
    near({ 1, 1, 1 }, stage.colorAt(scene, 1, 0))
  end)
end)

describe("an array texture", function()
  before_each(stage.reset)

  it("gives one layer, never a mix, and the nearest to one outside", function()
    local layer = N.uniform(0)
    local node = N.texture(counting("layers"), N.vec2(0.75, 0.25))
    near({ 1 }, evaluate(node))
    for given, expected in pairs({ [0.9] = 1, [1] = 5, [7] = 5, [-2] = 1 }) do
      layer.value = given
      near({ expected }, evaluate(node:depth(layer)))
    end
  end)

  it("has levels for each layer, a size and texels to load", function()
    local node = N.texture(counting("layers"))
    near({ 5.5 }, evaluate(node:depth(1):level(1)))
    near({ 1, 1, 2 }, evaluate(N.vec4(N.vec3(node:size(1)), 1)))
    near({ 6 }, evaluate(node:depth(1):load(N.ivec2(0, 1))))
    near({ 7 }, evaluate(N.textureLoad(node.value, N.ivec2(1, 1)):depth(5)))
  end)

  it("is moved by its own offset", function()
    local layers = counting("layers", { offset = { 0.25, -0.25 }, filter = "nearest" })
    near({ 5 }, evaluate(N.texture(layers):depth(1)))
  end)

  it("gives each instance its layer", function()
    local material = ms.BasicMaterial { colorNode = N.texture(grey("layers", 1)):depth(N.instanceIndex).rgb }
    local mesh = ms.InstancedMesh { geometry = ms.PlaneGeometry {}, material = material, count = 2 }
    mesh:setTransformAt(2, { position = { 1, 0, 0 } })
    local scene = ms.Scene { mesh }
    near({ 0, 1 }, { stage.colorAt(scene, 0, 0)[1], stage.colorAt(scene, 1, 0)[1] })
  end)
end)

for slices, case in pairs({
  depth = {
    type = "texture3D",
    glsl = "sampler3D",
    far = "vec3(0.9)",
    sample = function(texture)
      return N.texture3D(texture, N.vec3(0.9))
    end,
  },
  layers = {
    type = "arrayTexture",
    glsl = "sampler2DArray",
    far = "vec3(1.0)",
    sample = function(texture)
      return N.texture(texture):depth(1)
    end,
  },
}) do
  describe("a texture with " .. slices, function()
    before_each(stage.reset)

    it("is replaced through its node with no new program", function()
      local node = case.sample(grey(slices, 0.25))
      local row = stage.row({ ms.BasicMaterial { colorNode = node.rgb } })
      near({ 0.25 }, row:color(1))
      local builds = stage.growth("builds", function()
        node.value = grey(slices, 0.75)
        near({ 0.75 }, row:color(1))
      end)
      assert.equal(0, builds)
      raises(function()
        node.value = stage.solid(0, 0, 0)
      end, "got a 2D Texture")
    end)

    it("is a property of an effect, white until it is set", function()
      local function nodes(p)
        return { color = case.sample(p.cells).rgb }
      end
      local properties = { cells = { type = case.type } }
      local effect = ms.Effect { properties = properties, techniques = { { passes = { { nodes = nodes } } } } }
      local material = ms.Material { effect = effect }
      local row = stage.row({ material })
      near({ 1, 1, 1 }, row:color(1))
      material.cells = grey(slices, 0.5)
      near({ 0.5, 0, 0 }, row:color(1))
      raises(function()
        material.cells = stage.solid(0, 0, 0)
      end, "'cells'", "got a 2D Texture")
    end)

    it("is a property of a built-in material, which instances override", function()
      local colorNode = case.sample(N.property("cells", case.type)).rgb
      local material = ms.BasicMaterial { properties = { cells = grey(slices, 0.25) }, colorNode = colorNode }
      local left, right = stage.quad(material), stage.quad(material, { position = { 1, 0, 0 } })
      right:getMaterialInstance().cells = grey(slices, 0.75)
      local scene = ms.Scene { left, right }
      near({ 0.25, 0.75 }, { stage.colorAt(scene, 0, 0)[1], stage.colorAt(scene, 1, 0)[1] })
    end)

    it("is a sampler in GLSL", function()
      local material = ms.ShaderMaterial {
        fragmentShader = ("uniform %s cells; void main() { gl_FragColor = texture(cells, %s); }"):format(
          case.glsl,
          case.far
        ),
        uniforms = { cells = grey(slices, 0.5) },
      }
      near({ 0.5, 0, 0 }, stage.row({ material }):color(1))
      local read = N.glslFn(("vec4 far(%s cells) { return texture(cells, %s); }"):format(case.glsl, case.far))
      near({ 0.25 }, evaluate(read(grey(slices, 0.25))))
      raises(function()
        read(stage.solid(0, 0, 0))
      end, "'cells'", "got a 2D Texture")
    end)

    it("is cloned, resized and disposed", function()
      local texture = grey(slices, 0.5)
      local copy = texture:clone()
      texture[slices] = 3
      texture.data = { 0, 0.25, 0.25 }
      assert.same({ 3, 2 }, { texture[slices], copy[slices] })
      near({ 0.25, 0.5 }, { evaluate(case.sample(texture))[1], evaluate(case.sample(copy))[1] })
      local node = case.sample(copy)
      copy:dispose()
      raises(function()
        ms.renderer:render(node)
      end, "disposed")
    end)

    it("is refused where a picture is needed", function()
      local texture, scene = grey(slices, 1), ms.Scene {}
      local got = slices == "depth" and "got a 3D Texture" or "got an array Texture"
      for owner, keys in pairs({ [scene] = "background environment", [ms.StandardMaterial {}] = "map envMap" }) do
        for key in keys:gmatch("%S+") do
          raises(function()
            owner[key] = texture
          end, key, got)
        end
      end
      for _, name in ipairs({ "cubeTexture", "pmremTexture", slices == "depth" and "texture" or "texture3D" }) do
        raises(function()
          N[name](texture)
        end, got)
      end
      raises(function()
        ms.CubeTexture { texture, texture, texture, texture, texture, texture }
      end, "CubeTexture.faces")
    end)

    it("refuses a size past the driver's limit, and keeps its texels", function()
      local limit = gpu.info()[slices == "depth" and "max_volume_size" or "max_layers"]
      local texture = grey(slices, 0.5)
      raises(function()
        ms.Texture { width = 1, height = 1, [slices] = limit + 1 }
      end, "limit is " .. limit)
      raises(function()
        texture[slices] = limit + 1
      end, "limit is " .. limit)
      raises(function()
        ms.Texture { width = limit, height = limit, [slices] = limit }
      end, "no memory")
      near({ 0.5 }, evaluate(case.sample(texture)))
    end)

    it("says what is wrong with its fields", function()
      raises(function()
        ms.Texture { width = 2, height = 1, [slices] = 2, data = { 1, 2, 3, 4 } }
      end, "4 numbers", "2x1x2 RGBA pixels take 16")
      raises(function()
        ms.Texture { width = 1, height = 1, [slices] = 0 }
      end, "Texture." .. slices)
      raises(function()
        ms.Texture { width = 1, height = 1, depth = 2, layers = 2 }
      end, "not both")
      raises(function()
        ms.Texture { path = "a.png", [slices] = 2 }
      end, "cannot be read from a file")
      raises(function()
        stage.solid(0, 0, 0)[slices] = 2
      end, "a 2D Texture cannot become")
      raises(function()
        N.texture(stage.solid(0, 0, 0)):depth(1)
      end, "samples a 2D Texture")
    end)
  end)
end

describe("a format of one or two channels", function()
  before_each(stage.reset)

  local CHANNELS = { r8 = 1, r16f = 1, r32f = 1, rg16f = 2, rg32f = 2 }

  it("holds rows of any length, and is sampled with zeros and an alpha of 1", function()
    for format, channels in pairs(CHANNELS) do
      local data, unit = {}, format == "r8" and 255 or 1
      for i = 1, 6 * channels do
        data[i] = i * 20
      end
      local texture = ms.Texture { width = 3, height = 2, format = format, data = data }
      local red, green = data[4 * channels + 1] / unit, channels == 2 and data[10] or 0
      near({ red, green, 0, 1 }, evaluate(N.textureLoad(texture, N.ivec2(1, 1))), 1e-4)
    end
  end)

  it("is decoded if it is r8 and says that it is sRGB", function()
    local texture = ms.Texture { width = 1, height = 1, format = "r8", data = "\128", colorSpace = "srgb" }
    near({ 0.216, 0, 0, 1 }, evaluate(N.texture(texture)), 1e-3)
  end)

  it("is drawn into by a target, which reads back those channels", function()
    for format, channels in pairs(CHANNELS) do
      local target = ms.RenderTarget { width = 3, height = 2, format = format }
      ms.renderer:render(N.vec4(N.uv(), 0.5, 1), target)
      local numbers = target:read()
      assert.equal(6 * channels, #numbers)
      near({ 5 / 6 }, { numbers[5 * channels + 1] / (format == "r8" and 255 or 1) })
      near({ channels == 2 and 0.75 or 5 / 6 }, { numbers[#numbers] / (format == "r8" and 255 or 1) })
    end
  end)

  it("takes more light from a scene than half floats hold, if its floats are full ones", function()
    local scene = ms.Scene { stage.quad({ colorNode = N.vec3(1e6) }) }
    for format, expected in pairs({ r32f = 1e6, rg32f = 1e6, r16f = 65504 }) do
      local target = ms.RenderTarget { format = format }
      ms.renderer:render(scene, stage.camera(), target)
      assert.equal(expected, target:read()[1])
    end
  end)

  it("is drawn into by an rtt", function()
    for format, channels in pairs(CHANNELS) do
      near({ 0.2, channels == 2 and 0.4 or 0, 0, 1 }, evaluate(N.rtt(N.vec4(0.2, 0.4, 0.6, 0.8), { format = format })))
    end
  end)
end)
