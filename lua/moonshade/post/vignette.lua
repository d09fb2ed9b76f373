-- N.vignette: darkens the corners.

local N = require("moonshade.nodes.core")
local common = require("moonshade.post.common")
local look = require("moonshade.post.look")
local registry = require("moonshade.nodes.registry")
local values = require("moonshade.nodes.values")

local DEFAULTS = { intensity = 0.4, smoothness = 0.5 }

-- From the centre to just beyond a corner.
local CORNER = 0.71

registry.define("vignette", {
  doc = "vignette(node [, intensity, smoothness, uv]): the picture, darker towards its corners.",
  example = "N.vignette(N.texture(picture), 0.8)",
}, function(input, intensity, smoothness, uv)
  local color = common.color(input, "vignette's input")
  local p = look.parameters("vignette", DEFAULTS, { intensity = intensity, smoothness = smoothness })
  local place = uv == nil and N.screenUV or values.expect(uv, "vec2", "vignette's uv")
  local shade = N.smoothstep(1 - N.max(p.smoothness, 1e-4), 1, N.length(place - 0.5) / CORNER)
  return common.inline("vignette", N.vec4(color.rgb * (1 - shade * p.intensity), color.a), p)
end)
