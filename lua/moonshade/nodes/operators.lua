-- Arithmetic, comparisons, logic and bit operations.

local errors = require("moonshade.base.errors")
local node = require("moonshade.nodes.node")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local types = require("moonshade.nodes.types")
local values = require("moonshade.nodes.values")

local POW, NOT = { name = "pow" }, { name = "not" }
local MAX_MULTIPLIED_POWER = 8
local ZERO = primitives.constant("float", { 0 })

-- Times this, a float becomes the next one towards zero.
local NEARLY_ONE = primitives.constant("float", { 1 - 2 ^ -24 })

---@return any
local function refuse(verb, first, second)
  errors.raise("cannot %s %s and %s%s", verb, first, second, values.mismatchHint(first, second))
end

--- Two vectors or scalars in one base. A scalar stays a scalar.
---@return ms.Node, ms.Node, integer size, ms.Base
local function meet(verb, a, b, base)
  local operands = { a, b }
  local size = values.commonSize(operands) or refuse(verb, a.type, b.type) --[[@as integer]]
  base = base or values.commonBase(operands)
  return values.withBase(a, base), values.withBase(b, base), size, base
end

local function numericBase(a, b)
  local base = values.commonBase({ a, b })
  return base == "bool" and "float" or base
end

local function matrixArithmetic(symbol, verb, a, b)
  local left, right = types.byName[a.type], types.byName[b.type]
  if left == right or left.count == 1 or right.count == 1 then
    local type = left.isMatrix and left.name or right.name
    return primitives.operator(type, symbol, values.withBase(a, "float"), values.withBase(b, "float"))
  end
  local whole, vector = left.isMatrix and left or right, left.isMatrix and right or left
  -- A vector that is one short is a point.
  if symbol ~= "*" or vector.isMatrix or not (vector.size == whole.size or (vector.size == 3 and whole.size == 4)) then
    refuse(verb, a.type, b.type)
  end
  local type = types.vector("float", whole.size)
  a, b = left.isMatrix and a or values.convert(a, type, verb), right.isMatrix and b or values.convert(b, type, verb)
  return primitives.operator(type, symbol, a, b)
end

local function checkDivisor(divisor, base)
  if base ~= "float" and divisor._literal == 0 then
    errors.raise("cannot divide an integer by zero")
  end
end

local function arithmetic(symbol, verb)
  return function(a, b)
    local first, second = types.byName[a.type], types.byName[b.type]
    if first.isMatrix or second.isMatrix then
      return matrixArithmetic(symbol, verb, a, b)
    elseif first.base == "float" and (first == second or b.type == "float") then
      return primitives.operator(a.type, symbol, a, b) -- the usual case, with nothing to convert
    end
    local left, right, size, base = meet(verb, a, b, numericBase(a, b))
    if symbol == "/" then
      checkDivisor(b, base)
    end
    return primitives.operator(types.vector(base, size), symbol, left, right)
  end
end

local function builtin(name, type, ...)
  return primitives.call(type, { name = name }, { ... })
end

--- Drivers may divide by multiplying with a reciprocal, which can leave GLSL's mod a whole y too high or too low:
--- mod(41, 41) is 41. This puts it back in the range, where it also stays when x is too large to have a remainder.
local function flooredRemainder(x, y)
  local type, sign, size = x.type, builtin("sign", y.type, y), builtin("abs", y.type, y)
  local zero = values.convert(ZERO, y.type, "%")
  local rough = builtin("mod", type, x, y) * sign
  local excess = builtin("step", type, size, rough) + builtin("min", type, builtin("sign", type, rough), zero)
  return builtin("clamp", type, rough - excess * size, zero, size * NEARLY_ONE) * sign
end

local function modulo(a, b)
  local left, right, size, base = meet("take the remainder of", a, b, numericBase(a, b))
  checkDivisor(b, base)
  if base == "float" then
    return flooredRemainder(values.splat(left, size), right)
  elseif base == "int" then
    return left - left / right * right -- GLSL leaves % of a negative int to the driver
  end
  return primitives.operator(types.vector(base, size), "%", left, right)
end

local function repeatedProduct(x, times)
  if times == 1 then
    return x
  end
  local half = repeatedProduct(x, math.floor(times / 2))
  return times % 2 == 0 and half * half or half * half * x
end

local function power(a, b)
  local left, right, size = meet("take the power of", a, b, "float")
  -- GLSL's pow is undefined below zero, where a small whole power is plain enough.
  local exponent = b._literal
  if exponent == 0 then
    return values.convert(1, left.type, "a power")
  elseif exponent and exponent % 1 == 0 and math.abs(exponent) <= MAX_MULTIPLIED_POWER then
    local product = repeatedProduct(left, math.abs(exponent))
    return exponent > 0 and product or 1 / product
  end
  -- Drivers multiply out a whole power that they can see, and scripts come to rely on that below zero.
  if right._isLoose and right._data[1] % 1 == 0 then
    right._isLoose = false
  end
  return primitives.call(types.vector("float", size), POW, { values.splat(left, size), values.splat(right, size) })
end

local function comparison(symbol, name)
  local callee = { name = name }
  return function(a, b)
    local base = (symbol ~= "==" and symbol ~= "!=") and numericBase(a, b) or nil
    local left, right, size = meet("compare", a, b, base)
    if size == 1 then
      return primitives.operator("bool", symbol, left, right)
    end
    return primitives.call(types.vector("bool", size), callee, { values.splat(left, size), values.splat(right, size) })
  end
end

local function logic(symbol, bitSymbol)
  return function(a, b)
    local left, right, size = meet("combine", a, b, "bool")
    if size == 1 then
      return primitives.operator("bool", symbol, left, right)
    end
    -- GLSL has no logic on boolean vectors.
    left, right = values.withBase(left, "int"), values.withBase(right, "int")
    return values.withBase(primitives.operator(types.vector("int", size), bitSymbol, left, right), "bool")
  end
