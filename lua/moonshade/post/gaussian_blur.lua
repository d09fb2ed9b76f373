-- N.gaussianBlur, as a horizontal and a vertical stage.

local N = require("moonshade.nodes.core")
local common = require("moonshade.post.common")
local kinds = require("moonshade.base.kinds")
local registry = require("moonshade.nodes.registry")
local rtt = require("moonshade.render.jobs.rtt")
local stageTexture = require("moonshade.render.stage_texture")

local gaussianBlur = {}

local MAX_REACH = 512

---@class ms.BlurOptions
---@field reach ms.Node three standard deviations, in steps; taps go up to just below it
---@field measure ms.Measure
---@field label string
---@field stride? ms.Node the length of a step on each axis, in pixels; 1 if nil
---@field weighsByAlpha? boolean

local function premultiplied(color)
  return N.vec4(color.rgb * color.a, color.a)
end

--- The offset and weight of the i-th tap on one side. Where taps are neighbouring texels, one filtered sample between
--- two does for both (Rákos, "Efficient Gaussian blur with linear sampling", 2010).
local function tap(i, reach, merges)
  local function weight(offset)
    return N.exp(offset * offset * (-4.5 / (reach * reach))) * (1 - N.step(reach, offset))
  end
  local first = N.float(i) * (merges and 2 or 1) + 1
  if not merges then
    return first, weight(first)
  end
  local total = weight(first) + weight(first + 1)
  return first + weight(first + 1) / total, total
end

--- All of it is data, so that every blur of a kind is one program.
local function along(source, axis, options, prepare)
  local step = N.uniform(axis) * (options.stride or 1) / N.screenSize
  local reach, merges = N.clamp(options.reach, 1, MAX_REACH), not (options.stride or options.weighsByAlpha)
  local function sample(offset)
    local color = source:sample(N.screenUV + step * offset)
    return prepare and prepare(color) or color
  end
  return N.Fn(function()
    local sum, total = sample(0):toVar(), N.float(1):toVar()
    local taps = N.int(N.ceil(reach)) - 1
    N.Loop(merges and (taps + 1):shiftRight(1) or taps, function(i)
      local offset, weight = tap(i, reach, merges)
      sum:addAssign((sample(offset) + sample(-offset)) * weight)
      total:addAssign(2 * weight)
    end)
    return sum / total
  end)()
end

--- Blurs a stage's texture into another.
---@param source ms.Node
---@param options ms.BlurOptions
---@return ms.Node
function gaussianBlur.apply(source, options)
  local stage = { measure = options.measure, label = options.label }
  local across = rtt.new(along(source, { 1, 0 }, options, options.weighsByAlpha and premultiplied), stage)
  local both = along(across, { 0, 1 }, options)
  return rtt.new(options.weighsByAlpha and N.vec4(both.rgb / N.max(both.a, 1e-6), both.a) or both, stage)
end

local OPTIONS = kinds.record({
  resolutionScale = { kind = stageTexture.scaleKind, default = 1 },
  premultipliedAlpha = { kind = kinds.boolean, default = false },
})

registry.define("gaussianBlur", {
  doc = "gaussianBlur(node [, direction, sigma, {resolutionScale, premultipliedAlpha}]): the picture, blurred over "
    .. "3 + 2 * sigma steps each way. The direction, a number or a vec2, is the length of a step in pixels.",
  example = "N.gaussianBlur(N.texture(picture), nil, 2)",
}, function(input, direction, sigma, given)
  local source, measure = common.texture(input, "gaussianBlur's input")
  local options = OPTIONS.check(given or {}, "gaussianBlur's options")
  local resolution = { scale = options.resolutionScale }
  local parameters = {
    sigma = common.parameter(sigma, 4, "float", "gaussianBlur's sigma"),
    directionNode = direction ~= nil and common.parameter(direction, nil, "vec2", "gaussianBlur's direction") or nil,
  }
  local blurred = gaussianBlur.apply(source, {
    reach = 3 + 2 * parameters.sigma,
    stride = parameters.directionNode,
    weighsByAlpha = options.premultipliedAlpha,
    measure = stageTexture.scaled(measure, resolution),
    label = "gaussianBlur",
  })
  return common.result("gaussianBlur", blurred, parameters, resolution)
end)

return gaussianBlur
