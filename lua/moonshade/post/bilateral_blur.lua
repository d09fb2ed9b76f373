-- N.bilateralBlur: a blur that keeps edges (Tomasi and Manduchi, 1998), as a horizontal and a vertical stage.

local N = require("moonshade.nodes.core")
local common = require("moonshade.post.common")
local look = require("moonshade.post.look")
local registry = require("moonshade.nodes.registry")
local rtt = require("moonshade.render.jobs.rtt")
local stageTexture = require("moonshade.render.stage_texture")

require("moonshade.nodes.colors") -- adds N.luminance

local DEFAULTS = { directionNode = { 1, 1 }, sigma = 4, sigmaColor = 0.1 }
local MAX_REACH = 128

local function along(source, axis, p)
  return N.Fn(function()
    local reach, own = N.clamp(3 + 2 * p.sigma, 1, MAX_REACH), source:sample(N.screenUV)
    local sum, total, taps = N.vec4(0):toVar(), N.float(0):toVar(), N.ceil(reach) - 1
    N.Loop(N.int(2 * taps + 1), function(i)
      local steps = N.float(i) - taps
      local color = source:sample(N.screenUV + axis * p.directionNode * steps / N.screenSize)
      local apart = N.vec2(3 * steps / reach, N.luminance(color.rgb - own.rgb) / N.max(p.sigmaColor, 1e-4))
      local weight = N.exp(-0.5 * N.dot(apart, apart))
      sum:addAssign(color * weight)
      total:addAssign(weight)
    end)
    return sum / N.max(total, 1e-6)
  end)()
end

registry.define("bilateralBlur", {
  doc = "bilateralBlur(node [, direction, sigma, sigmaColor]): a Gaussian blur that does not cross changes of "
    .. "luminance much above sigmaColor.",
  example = "N.bilateralBlur(N.texture(picture))",
}, function(input, direction, sigma, sigmaColor)
  local source, measure = common.texture(input, "bilateralBlur's input")
  local p =
    look.parameters("bilateralBlur", DEFAULTS, { directionNode = direction, sigma = sigma, sigmaColor = sigmaColor })
  local resolution = { scale = 1 }
  local stage = { measure = stageTexture.scaled(measure, resolution), label = "bilateralBlur" }
  local rows = rtt.new(along(source, N.vec2(1, 0), p), stage)
  return common.result("bilateralBlur", rtt.new(along(rows, N.vec2(0, 1), p), stage), p, resolution)
end)
