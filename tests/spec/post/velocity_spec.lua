local N = require("moonshade.nodes")
local moment = require("moonshade.base.moment")
local ms = require("moonshade")
local stage = require("support.stage")

local renderer, near, quad = ms.renderer, stage.near, stage.quad
local WIDTH, HEIGHT = stage.WIDTH, stage.HEIGHT

--- Under stage.camera, a unit along x is 0.5 in device coordinates, and one along y is 2.
local function watch(scene, camera, output)
  camera = camera or stage.camera()
  local pass = N.pass(scene, camera, { name = "scene" })
  local picture = output and output(pass) or pass:getTextureNode("velocity")
  local target = ms.RenderTarget { width = WIDTH, height = HEIGHT, format = "rgba32f" }
  local self, pixels = { camera = camera, picture = picture, target = target }, nil
  function self.draw()
    renderer:render(picture, target)
    pixels = target:read()
    return self
  end
  function self.pixel(x, y)
    local first = (math.floor(y) * WIDTH + math.floor(x)) * 4
    return { pixels[first + 1], pixels[first + 2], pixels[first + 3] }
  end
  function self.at(x)
    return self.pixel((x + 2) / 4 * WIDTH, HEIGHT / 2)
  end
  return self.draw()
end

local function sceneJob()
  for _, job in ipairs(renderer:profile()) do
    if job.name == "scene" then
      return job
    end
  end
end

local function crowd(scene, count)
  local geometry, material, meshes = ms.PlaneGeometry {}, ms.BasicMaterial {}, {}
  for i = 1, count do
    meshes[i] = quad(material, { geometry = geometry, scale = 0.01, position = { 1.9, i / count - 0.5, 0 } })
    scene:add(meshes[i])
  end
  return meshes
end

local function skinned()
  local geometry = ms.Geometry {
    position = { -0.5, -0.5, 0, 0.5, -0.5, 0, 0.5, 0.5, 0, -0.5, 0.5, 0 },
    skinIndex = { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 },
    skinWeight = { 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0 },
    index = { 0, 1, 2, 0, 2, 3 },
  }
  local bone = ms.Bone {}
  local skeleton = ms.Skeleton { bones = { bone } }
  return ms.SkinnedMesh { bone, geometry = geometry, material = ms.BasicMaterial {}, skeleton = skeleton }, bone
end

local function morphable()
  return ms.Geometry {
    position = { -0.5, -0.5, 0, 0.5, -0.5, 0, 0.5, 0.5, 0, -0.5, 0.5, 0 },
    index = { 0, 1, 2, 0, 2, 3 },
    morph = { position = { { 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0 } } },
  }
end

