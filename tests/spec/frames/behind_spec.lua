local N = require("moonshade.nodes")
local jobs = require("support.jobs")
local ms = require("moonshade")
local stage = require("support.stage")

local near, pixel, quad, renderer = stage.near, stage.pixel, stage.quad, ms.renderer

local function wall(color, z)
  return quad({ color = color }, { scale = 40, position = { 0, 0, z or 0 } })
end

local function pane(look, z, x)
  return quad(look, { position = { x or 0, 0, z or 1 } })
end

local function behind(uv)
  return N.viewportSharedTexture(uv).rgb
end

describe("what is behind a surface", function()
  before_each(stage.reset)

  after_each(function()
    renderer.logarithmicDepthBuffer = false
  end)

  it("is its colour, in the frame, a pass, a target and a viewport", function()
    renderer.samples = 4
    local scene = ms.Scene { pane({ colorNode = behind().gbr }), wall({ 1, 0.5, 0 }) }
    local target, camera = ms.RenderTarget { width = 32, height = 8, samples = 4 }, stage.camera()
    near({ 0.5, 0, 1 }, stage.colorAt(scene))
    renderer:render(N.pass(scene, camera))
    near({ 0.5, 0, 1 }, pixel(32, 8))
    renderer:render(scene, camera, target)
    near({ 0.5, 0, 1 }, stage.evaluate(N.texture(target.texture)))
    camera.viewport = { 0.5, 0, 0.5, 0.5 }
    renderer:render(scene, camera)
    near({ 0.5, 0, 1 }, pixel(48, 4))
  end)

  it("is sampled from the top-left", function()
    local scene = ms.Scene { background = N.vec3(N.screenUV, 0), pane({ colorNode = behind(N.vec2(0.25, 0.75)) }) }
    near({ 0.25, 0.75, 0 }, stage.colorAt(scene), 0.02)
  end)

  it("is the mirror's own, in a mirror", function()
    local reflection = N.reflector()
    local scene = ms.Scene {
      quad({ colorNode = reflection.rgb }, { reflection.target, scale = 9 }),
      pane({ colorNode = behind().gbr, side = "double" }, 12, 1),
      pane({ color = { 1, 0.5, 0 }, side = "double" }, 14, 1),
    }
    near({ 0.5, 0, 1 }, stage.colorAt(scene, 1))
  end)

  it("includes transparent surfaces, and others that read it", function()
    local scene = ms.Scene {
      wall({ 1, 0, 0 }),
      pane({ color = { 0, 1, 0 }, transparent = true, opacity = 0.25 }, 1),
      pane({ colorNode = behind().gbr }, 2),
    }
    near({ 0.25, 0, 0.75 }, stage.colorAt(scene))
    scene:add(pane({ colorNode = behind().gbr }, 3))
    near({ 0, 0.75, 0.25 }, stage.colorAt(scene))
    scene:add(pane({ color = { 1, 1, 1 }, transparent = true, opacity = 0.5 }, 4))
    near({ 0.5, 0.875, 0.625 }, stage.colorAt(scene))
  end)

  it("is right for instances and batched neighbours on both sides of a copy", function()
    local veil = ms.BasicMaterial { color = { 1, 1, 1 }, transparent = true, opacity = 0.5 }
    local sprites = ms.InstancedMesh { geometry = ms.PlaneGeometry {}, material = veil, count = 2 }
    local dimming = pane({ colorNode = behind() * 0.5 }, 2)
    local scene = ms.Scene { sprites, pane(veil, 1), dimming, pane(veil, 3) }
    for _ = 1, 3 do
      near({ 0.875 / 4 + 0.5 }, stage.colorAt(scene))
    end
    dimming.position.z = 4
    near({ 0.9375 / 2 }, stage.colorAt(scene))
  end)

  it("is copied once for neighbours of one material, and 16 times at most", function()
    local scene, shared = ms.Scene { wall({ 1, 1, 1 }) }, ms.BasicMaterial { colorNode = behind() * 0.9 }
    for i = 1, 40 do
      scene:add(pane(shared, i / 10))
    end
    near({ 0.9 }, stage.colorAt(scene))
    assert.equal(1, #jobs.named("behind"))
    for i = 2, 41 do
      scene.children[i].material = shared:clone()
    end
    near({ 0.9 ^ 16 }, stage.colorAt(scene))
    assert.equal(16, #jobs.named("behind"))
  end)

  it("is its depth, for both cameras and under logarithmic depth", function()
    local gap = (N.viewportLinearDepth - N.linearDepth()) * (N.cameraFar - N.cameraNear)
    local scene = ms.Scene { wall("white", -2), pane({ colorNode = N.vec3(gap / 10) }, 3) }
    for _, isLogarithmic in ipairs({ false, true }) do
      for _, camera in ipairs({ stage.camera(), ms.PerspectiveCamera { position = { 0, 0, 5 } } }) do
        renderer.logarithmicDepthBuffer, renderer.samples = isLogarithmic, isLogarithmic and 1 or 4
        renderer:render(scene, camera)
        near({ 0.5 }, pixel(32, 8))
        assert.same({ 0, 1 }, { #jobs.named("behind"), #jobs.named("depth behind") })
      end
    end
  end)

  it("has a depth of 1 where there is only background", function()
    local look = { colorNode = N.vec3(N.viewportDepthTexture(), N.viewportLinearDepth, 0) }
    renderer:render(ms.Scene { background = N.vec3(0.5), pane(look, -1) }, ms.PerspectiveCamera {})
    near({ 1, 1, 0 }, pixel(32, 8))
  end)

  it("leaves out what is in front, through viewportSafeUV", function()
    local other = pane({ color = "red" }, 0.5, 1)
    local look = { colorNode = behind(N.viewportSafeUV(N.screenUV + N.vec2(0.25, 0))) }
    local scene = ms.Scene { wall("blue"), pane(look), other }
    near({ 1, 0, 0 }, stage.colorAt(scene))
    other.position.z = 2
    near({ 0, 0, 1 }, stage.colorAt(scene))
  end)

  local MODELS = "Basic Lambert Gouraud Phong Toon Matcap Standard Physical Sprite"
  for name in MODELS:gmatch("%S+") do
    it("takes the place of the diffuse light of a " .. name .. "Material, by backdropAlphaNode", function()
      local material = ms[name .. "Material"] { color = { 0, 1, 0 } }
      local object = name == "Sprite" and ms.Sprite { material = material, position = { 0, 0, 1 } } or pane(material)
      local scene = ms.Scene { wall({ 0, 0, 1 }), object, ms.AmbientLight { intensity = math.pi } }
      local green = stage.colorAt(scene)[2]
      material.backdropNode = behind().bgr
      near({ 1, 0, 0 }, stage.colorAt(scene), 0.02)
      material.backdropAlphaNode = 0.25
      near({ 0.25, green * 0.75, 0 }, stage.colorAt(scene), 0.02)
    end)
  end

  it("serves materials with no colour of their own, lines and points", function()
    local row = ms.Geometry { position = { -1, -0.03, 1, 0, -0.03, 1, 1, -0.03, 1 } }
    for _, object in ipairs({
      pane(ms.NormalMaterial {}),
      pane(ms.DepthMaterial {}),
      ms.Line { geometry = row, material = ms.LineMaterial {} },
      ms.Points { geometry = row, material = ms.PointsMaterial { size = 6, sizeAttenuation = false } },
    }) do
      object.material.backdropNode = behind().bgr
      near({ 1, 0, 0 }, stage.colorAt(ms.Scene { wall({ 0, 0, 1 }), object }))
    end
  end)

  it("includes glass, and keeps light that is spared tone mapping", function()
    renderer.toneMapping = "reinhard"
    local glass =
      ms.PhysicalMaterial { transmission = 1, roughness = 0, ior = 1, color = { 1, 0.5, 1 }, side = "double" }
    local lens = pane({ colorNode = behind().gbr }, 3)
    local scene = ms.Scene { wall({ 1, 1, 0 }), ms.Mesh { geometry = ms.BoxGeometry {}, material = glass }, lens }
    near({ 1 / 3, 0, 0.5 }, stage.colorAt(scene))
    lens.material.toneMapped = false
    near({ 0.5, 0, 1 }, stage.colorAt(scene))
  end)

  it("does not keep a surface from casting a shadow, or from showing its sides in order", function()
    local floor = quad(ms.LambertMaterial {}, { scale = 9, receiveShadow = true })
    local glass = pane(ms.StandardMaterial { backdropNode = behind(), side = "double" }, 1, 1)
    glass.castShadow = true
    local sun = ms.DirectionalLight { position = { 2, 0, 1 }, intensity = math.pi * math.sqrt(5), castShadow = true }
    local scene = ms.Scene { floor, glass, sun }
    near({ 0 }, stage.colorAt(scene, -1))
    near({ 1 }, stage.colorAt(scene, 1))
  end)

  it("does not exist for an output", function()
    stage.raises(function()
      renderer:render(N.viewportSharedTexture())
    end, "materials of a scene")
    stage.raises(function()
      N.viewportDepthTexture("middle")
    end)
  end)
end)
