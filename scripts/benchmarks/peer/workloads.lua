-- moonshade's side of the race: `moonshade exec workloads.lua -- NAME` prints that workload's time in milliseconds.
-- It is what any script would write. workloads.js does the same things with three.js; change the two together.

local N = require("moonshade.nodes")
local ms = require("moonshade")

local WARM_FRAMES, TIMED_FRAMES = 20, 21
local CLAY = "#d08040"

local renderer, scene, camera = ms.renderer, ms.Scene {}, ms.PerspectiveCamera { fov = 50, near = 0.1, far = 1000 }
renderer.samples = 1
renderer:setSize(640, 360)
scene:add(ms.DirectionalLight { position = { 1, 2, 3 }, intensity = 2 }, ms.AmbientLight { intensity = 0.3 })
local cube = ms.BoxGeometry { width = 0.6, height = 0.6, depth = 0.6 }

--- Reading a pixel waits for the driver.
local function finishFrame()
  renderer:render(scene, camera)
  renderer:readPixel(0, 0)
end

--- The milliseconds from the start of `change` to the end of the frame that shows it.
local function timeFrame(change, seconds)
  local began = ms.clock()
  change(seconds)
  finishFrame()
  return 1000 * (ms.clock() - began)
end

local function steadyFrame(change)
  local times = {}
  for frame = 1, WARM_FRAMES + TIMED_FRAMES do
    local time = timeFrame(change, (frame - 1) / 60)
    times[#times + 1] = frame > WARM_FRAMES and time or nil
  end
  table.sort(times)
  return times[(TIMED_FRAMES + 1) / 2]
end

--- A square wall of cubes that fills the view. `paint` gets each one's number, from 0.
local function addCubes(count, paint)
  local cubes, columns = {}, math.ceil(math.sqrt(count))
  for number = 0, count - 1 do
    local x, y = number % columns - columns / 2, math.floor(number / columns) - columns / 2
    cubes[number + 1] = ms.Mesh { geometry = cube, material = paint(number), position = { x, y, 0 }, parent = scene }
  end
  camera.position.z = 1.2 * columns
  return cubes
end

local function hasBit(number, place)
  return math.floor(number / 2 ^ place) % 2 == 1
end

local function nothing() end

local workloads = {}

function workloads.meshes()
  local clay = ms.StandardMaterial { color = CLAY, roughness = 0.5 }
  local cubes = addCubes(10000, function()
    return clay
  end)
  return steadyFrame(function(seconds)
    for place, mesh in ipairs(cubes) do
      mesh.rotation.y = seconds + place
    end
  end)
end

-- Here three.js has an InstancedMesh, and moonshade still has plain meshes.
workloads.expert = workloads.meshes

function workloads.materials()
  local cubes = addCubes(2000, function(number)
    return ms.StandardMaterial { color = { number / 2000, 0.5, 0.2 } }
  end)
  return steadyFrame(function(seconds)
    for place, mesh in ipairs(cubes) do
      mesh.material.roughness = 0.5 + 0.4 * math.sin(seconds + place)
    end
  end)
end

--- The six bits of the number choose its 24 steps, so no two graphs are alike.
local function graphMaterial(number)
  local value = N.vec3(N.uv(), N.time)
  for step = 0, 23 do
    if hasBit(number, step % 6) then
      value = N.sin(value.yzx * 1.7 + value)
    else
      value = N.mix(value, N.abs(value.zxy - 0.3), 0.6)
    end
  end
  return ms.StandardMaterial { colorNode = value * 0.5 + 0.5 }
end

function workloads.graphs()
  finishFrame()
  return timeFrame(function()
    addCubes(64, graphMaterial)
  end)
end

local function addLamp()
  scene:add(ms.PointLight { position = { 0, 0, 2 }, intensity = 5 })
end

function workloads.lights()
  local texel = ms.Texture { data = { 200, 200, 255, 255 }, width = 1, height = 1, colorSpace = "linear" }
  addCubes(16, function(number)
    local function mapFor(place)
      return hasBit(number, place) and texel or nil
    end
    return ms.StandardMaterial {
      map = mapFor(0),
      emissiveMap = mapFor(1),
      roughnessMap = mapFor(2),
      metalnessMap = mapFor(3),
    }
  end)
  timeFrame(addLamp)
  finishFrame()
  local worst = 0
  for _ = 1, 3 do
    worst = math.max(worst, timeFrame(addLamp))
  end
  return worst
end

function workloads.fill()
  renderer:setSize(1280, 720)
  camera.position.z = 5
  local clay = ms.StandardMaterial { color = CLAY, roughness = 0.4 }
  scene:add(ms.Mesh { geometry = ms.PlaneGeometry { width = 20, height = 20 }, material = clay })
  for angle = 0, 7 do
    scene:add(ms.PointLight { position = { 3 * math.cos(angle), 2 * math.sin(angle), 1 }, intensity = 2 })
  end
  return steadyFrame(nothing)
end

--- The race times this whole process, in place of what it prints.
function workloads.startup()
  return timeFrame(function()
    addCubes(1, function()
      return ms.StandardMaterial { color = CLAY }
    end)
  end)
end

print(workloads[ms.args[1]]())
