-- Tells N.renderOutput the renderer's tone mapping and encoding, and tells the renderer to leave those to it.

local search = require("moonshade.nodes.search")

local Transform = {}

--- The curves, by the number that stands for each.
Transform.CURVES = { "none", "linear", "reinhard", "cineon", "aces", "agx", "neutral" }

local NUMBERS = {}
for number, name in ipairs(Transform.CURVES) do
  NUMBERS[name] = number
end

--- The nodes whose colours are ready to be shown.
---@type table<ms.Node, true>
Transform.results = setmetatable({}, { __mode = "k" })

local function isResult(each)
  return Transform.results[each]
end

--- Whether an output is made from one of those.
---@param output ms.Node
---@return boolean
function Transform.isIn(output)
  if output._isTransformed == nil then
    output._isTransformed = next(Transform.results) ~= nil and search.nearest(output, isResult) or false
  end
  return output._isTransformed
end

local state = {}

--- Its uniform holds the curve's number, the exposure, and 1 for sRGB. An export that keeps light gets the light.
---@param need { uniform: ms.Node, curve?: string, colorSpace?: string }
---@param frame ms.Frame
---@param reader ms.Job
function Transform.provide(need, frame, reader)
  local settings = frame.settings
  state[1] = NUMBERS[settings.keepsLight and "none" or need.curve or settings.toneMapping]
  state[2] = settings.toneMappingExposure
  state[3] = not settings.keepsLight and (need.colorSpace or settings.outputColorSpace) == "srgb" and 1 or 0
  need.uniform.value, reader.list.isStale = state, true
end

return Transform
