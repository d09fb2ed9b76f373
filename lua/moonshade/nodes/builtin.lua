-- Declaring the inputs that every shader is given.

local node = require("moonshade.nodes.node")
local registry = require("moonshade.nodes.registry")

local builtin = {}

--- Exports a node that takes no arguments, which is its own example by default.
---@param name string
---@param doc string
---@param value ms.Node
---@param example? string
---@return ms.Node
function builtin.export(name, doc, value, example)
  return registry.define(name, { doc = doc, example = example or ("N." .. name) }, value)
end

local function lowerRedefinable(builder, self)
  local definition = builder.environment.definitions[self]
  if definition then
    return builder:lowerUnder(definition.environment, definition.node)
  end
  return builder:lower(self._inputs[1])
end

--- An input that a material or a kind of object may give another meaning, with Builder:define.
--- It is built under the mounts alone, so that no context around its use reaches into it.
---@param default ms.Node
---@return ms.Node
function builtin.redefinable(default)
  local made = node.new(default.type, lowerRedefinable, { default })
  made._isContextual = nil
  return made
end

return builtin
