local N = require("moonshade.nodes")
local fails = require("support.fails")
local files = require("support.sample_files")
local models = require("support.models")
local ms = require("moonshade")
local stage = require("support.stage")

local renderer, near = ms.renderer, stage.near

local SIDE = 32
local PIXEL = N.screenUV * SIDE
local STEP = N.vec3(N.step(16, PIXEL.x))

--- Draws a node, and gives a function for a channel (red, unless it is told) of a pixel from the top-left.
local function drawn(node, target)
  target = target or ms.RenderTarget { width = SIDE, height = SIDE, format = "rgba32f" }
  renderer:render(node, target)
  local pixels = target:read()
  return function(x, y, channel)
    return pixels[((SIDE - 1 - y) * SIDE + x) * 4 + (channel or 1)]
  end
end

local function dot(x, y, brightness)
  return N.vec3(N.float(N.all(N.floor(PIXEL):equal(N.vec2(x, y)))) * brightness)
end

--- It sees SIDE units each way, with the origin in the middle.
local function camera()
  return ms.OrthographicCamera { left = -16, right = 16, top = 16, bottom = -16, far = 100, position = { 0, 0, 10 } }
end

describe("a colour table", function()
  local folder
  local function read(text, name)
    models.write(name or "look.cube", text)
    return ms.Texture { path = folder.path .. "/" .. (name or "look.cube") }
  end

  before_each(function()
    stage.reset()
    folder = models.open()
  end)
  after_each(models.close)

  it("grades by a live intensity, however the file was saved", function()
    local saved = "\239\187\191" .. files["look.cube"]:gsub("\n", " \r\n"):gsub("0 1", "0\t1")
    local graded = N.lut3D(N.vec4(1, 0.2, 0, 0.5), read(saved, "A Look.CUBE"))
    near({ 0, 1, 0.2, 0.5 }, stage.evaluate(graded))
    graded.intensity.value = 0.5
    near({ 0.5, 0.6, 0.1, 0.5 }, stage.evaluate(graded))
  end)

  it("spans its file's domain, also in a clone and after another file is read", function()
    local entries = read((files["look.cube"]:gsub("MAX 1 1 1", "MAX 2 4 1")))
    local graded = N.lut3D(N.vec3(1, 1, 5), entries)
    near({ 1, 0.5, 0.25, 1 }, stage.evaluate(graded))
    near({ 1, 0.5, 0.25, 1 }, stage.evaluate(N.lut3D(N.vec3(1, 1, 5), N.texture3D(entries:clone()), 2, 1)))
    entries.path = read(files["look.cube"], "other.cube").path
    near({ 1, 1, 1, 1 }, stage.evaluate(graded))
  end)

  it("is refused with the line and the cause", function()
    for _, case in ipairs({
      { "0 1 1", "0 1,5 1", ":9: expected a finite number, got '1,5'" },
      { "0 1 1", "nan 1 1", ":9: expected a finite number" },
      { "0 1 1", "0 1", ":9: expected 3 numbers, got 2" },
      { "0 1 1\n", "", ":12: the file ends after 7 colours" },
      { "1e0", "1\n0 0 0", ":14: a table of size 2 has only 8" },
      { "SIZE 2", "SIZE 999", ":2: LUT_3D_SIZE must be" },
      { "3D", "1D", ":2: a 1D table" },
      { "MAX 1", "MAX 0", ":4: the domain's minimum" },
    }) do
      fails(function()
        read((files["look.cube"]:gsub(case[1], case[2])))
      end, "look%.cube" .. case[3])
    end
  end)
end)

