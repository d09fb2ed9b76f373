-- The part of the node language that every program needs, loaded in the order in which it builds on itself.
-- Returns its functions and inputs by name.

require("moonshade.nodes.constructors")
require("moonshade.nodes.swizzles")
require("moonshade.nodes.operators")
require("moonshade.nodes.functions")
require("moonshade.nodes.select")
require("moonshade.nodes.calls")
require("moonshade.nodes.assignment")
require("moonshade.nodes.statements")
require("moonshade.nodes.loops")
require("moonshade.nodes.context")
require("moonshade.nodes.inputs")
require("moonshade.nodes.textures")
require("moonshade.nodes.maths")

local registry = require("moonshade.nodes.registry")

registry.defer({
  "moonshade.nodes.shaping",
  "moonshade.nodes.parts",
  "moonshade.nodes.structs",
  "moonshade.nodes.arrays",
  "moonshade.nodes.switch",
  "moonshade.nodes.varying_properties",
})

return registry.values
