-- Evaluating a graph again, with some of its inputs changed: for the last frame, or for another vertex.

local node = require("moonshade.nodes.node")
local tables = require("moonshade.base.tables")

local replay = {}

local function lowerUnder(builder, self)
  return builder:lowerUnder(self._data, self._inputs[1])
end

--- The value as it is in this environment, wherever it is read.
---@param environment ms.Environment
---@param value ms.Node
---@return ms.Node
function replay.under(environment, value)
  return node.new(value.type, lowerUnder, { value }, environment)
end

--- The environment in which every definition, and all that it stands on, has these inputs.
---@param builder ms.Builder
---@param present ms.Environment
---@param meanings table<ms.Node, ms.Node> by input
---@return ms.Environment
function replay.environment(builder, present, meanings)
  local environments, inputs, made = builder.environments, {}, {}
  local plain = environments:root({})
  for input, value in pairs(meanings) do
    inputs[input] = { node = value, environment = plain }
  end
  local function changed(environment)
    if not made[environment] then
      local defined = tables.copy(inputs)
      for input, definition in pairs(environment.defined) do
        defined[input] = { node = definition.node, environment = changed(definition.environment) }
      end
      made[environment] = environments:root(defined)
    end
    return made[environment]
  end
  return changed(present)
end

return replay
