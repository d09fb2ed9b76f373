-- N.hashBlur: a grainy blur, whose cost does not grow with its width.

local N = require("moonshade.nodes.core")
local common = require("moonshade.post.common")
local look = require("moonshade.post.look")
local registry = require("moonshade.nodes.registry")

require("moonshade.nodes.noise") -- adds N.hash

local MOST, GOLDEN_ANGLE = 256, math.pi * (3 - math.sqrt(5))

registry.define("hashBlur", {
  doc = "hashBlur(node [, amount, {repeats, premultipliedAlpha}]): the mean of random samples within about amount, "
    .. "in the units of screenUV.",
  example = "N.hashBlur(N.texture(picture), 0.05)",
}, function(input, amount, given)
  local source, measure = common.texture(input, "hashBlur's input")
  local p, options = look.options("hashBlur", { repeats = 45 }, given, look.BLUR)
  p.amount = common.parameter(amount, 0.1, "float", "hashBlur's amount")
  local before, after = look.weighing(options)
  local blurred = N.Fn(function()
    local count, sum = N.floor(N.clamp(p.repeats, 1, MOST)), N.vec4(0):toVar()
    local start = N.hash(N.floor(N.screenCoordinate))
    N.Loop(N.int(count), function(i)
      local angle, radius = N.float(i) * GOLDEN_ANGLE + start * (200 * math.pi), (N.float(i) + start) / count
      local offset = N.vec2(N.cos(angle), N.sin(angle)) * (radius + p.amount) * p.amount
      sum:addAssign(before(source:sample(N.screenUV + offset)))
    end)
    return after(sum / count)
  end)()
  return look.stage("hashBlur", blurred, measure, p)
end)
