-- Writes random typed graphs as Lua source, which runs on moonshade.nodes and on support.evaluator alike.
--
-- Every value is exact in 32 bits, so results must be equal and not merely near. For that, each expression comes with a
-- weight w: its components are multiples of 2^-w, and at most 4^w in size. One that grows too heavy is wrapped.

local LIGHT, OPERAND = 2, 3
local BASES = { "float", "float", "float", "int", "int", "uint", "bool" }
local PREFIX = { float = "", int = "i", uint = "u", bool = "b" }
local KEYS = { "gain", "bias" }

local random = math.random

local function pick(list)
  return list[random(#list)]
end

local function typeName(base, size)
  return size == 1 and base or PREFIX[base] .. "vec" .. size
end

--- What may be used at a point: `names` to read, `variables` to assign to, whether there is a loop to leave, and
--- what writes the `results` of a Return.
local function nested(scope, changes)
  local inner = { names = { unpack(scope.names) }, variables = { unpack(scope.variables) }, depth = scope.depth - 1 }
  inner.inLoop, inner.shares, inner.results = scope.inLoop, scope.shares, scope.results
  for key, change in pairs(changes or {}) do
    inner[key] = change
  end
  return inner
end

local nameCount

local function declare(scope, base, size, weight, isPinned)
  nameCount = nameCount + 1
  local name = { text = "v" .. nameCount, base = base, size = size, weight = weight, isPinned = isPinned }
  table.insert(scope.names, name)
  return name
end

local function number(base)
  if base == "bool" then
    return tostring(random(2) == 1)
  end
  local special = pick({ 0, 1, 2, base == "uint" and 1 or -1 })
  local any = base == "float" and random(-32, 32) / 4 or random(base == "uint" and 0 or -9, 9)
  return tostring(random(2) == 1 and special or any)
end

local function letters(count, size)
  return (("."):rep(count):gsub(".", function()
    local at = random(size)
    return ("xyzw"):sub(at, at)
  end))
end

local value, block

--- A value of at most that weight.
local function limited(limit, scope, base, size)
  local text, weight = value(scope, base, size)
  if weight <= limit or base == "bool" then
    return text, math.min(weight, limit)
  end
  return (base == "float" and "(N.floor(%s * four) / four %% sixteen)" or "(%s %% 16)"):format(text), LIGHT
end

local function operand(scope, base, size)
  return limited(OPERAND, nested(scope), base, size)
end

--- It may be a scalar, a plain number or of a narrower base.
local function secondOperand(scope, base, size)
  local roll = random(6)
  if roll <= 2 then
    return number(base), LIGHT
  end
  return operand(scope, roll == 3 and base == "float" and "int" or base, roll == 4 and 1 or size)
end

local function converted(text, from, base, size)
  -- A negative number has no uint.
  local isSigned = base == "uint" and (from == "float" or from == "int")
  return ("N.%s(%s)"):format(typeName(base, size), isSigned and ("N.abs(%s)"):format(text) or text)
end

local function leaf(scope, base, size)
  local roll, name = random(10), #scope.names > 0 and pick(scope.names)
  if roll <= 6 and name then
    local text = name.size == size and random(3) > 1 and name.text or name.text .. "." .. letters(size, name.size)
    return name.base == base and text or converted(text, name.base, base, size), name.weight
  elseif roll == 7 and scope.shares then
    local text = random(2) == 1 and "shared()" or ("N.fromContext(%q, %s)"):format(pick(KEYS), number("float"))
    return converted(text, "float", base, size), LIGHT
  elseif roll == 8 then
    return converted(("N.uniform(%s, %q)"):format(number(base), base), base, base, size), LIGHT
  end
  local numbers = {}
  for i = 1, random(2) == 1 and 1 or size do
    numbers[i] = number(base)
  end
  return ("N.%s(%s)"):format(typeName(base, size), table.concat(numbers, ", ")), LIGHT
end

-- A form's A is an operand of its own type, and B a second operand. Then comes what it adds to their weight.
-- stylua: ignore
local FORMS = {
  float = {
    { "(A + B)", 0.5 }, { "(A - B)", 0.5 }, { "(B - A)", 0.5 }, { "(A * B)", OPERAND }, { "(B * A)", OPERAND },
    { "(-A)", 0 }, { "(A / 2)", 1 }, { "(A / 1)", 0 }, { "(A % 4)", 0 }, { "(A % -2)", 0 }, { "A:abs()", 0 },
    { "A:sign()", 0 }, { "A:floor()", 0 }, { "A:ceil()", 0 }, { "A:trunc()", 0 }, { "A:fract()", 0 },
    { "A:oneMinus()", 0.5 }, { "A:pow2()", OPERAND }, { "A:min(B)", 0 }, { "A:max(B)", 0 }, { "A:clamp(-1.5, 3)", 0 },
    { "N.step(B, A)", 0 }, { "N.mix(A, B, A)", OPERAND + 1 }, { "N.mix(A, B, 1)", 1 }, { "N.mix(B, A, 0)", 1 },
  },
  int = {
    { "(A + B)", 0.5 }, { "(A - B)", 0.5 }, { "(B - A)", 0.5 }, { "(A * B)", OPERAND }, { "(-A)", 0 }, { "(A / 3)", 0 },
    { "(A / -2)", 0 }, { "(A % 5)", 0 }, { "(A % -3)", 0 }, { "A:abs()", 0 }, { "A:sign()", 0 }, { "A:min(B)", 0 },
    { "A:max(B)", 0 }, { "A:clamp(-2, 5)", 0 }, { "A:bitAnd(B)", 1 }, { "A:bitOr(B)", 1 }, { "A:bitXor(B)", 1 },
    { "A:bitNot()", 0.5 }, { "A:shiftLeft(2)", 1 }, { "A:shiftRight(1)", 0 }, { "A:shiftLeft(0)", 0 },
  },
  uint = {
    { "(A + B)", 0.5 }, { "(A * B)", OPERAND }, { "(A / 3)", 0 }, { "(A % 5)", 0 }, { "A:min(B)", 0 },
    { "A:max(B)", 0 }, { "A:bitAnd(B)", 0 }, { "A:bitOr(B)", 1 }, { "A:bitXor(B)", 1 }, { "A:shiftLeft(2)", 1 },
    { "A:shiftRight(1)", 0 },
  },
  bool = { { "A:And(B)", 0 }, { "A:Or(B)", 0 }, { "A:Xor(B)", 0 }, { "A:Not()", 0 }, { "A:equal(B)", 0 } },
}
local COMPARISONS = { "lessThan", "lessThanEqual", "greaterThan", "greaterThanEqual", "equal", "notEqual" }

local function form(scope, base, size)
  if base == "bool" and random(3) > 1 then
    local compared = pick({ "float", "int", "uint" })
    local left, right = operand(scope, compared, size), secondOperand(scope, compared, size)
    -- Only a tie tells < from <=, and chance gives few.
    return ("%s:%s(%s)"):format(left, pick(COMPARISONS), random(3) == 1 and left or right), 0
  end
  local chosen, heaviest = pick(FORMS[base]), LIGHT
  local text = chosen[1]:gsub("%f[%a][AB]%f[%A]", function(letter)
    local part, weight = (letter == "A" and operand or secondOperand)(scope, base, size)
    heaviest = math.max(heaviest, weight)
    return part
  end)
  return text, heaviest + chosen[2]
end

local function choice(scope, base, size)
  local condition = operand(scope, "bool", random(3) == 1 and size or 1)
  local a, weightOfA = operand(scope, base, size)
  local b, weightOfB = operand(scope, base, size)
  local text = ("N.select(%s, %s, %s)"):format(condition, a, b)
  return text, math.max(weightOfA, weightOfB)
end

local function rearrangement(scope, base, size)
  local roll, otherSize = random(4), random(2, 4)
  if roll == 1 and size > 1 then
    local split = random(size - 1)
    local first, second = operand(scope, base, split), operand(scope, base, size - split)
    return ("N.%s(%s, %s)"):format(typeName(base, size), first, second), OPERAND
  elseif roll == 1 then
    local whole, weight = operand(scope, base, otherSize)
    return ("%s:element(%s)"):format(whole, (operand(scope, "int", 1))), weight
  end
  local from = roll == 2 and pick(BASES) or base
  local text, weight = operand(scope, from, otherSize)
  return roll == 2 and converted(text, from, base, size) or text .. "." .. letters(size, otherSize), math.max(weight, 1)
end

local function reduction(scope, base, size)
  local function vector(length)
    return (limited(LIGHT, nested(scope), base, length))
  end
  local length = random(2, 4)
  if base == "bool" and size == 1 then
    return ("N.%s(%s)"):format(pick({ "any", "all" }), vector(length)), 0
  elseif base == "float" and size == 1 then
    return ("N.dot(%s, %s)"):format(vector(length), vector(length)), 2 * LIGHT + 1
  elseif base == "float" and size == 2 then
    local shape = pick({ "(N.mat2(%s, %s) * %s)", "(%s * N.mat2(%s, %s))", "(N.transpose(N.mat2(%s, %s)) * %s)" })
    return shape:format(vector(2), vector(2), vector(2)), 2 * LIGHT + 1
  end
  return form(scope, base, size)
end

--- A random struct type, as its members and a function that writes a value of it. Its `p` is of the type given.
local function structOf(base, size)
  local members = { { key = "p", base = base, size = size }, { key = "q", base = pick(BASES), size = random(4) } }
  local layout = ("N.struct{ p = %q, q = %q }"):format(typeName(base, size), typeName(members[2].base, members[2].size))
  return members,
    function(scope)
      local p = limited(LIGHT, nested(scope), base, size)
      return ("%s{ p = %s, q = %s }"):format(
        layout,
        p,
        (limited(LIGHT, nested(scope), members[2].base, members[2].size))
      )
    end
end

local function lightValues(base, size)
  return function(scope)
    return (limited(LIGHT, nested(scope), base, size))
  end
end

local function arrayOf(write, scope, length)
  local items = {}
  for i = 1, length do
    items[i] = write(i == 1 and scope or nested(scope, { depth = 0 }))
  end
  return ("N.array{ %s }"):format(table.concat(items, ", "))
end

local function composite(scope, base, size)
  local _, struct = structOf(base, size)
  local isStruct = random(2) == 1
  local array = arrayOf(isStruct and struct or lightValues(base, size), scope, random(3))
  return ("%s:element(%s)%s"):format(array, operand(scope, "int", 1), isStruct and ".p" or ""), LIGHT
end

--- How a call gives its results, and how one value is taken from them.
local function resultsOf(base, size)
  local roll, one = random(4), lightValues(base, size)
  if roll == 1 then
    return select(2, structOf(base, size)), "%s.p"
  elseif roll == 2 then
    return function(scope)
      return one(scope) .. ", " .. one(scope)
    end,
      "N.select(N.uniform(" .. number("bool") .. ', "bool"), %s)'
  end
  return one, "%s"
end

local function call(scope, base, size)
  local results, taken = resultsOf(base, size)
  local inner, argumentBase, argumentSize = nested(scope, { results = results }), pick(BASES), random(4)
  local argument, weight = operand(scope, argumentBase, argumentSize)
  local parameter = declare(inner, argumentBase, argumentSize, weight).text
  local body = block(inner)
  local result, resultWeight = results(inner), LIGHT
  if taken == "%s" then
    result, resultWeight = value(inner, base, size)
  end
  local text = ("N.Fn(function(%s)\n%s\nreturn %s\nend)(%s)"):format(parameter, body, result, argument)
  return taken:format(text), math.max(resultWeight, LIGHT)
end

--- Under a context, only what is pinned to its line is used: anything else would be built anew, which is left to
--- `shared`. Nothing outside is changed, since a context does not reach such statements.
local function context(scope, base, size)
  local inner = nested(scope, { names = {}, variables = {}, inLoop = false })
  for _, name in ipairs(scope.names) do
    inner.names[#inner.names + 1] = name.isPinned and name or nil
  end
  local node = limited(LIGHT, nested(inner, { depth = 0, shares = false }), "float", 1)
  local entry =
    pick({ "%s = " .. number("float"), "%s = false", "%s = " .. node:gsub("%%", "%%%%"), "uniformFlow = true" })
  local text, weight = value(inner, base, size)
  return ("within({ %s }, function() return %s end)"):format(entry:format(pick(KEYS)), text), weight
end

local function naming(scope, base, size)
  local text, weight = operand(scope, base, size)
  return ("N.toConst(%s, %q)"):format(text, pick({ "x", "float", "gl_Position", "sin", "2 words" })), weight
end

local MAKERS =
  { leaf, form, form, form, form, choice, rearrangement, reduction, call, call, context, context, naming, composite }

function value(scope, base, size)
  return (scope.depth > 0 and pick(MAKERS) or leaf)(scope, base, size)
end

local function definition(scope)
  local base, size, isVariable = pick(BASES), random(4), random(3) > 1
  local text, weight = limited(isVariable and LIGHT or OPERAND, scope, base, size)
  local name = declare(scope, base, size, isVariable and LIGHT or weight, isVariable)
  scope.variables[#scope.variables + 1] = isVariable and name or nil
  return ("local %s = %s%s"):format(name.text, text, isVariable and ":toVar()" or "")
end

--- A struct, an array, or an array of structs. Its parts serve as variables.
local function compositeDefinition(scope)
  local base, size, roll = pick(BASES), random(4), random(3)
  local members, write = structOf(base, size)
  if roll == 1 then
    members, write = { { base = base, size = size } }, lightValues(base, size)
  end
  nameCount = nameCount + 1
  local name, places = "v" .. nameCount, { "" }
  local text = ("local %s = %s:toVar()"):format(name, roll == 2 and write(scope) or arrayOf(write, scope, 3))
  if roll ~= 2 then
    text = ("%s; local %s_at = %s:toVar()"):format(text, name, (leaf(scope, "int", 1)))
    places = { (":element(%d)"):format(random(0, 2)), (":element(%s_at)"):format(name) }
  end
  for _, place in ipairs(places) do
    for _, member in ipairs(members) do
      local part = declare(scope, member.base, member.size, LIGHT, true)
      part.text = name .. place .. (member.key and "." .. member.key or "")
      table.insert(scope.variables, part)
    end
    table.insert(scope.variables, { text = name .. place, write = write })
  end
  return text
end

local function assignment(scope)
  if #scope.variables == 0 then
    return definition(scope)
  end
  local variable, roll = pick(scope.variables), random(4)
  local target, base, size = variable.text, variable.base, variable.size
  if variable.write then
    return ("%s:assign(%s)"):format(target, variable.write(scope))
  elseif roll == 1 and size > 1 then
    target, size = ("%s:element(%s)"):format(target, (leaf(scope, "int", 1))), 1
  elseif roll == 2 then
    local part = ("xyzw"):sub(random(size), size):reverse():sub(random(2) == 1 and 1 or -1)
    target, size = target .. "." .. part, #part
  end
  local text = limited(LIGHT, scope, base, size)
  if base ~= "bool" and random(3) == 1 then
    return ("%s:addAssign(%s); %s:modAssign(16)"):format(target, text, variable.text)
  end
  return ("%s:assign(%s)"):format(target, text)
end

local function body(scope)
  local jump = scope.inLoop and random(3) == 1 and pick({ "\nN.Break()", "\nN.Continue()" }) or ""
  local inner = nested(scope)
  local statements = block(inner)
  if scope.results and random(3) == 1 then
    jump = ("\nN.Return(%s)"):format(scope.results(inner))
  end
  return ("function()\n%s%s\nend"):format(statements, jump)
end

local function branch(scope)
  local first = operand(scope, "bool", 1)
  if random(2) == 1 then
    return ("N.If(%s, %s)"):format(first, body(scope))
  end
  local second = operand(scope, "bool", 1)
  return ("branch(%s, %s, function() return %s end, %s, %s)"):format(
    first,
    body(scope),
    second,
    body(scope),
    body(scope)
  )
end

local function switch(scope)
  local text = ("N.Switch(%s %% 4):Case(0, -1, %s)"):format(operand(scope, "int", 1), body(scope))
  text = random(2) == 1 and ("%s:Case(%d, %s)"):format(text, random(3), body(scope)) or text
  return random(2) == 1 and ("%s:Default(%s)"):format(text, body(scope)) or text
end

local function rangeLoop(scope)
  local base, sign = pick({ "int", "float" }), pick({ 1, -1 })
  local bound = random(2) == 1 and random(0, 2) or limited(LIGHT, nested(scope), base, 1) .. " % 3"
  local from = -sign * (base == "int" and random(0, 1) or random(0, 3) / 4) + (sign < 0 and 2 or 0)
  local step = sign * (base == "int" and random(2) or random(3, 6) / 4)
  local inner = nested(scope, { inLoop = true })
  local counter = declare(inner, base, 1, LIGHT, true).text
  step = random(2) == 1 and ("N.uniform(%s, %q)"):format(step, base) or step
  local range = ("{ from = %s, %s = %s, step = %s, type = %q }"):format(
    from,
    pick({ "to", "below" }),
    bound,
    step,
    base
  )
  return ("N.Loop(%s, function(%s)\n%s\nend)"):format(range, counter, block(inner))
end

local function loop(scope)
  local below = random(2) == 1 and random(0, 3) or operand(scope, "int", 1) .. " % 4"
  local inner = nested(scope, { inLoop = true })
  local counter = declare(inner, "int", 1, LIGHT, true).text
  return ("N.Loop(%d, %s, function(%s)\n%s\nend)"):format(random(-1, 0), below, counter, block(inner))
end

local STATEMENTS = { definition, assignment, assignment, compositeDefinition, branch, branch, switch, loop, rangeLoop }

function block(scope, count)
  local lines = {}
  for i = 1, count or random(2) do
    lines[i] = STATEMENTS[random(scope.depth > 0 and #STATEMENTS or 3)](scope)
  end
  return table.concat(lines, "\n")
end

--- A vec4 of single operations on constants, which the optimiser computes. Deep in a graph, few of them would show.
local function foldable()
  local parts = {}
  for i = 1, 4 do
    local base = pick({ "float", "int", "uint", "bool" })
    parts[i] = ("N.float(%s)"):format((form({ names = {}, variables = {}, depth = 1 }, base, 1)))
  end
  return ("N.vec4(%s)"):format(table.concat(parts, ", "))
end

--- Statements of the vertex stage that assign to a varying. Few graphs have them, since a program has few varyings.
local function carried()
  if random(5) > 1 then
    return "N.ivec2(0)"
  end
  local p = { text = "p", base = "int", size = 2, weight = LIGHT, isPinned = true }
  local scope = { names = { p }, variables = { p }, depth = 1 }
  return ("carry(function(p)\n%s\n%s\nend)"):format(assignment(scope), block(scope))
end

local TEMPLATE = [[
local N, branch, within, share, carry, four, sixteen, input = ...
local shared = share(function() return %s end)
local carried = %s
return N.Fn(function()
local a, b = N.vec4(input, 2.5, -input, 1):toVar(), N.ivec2(3, input):toVar()
%s
return %s + %s + a * 64 + N.vec4(b + carried, b.yx) * 1024
end)()]]

--- A chunk that returns a vec4. `input` is a small int; `four` and `sixteen` are floats.
return function(seed)
  math.randomseed(seed)
  nameCount = 0
  local a = { text = "a", base = "float", size = 4, weight = LIGHT, isPinned = true }
  local b = { text = "b", base = "int", size = 2, weight = LIGHT, isPinned = true }
  local keys = {}
  for i, key in ipairs(KEYS) do
    keys[i] = { text = ("N.fromContext(%q, %d)"):format(key, i), base = "float", size = 1, weight = LIGHT }
  end
  local shared = limited(LIGHT, { names = keys, variables = {}, depth = 1 }, "float", 1)
  -- Most graphs are small, since the driver's time grows faster than their size.
  local scope = { names = { a, b }, variables = { a, b }, depth = pick({ 1, 2, 2, 2, 3 }), shares = true }
  local statements = (random(3) == 1 and compositeDefinition(scope) .. "\n" or "") .. block(scope, 2)
  return TEMPLATE:format(shared, carried(), statements, limited(OPERAND, scope, "float", 4), foldable())
end
