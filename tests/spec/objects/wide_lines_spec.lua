local N = require("moonshade.nodes")
local ms = require("moonshade")
local stage = require("support.stage")

local renderer = ms.renderer
local SIDE = 64
local BLACK, WHITE, RED = { 0, 0, 0 }, { 1, 1, 1 }, { 1, 0, 0 }

--- A unit is a pixel, and y runs down.
local function camera()
  return ms.OrthographicCamera { left = 0, right = SIDE, top = 0, bottom = SIDE, near = -100, far = 100 }
end

local function geometryOf(points, others)
  others = others or {}
  others.position = {}
  for i = 1, #points, 2 do
    for _, value in ipairs({ points[i], points[i + 1], 0 }) do
      table.insert(others.position, value)
    end
  end
  return ms.Geometry(others)
end

local function line(points, look, Kind)
  return (Kind or ms.Line) { geometry = geometryOf(points), material = ms.LineMaterial(look) }
end

local function draw(...)
  renderer:render(ms.Scene { ... }, camera())
end

local function level(x, y)
  return stage.pixel(x, y)[1]
end

--- The cover of a column of pixels, summed.
local function thickness(x)
  local sum = 0
  for y = 0, renderer.height - 1 do
    sum = sum + level(x, y)
  end
  return sum
end

local function distanceFrom(points, x, y)
  local least = math.huge
  for i = 1, #points - 2, 2 do
    local dx, dy, px, py = points[i + 2] - points[i], points[i + 3] - points[i + 1], x - points[i], y - points[i + 1]
    local t = math.min(math.max((px * dx + py * dy) / math.max(dx * dx + dy * dy, 1e-12), 0), 1)
    least = math.min(least, math.sqrt((px - t * dx) ^ 2 + (py - t * dy) ^ 2))
  end
  return least
end

--- Every pixel must have the share of `opacity` that its distance from the path gives it.
local function expectStroke(points, width, opacity, tolerance)
  for y = 0, SIDE - 1 do
    for x = 0, SIDE - 1 do
      local cover = math.min(math.max(width / 2 + 0.5 - distanceFrom(points, x + 0.5, y + 0.5), 0), 1)
      if math.abs(level(x, y) - cover * opacity) > tolerance then
        error(("(%d, %d) is %g, not %g"):format(x, y, level(x, y), cover * opacity), 2)
      end
    end
  end
end

local function arc(count, angle)
  local points = {}
  for i = 0, count do
    table.insert(points, 32 + 20 * math.cos(i % (count + 1) / count * angle))
    table.insert(points, 32 + 20 * math.sin(i / count * angle))
  end
  return points
end

local ACROSS, ZIGZAG = { 8, 32, 56, 32 }, { 8, 50, 20, 10, 30, 50, 55, 40, 54, 38 }

