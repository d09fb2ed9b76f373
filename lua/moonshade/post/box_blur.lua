-- N.boxBlur: the mean of a square, as a horizontal and a vertical stage.

local N = require("moonshade.nodes.core")
local common = require("moonshade.post.common")
local look = require("moonshade.post.look")
local registry = require("moonshade.nodes.registry")
local rtt = require("moonshade.render.jobs.rtt")

local MAX_SIZE = 128

local function along(source, axis, p, prepare)
  return N.Fn(function()
    local size, sum = N.floor(N.clamp(p.size, 0, MAX_SIZE)), N.vec4(0):toVar()
    local step = axis * N.max(p.separation, 1) / N.screenSize
    N.Loop(N.int(2 * size + 1), function(i)
      sum:addAssign(prepare(source:sample(N.screenUV + step * (N.float(i) - size))))
    end)
    return sum / (2 * size + 1)
  end)()
end

registry.define("boxBlur", {
  doc = "boxBlur(node [, {size, separation, premultipliedAlpha}]): the mean of a square of samples, which reaches "
    .. "size steps each way.",
  example = "N.boxBlur(N.texture(picture), { size = 2 })",
}, function(input, given)
  local source, measure = common.texture(input, "boxBlur's input")
  local p, options = look.options("boxBlur", { size = 1, separation = 1 }, given, look.BLUR)
  local before, after = look.weighing(options)
  local rows = rtt.new(along(source, N.vec2(1, 0), p, before), { measure = measure, label = "boxBlur" })
  return look.stage("boxBlur", after(along(rows, N.vec2(0, 1), p, N.vec4)), measure, p)
end)
