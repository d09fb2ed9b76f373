-- N.radialBlur: streaks from a centre, after Mitchell, "Volumetric Light Scattering as a Post-Process" (2007).

local N = require("moonshade.nodes.core")
local common = require("moonshade.post.common")
local look = require("moonshade.post.look")
local registry = require("moonshade.nodes.registry")

require("moonshade.nodes.patterns") -- adds N.interleavedGradientNoise

local DEFAULTS = { center = { 0.5, 0.5 }, weight = 0.9, decay = 0.95, count = 32, exposure = 5 }
local MOST = 256

registry.define("radialBlur", {
  doc = "radialBlur(node [, {center, weight, decay, count, exposure, premultipliedAlpha}]): the picture, with "
    .. "streaks of its light that run out from a centre.",
  example = "N.radialBlur(N.texture(picture), { exposure = 2 })",
}, function(input, given)
  local source, measure = common.texture(input, "radialBlur's input")
  local p, options = look.options("radialBlur", DEFAULTS, given, look.BLUR)
  local before, after = look.weighing(options)
  local streaked = N.Fn(function()
    local count, start = N.floor(N.clamp(p.count, 1, MOST)), N.interleavedGradientNoise(N.screenCoordinate)
    local sum, weight = N.vec4(0):toVar(), N.float(p.weight):toVar()
    N.Loop(N.int(count), function(i)
      sum:addAssign(before(source:sample(N.mix(N.screenUV, p.center, (N.float(i) + 1 + start) / count))) * weight)
      weight:mulAssign(p.decay)
    end)
    local lit = before(source:sample(N.screenUV)) + sum * (p.exposure / (2 * count))
    return after(N.vec4(lit.rgb, N.min(lit.a, 1)))
  end)()
  return look.stage("radialBlur", streaked, measure, p)
end)
