-- One line of a million segments, three points wide, which turns in every frame.
-- environment: GALLIUM_NOOP=1

local bench = require("support.bench")
local ms = require("moonshade")

local SEGMENTS = 1000000

local position = {}
for i = 0, SEGMENTS do
  local t = i / SEGMENTS
  position[i * 3 + 1], position[i * 3 + 2], position[i * 3 + 3] = math.cos(t * 900), t * 2 - 1, math.sin(t * 900)
end

local geometry, material = ms.Geometry { position = position }, ms.LineMaterial { linewidth = 3 }
local line = ms.Line { geometry = geometry, material = material, parent = bench.scene }
bench.camera.position.z = 4

local first = bench.median(1, bench.draw)
local time = bench.frame(function(t)
  line.rotation.y = t
end)

bench.report("draw calls", ms.renderer.info.drawCalls, "", 1)
bench.report("first frame", first, "ms")
bench.report("CPU time a frame", time, "ms")
bench.report("peak resident memory", bench.peakMegabytes(), "MB")
