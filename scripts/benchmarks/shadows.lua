-- 50,000 lit meshes under a sun that casts shadows.
-- environment: GALLIUM_NOOP=1

local bench = require("support.bench")
local ms = require("moonshade")

local materials = {}
for i = 1, 10 do
  materials[i] = ms.StandardMaterial { roughness = i / 10 }
end
local sun = ms.DirectionalLight { position = { 30, 40, 100 }, castShadow = true, parent = bench.scene }
local meshes = bench.grid(50000, function(i)
  return materials[i % 10 + 1]
end)
for _, mesh in ipairs(meshes) do
  mesh.castShadow, mesh.receiveShadow = true, true
end

bench.report("a still frame", bench.frame(function() end), "ms", 0.5)

-- The least of several runs, since LuaJIT allocates the code that it compiles.
local FRAMES, garbage = 100, math.huge
collectgarbage("stop")
for _ = 1, 10 do
  local before = collectgarbage("count")
  for _ = 1, FRAMES do
    ms.renderer:render(bench.scene, bench.camera)
  end
  garbage = math.min(garbage, (collectgarbage("count") - before) * 1024 / FRAMES)
end
collectgarbage("restart")
bench.report("its garbage", garbage, "B", 0)

-- The edit is left out of the time.
local other, times = ms.Scene {}, {}
for run = 1, 201 do
  other:clear()
  ms.Mesh { geometry = ms.BoxGeometry {}, material = ms.BasicMaterial {}, parent = other }.position.x = run
  times[run] = bench.median(1, bench.draw)
end
table.sort(times)
bench.report("while another scene is edited", times[101], "ms", 0.5)

local function turning(step)
  return bench.frame(function(time)
    for i = 1, #meshes, step do
      meshes[i].rotation.y = time
    end
  end)
end

bench.report("with 100 turning", turning(500), "ms")
local walking = bench.frame(function(time)
  bench.camera.position.x = math.sin(time)
end)
bench.report("with the camera moving", walking, "ms")
local circling = bench.frame(function(time)
  sun.position.x = 30 + time
end)
bench.report("with the sun moving", circling, "ms")
bench.report("with all turning", turning(1), "ms")