describe("a look", function()
  before_each(stage.reset)

  it("renderOutput shows what the renderer would, once, through other stages", function()
    local light = N.vec4(2, 0.5, 0.1, 1)
    local shown = light:renderOutput():boxBlur()
    renderer.outputColorSpace, renderer.toneMappingExposure = "srgb", 0.7
    for _, curve in ipairs({ "aces", "reinhard" }) do
      renderer.toneMapping = curve
      renderer:render(light)
      local expected = stage.pixel(1, 1)
      renderer:render(shown)
      near(expected, stage.pixel(1, 1))
      near(expected, stage.evaluate(shown))
    end
  end)

  it("sobel marks a step and nothing else", function()
    local red = drawn(STEP:sobel())
    near({ 0, 4, 4, 0 }, { red(14, 9), red(15, 9), red(16, 9), red(17, 9) })
  end)

  it("rgbShift and chromaticAberration part red from blue", function()
    local at = drawn(dot(9, 9, 1):rgbShift(2 / SIDE))
    near({ 1, 1, 1, 0 }, { at(7, 9), at(9, 9, 2), at(11, 9, 3), at(9, 9) })
    at = drawn(N.vec3(N.screenUV.x):chromaticAberration(5))
    assert.is_true(at(26, 16) > at(26, 16, 2) + 0.03 and at(26, 16, 3) < at(26, 16, 2) - 0.03)
  end)

  it("dotScreen, film and vignette change each pixel", function()
    near({ 4 * math.sin(1.5) * math.sin(4.5) }, { drawn(N.vec3(0.5):dotScreen(0))(1, 4) })
    local red, sum = drawn(N.vec3(1):film(0.5)), 0
    for i = 0, SIDE * SIDE - 1 do
      sum = sum + red(i % SIDE, math.floor(i / SIDE))
    end
    near({ 1.3 }, { sum / SIDE ^ 2 }, 0.02)
    assert.are_not.equal(red(1, 1) + red(2, 1), red(1, 2) + red(2, 2))
    red = drawn(N.vec3(1):vignette())
    near({ 1, 0.6 }, { red(16, 16), red(0, 0) }, 0.02)
  end)

  it("afterImage fades by its damp", function()
    local light, probe = N.uniform(1), stage.probe()
    local trail = N.afterImage(N.vec3(light), 0.5)
    stage.evaluate(trail, probe)
    light.value = 0
    near({ 0.5, 0.25 }, { stage.evaluate(trail, probe)[1], stage.evaluate(trail, probe)[1] })
  end)

  it("boxBlur and hashBlur spread light, and bilateralBlur keeps edges", function()
    local red = drawn(dot(9, 9, 25):boxBlur({ size = 2 }))
    near({ 1, 1, 0 }, { red(9, 9), red(11, 7), red(12, 9) })
    red = drawn(STEP:hashBlur(0.2))
    near({ 0, 0.42, 1 }, { red(4, 9), red(15, 9), red(28, 9) }, 0.12)
    red = drawn((STEP + dot(5, 9, 0.05)):bilateralBlur())
    near({ 0, 1, 0 }, { red(15, 9), red(16, 9), red(5, 9) })
  end)

  it("radialBlur streaks outwards, and lensflare mirrors through the centre", function()
    local red = drawn(N.vec3(N.step(N.length(PIXEL - N.vec2(22, 16)), 2)):radialBlur())
    assert.is_true(red(28, 16) > 0.1 and red(18, 16) == 0)
    red = drawn(dot(9, 9, 2):lensflare({ ghostSamples = 1, ghostAttenuationFactor = 0, downSampleRatio = 1 }))
    near({ 1.5, 0 }, { red(22, 22), red(9, 9) })
  end)

  it("smaa comes near the true cover of slopes, and keeps a square", function()
    for _, isSteep in ipairs({ false, true }) do
      local at = isSteep and PIXEL.yx or PIXEL
      local red = drawn(N.vec3(N.step(10 + at.x / 8, at.y)):smaa())
      for x = 12, 19 do
        for y = 10, 13 do
          local cover = math.min(math.max(y + 1 - (10 + (x + 0.5) / 8), 0), 1)
          near({ cover }, { isSteep and red(y, x) or red(x, y) }, 0.03)
        end
      end
    end
    local red = drawn((STEP * N.step(16, PIXEL.y)):smaa())
    near({ 1, 0, 1 }, { red(16, 16), red(16, 15), red(18, 16) })
  end)

  it("sharpen steepens an edge and leaves flat colours", function()
    local red = drawn((STEP * 0.2 + 0.4):sharpen(0, true))
    assert.is_true(red(15, 9) < 0.38 and red(16, 9) > 0.62)
    near({ 0.4, 0.6 }, { red(5, 9), red(25, 9) })
    near({ 0, 1, 7, 1 }, stage.evaluate(N.vec3(0, 1, 7):sharpen()))
  end)

  it("transition wipes or fades", function()
    local wipe = N.transition(N.vec3(1), N.vec3(0), N.screenUV.x, 0.25)
    near({ 1, 0 }, { drawn(wipe)(2, 9), drawn(wipe)(16, 9) })
    wipe.useTexture = 0
    near({ 0.25 }, { drawn(wipe)(2, 9) })
  end)

  it("ssaaPass gives a pixel's cover, and follows its scene", function()
    local pass = N.ssaaPass(ms.Scene {}, camera(), { sampleLevel = 3 })
    pass.scene = ms.Scene { stage.quad({}, { scale = 8.5 }) }
    local red = drawn(pass)
    near({ 1, 0.25, 0.25, 0 }, { red(16, 16), red(20, 16), red(16, 11), red(21, 16) })
  end)

  it("pixelationPass has blocks of a live size, and dark silhouettes", function()
    local pass = N.pixelationPass(ms.Scene { stage.quad({}, { scale = 16 }) }, camera(), 4)
    local red = drawn(pass)
    near({ 0, 0.6, 0.6, 1 }, { red(7, 16), red(8, 16), red(11, 16), red(12, 16) })
    pass.pixelSize = 2
    near({ 1 }, { drawn(pass)(11, 16) })
  end)

  it("toonOutlinePass inks toon materials alone", function()
    local toon = stage.quad(ms.ToonMaterial {}, { scale = 8, position = { -8, 0, 0 } })
    local scene = ms.Scene { toon, stage.quad({ color = "black" }, { scale = 8, position = { 8, 0, 0 } }) }
    local red = drawn(N.toonOutlinePass(scene, camera(), "red", 2 / 16))
    near({ 0, 1, 1, 0, 0 }, { red(11, 16), red(12, 16), red(13, 16), red(14, 16), red(19, 16) })
  end)
end)
