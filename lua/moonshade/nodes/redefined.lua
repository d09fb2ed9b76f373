-- A graph in which some inputs mean something else, such as the position of a point along a ray.

local node = require("moonshade.nodes.node")

local function lower(builder, self)
  local outer = builder.environment
  for i, input in ipairs(self._data) do
    builder:define(input, self._inputs[i + 1])
  end
  builder.environment = builder:environmentOf(outer.values)
  local value = builder:lower(self._inputs[1])
  builder.environment = outer
  return value
end

---@param value ms.Node
---@param inputs ms.Node[] redefinable ones
---@param meanings ms.Node[] one for each
---@return ms.Node
return function(value, inputs, meanings)
  return node.new(value.type, lower, { value, unpack(meanings) }, inputs)
end
