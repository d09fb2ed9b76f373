-- The ready-made contexts that dim light. Each keeps its factor under a key of its own, so that nested ones multiply.

local class = require("moonshade.base.class")
local context = require("moonshade.nodes.context")
local kinds = require("moonshade.base.kinds")
local registry = require("moonshade.nodes.registry")
local values = require("moonshade.nodes.values")

local lightingContexts = {}

--- A key of a context.
---@class ms.Dimming
---@field order integer
---@field factor ms.Node
---@field light? table the light that it dims; nil for occlusion

local Dimming, lastOrder = {}, 0

local function newKey(factor, light)
  lastOrder = lastOrder + 1
  return setmetatable({ order = lastOrder, factor = factor, light = light }, Dimming)
end

--- The shadows of a context, or else its occlusions, in the order in which they were made.
---@param contextValues table
---@param wantsShadows boolean
---@return ms.Dimming[]
function lightingContexts.dimmings(contextValues, wantsShadows)
  local found = {}
  for key, isOn in pairs(contextValues) do
    if isOn and getmetatable(key) == Dimming and (key.light ~= nil) == wantsShadows then
      found[#found + 1] = key
    end
  end
  table.sort(found, function(a, b)
    return a.order < b.order
  end)
  return found
end

local function getAO(input, scriptBuilder)
  local builder = scriptBuilder._builder
  -- Looking at the material makes the build its own, which an opaque one is spared.
  if not builder.subject.options.isOpaque and scriptBuilder.material.transparent then
    return input
  end
  for _, dimming in ipairs(lightingContexts.dimmings(builder.environment.values, false)) do
    input = input * dimming.factor
  end
  return input
end

registry.define("builtinAOContext", {
  doc = "builtinAOContext(ao [, node]): a context that multiplies the occlusion of materials that are not transparent.",
  example = "N.builtinAOContext(N.uv().y, N.vec3(1))",
  receiver = 2,
}, function(occlusion, wrapped)
  local factor = values.convert(occlusion, "float", "builtinAOContext's argument 1")
  return context.new(wrapped, { getAO = getAO, [newKey(factor)] = true })
end)

local SHADOW_LIGHT = kinds.where("a directional, point or spot light", function(value)
  return class.of(value) and (value.isDirectionalLight or value.isPointLight or value.isSpotLight)
end)

registry.define("builtinShadowContext", {
  doc = "builtinShadowContext(shadow, light [, node]): a context that multiplies that one light by the shadow.",
  example = "N.builtinShadowContext(N.uv().x, ms.DirectionalLight(), N.vec3(1))",
  receiver = 3,
}, function(shadow, light, wrapped)
  local factor = values.convert(shadow, "vec3", "builtinShadowContext's argument 1")
  SHADOW_LIGHT.check(light, "builtinShadowContext's argument 2")
  return context.new(wrapped, { [newKey(factor, light)] = true })
end)

return lightingContexts
