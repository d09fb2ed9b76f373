local N = require("moonshade.nodes")
local ms = require("moonshade")
local stage = require("support.stage")

local renderer = ms.renderer

--- A lit wall, and a caster between it and the light, out of the camera's sight.
local function sceneWith(caster, light)
  caster.position.z, caster.castShadow = 12, true
  light = light or ms.DirectionalLight { position = { 0, 0, 20 }, intensity = math.pi }
  light.castShadow = true
  return ms.Scene { caster, light, stage.quad(ms.LambertMaterial {}, { scale = 4, receiveShadow = true }) }
end

--- The light on the wall at some values of x.
local function lightAt(scene, ...)
  local found = {}
  for i, x in ipairs({ ... }) do
    found[i] = stage.colorAt(scene, x)[1]
  end
  return found
end

local cutLeft = N.Fn(function(value)
  N.Discard(N.uv().x:lessThan(0.5))
  return value
end)

--- The left half is missing from the picture and from the shadow.
local function assertIsCut(material)
  material.side = "double"
  local scene = ms.Scene { background = "red", stage.quad(material, { scale = 2 }) }
  stage.near({ 1, 0, 0 }, stage.colorAt(scene, -0.5))
  assert.are_not.same({ 1, 0, 0, 1 }, stage.colorAt(scene, 0.5))
  stage.near({ 1, 0 }, lightAt(sceneWith(scene.children[1]), -0.5, 0.5))
end

