-- For kernels.lua: prints what each of so many elements costs.

local N = require("moonshade.nodes")
local bench = require("bench")
local ms = require("moonshade")

local renderer, COUNT = ms.renderer, tonumber((...))
local RUNS = COUNT > 1e6 and 3 or 9

--- Reading an element waits for the driver.
local function nanoseconds(buffer, work)
  local function run()
    work()
    buffer:read(0, 1)
  end
  run()
  return bench.median(RUNS, run) * 1e6 / buffer.count
end

local function scattered(i)
  return N.vec3(N.hash(i), N.hash(i + 1), N.hash(i + 2)) * 4 - 2
end

local function particles(count)
  local position, velocity = N.instancedArray(count, "vec3", { initial = scattered }), N.instancedArray(count, "vec3")
  local step = N.compute(count, function(i)
    local p, v = position:element(i), velocity:element(i)
    v:assign((v - p / (N.dot(p, p) + 0.1) * 0.01) * 0.99)
    p:addAssign(v * 0.016)
  end)
  return nanoseconds(position, function()
    renderer:compute(step)
  end), step
end

particles(1) -- so that the compiler's memory is left out
local before = bench.residentMegabytes()
local step, kept = particles(COUNT)
local bytes = (bench.residentMegabytes() - before) * 1e6 / kept.count

local keys, values = N.instancedArray(COUNT, "float"), N.instancedArray(COUNT, "uint")
local shuffle = N.compute(COUNT, function(i)
  keys:element(i):assign(N.hash(i))
end)
local sum = nanoseconds(values, function()
  renderer:prefixSum(values)
end)
local sort = nanoseconds(values, function()
  renderer:compute(shuffle)
  renderer:sort(keys, values)
end)

print(step, bytes, sum, sort)
