-- N.chromaticAberration: a lens that magnifies each colour differently.

local N = require("moonshade.nodes.core")
local common = require("moonshade.post.common")
local look = require("moonshade.post.look")
local registry = require("moonshade.nodes.registry")

local DEFAULTS = { strength = 1, center = { 0.5, 0.5 }, scale = 1.1 }

registry.define("chromaticAberration", {
  doc = "chromaticAberration(node [, strength, center, scale]): the picture with coloured fringes that widen away "
    .. "from a centre.",
  example = "N.chromaticAberration(N.texture(picture), 2)",
}, function(input, strength, center, scale)
  local source, measure = common.texture(input, "chromaticAberration's input")
  local p = look.parameters("chromaticAberration", DEFAULTS, { strength = strength, center = center, scale = scale })
  local outward = N.screenUV - p.center
  local shift = outward * p.strength * (0.02 * p.scale + 0.01 * N.length(outward))
  local red, blue = source:sample(N.screenUV + shift).r, source:sample(N.screenUV - shift).b
  local middle = source:sample(N.screenUV)
  return look.stage("chromaticAberration", N.vec4(red, middle.g, blue, middle.a), measure, p)
end)
