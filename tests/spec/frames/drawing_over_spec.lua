local N = require("moonshade.nodes")
local ms = require("moonshade")
local stage = require("support.stage")

local near, pixel, quad, renderer = stage.near, stage.pixel, stage.quad, ms.renderer

local function layer(look, x, z, width)
  return ms.Scene { quad(look, { position = { x, 0, z }, scale = { width or 2, 1, 1 } }) }
end

--- Draws red at the left, and then green that overlaps it from behind. Gives the colours of red alone, of both, of
--- green alone, and of neither.
local function overlap(clear, target, green)
  local camera = stage.camera()
  renderer:render(layer({ color = { 0.5, 0, 0 } }, -1, 1), camera, target)
  renderer:render(layer(green or { color = { 0, 0.5, 0 } }, 0, 0), camera, { target = target, clear = clear })
  if target then
    renderer:render(N.texture(target.texture))
  end
  return { pixel(8, 8), pixel(24, 8), pixel(40, 8), pixel(56, 8) }
end

local function allNear(expected, actual)
  for i, color in ipairs(expected) do
    near(color, actual[i], 0.005)
  end
end

local SETTINGS = {
  ["the frame"] = {},
  ["a frame with samples"] = { samples = 4 },
  ["a frame in sRGB"] = { outputColorSpace = "srgb", samples = 4 },
  ["a tone-mapped frame"] = { toneMapping = "aces", outputColorSpace = "srgb", samples = 4 },
  ["a transparent frame"] = { transparent = true, toneMapping = "reinhard" },
}

describe("drawing over", function()
  before_each(stage.reset)

  for name, settings in pairs(SETTINGS) do
    for _, samples in ipairs({ false, 1, 4 }) do
      it(("keeps what `clear` leaves of %s%s"):format(samples and samples .. " samples for " or "", name), function()
        for key, value in pairs(settings) do
          renderer[key] = value
        end
        local target = samples and ms.RenderTarget { width = 64, height = 16, samples = samples } or nil
        local red = stage.colorAt(layer({ color = { 0.5, 0, 0 } }, 0, 0))
        local cleared = overlap(true, target)
        local green, empty = cleared[3], cleared[4]
        allNear({ empty, green, green, empty }, cleared)
        allNear({ red, green, green, empty }, overlap("depth", target))
        allNear({ red, red, green, empty }, overlap(false, target))
      end)
    end

    it("blends as one scene would in " .. name, function()
      for key, value in pairs(settings) do
        renderer[key] = value
      end
      local veil = { color = { 0, 0.5, 0 }, transparent = true, opacity = 0.5 }
      local drawn, both = overlap("depth", nil, veil), layer({ color = { 0.5, 0, 0 } }, -1, -1)
      both:add(layer(veil, 0, 0).children[1])
      for i, x in ipairs({ -1.5, -0.5, 0.5, 1.5 }) do
        near(stage.colorAt(both, x), drawn[i])
      end
    end)

    it("leaves a node's picture as it was around the objects, in " .. name, function()
      for key, value in pairs(settings) do
        renderer[key] = value
      end
      local scene = layer({ color = { 0, 2, 0 } }, 0, 0)
      local green = stage.colorAt(scene)
      renderer:render(N.vec4(3, 0.2, 0.1, 0.5))
      local before = pixel(2, 8)
      for _ = 1, 3 do
        renderer:render(scene, stage.camera(), { clear = false })
        near(before, pixel(2, 8))
        near(green, pixel(32, 8))
      end
    end)
  end

  it("keeps an inset that another camera drew, and draws a scene's own background", function()
    renderer.toneMapping = "linear"
    local inset = stage.camera()
    inset.viewport = { 0, 0, 0.25, 1 }
    renderer:render(ms.Scene { background = "red" }, stage.camera())
    renderer:render(ms.Scene { background = "blue" }, inset, { clear = false })
    renderer:render(layer({ color = "lime" }, 0, 0, 1), stage.camera(), { clear = "depth" })
    assert.same({ { 0, 0, 1, 1 }, { 0, 1, 0, 1 }, { 1, 0, 0, 1 } }, { pixel(4, 8), pixel(32, 8), pixel(60, 8) })
  end)

  it("is what lies behind the next scene's surfaces", function()
    local gap = N.viewportLinearDepth:lessThan(0.5):select(1, 0)
    near({ 0, 1, 0.5 }, overlap("depth", nil, { colorNode = N.viewportSharedTexture().bgr + N.vec3(0, 1 - gap, 0) })[2])
  end)

  it("builds up over frames, and starts from black at a new size", function()
    local scene = layer({ color = { 0.1, 0, 0 }, blending = "additive", transparent = true }, 0, 0)
    renderer:render(ms.Scene { background = "blue" }, stage.camera())
    renderer:setSize(32, 8)
    for _ = 1, 5 do
      renderer:render(scene, stage.camera(), { clear = false })
    end
    near({ 0.5, 0, 0 }, pixel(16, 4))
  end)

  it("refuses options that it does not know", function()
    stage.raises(function()
      renderer:render(ms.Scene {}, stage.camera(), { clear = "color" })
    end, '"depth"')
    stage.raises(function()
      renderer:render(ms.Scene {}, stage.camera(), { claer = false })
    end, "clear")
  end)
end)
