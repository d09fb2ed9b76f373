-- A part of the node language, computed at once on the CPU. It shares no code with the compiler that it checks.
-- A value is a list of components with a base type; booleans are 0 and 1.

local N = {}

local Value = {}
local BREAK, CONTINUE = {}, {}
local RANK = { bool = 1, int = 2, uint = 3, float = 4 }
local PLACE = { x = 1, y = 2, z = 3, w = 4 }

local function truncate(x)
  return x < 0 and math.ceil(x) or math.floor(x)
end

local function truth(holds)
  return holds and 1 or 0
end

local function make(base, components)
  for i, x in ipairs(components) do
    components[i] = base == "bool" and truth(x ~= 0) or base == "float" and x or truncate(x)
  end
  components.base = base
  return setmetatable(components, Value)
end

--- A whole Lua number takes the other operands' base.
local function lift(x)
  if type(x) == "table" then
    return x
  end
  return type(x) == "boolean" and make("bool", { truth(x) }) or make(x % 1 == 0 and "int" or "float", { x })
end

local Struct, Array = {}, {}

local function copy(value)
  if getmetatable(value) == Struct or getmetatable(value) == Array then
    local held = {}
    for key, member in pairs(value.held) do
      held[key] = copy(member)
    end
    return setmetatable({ held = held }, getmetatable(value))
  end
  return make(value.base, { unpack(value) })
end

