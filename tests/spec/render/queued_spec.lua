-- A driver runs draws long after they are made. What a later render writes must not reach an earlier one, and reading
-- back after each, which waits for the driver, would hide that.

local N = require("moonshade.nodes")
local ms = require("moonshade")
local seeds = require("support.seeds")
local stage = require("support.stage")

local renderer, random = ms.renderer, math.random
local RENDERS = 10

local function point(size)
  return { (random() - 0.5) * size, random() * size / 2, (random() - 0.5) * size }
end

local function color()
  return { random(), random(), random() }
end

local function newWorld()
  local world = { tint = N.uniform(0.5), map = stage.solid(255, 255, 255), box = ms.BoxGeometry {} }
  world.material = ms.LambertMaterial { map = world.map, emissiveNode = N.vec3(world.tint * 0.1) }
  world.glsl = ms.ShaderMaterial {
    uniforms = { level = 0.5 },
    fragmentShader = "uniform float level; void main() { gl_FragColor = vec4(level); }",
  }
  world.lamp = ms.PointLight { position = { 2, 3, 1 }, intensity = 20, shadow = { mapSize = 32 } }
  world.lamp.castShadow = random(3) == 1
  world.crowd = ms.InstancedMesh { geometry = world.box, material = world.material, count = 3, castShadow = true }
  world.group = ms.ClippingGroup { clippingPlanes = { { normal = { 1, 0, 0 }, constant = 2 } }, world.crowd }
  -- Enough for the list to be kept, with its records on the GPU.
  for _ = 1, 80 do
    world.group:add(ms.Mesh { geometry = world.box, material = world.material, position = point(8), scale = 0.4 })
  end
  local floor = ms.Mesh { geometry = world.box, material = ms.LambertMaterial {}, scale = { 9, 0.1, 9 } }
  floor.receiveShadow = true
  world.scene = ms.Scene { floor, world.lamp, world.group, ms.Mesh { geometry = world.box, material = world.glsl } }
  world.cameras = {}
  for i = 1, 2 do
    world.cameras[i] = ms.PerspectiveCamera { position = { 9 - 6 * i, 4, 5 }, lookAt = { 0, 0, 0 } }
  end
  world.both = (N.pass(world.scene, world.cameras[1]) + N.pass(world.scene, world.cameras[2])) / 2
  return world
end

local EDITS = {
  function(world)
    world.lamp.position, world.lamp.color = point(8), color()
  end,
  function(world)
    world.material.color, world.tint.value, world.glsl.level = color(), random(), random()
  end,
  function(world)
    world.group.clippingPlanes[1].constant = random() * 4 - 1
  end,
  function(world)
    world.crowd:setTransformAt(random(3), { position = point(5) })
  end,
  function(world)
    world.group.children[random(2, 80)].position = point(6)
  end,
  function(world)
    world.map.data = { random(255), random(255), random(255), 255 }
  end,
  function(world)
    world.box:scale(0.8 + random() * 0.4, 1, 1)
  end,
}

local function drawSplit(world, target)
  for i, camera in ipairs(world.cameras) do
    camera.viewport = { (i - 1) / 2, 0, 0.5, 1 }
    renderer:render(world.scene, camera, target)
    camera.viewport = nil
    if world.waits then
      target:read()
    end
  end
end

local function picturesOf(seed, waits)
  math.randomseed(seed)
  local world, targets = newWorld(), {}
  world.waits = waits
  for i = 1, RENDERS do
    targets[i] = ms.RenderTarget { width = 24, height = 24, format = "rgba8" }
  end
  for _, target in ipairs(targets) do
    EDITS[random(#EDITS)](world)
    local way = random(5)
    if way == 1 then
      renderer:render(world.both, target)
    elseif way == 2 then
      drawSplit(world, target)
    else
      renderer:render(world.scene, world.cameras[random(2)], target)
    end
    if waits then
      target:read()
    end
  end
  for i, target in ipairs(targets) do
    targets[i] = string.char(unpack(target:read()))
  end
  return targets
end

describe("a run of renders", function()
  before_each(stage.reset)

  local first, last = seeds(6)
  for seed = first, last do
    it(("gives the same pictures with and without read-backs between them (seed %d)"):format(seed), function()
      local apart, queued = picturesOf(seed, true), picturesOf(seed, false)
      assert.are_not.equal(apart[1], apart[RENDERS])
      for i = 1, RENDERS do
        assert(apart[i] == queued[i], ("picture %d differs"):format(i))
      end
    end)
  end

  it("leaves a target alone while the frame is drawn from elsewhere", function()
    local floor = ms.Mesh { geometry = ms.BoxGeometry {}, material = ms.LambertMaterial {}, scale = { 9, 0.1, 9 } }
    local scene, cameras =
      ms.Scene { floor, ms.PointLight { position = { 2, 3, 1 }, intensity = 20 } }, newWorld().cameras
    local target = ms.RenderTarget { width = 32, height = 32, format = "rgba8" }
    renderer:render(scene, cameras[1], target)
    local alone = target:read()
    for _ = 1, 50 do
      renderer:render(scene, cameras[1], target)
      renderer:render(scene, cameras[2])
      assert.same(alone, target:read())
    end
  end)

  it("lights each of two passes for its own camera", function()
    math.randomseed(1)
    local world, sum = newWorld(), {}
    local target = ms.RenderTarget { width = 24, height = 24, format = "rgba32f" }
    for _, camera in ipairs(world.cameras) do
      renderer:render(N.pass(world.scene, camera), target)
      for i, value in ipairs(target:read()) do
        sum[i] = (sum[i] or 0) + value / 2
      end
    end
    renderer:render(world.both, target)
    stage.near(sum, target:read())
  end)
end)
