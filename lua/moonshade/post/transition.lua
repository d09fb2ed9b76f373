-- N.transition: goes from one picture to another, evenly or in the order of a pattern.

local N = require("moonshade.nodes.core")
local common = require("moonshade.post.common")
local look = require("moonshade.post.look")
local registry = require("moonshade.nodes.registry")
local textureTypes = require("moonshade.resources.texture_types")

local SWITCH = { [false] = 0, [true] = 1 }

registry.define("transition", {
  doc = "transition(a, b [, pattern, mixRatio, threshold, useTexture]): a fade or a wipe between two pictures. A "
    .. "fade shows b at a mixRatio of 0 and a at 1.",
  example = "N.transition(N.texture(picture), N.vec3(1, 0, 0), N.uv().x, 0.5)",
}, function(first, second, pattern, mixRatio, threshold, useTexture)
  local a, b = common.color(first, "transition's first picture"), common.color(second, "transition's second picture")
  local given = { mixRatio = mixRatio, threshold = threshold, useTexture = SWITCH[useTexture] or useTexture }
  local p = look.parameters("transition", { mixRatio = 0.5, threshold = 0.1, useTexture = 1 }, given)
  local share = p.mixRatio
  if pattern ~= nil then
    local order = common.color(textureTypes.of(pattern) and N.texture(pattern) or pattern, "transition's pattern").r
    local width = N.max(p.threshold, 1e-5)
    local front = N.mix(-width, 1 + width, p.mixRatio)
    share = N.mix(share, 1 - N.saturate((order - front) / width), p.useTexture)
  end
  return common.inline("transition", N.mix(b, a, share), p)
end)
