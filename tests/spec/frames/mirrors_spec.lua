local N = require("moonshade.nodes")
local jobs = require("support.jobs")
local ms = require("moonshade")
local stage = require("support.stage")

local near, pixel, quad, renderer = stage.near, stage.pixel, stage.quad, ms.renderer

local RED, GREEN, BLUE, BLACK = { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { 0, 0, 0 }

local function mirror(options, fields)
  local reflection = N.reflector(options)
  local mesh = quad({ colorNode = reflection.rgb, side = "double", fog = false }, fields or { scale = 40 })
  mesh:add(reflection.target)
  return mesh, reflection
end

local function card(color, x, z, scale)
  return quad({ color = color, side = "double" }, { position = { x, 0, z }, scale = scale or 1 })
end

--- The cards are behind stage.camera, so only the mirror shows them.
local function room(options)
  local mesh, reflection = mirror(options)
  return ms.Scene { mesh, card(RED, -1, 20), card(BLUE, 1, 20) }, reflection, mesh
end

local function showsCards(scene)
  near(RED, stage.colorAt(scene, -1))
  near(BLACK, stage.colorAt(scene, 0))
  near(BLUE, stage.colorAt(scene, 1))
end

describe("a mirror", function()
  before_each(stage.reset)

  after_each(function()
    renderer.logarithmicDepthBuffer = false
  end)

  for _, setting in ipairs({ "transparent", "logarithmicDepthBuffer", "highPrecision" }) do
    it("shows what is before it, and nothing that is behind it, under " .. setting, function()
      local scene = room()
      scene:add(card(GREEN, 0, -1, 40))
      showsCards(scene)
      renderer[setting] = true
      showsCards(scene)
      renderer:render(scene, ms.PerspectiveCamera { position = { 0, 0, 10 }, fov = 2 })
      near(RED, pixel(16, 8))
      near(BLACK, pixel(32, 8))
      near(BLUE, pixel(48, 8))
    end)
  end

  it("cuts an object that passes through it, and its instances", function()
    local scene = room()
    local slope = ms.InstancedMesh {
      geometry = ms.PlaneGeometry { width = 80 },
      material = ms.BasicMaterial { color = GREEN, side = "double" },
      count = 1,
    }
    slope:setTransformAt(1, { rotation = { 0, -math.atan(15), 0 } })
    scene:add(slope)
    near(RED, stage.colorAt(scene, -1))
    near(GREEN, stage.colorAt(scene, 1))
  end)

  it("follows a target that moves, turns, and is scaled unevenly or inside out", function()
    local mesh = mirror(nil, { scale = { 3, 9, 0.1 } })
    local side = card(GREEN, 30, 0, 4)
    side.rotation.y = math.pi / 2
    local scene = ms.Scene { mesh, side }
    near(BLACK, stage.colorAt(scene))
    mesh.rotation.y = math.pi / 4
    near(GREEN, stage.colorAt(scene))
    mesh.scale.x = -3
    near(GREEN, stage.colorAt(scene))
    mesh.position.z = -5
    near(BLACK, stage.colorAt(scene))
  end)

  it("is black from behind, and costs nothing there or out of view", function()
    local scene, _, mesh = room()
    mesh.rotation.y = math.pi
    near(BLACK, stage.colorAt(scene, -1))
    assert.equal("scene", jobs.names())
    mesh.rotation.y, mesh.position.x = 0, 500
    stage.colorAt(scene)
    assert.equal("scene", jobs.names())
  end)

  it("shows another mirror's reflection, one level deep", function()
    local first = mirror({ name = "first" }, { rotation = { 0, math.pi / 4, 0 } })
    local second = mirror({ name = "second" }, { position = { 20, 0, 0 }, rotation = { 0, -math.pi / 4, 0 } })
    near(GREEN, stage.colorAt(ms.Scene { first, second, card(GREEN, 20, 9) }))
    assert.equal("second, first, scene", jobs.names())
    local opposite = mirror(nil, { position = { 0, 0, 20 }, rotation = { 0, math.pi, 0 } })
    stage.colorAt(ms.Scene { (mirror()), opposite })
    assert.equal(2, #jobs.named("mirror"))
  end)

  it("leaves other mirrors plain without bounces", function()
    local first = mirror({ name = "first", bounces = false }, { rotation = { 0, math.pi / 4, 0 } })
    local second = mirror(nil, { position = { 20, 0, 0 }, rotation = { 0, -math.pi / 4, 0 } })
    near(BLACK, stage.colorAt(ms.Scene { first, second, card(GREEN, 20, 9) }))
    assert.equal("first, scene", jobs.names())
  end)

  it("is right in a viewport, in a smaller pass, in a target and for each camera of an array", function()
    local scene, camera, other = room(), stage.camera(), stage.camera()
    camera.viewport, other.viewport, other.position.x = { 0.5, 0, 0.5, 0.5 }, { 0, 0.5, 0.5, 0.5 }, 1
    local array, target = ms.ArrayCamera { camera, other }, ms.RenderTarget { width = 128, height = 32 }
    renderer:render(scene, array, target)
    for _, subject in ipairs({ scene, N.pass(scene, array, { scale = 0.5 }), N.texture(target.texture) }) do
      renderer:render(subject, subject == scene and array or nil)
      near(RED, pixel(40, 4))
      near(BLUE, pixel(56, 4))
      near(BLUE, pixel(16, 12))
    end
  end)

  it("takes its size from resolutionScale, and bends by uvNode", function()
    local scene, reflection = room({ resolutionScale = 0.5 })
    showsCards(scene)
    assert.equal(32, jobs.named("mirror")[1].width)
    reflection.resolutionScale, reflection.uvNode = 2, reflection.uvNode + N.vec2(0.25, 0)
    near(RED, stage.colorAt(scene, 0))
    assert.equal(128, jobs.named("mirror")[1].width)
  end)

  it("blurs, by blur or by a mip level, and is sharp again at 0", function()
    renderer:setSize(256, 64)
    local scene, reflection, mesh = room()
    showsCards(scene)
    reflection.blur = 1
    assert.is_true(stage.colorAt(scene, -0.45)[1] > 0.1)
    reflection.blur = 0
    near(BLACK, stage.colorAt(scene, -0.45))
    mesh.material.colorNode = N.reflector { target = mesh }:level(4).rgb
    assert.is_true(stage.colorAt(scene, -0.45)[1] > 0.1)
  end)

  it("shows the fog of the whole way, and the background", function()
    local scene = room()
    scene.fog, scene.background = ms.Fog { color = GREEN, near = 20, far = 40 }, N.vec3(0.25)
    near({ 0.5, 0.5, 0 }, stage.colorAt(scene, -1))
    near({ 0.25, 0.25, 0.25 }, stage.colorAt(scene, 0))
  end)

  it("shows lights and shadows that the camera does not see, and casts its own", function()
    local wall = quad(ms.LambertMaterial {}, { position = { 0, 0, 20 }, scale = 9, receiveShadow = true })
    wall.rotation.y = math.pi
    local glass, blocker = mirror(nil, { scale = 4, castShadow = true }), card(BLACK, 11, 10)
    blocker.castShadow = true
    local sun = ms.DirectionalLight { position = { 1, 0, -1 }, intensity = math.pi * math.sqrt(2), castShadow = true }
    local scene = ms.Scene { glass, wall, blocker, sun }
    near({ 1, 1, 1 }, stage.colorAt(scene, -1))
    near(BLACK, stage.colorAt(scene, 1))
  end)

  it("shows sprites, points, skins and GLSL, and cuts them off at its plane", function()
    local function skin()
      local geometry = ms.PlaneGeometry {}
      geometry:setAttribute("skinIndex", { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 })
      geometry:setAttribute("skinWeight", { 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0 })
      local bone, material = ms.Bone {}, ms.BasicMaterial { color = GREEN, side = "double" }
      return ms.SkinnedMesh {
        geometry = geometry,
        material = material,
        bone,
        skeleton = ms.Skeleton { bones = { bone } },
      }
    end
    local dots = ms.PointsMaterial { color = GREEN, size = 6, sizeAttenuation = false }
    for _, object in ipairs({
      ms.Sprite { material = ms.SpriteMaterial { color = GREEN } },
      ms.Points { geometry = ms.Geometry { position = { 0, 0, 0 } }, material = dots },
      quad(ms.ShaderMaterial { fragmentShader = "void main() { gl_FragColor = vec4(0, 1, 0, 1); }", side = "double" }),
      skin(),
    }) do
      local scene = room():add(object)
      object.position.z = 15
      near(GREEN, stage.colorAt(scene))
      object.position.z = -1
      near(BLACK, stage.colorAt(scene))
    end
  end)

  it("shows what is far away at a grazing angle, and depths as they are", function()
    local floor = mirror(nil, { scale = 4000, rotation = { -math.pi / 2, 0, 0 } })
    local gap = (N.viewportLinearDepth - N.linearDepth()) * (N.cameraFar - N.cameraNear)
    local scene = ms.Scene { floor, card(RED, 0, -1900, 9000) }
    local camera = ms.PerspectiveCamera { position = { 0, 2, 0 }, near = 1 }
    renderer:render(scene, camera)
    near(RED, pixel(32, 15))
    near(RED, pixel(32, 8))
    scene.children[2].position.z = -30
    scene:add(quad({ colorNode = N.vec3(gap / 20) }, { position = { 0, 0, -20 }, scale = 900 }))
    renderer:render(scene, camera)
    near({ 0.5, 0.5 }, { pixel(32, 2)[1], pixel(32, 14)[1] })
  end)

  it("shows many lights, each where it is", function()
    local wall = quad(ms.LambertMaterial { side = "double" }, { position = { 0, 0, 20 }, scale = 40 })
    local scene = ms.Scene { (mirror()), wall }
    for i = -20, 20 do
      local color = i < 0 and RED or BLUE
      scene:add(ms.PointLight { color = color, distance = 0.4, intensity = 9, position = { i / 2, 0, 19.8 } })
    end
    renderer:render(scene, ms.PerspectiveCamera { position = { 0, 0, 10 }, fov = 2 })
    near(RED, pixel(16, 8))
    near(BLUE, pixel(48, 8))
  end)

  it("refuses what makes no sense", function()
    stage.raises(function()
      N.reflector { resolutionScale = 0 }
    end, "resolutionScale")
    stage.raises(function()
      N.reflector { blur = N.vec3(1) }
    end, "blur")
    stage.raises(function()
      N.reflector().uvNode = "left"
    end, "uvNode")
    stage.raises(function()
      renderer:render(N.reflector())
    end, "materials of a scene")
  end)

  it("draws no NaN when its target has no size", function()
    local scene, reflection = room()
    reflection.target.scale = 0
    local color = stage.evaluate(N.pass(scene, stage.camera()))
    assert.equal(color[1], color[1])
  end)
end)
