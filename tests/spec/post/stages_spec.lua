local N = require("moonshade.nodes")
local ms = require("moonshade")
local skies = require("support.skies")
local stage = require("support.stage")

local renderer = ms.renderer

local SIDE = 64

--- Draws a node, and gives a function for a channel (red, unless it is told) of a pixel from the top-left.
local function drawn(node)
  local target = ms.RenderTarget { width = SIDE, height = SIDE, format = "rgba32f" }
  renderer:render(node, target)
  local pixels = target:read()
  return function(x, y, channel)
    return pixels[((SIDE - 1 - y) * SIDE + x) * 4 + (channel or 1)]
  end
end

local function total(red)
  local sum = 0
  for i = 0, SIDE * SIDE - 1 do
    sum = sum + red(i % SIDE, math.floor(i / SIDE))
  end
  return sum
end

--- A square of this side, whose top-left pixel is at (30, 20).
local function square(side, brightness)
  local pixel, corner = N.screenUV * SIDE, N.vec2(30, 20)
  local inside = N.step(corner, pixel) * N.step(pixel, corner + side)
  return N.vec3(inside.x * inside.y * brightness)
end

describe("gaussianBlur", function()
  before_each(stage.reset)

  it("spreads a pixel into a Gaussian of the same energy, whose sigma is live", function()
    local blurred = square(1, 100):gaussianBlur()
    for _, sigma in ipairs({ 4, 1.5 }) do
      blurred.sigma.value = sigma
      local red, deviation = drawn(blurred), (3 + 2 * sigma) / 3
      local falloff = math.exp(-0.5 * (3 / deviation) ^ 2)
      stage.near({ falloff, falloff }, { red(33, 20) / red(30, 20), red(30, 17) / red(30, 20) })
      stage.near({ 100 }, { total(red) }, 0.5)
    end
  end)

  it("steps along its direction", function()
    local red = drawn(N.gaussianBlur(square(1, 100), N.vec2(2, 0), 1))
    assert.is_true(red(34, 20) > 5)
    stage.near({ 0, 0 }, { red(33, 20), red(30, 21) })
  end)

  it("blurs a texture upright and at its own size", function()
    local data = {}
    for i = 0, 32 * 4 - 1 do
      data[i + 1] = i >= 16 * 4 and 255 or 0
    end
    local blurred = N.texture(ms.Texture { width = 1, height = 32, data = data }):gaussianBlur(nil, 1)
    local red = drawn(blurred)
    stage.near({ 1, 0.5, 0 }, { red(0, 0), (red(0, 31) + red(0, 32)) / 2, red(0, 63) })
    blurred.resolutionScale = 0.5
    stage.near({ 1, 16 }, stage.evaluate(N.vec2(blurred:size())))
  end)

  it("keeps the colour of transparent pixels out, if it is told to", function()
    local picture = N.mix(N.vec4(0, 1, 0, 0), N.vec4(1, 0, 0, 1), N.step(0.5, N.screenUV.x))
    local channel = drawn(picture:gaussianBlur(nil, 2, { premultipliedAlpha = true }))
    stage.near({ 1, 0, 0.5 }, { channel(31, 9), channel(31, 9, 2), (channel(31, 9, 4) + channel(32, 9, 4)) / 2 })
  end)
end)

describe("bloom", function()
  before_each(stage.reset)

  it("is three times a uniform picture times its strength, at any radius", function()
    local glow = N.vec3(0.5):bloom()
    stage.near({ 1.5 }, { drawn(glow)(5, 5) }, 0.03)
    assert.equal(
      0,
      stage.growth("builds", function()
        glow.strength.value, glow.radius = 2, 1
        stage.near({ 3 }, { drawn(glow)(5, 5) }, 0.06)
      end)
    )
  end)

  it("glows around what is above the threshold, and further with a larger radius", function()
    local glow = N.bloom(square(4, 8) + 0.5, 1, 0, 1)
    local narrow = drawn(glow)
    glow.radius.value = 1
    local wide = drawn(glow)
    assert.is_true(narrow(36, 22) > 2 * narrow(60, 22) and narrow(60, 22) > 0)
    assert.is_true(wide(60, 60) > narrow(60, 60) and wide(32, 22) < narrow(32, 22))
    glow.threshold.value = 9
    assert.equal(0, total(drawn(glow)))
  end)

  it("takes a node for a parameter, and tints", function()
    local glow = N.bloom(N.vec3(1), N.uniform(0.25) * 2)
    glow.bloomTintColors.value = { "red", "red", "red", "red", "red" }
    stage.near({ 1.5, 0, 0 }, stage.evaluate(glow), 0.03)
  end)

  it("stays finite around pixels that are infinite or no number", function()
    local sum = total(drawn(N.bloom(N.vec3(1, 0, 1) / (1 - square(2, 1)))))
    assert.is_true(sum > 0 and sum < math.huge)
  end)
end)