end

--- The base of a bit operation: uint if an operand is one. A Lua number is only a pattern of 32 bits.
---@return ms.Base
local function bitBase(a, b)
  if not (values.isInteger(a) and values.isInteger(b)) then
    local got = a == b and a.type or ("%s and %s"):format(a.type, b.type)
    errors.raise("bit operations need integers, got %s (convert with N.int or N.uint)", got)
  end
  return (types.byName[a.type].base == "uint" or types.byName[b.type].base == "uint") and "uint" or "int"
end

local function bitwise(symbol)
  return function(a, b)
    local left, right, size, base = meet("combine the bits of", a, b, bitBase(a, b))
    return primitives.operator(types.vector(base, size), symbol, left, right)
  end
end

local function shift(symbol)
  return function(a, b)
    local base = bitBase(a, b)
    if b._literal and (b._literal < 0 or b._literal > 31) then
      errors.raise("a shift's count must be from 0 to 31, got %s", b._literal)
    end
    local left, right, size = meet("shift", a, b, a._literal and base or types.byName[a.type].base)
    left = values.splat(left, size)
    return primitives.operator(left.type, symbol, left, right)
  end
end

local function binary(combine, firstLabel, secondLabel)
  return function(a, b)
    return combine((values.operand(a, firstLabel)), (values.operand(b, secondLabel)))
  end
end

--- As in three.js, N.add(a, b, c) is a + b + c.
local function chained(combine)
  return function(a, b, ...)
    local result = combine(a, b)
    for i = 1, select("#", ...) do
      result = combine(result, (select(i, ...)))
    end
    return result
  end
end

--- Each operator is its name, implementation and help, and then its Lua symbol if it has one.
---@param group { sample: string, chains?: boolean, [integer]: table } `sample` is the examples' first operand
local function defineGroup(group)
  for _, operator in ipairs(group) do
    local name, combine, doc, symbol = unpack(operator)
    local call = binary(combine, name .. "'s argument 1", name .. "'s argument 2")
    local entry = { doc = ("%s(a, b): %s"):format(name, doc), example = ("N.%s(%s, 2)"):format(name, group.sample) }
    registry.define(name, entry, group.chains and chained(call) or call)
    if symbol then
      local operate = binary(combine, "the left side of " .. symbol, "the right side of " .. symbol)
      node.metatable["__" .. name] = errors.entryPoint(operate)
    end
  end
end

defineGroup({
  { "add", arithmetic("+", "add"), "a + b.", "+" },
  { "sub", arithmetic("-", "subtract"), "a - b.", "-" },
  { "mul", arithmetic("*", "multiply"), "a * b: by component, but a matrix product where there is a matrix.", "*" },
  { "div", arithmetic("/", "divide"), "a / b; between integers it rounds towards zero.", "/" },
  { "mod", modulo, "a % b: floored on floats, like Lua's; between integers, what a / b leaves.", "%" },
  { "pow", power, "a ^ b. Below zero it is defined only for a whole Lua number from -8 to 8 as b.", "^" },
  sample = "N.uv()",
  chains = true,
})

defineGroup({
  { "lessThan", comparison("<", "lessThan"), "a < b, by component." },
  { "lessThanEqual", comparison("<=", "lessThanEqual"), "a <= b, by component." },
  { "greaterThan", comparison(">", "greaterThan"), "a > b, by component." },
  { "greaterThanEqual", comparison(">=", "greaterThanEqual"), "a >= b, by component." },
  { "equal", comparison("==", "equal"), "a == b, by component." },
  { "notEqual", comparison("!=", "notEqual"), "a ~= b, by component." },
  sample = "N.uv().x",
})

defineGroup({
  { "And", logic("&&", "&"), "Whether both are true." },
  { "Or", logic("||", "|"), "Whether either is true." },
  { "Xor", logic("!=", "^"), "Whether just one is true." },
  sample = "N.frontFacing",
  chains = true,
})

defineGroup({
  { "bitAnd", bitwise("&"), "The bits set in both integers." },
  { "bitOr", bitwise("|"), "The bits set in either integer." },
  { "bitXor", bitwise("^"), "The bits set in just one of two integers." },
  { "shiftLeft", shift("<<"), "An integer's bits moved up by a count." },
  { "shiftRight", shift(">>"), "An integer's bits moved down by a count; an int keeps its sign." },
  sample = "N.instanceIndex",
  chains = true,
})

local function negate(value)
  local operand, own = values.operand(value, "negate's argument")
  operand = own.base == "bool" and values.withBase(operand, "float") or operand
  return primitives.operator(operand.type, "-", operand)
end

registry.define("negate", { doc = "negate(a): -a.", example = "N.negate(N.uv())" }, negate)
node.metatable.__unm = errors.entryPoint(negate)

registry.define("Not", {
  doc = "Not(a): whether it is false, by component.",
  example = "N.Not(N.frontFacing)",
}, function(value)
  local operand, own = values.operand(value, "Not's argument")
  if own.count == 1 or own.isMatrix then
    return primitives.operator("bool", "!", values.condition(operand, "Not's argument"))
  end
  operand = values.withBase(operand, "bool")
  return primitives.call(operand.type, NOT, { operand })
end)

registry.define("bitNot", {
  doc = "bitNot(a): an integer's bits, flipped.",
  example = "N.bitNot(N.instanceIndex)",
}, function(value)
  local operand = values.operand(value, "bitNot's argument")
  operand = values.withBase(operand, bitBase(operand, operand))
  return primitives.operator(operand.type, "~", operand)
end)
