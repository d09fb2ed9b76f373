-- GLSL's functions that take a number apart or have a second result. Here both results are returned.

local errors = require("moonshade.base.errors")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local types = require("moonshade.nodes.types")
local values = require("moonshade.nodes.values")

local N = registry.values

local function floats(value, label)
  local operand, own = values.operand(value, label)
  if own.isMatrix then
    errors.raise("%s must be a number or a vector, got %s", label, own.name)
  end
  return values.withBase(operand, "float"), own.size
end

registry.define("modf", {
  doc = "modf(x): two nodes: the fraction and the whole part, each with the sign of x.",
  example = "(N.modf(N.uv() * 4))",
}, function(value)
  local x = floats(value, "modf's argument")
  return x - N.trunc(x), N.trunc(x)
end)

registry.define("frexp", {
  doc = "frexp(x): two nodes: a fraction of size 0.5 to below 1, and the int power of 2 that makes it x.",
  example = "(N.frexp(N.uv()))",
}, function(value)
  local x = floats(value, "frexp's argument")
  -- IEEE 754's exponent is 8 bits from bit 23, and is 126 from a half up to one. At 0, so is the number.
  local bits = N.floatBitsToInt(x)
  local biased = bits:shiftRight(23):bitAnd(255)
  local exponent = (biased - 126) * N.min(biased, 1)
  return N.intBitsToFloat(bits - exponent * 2 ^ 23), exponent
end)

registry.define("ldexp", {
  doc = "ldexp(x, exponent): x times 2 to the power of an int.",
  example = "N.ldexp(N.uv(), -1)",
}, function(value, exponent)
  local x, size = floats(value, "ldexp's argument 1")
  return primitives.call(x.type, { name = "ldexp" }, {
    x,
    values.expect(exponent, types.vector("int", size), "ldexp's exponent"),
  })
end)

local function defineWide(name, base, doc, compute)
  registry.define(name, {
    doc = ("%s(a, b): two %ss: %s"):format(name, base, doc),
    example = ("(N.%s(N.instanceIndex, 3))"):format(name),
  }, function(first, second)
    local _, firstSize = floats(first, name .. "'s argument 1")
    local _, secondSize = floats(second, name .. "'s argument 2")
    local type = types.vector(base, math.max(firstSize, secondSize))
    local a = values.expect(first, type, name .. "'s argument 1")
    return compute(a, values.expect(second, type, name .. "'s argument 2"))
  end)
end

defineWide("uaddCarry", "uint", "the sum's low 32 bits, and its carry.", function(a, b)
  return a + b, values.withBase(N.lessThan(a + b, a), "uint")
end)

defineWide("usubBorrow", "uint", "the difference's low 32 bits, and its borrow.", function(a, b)
  return a - b, values.withBase(N.lessThan(a, b), "uint")
end)

--- Long multiplication of uints, in digits of 16 bits.
local function productHigh(a, b)
  local aLow, aHigh, bLow, bHigh = a:bitAnd(0xFFFF), a:shiftRight(16), b:bitAnd(0xFFFF), b:shiftRight(16)
  local first = aHigh * bLow + (aLow * bLow):shiftRight(16)
  local second = aLow * bHigh + first:bitAnd(0xFFFF)
  return aHigh * bHigh + first:shiftRight(16) + second:shiftRight(16)
end

defineWide("umulExtended", "uint", "the product's high and low 32 bits.", function(a, b)
  return productHigh(a, b), a * b
end)

-- As a uint, a negative factor is too large by 2 ^ 32, which adds the other factor to the high bits.
defineWide("imulExtended", "int", "the product's high and low 32 bits.", function(a, b)
  local high = values.withBase(productHigh(values.withBase(a, "uint"), values.withBase(b, "uint")), "int")
  return high - a:shiftRight(31):bitAnd(b) - b:shiftRight(31):bitAnd(a), a * b
end)
