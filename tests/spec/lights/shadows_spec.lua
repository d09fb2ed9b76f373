local N = require("moonshade.nodes")
local ms = require("moonshade")
local stage = require("support.stage")

local renderer = ms.renderer

local LEVEL = { -math.pi / 2, 0, 0 }

local Yard = {}
Yard.__index = Yard

--- A white floor seen from above, with a unit cube hanging over its middle, from y = 0.5 to 1.5.
local function yard(...)
  renderer:setSize(128, 128)
  local self = setmetatable({}, Yard)
  local plane = ms.PlaneGeometry { width = 10, height = 10 }
  self.floor = ms.Mesh { geometry = plane, material = ms.LambertMaterial {}, rotation = LEVEL, receiveShadow = true }
  self.cube =
    ms.Mesh { geometry = ms.BoxGeometry {}, material = ms.BasicMaterial {}, position = { 0, 1, 0 }, castShadow = true }
  -- The camera is below the cube, and so sees only the floor.
  self.camera =
    ms.OrthographicCamera { left = -4, right = 4, top = 4, bottom = -4, position = { 0, 0.25, 0 }, rotation = LEVEL }
  self.scene = ms.Scene { self.floor, self.cube, ... }
  return self
end

function Yard:draw()
  renderer:render(self.scene, self.camera)
end

--- Draws, and gives the floor's colour at a place in the scene.
function Yard:at(x, z)
  self:draw()
  local pixel = self.camera:project(self.scene.position + ms.vec3(x, 0, z))
  return stage.pixel(pixel.x, pixel.y)
end

function Yard:isDark(x, z)
  return self:at(x, z)[1] < 0.01
end

--- From above unless told otherwise; a level floor then shows as 1.
local function sun(fields)
  fields = fields or {}
  fields.intensity, fields.castShadow, fields.position = math.pi, true, fields.position or { 0, 5, 0 }
  return ms.DirectionalLight(fields)
end

local function countOf(picture, accepts)
  local count = 0
  for i = 1, #picture, 4 do
    count = count + (accepts(picture:byte(i)) and 1 or 0)
  end
  return count
end

