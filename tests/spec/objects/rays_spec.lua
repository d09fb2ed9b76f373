local ms = require("moonshade")
local stage = require("support.stage")

local near, DOWN = stage.near, { 0, 0, -1 }

local function randomPoint(size)
  return ms.vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * size
end

describe("any ray", function()
  before_each(function()
    stage.reset()
    math.randomseed(7)
  end)

  it("finds the nearest hit, or all of them, each once", function()
    local first = ms.Mesh { geometry = ms.BoxGeometry {}, position = { 3, 0, 0 } }
    local second = ms.Mesh { geometry = ms.BoxGeometry {}, position = { 6, 0, 0 } }
    second.material.side = "double"
    local hits = ms.raycast({ second, ms.Group { first }, first }, { 0, 0, 0 }, { 5, 0, 0 }, { all = true })
    assert.same({ 3, 2.5, 5.5, 6.5 }, { #hits, hits[1].distance, hits[2].distance, hits[3].distance })
    assert.equal(second, ms.raycast({ first, second }, { 0, 0, 0 }, { 1, 0, 0 }, { near = 3 }).object)
    assert.is_nil(ms.raycast(first, { 0, 0, 0 }, { 1, 0, 0 }, { far = 2 }))
    assert.same({}, ms.raycast(first, { 0, 0, 0 }, { -1, 0, 0 }, { all = true }))
    assert.equal(9, ms.raycast(first, { 2.8, 0.3, 4 }, DOWN).face)
  end)

  it("hits points and lines where they are, and names the vertex", function()
    local geometry = ms.Geometry { position = { 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0 } }
    local hit = ms.raycast(ms.Points { geometry = geometry }, { 1.02, 1, 2 }, DOWN)
    assert.same({ 3, 1, 2 }, { hit.index, hit.point.x, hit.distance })
    assert.equal(4, ms.raycast(ms.LineLoop { geometry = geometry }, { 0, 0.5, 2 }, DOWN).index)
    assert.is_nil(ms.raycast(ms.Line { geometry = geometry }, { 0, 0.5, 2 }, DOWN))
    near(
      { 0.5, 1, 0 },
      ms.raycast(ms.LineSegments { geometry = geometry }, { 0.5, 1.3, 2 }, DOWN, { threshold = 0.4 }).point
    )
  end)

  it("through a pixel hits a point as far off as it shows at the pixel ratio", function()
    local material = ms.PointsMaterial { size = 20, sizeAttenuation = false }
    local dot = ms.Points { geometry = ms.Geometry { position = { 0, 0, 0 } }, material = material }
    ms.renderer:setSize(100, 100)
    finally(function()
      ms.renderer.pixelRatio = 1
    end)
    assert.is_nil(ms.renderer:raycast(dot, stage.camera(), 68, 50))
    ms.renderer.pixelRatio = 2
    assert.equal(1, ms.renderer:raycast(dot, stage.camera(), 68, 50).index)
  end)

  it("meets a sprite face on", function()
    local sprite = ms.Sprite { position = { 5, 0, 0 } }
    assert.near(5, ms.raycast(sprite, { 0, 0.4, 0.4 }, { 1, 0, 0 }).distance, 1e-9)
    assert.is_nil(ms.raycast(sprite, { 0, 0.6, 0 }, { 1, 0, 0 }))
  end)

  for _, case in ipairs({ { "Mesh", 3 }, { "LineSegments", 2 }, { "Points", 1 } }) do
    it("finds in the tree of " .. case[1] .. " what it finds piece by piece", function()
      local pose = { position = { 0.2, 0, 0 }, rotation = { 1, 2, 3 }, scale = { 0.3, 2, -1 } }
      local whole, apart, all = ms.Group(pose), ms.Group(pose), {}
      for _ = 1, 150 do
        local own, middle = {}, randomPoint(2)
        for _ = 1, case[2] do
          table.move(middle + randomPoint(0.8), 1, 3, #own + 1, own)
        end
        table.move(own, 1, #own, #all + 1, all)
        apart:add(ms[case[1]] { geometry = ms.Geometry { position = own } })
      end
      whole:add(ms[case[1]] { geometry = ms.Geometry { position = all } })
      local camera, total = ms.PerspectiveCamera { position = { 0, 0, 6 } }, 0
      ms.renderer:setSize(100, 100)
      for _ = 1, 25 do
        local origin = randomPoint(6)
        local direction, x, y = randomPoint(1) - origin, math.random(30, 70), math.random(30, 70)
        local function distances(root)
          local list = { (ms.raycast(root, origin, direction) or {}).distance or -1 }
          list[2] = (ms.renderer:raycast(root, camera, x, y) or {}).distance or -1
          for i, hit in ipairs(ms.raycast(root, origin, direction, { all = true })) do
            list[i + 2], total = hit.distance, total + 1
          end
          return list
        end
        assert.same(distances(apart), distances(whole))
      end
      assert.is_true(total > 20)
    end)
  end

  it("stays true as a geometry is edited", function()
    local geometry = ms.PlaneGeometry { widthSegments = 20, heightSegments = 20 }
    local mesh, twin = ms.Mesh { geometry = geometry }, ms.Mesh { geometry = geometry:clone() }
    local function hits(object, x)
      local count = 0
      for _ = 1, 12 do
        count = count + (ms.raycast(object, { x, 0, 1 }, DOWN) and 1 or 0)
      end
      return count
    end
    assert.same({ 12, 0 }, { hits(mesh, 0), hits(mesh, 3) })
    geometry:translate(3, 0, 0)
    assert.same({ 0, 12, 12 }, { hits(mesh, 0), hits(mesh, 3), hits(twin, 0) })
    geometry.index = { unpack(geometry.index, 1, 120) }
    assert.equal(0, hits(mesh, 3))
  end)

  it("refuses a ray that goes nowhere", function()
    stage.raises(function()
      ms.raycast(ms.Group {}, { 0, 0, 0 }, { 0, 0, 0 })
    end, "direction must be longer than 0")
  end)
end)
