-- The random graphs give what they give on the CPU when their variables, or their uniforms, are kept in memory.

local Builder = require("moonshade.nodes.builder")
local N = require("moonshade.nodes")
local evaluator = require("support.evaluator")
local graph = require("support.graph")
local ms = require("moonshade")
local node = require("moonshade.nodes.node")
local randomGraph = require("support.random_graph")
local seeds = require("support.seeds")
local stage = require("support.stage")

local PER_PROGRAM, INPUTS, CELLS = 3, 4, 256

local function branch(first, whenFirst, second, whenSecond, otherwise)
  N.If(first, whenFirst):ElseIf(second(), whenSecond):Else(otherwise)
end

local function share(body)
  local made = body()
  return function()
    return made
  end
end

-- A kernel has no varyings.
local carry = N.Fn(function(body)
  local carried = N.ivec2(0):toVar()
  body(carried)
  return carried
end)

local function within(values, body)
  return N.context(body(), values)
end

-- A context does not reach the statements of a call that shares memory with its kernel.
local function without(_, body)
  return N.toConst(body())
end

local function withoutOnCpu(_, body)
  return evaluator.N.toConst(body())
end

--- Each variable of a plain type becomes an element of a buffer or of a workgroup's array, by turns.
local function keepVariablesInMemory()
  local memories, used = {}, 0
  function node.methods.toCell(initial)
    if not (initial.type:find("^[iu]?vec%d$") or initial.type:find("^u?int$") or initial.type == "float") then
      return initial:toVar()
    end
    used = used + 1
    local isShared = used % 4 == 0 and initial.type:find("^vec")
    local key = initial.type .. tostring(isShared)
    memories[key] = memories[key]
      or isShared and N.workgroupArray(initial.type, CELLS * INPUTS / 4)
      or N.instancedArray(CELLS * INPUTS, initial.type)
    assert(used < CELLS)
    local cell = memories[key]:element(N.instanceIndex + (isShared and used / 4 or used) * INPUTS)
    cell:assign(initial)
    return cell
  end
end

--- The node language, in which a uniform is an element of a buffer.
local function withUniformsInMemory()
  local buffers, used = {}, 0
  local function uniform(value, type)
    used, buffers[type] = used + 1, buffers[type] or N.instancedArray(CELLS, type)
    return buffers[type]:write({ value }, used):element(used)
  end
  return setmetatable({ uniform = uniform }, { __index = N })
end

local function onCpu(text, contexts)
  local cpu, chunk, results = evaluator.N, assert(loadstring(text)), {}
  for input = 1, INPUTS do
    local numbers = { cpu.float(4), cpu.float(16), cpu.int(input - 1) }
    results[input] =
      { unpack(chunk(cpu, evaluator.branch, contexts, evaluator.share, evaluator.carry, unpack(numbers))) }
  end
  return results
end

local function build(texts, language, contexts, input)
  local nodes = {}
  for i, text in ipairs(texts) do
    nodes[i] = assert(loadstring(text))(language, branch, contexts, share, carry, N.float(4), N.float(16), input)
  end
  return nodes
end

local function inKernel(nodes)
  local results, values = N.instancedArray(#nodes * INPUTS, "vec4"), {}
  ms.renderer:compute(N.compute(INPUTS, function(input)
    for i, each in ipairs(nodes) do
      results:element(input + (i - 1) * INPUTS):assign(each)
    end
  end))
  for i = 1, results.count do
    values[i] = results:read(i - 1, 1)
  end
  return values
end

local function compare(texts, contexts, values, how)
  for i, text in ipairs(texts) do
    assert.same(onCpu(text, contexts), { unpack(values, (i - 1) * INPUTS + 1, i * INPUTS) }, how .. ":\n" .. text)
  end
end

describe("random graphs over memory", function()
  local first, last = seeds(36)

  before_each(stage.reset)
  after_each(function()
    Builder.optimises, node.methods.toCell = true, nil
  end)

  for start = first, last, PER_PROGRAM do
    it(("give what the CPU gives, from seed %d"):format(start), function()
      local texts, inCells = {}, {}
      for i = 1, math.min(PER_PROGRAM, last - start + 1) do
        texts[i] = randomGraph(start + i - 1)
        inCells[i] = texts[i]:gsub(":toVar%(%)", ":toCell()")
      end
      local invocation, column = N.int(N.instanceIndex), N.int(N.screenCoordinate.x) % INPUTS
      local drawn = graph.sideBySide(build(texts, withUniformsInMemory(), within, column), INPUTS)
      compare(texts, evaluator.within, graph.row(drawn, #texts * INPUTS), "in a material")
      compare(
        texts,
        evaluator.within,
        inKernel(build(texts, withUniformsInMemory(), within, invocation)),
        "in a kernel"
      )
      keepVariablesInMemory()
      local nodes = build(inCells, N, without, invocation)
      compare(texts, withoutOnCpu, inKernel(nodes), "with variables in memory")
      Builder.optimises = false
      compare(texts, withoutOnCpu, inKernel(nodes), "with variables in memory, as written")
    end)
  end
end)
