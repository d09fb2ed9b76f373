-- N.rgbShift: moves red and blue apart.

local N = require("moonshade.nodes.core")
local common = require("moonshade.post.common")
local look = require("moonshade.post.look")
local registry = require("moonshade.nodes.registry")

registry.define("rgbShift", {
  doc = "rgbShift(node [, amount, angle]): the picture with its red and blue moved to opposite sides.",
  example = "N.rgbShift(N.texture(picture), 0.02)",
}, function(input, amount, angle)
  local source, measure = common.texture(input, "rgbShift's input")
  local p = look.parameters("rgbShift", { amount = 0.005, angle = 0 }, { amount = amount, angle = angle })
  local shift = N.vec2(N.cos(p.angle), N.sin(p.angle)) * p.amount
  local red, blue = source:sample(N.screenUV + shift).r, source:sample(N.screenUV - shift).b
  local middle = source:sample(N.screenUV)
  return look.stage("rgbShift", N.vec4(red, middle.g, blue, middle.a), measure, p)
end)
