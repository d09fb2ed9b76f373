local kinds = require("moonshade.base.kinds")
local shapes = require("moonshade.resources.shapes")
local spelling = require("moonshade.base.spelling")
local values = require("support.values")
local vec3 = require("moonshade.base.vector").vec3

local near, raises, pi = values.near, values.raises, math.pi

local function build(name, parameters)
  local shape = shapes.named(name)
  return shape.build(kinds.record(shape.parameters).check(parameters or {}, name .. "Geometry"))
end

local function at(list, vertex)
  return vec3(list[3 * vertex + 1], list[3 * vertex + 2], list[3 * vertex + 3])
end

--- Each triangle's vertices, corners, and normal scaled by its area.
local function trianglesOf(data)
  local triangles = {}
  for i = 1, data.index and #data.index or #data.position / 3, 3 do
    local vertices = data.index and { unpack(data.index, i, i + 2) } or { i - 1, i, i + 1 }
    local a, b, c = at(data.position, vertices[1]), at(data.position, vertices[2]), at(data.position, vertices[3])
    triangles[#triangles + 1] = { vertices = vertices, corners = { a, b, c }, area = (b - a):cross(c - a) / 2 }
  end
  return triangles
end

local function measure(data)
  local area, volume = 0, 0
  for _, triangle in ipairs(trianglesOf(data)) do
    area, volume = area + triangle.area:length(), volume + triangle.area:dot(triangle.corners[1]) / 3
  end
  return area, volume
end

local function placeOf(point)
  local rounded = point * 1e5 + 0.37
  return ("%d,%d,%d "):format(math.floor(rounded.x), math.floor(rounded.y), math.floor(rounded.z))
end

--- Whether each edge is run along as often in one direction as in the other.
local function isClosed(data)
  local balance = {}
  for _, triangle in ipairs(trianglesOf(data)) do
    for i = 1, 3 do
      local from, to = placeOf(triangle.corners[i]), placeOf(triangle.corners[i % 3 + 1])
      balance[from .. to] = (balance[from .. to] or 0) + 1
      balance[to .. from] = (balance[to .. from] or 0) - 1
    end
  end
  for _, count in pairs(balance) do
    if count ~= 0 then
      return false
    end
  end
  return true
end

local function assertSound(data)
  local count = #data.position / 3
  assert.same({ 3 * count, 2 * count }, { #data.normal, #data.uv })
  local sum, worstNormal = 0, 0
  for vertex = 0, count - 1 do
    sum = sum + at(data.position, vertex):length() + data.uv[2 * vertex + 1] + data.uv[2 * vertex + 2]
    worstNormal = worstNormal + math.abs(at(data.normal, vertex):length() - 1)
  end
  assert.equal(0, sum - sum)
  assert.near(0, worstNormal, 1e-9)
end

describe("the built-in shape", function()
  -- Vertices and triangles at the defaults, and whether it encloses a volume.
  local defaults = {
    Box = { 24, 12, true },
    Capsule = { 90, 144, true },
    Circle = { 34, 32, false },
    Cone = { 131, 64, true },
    Cylinder = { 196, 128, true },
    Dodecahedron = { 108, 36, true },
    Extrude = { 180, 60, true },
    Octahedron = { 24, 8, true },
    RoundedBox = { 900, 300, true },
    Shape = { 3, 1, false },
    Tetrahedron = { 12, 4, true },
    Lathe = { 39, 48, true },
    Tube = { 585, 1024, false },
    Icosahedron = { 60, 20, true },
    Plane = { 4, 2, false },
    Ring = { 66, 64, false },
    Sphere = { 561, 960, true },
    Torus = { 637, 1152, true },
    TorusKnot = { 585, 1024, true },
  }

  for _, name in ipairs(spelling.keys(defaults)) do
    describe(name, function()
      it("has three.js's counts, unit normals, and no holes unless it is flat", function()
        local data = build(name)
        assert.same(defaults[name], { #data.position / 3, #trianglesOf(data), isClosed(data) })
        assertSound(data)
      end)

      it("winds each triangle to face the way of its normals", function()
        local data, least = build(name), math.huge
        for _, triangle in ipairs(trianglesOf(data)) do
          for _, vertex in ipairs(triangle.area:length() > 1e-12 and triangle.vertices or {}) do
            least = math.min(least, triangle.area:normalize():dot(at(data.normal, vertex)))
          end
        end
        assert.near(1, least, 0.4)
      end)

      it("stays finite when any number, or every one, is 0", function()
        local zeros = {}
        for key, parameter in pairs(shapes.named(name).parameters) do
          if type(parameter.default) == "number" and key ~= "p" then
            zeros[key] = 0
            assertSound(build(name, { [key] = 0 }))
          end
        end
        assertSound(build(name, zeros))
      end)

      it("refuses an absurd count, naming the limit", function()
        for key in pairs(shapes.named(name).parameters) do
          if key:find("egments") and key ~= "curveSegments" or key == "detail" then
            raises("vertices, and the limit is 8000000", function()
              build(name, { [key] = 1e7 })
            end)
          end
        end
      end)
    end)
  end
end)

describe("a shape's size", function()
  local cases = {
    { "Box", { width = 2, height = 3, depth = 4, widthSegments = 2, depthSegments = 3 }, 52, 24 },
    { "Plane", { width = 2, height = 3, heightSegments = 4 }, 6 },
    { "Circle", { radius = 2, thetaLength = pi / 2 }, pi },
    { "Ring", { innerRadius = 1, outerRadius = 3, phiSegments = 3, thetaLength = pi }, 4 * pi },
    { "Sphere", { radius = 2, widthSegments = 64, heightSegments = 32 }, 16 * pi, 32 / 3 * pi },
    { "Sphere", { phiLength = pi, thetaStart = pi / 3, thetaLength = pi / 3 }, pi },
    { "Cylinder", { radiusTop = 1, radiusBottom = 4, height = 4, radialSegments = 64 }, 42 * pi, 28 * pi },
    { "Cylinder", { height = 3, openEnded = true, thetaLength = pi }, 3 * pi },
    { "Cone", { radius = 3, height = 4, radialSegments = 64, heightSegments = 3 }, 24 * pi, 12 * pi },
    { "Capsule", { height = 3, capSegments = 16, radialSegments = 64, heightSegments = 2 }, 10 * pi, 13 / 3 * pi },
    { "Torus", { radius = 3, tube = 1, radialSegments = 48, tubularSegments = 64 }, 12 * pi ^ 2, 6 * pi ^ 2 },
    { "Torus", { tube = 0.5, arc = pi, thetaLength = pi }, pi ^ 2 / 2 },
    { "Icosahedron", { radius = 2, detail = 9 }, 16 * pi, 32 / 3 * pi },
  }
  for _, case in ipairs(cases) do
    local name, parameters, area, volume = unpack(case)
    it(
      ("is within 1%% of the ideal %s's, given %s"):format(name, table.concat(spelling.keys(parameters), ", ")),
      function()
        local actualArea, actualVolume = measure(build(name, parameters))
        assert.near(area, actualArea, area / 100)
        if volume then
          assert.near(volume, actualVolume, volume / 100)
        end
      end
    )
  end
end)

describe("a shape's layout", function()
  it("puts a plane's first vertex at the top-left, with a rising diagonal", function()
    local plane = build("Plane", { width = 2, height = 4 })
    near({ -1, 2, 0, 1, 2, 0, -1, -2, 0, 1, -2, 0 }, plane.position)
    near({ 0, 1, 1, 1, 0, 0, 1, 0 }, plane.uv)
    assert.same({ 0, 2, 1, 2, 3, 1 }, plane.index)
  end)

  it("groups a box's faces as +X, -X, +Y, -Y, +Z, -Z", function()
    local box = build("Box")
    for i, normal in ipairs({ { 1, 0, 0 }, { -1, 0, 0 }, { 0, 1, 0 }, { 0, -1, 0 }, { 0, 0, 1 }, { 0, 0, -1 } }) do
      assert.same({ start = 6 * (i - 1), count = 6 }, box.groups[i])
      near(normal, at(box.normal, box.index[box.groups[i].start + 1]))
    end
  end)

  it("gives a cone's base the third material, and an open cylinder one group", function()
    local expected = { { start = 0, count = 12 }, { start = 12, count = 0 }, { start = 12, count = 12 } }
    assert.same(expected, build("Cone", { radialSegments = 4 }).groups)
    assert.same({ { start = 0, count = 192 } }, build("Cylinder", { openEnded = true }).groups)
  end)

  it("starts a sphere's texture at -X, and centres it on the poles' triangles", function()
    local sphere = build("Sphere", { widthSegments = 4, heightSegments = 2 })
    near({ -1, 0, 0, 0, 0, 1 }, { unpack(sphere.position, 16, 21) })
    near({ 0, 0.5, 0.25, 0.5 }, { unpack(sphere.uv, 11, 14) })
    near({ 0.125, 1 }, { unpack(sphere.uv, 1, 2) })
  end)

  it("spreads a capsule's v by distance along its outline", function()
    local capsule = build("Capsule", { height = pi, capSegments = 1, radialSegments = 3 })
    near({ 0, 0.25, 0.75, 1 }, { capsule.uv[2], capsule.uv[10], capsule.uv[18], capsule.uv[26] })
  end)

  it("starts a knot on the inner side of its outermost loop", function()
    near({ 2.5, 0, 0 }, at(build("TorusKnot", { radius = 2, tube = 0.5 }).position, 0), 0.01)
  end)

  it("never stretches an icosahedron's triangle across the whole texture", function()
    for detail = 0, 4 do
      local uv, widest = build("Icosahedron", { detail = detail }).uv, 0
      for i = 1, #uv, 6 do
        widest = math.max(widest, math.max(uv[i], uv[i + 2], uv[i + 4]) - math.min(uv[i], uv[i + 2], uv[i + 4]))
      end
      assert.is_true(widest <= 0.5 + 1e-9)
    end
  end)
end)

describe("a shape's parameters", function()
  it("round counts down, and raise those that are too small", function()
    local given = build("Sphere", { widthSegments = 5.9, heightSegments = -3 })
    assert.same(build("Sphere", { widthSegments = 5, heightSegments = 2 }), given)
  end)

  it("refuse values that make no shape", function()
    raises("SphereGeometry.radius must be a finite number, 0 or more, got -1", function()
      build("Sphere", { radius = -1 })
    end)
    raises("BoxGeometry.widthSegments must be a finite number", function()
      build("Box", { widthSegments = 0 / 0 })
    end)
    raises("TorusKnotGeometry.p must be a finite number other than 0", function()
      build("TorusKnot", { p = 0 })
    end)
  end)
end)
