-- N.lensflare: ghosts of bright spots, after Chapman, "Pseudo Lens Flare" (2013).

local N = require("moonshade.nodes.core")
local common = require("moonshade.post.common")
local kinds = require("moonshade.base.kinds")
local look = require("moonshade.post.look")
local registry = require("moonshade.nodes.registry")
local stageTexture = require("moonshade.render.stage_texture")

local DEFAULTS = { threshold = 0.5, ghostSamples = 4, ghostSpacing = 0.25, ghostAttenuationFactor = 25 }
local SETTINGS = { ghostTint = { kind = kinds.any }, downSampleRatio = { kind = kinds.range(1, 64), default = 4 } }
local MOST = 64

registry.define("lensflare", {
  doc = "lensflare(node [, {ghostTint, threshold, ghostSamples, ghostSpacing, ghostAttenuationFactor, "
    .. "downSampleRatio}]): ghosts of what is bright, to be added. Its input is usually a bloom.",
  example = "N.lensflare(N.texture(picture), { threshold = 0.1 })",
}, function(input, given)
  local source, measure = common.texture(input, "lensflare's input")
  local p, options = look.options("lensflare", DEFAULTS, given, SETTINGS)
  p.ghostTint = look.color(options.ghostTint or "white", "lensflare's ghostTint")
  local ghosts = N.Fn(function()
    local sum = N.vec3(0):toVar()
    N.Loop(N.int(N.clamp(p.ghostSamples, 0, MOST)), function(i)
      local uv = N.fract(N.mix(1 - N.screenUV, N.vec2(0.5), N.float(i) * p.ghostSpacing))
      local nearness = 1 - N.length(uv - 0.5)
      sum:addAssign(N.max(source:sample(uv).rgb - p.threshold, 0) * nearness ^ p.ghostAttenuationFactor)
    end)
    return N.vec4(sum * p.ghostTint, 0)
  end)()
  return look.stage("lensflare", ghosts, stageTexture.scaled(measure, { scale = 1 / options.downSampleRatio }), p)
end)
