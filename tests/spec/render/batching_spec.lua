local N = require("moonshade.nodes")
local ms = require("moonshade")
local stage = require("support.stage")

local renderer = ms.renderer
local RED, BLACK = { 1, 0, 0 }, { 0, 0, 0 }

local function rowOf(count, fieldsAt)
  local materials = {}
  for i = 1, count do
    materials[i] = ms.BasicMaterial(fieldsAt(i))
  end
  return stage.row(materials)
end

local function shades(count)
  return rowOf(count, function(i)
    return { color = { i / count, 0, 0 } }
  end)
end

local function drawCalls(row)
  row:draw()
  return renderer.info.drawCalls
end

local function assertShades(row)
  for i = 1, #row.meshes do
    stage.near({ i / #row.meshes, 0, 0 }, row:color(i))
  end
end

describe("batching", function()
  before_each(stage.reset)

  it("draws materials that differ only in values in one call, each with its own", function()
    local row = shades(16)
    assertShades(row)
    assert.same({ 1, 32 }, { renderer.info.drawCalls, renderer.info.triangles })
  end)

  it("draws different geometries with the same attributes in one call", function()
    local row, triangles = shades(16), 0
    for i, mesh in ipairs(row.meshes) do
      mesh.geometry, triangles = ms.CircleGeometry { radius = 0.5, segments = i + 3 }, triangles + i + 3
    end
    assertShades(row)
    assert.same({ 1, triangles }, { renderer.info.drawCalls, renderer.info.triangles })
  end)

  it("takes one call for each texture and state, however they are interleaved", function()
    local maps = { stage.solid(255, 0, 0), stage.solid(0, 255, 0) }
    local row = rowOf(16, function(i)
      return { map = maps[i % 2 + 1], side = i % 4 < 2 and "front" or "double" }
    end)
    stage.near({ 0, 1, 0 }, row:color(15))
    stage.near(RED, row:color(16))
    assert.equal(4, renderer.info.drawCalls)
  end)

  it("takes one more call for mirrored objects, and one for another set of attributes", function()
    local row = shades(8)
    row.meshes[2].scale.x, row.meshes[5].scale.y = -1, -1
    assert.equal(2, drawCalls(row))
    row.meshes[3].geometry = ms.PlaneGeometry { heat = { 1, 2, 3, 4 } }
    assert.equal(3, drawCalls(row))
    assertShades(row)
  end)

  it("joins transparent objects that are neighbours once sorted", function()
    local row = shades(8)
    for i, mesh in ipairs(row.meshes) do
      mesh.material.transparent, mesh.position.z = true, math.sin(i)
    end
    assertShades(row)
    assert.equal(1, renderer.info.drawCalls)
  end)

  it("is hidden from instanceIndex and vertexIndex", function()
    local colorNode = N.vec3(N.float(N.instanceIndex), N.varying(N.float(N.vertexIndex)) / 3, 0)
    local row = rowOf(4, function()
      return { colorNode = colorNode }
    end)
    row.meshes[4].geometry = ms.PlaneGeometry {}
    stage.near({ 0, row:color(1)[2], 0 }, row:color(4))
    assert.near(0.5, row:color(4)[2], 0.1)
  end)

  it("draws every object with the scene's overrideMaterial, until it is taken away", function()
    local row = shades(4)
    row.scene.overrideMaterial = ms.BasicMaterial { color = { 0, 0, 1 } }
    stage.near({ 0, 0, 1 }, row:color(2))
    row.scene.overrideMaterial:dispose()
    stage.raises(function()
      renderer:render(row.scene, row.camera)
    end, "disposed")
    row.scene.overrideMaterial = nil
    assertShades(row)
  end)

  it("keeps every value when 5,000 materials make the table of values grow", function()
    local few, many = shades(4), shades(5000)
    few:draw()
    assert.equal(1, drawCalls(many))
    stage.near({ 0.5, 0, 0 }, many:color(2500), 0.02)
    assertShades(few)
    assert.equal(0, renderer.info.materialBytes)
  end)

  it("keeps each drawing's objects apart when hundreds are queued before any is read", function()
    local row, targets = shades(600), {}
    for i = 1, 300 do
      targets[i] = ms.RenderTarget { width = 4, format = "rgba32f" }
    end
    row.camera.right = 4
    for i, target in ipairs(targets) do
      row.scene.position.x = -i
      for _, mesh in ipairs(row.meshes) do
        mesh.frustumCulled, mesh.material.color = false, { mesh.position.x, i, 0 }
      end
      renderer:render(row.scene, row.camera, target)
    end
    for i, target in ipairs(targets) do
      stage.near({ i + 0.5, i }, target:read())
    end
  end)

  it("leaves the closing pass and the background out of the counts", function()
    renderer:render(ms.Scene { background = N.vec3(N.screenUV, 0) }, stage.camera())
    local info = renderer.info
    assert.same({ 0, 0, 0 }, { info.drawCalls, info.triangles, info.programSwitches })
  end)
end)

describe("culling", function()
  before_each(stage.reset)

  it("skips what lies beyond any of the six planes", function()
    local scene, camera = ms.Scene {}, ms.PerspectiveCamera { fov = 30, near = 2, far = 20 }
    for _, position in ipairs({
      { 20, 0, -5 },
      { -20, 0, -5 },
      { 0, 5, -5 },
      { 0, -5, -5 },
      { 0, 0, -1 },
      { 0, 0, -22 },
    }) do
      scene:add(stage.quad({}, { position = position }))
    end
    renderer:render(scene, camera)
    assert.equal(0, renderer.info.triangles)
  end)

  it("never changes the picture, under any turn, stretch or shear", function()
    math.randomseed(7)
    local function random(size)
      return ms.vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * size
    end
    local scene, material = ms.Scene {}, ms.BasicMaterial { color = { 0.02, 0, 0 }, blending = "additive" }
    material.transparent, material.depthTest = true, false
    local offCentre = ms.Geometry { position = { 2, 0, 0, 3, 0, 1, 2, 1, 0, 2, 0, 0, 2, 1, 0, 3, 0, 1 } }
    for _ = 1, 600 do
      local mesh = ms.Mesh { geometry = offCentre, material = material, rotation = random(6), scale = random(4) }
      scene:add(ms.Group { position = random(40), rotation = random(6), scale = random(4), mesh })
    end
    local camera = ms.PerspectiveCamera { fov = 30, near = 2, far = 15, position = { 1, 2, 3 }, rotation = random(6) }
    renderer:render(scene, camera)
    local culled, triangles = stage.snapshot(), renderer.info.triangles
    scene:traverse(function(object)
      object.frustumCulled = false
    end)
    renderer:render(scene, camera)
    assert.is_true(triangles > 20 and triangles < renderer.info.triangles / 2)
    assert.is_true(culled == stage.snapshot())
  end)

  it("spares an object that a graph moves into view, unless it is asked not to", function()
    local quad = stage.quad(
      { color = RED, positionNode = N.positionLocal - N.vec3(9, 0, 0) },
      { position = { 9, 0, 0 } }
    )
    local scene = ms.Scene { quad }
    stage.near(RED, stage.colorAt(scene))
    quad.frustumCulled = true
    stage.near(BLACK, stage.colorAt(scene))
  end)

  it("is exact far from the origin, where highPrecision keeps the picture", function()
    local camera = stage.camera()
    camera.position.x, renderer.highPrecision = 1e9, true
    local near = stage.quad({ color = RED }, { position = { 1e9 + 1.5, 0, 0 } })
    renderer:render(ms.Scene { near, stage.quad({}, { position = { 1e9 + 3, 0, 0 } }) }, camera)
    assert.equal(2, renderer.info.triangles)
    stage.near(RED, stage.pixel(48, 8))
    stage.near(BLACK, stage.pixel(47, 8))
  end)
end)
