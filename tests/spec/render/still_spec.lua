-- Under a still camera, a large scene's draw list is revised and not made anew.

local ms = require("moonshade")
local stage = require("support.stage")

local SIDE, SIZE = 24, 96

local function randomColor()
  return { math.random(), math.random(), math.random() }
end

local function build()
  local world = { scene = ms.Scene {}, meshes = {}, groups = {}, materials = {} }
  world.geometries =
    { ms.PlaneGeometry { width = 1.3, height = 0.8 }, ms.CircleGeometry { radius = 0.6, segments = 5 } }
  for i = 1, 6 do
    world.materials[i] = ms.BasicMaterial { color = randomColor(), transparent = i == 6, opacity = 0.5 }
  end
  for row = 1, SIDE do
    world.groups[row] = ms.Group { position = { 0, row - SIDE / 2, 0 }, parent = world.scene }
    for column = 1, SIDE do
      table.insert(
        world.meshes,
        ms.Mesh {
          geometry = world.geometries[column % 2 + 1],
          material = world.materials[math.random(6)],
          position = { column - SIDE / 2, 0, math.random() },
          parent = world.groups[row],
        }
      )
    end
  end
  world.crowd = ms.InstancedMesh { geometry = world.geometries[2], material = world.materials[1], count = 3 }
  world.scene:add(world.crowd)
  return world
end

local function pick(list)
  return list[math.random(#list)]
end

local CHANGES = {
  function() end,
  function(_, mesh)
    mesh.rotation.z = math.random() * 6
  end,
  function(_, mesh)
    mesh.position.z = math.random()
    mesh:getWorldPosition()
  end,
  function(_, mesh)
    mesh.position.x = math.random(-SIDE, SIDE)
  end,
  function(_, mesh)
    mesh.scale = { pick({ -1, 2 }), 1, 1 }
  end,
  function(world)
    pick(world.groups).position.x = math.random()
  end,
  function(world)
    for _ = 1, 30 do
      pick(world.meshes).scale.y = 0.5 + math.random()
    end
  end,
  function(world, mesh)
    mesh.material = pick(world.materials)
  end,
  function(world, mesh)
    mesh.geometry = pick(world.geometries)
  end,
  function(_, mesh)
    mesh.layers = pick({ 0, 1 })
  end,
  function(_, mesh)
    mesh.visible = not mesh.visible
  end,
  function(_, mesh)
    mesh:getMaterialInstance().color = randomColor()
  end,
  function(world)
    pick(world.materials).color = randomColor()
  end,
  function(world)
    pick(world.materials).map = ms.Texture { width = 1, height = 1, data = { math.random(255), 255, 255, 255 } }
  end,
  function(world)
    pick(world.geometries):translate(0.1, 0, 0)
  end,
  function(world)
    world.crowd.count = math.random(0, 3)
    for i = 1, world.crowd.count do
      world.crowd:setTransformAt(i, { position = { math.random(-5, 5), i, 2 } })
    end
  end,
  function(world)
    world.scene.position.y = math.random()
  end,
}

describe("a large scene under a still camera", function()
  before_each(stage.reset)

  it("shows every kind of change as a list made anew does", function()
    math.randomseed(7)
    local world = build()
    local half = SIDE / 2
    local camera =
      ms.OrthographicCamera { left = -half, right = half, top = half, bottom = -half, position = { 0, 0, 9 } }
    local target = ms.RenderTarget { width = SIZE, height = SIZE, format = "rgba8" }
    local function picture()
      ms.renderer:render(world.scene, camera, target)
      return table.concat(target:read(), " ")
    end
    for step = 1, 150 do
      local kind = math.random(#CHANGES)
      for _ = 1, math.random(2) do
        CHANGES[kind](world, pick(world.meshes))
      end
      local revised, kept = picture(), world.scene._roots
      world.scene._roots = nil
      assert(picture() == revised, ("step %d, change %d"):format(step, kind))
      world.scene._roots = kept
      assert(picture() == revised, ("after step %d, change %d"):format(step, kind))
    end
  end)

  it("follows a geometry, a material and an object that it shares or swaps with many other scenes", function()
    local shape, paint, scenes = ms.PlaneGeometry {}, ms.BasicMaterial { color = "red" }, {}
    local traveller = ms.Group { stage.quad({ color = "blue" }, { position = { -1.5, 0, 0 } }) }
    -- More scenes than there are versions to go round.
    for i = 1, 40 do
      scenes[i] = ms.Scene { stage.quad(paint, { geometry = shape }) }
      for _ = 1, 70 do
        scenes[i]:add(ms.Group {})
      end
    end
    local function assertAllShow(color, x)
      for _, scene in ipairs(scenes) do
        stage.near(color, stage.colorAt(scene, x))
      end
    end
    assertAllShow({ 1, 0, 0 }, 0)
    shape:translate(1.5, 0, 0)
    assertAllShow({ 1, 0, 0 }, 1.5)
    paint.colorNode = require("moonshade.nodes").vec3(0, 1, 0)
    assertAllShow({ 0, 1, 0 }, 1.5)
    for i, scene in ipairs(scenes) do
      scene:add(traveller)
      stage.near({ 0, 0, 1 }, stage.colorAt(scene, -1.5))
      stage.near({ 0, 0, 0 }, stage.colorAt(scenes[i - 1] or scenes[#scenes], -1.5))
      traveller.children[1].visible = false
      stage.near({ 0, 0, 0 }, stage.colorAt(scene, -1.5))
      traveller.children[1].visible = true
    end
  end)
end)
