-- N.varyingProperty: a variable of the vertex stage, which pixels read. Each outermost call that names one has its own
-- copy, which starts as the calls before it left the property, and is one more of that call's results.

local composites = require("moonshade.nodes.composites")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local node = require("moonshade.nodes.node")
local registry = require("moonshade.nodes.registry")
local scope = require("moonshade.nodes.scope")
local spelling = require("moonshade.base.spelling")
local types = require("moonshade.nodes.types")
local variables = require("moonshade.nodes.variables")
local C = require("moonshade.native").C

--- The property's value so far; for a pixel, what the vertices ended with.
---@param builder ms.Builder
---@param property ms.Node
---@return integer
local function present(builder, property)
  local value = builder.shared[property]
  if builder.stage == "vertex" or builder.shared.lacksVertices then
    return value or builder:lower(composites.zero(property.type))
  elseif builder.stage ~= "fragment" then
    builder:fail(property, "a kernel cannot use a varyingProperty")
  elseif not value then
    builder:fail(property, "this varyingProperty is read, but no Fn of positionNode or vertexNode assigns to it")
  end
  return C.ms_shader_varying(builder.shader, value, false, property._data)
end

--- The properties that one outermost call names, as a list and by property.
---@class ms.VaryingUses
---@field [any] any
local Uses = {}
Uses.__index = Uses

--- A call that is lowered again, for the last frame's position or for a pixel, starts where it did the first time.
local function startOfAssigned(builder, use)
  if builder.stage == "vertex" or builder.shared.lacksVertices then
    builder.shared[use] = builder.shared[use] or present(builder, use.defines)
    return builder.shared[use]
  elseif not builder.shared[use] then
    builder:fail(use, "a varyingProperty can be assigned only for a vertex: in positionNode, vertexNode or a varying")
  end
  return C.ms_shader_varying(builder.shader, builder.shared[use], false, nil)
end

local function lowerUse(builder, use)
  local initial = use.isAssigned and startOfAssigned(builder, use) or present(builder, use.defines)
  builder.locals[use.defines] = C.ms_shader_variable(builder.shader, initial, use.defines._data)
end

--- Declares the copies, and adds those that are assigned to the call's results.
---@param results ms.Node[]
function Uses:close(results)
  for _, use in ipairs(self) do
    table.insert(scope.require("Fn").statements, 1, use)
    if use.isAssigned then
      table.insert(results, variables.read(use.defines))
      use.position = #results
    end
  end
end

---@param builder ms.Builder
---@param results integer[] the call's
function Uses:publish(builder, results)
  if builder.shared[self] then
    return
  end
  builder.shared[self] = true
  for _, use in ipairs(self) do
    if use.isAssigned then
      builder.shared[use.defines] = results[use.position]
    end
  end
end

local function lowerValue(builder, self)
  return present(builder, self._data)
end

--- What variables.lua asks of a property.
local VARYING = {}

--- Its value outside any Fn.
function VARYING.value(property)
  return node.new(property.type, lowerValue, nil, property)
end

--- Gives the outermost call a copy, and returns that call's block.
function VARYING.declare(property, isAssigned)
  local block = scope.require("assign")
  while block.parent do
    block = block.parent --[[@as ms.Block]]
  end
  local uses = block.call.varyings or setmetatable({}, Uses)
  block.call.varyings = uses
  if not uses[property] then
    uses[property] = { lower = lowerUse, defines = property }
    table.insert(uses, uses[property])
  end
  if isAssigned and not uses[property].isAssigned then
    uses[property].isAssigned, uses[property]._origin = true, errors.origin()
  end
  return block
end

local TYPE, NAME = kinds.enum(spelling.keys(types.byName)), kinds.optional(kinds.string)

registry.define("varyingProperty", {
  doc = "varyingProperty(type [, name]): a variable that an Fn assigns for each vertex, and pixels read interpolated.",
  example = "(function(v) return N.varying(N.Fn(function() v:assign(N.uv().x); return 0 end)()) + v end)"
    .. '(N.varyingProperty("float"))',
}, function(type, name)
  TYPE.check(type, "varyingProperty's type")
  local made = node.new(type, variables.lowerLocal, nil, NAME.check(name, "varyingProperty's name"))
  made._isVariable, made._place, made._varying, made._origin = true, { variable = made }, VARYING, errors.origin()
  return made
end)
