-- N.sobel: edges, by Sobel and Feldman's operator.

local N = require("moonshade.nodes.core")
local common = require("moonshade.post.common")
local look = require("moonshade.post.look")
local registry = require("moonshade.nodes.registry")

require("moonshade.nodes.colors") -- adds N.luminance

registry.define("sobel", {
  doc = "sobel(node): how steeply the luminance changes, in grey.",
  example = "N.sobel(N.texture(picture))",
}, function(input)
  local source, measure = common.texture(input, "sobel's input")
  local slope = N.vec2(0)
  for y = -1, 1 do
    for x = -1, 1 do
      if x ~= 0 or y ~= 0 then
        slope = slope + N.vec2(x, y) * (x * y == 0 and 2 or 1) * N.luminance(look.beside(source, x, y).rgb)
      end
    end
  end
  return look.stage("sobel", N.vec4(N.vec3(N.length(slope)), 1), measure, {})
end)
