-- 50,000 meshes in a pass whose velocity is read, beside the same pass without it.
-- environment: GALLIUM_NOOP=1

local N = require("moonshade.nodes")
local bench = require("support.bench")
local ms = require("moonshade")

local material = ms.BasicMaterial {}
local meshes = bench.grid(50000, function()
  return material
end)

for _, output in ipairs({ "output", "velocity" }) do
  local picture = N.pass(bench.scene, bench.camera):getTextureNode(output)
  local function turning(step)
    return bench.steady(31, function()
      for i = step, #meshes, step do
        meshes[i].rotation.y = meshes[i].rotation.y + 0.01
      end
      ms.renderer:render(picture)
    end)
  end
  bench.report(output .. ", still", turning(#meshes + 1), "ms")
  bench.report(output .. ", 100 turning", turning(500), "ms")
  bench.report(output .. ", all turning", turning(1), "ms")
end
