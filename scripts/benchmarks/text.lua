-- 10,000 labels, each with words and a colour of its own.
-- environment: GALLIUM_NOOP=1

local bench = require("support.bench")
local ms = require("moonshade")

local labels, view = {}, 100
bench.camera.position.z = view
for i = 1, 10000 do
  local x, y = i % 100 / 100 - 0.5, math.floor(i / 100) / 100 - 0.5
  labels[i] = ms.Text {
    text = "No. " .. i,
    size = view / 1000,
    color = { x + 0.5, y + 0.5, 1 },
    position = { x * view / 2, y * view / 2, 0 },
    parent = bench.scene,
  }
end

bench.report("a frame", bench.frame(function() end), "ms", 0.5)
bench.report("draw calls", ms.renderer.info.drawCalls, "", 1)
local turn = 0
local changing = bench.frame(function()
  turn = turn + 1
  for i = 1, #labels, 10 do
    labels[i].text = "No. " .. (i + turn * 1001)
  end
end)
bench.report("with new words on 1,000", changing, "ms", 5)
local moving = bench.frame(function(time)
  bench.camera.position.x = math.sin(time)
end)
bench.report("with the camera moving", moving, "ms")
