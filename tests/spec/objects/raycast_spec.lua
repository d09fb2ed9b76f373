local N = require("moonshade.nodes")
local ms = require("moonshade")
local stage = require("support.stage")

describe("raycast", function()
  local camera

  before_each(function()
    stage.reset()
    ms.renderer:setSize(100, 100)
    ms.renderer.clippingPlanes = nil
    camera = ms.PerspectiveCamera { fov = 90, position = { 0, 0, 5 } }
  end)

  local function at(scene, point)
    local pixel = camera:project(point)
    return ms.renderer:raycast(scene, camera, pixel.x, pixel.y)
  end

  it("finds the nearest surface, with its point, normal, uv and distance", function()
    local box = ms.Mesh { geometry = ms.BoxGeometry {}, scale = 2, position = { 0, 0, 1 } }
    local scene = ms.Scene { ms.Mesh { geometry = ms.PlaneGeometry { width = 8, height = 8 } }, ms.Group { box } }
    local hit = at(scene, { 0.5, -0.5, 2 })
    assert.equal(box, hit.object)
    stage.near({ 0.5, -0.5, 2 }, hit.point)
    stage.near({ 0, 0, 1 }, hit.normal)
    stage.near({ 0.75, 0.25 }, hit.uv)
    stage.near({ math.sqrt(9.5) }, { hit.distance })
    assert.is_nil(hit.instance)
    assert.is_nil(at(scene, { 4.5, 0, 0 }))
  end)

  it("passes through what the camera would not draw", function()
    local plane = ms.Mesh { geometry = ms.PlaneGeometry {} }
    local group = ms.Group { plane }
    local function isHit()
      return at(group, { 0, 0, 0 }) ~= nil
    end
    for _, change in ipairs({
      { group, "visible", false, true },
      { plane, "layers", 3, 0 },
      { plane.material, "side", "back", "front" },
      { plane.material, "visible", false, true },
      { camera, "far", 4, 100 },
      { camera, "near", 6, 1 },
    }) do
      local object, field, hiding, showing = unpack(change)
      object[field] = hiding
      assert.is_false(isHit(), field)
      object[field] = showing
      assert.is_true(isHit(), field)
    end
  end)

  it("gives the normal of the side that was hit, through a stretch and a mirror", function()
    local plane = ms.Mesh { geometry = ms.PlaneGeometry {}, rotation = { math.pi * 0.75, 0, 0 } }
    plane.material.side = "double"
    local hit = at(ms.Group { plane, scale = { -1, 2, 1 } }, { 0, 0, 0 })
    stage.near(ms.vec3(0, 0.5, 1):normalize(), hit.normal)
  end)

  it("names the instance, counted from 1", function()
    local instanced, batch =
      ms.InstancedMesh { geometry = ms.SphereGeometry { radius = 0.4 }, count = 3 }, ms.BatchedMesh {}
    local box = batch:addGeometry(ms.BoxGeometry {})
    for i = 1, 3 do
      instanced:setTransformAt(i, { position = { i, 0, 0 } })
      batch:setTransformAt(batch:addInstance(box), { position = { -2, i * 1.5 - 3, 0 } })
    end
    local scene = ms.Scene { instanced, batch }
    assert.equal(2, at(scene, { 2, 0, 0 }).instance)
    assert.equal(3, at(scene, { -2, 1.5, 0.5 }).instance)
    batch:setVisibleAt(3, false)
    assert.is_nil(at(scene, { -2, 1.5, 0.5 }))
  end)

  it("meets a morphed mesh where it is drawn", function()
    local geometry = ms.PlaneGeometry { morph = { position = { { 3, 0, 0, 3, 0, 0, 3, 0, 0, 3, 0, 0 } } } }
    local mesh = ms.Mesh { geometry = geometry, morphTargetInfluences = { 1 } }
    assert.is_nil(at(mesh, { 0, 0, 0 }))
    stage.near({ 3, 0, 0 }, at(mesh, { 3, 0, 0 }).point)
  end)

  it("meets sprites, lines and points", function()
    local sprite = ms.Sprite { position = { -2, 0, 0 }, scale = 2 }
    local line = ms.Line { geometry = ms.Geometry { position = { 1, -2, 0, 1, 2, 0 } } }
    local points = ms.Points { geometry = ms.Geometry { position = { 3, 3, 0 } } }
    local scene = ms.Scene { sprite, line, points }
    stage.near({ 0.75, 0.25 }, at(scene, { -1.5, -0.5, 0 }).uv)
    assert.equal(line, at(scene, { 1.1, 1, 0 }).object)
    assert.is_nil(at(scene, { 1.5, 1, 0 }))
    assert.equal(points, at(scene, { 3.3, 3, 0 }).object)
  end)

  it("hits nothing outside the camera's viewport, or the frame", function()
    local wall = ms.Mesh { geometry = ms.PlaneGeometry { width = 1000, height = 1000 } }
    local function isHit(x, y)
      return ms.renderer:raycast(wall, camera, x, y) ~= nil
    end
    assert.same({ true, true, false, false }, { isHit(0, 0), isHit(99.9, 99.9), isHit(-1, 50), isHit(50, 100) })
    camera.viewport = { 0.5, 0.1, 0.25, 0.4 }
    assert.same({ true, true }, { isHit(50, 10), isHit(74.9, 49.9) })
    assert.same({ false, false, false, false }, { isHit(49.9, 30), isHit(75, 30), isHit(60, 9.9), isHit(60, 50) })
  end)

  local function square(material, fields)
    return stage.quad(material, fields or { scale = 8 })
  end

  local function mirroredByItsBone()
    local bone, ones = ms.Bone {}, { 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0 }
    local geometry = ms.PlaneGeometry { skinIndex = ones, skinWeight = ones }
    local mesh = ms.SkinnedMesh { bone, geometry = geometry, skeleton = ms.Skeleton { bones = { bone } } }
    bone.scale = { -4, 4, 1 }
    return mesh
  end

  local RIGHT, UPPER = { normal = { 2, 0, 0 }, constant = 1 }, { normal = { 0, 1, 0 } }

  local SCENES = {
    ["planes of a material, a group and the renderer"] = function()
      ms.renderer.clippingPlanes = { { normal = { -1, 0, 0 }, constant = 3 } }
      return ms.ClippingGroup { square { clippingPlanes = { RIGHT } }, clippingPlanes = { UPPER } }
    end,
    ["planes that cut together"] = function()
      local inner = ms.ClippingGroup { square { clippingPlanes = { RIGHT }, clipIntersection = true } }
      inner.clippingPlanes, inner.clipIntersection = { UPPER }, true
      return ms.ClippingGroup { inner, clippingPlanes = { RIGHT }, enabled = false }
    end,
    ["the inside of a box that is cut open"] = function()
      local material = ms.BasicMaterial { side = "double", clippingPlanes = { { normal = { 0, 0, -1 } } } }
      return ms.Mesh { geometry = ms.BoxGeometry {}, material = material, scale = 4 }
    end,
    ["a scene's overrideMaterial"] = function()
      local turned = square({}, { scale = 2, rotation = { math.pi, 0, 0 } })
      return ms.Scene { turned, square {}, overrideMaterial = ms.BasicMaterial { side = "back" } }
    end,
    ["a hidden material among others"] = function()
      local geometry = ms.PlaneGeometry { widthSegments = 2, groups = { { 0, 6 }, { 6, 6 } } }
      return ms.Mesh {
        geometry = geometry,
        material = { ms.BasicMaterial {}, ms.BasicMaterial { visible = false } },
        scale = 8,
      }
    end,
    ["a second pass that shows the back"] = function()
      local function white()
        return { color = N.vec4(1) }
      end
      local passes = { { nodes = white }, { nodes = white, states = { side = "back" } } }
      local material = ms.Material { effect = ms.Effect { techniques = { { passes = passes } } } }
      return square(material, { scale = 4, rotation = { math.pi, 0, 0 } })
    end,
    ["sprites, one with a count of 0"] = function()
      local turned =
        ms.Sprite { scale = { 4, 2, 1 }, center = { 0, 0 }, material = ms.SpriteMaterial { rotation = math.pi / 2 } }
      return ms.Group { turned, ms.Sprite { count = 0, scale = 9 } }
    end,
    ["a mesh with a sprite's material"] = function()
      return square(ms.SpriteMaterial {}, { scale = 4, rotation = { 0, math.pi / 2, 0 } })
    end,
    ["a strip of triangles"] = function()
      local geometry = ms.Geometry { position = { -2, 2, 0, -2, -2, 0, 2, 2, 0, 2, -2, 0 } }
      return square({ primitive = "triangle_strip" }, { geometry = geometry })
    end,
    ["a flattened mesh"] = function()
      return square({}, { scale = { 4, 4, 0 } })
    end,
    ["a mesh that its bone mirrors"] = mirroredByItsBone,
  }

  for name, make in pairs(SCENES) do
    it("hits just the pixels that are drawn, with " .. name, function()
      ms.renderer:setSize(10, 10)
      local scene, drawn, hit = make(), {}, {}
      ms.renderer:render(scene, camera)
      for i = 0, 99 do
        local x, y = i % 10, math.floor(i / 10)
        drawn[i + 1] = stage.pixel(x, y)[1] > 0 and "#" or "."
        hit[i + 1] = ms.renderer:raycast(scene, camera, x + 0.5, y + 0.5) and "#" or "."
      end
      assert.matches("%.#", table.concat(drawn))
      assert.equal(table.concat(drawn), table.concat(hit))
    end)
  end

  it("takes a point's size from the viewport, as drawing does", function()
    camera.viewport = { 0, 0, 0.5, 0.5 }
    local points =
      ms.Points { geometry = ms.Geometry { position = { 0, 0, 0 } }, material = ms.PointsMaterial { size = 4 } }
    assert.is_truthy(ms.renderer:raycast(points, camera, 34, 25))
    assert.is_nil(ms.renderer:raycast(points, camera, 37, 25))
  end)

  it("works through an orthographic camera with a viewport", function()
    camera = ms.OrthographicCamera { viewport = { 0.5, 0, 0.5, 0.5 }, position = { 0, 0, 5 } }
    local hit = ms.renderer:raycast(ms.Mesh { geometry = ms.PlaneGeometry {} }, camera, 80, 20)
    stage.near({ 0.2, 0.2, 0 }, hit.point)
  end)
end)
