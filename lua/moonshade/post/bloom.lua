-- N.bloom: the bright parts, blurred at five ever smaller sizes and summed (Mittring, "The Technology Behind the
-- Unreal Engine 4 Elemental demo", 2012).

local N = require("moonshade.nodes.core")
local common = require("moonshade.post.common")
local gaussianBlur = require("moonshade.post.gaussian_blur")
local registry = require("moonshade.nodes.registry")
local rtt = require("moonshade.render.jobs.rtt")
local stageTexture = require("moonshade.render.stage_texture")

require("moonshade.nodes.colors")

local LEVELS = 5
local HALF_MAX = 65504
local WHITE = { 1, 1, 1 }

--- One pixel that is infinite or no number would spread over the whole frame.
local function brightParts(input, parameters)
  local color = N.clamp(N.select(input:equal(input), input, N.vec4(0)), 0, HALF_MAX)
  local excess = (N.luminance(color.rgb) - parameters.threshold) / N.max(parameters.smoothWidth, 1e-6)
  return color * N.smoothstep(0, 1, excess)
end

local function sumOfLevels(bright, measure, parameters)
  local blurred, sum = bright, N.vec4(0)
  for level = 0, LEVELS - 1 do
    blurred = gaussianBlur.apply(blurred, {
      reach = N.uniform(6 + 4 * level),
      measure = stageTexture.scaled(measure, { scale = 2 ^ -level }),
      label = "bloom's blur",
    })
    -- The radius moves weight from the narrow levels to the wide; the total stays the same.
    local weight = N.mix(LEVELS - level, level + 1, parameters.radius) / LEVELS
    sum = sum + blurred * N.vec4(parameters.bloomTintColors:element(level), 1) * weight
  end
  return sum
end

registry.define("bloom", {
  doc = "bloom(node [, strength, radius, threshold]): the glow of what is brighter than the threshold, to be added to "
    .. "the picture. The defaults are 1, 0 and 0; the radius goes from 0 to 1.",
  example = "N.texture(picture) + N.bloom(N.texture(picture), 0.5, 0.2, 0.8)",
}, function(input, strength, radius, threshold)
  local color = common.color(input, "bloom's input")
  local parameters = {
    strength = common.parameter(strength, 1, "float", "bloom's strength"),
    radius = common.parameter(radius, 0, "float", "bloom's radius"),
    threshold = common.parameter(threshold, 0, "float", "bloom's threshold"),
    smoothWidth = N.uniform(0.01),
    bloomTintColors = N.uniformArray({ WHITE, WHITE, WHITE, WHITE, WHITE }, "color"),
  }
  local resolution = { scale = 0.5 }
  local stage = { measure = stageTexture.scaled(stageTexture.frameSize, resolution), label = "bloom" }
  local bright = rtt.new(brightParts(color, parameters), stage)
  local glow = N.min(sumOfLevels(bright, stage.measure, parameters) * parameters.strength, HALF_MAX)
  return common.result("bloom", rtt.new(common.withCover(glow, N.float(0)), stage), parameters, resolution)
end)
