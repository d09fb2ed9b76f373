-- Fog as a graph, for a scene's fogNode.

local N = require("moonshade.nodes.core")
local registry = require("moonshade.nodes.registry")
local values = require("moonshade.nodes.values")

local depth = -N.positionView.z

local function number(value, label)
  return values.expect(value, "float", label)
end

registry.define("fog", {
  doc = "fog(color, factor): for a scene's fogNode. It covers the surface's colour by a share from 0 to 1.",
  example = 'N.fog(N.color("silver"), N.rangeFogFactor(1, 10))',
}, function(color, factor)
  color = values.convert(type(color) == "string" and N.color(color) or color, "vec3", "fog's colour")
  return N.vec4(N.mix(N.output.rgb, color, N.saturate(number(factor, "fog's factor"))), N.output.a)
end)

registry.define("rangeFogFactor", {
  doc = "rangeFogFactor(near, far): rises smoothly from 0 to 1 between two depths, as ms.Fog does.",
  example = "N.rangeFogFactor(1, 10)",
}, function(near, far)
  near, far = number(near, "rangeFogFactor's near"), number(far, "rangeFogFactor's far")
  return N.smoothstep(0, 1, (depth - near) / N.max(far - near, 1e-6))
end)

local function ofDensity(density)
  return 1 - N.exp(-N.pow2(density * depth))
end

registry.define("densityFogFactor", {
  doc = "densityFogFactor(density): 1 - exp(-(density * depth)^2), as ms.FogExp2 has it.",
  example = "N.densityFogFactor(0.1)",
}, function(density)
  return ofDensity(number(density, "densityFogFactor's density"))
end)

registry.define("exponentialHeightFogFactor", {
  doc = "exponentialHeightFogFactor(density, height): densityFogFactor, with the density multiplied by how far the "
    .. "surface lies below a height in the world.",
  example = "N.exponentialHeightFogFactor(0.1, 2)",
}, function(density, height)
  local below = N.max(number(height, "exponentialHeightFogFactor's height") - N.positionWorld.y, 0)
  return ofDensity(number(density, "exponentialHeightFogFactor's density") * below)
end)