describe("fxaa", function()
  before_each(stage.reset)

  it("brings a slanting edge closer to its true coverage, and leaves the rest alone", function()
    local red, jagged, smoothed = drawn(N.step(N.screenCoordinate.x / 8 + 20, N.screenCoordinate.y):fxaa()), 0, 0
    for x = 8, 55 do
      for y = 18, 30 do
        local coverage = math.min(math.max(y + 1 - ((x + 0.5) / 8 + 20), 0), 1)
        jagged = jagged + math.abs(math.floor(coverage + 0.5) - coverage)
        smoothed = smoothed + math.abs(red(x, y) - coverage)
      end
    end
    assert.is_true(smoothed < jagged / 2, smoothed .. " of " .. jagged)
    stage.near({ 0, 1 }, { red(30, 10), red(30, 40) }, 0)
  end)
end)

describe("dof", function()
  before_each(stage.reset)

  it("blurs what is nearer or further than the focus, and follows the focus", function()
    local stripes = N.step(0.5, N.fract(N.screenCoordinate.x / 8))
    local blurred = stripes:dof(-1 - 4 * N.floor(N.screenUV.y * 3), 5, 2, 8)
    local function contrasts()
      local red = drawn(blurred)
      return { red(30, 6) - red(26, 6), red(30, 32) - red(26, 32), red(30, 58) - red(26, 58) }
    end
    stage.near({ 0, 1, 0 }, contrasts(), 0.1)
    blurred.focusDistance.value = 9
    stage.near({ 0, 0, 1 }, contrasts(), 0.1)
  end)

  it("keeps what is in focus out of the blur behind it", function()
    local isNear = N.step(0.5, N.screenUV.x)
    local red = drawn(isNear:dof(N.mix(-9, -1, isNear), 1, 1, 8))
    stage.near({ 0, 1 }, { red(28, 32), red(33, 32) }, 0.02)
  end)

  it("takes a pass's own view z", function()
    local row = stage.row({ ms.BasicMaterial { colorNode = N.step(0.5, N.uv().x) } })
    local blurred = N.pass(row.scene, row.camera):dof(nil, 5, 1, 6)
    stage.near({ 0 }, { drawn(blurred)(30, 32) })
    blurred.focusDistance = 2
    assert.is_true(drawn(blurred)(30, 32) > 0.2)
  end)
end)

