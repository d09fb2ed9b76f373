local N = require("moonshade.nodes")
local Texture = require("moonshade.resources.texture")
local ffi = require("ffi")
local ms = require("moonshade")
local shell = require("support.shell")
local stage = require("support.stage")

local evaluate, near, raises = stage.evaluate, stage.near, stage.raises

local RED, GREEN = { 255, 0, 0, 255 }, { 0, 255, 0, 255 }
local ONE_TEXEL = { width = 1, height = 1 }

local function texel(texture, x, y)
  return evaluate(N.textureLoad(texture, N.ivec2(x, y)))
end

describe("writing into a texture", function()
  before_each(stage.reset)

  it("agrees with a list that gets the same random boxes", function()
    math.randomseed(12)
    for _, slices in ipairs({ "depth", "layers" }) do
      for format, channels in pairs({ r8 = 1, rgba8 = 4, rg16f = 2, r32f = 1 }) do
        local texture, model = ms.Texture { width = 5, height = 3, [slices] = 4, format = format }, {}
        for i = 1, 5 * 3 * 4 * channels do
          model[i] = 0
        end
        for _ = 1, 10 do
          local x, y, z, data = math.random(0, 4), math.random(0, 2), math.random(0, 3), {}
          local width, height, depth = math.random(5 - x), math.random(3 - y), math.random(4 - z)
          for k = z, z + depth - 1 do
            for j = y, y + height - 1 do
              for i = x * channels + 1, (x + width) * channels do
                data[#data + 1] = math.random(0, 255)
                model[(k * 3 + j) * 5 * channels + i] = data[#data]
              end
            end
          end
          texture:write(data, { x = x, y = y, z = z, width = width, height = height, depth = depth })
          assert.same(model, texture.data)
        end
        assert.same(model, texture:clone().data)
      end
    end
  end)

  it("shows in the next frame, in the smaller levels too", function()
    local texture = ms.Texture { width = 2, height = 2, format = "r32f" }
    local row = stage.row({ ms.BasicMaterial { colorNode = N.texture(texture):level(1).rgb } })
    near({ 0 }, row:color(1))
    texture:write({ 1, 1 }, { y = 1 })
    near({ 0.5 }, row:color(1))
    near({ 0, 1 }, { texel(texture, 0, 0)[1], texel(texture, 0, 1)[1] })
    texture:write({ 1, 1, 1, 1 })
    near({ 1 }, row:color(1))
  end)

  it("leaves the script's list and earlier clones alone, and keeps the form of its data", function()
    local list = { 1, 2 }
    local texture = ms.Texture { width = 2, height = 1, format = "r8", data = list }
    local copy = texture:clone()
    texture:write("\9", { x = 1 })
    assert.same({ { 1, 2 }, { 1, 2 }, { 1, 9 } }, { list, copy.data, texture.data })
    texture.data = "\3\4"
    texture:write({ 5 }, ONE_TEXEL)
    assert.equal("\5\4", texture.data)
    texture.data = ffi.new("uint8_t[2]", 6, 7)
    texture:write({ 8 }, ONE_TEXEL)
    assert.same({ 8, 7 }, { texture.data[0], texture.data[1] })
  end)

  it("is kept by a new format that takes the same numbers", function()
    local texture = ms.Texture { width = 1, height = 1, format = "r16f", data = { 1 } }
    texture:write({ 2 })
    texture.format = "r32f"
    assert.same({ 2, { 2 } }, { texel(texture, 0, 0)[1], texture.data })
  end)

  it("changes one face of a cube, and the light that the cube gives", function()
    local black = stage.solid(0, 0, 0)
    local cube = ms.CubeTexture { black, black, black, black, black, black }
    local scene = ms.Scene { environment = cube, stage.quad(ms.StandardMaterial { metalness = 1, roughness = 0 }) }
    near({ 0, 0, 0 }, stage.colorAt(scene))
    cube:write(GREEN, { z = 4 })
    near({ 0, 1, 0 }, evaluate(N.cubeTexture(cube, N.vec3(0, 0, 1))))
    near({ 0, 0, 0 }, evaluate(N.cubeTexture(cube, N.vec3(0, 0, -1))))
    assert.is_true(stage.colorAt(scene)[2] > 0.5)
  end)

  it("keeps the rest of a file's picture, and stays in clones and cubes", function()
    local folder = shell.folder()
    finally(function()
      folder:remove()
    end)
    local path = folder.path .. "/blue.png"
    ms.renderer:setSize(2, 2)
    ms.renderer:render(N.vec4(0, 0, 1, 1))
    ms.renderer:save(path)
    local texture, other = ms.Texture { path = path }, ms.Texture { path = path }
    texture:write(RED, ONE_TEXEL)
    assert.is_nil(texture.path)
    near({ 1, 0, 0 }, texel(texture:clone(), 0, 0))
    near({ 0, 0, 1 }, texel(texture:clone(), 1, 0))
    near({ 0, 0, 1 }, texel(other, 0, 0))
    local cube = ms.CubeTexture { texture, other, other, other, other, other }
    near({ 0.25, 0, 0.75 }, evaluate(N.cubeTexture(cube, N.vec3(-1, 0, 0))))
  end)

  it("never changes the textures that shared its storage", function()
    local source = ms.Texture { width = 2, height = 1, data = { 0, 0, 255, 255, 0, 0, 255, 255 } }
    local first = Texture.borrowing(source, {})
    local second = first:clone()
    first:write(RED, ONE_TEXEL)
    near({ 1, 0, 0 }, texel(first, 0, 0))
    near({ 0, 0, 1 }, texel(first, 1, 0))
    near({ 0, 0, 1 }, texel(second, 0, 0))
    near({ 0, 0, 1 }, texel(source, 0, 0))
    near({ 1, 0, 0 }, texel(first:clone(), 0, 0))
  end)

  it("reaches a render target that has one sample", function()
    local target = ms.RenderTarget { width = 2, height = 1, format = "r32f" }
    target.texture:write({ 3 }, { x = 1 })
    assert.same({ 0, 3 }, target:read())
    target.samples = 4
    raises(function()
      target.texture:write({ 3, 3 })
    end, "several samples")
  end)

  it("refuses what does not fit, and changes nothing", function()
    local texture = ms.Texture { width = 2, height = 1, format = "r8", data = { 1, 2 } }
    for words, call in pairs({
      ["x is 1 and width is 2, but the texture's width is 2"] = { { 9, 9 }, { x = 1, width = 2 } },
      ["y is 1 and height is 1"] = { { 9, 9 }, { y = 1 } },
      ["z is 1 and depth is 1"] = { { 9, 9 }, { z = 1 } },
      ["region.x must be a whole number"] = { { 9 }, { x = -1 } },
      ["did you mean 'width'"] = { { 9 }, { widht = 1 } },
      ["has 1 numbers, but 2x1 one-channel pixels take 2"] = { { 9 } },
      ["data[2] must be a number from 0 to 255"] = { { 9, 256 } },
      ["data must be a flat list"] = {},
    }) do
      raises(function()
        texture:write(call[1], call[2])
      end, words)
    end
    near({ 1 / 255 }, texel(texture, 0, 0), 1e-5)
    local material = ms.BasicMaterial { properties = { mask = { type = "texture" } } }
    raises(function()
      material.mask:write(RED)
    end, "belongs to moonshade")
  end)
end)
