-- A trace of another pixel, beside a frame, in a lit scene of 2,500 boxes; and making the nodes of a graph.

local N = require("moonshade.nodes")
local bench = require("support.bench")
local ms = require("moonshade")

local renderer = ms.renderer

local ripples = N.Fn(function()
  local sum = N.float(0):toVar()
  N.Loop(8, function(i)
    sum:addAssign(N.sin(N.positionWorld.x * N.float(i) + N.time) / 8)
  end)
  return N.vec3(sum * 0.5 + 0.5, N.uv())
end)

local material = ms.StandardMaterial { colorNode = ripples() }
bench.grid(2500, function()
  return material
end)
bench.scene:add(ms.DirectionalLight { position = { 1, 2, 3 } })
bench.scene:add(ms.Mesh { geometry = ms.PlaneGeometry { width = 200, height = 200 }, material = material })

local function measure(name, subject, camera)
  local frame = bench.steady(31, function()
    renderer:render(subject, camera)
    renderer:readPixel(0, 0)
  end)
  local function trace(run)
    assert(renderer:trace(200 + run * 7, 100 + run * 5))
  end
  bench.report(name .. ": a frame", frame, "ms")
  bench.report(name .. ": the first trace", bench.median(1, trace), "ms")
  local links = renderer.info.links
  bench.report(name .. ": another pixel", bench.steady(31, trace) / frame, "frames", 2)
  bench.report(name .. ": its links", renderer.info.links - links, "", 0)
end

measure("scene", bench.scene, bench.camera)
measure("output", N.pass(bench.scene, bench.camera) * 0.5)

bench.report(
  "making 30,000 nodes",
  bench.steady(21, function()
    local sum = N.uv()
    for _ = 1, 10000 do
      sum = N.sin(sum * sum.x)
    end
  end),
  "ms"
)
