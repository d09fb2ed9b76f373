-- Making variables, and assigning to them and their parts.

local composites = require("moonshade.nodes.composites")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local node = require("moonshade.nodes.node")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local scope = require("moonshade.nodes.scope")
local sites = require("moonshade.nodes.sites")
local types = require("moonshade.nodes.types")
local values = require("moonshade.nodes.values")
local variables = require("moonshade.nodes.variables")
local C = require("moonshade.native").C

local COMPOUND = { "add", "sub", "mul", "div", "mod", "bitAnd", "bitOr", "bitXor", "shiftLeft", "shiftRight" }

local optionalName = kinds.optional(kinds.string)

local function toConst(value, name)
  local operand = values.storable(value, "a variable's value")
  optionalName.check(name, "a variable's name")
  if types.composites[operand.type] then
    return composites.copy(operand, name)
  elseif name then
    return primitives.named(operand, name)
  end
  return values.convert(operand, operand.type, "a variable's value")
end

registry.define("toConst", {
  doc = "toConst(value [, name]): the value as it is on this line, under a name that the GLSL shows.",
  example = 'N.toConst(N.uv() * 2, "doubled")',
}, toConst)

registry.define("toVar", {
  doc = "toVar(value [, name]): a variable that starts at this value. Made outside any Fn, it cannot be assigned.",
  example = "N.Fn(function() local v = N.uv():toVar(); v:mulAssign(2); return v end)()",
}, function(value, name)
  if not scope.current() then
    return toConst(value, name)
  end
  local initial = sites.assigned(values.storable(value, "a variable's value"))
  return variables.new(initial, optionalName.check(name, "a variable's name"))
end)

registry.alias("Var", "toVar")
registry.alias("Const", "toConst")

local function lowerAssignment(builder, statement)
  local place = statement.place
  local index = place.index and builder:lower(place.index) or 0
  local value = builder:lower(statement.value)
  C.ms_shader_store(builder.shader, builder.locals[place.variable], index, statement.components, value)
end

---@return ms.Place
local function placeOf(target, what)
  local place = node.is(target) and target._place
  if not (place and place.variable._write) then
    scope.require(what)
  end
  if not place then
    errors.raise("%s needs a variable, got %s (make one with :toVar(), inside the Fn)", what, errors.describe(target))
  elseif place.components and place.components:find("(.).*%1") then
    errors.raise("cannot assign to .%s, which names a component twice", place.components)
  end
  return place --[[@as ms.Place]]
end

--- GLSL assigns to a scalar only as a whole, and not to its .x.
---@param place ms.Place
local function componentsOf(place)
  local array = types.composites[place.variable.type]
  local own = types.byName[array and array.element or place.variable.type]
  local isScalar = own.size == 1 or (place.index and not (array or own.isMatrix))
  return not isScalar and place.components or nil
end

local function assign(target, value)
  if node.is(target) and target._parts then
    value = values.expect(value, target.type, "the value assigned")
    for i, part in ipairs(target._parts) do
      assign(part, composites.member(value, i))
    end
    return target
  end
  local place = placeOf(target, "assign")
  if place.variable._parts then
    assign(place.variable, value) -- through a context
    return target
  elseif place.variable._write then
    place.variable._write(place, sites.assigned(values.expect(value, target.type, "the value assigned")))
    return target
  end
  local home = variables.home(place.variable, true)
  value = sites.assigned(values.expect(value, target.type, "the value assigned"))
  if place.index then
    scope.use(place.index)
  end
  scope.affect(home.depth)
  scope.append("assign", { lower = lowerAssignment, place = place, components = componentsOf(place), value = value })
  return target
end

node.components.set = errors.entryPoint(assign)

registry.define("assign", {
  doc = "assign(variable, value): gives a variable, or a swizzle or element of one, a new value.",
  example = "N.Fn(function() local v = N.vec3(0):toVar(); v.xy:assign(N.uv()); return v end)()",
}, assign)

--- A swizzle is a snapshot like any expression, so a compound assignment reads its place anew.
---@param place ms.Place
local function presentValue(place)
  local value, own = values.node(place.variable, "a variable"), types.byName[place.variable.type]
  if place.index and not own then
    value = variables.readElement(value, place.index)
  elseif place.index then
    value = primitives.index(types.vector(own.base, own.isMatrix and own.size or 1), value, place.index)
  end
  return place.components and primitives.swizzle(value, place.components) or value
end

for _, operation in ipairs(COMPOUND) do
  local name = operation .. "Assign"
  registry.define(name, {
    doc = ("%s(variable, value): assigns %s(variable, value)."):format(name, operation),
    example = ("N.Fn(function() local v = N.int(7):toVar(); v:%s(2); return v end)()"):format(name),
  }, function(target, value)
    return assign(target, registry.values[operation](presentValue(placeOf(target, name)), value))
  end)
end
