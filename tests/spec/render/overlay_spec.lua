local N = require("moonshade.nodes")
local ms = require("moonshade")
local stage = require("support.stage")

local renderer = ms.renderer
local RED, GREEN, BLUE, WHITE = { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { 1, 1, 1 }

local function square(look, side, fields)
  fields.geometry = ms.PlaneGeometry { width = side, height = side }
  return stage.quad(look, fields)
end

local function overBlue(overlay)
  renderer:render(ms.Scene { background = "blue" }, stage.camera())
  renderer:render(overlay)
end

describe("an overlay", function()
  before_each(stage.reset)
  after_each(function()
    renderer.pixelRatio = nil
  end)

  it("is laid out from the top-left, with y down, over the frame", function()
    local line = ms.Line { geometry = ms.Geometry { position = { 20, 12.5, 0, 40, 12.5, 0 } } }
    overBlue(ms.Overlay { square({ color = "red" }, 4, { position = { 4, 2, 0 } }), line })
    stage.near(RED, stage.pixel(2, 0))
    stage.near(RED, stage.pixel(5, 3))
    stage.near(BLUE, stage.pixel(6, 3))
    stage.near(BLUE, stage.pixel(5, 4))
    stage.near(WHITE, stage.pixel(30, 12))
  end)

  it("shows colours as written, and leaves every other pixel as it was", function()
    renderer.toneMapping, renderer.outputColorSpace, renderer.samples = "aces", "srgb", 4
    renderer:render(N.vec4(N.screenUV * 2, N.screenUV.x ^ 4, 1))
    local before = stage.snapshot()
    renderer:render(ms.Overlay {})
    assert.equal(before, stage.snapshot())
    renderer:render(ms.Overlay { square({ color = "#ff8020" }, 8, {}) })
    assert.same({ 255, 128, 32, 255 }, { renderer:readPixel(1, 1) })
  end)

  it("is drawn in the order of its tree, whatever the depth and the blending", function()
    local glass = square({ color = "red", transparent = true, opacity = 0.5 }, 16, { position = { 0, 0, 500 } })
    local solid = square({ color = "lime" }, 8, { position = { 0, 0, -500 } })
    local overlay = ms.Overlay { ms.Group { glass }, solid }
    overBlue(overlay)
    stage.near(GREEN, stage.pixel(1, 1))
    stage.near({ 0.5, 0, 0.5 }, stage.pixel(6, 6))
    glass.renderOrder = 1
    overBlue(overlay)
    stage.near({ 0.5, 0.5, 0 }, stage.pixel(1, 1))
  end)

  it("has textures upright on meshes, sprites and GLSL", function()
    local redOverGreen = N.mix(N.vec3(0, 1, 0), N.vec3(1, 0, 0), N.step(0.5, N.uv().y))
    local glsl = ms.ShaderMaterial {
      vertexShader = [[out float v;
        void main() { v = uv.y; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1); }]],
      fragmentShader = "in float v; void main() { gl_FragColor = v > 0.5 ? vec4(1, 0, 0, 1) : vec4(0, 1, 0, 1); }",
    }
    overBlue(ms.Overlay {
      square({ colorNode = redOverGreen }, 8, { position = { 8, 8, 0 } }),
      ms.Sprite { material = ms.SpriteMaterial { colorNode = redOverGreen }, scale = 8, position = { 24, 8, 0 } },
      square(glsl, 8, { position = { 40, 8, 0 } }),
    })
    for x = 8, 40, 16 do
      stage.near(RED, stage.pixel(x, 5))
      stage.near(GREEN, stage.pixel(x, 10))
    end
  end)

  it("keeps a pinned child at its fraction of the frame, at any size and pixel ratio", function()
    local corner = square({ color = "red" }, 4, { pin = { 1, 1 }, position = { -2, -2, 0 } })
    local overlay = ms.Overlay { corner }
    for _, case in ipairs({ { 64, 16, 1 }, { 40, 30, 1 }, { 40, 30, 2.5 } }) do
      local width, height, ratio = unpack(case)
      renderer:setSize(width, height)
      renderer.pixelRatio = ratio
      overBlue(overlay)
      stage.near(RED, stage.pixel(width - 1, height - 1))
      stage.near(RED, stage.pixel(width - 4 * ratio, height - 4 * ratio))
      stage.near(BLUE, stage.pixel(width - 4 * ratio - 1, height - 1))
      stage.near({ width / ratio, height / ratio }, overlay.size)
    end
    stage.near({ -2, -2 }, corner.position)
    corner.pin, corner.position = nil, { 2, 2, 0 }
    overBlue(overlay)
    stage.near(RED, stage.pixel(0, 0))
  end)

  it("lets go of a pinned object that moves to a scene", function()
    local quad = stage.quad({ color = "red" }, { pin = { 1, 1 } })
    overBlue(ms.Overlay { quad })
    stage.near(RED, stage.colorAt(ms.Scene { quad }))
  end)

  it("draws alike children in one call", function()
    local overlay, geometry = ms.Overlay {}, ms.PlaneGeometry {}
    for i = 1, 100 do
      overlay:add(stage.quad({ color = { i / 100, 0, 0 } }, { geometry = geometry, position = { i, 0, 0 } }))
    end
    overBlue(overlay)
    assert.equal(1, renderer.info.drawCalls)
  end)

  it("keeps a transparent frame's alpha", function()
    renderer.transparent = true
    renderer:render(ms.Scene {}, stage.camera())
    renderer:render(ms.Overlay { square({ color = "red", transparent = true, opacity = 0.5 }, 8, {}) })
    stage.near({ 1, 0, 0, 0.5 }, stage.pixel(1, 1))
    assert.equal(0, stage.pixel(20, 8)[4])
  end)

  it("stays under a scene that is drawn over it", function()
    local scene = ms.Scene { stage.quad({ color = "lime", transparent = true }) }
    renderer:render(scene, stage.camera())
    renderer:render(ms.Overlay { square({ color = "red" }, 8, {}) })
    renderer:render(scene, stage.camera(), { clear = false })
    stage.near(RED, stage.pixel(1, 1))
  end)

  it("shows a pass, and what lies behind it", function()
    local map = N.pass(ms.Scene { background = "lime" }, stage.camera())
    overBlue(ms.Overlay {
      square({ colorNode = map }, 8, {}),
      square({ colorNode = N.viewportSharedTexture().bgr }, 8, { position = { 30, 8, 0 } }),
    })
    stage.near(GREEN, stage.pixel(1, 1))
    stage.near(RED, stage.pixel(30, 8))
  end)

  it("is drawn into a target, whose pixels are its points", function()
    local target = ms.RenderTarget { width = 2, height = 1, format = "rgba32f" }
    renderer.pixelRatio = 3
    renderer:render(N.vec4(0, 0, 1, 1), target)
    renderer:render(ms.Overlay { square({ color = "red" }, 2, { pin = { 1, 0 } }) }, target)
    stage.near({ 0, 0, 1, 1, 1, 0, 0, 1 }, target:read())
  end)

  it("is picked at its topmost object, in frame pixels", function()
    renderer.pixelRatio = 2
    local under = square({}, 8, { pin = { 1, 0 }, position = { -4, 4, 9 } })
    local over = square({}, 4, { pin = { 1, 0 }, position = { -2, 2, -9 } })
    local path = ms.Geometry { position = { 0, 2, 0, 10, 2, 0 } }
    local line = ms.Line { geometry = path, material = ms.LineMaterial { linewidth = 10 } }
    local overlay = ms.Overlay { under, ms.Group { over }, line }
    assert.equal(over, renderer:raycast(overlay, 62, 2).object)
    assert.equal(under, renderer:raycast(overlay, 50, 14).object)
    stage.near({ 0.125, 0.125 }, renderer:raycast(overlay, 50, 14).uv)
    assert.equal(line, renderer:raycast(overlay, 10, 13).object)
    assert.is_nil(renderer:raycast(overlay, 40, 8))
    under.renderOrder = 1
    assert.equal(under, renderer:raycast(overlay, 62, 2).object)
    under.visible = false
    assert.equal(over, renderer:raycast(overlay, 62, 2).object)
  end)

  it("refuses a parent, a camera and a bad ratio", function()
    stage.raises(function()
      ms.Scene { ms.Overlay {} }
    end, "an overlay is drawn by itself")
    stage.raises(function()
      renderer:render(ms.Overlay {}, stage.camera())
    end, "overlay")
    stage.raises(function()
      renderer.pixelRatio = 0
    end, "pixelRatio")
  end)
end)
