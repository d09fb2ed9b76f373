local ms = require("moonshade")
local stage = require("support.stage")
local values = require("support.values")

local near, pi = values.near, math.pi

local function square(half, x, y)
  x, y = x or 0, y or 0
  return { { x - half, y - half }, { x + half, y - half }, { x + half, y + half }, { x - half, y + half } }
end

--- The area that faces +Z less what faces away, and the volume.
local function measure(geometry)
  local p, index, area, volume = geometry.position, geometry.index, 0, 0
  local function corner(i)
    return ms.vec3(unpack(p, 3 * (index and index[i] or i - 1) + 1, 3 * (index and index[i] or i - 1) + 3))
  end
  for i = 1, index and #index or #p / 3, 3 do
    local a = corner(i)
    local span = (corner(i + 1) - a):cross(corner(i + 2) - a) / 2
    area, volume = area + span.z, volume + span:dot(a) / 3
  end
  return { area, volume }
end

local function boundsOf(geometry)
  local box = ms.Mesh({ geometry = geometry }):getBounds()
  return { box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z }
end

describe("a shape", function()
  before_each(stage.reset)

  it("is drawn with its holes, whichever way they run", function()
    local backwards = { { 0.3, -0.2 }, { 0.3, 0.2 }, { 0.7, 0.2 }, { 0.7, -0.2 } }
    local shape = ms.Shape { points = square(0.9), holes = { square(0.2, -0.5), backwards } }
    local scene = ms.Scene { ms.Mesh { geometry = ms.ShapeGeometry { shape = shape } } }
    stage.near({ 1, 1, 1 }, stage.colorAt(scene, 0))
    stage.near({ 0, 0, 0 }, stage.colorAt(scene, -0.5))
    stage.near({ 0, 0, 0 }, stage.colorAt(scene, 0.5))
  end)

  it("cuts arcs and curves into as many pieces as three.js", function()
    local disc = ms.Shape({}):absarc(0, 0, 2, 0, 2 * pi)
    table.insert(disc.holes, ms.Path({}):absarc(0, 0, 1, 0, 2 * pi, true))
    local ring = ms.ShapeGeometry { shape = disc }
    assert.equal(48, ring.vertexCount)
    near({ 3 * 12 * math.sin(pi / 12), 0 }, measure(ring), 1e-5)
    local arch = ms.Shape({}):moveTo(0, 0):bezierCurveTo(0, 1, 1, 1, 1, 0)
    assert.equal(13, #arch:getPoints())
    near({ 0.6, 0 }, measure(ms.ShapeGeometry { shape = arch, curveSegments = 200 }), 1e-4)
  end)

  it("is right where holes overlap or stick out, and where it crosses itself", function()
    local holes = { square(1), square(1, 1, 1), square(1, 4, 0) }
    local solid = ms.ExtrudeGeometry { shape = ms.Shape { points = square(4), holes = holes }, bevelEnabled = false }
    near({ 0, 64 - 7 - 2 }, measure(solid), 1e-5)
    local bow = ms.Shape { points = { { 0, 0 }, { 2, 2 }, { 2, 0 }, { 0, 2 } } }
    near({ 2, 0 }, measure(ms.ShapeGeometry { shape = bow }), 1e-5)
  end)

  it("is read again by each geometry, and may be empty", function()
    local shape = ms.Shape {}
    local empty = ms.ExtrudeGeometry { shape = shape }
    assert.same({ 0, 0 }, { empty.vertexCount, ms.ShapeGeometry({ shape = shape }).vertexCount })
    shape.points = square(1)
    assert.equal(180, ms.ExtrudeGeometry({ shape = shape }).vertexCount)
  end)

  it("is bevelled outwards and beyond its depth, with a material for lids and one for walls", function()
    local shapes = { ms.Shape { points = square(1) }, ms.Shape { points = square(1, 5) } }
    local solid = ms.ExtrudeGeometry { shape = shapes, depth = 2, bevelThickness = 0.5, bevelSize = 0.25 }
    near({ -1.25, -1.25, -0.5, 6.25, 1.25, 2.5 }, boundsOf(solid), 1e-6)
    assert.same({ start = 180, count = 12, material = 1 }, solid.groups[3])
    assert.same({ start = 192, count = 168, material = 2 }, solid.groups[4])
    solid.depth = 3
    assert.equal(3.5, boundsOf(solid)[6])
  end)

  it("follows a curve, outside out", function()
    local path = ms.CatmullRomCurve3 { points = { { 0, 0, 0 }, { 3, 4, 0 } } }
    near({ 0, 20 }, measure(ms.ExtrudeGeometry { shape = ms.Shape { points = square(1) }, extrudePath = path }), 1e-4)
  end)

  it("is refused when it is a scribble", function()
    local points = {}
    for i = 1, 60000 do
      points[i] = { math.cos(i * 3.1), math.sin(i * 3.1) }
    end
    values.raises("60000 points is too tangled", function()
      ms.ShapeGeometry { shape = ms.Shape { points = points } }
    end)
  end)

  it("names what is wrong with it", function()
    values.raises("lineTo's y must be a finite number", function()
      ms.Path({}):lineTo(1)
    end)
    values.raises("Shape.holes[1]", function()
      ms.Shape { holes = square(1) }
    end)
    values.raises("the limit is 8000000", function()
      ms.ShapeGeometry { shape = ms.Shape({}):absarc(0, 0, 1), curveSegments = 5e6 }
    end)
  end)
end)

describe("a curve", function()
  it("passes through its points, and is measured along its length", function()
    local curve = ms.CatmullRomCurve3 { points = { { 0, 0, 0 }, { 1, 0, 0 }, { 5, 0, 0 } } }
    near({ 1, 0, 0 }, curve:getPoint(0.5))
    near({ 2.5, 0, 0 }, curve:getPointAt(0.5), 1e-3)
    near({ 1, 0, 0 }, curve:getTangent(1))
    curve.points = { { 0, 0, 0 }, { 0, 2, 0 } }
    assert.near(2, curve:getLength(), 1e-9)
    curve.closed = true
    near({ 0, 0, 0 }, curve:getPoint(1))
    local bezier = ms.CubicBezierCurve3 { v1 = { 0, 1, 0 }, v2 = { 1, 1, 0 }, v3 = { 1, 0, 8 } }
    near({ 0.5, 0.75, 1 }, bezier:getPoints(2)[2])
  end)

  it("carries a closed tube whose ends meet without a twist", function()
    local points = { { 2, 0, 0 }, { 0, 2, 1 }, { -2, 0, -1 }, { -1, -1, 2 }, { 0, -2, 0 } }
    local curve = ms.CatmullRomCurve3 { points = points, closed = true }
    local normal = ms.TubeGeometry({ path = curve, closed = true, tubularSegments = 2000, radius = 0.1 }).normal
    near({ unpack(normal, 1, 3) }, { unpack(normal, 1999 * 27 + 1, 1999 * 27 + 3) }, 0.05)
  end)
end)

describe("the edges of a geometry", function()
  it("are its creases and borders, or all of them, with seams joined", function()
    local box = ms.BoxGeometry {}
    assert.equal(24, ms.EdgesGeometry({ geometry = box }).vertexCount)
    assert.equal(36, ms.WireframeGeometry({ geometry = box }).vertexCount)
    assert.equal(60, ms.EdgesGeometry({ geometry = ms.DodecahedronGeometry {} }).vertexCount)
    assert.equal(128, ms.EdgesGeometry({ geometry = ms.CylinderGeometry {}, thresholdAngle = 20 }).vertexCount)
    assert.equal(0, ms.EdgesGeometry({ geometry = ms.SphereGeometry {}, thresholdAngle = 20 }).vertexCount)
  end)
end)
