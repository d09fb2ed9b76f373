-- A radix sort, least significant byte first (Zagha and Blelloch, "Radix Sort for Vector Multiprocessors", 1991). Each
-- invocation counts the digits in one run of keys. The prefix sum of all counts, by digit and then by run, says where
-- each run's keys go, and moving them in order keeps the sort stable.

local Buffer = require("moonshade.compute.buffer")
local Kernel = require("moonshade.compute.kernel")
local N = require("moonshade.nodes.core")
local errors = require("moonshade.base.errors")
local layouts = require("moonshade.compute.layout")
local memory = require("moonshade.compute.memory")
local prefixSum = require("moonshade.compute.prefix_sum")

local sort = {}

local RUN, DIGITS, SIGN, INFINITY = 512, 256, 0x80000000, 0x7F800000
local WORD = layouts.of("uint", "a word")
local element = memory.element

--- By a key's type: from its bits to a uint that is in the same order.
local RANKS = {
  uint = function(bits)
    return bits
  end,
  int = function(bits)
    return bits:bitXor(SIGN)
  end,
  -- The two zeros are equal, and NaN comes last.
  float = function(bits)
    local size = bits:bitAnd(SIGN - 1)
    return N.select(size:greaterThan(INFINITY), 2 ^ 32 - 1, N.select(bits:lessThan(SIGN), SIGN + size, SIGN - size))
  end,
}

---@alias ms.SortSide { keys: ms.Memory, values?: ms.Buffer }

--- The two kernels of one pass, which the prefix sum of the counts goes between.
---@param from ms.SortSide
---@param to ms.SortSide
local function passKernels(from, to, counts, rank, byte)
  local runs = counts.count / DIGITS
  -- As values, so that all passes and lengths share their programs.
  local shift, stride = N.uniform(byte * 8, "uint"), N.uniform(runs, "uint")
  local function forRun(run, body)
    local first = N.int(run) * RUN
    N.Loop(first, N.min(first + RUN, N.int(from.keys.length)), function(i)
      local key = element(from.keys, i):toConst("key")
      body(element(counts, rank(key):shiftRight(shift):bitAnd(DIGITS - 1) * stride + run), key, i)
    end)
  end
  local count = Kernel.newInternal("sort: count", runs, function(run)
    N.Loop(DIGITS, function(digit)
      element(counts, N.uint(digit) * stride + run):assign(0)
    end)
    forRun(run, function(counter)
      counter:addAssign(1)
    end)
  end)
  local move = Kernel.newInternal("sort: move", runs, function(run)
    forRun(run, function(counter, key, i)
      local place = counter:toConst("place")
      counter:assign(place + 1)
      element(to.keys, place):assign(key)
      if from.values then
        element(to.values, place):assign(element(from.values, i))
      end
    end)
  end)
  return count, move
end

---@return ms.Recipe
local function recipeFor(keys, values)
  local counts = Buffer.new(WORD, math.ceil(keys.count / RUN) * DIGITS, "counts")
  local from = { keys = keys:as(WORD), values = values }
  local to = { keys = Buffer.new(WORD, keys.count, "keys") }
  to.values = values and Buffer.new(values.layout, values.count, "values")
  local summing = { kernels = {}, buffers = { counts, to.keys, to.values } }
  prefixSum.addTo(summing, counts)
  local kernels = {}
  for byte = 0, 3 do
    local count, move = passKernels(from, to, counts, RANKS[keys.layout.name], byte)
    table.insert(kernels, count)
    table.move(summing.kernels, 1, #summing.kernels, #kernels + 1, kernels)
    table.insert(kernels, move)
    from, to = to, from
  end
  return { kernels = kernels, buffers = summing.buffers }
end

--- The kernels to run. They are kept with the values, or with the keys if there are none.
---@param keysNode any
---@param valuesNode any
---@return ms.Kernel[]
function sort.kernelsFor(keysNode, valuesNode)
  local keys = Buffer.of(keysNode, "sort's keys")
  local values = valuesNode ~= nil and Buffer.of(valuesNode, "sort's values") or nil
  if not RANKS[keys.layout.name] then
    errors.raise("sort's keys must be a buffer of float, int or uint, and this one holds %s", keys.layout.name)
  elseif values == keys then
    errors.raise("sort's keys and values must be two buffers")
  elseif values and values.count ~= keys.count then
    errors.raise("sort takes a value for each key, and got %d keys and %d values", keys.count, values.count)
  end
  local helpers, key = (values or keys).helpers, values and "by keys" or "alone"
  if not helpers[key] or helpers[key].keys ~= keys then
    helpers[key] = recipeFor(keys, values)
    helpers[key].keys = keys
  end
  return helpers[key].kernels
end

return sort
