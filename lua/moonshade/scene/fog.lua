-- ms.Fog and ms.FogExp2. Their values are data, and a scene may change between the two without a new program.

local class = require("moonshade.base.class")
local color = require("moonshade.base.color")
local kinds = require("moonshade.base.kinds")

local Fog = {}

local Base = class.define("AnyFog", {
  fields = {
    name = { kind = kinds.string, default = "", doc = "For messages." },
    color = { kind = color.kind, default = color.Color(1, 1, 1), doc = "What the distance fades to." },
  },
})

Fog.kind = kinds.where("a Fog or a FogExp2", function(value)
  return class.isInstance(value, Base)
end, "ms.Fog|ms.FogExp2")

local function constructor(name, fields)
  local Class = class.define(name, { parent = Base, fields = fields })
  return function(given)
    return class.assign(class.new(Class, {}), class.arguments(name, given))
  end
end

Fog.new = constructor("Fog", {
  near = { kind = kinds.number, default = 1, doc = "The depth where it begins." },
  far = { kind = kinds.farDistance, default = 1000, doc = "The depth where it hides everything." },
})

Fog.newExp2 = constructor("FogExp2", {
  density = { kind = kinds.number, default = 0.00025, doc = "It lets through exp(-(density * depth)^2)." },
})

return Fog
