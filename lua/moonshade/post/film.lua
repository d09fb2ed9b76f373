-- N.film: grain that changes with the clock.

local N = require("moonshade.nodes.core")
local common = require("moonshade.post.common")
local look = require("moonshade.post.look")
local registry = require("moonshade.nodes.registry")
local values = require("moonshade.nodes.values")

require("moonshade.nodes.noise") -- adds N.hash

registry.define("film", {
  doc = "film(node [, intensity, uv]): the picture with grain, which brightens it.",
  example = "N.film(N.texture(picture), 0.5)",
}, function(input, intensity, uv)
  local color = common.color(input, "film's input")
  local p = look.parameters("film", { intensity = 1 }, { intensity = intensity })
  local place = uv == nil and N.screenUV or values.expect(uv, "vec2", "film's uv")
  local grain = N.hash(N.floor(N.vec3(place * N.screenSize, N.time * 1000)))
  return common.inline("film", N.vec4(color.rgb * (1 + N.saturate(grain + 0.1) * p.intensity), color.a), p)
end)
