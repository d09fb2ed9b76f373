-- The exclusive prefix sum, by reduce-then-scan (Blelloch, "Prefix Sums and Their Applications", 1990): add up each run
-- of elements, take the prefix sum of those totals, and then sweep each run from its total.

local Buffer = require("moonshade.compute.buffer")
local Kernel = require("moonshade.compute.kernel")
local N = require("moonshade.nodes.core")
local errors = require("moonshade.base.errors")
local memory = require("moonshade.compute.memory")

local prefixSum = {}

local RUN = 64

--- The kernels of an algorithm in their order, and the scratch buffers that they use.
---@alias ms.Recipe { kernels: ms.Kernel[], buffers: ms.Buffer[], keys?: ms.Buffer }

local function forRun(buffer, run, body)
  local first = N.int(run) * RUN
  N.Loop(first, N.min(first + RUN, N.int(buffer.length)), function(i)
    body(memory.element(buffer, i))
  end)
end

--- Adds the kernels that sum a buffer to a recipe.
---@param recipe ms.Recipe
---@param buffer ms.Buffer
function prefixSum.addTo(recipe, buffer)
  local runs, zero = math.ceil(buffer.count / RUN), N[buffer.layout.name](0)
  local totals = runs > 1 and Buffer.new(buffer.layout, runs, "totals") or nil
  local function add(name, body)
    table.insert(recipe.kernels, Kernel.newInternal(name, runs, body))
  end
  if totals then
    table.insert(recipe.buffers, totals)
    add("prefixSum: totals", function(run)
      local total = zero:toVar("total")
      forRun(buffer, run, function(element)
        total:addAssign(element)
      end)
      memory.element(totals, run):assign(total)
    end)
    prefixSum.addTo(recipe, totals)
  end
  add("prefixSum: sweep", function(run)
    local sum = N.toVar(totals and memory.element(totals, run) or zero, "sum")
    forRun(buffer, run, function(element)
      local own = element:toConst()
      element:assign(sum)
      sum:addAssign(own)
    end)
  end)
end

--- The kernels to run. They are kept with the buffer.
---@param value any
---@return ms.Kernel[]
function prefixSum.kernelsFor(value)
  local buffer = Buffer.of(value, "prefixSum's argument")
  local own = buffer.layout.own
  if not own or own.isMatrix or own.base == "bool" then
    errors.raise("prefixSum takes a buffer of numbers or vectors, and this one holds %s", buffer.layout.name)
  elseif not buffer.helpers[prefixSum] then
    local recipe = { kernels = {}, buffers = {} }
    prefixSum.addTo(recipe, buffer)
    buffer.helpers[prefixSum] = recipe
  end
  return buffer.helpers[prefixSum].kernels
end

return prefixSum
