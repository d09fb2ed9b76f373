-- Nodes that map one to one onto the shader compiler's values. Nothing here checks types: the callers have.

local ffi = require("ffi")
local node = require("moonshade.nodes.node")
local types = require("moonshade.nodes.types")
local C = require("moonshade.native").C

local primitives = {}

--- An author's functions in GLSL, printed only in the stages that use it.
---@class ms.Declaration
---@field text string
---@field needs? ms.Declaration[]
---@field discards? boolean found when it is first declared

local MAX_ARGUMENTS = 64
local numbers, operands = ffi.new("double[16]"), ffi.new("ms_value[?]", MAX_ARGUMENTS)

primitives.MAX_ARGUMENTS = MAX_ARGUMENTS

--- The shared array is filled only once all are lowered, since lowering one may use it too.
local function lowerInputs(builder, self)
  local inputs, lowered = self._inputs, {}
  for i = 1, #inputs do
    lowered[i] = builder:lower(inputs[i])
  end
  for i = 1, #inputs do
    operands[i - 1] = lowered[i]
  end
  return operands, #inputs
end

---@class ms.LooseNumbers
---@field isScripts fun(constant: ms.Node): boolean
---@field valueFor fun(builder: ms.Builder, constant: ms.Node): ms.Node?

--- Set by nodes/literals.lua, where scripts' numbers are to be values.
---@type ms.LooseNumbers?
primitives.loose = nil

local function lowerConstant(builder, self)
  local value = primitives.loose and self._isLoose and primitives.loose.valueFor(builder, self)
  if value then
    return builder:lower(value)
  end
  for i, component in ipairs(self._data) do
    numbers[i - 1] = component
  end
  return C.ms_shader_constant(builder.shader, types.id(self.type), numbers)
end

---@param type string
---@param components number[] a matrix's go column by column
---@return ms.Node
function primitives.constant(type, components)
  local made = node.new(type, lowerConstant, nil, components)
  if primitives.loose and primitives.loose.isScripts(made) then
    made._isLoose = true
  end
  return made
end

--- A constant's components; nil for any other node.
---@param value ms.Node
---@return number[]?
function primitives.componentsOf(value)
  return value._lower == lowerConstant and value._data or nil
end

local function lowerCall(builder, self)
  local callee = self._data
  if callee.takesDerivatives then
    builder:requireFragment(self, callee.name)
  end
  local declaration = callee.emitted and builder:addFunction(builder.stage, callee.emitted)
    or builder:declare(callee.declaration)
  local arguments, count = lowerInputs(builder, self)
  local derivatives = callee.takesDerivatives or false
  return C.ms_shader_call(builder.shader, types.id(self.type), callee.name, arguments, count, derivatives, declaration)
end

--- One of GLSL's own functions, unless it has a declaration or is emitted.
---@class ms.Callee
---@field name string
---@field declaration? ms.Declaration
---@field emitted? ms.EmittedFunction
---@field takesDerivatives? boolean

---@param type string
---@param callee ms.Callee
---@param arguments ms.Node[]
---@return ms.Node
function primitives.call(type, callee, arguments)
  return node.new(type, lowerCall, arguments, callee)
end

local function lowerOperator(builder, self)
  local left = builder:lower(self._inputs[1])
  local right = self._inputs[2] and builder:lower(self._inputs[2]) or 0
  return C.ms_shader_operator(builder.shader, types.id(self.type), self._data, left, right)
end

---@param type string
---@param symbol string
---@param left ms.Node
---@param right? ms.Node
---@return ms.Node
function primitives.operator(type, symbol, left, right)
  return node.new(type, lowerOperator, { left, right }, symbol)
end

local function lowerConstruct(builder, self)
  return C.ms_shader_construct(builder.shader, types.id(self.type), lowerInputs(builder, self))
end

---@param type string
---@param parts ms.Node[]
---@return ms.Node
function primitives.construct(type, parts)
  return node.new(type, lowerConstruct, parts)
end

local function lowerSwizzle(builder, self)
  return C.ms_shader_swizzle(builder.shader, builder:lower(self._inputs[1]), self._data)
end

---@param vector ms.Node
---@param components string of "xyzw"
---@return ms.Node
function primitives.swizzle(vector, components)
  return node.new(types.vector(types.byName[vector.type].base, #components), lowerSwizzle, { vector }, components)
end

local function lowerIndex(builder, self)
  local whole, index = builder:lower(self._inputs[1]), builder:lower(self._inputs[2])
  return C.ms_shader_index(builder.shader, types.id(self.type), whole, index)
end

---@param type string
---@param whole ms.Node
---@param index ms.Node
---@return ms.Node
function primitives.index(type, whole, index)
  return node.new(type, lowerIndex, { whole, index })
end

local function lowerVarying(builder, self)
  if builder.stage == "compute" then
    return builder:lower(self._inputs[1])
  elseif self._scope and builder.stage ~= "vertex" then
    builder:fail(self, "a varying cannot use a pixel's variables or loop counters (put the whole Fn call inside it)")
  end
  local value = builder:lowerIn("vertex", self._inputs[1])
  if builder.stage == "vertex" then
    return value
  end
  return C.ms_shader_varying(builder.shader, value, self._data.flat or false, self._data.name)
end

--- The value as the vertex stage computes it, wherever it is read.
---@param value ms.Node
---@param name? string
---@param flat? boolean
---@return ms.Node
function primitives.varying(value, name, flat)
  return node.new(value.type, lowerVarying, { value }, { name = name, flat = flat })
end

local function lowerNamed(builder, self)
  return C.ms_shader_name(builder.shader, builder:lower(self._inputs[1]), self._data)
end

--- The same value, under a name that the GLSL shows.
---@param value ms.Node
---@param name string
---@return ms.Node
function primitives.named(value, name)
  return node.new(value.type, lowerNamed, { value }, name)
end

local function lowerLate(builder, self)
  return builder:lower(self._data(builder, self))
end

--- A node that stands for whichever one `choose` returns while a program is built. It must be of the same type.
---@param type string
---@param choose fun(builder: ms.Builder, self: ms.Node): ms.Node
---@param readsContext? boolean
---@param inputs? ms.Node[] nodes that `choose` may use, so that their scope is known
---@return ms.Node
function primitives.late(type, choose, readsContext, inputs)
  local made = node.new(type, lowerLate, inputs, choose)
  made._isContextual = made._isContextual or readsContext or false
  return made
end

local FORMS = {
  [lowerConstant] = "constant",
  [lowerCall] = "call",
  [lowerOperator] = "operator",
  [lowerConstruct] = "construct",
  [lowerSwizzle] = "swizzle",
}

--- Which of the plainest functions here made a node, if one did, and what it was given besides nodes.
---@param value ms.Node
---@return string? form
---@return any detail
function primitives.formOf(value)
  return FORMS[value._lower], value._data
end

return primitives
