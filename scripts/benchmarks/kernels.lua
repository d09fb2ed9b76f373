-- Time and memory for each element, as buffers grow a hundredfold. Each size has a process of its own.

local bench = require("support.bench")

local launcher = ...

for _, size in ipairs({ { 1e5, "100,000" }, { 1e6, "1,000,000" }, { 1e7, "10,000,000" } }) do
  local step, bytes, sum, sort = bench.numbersFrom(launcher, "elements", size[1])
  bench.report(size[2] .. " particles: a step", step, "ns")
  bench.report("  memory, of which 24 are data", bytes, "B")
  bench.report("  a prefix sum", sum, "ns")
  bench.report("  a sort of keys and values", sort, "ns")
end
