-- N.dotScreen: a halftone print.

local N = require("moonshade.nodes.core")
local common = require("moonshade.post.common")
local look = require("moonshade.post.look")
local registry = require("moonshade.nodes.registry")

registry.define("dotScreen", {
  doc = "dotScreen(node [, angle, scale]): the picture in black and white dots, which are 2 pi / scale pixels "
    .. "apart.",
  example = "N.dotScreen(N.texture(picture))",
}, function(input, angle, scale)
  local color = common.color(input, "dotScreen's input")
  local p = look.parameters("dotScreen", { angle = 1.57, scale = 1 }, { angle = angle, scale = scale })
  local waves = N.sin(N.rotate(N.screenUV * N.screenSize, p.angle) * p.scale)
  local grey = N.dot(color.rgb, N.vec3(1 / 3))
  return common.inline("dotScreen", N.vec4(N.vec3(10 * (grey - 0.5) + 4 * waves.x * waves.y), color.a), p)
end)
