local N = require("moonshade.nodes")
local ms = require("moonshade")
local skies = require("support.skies")
local stage = require("support.stage")

local renderer = ms.renderer

--- The middle of the frame, looking that way.
local function seen(scene, direction)
  renderer:render(scene, ms.PerspectiveCamera { fov = 10, lookAt = direction })
  return stage.pixel(32, 8)
end

describe("a background", function()
  local compass = skies.compass()

  before_each(stage.reset)

  it("lies all around if it is an HDR panorama, with no line at its seam", function()
    local scene = ms.Scene { background = compass }
    stage.near({ 0.5, 0.5, 0 }, seen(scene, { 0, 0, -1 }), 0.02)
    stage.near({ 0.5, 0.8, 0.9 }, seen(scene, { 0, 0.6, 0.8 }), 0.02)
    seen(scene, { -1, 0, 0.01 })
    for x = 28, 36 do
      stage.near({ 0, 0.5 }, stage.pixel(x, 8), 0.02)
    end
  end)

  it("shows a cube map's faces as three.js does, mirrored in x", function()
    local scene = ms.Scene { background = skies.cube() }
    stage.near({ 1, 0, 0 }, seen(scene, { -1, 0, 0 }))
    stage.near({ 0, 1, 0 }, seen(scene, { 0, 1, 0.1 }))
    stage.near({ 1, 1, 0 }, seen(scene, { 0, 0, -1 }))
  end)

  it("is stretched over the frame if it has 8 bits, unless it is the environment or says otherwise", function()
    local picture = ms.Texture { width = 2, height = 1, data = { 255, 0, 0, 255, 0, 255, 0, 255 }, filter = "nearest" }
    local scene = ms.Scene { background = picture }
    local function leftEdge()
      seen(scene, { 0, 0, 1 })
      return stage.pixel(0, 8)
    end
    stage.near({ 1, 0, 0 }, leftEdge())
    scene.environment = picture
    stage.near({ 0, 1, 0 }, leftEdge())
    picture.mapping = "uv"
    stage.near({ 1, 0, 0 }, leftEdge())
    scene.environment, picture.mapping = nil, "panorama"
    stage.near({ 0, 1, 0 }, leftEdge())
  end)

  it("shows the whole of a picture within a camera's viewport", function()
    local data = { 255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255 }
    local scene = ms.Scene { background = ms.Texture { width = 2, height = 2, data = data, filter = "nearest" } }
    local camera = ms.PerspectiveCamera { viewport = { 0.75, 0, 0.25, 0.5 } }
    for _, drawn in ipairs({ { scene, camera }, { N.pass(scene, camera) } }) do
      renderer:render(N.vec4(0, 0, 0, 1))
      renderer:render(drawn[1], drawn[2])
      stage.near({ 1, 0, 0 }, stage.pixel(55, 4))
      stage.near({ 0, 1, 0 }, stage.pixel(56, 4))
      stage.near({ 0, 0, 1 }, stage.pixel(55, 3))
      stage.near({ 1, 1, 1 }, stage.pixel(56, 3))
      stage.near({ 0, 0, 0 }, stage.pixel(47, 3))
    end
  end)

  it("follows intensity and rotation with no new build", function()
    local scene = ms.Scene { background = compass }
    seen(scene, { 0, 0, 1 })
    scene.backgroundIntensity, scene.backgroundRotation.y = 0.5, math.pi / 2
    assert.equal(
      0,
      stage.growth("builds", function()
        stage.near({ 0, 0.25, 0.25, 1 }, seen(scene, { 0, 0, 1 }), 0.02)
      end)
    )
  end)

  it("is blurred by a Gaussian whose width doubles with each ninth", function()
    local scene = ms.Scene { background = compass }
    -- The mean cosine of a narrow Gaussian is exp(-sigma^2).
    for ninths, sigma in pairs({ [5] = 0.25, [6] = 0.5 }) do
      scene.backgroundBlurriness = ninths / 9
      stage.near({ 0.5, 0.5, 0.5 + math.exp(-sigma ^ 2) / 2 }, seen(scene, { 0, 0, 1 }), 0.012)
    end
    scene.backgroundBlurriness = 0
    stage.near({ 0.5, 0.5, 1 }, seen(scene, { 0, 0, 1 }), 0.012)
  end)

  it("fills the corners of a wide orthographic view", function()
    local camera = ms.OrthographicCamera { left = -400, right = 400, top = 100, bottom = -100 }
    renderer:render(ms.Scene { background = compass }, camera)
    stage.near({ 0.5, 0.5, 0 }, stage.pixel(32, 8), 0.03)
    assert.is_true(stage.pixel(63, 0)[1] > 0.8)
    assert.is_true(stage.pixel(0, 0)[2] > 0.55)
  end)

  it("gives a node's look-ups its direction and blurriness", function()
    local scene = ms.Scene { background = N.pmremTexture(compass) * N.texture(stage.solid(255, 0, 255)).rgb }
    stage.near({ 1, 0, 0.5 }, seen(scene, { 1, 0, 0 }), 0.02)
    scene.backgroundBlurriness = 1
    stage.near({ 5 / 6, 0, 0.5 }, seen(scene, { 1, 0, 0 }), 0.02)
  end)

  it("says so when its texture was disposed", function()
    local scene, camera = ms.Scene { background = skies.compass() }, ms.PerspectiveCamera {}
    renderer:render(scene, camera)
    scene.background:dispose()
    stage.raises(function()
      renderer:render(scene, camera)
    end, "background", "disposed")
  end)
end)