describe("velocity", function()
  before_each(stage.reset)
  after_each(function()
    moment.time, moment.isRepeat = 0, false
  end)

  it("is an object's step, and zero before and after it", function()
    local mesh = quad({}, { position = { 0.5, 0, 0 } })
    local seen = watch(ms.Scene { mesh })
    near({ 0, 0 }, seen.at(0.5), 0)
    mesh.position:set(0.75, 0.125, 0)
    near({ 0.125, 0.25 }, seen.draw().at(0.75), 1e-4)
    near({ 0, 0 }, seen.at(-1.5), 0)
    near({ 0, 0 }, seen.draw().at(0.75), 0)
  end)

  it("keeps a step of a hundredth of a pixel at 4K", function()
    local mesh = quad({})
    local seen = watch(ms.Scene { mesh })
    mesh.position.x = 1e-5
    near({ 5e-6, 0 }, seen.draw().at(0), 3e-7)
  end)

  for _, isPrecise in ipairs({ false, true }) do
    it("agrees with projected points as all things move" .. (isPrecise and ", far from the origin" or ""), function()
      renderer.highPrecision = isPrecise
      local far = isPrecise and 1e6 or 0
      local mesh = quad({}, { scale = 30, position = { far, 0, 0 } })
      local camera = ms.PerspectiveCamera { fov = 20, position = { far, 0, 5 } }
      local seen = watch(ms.Scene { mesh }, camera, function(pass)
        pass:setMRT(N.mrt { both = N.vec4(N.velocity, N.positionLocal.xy) })
        return pass:getTextureNode("both")
      end)
      local oldMesh, oldCamera = mesh:clone(), camera:clone()
      mesh.rotation:set(0.2, 0.3, 0.05)
      camera.position:set(far + 0.2, 0.1, 4.5)
      camera.rotation.y, camera.fov = 0.03, 22
      seen.draw()
      local pixels = seen.target:read()
      for _, index in ipairs({ 70, 500, 930 }) do
        local point = { pixels[index * 4 + 3], pixels[index * 4 + 4], 0 }
        local now, before = camera:project(mesh:localToWorld(point)), oldCamera:project(oldMesh:localToWorld(point))
        local expected = { (now.x - before.x) * 2 / WIDTH, (before.y - now.y) * 2 / HEIGHT }
        near(expected, { pixels[index * 4 + 1], pixels[index * 4 + 2] }, 1e-3)
      end
    end)
  end

  it("gives a new or hidden object only the camera's, and a culled one its own", function()
    local hidden, culled = quad({}, { visible = false }), quad({}, { position = { 5, 0, 0 } })
    local scene = ms.Scene { hidden, culled }
    local seen = watch(scene)
    scene:add(quad({}, { position = { -1.25, 0, 0 } }))
    hidden.visible, hidden.position.x, culled.position.x, seen.camera.position.x = true, 0.25, 1.75, 0.25
    near({ -0.125, 0 }, seen.draw().at(-1.5), 1e-4)
    near({ -0.125, 0 }, seen.at(0), 1e-4)
    near({ -1.75, 0 }, seen.at(1.5), 1e-3)
  end)

  it("does not hand a dead object's place to the next one", function()
    local old = quad({}, { position = { -1, 0, 0 } })
    local scene = ms.Scene { old }
    local seen = watch(scene)
    old:dispose()
    stage.collect()
    scene:add(quad({}, { position = { 1, 0, 0 } }))
    near({ 0, 0 }, seen.draw().at(1), 0)
  end)

  it("follows each instance, mirrored or newly counted", function()
    local mesh = ms.InstancedMesh { geometry = ms.PlaneGeometry {}, material = ms.BasicMaterial {}, count = 3 }
    mesh:setTransformAt(1, { position = { -1.5, 0, 0 } })
    mesh:setTransformAt(2, { position = { 0, 0, 0 }, scale = { -1, 1, 1 } })
    mesh.count = 2
    local seen = watch(ms.Scene { mesh })
    mesh.count = 3
    mesh:setTransformAt(2, { position = { 0.25, 0, 0 }, scale = { -1, 1, 1 } })
    mesh:setTransformAt(3, { position = { 1.5, 0, 0 } })
    seen.draw()
    near({ 0, 0.125, 0 }, { seen.at(-1.5)[1], seen.at(0.25)[1], seen.at(1.5)[1] }, 1e-4)
    near({ 0, 0 }, seen.draw().at(0.25), 0)
  end)

  it("follows a batch's members", function()
    local batch = ms.BatchedMesh { material = ms.BasicMaterial {} }
    local shape = batch:addGeometry(ms.PlaneGeometry {})
    local mover, late = batch:addInstance(shape), batch:addInstance(shape)
    batch:setVisibleAt(late, false)
    local seen = watch(ms.Scene { batch })
    batch:setTransformAt(mover, { position = { -1, 0, 0 } })
    batch:setTransformAt(late, { position = { 1, 0, 0 } })
    batch:setVisibleAt(late, true)
    near({ -0.5, 0 }, seen.draw().at(-1), 1e-4)
    near({ 0, 0 }, seen.at(1), 0)
  end)

  it("follows bones, also from out of view", function()
    local mesh, bone = skinned()
    bone.position.x = 4
    local seen = watch(ms.Scene { mesh })
    bone.position.x, mesh.position.x = 0.5, 0.5
    near({ -1.5, 0 }, seen.draw().at(1), 1e-3)
    near({ 0, 0 }, seen.draw().at(1), 0)
  end)

  it("follows morph weights", function()
    local mesh = quad({}, { geometry = morphable() })
    local seen = watch(ms.Scene { mesh })
    mesh.morphTargetInfluences[1] = 0.5
    near({ 0.25, 0 }, seen.draw().at(0.5), 1e-4)
    near({ 0, 0 }, seen.draw().at(0.5), 0)
  end)

  it("follows instances' own weights and attributes, as their number grows", function()
    local material = ms.BasicMaterial { positionNode = N.positionLocal + N.vec3(0, N.attribute("lift", "float"), 0) }
    local mesh = ms.InstancedMesh { geometry = morphable(), material = material, count = 2 }
    mesh:setTransformAt(1, { position = { -1.5, 0, 0 } })
    mesh:setMorphAt(2, { 0.25 })
    mesh:setAttribute("lift", { 0, 0 })
    local seen = watch(ms.Scene { mesh })
    mesh.count = 40
    local lifts = { 0.125, 0 }
    for i = 3, 40 do
      lifts[i] = 0
      mesh:setTransformAt(i, { position = { 1.75, 0, 0 } })
    end
    mesh:setMorphAt(2, { 0.5 })
    mesh:setAttribute("lift", lifts)
    near({ 0, 0.25 }, seen.draw().at(-1.5), 1e-4)
    near({ 0.125, 0 }, seen.at(0.5), 1e-4)
    near({ 0, 0 }, seen.at(1.75), 0)
  end)

  it("follows a material's own values", function()
    local material = ms.LambertMaterial { displacementMap = stage.solid(255, 255, 255), displacementScale = 0 }
    local seen = watch(ms.Scene { quad(material, { rotation = { 0, math.pi / 6, 0 } }) })
    material.displacementScale = 1
    near({ 0.25, 0 }, seen.draw().at(0.5), 1e-3)
  end)

  it("follows a positionNode's time, uniforms and functions", function()
    local lift = N.uniform(0)
    local shifted = N.Fn(function(position)
      local moved = position:toVar()
      N.Loop(2, function()
        moved:addAssign(N.vec3(N.time / 2, lift / 2, 0))
      end)
      return moved
    end)
    local seen = watch(ms.Scene { quad { positionNode = shifted(N.positionLocal) } })
    moment.time, lift.value = 0.5, 0.125
    near({ 0.25, 0.25 }, seen.draw().at(0.5), 1e-4)
    near({ 0, 0 }, seen.draw().at(0.5), 0)
  end)

  it("follows sprites, points and lines", function()
    local sprite = ms.Sprite { material = ms.SpriteMaterial {}, position = { -1.5, 0, 0 } }
    local points = ms.Points {
      geometry = ms.Geometry { position = { 0, 0, 0 } },
      material = ms.PointsMaterial { size = 6, sizeAttenuation = false },
    }
    local line = ms.Line {
      geometry = ms.Geometry { position = { 1, -0.03, 0, 1.7, -0.03, 0 } },
      material = ms.LineMaterial {},
    }
    local group = ms.Group { sprite, points, line }
    local seen = watch(ms.Scene { group })
    group.position.x = 0.25
    seen.draw()
    local onLine = seen.pixel(57, 7)[1] + seen.pixel(57, 8)[1]
    near({ 0.125, 0.125, 0.125 }, { seen.at(-1.25)[1], seen.at(0.25)[1], onLine }, 1e-4)
  end)

  it("gives an author's GLSL its object's and the camera's", function()
    local material = ms.ShaderMaterial {
      vertexShader = "void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(position * 2.0, 1.0); }",
      fragmentShader = "void main() { gl_FragColor = vec4(1.0); }",
    }
    local mesh = quad(material)
    local seen = watch(ms.Scene { mesh })
    near({ 0, 0 }, seen.at(0), 0)
    mesh.scale.x, seen.camera.position.y = 2, 0.125
    near({ (1 + 1 / 32) / 4, -0.25 }, seen.draw().at(1), 1e-3)
  end)

  it("gives an author's GLSL its instance's, even where that is flattened", function()
    local material = ms.ShaderMaterial {
      vertexShader = [[void main() {
        gl_Position = projectionMatrix * modelViewMatrix * instanceMatrix * vec4(position, 1.0); }]],
      fragmentShader = "void main() { gl_FragColor = vec4(1.0); }",
    }
    local mesh = ms.InstancedMesh { geometry = ms.PlaneGeometry {}, material = material, count = 2 }
    local seen = watch(ms.Scene { mesh })
    mesh:setTransformAt(1, { position = { -1, 0, 0 } })
    mesh:setTransformAt(2, { position = { 0.5, 0, 0 }, scale = { 1, 1, 0 } })
    near({ -0.5, 0.25 }, { seen.draw().at(-1)[1], seen.at(0.5)[1] }, 1e-3)
  end)

  it("is zero on a background of one colour", function()
    near({ 0, 0 }, watch(ms.Scene { background = "white" }).draw().at(0), 0)
  end)

  it("gives a surrounding background the camera's turn, and a flat picture none", function()
    local camera, scene = ms.PerspectiveCamera { fov = 20 }, ms.Scene { background = N.vec3(0.5) }
    local seen, old = watch(scene, camera), camera:clone()
    camera.rotation.y, camera.position.x = 0.05, 3
    local before = old:project({ -math.sin(0.05), 0, -math.cos(0.05) })
    near({ 1 - before.x * 2 / WIDTH, 0 }, seen.draw().at(0), 1e-3)
    scene.background = stage.solid(9, 9, 9)
    seen.draw()
    camera.rotation.y = 0.1
    near({ 0, 0 }, seen.draw().at(0), 0)
  end)

  it("is finite for what was behind the camera", function()
    local mesh = quad({}, { position = { 0.1, 0, 1 }, scale = 10 })
    local seen = watch(ms.Scene { mesh }, ms.PerspectiveCamera {})
    mesh.position.z = -2
    near({ -1000 }, seen.draw().at(1), 0)
  end)

  it("stays while a frame is repeated", function()
    local mesh, bone = skinned()
    local seen = watch(ms.Scene { mesh })
    mesh.position.x, bone.position.x, seen.camera.position.x = 0.5, 0.25, 0.25
    seen.draw()
    moment.isRepeat = true
    near({ 0.25, 0 }, seen.draw().draw().at(0.5), 1e-4)
    moment.isRepeat = false
    near({ 0, 0 }, seen.draw().at(0.5), 0)
  end)

  it("is the same in each phase of a scene with glass", function()
    local glass = quad({ transparent = true, backdropNode = N.viewportSharedTexture().rgb }, { position = { 1, 0, 0 } })
    local group = ms.Group { quad({}, { position = { -1, 0, 0 } }), glass }
    local seen = watch(ms.Scene { group })
    group.position.x = 0.25
    near({ 0.125, 0.125 }, { seen.draw().at(-0.75)[1], seen.at(1.25)[1] }, 1e-4)
  end)

  it("leaves a clipping group its planes", function()
    local group =
      ms.ClippingGroup { quad({}, { scale = 3 }), clippingPlanes = { { normal = { 1, 0, 0 }, constant = 0 } } }
    local seen = watch(ms.Scene { group })
    group.position.x = 0.25
    near({ 0, 0.125 }, { seen.draw().at(-0.5)[1], seen.at(0.5)[1] }, 1e-4)
  end)

  it("belongs to each destination, and to each camera of an array", function()
    local mesh, left, right = quad({}, { scale = 9 }), stage.camera(), stage.camera()
    left.viewport, right.viewport = { 0, 0, 0.5, 1 }, { 0.5, 0, 0.5, 1 }
    local seen, other = watch(ms.Scene { mesh }, ms.ArrayCamera { left, right }), stage.probe()
    mesh.position.x, right.position.x = 0.5, 1
    renderer:render(seen.picture, other)
    near({ 0, 0 }, other:read(), 0)
    near({ 0.25, -0.25 }, { seen.draw().at(-1)[1], seen.at(1)[1] }, 1e-4)
  end)

  it("is zero for both eyes of a still scene, and equal for a mover", function()
    local mesh, camera = quad({}, { scale = 100 }), ms.PerspectiveCamera { position = { 0, 0, 2 } }
    local target = ms.RenderTarget { width = 2, height = 1, format = "rgba32f" }
    local picture = N.stereoPass(ms.Scene { mesh }, camera, { eyeSeparation = 1 }):getTextureNode("velocity")
    local function eyes()
      renderer:render(picture, target)
      local pixels = target:read()
      return { pixels[1], pixels[5] }
    end
    eyes()
    near({ 0, 0 }, eyes(), 0)
    mesh.position.x = 0.5
    local step = 0.5 / 2 / math.tan(math.rad(camera.fov / 2))
    near({ step, step }, eyes(), 1e-3)
  end)

  it("can colour a material, with no pass", function()
    local mesh = quad { colorNode = N.vec3(N.velocity, 0) }
    local scene, camera = ms.Scene { mesh }, stage.camera()
    renderer:render(scene, camera)
    mesh.position.x = 1
    renderer:render(scene, camera)
    near({ 0.5, 0, 0 }, stage.pixel(48, 8))
  end)

  it("draws a thousand movers at once", function()
    local scene = ms.Scene {}
    local meshes = crowd(scene, 1000)
    local seen = watch(scene)
    for _, mesh in ipairs(meshes) do
      mesh.position.x = 0.9
    end
    meshes[500].scale:set(1, 1, 1)
    near({ -0.5 }, seen.draw().at(0.9), 0.03)
    assert.equal(1, sceneJob().drawCalls)
  end)

  it("is never stale in a large scene where a few things move now and then", function()
    local scene, movers = ms.Scene {}, {}
    crowd(scene, 400)
    local skin, bone = skinned()
    local shift = N.uniform(0)
    local child = quad({}, { scale = 0.5 })
    local graph = quad({ positionNode = N.positionLocal * 0.5 + N.vec3(shift, 0, 0) }, { position = { 1, 0, 0 } })
    movers[1], movers[2], movers[3] = ms.Group { child }, quad({}, { scale = 0.5 }), bone
    child.position.x, skin.position.x = -1.5, -0.6
    scene:add(movers[1], ms.Group { movers[2], position = { 0.4, 0, 0 } }, skin, graph)
    local seen, places, offsets = watch(scene), { -1.5, 0.4, -0.6, 1 }, { 0, 0, 0, 0 }
    math.randomseed(12)
    for _ = 1, 80 do
      local steps = {}
      for i = 1, 4 do
        local offset = math.random() < 0.2 and math.random() * 0.1 or offsets[i]
        steps[i], offsets[i] = offset - offsets[i], offset
        if i == 4 then
          shift.value = offset
        elseif steps[i] ~= 0 then
          movers[i].position.x = offset
        end
      end
      local pan = math.random() < 0.1 and math.random() * 0.05 - seen.camera.position.x or 0
      seen.camera.position.x = seen.camera.position.x + pan
      seen.draw()
      for i = 1, 4 do
        near({ (steps[i] - pan) / 2, 0 }, seen.at(places[i]), 1e-4)
      end
    end
  end)
end)
