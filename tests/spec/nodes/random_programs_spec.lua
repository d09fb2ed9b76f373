-- Random typed graphs with variables, structs, arrays, branches, loops, calls, returns, varyings and nested contexts
-- give on the GPU what they give on the CPU, however they are compiled.

local Builder = require("moonshade.nodes.builder")
local N = require("moonshade.nodes")
local errors = require("moonshade.base.errors")
local evaluator = require("support.evaluator")
local forms = require("support.graph_forms")
local graph = require("support.graph")
local literals = require("moonshade.nodes.literals")
local primitives = require("moonshade.nodes.primitives")
local randomGraph = require("support.random_graph")
local seeds = require("support.seeds")
local stage = require("support.stage")

-- A program takes only so many numbers as values, so more graphs in one would leave the last ones' as text.
local PER_PROGRAM = 6
-- Neighbouring pixels get different inputs, and so take different branches.
local INPUTS = 4

local FOUR, SIXTEEN, INPUT = N.float(4), N.float(16), N.int(N.screenCoordinate.x) % INPUTS

local function build(cases)
  local nodes = {}
  for i, case in ipairs(cases) do
    local ok, node = pcall(case.chunk, N, forms.branch, forms.within, forms.share, forms.carry, FOUR, SIXTEEN, INPUT)
    nodes[i] = ok and node or error(("%s\n%s"):format(node, case.text), 0)
  end
  return nodes
end

local function caseOf(seed)
  local case, cpu = { seed = seed, text = randomGraph(seed) }, evaluator.N
  case.chunk = assert(loadstring(case.text, "=seed " .. seed))
  for input = 1, INPUTS do
    local four, sixteen = cpu.float(4), cpu.float(16)
    case[input] = case.chunk(
      cpu,
      evaluator.branch,
      evaluator.within,
      evaluator.share,
      evaluator.carry,
      four,
      sixteen,
      cpu.int(input - 1)
    )
  end
  return case
end

local function compare(cases, nodes, how)
  local pixels = graph.row(graph.sideBySide(nodes, INPUTS), #nodes * INPUTS)
  for i, case in ipairs(cases) do
    for input, expected in ipairs(case) do
      local label = ("seed %d, %s, input %d:\n%s"):format(case.seed, how, input - 1, case.text)
      assert.same({ unpack(expected) }, pixels[(i - 1) * INPUTS + input], label)
    end
  end
end

local function restore()
  Builder.optimises, errors.enter, primitives.loose = true, nil, nil
end

describe("random graphs", function()
  local first, last = seeds(240)

  before_each(stage.reset)
  after_each(restore)

  for start = first, last, PER_PROGRAM do
    local stop = math.min(start + PER_PROGRAM - 1, last)
    it(("give what the CPU gives, from seeds %d-%d"):format(start, stop), function()
      local cases = {}
      for seed = start, stop do
        table.insert(cases, caseOf(seed))
      end
      local nodes = build(cases)
      compare(cases, nodes, "optimised")
      Builder.optimises = false
      compare(cases, nodes, "as written")
      restore()
      literals.loosen()
      compare(cases, build(cases), "with numbers as values")
    end)
  end

  it("become three different programs, each valid GLSL", function()
    local cases = {}
    for seed = first, first + 40 do
      table.insert(cases, caseOf(seed))
    end
    local function fragment()
      return graph.validate(graph.sideBySide(build(cases), INPUTS)).fragment
    end
    local optimised = fragment()
    Builder.optimises = false
    assert.is_true(#fragment() > #optimised)
    restore()
    literals.loosen()
    assert.is_true(graph.count(fragment(), "v_values") > graph.count(optimised, "v_values"))
  end)
end)
