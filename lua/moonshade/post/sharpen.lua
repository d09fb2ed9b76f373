-- N.sharpen: sharpens as far as it can without clipping, after the RCAS of AMD's FidelityFX Super Resolution 1.

local N = require("moonshade.nodes.core")
local common = require("moonshade.post.common")
local look = require("moonshade.post.look")
local registry = require("moonshade.nodes.registry")
local values = require("moonshade.nodes.values")

require("moonshade.nodes.colors") -- adds N.luminance

-- The most that the four neighbours together are taken away.
local MAX_LOBE = 0.75

registry.define("sharpen", {
  doc = "sharpen(node [, sharpness, denoise]): a crisper picture. A sharpness of 0 is the most, and each 1 more "
    .. "halves it.",
  example = "N.sharpen(N.texture(picture))",
}, function(input, sharpness, denoise)
  local source, measure = common.texture(input, "sharpen's input")
  local p = look.parameters("sharpen", { sharpness = 0.2 }, { sharpness = sharpness })
  local own, ring = look.beside(source, 0, 0), {}
  for i, side in ipairs({ { -1, 0 }, { 1, 0 }, { 0, -1 }, { 0, 1 } }) do
    ring[i] = look.beside(source, side[1], side[2]).rgb
  end
  local low, high = N.min(own.rgb, unpack(ring)), N.max(own.rgb, unpack(ring))
  local mean = (ring[1] + ring[2] + ring[3] + ring[4]) / 4
  local room = N.min((low + 1e-6) / N.max(high, 1e-6), (1 - high + 1e-6) / N.max(1 - low, 1e-6))
  local lobe = N.clamp(N.min(room.r, room.g, room.b), 0, MAX_LOBE) * N.exp2(-N.max(p.sharpness, 0))
  if denoise then
    local speck = N.saturate(N.abs(N.luminance(own.rgb - mean)) / N.max(N.luminance(high - low), 1e-6))
    lobe = lobe * (1 - speck * N.float(values.expect(denoise, "bool", "sharpen's denoise")) / 2)
  end
  return look.stage("sharpen", N.vec4((own.rgb - lobe * mean) / (1 - lobe), own.a), measure, p)
end)