--- `compute` gets one component of each operand, and then their widest base.
local function byComponent(compute, resultBase)
  return function(...)
    local operands, size, base, result = { ... }, 1, "bool", {}
    for i, operand in ipairs(operands) do
      operand = lift(operand)
      operands[i], size, base =
        operand, math.max(size, #operand), RANK[operand.base] > RANK[base] and operand.base or base
    end
    for at = 1, size do
      local arguments = {}
      for i, operand in ipairs(operands) do
        arguments[i] = operand[math.min(at, #operand)]
      end
      arguments[#arguments + 1] = base
      result[at] = compute(unpack(arguments))
    end
    return make(resultBase or base, result)
  end
end

-- stylua: ignore start
for name, compute in pairs({
  add = function(a, b) return a + b end,
  sub = function(a, b) return a - b end,
  mul = function(a, b) return a * b end,
  div = function(a, b) return a / b end,
  mod = function(a, b, base) return base == "float" and a % b or math.fmod(a, b) end,
  negate = function(a) return -a end,
  oneMinus = function(a) return 1 - a end,
  abs = function(a) return math.abs(a) end,
  sign = function(a) return truth(a > 0) - truth(a < 0) end,
  floor = function(a) return math.floor(a) end,
  ceil = function(a) return math.ceil(a) end,
  trunc = truncate,
  fract = function(a) return a % 1 end,
  pow2 = function(a) return a * a end,
  min = function(a, b) return math.min(a, b) end,
  max = function(a, b) return math.max(a, b) end,
  clamp = function(a, low, high) return math.min(math.max(a, low), high) end,
  step = function(edge, a) return truth(a >= edge) end,
  mix = function(a, b, t) return a + (b - a) * t end,
  select = function(condition, a, b) return condition ~= 0 and a or b end,
  bitAnd = function(a, b) return bit.band(a, b) end,
  bitOr = function(a, b) return bit.bor(a, b) end,
  bitXor = function(a, b) return bit.bxor(a, b) end,
  bitNot = function(a) return bit.bnot(a) end,
  shiftLeft = function(a, b) return bit.lshift(a, b) end,
  shiftRight = function(a, b) return bit.arshift(a, b) end,
}) do
  N[name] = byComponent(compute)
end

for name, compute in pairs({
  lessThan = function(a, b) return truth(a < b) end,
  lessThanEqual = function(a, b) return truth(a <= b) end,
  greaterThan = function(a, b) return truth(a > b) end,
  greaterThanEqual = function(a, b) return truth(a >= b) end,
  equal = function(a, b) return truth(a == b) end,
  notEqual = function(a, b) return truth(a ~= b) end,
  And = function(a, b) return a * b end,
  Or = function(a, b) return a + b end,
  Xor = function(a, b) return a - b end,
  Not = function(a) return 1 - a end,
}) do
  N[name] = byComponent(compute, "bool")
end
-- stylua: ignore end

for base, prefix in pairs({ float = "", int = "i", uint = "u", bool = "b" }) do
  for size = 1, 4 do
    N[size == 1 and base or prefix .. "vec" .. size] = function(...)
      local given, components = {}, {}
      for _, part in ipairs({ ... }) do
        for _, x in ipairs(lift(part)) do
          given[#given + 1] = x
        end
      end
      for i = 1, size do
        components[i] = given[#given == 1 and 1 or i] or truth(i == 4)
      end
      return make(base, components)
    end
  end
end

local function sum(value)
  local total = 0
  for _, x in ipairs(value) do
    total = total + x
  end
  return total
end

function N.dot(a, b)
  return N.float(sum(N.mul(a, b)))
end

function N.any(a)
  return N.bool(sum(a) > 0)
end

function N.all(a)
  return N.bool(sum(a) == #a)
end

function N.mat2(first, second)
  return { columns = { copy(first), copy(second) } }
end

function N.transpose(matrix)
  local first, second = unpack(matrix.columns)
  return N.mat2(N.vec2(first[1], second[1]), N.vec2(first[2], second[2]))
end

function N.uniform(value, typeName)
  return N[typeName](value)
end

--- A part is a snapshot, which remembers where it came from so that it can be assigned to.
local function partOf(whole, places)
  local part = {}
  for i, place in ipairs(places) do
    part[i] = whole[place]
  end
  part.whole, part.places = rawget(whole, "whole") or whole, {}
  for i, place in ipairs(places) do
    part.places[i] = rawget(whole, "whole") and whole.places[place] or place
  end
  return make(whole.base, part)
end

local function heldPart(held)
  return rawget(held, "held") and held or partOf(held, { unpack({ 1, 2, 3, 4 }, 1, #held) })
end

function N.element(whole, index)
  local list = rawget(whole, "held")
  local place = math.min(math.max(lift(index)[1], 0), #(list or whole) - 1) + 1
  return list and heldPart(list[place]) or partOf(whole, { place })
end

function Struct.__index(struct, key)
  return N[key] or heldPart(struct.held[key])
end

Array.__index = N

function N.struct()
  return function(members)
    return copy(setmetatable({ held = members }, Struct))
  end
end

function N.array(list)
  return copy(setmetatable({ held = list }, Array))
end

function N.assign(target, value)
  if rawget(target, "held") then
    for key, member in pairs(copy(value).held) do
      N.assign(target.held[key], member)
    end
    return
  end
  local whole, places = rawget(target, "whole") or target, rawget(target, "places")
  value = copy(value)
  for i = 1, #target do
    whole[places and places[i] or i] = value[math.min(i, #value)]
  end
end

for _, name in ipairs({ "add", "mod" }) do
  N[name .. "Assign"] = function(target, value)
    local whole = rawget(target, "whole")
    N.assign(target, N[name](whole and partOf(whole, target.places) or target, value))
  end
end

N.toVar, N.toConst, N.setName, N.uniformFlow = copy, copy, copy, copy

function Value.__index(value, key)
  if type(key) ~= "string" or N[key] then
    return N[key]
  end
  local places = {}
  for letter in key:gmatch(".") do
    places[#places + 1] = assert(PLACE[letter], key)
  end
  return partOf(value, places)
end

function Value.__mul(a, b)
  if type(b) == "table" and rawget(b, "columns") then
    return N.vec2(N.dot(a, b.columns[1]), N.dot(a, b.columns[2]))
  elseif type(a) == "table" and rawget(a, "columns") then
    return a.columns[1] * b.x + a.columns[2] * b.y
  end
  return N.mul(a, b)
end

Value.__add, Value.__sub, Value.__div, Value.__mod = N.add, N.sub, N.div, N.mod

function Value.__unm(a)
  return N.negate(a)
end

function N.Return(first, second)
  error({ results = { first and copy(first), second and copy(second) } })
end

function N.Fn(body)
  return function(...)
    local _, jump = pcall(function(...)
      N.Return(body(...))
    end, ...)
    return unpack(jump.results or error(jump, 0))
  end
end

function N.Loop(range, below, body)
  if body then
    return N.Loop({ from = range, below = below, step = 1 }, body)
  end
  body = below
  local bound = lift(range.to or range.below)[1]
  for i = lift(range.from)[1], bound, lift(range.step)[1] do
    if i == bound and range.below then
      return
    end
    local ok, jump = pcall(body, N[range.type or "int"](i))
    if jump == BREAK then
      return
    elseif not ok and jump ~= CONTINUE then
      error(jump, 0)
    end
  end
end

function N.Switch(value)
  local switch, x, isTaken = {}, value[1], false
  function switch.Default(_, body)
    if not isTaken then
      isTaken = true
      body()
    end
  end
  function switch.Case(_, ...)
    local given = { ... }
    for i = 1, #given - 1 do
      if given[i] == x then
        switch:Default(given[#given])
      end
    end
    return switch
  end
  return switch
end

function N.Break()
  error(BREAK)
end

function N.Continue()
  error(CONTINUE)
end

function N.If(condition, body)
  if condition[1] ~= 0 then
    body()
  end
end

local context = {}

function N.fromContext(key, default)
  return N.float(context[key] or default)
end

-- Where a graph puts computing off until it is built, this has to be given a function.
local evaluator = { N = N }

function evaluator.branch(first, whenFirst, second, whenSecond, otherwise)
  local body = first[1] ~= 0 and whenFirst or second()[1] ~= 0 and whenSecond or otherwise
  body()
end

function evaluator.within(values, body)
  local outer = context
  context = setmetatable(values, { __index = outer })
  local result = copy(body())
  context = outer
  return result
end

function evaluator.carry(body)
  local property = N.ivec2(0)
  N.Fn(body)(property)
  return property
end

function evaluator.share(body)
  return body
end

return evaluator
