-- Changes to memory that no other invocation can come between.

local N = require("moonshade.nodes.core")
local errors = require("moonshade.base.errors")
local invocation = require("moonshade.compute.invocation")
local memory = require("moonshade.compute.memory")
local node = require("moonshade.nodes.node")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local scope = require("moonshade.nodes.scope")
local types = require("moonshade.nodes.types")
local values = require("moonshade.nodes.values")
local variables = require("moonshade.nodes.variables")
local C = require("moonshade.native").C

local ZERO = primitives.constant("uint", { 0 })

local function lowerAtomic(builder, statement)
  local shader, cell = builder.shader, statement.cell
  invocation.require(builder, statement, statement.what)
  local bound, address = builder:lower(cell.memory:bind(builder, true)), builder:lower(statement.address)
  local first, second = builder:lower(statement.first), statement.second and builder:lower(statement.second) or 0
  local before = C.ms_shader_variable(shader, builder:lower(ZERO), "before")
  memory.beginWrite(builder, statement, cell.isInside)
  C.ms_shader_store(shader, before, 0, nil, C.ms_shader_access(shader, statement.access, bound, address, first, second))
  C.ms_shader_end(shader)
  builder.locals[statement.defines] = C.ms_shader_load(shader, before)
end

--- A function that applies an ms_access to the target's word, and gives the word from before.
local function accessorOf(name, target)
  local place, own = memory.placeOf(target), node.is(target) and types.byName[target.type]
  if not (place and own) or own.count > 1 or own.base == "bool" then
    local problem = "%s's argument 1 must be one number in a buffer or a workgroupArray, as in b:element(i); got %s"
    errors.raise(problem, name, errors.describe(target))
  end
  ---@cast place ms.Place
  local address = memory.addressesOf(place)[1]
  return function(access, first, second)
    local statement = { lower = lowerAtomic, cell = place.variable._data, address = address, access = access }
    statement.first, statement.second = first, second
    memory.append(name, statement)
    statement.defines = scope.adopt(node.new("uint", variables.lowerLocal), assert(scope.current()))
    return statement.defines
  end
end

--- GLSL's operations see only unsigned words. Any other is tried until no invocation has come between.
local function retrying(access, base, change)
  local seen = access(C.MS_ACCESS_OR, ZERO):toVar("seen")
  N.Loop(2 ^ 30, function()
    local expected = seen:toConst()
    seen:assign(access(C.MS_ACCESS_SWAP_IF, expected, memory.toWords(change(memory.fromWords[base](expected)))))
    N.If(seen:equal(expected), N.Break)
  end)
  return seen:toConst()
end

local WHOLE, UNSIGNED, ANY = { int = true, uint = true }, { uint = true }, { int = true, uint = true, float = true }

local function negated(word)
  return ZERO - word
end

-- `direct` has the bases that the access serves, and `combine` is for the rest.
local OPERATIONS = {
  { "Add", "adds to it", access = C.MS_ACCESS_ADD, direct = WHOLE, combine = N.add },
  { "Sub", "subtracts from it", access = C.MS_ACCESS_ADD, direct = WHOLE, combine = N.sub, prepare = negated },
  { "Min", "keeps the lesser", access = C.MS_ACCESS_MIN, direct = UNSIGNED, combine = N.min },
  { "Max", "keeps the greater", access = C.MS_ACCESS_MAX, direct = UNSIGNED, combine = N.max },
  { "And", "clears the bits that the value lacks", access = C.MS_ACCESS_AND, direct = WHOLE },
  { "Or", "sets the value's bits", access = C.MS_ACCESS_OR, direct = WHOLE },
  { "Xor", "flips the value's bits", access = C.MS_ACCESS_XOR, direct = WHOLE },
  { "Store", "replaces it", access = C.MS_ACCESS_EXCHANGE, direct = ANY },
}

local EXAMPLE = 'N.compute(4, function() N.%s(N.instancedArray(1, "uint"):element(0)%s) end)'

for _, operation in ipairs(OPERATIONS) do
  local name = "atomic" .. operation[1]
  registry.define(name, {
    doc = ("%s(element, value): in a kernel, %s in one step, and gives what it held."):format(name, operation[2]),
    example = EXAMPLE:format(name, ", 1"),
  }, function(target, value)
    local access, base = accessorOf(name, target), target.type
    value = values.expect(value, base, name .. "'s value")
    if operation.direct[base] then
      local word = memory.toWords(value)
      return memory.fromWords[base](access(operation.access, operation.prepare and operation.prepare(word) or word))
    elseif not operation.combine then
      errors.raise("%s takes an int or a uint, got a %s", name, base)
    end
    return memory.fromWords[base](retrying(access, base, function(held)
      return operation.combine(held, value)
    end))
  end)
end

registry.define("atomicLoad", {
  doc = "atomicLoad(element): in a kernel, what it holds, with all that other invocations' atomics have done so far.",
  example = EXAMPLE:format("atomicLoad", ""),
}, function(target)
  local word = accessorOf("atomicLoad", target)(C.MS_ACCESS_OR, ZERO)
  return memory.fromWords[target.type](word)
end)
