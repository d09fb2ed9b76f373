-- Large jobs, each at one size and at ten times that: the CPU time of each step, and the memory that the job adds.
-- environment: GALLIUM_NOOP=1

local bench = require("support.bench")

local launcher = ...

local USES = { "cloning", "turning each in the world", "bounds and a ray", "a first frame", "disposing of each" }

local JOBS = {
  { "deep", 20000, "a hierarchy %d deep", { "building downwards", "building upwards", unpack(USES) } },
  { "wide", 20000, "a group of %d meshes", { "building", unpack(USES) } },
  { "clips", 3000, "%d clips", { "playing by name, on a clone", "stopping", "playing each on a new object" } },
  { "planes", 2000, "%d materials with planes of their own", { "making, and a first frame" } },
  { "materials", 9000, "%d materials on one mesh", { "a first frame", "an instance of each, and a frame" } },
  { "disposed", 300, "%d frames that dispose of 20,000 instances", { "in all" } },
  { "dropped", 300, "%d frames that drop 20,000 instances", { "in all" } },
  { "replaced", 300, "%d frames that replace a morphed geometry", { "in all" } },
}

for _, job in ipairs(JOBS) do
  local name, least, title, steps = unpack(job)
  for _, size in ipairs({ least, least * 10 }) do
    local figures = { bench.numbersFrom(launcher, "grow", ("%s %d"):format(name, size)) }
    print("  " .. title:format(size))
    for i, what in ipairs(steps) do
      bench.report("  " .. what, figures[i], "ms")
    end
    bench.report("  peak resident memory, added", figures[#steps + 1], "MB")
  end
end
