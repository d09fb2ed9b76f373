-- N.sky: sunlight that molecules and haze scatter once in a flat layer of air (Chandrasekhar, "Radiative Transfer",
-- 1950), with an even glow for what they scatter again.

local N = require("moonshade.nodes.core")
local callbacks = require("moonshade.nodes.callbacks")
local common = require("moonshade.post.common")
local inputs = require("moonshade.nodes.inputs")
local kinds = require("moonshade.base.kinds")
local primitives = require("moonshade.nodes.primitives")
local rays = require("moonshade.nodes.rays")
local registry = require("moonshade.nodes.registry")

-- Optical depths straight up. Those of molecules and ozone are from Bruneton 2017.
local MOLECULES, OZONE, HAZE = N.vec3(0.046, 0.108, 0.265), N.vec3(0.010, 0.028, 0.0013), N.vec3(2, 2.4, 2.9)
local SUNLIGHT, DISC_RADIANCE, DISC_RADIUS, GROUND_SHARE = 14, 400, 0.0093, 0.3

local DEFAULTS = {
  sunPosition = { 0, 1, -1 },
  turbidity = 2,
  rayleigh = 1,
  mieCoefficient = 0.005,
  mieDirectionalG = 0.8,
  showSunDisc = 1,
}

local fields = {}
for name in pairs(DEFAULTS) do
  fields[name] = { kind = kinds.any }
end
local OPTIONS = kinds.record(fields)

--- How much more air a ray crosses than one that goes straight up (Kasten 1966).
local function airMass(height)
  height = N.saturate(height)
  return 1 / (height + 0.15 * (3.885 + N.degrees(N.asin(height))) ^ -1.253)
end

local function radiance(p, direction, hasDisc)
  local sun = inputs.unit(p.sunPosition)
  local molecules, haze = MOLECULES * N.max(p.rayleigh, 0), HAZE * N.max(p.turbidity * p.mieCoefficient, 0)
  local depth, cosine = molecules + haze + OZONE / 2, N.dot(direction, sun)
  local seen, lit = airMass(direction.y), airMass(sun.y)
  local scattered = molecules * (3 / (16 * math.pi)) * (1 + cosine * cosine)
    + haze * rays.phase(cosine, p.mieDirectionalG)
  local gap = N.max(depth * N.abs(seen - lit), 1e-2)
  local once = scattered * seen * N.exp(-depth * N.min(seen, lit)) * (1 - N.exp(-gap)) / gap
  local again = (1 - N.exp(-(molecules + haze) * seen)) * N.vec3(0.55, 0.75, 1) * (0.06 / lit)
  local color = (once + again) * SUNLIGHT * N.pow2(N.smoothstep(-0.2, 0.05, sun.y))
  if hasDisc then
    local disc = (1 - N.smoothstep(0.85, 1.15, N.distance(direction, sun) / DISC_RADIUS)) * N.step(0, direction.y)
    color = color + N.exp(-depth * seen) * (disc * DISC_RADIANCE * p.showSunDisc)
  end
  return color * N.mix(GROUND_SHARE, 1, N.smoothstep(-0.3, 0, direction.y))
end

registry.define("sky", {
  doc = "sky{ sunPosition, turbidity, rayleigh, mieCoefficient, mieDirectionalG, showSunDisc }: a clear sky, for a "
    .. "scene's background and environment.",
  example = "N.sky({ sunPosition = { 0, 1, -1 } })",
  receiver = false,
}, function(given)
  local options, parameters, list = OPTIONS.check(given or {}, "sky's options"), {}, {}
  if type(options.showSunDisc) == "boolean" then
    options.showSunDisc = options.showSunDisc and 1 or 0
  end
  for name, default in pairs(DEFAULTS) do
    local type = name == "sunPosition" and "vec3" or "float"
    parameters[name] = common.parameter(options[name], default, type, "sky's " .. name)
    list[#list + 1] = parameters[name]
  end
  local made = primitives.late("vec3", function(builder, self)
    local direction = callbacks.ask(builder, "getUV", "vec3", self)
      or -N.positionViewDirection * N.mat3(N.cameraViewMatrix)
    return radiance(parameters, inputs.unit(direction), not builder.environment.values.isEnvironment)
  end, true, list)
  made._dependsOn = list
  return common.inline("sky", made, parameters)
end)