describe("ao", function()
  --- A floor that meets a wall across the middle of the view, under ambient light.
  local function corner(camera)
    local geometry, material = ms.PlaneGeometry { width = 20, height = 20 }, ms.LambertMaterial {}
    local floor = ms.Mesh { geometry = geometry, material = material, rotation = { -math.pi / 2, 0, 0 } }
    local back = ms.Mesh { geometry = geometry, material = material }
    camera.position = { 0, 2, 2 }
    camera:lookAt({ 0, 0, 0 })
    return ms.Scene { floor, back, ms.AmbientLight { intensity = math.pi } }, camera
  end

  local function darkensOnlyTheCrease(occlusion)
    occlusion.radius.value = 0.5
    local red = drawn(occlusion)
    assert.is_true(red(32, 32) < 0.85 and red(32, 32) > 0.4, red(32, 32))
    stage.near({ 1, 1, 1 }, { red(32, 4), red(32, 60), red(0, 63) }, 0.02)
    return red(32, 32)
  end

  before_each(stage.reset)

  after_each(function()
    renderer.logarithmicDepthBuffer = false
  end)

  it("darkens a crease and leaves planes white, with normals or without, and with any depth buffer", function()
    local scene, camera = corner(ms.PerspectiveCamera {})
    local scenePass = N.pass(scene, camera)
    local occlusion = N.ao(scenePass:getDepthNode(), scenePass:getNormalNode(), camera)
    local crease = darkensOnlyTheCrease(occlusion)
    stage.near({ crease }, { darkensOnlyTheCrease(N.ao(scenePass:getTextureNode("depth") * 1, nil, camera)) }, 0.08)
    occlusion.scale.value = 2
    stage.near({ crease ^ 2 }, { drawn(occlusion)(32, 32) })
    renderer.logarithmicDepthBuffer = true
    stage.near({ crease }, { darkensOnlyTheCrease(scenePass:ao()) })
  end)

  it("works through an orthographic camera, at half size", function()
    darkensOnlyTheCrease(N.pass(corner(ms.OrthographicCamera { far = 20 })):ao():setResolutionScale(0.5))
  end)

  it("is the same within a camera's viewport as in a frame of that size", function()
    local scene, camera = corner(ms.PerspectiveCamera {})
    local occlusion = N.ao(N.pass(scene, camera))
    occlusion.radius.value = 0.5
    local whole = drawn(occlusion)
    camera.viewport = { 2 / 3, 0, 1 / 3, 0.5 }
    renderer:setSize(SIDE * 3, SIDE * 2)
    renderer:render(occlusion)
    for y = 8, 56, 4 do
      stage.near({ whole(32, y) }, stage.pixel(SIDE * 2 + 32, y), 0.02)
    end
  end)

  it("is white where nothing was drawn", function()
    stage.near({ 1 }, stage.evaluate(N.ao(N.pass(ms.Scene {}, ms.PerspectiveCamera {}))))
  end)

  it("reaches materials through builtinAOContext on a second pass", function()
    local scene, camera = corner(ms.PerspectiveCamera {})
    local occlusion = N.ao(N.pass(scene, camera))
    local crease = darkensOnlyTheCrease(occlusion)
    local red = drawn(N.pass(scene, camera, { contextNode = N.builtinAOContext(occlusion) }))
    stage.near({ crease, 1 }, { red(32, 32), red(32, 60) }, 0.02)
  end)
end)

describe("the stages", function()
  before_each(stage.reset)

  it("refuse bad arguments at the script's line", function()
    stage.raises(function()
      N.bloom()
    end, "bloom's input")
    stage.raises(function()
      N.bloom(N.vec3(1), "strong")
    end, "bloom's strength")
    stage.raises(function()
      N.bloom(N.vec3(1)).strength = N.time
    end, "strength", "plain value")
    stage.raises(function()
      N.gaussianBlur(N.vec3(1), nil, 2, { resolution = 0.5 })
    end, "resolutionScale")
    stage.raises(function()
      N.dof(N.vec3(1))
    end, "viewZ")
    stage.raises(function()
      N.ao(N.float(0.5))
    end, "ao's camera")
  end)

  it("make no garbage in a steady frame, and build nothing at a new size", function()
    local row = stage.row({ ms.StandardMaterial {} })
    row.scene.environment = skies.compass()
    row.scene.background = row.scene.environment
    local first = N.pass(row.scene, row.camera)
    local second = N.pass(row.scene, row.camera, { contextNode = N.builtinAOContext(first:ao()) })
    local output = N.rtt(function(previous)
      return N.mix(previous, (second:dof() + second:bloom() + second:getPreviousTextureNode()):fxaa(), 0.5)
    end)
    local function bytesIn(frames)
      collectgarbage("stop")
      local before = collectgarbage("count")
      for _ = 1, frames do
        renderer:render(output)
      end
      local grown = collectgarbage("count") - before
      collectgarbage("restart")
      return grown * 1024
    end
    renderer:render(output)
    assert.equal(
      0,
      stage.growth("builds", function()
        renderer:setSize(16, 8)
        -- The compiler's traces are garbage too, until they settle.
        local least = math.huge
        for _ = 1, 30 do
          least = math.min(least, bytesIn(10))
        end
        assert.is_true(least < 10 * 64, least) -- interpreted, a render boxes one pointer
      end)
    )
  end)
end)