describe("a Discard", function()
  before_each(stage.reset)

  for slot, value in pairs({
    color = N.vec3(1),
    opacity = 1,
    fragment = N.vec4(1),
    output = N.output,
    emissive = N.vec3(0),
    roughness = 1,
    normal = N.normalView,
    normalLocal = N.normalLocal,
    depth = N.depth,
    ao = 1,
    clearcoatRoughness = 1,
  }) do
    it("in the " .. slot .. " slot cuts the picture and the shadow", function()
      assertIsCut(ms.PhysicalMaterial { [slot .. "Node"] = cutLeft(value) })
    end)
  end

  it("counts in an effect, a deferred node, a lighting model, a context and a GLSL function", function()
    local function nodes()
      return { color = cutLeft(N.vec3(1)) }
    end
    local function cut(color)
      return cutLeft(color)
    end
    local glsl = N.glslFn("float cut(float x) { if (x < 0.5) discard; return 1.0; }")
    local function direct(light)
      return cutLeft(light.color)
    end
    assertIsCut(ms.Material { effect = ms.Effect { techniques = { { passes = { { nodes = nodes } } } } } })
    assertIsCut(ms.BasicMaterial { colorNode = N.deferred("vec3", function()
      return nodes().color
    end) })
    assertIsCut(ms.LambertMaterial { lightingModel = { finish = cut } })
    assertIsCut(ms.BasicMaterial { contextNode = N.context({ getOutput = cut }) })
    assertIsCut(ms.BasicMaterial { opacityNode = glsl(N.uv().x) })
    local lit = stage.quad(ms.LambertMaterial { side = "double", lightingModel = direct }, { scale = 2 })
    stage.near({ 1, 0 }, lightAt(sceneWith(lit), -0.5, 0.5))
  end)

  it("follows a context's values and a material instance", function()
    local mount = N.context({ tint = N.vec3(1) })
    local caster = stage.quad({ side = "double", colorNode = N.fromContext("tint", N.vec3(1)), contextNode = mount })
    local scene = sceneWith(caster)
    stage.near({ 0, 0 }, lightAt(scene, -0.25, 0.25))
    mount.value.tint = cutLeft(N.vec3(1))
    stage.near({ 1, 0 }, lightAt(scene, -0.25, 0.25))
    caster:getMaterialInstance().colorNode = N.vec3(1)
    stage.near({ 0, 0 }, lightAt(scene, -0.25, 0.25))
  end)

  it("is all that a caster's graphs add to its shadow's program", function()
    local function programsOf(material)
      local scene, found = sceneWith(stage.quad(material)), {}
      for _, source in ipairs(renderer:compile(scene, stage.camera())) do
        found[#found + 1] = not source.fragment:find("fragColor") and source.vertex .. source.fragment or nil
      end
      return table.concat(found)
    end
    local texel = N.texture(stage.solid(9, 9, 9))
    local plain = programsOf(ms.BasicMaterial {})
    assert.equal(
      plain,
      programsOf(ms.StandardMaterial { colorNode = texel.rgb, roughnessNode = texel.g, outputNode = N.output * 2 })
    )
    assert.are_not.equal(plain, programsOf(ms.StandardMaterial { roughnessNode = cutLeft(1) }))
  end)
end)

describe("a shadow", function()
  before_each(stage.reset)

  it("is cut by alpha to coverage, and not by the slots that a fragmentNode replaces", function()
    local half = N.step(0.5, N.uv().x)
    local covered = stage.quad({ side = "double", opacityNode = half, alphaToCoverage = true })
    stage.near({ 1, 0 }, lightAt(sceneWith(covered), -0.25, 0.25))
    local replaced = stage.quad({ side = "double", maskNode = half:greaterThan(0), fragmentNode = N.vec4(1) })
    stage.near({ 0, 0 }, lightAt(sceneWith(replaced), -0.25, 0.25))
  end)

  it("falls from a sprite, with its size, centre and cut-outs", function()
    local map = ms.Texture { width = 2, height = 1, filter = "nearest", data = { 0, 0, 0, 0, 0, 0, 0, 255 } }
    local sprite = ms.Sprite { material = ms.SpriteMaterial {}, scale = 2 }
    local scene = sceneWith(sprite)
    stage.near({ 1, 0, 0, 1 }, lightAt(scene, -1.2, -0.8, 0.8, 1.2))
    sprite.material.map, sprite.material.alphaTest, sprite.center = map, 0.5, { 0.25, 0.5 }
    stage.near({ 1, 0, 0, 1 }, lightAt(scene, 0.3, 0.7, 1.3, 1.7))
  end)

  it("falls whole from a sprite on the edge between two of a point light's maps", function()
    local sprite = ms.Sprite { material = ms.SpriteMaterial {}, scale = 0.3 }
    local scene = sceneWith(sprite, ms.PointLight { position = { -4, 0, 4 }, intensity = 999 })
    sprite.position = { -2, 0, 2 }
    stage.near({ 1, 0, 0, 1 }, lightAt(scene, -0.6, -0.3, 0.3, 0.6))
  end)

  it("is as large as the camera sees a point, or a sprite that keeps its size", function()
    local function points(material)
      return ms.Points { geometry = ms.Geometry { position = { 0, 0, 0 } }, material = ms.PointsMaterial(material) }
    end
    stage.near({ 0, 1 }, lightAt(sceneWith(points({ size = 12 })), 0.3, 0.45))
    -- At a depth of 4, a unit is 8 pixels. Each caster is 0.75 wide, and is drawn off the line that is read.
    local camera = ms.PerspectiveCamera { position = { 0, 0, 8 }, fov = math.deg(2 * math.atan(0.25)) }
    for _, caster in ipairs({
      points({ size = 6, sizeAttenuation = false }),
      points({ size = 3 }),
      ms.Sprite { material = ms.SpriteMaterial { sizeAttenuation = false }, scale = 0.75 / 4 },
    }) do
      local scene = sceneWith(caster, ms.DirectionalLight { position = { 0, 1, 4 }, intensity = 9 })
      caster.position, caster.material.colorWrite = { 0, 1, 4 }, false
      renderer:render(scene, camera)
      stage.near({ 0, 1 }, { stage.pixel(32, 8)[1], stage.pixel(34, 8)[1] })
    end
  end)
end)

describe("a displaced mesh", function()
  before_each(stage.reset)

  local function ball(fields)
    fields.emissive, fields.color = "white", "black"
    return ms.Mesh { geometry = ms.SphereGeometry { radius = 0.1 }, material = ms.LambertMaterial(fields) }
  end

  local function isSeen(scene)
    return stage.colorAt(scene, 1.5)[1] > 0.5
  end

  it("casts all of its shadow, as its map and values change", function()
    local caster = ball({ displacementMap = stage.solid(255, 0, 0), displacementScale = 0.5 })
    local scene = sceneWith(caster)
    stage.near({ 0, 1 }, lightAt(scene, 0.5, 0.7))
    caster:getMaterialInstance().displacementBias = 0.5
    stage.near({ 0, 1 }, lightAt(scene, 1, 1.2))
    caster.material.displacementMap = ms.Texture { width = 1, height = 1, format = "rgba32f", data = { 2, 0, 0, 1 } }
    stage.near({ 0, 1 }, lightAt(scene, 1.5, 1.7))
  end)

  it("is culled only while its displacement is out of view too, in a still scene as well", function()
    local mesh = ball({ displacementMap = stage.solid(255, 0, 0), displacementScale = 0.5 })
    local scene = ms.Scene { mesh }
    mesh.position.x = 3
    for _ = 1, 100 do
      scene:add(ms.Group {})
    end
    for _ = 1, 3 do
      assert.is_false(isSeen(scene))
      assert.equal(0, renderer.info.drawCalls)
    end
    mesh.material.displacementScale = 2
    assert.is_true(isSeen(scene))
  end)

  it("is scaled with an instance or a batch's member", function()
    local model = ball({ displacementMap = stage.solid(255, 0, 0), displacementScale = 0.1 })
    local batch = ms.BatchedMesh { material = model.material }
    batch:addInstance(batch:addGeometry(model.geometry))
    for _, crowd in ipairs({
      batch,
      ms.InstancedMesh { geometry = model.geometry, material = model.material, count = 1 },
    }) do
      crowd:setTransformAt(1, { position = { 9, 0, 0 }, scale = { 40, 1, 1 } })
      assert.is_true(isSeen(ms.Scene { crowd }))
      stage.near({ 1, 0 }, lightAt(sceneWith(crowd), 0.5, 1.5))
    end
  end)

  it("shows and casts wherever a graph or GLSL moves it", function()
    local moved = N.positionLocal - N.vec3(20, 0, 0)
    local function nodes()
      return { position = moved }
    end
    local source =
      "void main() { vec3 p = position; p.x -= 20.0; gl_Position = projectionMatrix * modelViewMatrix * vec4(p, 1.0); }"
    for _, material in ipairs({
      ms.BasicMaterial { positionNode = moved },
      ms.BasicMaterial { vertexNode = N.cameraProjectionMatrix * N.modelViewMatrix * N.vec4(moved, 1) },
      ms.Material { effect = ms.Effect { techniques = { { passes = { { nodes = nodes } } } } } },
      ms.ShaderMaterial { vertexShader = source },
    }) do
      local mesh = ms.Mesh { geometry = ms.BoxGeometry {}, material = material, position = { 21.25, 0, 0 } }
      assert.is_true(isSeen(ms.Scene { mesh }))
      stage.near({ 1, 0 }, lightAt(sceneWith(mesh), 0.5, 1.5))
      mesh.position.z, mesh.frustumCulled = 0, true
      assert.is_false(isSeen(ms.Scene { mesh }))
    end
  end)

  it("comes into view when it is given a graph while it is culled", function()
    local mesh = stage.quad({}, { position = { 21.5, 0, 0 } })
    local scene = ms.Scene { mesh }
    assert.equal(
      0,
      stage.growth("builds", function()
        assert.is_false(isSeen(scene))
      end)
    )
    mesh.material.positionNode = N.positionLocal - N.vec3(20, 0, 0)
    assert.is_true(isSeen(scene))
  end)

  it("is culled if its GLSL only places it", function()
    for _, body in ipairs({
      "gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(position, 1.);",
      "vec4 seen = modelViewMatrix * vec4( position, 1.0 ); gl_Position = projectionMatrix * seen;",
      "\n#include <begin_vertex>\n#include <project_vertex>\n",
    }) do
      isSeen(ms.Scene {
        stage.quad(ms.ShaderMaterial { vertexShader = "void main() {" .. body .. "}" }, { position = { 9, 0, 0 } }),
      })
      assert.equal(0, renderer.info.drawCalls)
    end
  end)
end)
