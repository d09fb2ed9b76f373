-- ms.GouraudMaterial: a matte surface, lit at its vertices (Gouraud 1971, "Continuous Shading of Curved Surfaces").

local N = require("moonshade.nodes.core")
local common = require("moonshade.materials.common")
local lightingContexts = require("moonshade.nodes.lighting_contexts")
local lit = require("moonshade.materials.lit")
local maps = require("moonshade.materials.maps")
local mirror = require("moonshade.materials.mirror")
local primitives = require("moonshade.nodes.primitives")

local function irradianceAtVertices(normal, name)
  -- The loop is recorded late, so that the lights see the vertex stage.
  local sum = primitives.late("vec3", function(builder)
    return lit.sum(builder, function(light)
      return light.color * N.max(N.dot(normal, light.direction), 0)
    end)
  end)
  return primitives.varying(sum, name)
end

--- A shadow's edge may fall between vertices, and a context's shadow may be read from the screen.
local function isShadowed(builder)
  local context = builder.environment.values
  return builder.subject.traits.receiveShadow or context.getShadow or lightingContexts.dimmings(context, true)[1]
end

local function lighting(surface, builder, slots)
  local normal = slots.normalLocal and N.transformNormalToView(slots.normalLocal) or N.normalViewGeometry
  local front, back = irradianceAtVertices(normal, "frontLight"), irradianceAtVertices(-normal, "backLight")
  local bySide = { front = front, back = back, double = N.select(N.frontFacing, front, back) }
  local direct = bySide[builder.subject.options.side] * lit.diffuse(surface) / math.pi
  local matte, parts = lit.lambert(surface), builder.subject.options.lightingModel
  -- A script's own parts run for each pixel, and must find direct and indirect light apart.
  local isPerPixel = parts and (parts.direct or parts.indirect) or isShadowed(builder)
  return mirror.over(isPerPixel and matte or { indirect = matte.indirect + direct }, builder, slots)
end

return common.define(
  { name = "Gouraud", lighting = lighting },
  { common.color, maps.displacement, maps.emission, maps.baked, mirror.feature }
)
