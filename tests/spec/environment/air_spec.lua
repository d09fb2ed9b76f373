local N = require("moonshade.nodes")
local ms = require("moonshade")
local stage = require("support.stage")

local near, colorAt, renderer = stage.near, stage.colorAt, ms.renderer

describe("a fogNode", function()
  before_each(stage.reset)

  it("agrees with Fog and FogExp2, and takes their place", function()
    local scene = ms.Scene { stage.quad({ color = "red" }), fog = ms.Fog { color = "blue", near = 5, far = 20 } }
    local ranged = colorAt(scene)
    scene.fog = ms.FogExp2 { color = "blue", density = 0.1 }
    local dense = colorAt(scene)
    scene.fogNode = N.fog("blue", N.rangeFogFactor(5, 20))
    near(ranged, colorAt(scene))
    scene.fog, scene.fogNode = nil, N.fog("blue", N.densityFogFactor(0.1))
    near(dense, colorAt(scene))
    scene.fogNode = nil
    near({ 1, 0, 0 }, colorAt(scene))
  end)

  it("lies below a height, and spares a material without fog", function()
    local scene = ms.Scene { stage.quad({}), stage.quad({ fog = false }, { position = { 1, 0, 0 } }) }
    scene.fogNode = N.fog("black", N.exponentialHeightFogFactor(5, 0))
    near({ 1 }, colorAt(scene, 0, 0.3))
    near({ 0 }, colorAt(scene, 0, -0.3))
    near({ 1 }, colorAt(scene, 1, -0.3))
  end)

  it("covers an author's GLSL", function()
    local material = ms.ShaderMaterial {
      fog = true,
      vertexShader = "#include <fog_pars_vertex>\nvoid main() { vec4 mvPosition = modelViewMatrix * vec4(position, 1);"
        .. "gl_Position = projectionMatrix * mvPosition;\n#include <fog_vertex>\n}",
      fragmentShader = "#include <fog_pars_fragment>\nvoid main() { gl_FragColor = vec4(1);"
        .. "\n#include <fog_fragment>\n}",
    }
    local scene = ms.Scene { stage.quad(material), fogNode = N.fog("black", N.step(0, N.positionWorld.x)) }
    near({ 1 }, colorAt(scene, -0.3))
    near({ 0 }, colorAt(scene, 0.3))
  end)
end)

describe("a sky", function()
  before_each(stage.reset)

  it("lights a scene from the sun's side, and follows its uniforms without a link", function()
    local sky = N.sky({ sunPosition = { 1, 0.3, 0 }, turbidity = 10 })
    local ball = ms.Mesh { geometry = ms.SphereGeometry { radius = 0.5 }, material = ms.StandardMaterial {} }
    local scene = ms.Scene { ball, environment = sky, environmentIntensity = 0.5 }
    assert.is_true(colorAt(scene, 0.4)[1] > colorAt(scene, -0.4)[1] + 0.03)
    local links = stage.growth("links", function()
      sky.sunPosition = { 0, -1, 0 }
      near({ 0, 0, 0 }, colorAt(scene))
    end)
    assert.equal(0, links)
  end)

  it("is blue above by day, and red towards a setting sun", function()
    local sky = N.sky()
    local function towards(direction)
      renderer:render(
        ms.Scene { background = sky, backgroundIntensity = 0.3 },
        ms.PerspectiveCamera { lookAt = direction }
      )
      return stage.pixel(32, 8)
    end
    local day = towards({ 0, 1, 1 })
    sky.sunPosition = { 1, 0.01, 0 }
    local dusk = towards({ 1, 0.08, 0 })
    assert.is_true(day[3] > 2 * day[1] and dusk[1] > dusk[3])
  end)
end)

--- A sun overhead, and a roof over all that has a positive x.
local function halfRoofed()
  local sun = ms.DirectionalLight { intensity = 2 * math.pi, position = { 0, 4, 0 }, castShadow = true }
  local roof =
    ms.Mesh { geometry = ms.BoxGeometry { width = 4, depth = 40 }, position = { 2, 2, 0 }, castShadow = true }
  sun.shadow.camera.top, sun.shadow.camera.bottom = 15, -15
  return ms.Scene { sun, roof }, sun
end

describe("a volume", function()
  before_each(stage.reset)

  it("dims what is behind it by its thickness, up to what is within it", function()
    for _, geometry in ipairs({ ms.BoxGeometry { depth = 4 }, ms.SphereGeometry { radius = 2 } }) do
      local smoke = ms.Mesh { geometry = geometry, material = ms.VolumeMaterial { density = 0.25 } }
      local scene = ms.Scene { smoke, background = "white" }
      near({ math.exp(-1) }, colorAt(scene))
      scene:add(stage.quad({}))
      near({ math.exp(-0.5) }, colorAt(scene))
    end
  end)

  it("is lit and shadowed at each point, where its scatteringNode has it", function()
    local function front(ray)
      return N.step(0, ray.positionRay.z)
    end
    for _, scattering in ipairs({ front, N.step(0, N.positionWorld.z) }) do
      local scene, material = halfRoofed(), ms.VolumeMaterial { steps = 64, scatteringNode = scattering }
      scene:add(
        ms.Mesh { geometry = ms.BoxGeometry { width = 4, depth = 2 }, material = material, receiveShadow = true }
      )
      near({ 0.5 * (1 - math.exp(-1)) }, colorAt(scene, -1), 0.02)
      near({ 0 }, colorAt(scene, 1))
    end
  end)

  it("can be marched by a graph, in the geometry's unit box", function()
    local depth = N.Fn(function()
      local sum = N.float(0):toVar()
      N.RaymarchingBox(16, function(ray)
        sum:addAssign(ray.stepSize * N.step(0.25, ray.positionRay.z))
      end)
      return sum
    end)
    local box = stage.quad({ colorNode = depth() }, { geometry = ms.BoxGeometry {}, scale = { 1, 1, 3 } })
    near({ 0.25 }, colorAt(ms.Scene { box }))
  end)
end)

describe("godrays", function()
  before_each(stage.reset)

  it("are the light of one lamp in the air, outside its shadows", function()
    local scene, sun = halfRoofed()
    scene:add(ms.DirectionalLight { intensity = 9 }, stage.quad({ color = "black" }, { scale = { 9, 9, 1 } }))
    local shafts = N.godrays(N.pass(scene, stage.camera()), sun)
    shafts.density, shafts.anisotropy = 0.1, 0
    renderer:render(shafts)
    near({ 0.5 * (1 - math.exp(-1)) }, stage.pixel(16, 8))
    near({ 0 }, stage.pixel(48, 8))
    sun.visible = false
    renderer:render(shafts)
    near({ 0 }, stage.pixel(16, 8))
  end)

  it("refuse a light that has no direction", function()
    stage.raises(function()
      N.godrays(N.pass(ms.Scene {}, stage.camera()), ms.AmbientLight {})
    end, "directional, point or spot")
  end)
end)
