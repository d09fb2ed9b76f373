local N = require("moonshade.nodes")
local ms = require("moonshade")
local stage = require("support.stage")

local function sun(fields)
  fields.intensity, fields.position = math.pi, { 0, 0, 5 }
  return ms.DirectionalLight(fields)
end

--- The mean of the frame's red channel, and how many levels it has.
local function reds()
  local sum, seen, levels = 0, {}, 0
  for y = 0, stage.HEIGHT - 1 do
    for x = 0, stage.WIDTH - 1 do
      local red = ms.renderer:readPixel(x, y)
      sum, levels, seen[red] = sum + red, levels + (seen[red] and 0 or 1), true
    end
  end
  return sum / 255 / (stage.WIDTH * stage.HEIGHT), levels
end

describe("a material's settings", function()
  before_each(stage.reset)

  it("hide it and show it again with no new program", function()
    local material = ms.BasicMaterial { visible = false }
    local row = stage.row { material }
    stage.near({ 0, 0, 0 }, row:color(1))
    assert.equal(0, ms.renderer.info.drawCalls)
    local links = stage.growth("links", function()
      material.visible = true
      stage.near({ 1, 1, 1 }, row:color(1))
    end)
    assert.equal(0, links)
  end)

  it("draw the share of pixels that alpha gives, under alphaHash", function()
    local material = ms.BasicMaterial { alphaHash = true }
    local row = stage.row { material }
    for _, opacity in ipairs({ 0, 0.25, 0.75, 1 }) do
      material.opacity = opacity
      row:draw()
      local mean, levels = reds()
      assert.near(opacity, mean, 0.05)
      assert.is_true(levels <= 2)
    end
  end)

  it("mix two levels for a shade between them, with dithering", function()
    ms.renderer.outputColorSpace = "srgb"
    local shade = 128.4 / 255
    stage.row({ ms.BasicMaterial { color = { ((shade + 0.055) / 1.055) ^ 2.4, 0, 0 }, dithering = true } }):draw()
    local mean, levels = reds()
    assert.near(shade, mean, 0.3 / 255)
    assert.equal(2, levels)
  end)

  it("give outputNode the shaded colour and the unlit one", function()
    local outputNode = N.vec4(N.output.r, N.diffuseColor.r, 0, 1)
    local row = stage.row { ms.LambertMaterial { color = { 0.5, 0, 0 }, outputNode = outputNode } }
    row.scene:add(sun { color = { 0.5, 0.5, 0.5 } })
    stage.near({ 0.25, 0.5, 0 }, row:color(1))
  end)

  it("add emissiveNode to an unlit colour", function()
    local row = stage.row { ms.BasicMaterial { color = "red", emissiveNode = N.vec3(0, 0.5, 0) } }
    stage.near({ 1, 0.5, 0 }, row:color(1))
  end)

  it("tie reflectivity to ior", function()
    assert.near(7 / 3, ms.PhysicalMaterial({ reflectivity = 1 }).ior, 1e-6)
    assert.near(0.5, ms.PhysicalMaterial({}).reflectivity, 1e-6)
  end)

  it("keep a wireframe's width, which changes nothing", function()
    local wide = ms.BasicMaterial { wireframeLinewidth = 3 }
    assert.equal(3, wide.wireframeLinewidth)
    assert.equal(ms.BasicMaterial({}).hash, wide.hash)
  end)

  it("take an envMap through setProperty, like any other map", function()
    local material, green = ms.BasicMaterial {}, stage.solid(0, 255, 0)
    material:setProperty("envMap", green)
    assert.equal(green, material:getProperty("envMap"))
    stage.near({ 0, 1, 0 }, stage.row({ material }):color(1))
  end)

  it("say how to load a file that is named in place of a map", function()
    stage.raises(function()
      ms.BasicMaterial { map = "wall.png" }
    end, 'ms.Texture{ path = "wall.png" }')
  end)
end)

describe("a Gouraud material", function()
  before_each(stage.reset)

  it("shows a shadow that falls between its vertices", function()
    local wall = stage.quad(ms.GouraudMaterial {}, { scale = 4, receiveShadow = true })
    local caster = stage.quad({ colorWrite = false, depthWrite = false }, { position = { 0, 0, 1 }, castShadow = true })
    caster.material.side = "double"
    local scene = ms.Scene { wall, caster, sun { castShadow = true } }
    stage.near({ 0, 0, 0 }, stage.colorAt(scene))
    stage.near({ 1, 1, 1 }, stage.colorAt(scene, 1.5))
  end)

  it("takes a context's shadow that is read from the screen", function()
    local light = sun {}
    local row = stage.row { ms.GouraudMaterial { contextNode = N.builtinShadowContext(N.screenUV.x, light) } }
    row.scene:add(light)
    stage.near({ 0.25 }, row:color(1, 0.25), 0.02)
  end)
end)
