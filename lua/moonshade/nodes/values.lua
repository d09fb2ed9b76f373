-- Turning what scripts write into nodes, and one type of node into another.

local class = require("moonshade.base.class")
local color = require("moonshade.base.color")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local node = require("moonshade.nodes.node")
local primitives = require("moonshade.nodes.primitives")
local scope = require("moonshade.nodes.scope")
local storage = require("moonshade.nodes.storage")
local types = require("moonshade.nodes.types")
local variables = require("moonshade.nodes.variables")

local values = {}

local BASE_RANKS = { bool = 1, int = 2, uint = 3, float = 4 }

--- A float that remembers its Lua number, so that a whole one can take another operand's type.
---@param number number
---@return ms.Node
local function literal(number)
  local made = primitives.constant("float", { number })
  made._literal = number
  return made
end

---@param value any
---@param label string
---@return ms.Node?
local function constantOf(value, label)
  local kind = type(value)
  if kind == "number" then
    return literal(value)
  elseif kind == "boolean" then
    return primitives.constant("bool", { value and 1 or 0 })
  end
  local stored = (kind ~= "string" or value:find("^#")) and storage.infer(value)
  if stored then
    return primitives.constant(storage.nodeType(stored), storage.toList(stored, value, label))
  end
end

---@return any
local function refuse(value, label)
  local hint = type(value) == "function" and " (call it, as in N.uv() or myFn())"
    or type(value) == "string" and " (for a named colour, use N.color)"
    or class.of(value) and value.isTexture and " (sample it with N.texture)"
    or ""
  errors.raise("%s must be a node, a number or a vector, got %s%s", label, errors.describe(value), hint)
end

--- Any node as it is on this line: a variable is read, and a plain value becomes a constant.
---@param value any
---@param label string names the value in a message
---@return ms.Node
function values.node(value, label)
  if not node.is(value) then
    return constantOf(value, label) or refuse(value, label)
  elseif rawget(value, "_isVariable") then
    return variables.read(value)
  end
  scope.use(value)
  return value
end

--- The same, for a node that can be computed with.
---@param value any
---@param label string
---@return ms.Node
---@return ms.Type
function values.operand(value, label)
  local operand = values.node(value, label)
  local known = types.byName[operand.type]
  if operand.type == "void" then
    errors.raise("%s has no value: it is a context with no node, or a call of an Fn that returns nothing", label)
  elseif not known then
    local composite = types.composites[operand.type]
    local hint = (composite and composite.length or operand.type:find("%[")) and "take one value with :element(i)"
      or composite and "take one of its members"
      or "sample it with N.texture"
    errors.raise("%s cannot be a %s (%s)", label, operand.type, hint)
  end
  return operand, known
end

--- A node that a variable could hold: an operand, a struct or an array.
---@param value any
---@param label string
---@return ms.Node
function values.storable(value, label)
  return node.is(value) and types.composites[value.type] and values.node(value, label) or (values.operand(value, label))
end

---@param operand ms.Node
---@param base ms.Base
---@return ms.Node
function values.withBase(operand, base)
  local from = types.byName[operand.type]
  local number = operand._literal
  if from.base == base then
    return operand
  elseif number and base ~= "bool" and number % 1 == 0 then
    return primitives.constant(base, { number })
  end
  return primitives.construct(types.vector(base, from.size), { operand })
end

--- A scalar repeated to the size of a vector; a vector stays as it is.
---@param operand ms.Node
---@param size integer
---@return ms.Node
function values.splat(operand, size)
  local from = types.byName[operand.type]
  return from.size == size and operand or primitives.construct(types.vector(from.base, size), { operand })
end

--- Whether a Lua number can stand for an integer of this base. A negative one wraps around in a uint.
---@param number number
---@param base ms.Base?
---@return boolean
local function fits(number, base)
  return number % 1 == 0 and number >= -2 ^ 31 and number < (base == "uint" and 2 ^ 32 or 2 ^ 31)
end

--- Whether it is an integer node, or a Lua number that 32 bits can hold.
---@param operand ms.Node
---@return boolean
function values.isInteger(operand)
  local base = types.byName[operand.type].base
  return base == "int" or base == "uint" or (operand._literal and fits(operand._literal, "uint")) or false
end

--- The base that operands meet in. A whole Lua number takes the others'; otherwise the widest wins.
---@param operands ms.Node[]
---@return ms.Base
function values.commonBase(operands)
  local widest
  for _, operand in ipairs(operands) do
    local base = not operand._literal and types.byName[operand.type].base
    if base and (not widest or BASE_RANKS[base] > BASE_RANKS[widest]) then
      widest = base
    end
  end
  for _, operand in ipairs(operands) do
    if operand._literal and (widest == "bool" or not fits(operand._literal, widest)) then
      return "float"
    end
  end
  return widest or "float"
end

