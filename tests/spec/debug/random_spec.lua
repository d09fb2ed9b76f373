-- Traces of random programs list what the CPU evaluator computes, line by line and turn by turn.

local N = require("moonshade.nodes")
local evaluator = require("support.evaluator")
local forms = require("support.graph_forms")
local ms = require("moonshade")
local randomGraph = require("support.random_graph")
local seeds = require("support.seeds")
local stage = require("support.stage")

local renderer = ms.renderer

--- Each local is given to `see`, and added to the total so that it is needed. Many do not change in their loops.
local function randomLines(seed)
  math.randomseed(seed)
  local lines, count = { "local N, input, see = ...", "return N.Fn(function()", "local total = N.toVar(input)" }, 0
  local function pick(list)
    return list[math.random(#list)]
  end
  local function write(format, ...)
    lines[#lines + 1] = format:format(...)
  end
  local function fill(outer, depth, inLoop)
    local known = { unpack(outer) }
    for _ = 1, math.random(2, 4) do
      local choice = depth < 3 and math.random(6) or 6
      count = count + 1
      if choice == 1 then
        write("N.Loop(0, %s %% 3 + 1, function(i%d)", pick(known), count)
        fill({ "i" .. count, unpack(known) }, depth + 1, true)
        write("end)")
      elseif choice == 2 then
        write("N.If((%s %% 2):equal(0), function()", pick(known))
        fill(known, depth + 1, inLoop)
        write("%s end)", inLoop and pick({ "", "N.Break()", "N.Continue()" }) or "")
      else
        local name = "v" .. count
        write("local %s = (%s %s %s + %d) %% 61", name, pick(known), pick({ "+", "*" }), pick(known), count)
        write('see("%s", %s)', name, name)
        write("total:assign((total + %s) %% 97)", name)
        known[#known + 1] = name
      end
    end
  end
  fill({ "input", "total" }, 0, false)
  write("return total end)()")
  return table.concat(lines, "\n")
end

local function expected(chunk, input)
  local list = {}
  chunk(evaluator.N, evaluator.N.int(input), function(name, value)
    list[#list + 1] = name .. "=" .. value[1]
  end)
  return list
end

local function listed(trace)
  local list = {}
  for _, entry in ipairs(trace.values) do
    list[#list + 1] = entry.name and entry.name:find("^v%d") and entry.name .. "=" .. entry.value or nil
  end
  return list
end

local function ignore() end

describe("a trace of a random program", function()
  local first, last = seeds(12)

  before_each(stage.reset)

  for seed = first, last do
    it(("lists what the CPU computes in every stage, from seed %d"):format(seed), function()
      local text = randomLines(seed)
      local chunk, results = assert(loadstring(text)), N.instancedArray(4, "int")
      local ofPixels = N.vec4(chunk(N, N.int(N.screenCoordinate.x), ignore))
      local kernel = N.compute(4, function(i)
        results:element(i):assign(chunk(N, N.int(i), ignore))
      end)
      renderer:render(ofPixels)
      for input = 0, 3 do
        assert.same(expected(chunk, input), listed(renderer:trace(input, 0)), text)
        assert.same(expected(chunk, input), listed(renderer:trace(kernel, input)), text)
      end
      local ofVertices = N.vec4(N.varying(chunk(N, N.uniform(2, "int"), ignore)))
      renderer:render(ofVertices)
      assert.same(expected(chunk, 2), listed(renderer:trace(5, 5)), text)
    end)

    it(("has the result of any graph, from seed %d"):format(seed), function()
      local text, cpu = randomGraph(seed), evaluator.N
      local chunk = assert(loadstring(text, "=seed " .. seed))
      local input = N.int(N.screenCoordinate.x)
      local result = chunk(N, forms.branch, forms.within, forms.share, forms.carry, N.float(4), N.float(16), input)
      local output = N.vec4(result)
      renderer:render(output)
      local four, sixteen = cpu.float(4), cpu.float(16)
      local value =
        chunk(cpu, evaluator.branch, evaluator.within, evaluator.share, evaluator.carry, four, sixteen, cpu.int(1))
      assert.same({ unpack(value) }, { renderer:probe(result, 1, 0) }, text)
    end)
  end
end)
