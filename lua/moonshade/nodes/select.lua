-- Choosing between two values.

local composites = require("moonshade.nodes.composites")
local errors = require("moonshade.base.errors")
local node = require("moonshade.nodes.node")
local registry = require("moonshade.nodes.registry")
local types = require("moonshade.nodes.types")
local values = require("moonshade.nodes.values")
local C = require("moonshade.native").C

local function lowerSelect(builder, self)
  local inputs, branches = self._inputs, not builder.environment.values.uniformFlow
  local condition, whenTrue, whenFalse = builder:lower(inputs[1]), builder:lower(inputs[2]), builder:lower(inputs[3])
  return composites.map(function(a, b)
    return C.ms_shader_select(builder.shader, condition, a, b, branches)
  end, whenTrue, whenFalse)
end

registry.define("select", {
  doc = "select(condition, a, b): a where the condition holds, else b. A vector condition chooses by component.",
  example = "N.select(N.uv().x:lessThan(0.5), N.vec3(1, 0, 0), N.vec3(0, 0, 1))",
}, function(condition, whenTrue, whenFalse)
  local test, testType = values.operand(condition, "select's condition")
  local a, b = values.storable(whenTrue, "select's argument 2"), values.storable(whenFalse, "select's argument 3")
  if types.composites[a.type] or types.composites[b.type] then
    test, b = values.condition(test, "select's condition"), values.expect(b, a.type, "select's argument 3")
  elseif not (a.type == b.type and testType.count == 1) then
    local size, first, second = values.commonSize({ a, b, test })
    if not size then
      errors.raise("select cannot take %s with %s%s", first, second, values.mismatchHint(first or "", second or ""))
    end
    ---@cast size integer
    local base = values.commonBase({ a, b })
    a, b = values.splat(values.withBase(a, base), size), values.splat(values.withBase(b, base), size)
  end
  local made = node.new(a.type, lowerSelect, { values.withBase(test, "bool"), a, b })
  made._isContextual = true
  return made
end)
