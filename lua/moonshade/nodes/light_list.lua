-- N.lights: the lights that a material is limited to. They are matched by number, so equal counts share a program.

local N = require("moonshade.nodes.core")
local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local registry = require("moonshade.nodes.registry")

local lightList = {}

local List = {
  __tostring = function(self)
    return ("lights(%d)"):format(#self.serials)
  end,
}

lightList.kind = kinds.where("what N.lights gives", function(value)
  return getmetatable(value) == List
end)

local LIGHT = kinds.where("a light", function(value)
  return class.of(value) and value.isLight
end)

--- The value, or zero if the material leaves this light out.
---@param builder ms.Builder
---@param serial ms.Node
---@param value ms.Node
---@return ms.Node
function lightList.chosen(builder, serial, value)
  local list = builder.subject.options.lightsNode
  if not list then
    return value
  end
  local isListed = N.bool(false)
  for _, listed in ipairs(list.serials) do
    isListed = isListed:Or(serial:equal(listed))
  end
  return value * N.float(isListed)
end

registry.define("lights", {
  doc = "lights{ light... }: for a material's lightsNode, the only lights of the scene that reach it.",
  example = "ms.StandardMaterial{ lightsNode = N.lights{ ms.PointLight() } }.lightsNode and N.float(1)",
}, function(given)
  given = given == nil and {} or given
  if type(given) ~= "table" or getmetatable(given) then
    errors.raise("lights takes a list of lights, got %s", errors.describe(given))
  end
  local serials = {}
  for key, light in pairs(given) do
    LIGHT.check(light, ("item %s of lights' list"):format(tostring(key)))
    serials[#serials + 1] = N.uniform(light._serial, "int")
  end
  return setmetatable({ serials = serials }, List)
end)

return lightList
