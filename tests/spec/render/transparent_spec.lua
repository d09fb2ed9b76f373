local N = require("moonshade.nodes")
local flattening = require("moonshade.render.flattening")
local ms = require("moonshade")
local native = require("moonshade.native")
local pictures = require("support.pictures")
local shell = require("support.shell")
local stage = require("support.stage")

local renderer = ms.renderer

--- Draws an opaque and a transparent frame, and compares the second over black with the first.
local function assertFlattensToOpaque(...)
  renderer.transparent = false
  renderer:render(...)
  local opaque = stage.snapshot()
  renderer.transparent = true
  renderer:render(...)
  local clear = stage.snapshot()
  for i = 1, #clear, 4 do
    local r, g, b, a = clear:byte(i, i + 3)
    stage.near({ opaque:byte(i, i + 2) }, { r * a / 255, g * a / 255, b * a / 255 }, 2)
  end
end

local function glowing(color, fields)
  fields = fields or { blending = "additive" }
  fields.color, fields.transparent, fields.depthTest = color, true, false
  return stage.quad(fields)
end

describe("a transparent frame", function()
  before_each(function()
    stage.reset()
    renderer.transparent = true
  end)
  teardown(stage.reset)

  it("gives added light as much alpha as it is bright, directly, through a pass and through a target", function()
    local target = ms.RenderTarget { width = stage.WIDTH, height = stage.HEIGHT }
    for _, blending in ipairs({
      { blending = "additive" },
      { blending = "additive", premultipliedAlpha = true },
      { blend = { "src_alpha", "one" } },
      { blend = { "src_alpha", "one", "add", "src_alpha", "one" } },
      { blend = { "one", "one_minus_src_color" } },
    }) do
      for color, expected in pairs({ black = { 0, 0, 0, 0 }, [{ 0.4, 0.2, 0 }] = { 1, 0.5, 0, 0.4 } }) do
        local scene = ms.Scene { glowing(color, blending) }
        stage.near(expected, stage.colorAt(scene))
        renderer:render(scene, stage.camera(), target)
        for _, output in ipairs({ N.pass(scene, stage.camera()), N.texture(target.texture) }) do
          renderer:render(output)
          stage.near(expected, stage.pixel(32, 8))
        end
      end
    end
  end)

  it("keeps the cover of what lies under added light", function()
    local glass = glowing({ 0, 0, 1 }, { opacity = 0.5, blend = { "src_alpha", "one_minus_src_alpha" } })
    local light = glowing({ 0.25, 0, 0 })
    light.renderOrder = 1
    stage.near({ 0.5, 0, 1, 0.5 }, stage.colorAt(ms.Scene { glass, light }))
    stage.near({ 0.25, 0, 0, 1 }, stage.colorAt(ms.Scene { stage.quad({ color = "black" }), light }))
  end)

  it("follows a blend's own factors for alpha", function()
    stage.near(
      { 0, 0, 0, 1 },
      stage.colorAt(ms.Scene { glowing("black", { blend = { "one", "one", "add", "one", "zero" } }) })
    )
  end)

  it("looks like the opaque frame over black, in every blending mode", function()
    for blending in ("none normal additive subtractive multiply"):gmatch("%S+") do
      local wall = stage.quad({ color = "gray" }, { position = { 0.5, 0, -1 } })
      local scene = ms.Scene { wall, glowing({ 3, 0.4, 0.1 }, { blending = blending, opacity = 0.5 }) }
      assertFlattensToOpaque(scene, stage.camera())
    end
  end)

  it("keeps the colour and strength of a bloom, under any curve and encoding", function()
    local pass = N.pass(ms.Scene { stage.quad({ color = { 6, 1, 0.2 } }, { scale = 0.25 }) }, stage.camera())
    local output = pass + N.bloom(pass, 0.3)
    for _, curve in ipairs({ "none", "aces", "agx" }) do
      for _, space in ipairs({ "linear", "srgb" }) do
        renderer.toneMapping, renderer.outputColorSpace, renderer.samples = curve, space, 4
        assertFlattensToOpaque(output)
        assert.is_true(stage.pixel(1, 1)[4] < stage.pixel(26, 8)[4] and stage.pixel(26, 8)[4] < 1)
      end
    end
  end)

  it("keeps the light of a blur, and blurs the outline of what is out of focus", function()
    local scene = ms.Scene { stage.quad({ color = { 6, 1, 0.2 } }) }
    local pass = N.pass(scene, stage.camera())
    assertFlattensToOpaque(N.gaussianBlur(pass))
    local unfocused = N.dof(pass, nil, 50, 1, 4)
    assertFlattensToOpaque(unfocused)
    scene.children[1].material.color = "black"
    renderer:render(unfocused)
    assert.is_true(stage.pixel(41, 8)[4] > 0.1 and stage.pixel(41, 8)[4] < 0.9)
  end)

  it("lets an output's own alpha cut light away", function()
    local pass = N.pass(ms.Scene { background = "white" }, stage.camera())
    for _, output in ipairs({ N.texture(stage.solid(255, 255, 255, 0)), N.vec4(pass.rgb, N.uniform(0)) }) do
      renderer:render(output)
      assert.equal(0, stage.pixel(32, 8)[4])
    end
  end)

  it("is laid over black where there is no alpha", function()
    local folder = shell.folder()
    finally(function()
      folder:remove()
    end)
    stage.colorAt(ms.Scene { glowing({ 0.2, 0.2, 0.2 }) })
    local shown = require("ffi").new("uint8_t[4]")
    local flattened = flattening.target(renderer._frame, renderer._display)
    native.check(native.C.ms_target_read(flattened, 32, 8, 1, 1, false, shown))
    assert.equal(51, shown[0])
    renderer:save(folder.path .. "/saved.jpg")
    stage.near({ 51, 51, 51 }, pictures.read(folder.path .. "/saved.jpg").at(32, 8), 2)
    folder:write(
      "glow.lua",
      [[local ms = require("moonshade")
      ms.renderer.transparent, ms.renderer.outputColorSpace = true, "linear"
      local material = ms.BasicMaterial { color = { 0.2, 0.2, 0.2 }, blending = "additive" }
      return { scene = ms.Scene { ms.Mesh { geometry = ms.BoxGeometry {}, material = material } } }]]
    )
    for name, expected in pairs({ ["a.png"] = { 255, 255, 255, 51 }, ["a.jpg"] = { 51, 51, 51 } }) do
      folder:moonshade("render", "glow.lua", "-o", name, "--size", "64x64")
      stage.near(expected, pictures.read(folder.path .. "/" .. name).at(32, 32), 2)
    end
  end)
end)