describe("a wide line", function()
  before_each(function()
    stage.reset()
    renderer:setSize(SIDE, SIDE)
  end)
  after_each(function()
    renderer.pixelRatio = nil
  end)

  it("has round joins and caps, and edges as smooth as its samples allow", function()
    renderer.samples = 4
    draw(line(ZIGZAG, { linewidth = 9 }))
    expectStroke(ZIGZAG, 9, 1, 0.135)
  end)

  it("blends each pixel once, at sharp joins, repeated points and along dense curves", function()
    local repeated = { 8, 8, 8, 8, 50, 12, 50, 12, 50, 12, 20, 50, 20, 50 }
    for _, samples in ipairs({ 1, 4 }) do
      renderer.samples = samples
      for _, points in ipairs({ ZIGZAG, repeated, arc(200, 5) }) do
        draw(line(points, { linewidth = 9, transparent = true, opacity = 0.5 }))
        expectStroke(points, 9, 0.5, 0.01)
      end
    end
  end)

  it("joins a loop, a strip that closes, and segments that meet", function()
    local look = { linewidth = 8, transparent = true, opacity = 0.5 }
    local closed = { 10, 10, 54, 14, 30, 54, 10, 10 }
    draw(line({ 10, 10, 54, 14, 30, 54 }, look, ms.LineLoop))
    expectStroke(closed, 8, 0.5, 0.01)
    draw(line(closed, look))
    expectStroke(closed, 8, 0.5, 0.01)
    local indexed = geometryOf({ 30, 54, 54, 14, 10, 10 }, { index = { 2, 1, 1, 0, 0, 2 } })
    draw(ms.LineSegments { geometry = indexed, material = ms.LineMaterial(look) })
    expectStroke(closed, 8, 0.5, 0.01)
  end)

  it("is a dot with no length, and nothing with one point or no width", function()
    draw(line({ 32, 32, 32, 32 }, { linewidth = 10, transparent = true }))
    expectStroke({ 32, 32, 32, 32 }, 10, 1, 0.01)
    draw(line({ 32, 32 }, { linewidth = 10 }), line({}, { linewidth = 10 }), line(ACROSS, { linewidth = 0 }))
    assert.equal(0, thickness(32))
  end)

  it("leaves a line of the default width to the rasteriser, and links nothing for a new width", function()
    local shown = line(ACROSS, {})
    local scene = ms.Scene { shown }
    assert.is_nil(renderer:getShader(scene, camera(), shown).fragment:find("discard"))
    shown.material.linewidth = 4
    renderer:render(scene, camera())
    assert.equal(4, thickness(32))
    local links = stage.growth("links", function()
      shown.material.linewidth = 10
      renderer:render(scene, camera())
    end)
    assert.same({ 0, 10 }, { links, thickness(32) })
  end)

  it("is measured in points, as points are", function()
    renderer.pixelRatio = 4
    local dot = ms.Points { geometry = geometryOf({ 4, 10 }), material = ms.PointsMaterial { size = 1.5 } }
    draw(line({ 20, 32, 30, 32 }, { linewidth = 3 }), line({ 45, 32, 55, 32 }, {}), dot)
    assert.same({ 6, 12, 4 }, { thickness(4), thickness(25), thickness(50) })
  end)

  it("is no wider than a wireframe at the default width, whatever the pixel ratio", function()
    renderer.pixelRatio = 3
    local wire = ms.BasicMaterial { wireframe = true }
    draw(ms.Mesh { geometry = geometryOf({ -9, 32.5, 200, 32.5, -9, 900 }), material = wire })
    assert.equal(3, thickness(32))
  end)

  it("keeps its width in a pass of another size", function()
    renderer:render(N.pass(ms.Scene { line(ACROSS, { linewidth = 8 }) }, camera(), { scale = 2 }))
    assert.near(8, thickness(32), 0.1)
  end)

  it("takes its width from a graph, which may read the distance along it", function()
    draw(line(ACROSS, { widthNode = N.lineDistance / 4, transparent = true }))
    assert.near(12.5 / 4, thickness(20), 0.1)
    assert.near(36.5 / 4, thickness(44), 0.1)
  end)

  it("gives N.lineDistance at the default width too", function()
    draw(line({ 0, 8, 0, 32.5, 64, 32.5 }, { colorNode = N.vec3(N.lineDistance / 100) }))
    assert.near(0.55, level(30, 32), 0.01)
  end)

  it("is dashed by the distance along it, however short its segments", function()
    local points = {}
    for x = 8, 56 do
      table.insert(points, x)
      table.insert(points, 32)
    end
    local dashed = line(points, { linewidth = 8, dashed = true, dashSize = 6, gapSize = 4 })
    for _, offset in ipairs({ 0, 3 }) do
      dashed.material.dashOffset = offset
      draw(dashed)
      for x = 0, SIDE - 1 do
        assert.equal(x >= 8 and x < 56 and (x - 8 + offset) % 10 < 6 and 8 or 0, thickness(x), x)
      end
    end
  end)

  it("shrinks with distance in world units, and is right where it passes behind the camera", function()
    local eye = ms.PerspectiveCamera { fov = 90, near = 0.001 }
    local function rowWidth(y)
      local sum = 0
      for x = 0, SIDE - 1 do
        sum = sum + level(x, y)
      end
      return sum
    end
    for _, position in ipairs({ { 0, -1, -20, 0, -1, 20 }, { 0, -1, 20, 0, -1, -20 } }) do
      local material = ms.LineMaterial { linewidth = 6, transparent = true }
      local scene = ms.Scene { ms.Line { geometry = ms.Geometry { position = position }, material = material } }
      renderer:render(scene, eye)
      stage.near({ 0, 6, 6 }, { rowWidth(20), rowWidth(40), rowWidth(63) }, 0.05)
      material.linewidth, material.worldUnits = 0.5, true
      renderer:render(scene, eye)
      stage.near({ 0, 8.5 / 2, 31.5 / 2 }, { rowWidth(20), rowWidth(40), rowWidth(63) }, 0.6)
      material.colorNode = N.vec3(-N.positionView.z / 4)
      renderer:render(scene, eye)
      assert.near(32 / 16.5 / 4, level(32, 48), 0.01)
    end
  end)

  it("shows while only its edge is in view", function()
    draw(line({ -3, 31, -3, 33 }, { linewidth = 12 }))
    stage.near(WHITE, stage.pixel(1, 32))
  end)

  it("follows its geometry's changes, colours and groups", function()
    local geometry = geometryOf(ACROSS, { color = { 1, 0, 0, 0, 0, 1 } })
    local shown = ms.Line { geometry = geometry, material = ms.LineMaterial { linewidth = 8, vertexColors = true } }
    local scene, eye = ms.Scene { shown }, camera()
    renderer:render(scene, eye)
    stage.near({ 0.74, 0, 0.26 }, stage.pixel(20, 34))
    geometry:setAttributes({ position = { 8, 8, 0, 30, 8, 0, 56, 8, 0 }, color = false })
    geometry.groups = { { 0, 2 }, { 1, 2 } }
    shown.material = { ms.LineMaterial { linewidth = 4 }, ms.LineMaterial { linewidth = 8 } }
    renderer:render(scene, eye)
    assert.same({ 4, 8 }, { thickness(16), thickness(44) })
  end)

  it("is moved by morph targets, bones and graphs", function()
    local geometry = geometryOf(ACROSS, {
      morph = { position = { { 0, 0, 0, 0, 16, 0 } } },
      skinIndex = { 0, 0, 0, 0, 1, 0, 0, 0 },
      skinWeight = { 1, 0, 0, 0, 1, 0, 0, 0 },
    })
    local bones = { ms.Bone {}, ms.Bone {} }
    local shown = ms.Line { bones[1], bones[2], geometry = geometry, skeleton = ms.Skeleton { bones = bones } }
    shown.material = ms.LineMaterial { linewidth = 6, transparent = true, opacity = 0.5 }
    shown.morphTargetInfluences, bones[1].position.y = { 1 }, -20
    draw(shown)
    expectStroke({ 8, 12, 56, 48 }, 6, 0.5, 0.01)

    local places = N.instancedArray({ 10, 10, 0, 50, 20, 0, 20, 50, 0 }, "vec3")
    local look = { linewidth = 6, transparent = true, opacity = 0.5, positionNode = places:toAttribute("vertex") }
    draw(line({ 0, 0, 0, 0, 0, 0 }, look))
    expectStroke({ 10, 10, 50, 20, 20, 50 }, 6, 0.5, 0.01)
  end)

  it("is instanced and batched, and many are one draw", function()
    local material = ms.LineMaterial { linewidth = 4, primitive = "lines" }
    local instances = ms.InstancedMesh { geometry = geometryOf(ACROSS), material = material, count = 2 }
    instances:setTransformAt(2, { position = { 0, 16, 0 } })
    instances:setColorAt(2, "red")
    local batch = ms.BatchedMesh { material = material }
    batch:addInstance(batch:addGeometry(geometryOf({ 8, 8, 56, 8 })))
    draw(instances, batch)
    assert.equal(12, thickness(32))
    stage.near(RED, stage.pixel(32, 49))
    draw(line({ 8, 8, 56, 8 }, { linewidth = 2 }), line(ACROSS, { linewidth = 6 }))
    assert.same({ 1, 8 }, { renderer.info.drawCalls, thickness(32) })
  end)

  it("is clipped and fogged", function()
    local shown = line(ACROSS, { linewidth = 8, clippingPlanes = { { normal = { 1, 0, 0 }, constant = -32 } } })
    shown.position.z = -50
    renderer:render(ms.Scene { shown, fog = ms.Fog { color = "red", near = 1, far = 10 } }, camera())
    stage.near(BLACK, stage.pixel(30, 34))
    stage.near(RED, stage.pixel(34, 34))
  end)

  it("casts a shadow as wide as it looks", function()
    local floor = ms.Mesh { geometry = ms.PlaneGeometry { width = 8, height = 8 }, receiveShadow = true }
    floor.material = ms.LambertMaterial {}
    local wire = line({ -4, 1, 4, 1 }, { linewidth = 12 })
    wire.castShadow, wire.position.z = true, 2
    local sun = ms.DirectionalLight { position = { 0, 0.01, 5 }, castShadow = true, intensity = math.pi }
    local eye = ms.OrthographicCamera { left = -2, right = 2, top = 2, bottom = -2, position = { 0, 0, 1 } }
    local scene = ms.Scene { floor, wire, sun }
    renderer:render(scene, eye)
    assert.near(12, SIDE - thickness(32), 1)
    assert.near(0, level(32, 16), 0.02)
    wire.material.linewidth, wire.material.worldUnits = 0.5, true
    renderer:render(scene, eye)
    assert.near(8, SIDE - thickness(32), 1)
  end)

  it("has a velocity across its width", function()
    local shown = line(ACROSS, { linewidth = 8 })
    local output = N.vec4(N.pass(ms.Scene { shown }, camera()):getTextureNode("velocity").xy, 0, 1)
    renderer:render(output)
    shown.position.x = 8
    renderer:render(output)
    stage.near({ 0.25, 0 }, stage.pixel(32, 35))
  end)

  it("is drawn in an overlay", function()
    draw()
    renderer:render(ms.Overlay { line(ZIGZAG, { linewidth = 5, transparent = true }) })
    expectStroke(ZIGZAG, 5, 1, 0.01)
  end)
end)