--- The size that vectors and scalars meet in, or nil and the two types that disagree.
---@param operands ms.Node[]
---@return integer? size
---@return string? first
---@return string? second
function values.commonSize(operands)
  local size, widest = 1, nil
  for _, operand in ipairs(operands) do
    local own = types.byName[operand.type]
    if own.isMatrix or (own.size > 1 and size > 1 and own.size ~= size) then
      local other = widest or operands[operand == operands[1] and #operands or 1].type
      return nil, other, operand.type
    elseif own.size > size then
      size, widest = own.size, operand.type
    end
  end
  return size
end

--- How to mend a clash between two vector types, as the end of a message.
---@param first string
---@param second string
---@return string
function values.mismatchHint(first, second)
  local a, b = types.byName[first], types.byName[second]
  if not (a and b) or a.isMatrix or b.isMatrix or a.size == b.size or math.min(a.size, b.size) == 1 then
    return ""
  end
  local small, large = a.size < b.size and a or b, a.size < b.size and b or a
  local padding = (", 0"):rep(large.size - small.size)
  return (" (use .%s, or N.%s(v%s))"):format(("xyzw"):sub(1, small.size), large.name, padding)
end

local function filledOut(operand, from, to)
  local parts = { values.withBase(operand, to.base) }
  for component = from.size + 1, to.size do
    parts[#parts + 1] = primitives.constant(to.base, { component == 4 and 1 or 0 })
  end
  return primitives.construct(to.name, parts)
end

local function repeated(number, to)
  local components = {}
  for i = 1, to.size do
    components[i] = number
  end
  return primitives.constant(to.name, components)
end

--- An explicit conversion, as N.vec4(v) does it: a scalar repeats, a longer vector is cut, and a shorter one is
--- filled out with z = 0 and w = 1.
---@param value any
---@param target string
---@param label string
---@return ms.Node
function values.convert(value, target, label)
  local operand, from = values.operand(value, label)
  local to = types.byName[target]
  if from.isMatrix ~= to.isMatrix and from.count > 1 then
    errors.raise("%s: cannot convert %s to %s", label, from.name, target)
  elseif from == to and not operand._literal then
    return operand
  elseif from.size > 1 and from.size < to.size and not to.isMatrix then
    return filledOut(operand, from, to)
  elseif from.size > to.size and not to.isMatrix then
    return values.withBase(primitives.swizzle(operand, ("xyzw"):sub(1, to.size)), to.base)
  elseif operand._literal and not to.isMatrix then
    return repeated(operand._literal, to)
  end
  return primitives.construct(target, { to.isMatrix and values.withBase(operand, "float") or operand })
end

--- An implicit conversion, which loses nothing: a scalar may repeat, and a base may widen.
---@param value any
---@param target string
---@param label string
---@return ms.Node
function values.expect(value, target, label)
  if types.composites[target] then
    if not (node.is(value) and value.type == target) then
      errors.raise("%s must be %s, got %s", label, target, node.is(value) and value.type or errors.describe(value))
    end
    return values.node(value, label)
  end
  local operand, from = values.operand(value, label)
  local to = types.byName[target]
  if from == to then
    return operand
  end
  local isWhole = operand._literal and to.base ~= "bool" and fits(operand._literal, to.base)
  local keepsValue = isWhole or (to.base ~= "bool" and (to.base == "float" or from.base ~= "float"))
  local sameShape = not (from.isMatrix or to.isMatrix) and (from.size == to.size or from.size == 1)
  if not sameShape or not (keepsValue or from.base == to.base) then
    local hint = sameShape and (" (convert it with N.%s)"):format(target) or values.mismatchHint(target, from.name)
    errors.raise("%s must be %s, got %s%s", label, target, from.name, hint)
  end
  return values.splat(values.withBase(operand, to.base), to.size)
end

--- A scalar as an int. A fraction is dropped.
---@param value any
---@param label string
---@return ms.Node
function values.whole(value, label)
  local operand, from = values.operand(value, label)
  if from.count > 1 then
    errors.raise("%s must be int, got %s", label, from.name)
  elseif operand._literal and not fits(math.floor(operand._literal), "int") then
    errors.raise("%s must fit an int, got %s", label, operand._literal)
  end
  return values.withBase(operand, "int")
end

--- An index into something of this length. A Lua number must be within it; a node is left to the caller to clamp.
---@param value any
---@param length integer
---@param indexed string the type that is indexed
---@return ms.Node
function values.index(value, length, indexed)
  if type(value) == "number" and not (value >= 0 and value < length and value % 1 == 0) then
    errors.raise("a %s has elements 0 to %d, and no element %s", indexed, length - 1, value)
  end
  return values.whole(value, "element's index")
end

--- A scalar as a bool.
---@param value any
---@param label string
---@return ms.Node
function values.condition(value, label)
  local operand, from = values.operand(value, label)
  if from.count > 1 then
    errors.raise("%s must be bool, got %s (use N.any or N.all)", label, from.name)
  end
  return values.withBase(operand, "bool")
end

--- The kind of a field that holds a node, which is later converted to `target`.
---@param target string
---@return ms.Kind
function values.slotKind(target)
  return kinds.optional({
    name = ("a %s node"):format(target),
    type = "ms.Operand",
    check = function(value, label)
      if type(value) == "string" and types.byName[target].size > 2 then
        value = color.Color(color.unpack(value, label))
      end
      local operand = values.operand(value, label)
      values.convert(operand, target, label) -- for its error, while the script's line is known
      if operand._scope then
        errors.raise("%s cannot depend on the variables of an Fn that is still running", label)
      end
      return operand
    end,
  })
end

return values