describe("shadows", function()
  before_each(stage.reset)

  local LIGHTS = {
    directional = function(position)
      return sun { position = position }
    end,
    spot = function(position)
      return ms.SpotLight { intensity = 3, decay = 0, angle = 1.2, position = position, castShadow = true }
    end,
    ["wide spot"] = function(position)
      return ms.SpotLight { intensity = 3, decay = 0, angle = math.pi / 2, position = position, castShadow = true }
    end,
    point = function(position)
      return ms.PointLight { intensity = 3, decay = 0, position = position, castShadow = true }
    end,
  }

  for name, make in pairs(LIGHTS) do
    it(("fall away from a %s light, on every side"):format(name), function()
      local light = make({ 0, 6, 0 })
      local place = yard(light)
      for _, way in ipairs({ { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }) do
        light.position = { -5 * way[1], 4, -5 * way[2] }
        assert.is_true(place:isDark(1.5 * way[1], 1.5 * way[2]))
        assert.is_false(place:isDark(-1.5 * way[1], -1.5 * way[2]))
        assert.is_false(place:isDark(1.5 * way[1] + way[2], 1.5 * way[2] + way[1]))
      end
    end)

    it(("of a %s light leave a surface that casts and receives free of acne"):format(name), function()
      local light = make({ 0, 1, 0 })
      local place = yard(light)
      place.cube.visible, place.floor.castShadow, place.floor.material.side = false, true, "double"
      for _, case in ipairs({ { { 0, 3, 0 }, 1 }, { { 5, 1, 4 }, 1 }, { { 2, 2, 2 }, 5 } }) do
        light.position, light.shadow.radius, light.castShadow = case[1], case[2], false
        place:draw()
        local plain = stage.snapshot()
        light.castShadow = true
        place:draw()
        assert.is_true(plain == stage.snapshot())
      end
    end)
  end

  it("leave a thin slab free of acne", function()
    local light = sun()
    local place = yard(light)
    place.cube.visible, place.floor.castShadow = false, true
    place.floor.geometry = ms.BoxGeometry { width = 10, height = 10, depth = 0.001 }
    for _, position in ipairs({ { 0, 1, 0 }, { 1, 2, 1 }, { 3, 1, 2 } }) do
      light.position = position
      place:draw()
      local least = 255 * light.position:normalize().y * 0.97
      assert.equal(
        0,
        countOf(stage.snapshot(), function(red)
          return red < least
        end)
      )
    end
  end)

  it("are cast by the faces that shadowSide names", function()
    local place = yard(sun())
    place.cube.geometry, place.cube.rotation = ms.PlaneGeometry {}, LEVEL
    assert.is_false(place:isDark(0, 0))
    place.cube.material.shadowSide = "front"
    assert.is_true(place:isDark(0, 0))
  end)

  it("need a light that casts, a caster and a receiver", function()
    local light = sun()
    local place = yard(light)
    for _, switch in ipairs({
      { light, "castShadow" },
      { place.cube, "castShadow" },
      { place.floor, "receiveShadow" },
      { place.cube, "visible" },
    }) do
      assert.is_true(place:isDark(0, 0))
      switch[1][switch[2]] = false
      stage.near({ 1 }, place:at(0, 0))
      switch[1][switch[2]] = true
    end
    place.cube.layers = 1
    stage.near({ 1 }, place:at(0, 0))
  end)

  it("of several lights are each their own, whatever their sizes", function()
    local red = sun { color = { 1, 0, 0 }, position = { -2, 1, 0 }, shadow = { mapSize = 300 } }
    local green =
      ms.PointLight { color = { 0, 9, 0 }, position = { 0, 4, 0 }, castShadow = true, shadow = { mapSize = 128 } }
    local place = yard(red, green, ms.DirectionalLight { color = { 0, 0, 1 }, intensity = math.pi })
    stage.near({ 0.447, 0, 1 }, place:at(0, 0))
    stage.near({ 0, 0.127, 1 }, place:at(2, 0))
  end)

  it("come with a new light without a build or a link, and are not counted as draws", function()
    local place = yard()
    place:draw()
    local before = renderer.info
    place.scene:add(sun(), LIGHTS.spot({ 0, 4, 0 }), LIGHTS.point({ 0, 4, 0 }))
    assert.is_true(place:isDark(0, 0))
    local after = renderer.info
    assert.same({ before.builds, before.links, before.drawCalls }, { after.builds, after.links, after.drawCalls })
  end)

  it("are compiled ahead, for hidden casters too", function()
    local place = yard(sun())
    place.cube.material, place.cube.visible = ms.BasicMaterial { positionNode = N.positionLocal * 1.0625 }, false
    renderer:compile(place.scene, place.camera)
    place.cube.visible = true
    assert.equal(
      0,
      stage.growth("builds", function()
        assert.is_true(place:isDark(0, 0))
      end)
    )
  end)

  it("follow displacement, cut-outs and the renderer's context", function()
    local place = yard(sun())
    place.cube.material = ms.BasicMaterial {
      positionNode = N.positionLocal * N.vec3(N.fromContext("stretch", 1), 1, 1),
      maskNode = N.abs(N.positionWorld.x):greaterThan(0.3),
    }
    assert.is_false(place:isDark(1.5, 0))
    renderer.contextNode = N.context({ stretch = 4 })
    assert.is_true(place:isDark(1.5, 0))
    assert.is_false(place:isDark(0, 0))
  end)

  it("follow instances, and casters whose bounds mean nothing", function()
    local place = yard(sun())
    local many =
      ms.InstancedMesh { geometry = place.cube.geometry, material = place.cube.material, count = 2, castShadow = true }
    many:setTransformAt(1, { position = { -3, 2, 3 } })
    many:setTransformAt(2, { position = { 3, 1, 3 } })
    place.scene:add(many)
    assert.is_true(place:isDark(-3, 3) and place:isDark(3, 3))
    place.cube.material = ms.BasicMaterial { positionNode = N.positionLocal * 10 + N.vec3(0, 50, -60) }
    place.cube.scale, place.cube.frustumCulled = 0.05, false
    assert.is_true(place:isDark(0, -3))
  end)

  it("have soft edges that widen with the radius, and an intensity", function()
    local light = sun { shadow = { mapSize = 128, camera = { left = -4, right = 4, bottom = -4, top = 4 } } }
    local place = yard(light)
    local function edgePixels()
      place:draw()
      return countOf(stage.snapshot(), function(red)
        return red > 3 and red < 252
      end)
    end
    local narrow = edgePixels()
    light.shadow.radius = 4
    assert.is_true(narrow > 60 and edgePixels() > narrow * 2)
    light.shadow.intensity = 0.75
    stage.near({ 0.25 }, place:at(0, 0))
  end)

  it("keep to a camera whose fields are set one by one, and are fitted again without it", function()
    local light = sun()
    local place = yard(light)
    light.shadow.camera.left = 0
    assert.same({ false, true }, { place:isDark(-0.25, 0), place:isDark(0.25, 0) })
    light.shadow.camera.far = 4.8
    assert.is_false(place:isDark(0.25, 0))
    local copy = light:clone()
    light.shadow.camera = nil
    assert.is_true(place:isDark(-0.25, 0))
    assert.same({ 0, 4.8 }, { copy.shadow.camera.left, copy.shadow.camera.far })
  end)

  it("are moved by bias and normalBias", function()
    local light = sun { shadow = { camera = { near = 0, far = 10 } } }
    local place = yard(light)
    for _, case in ipairs({ { -0.04, 0, true }, { -0.06, 0, false }, { 0, 0.4, true }, { 0, 0.6, false } }) do
      light.shadow.bias, light.shadow.normalBias = case[1], case[2]
      assert.equal(case[3], place:isDark(0, 0))
    end
  end)

  it("hold still while the camera slides over a scene larger than the view", function()
    local place = yard(sun { position = { 1, 3, 0.7 }, shadow = { mapSize = 64 } })
    place.floor.scale, place.floor.castShadow = 20, true
    local function profile()
      local values = {}
      for i = 1, 40 do
        values[i] = place:at(i / 16 - 1.53, -0.03)[1]
      end
      return values
    end
    local first = profile()
    place.camera.position.x = 3 / 16
    stage.near(first, profile())
    assert.is_true(math.min(unpack(first)) < 0.01 and math.max(unpack(first)) > 0.5)
  end)

  it("stay sharp near the camera in a scene a kilometre wide, and still reach the distance", function()
    local place = yard(sun())
    local far = place.cube:clone()
    far.position, far.scale, place.floor.scale, place.floor.castShadow = { 0, 30, -60 }, 40, 100, true
    place.scene:add(far)
    place.camera = ms.PerspectiveCamera { position = { 0, 3, 6 }, lookAt = { 0, 2, 0 }, fov = 70 }
    renderer:setSize(512, 512)
    assert.same({ true, true }, { place:isDark(0.35, 0), place:isDark(0, -55) })
    stage.near({ 1 }, place:at(0.7, 0))
  end)

  it("fade from one cascade into the next", function()
    local place = yard(sun { shadow = { mapSize = 256 } })
    -- The camera looks along the edge of a long shadow, which only the coarser maps blur as far as its middle column.
    place.floor.scale, place.cube.scale, place.cube.position = 40, { 4, 1, 200 }, { 2.1, 20, -90 }
    place.camera = ms.PerspectiveCamera { position = { 0, 3, 0 }, lookAt = { 0, 0, -8 } }
    renderer:setSize(513, 512)
    place:draw()
    local top = math.floor(place.camera:project({ 0, 0, -40 }).y)
    local darkest, lightest, steepest, previous = 1, 0, 0, stage.pixel(256, top)[1]
    for y = top, 511 do
      local value = stage.pixel(256, y)[1]
      darkest, lightest = math.min(darkest, value), math.max(lightest, value)
      steepest, previous = math.max(steepest, math.abs(value - previous)), value
    end
    assert.is_true(lightest - darkest > 0.2)
    assert.is_true(steepest < 0.04)
  end)

  it("hold far from the origin under highPrecision", function()
    local place = yard(sun())
    place.scene.children[3].target = place.floor
    place.scene.position.x, place.camera.position.x, renderer.highPrecision = 2 ^ 30, 2 ^ 30, true
    assert.same({ true, false }, { place:isDark(0.4, 0), place:isDark(0.6, 0) })
  end)

  it("reach the vertices of a Gouraud surface", function()
    local place = yard(sun())
    place.floor.geometry = ms.PlaneGeometry { width = 10, height = 10, widthSegments = 40, heightSegments = 40 }
    place.floor.material = ms.GouraudMaterial {}
    assert.same({ true, false }, { place:isDark(0, 0), place:isDark(2, 0) })
  end)

  it("are right in a scene whose caster shows another shadowed scene", function()
    local inner, place = yard(sun { position = { 2, 1, 0 } }), yard(sun())
    local picture = N.pass(inner.scene, inner.camera):getTextureNode()
    place.cube.material = ms.BasicMaterial { maskNode = picture:sample(N.vec2(0.25, 0.5)).r:lessThan(0.1) }
    assert.same({ true, false }, { place:isDark(0, 0), place:isDark(-2, 0) })
  end)

  it("add no garbage to a steady frame, even with the JIT off", function()
    local function garbageOf(place)
      place:draw()
      jit.off()
      jit.flush()
      collectgarbage("stop")
      place:draw()
      local before = collectgarbage("count")
      for _ = 1, 20 do
        place:draw()
      end
      local grown = collectgarbage("count") - before
      collectgarbage("restart")
      jit.on()
      return grown
    end
    local unlit, lamp = yard(), LIGHTS.point({ 0, 4, 0 })
    unlit.floor.material, lamp.shadow.mapSize = ms.BasicMaterial {}, 16
    assert.equal(garbageOf(unlit), garbageOf(yard(sun { shadow = { mapSize = 16 } }, lamp)))
  end)

  it("refuse bad settings at the script's line, and keep the old ones", function()
    local light = sun { name = "sun", shadow = { radius = 3 } }
    stage.raises(function()
      light.shadow = { radius = 2, mapsize = 512 }
    end, "mapSize")
    stage.raises(function()
      light.shadow.mapSize = 20000
    end, "8192")
    assert.equal(3, light.shadow.radius)
    light.shadow.camera = { left = 2, right = 2 }
    local place = yard(light)
    stage.raises(function()
      renderer:render(place.scene, place.camera)
    end, '"sun"', "left must be less than its right")
  end)

  it("name the limit and the light that passes it", function()
    local place = yard()
    for i = 1, 65 do
      place.scene:add(sun { name = "sun " .. i, shadow = { mapSize = 16 } })
    end
    stage.raises(function()
      renderer:render(place.scene, place.camera)
    end, "64", '"sun 65"')
    place.scene:getObjectByName("sun 65").castShadow = false
    place:draw()
    for i = 1, 64 do
      place.scene:getObjectByName("sun " .. i).shadow.mapSize = 8192
    end
    stage.raises(function()
      renderer:render(place.scene, place.camera)
    end, "limit", "shadow.mapSize", '"sun ')
  end)
end)
