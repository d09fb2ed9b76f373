-- Loop, Break and Continue. Every loop counts its turns with an int, so that a float's rounding does not add up.

local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local node = require("moonshade.nodes.node")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local scope = require("moonshade.nodes.scope")
local statements = require("moonshade.nodes.statements")
local tables = require("moonshade.base.tables")
local turns = require("moonshade.resources.turns")
local values = require("moonshade.nodes.values")
local variables = require("moonshade.nodes.variables")
local C = require("moonshade.native").C

local N = registry.values

local function lowerLoop(builder, statement)
  local from, below = builder:lower(statement.from), builder:lower(statement.below)
  local outer = builder.locals[statement.counter]
  builder.locals[statement.counter] = C.ms_shader_loop(builder.shader, from, below)
  local inner = statements.turnsOf(builder, statement.body)
  C.ms_shader_end(builder.shader)
  builder.locals[statement.counter] = outer
  local count = not (statement.body.breaks or statement.body.mayReturn) and statement.count
  if turns.areTooMany(statements.addTurns(builder, count and turns.ofLoop(count, inner) or inner)) and count then
    turns.warn(statement._origin)
  end
end

local function appendLoop(from, below, body)
  local statement = { lower = lowerLoop }
  statement.from, statement.below = values.whole(from, "Loop's start"), values.whole(below, "Loop's count")
  local first, bound = primitives.componentsOf(statement.from), primitives.componentsOf(statement.below)
  statement.count, statement._origin = first and bound and bound[1] - first[1], errors.origin()
  local block = scope.block()
  block.isLoop, statement.counter = true, scope.adopt(node.new("int", variables.lowerLocal), block)
  statement.body = statements.recordBody(block, body, "Loop's body", statement.counter)
  scope.append("Loop", statement)
end

local BOUND = {
  name = "a number or a node",
  check = function(value, label)
    local operand, own = values.operand(type(value) == "number" and kinds.number.check(value, label) or value, label)
    if own.count > 1 or own.base == "bool" then
      errors.raise("%s must be int or float, got %s", label, own.name)
    end
    return operand
  end,
}

local RANGE = kinds.record({
  from = { kind = BOUND },
  to = { kind = BOUND },
  below = { kind = BOUND },
  step = { kind = BOUND },
  type = { kind = kinds.enum({ "int", "float" }) },
})

-- A value that is within so many times its own size of the bound has reached it: a few roundings of a 32-bit float.
local ROUNDING, MOST_SLACK = 1e-6, 0.25

--- Of a range whose ends and step are Lua numbers.
local function knownTurns(from, bound, step, isInclusive, isWhole)
  local steps = (bound - from) / step
  local slack = isWhole and 0
    or math.min(ROUNDING * math.max(math.abs(from), math.abs(bound)) / math.abs(step), MOST_SLACK)
  return math.max(isInclusive and math.floor(steps + slack) + 1 or math.ceil(steps - slack), 0)
end

local function floatTurns(from, bound, step, isInclusive)
  local steps = (bound - from) / step
  local slack = N.min(N.max(N.abs(from), N.abs(bound)) * ROUNDING / N.abs(step), MOST_SLACK)
  local count = isInclusive and N.floor(steps + slack) + 1 or N.ceil(steps - slack)
  return N.select(step:equal(0), 0, N.clamp(count, 0, 2 ^ 30))
end

local function wholeTurns(from, bound, step, isInclusive)
  local span = (bound - from) * N.sign(step) - (isInclusive and 0 or 1)
  return N.select(span:lessThan(0):Or(step:equal(0)), 0, span / N.max(N.abs(step), 1) + 1)
end

local function loopOver(given, body)
  -- A list is read as Lua's own `for` is.
  local named = tables.copy(given)
  for i, key in ipairs({ "from", given.below == nil and "to" or "below", "step" }) do
    if given[key] == nil then
      named[key], named[i] = given[i], nil
    end
  end
  local range = RANGE.check(named, "Loop's range")
  kinds.callback.check(body, "Loop's body")
  if (range.to == nil) == (range.below == nil) then
    errors.raise("Loop's range needs one of `to` and `below`, got %s", range.to and "both" or "neither")
  end
  local from, bound = range.from or values.node(0, "Loop's start"), range.to or range.below
  local step = range.step or values.node(1, "Loop's step")
  if step._literal == 0 then
    errors.raise("Loop's step cannot be 0")
  end
  local isWhole = range.type ~= "float"
    and values.isInteger(from)
    and values.isInteger(bound)
    and values.isInteger(step)
  if range.type == "int" and not isWhole then
    errors.raise("an int Loop needs whole numbers or int nodes (convert them with N.int)")
  end
  local count = from._literal
    and bound._literal
    and step._literal
    and knownTurns(from._literal, bound._literal, step._literal, range.to ~= nil, isWhole)
  local base = isWhole and "int" or "float"
  from, bound, step = values.withBase(from, base), values.withBase(bound, base), values.withBase(step, base)
  appendLoop(0, count or (isWhole and wholeTurns or floatTurns)(from, bound, step, range.to ~= nil), function(turn)
    return body(from + values.withBase(turn, base) * step)
  end)
end

registry.define("Loop", {
  doc = "Loop(count, body) or Loop(from, below, body): repeats body(i) with an int that counts up by one. "
    .. "Loop({ from = 0, to | below, step = 1 }, body) takes any step, and floats too.",
  example = "N.Fn(function() local sum = N.toVar(0); N.Loop(4, function(i) sum:addAssign(i) end); return sum end)()",
}, function(from, below, body)
  scope.require("Loop")
  if body ~= nil then
    appendLoop(from, below, body)
  elseif type(from) == "table" and getmetatable(from) == nil then
    loopOver(from, below)
  else
    appendLoop(0, from, below)
  end
end)

---@param name string
---@return ms.Block
local function enclosingLoop(name)
  local block = scope.require(name)
  while not block.isLoop do
    block = block.parent or errors.raise("%s works only inside a Loop", name) --[[@as ms.Block]]
  end
  return block
end

local function defineJump(name, doc, emit)
  local function lower(builder)
    emit(builder.shader)
  end
  registry.define(name, {
    doc = ("%s(): %s"):format(name, doc),
    example = ("N.Fn(function() N.Loop(4, function() N.%s() end); return 1 end)()"):format(name),
  }, function()
    local loop = enclosingLoop(name)
    loop.breaks, scope.require(name).leaves = loop.breaks or name == "Break", true
    scope.affect(loop.depth)
    scope.append(name, { lower = lower })
  end)
end

defineJump("Break", "leaves the innermost Loop.", C.ms_shader_break)
defineJump("Continue", "goes on to the innermost Loop's next turn.", C.ms_shader_continue)
