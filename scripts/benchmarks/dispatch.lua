-- The CPU's work for one run of a small kernel.
-- environment: GALLIUM_NOOP=1

local N = require("moonshade.nodes")
local bench = require("support.bench")
local ms = require("moonshade")

local RUNS = 1000

local position, velocity, gain = N.instancedArray(64, "vec3"), N.instancedArray(64, "vec3"), N.uniform(1)

local function measure(what, factor, change)
  local kernel = N.compute(64, function(i)
    position:element(i):addAssign(velocity:element(i) * factor)
  end)
  local function runAll()
    for run = 1, RUNS do
      if change then
        gain.value = run
      end
      ms.renderer:compute(kernel)
    end
  end
  bench.report(what, bench.steady(51, runAll) * 1000 / RUNS, "us", 5)
  -- The least of several runs, since LuaJIT allocates the code that it compiles.
  local garbage = math.huge
  collectgarbage("stop")
  for _ = 1, 10 do
    local before = collectgarbage("count")
    runAll()
    garbage = math.min(garbage, (collectgarbage("count") - before) * 1024 / RUNS)
  end
  collectgarbage("restart")
  bench.report("its garbage", garbage, "B", 0)
end

measure("a dispatch", 0.5)
measure("one that reads the time", N.deltaTime)
measure("one whose uniform has changed", gain, true)
