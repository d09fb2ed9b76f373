-- The last steps of a pixel, which graphs and authors' GLSL share: fog, premultiplying, depth and outputs.

local N = require("moonshade.nodes.core")
local outputs = require("moonshade.effect.outputs")
local pipeline = require("moonshade.nodes.pipeline")
local screenInputs = require("moonshade.nodes.screen_inputs")
local view = require("moonshade.nodes.view_block").nodes

local closing = {}

--- The fog's alpha is its density, if it is exponential.
---@param subject ms.Subject
---@param color ms.Node vec4
---@param depth? ms.Node|number in front of the camera; the pixel's by default
---@return ms.Node
function closing.fogged(subject, color, depth)
  if not subject.mode.fog or subject.options.fog == false then
    return color
  end
  depth = depth or -N.positionView.z
  local clear = (1 - N.smoothstep(view.fogRange.x, view.fogRange.y, depth)) * N.exp(-(view.fogColor.a * depth) ^ 2)
  return N.vec4(N.mix(view.fogColor.rgb, color.rgb, clear), color.a)
end

---@param subject ms.Subject
---@param color ms.Node vec4
---@return ms.Node
function closing.premultiplied(subject, color)
  return subject.options.premultiplies and N.vec4(color.rgb * color.a, color.a) or color
end

--- The rasteriser's polygon offset reaches only its own depth. This is its formula (OpenGL 4.5, section 14.6.5).
---@param subject ms.Subject
---@return ms.Node
function closing.logarithmicDepth(subject)
  local logarithmic = N.log2(N.max(-N.positionView.z / view.near, 1e-30)) / (N.log2(view.far) - N.log2(view.near))
  if subject.depthOffset then
    local offset = N.uniform(subject.depthOffset)
    logarithmic = logarithmic + offset.x * N.max(N.abs(N.dFdx(logarithmic)), N.abs(N.dFdy(logarithmic))) + offset.y
  end
  return N.select(view.isOrthographic:greaterThan(0), screenInputs.fragmentCoordinate.z, logarithmic)
end

local COLOR = pipeline.output(0, "fragColor")

--- Writes every output that the mode has.
---@param builder ms.Builder
---@param color ms.Node vec4
---@param unlit ms.Node the colour before any light
---@param isDisplayed? ms.Node bool: whether this pixel is spared tone mapping, though its material is not
function closing.writeOutputs(builder, color, unlit, isDisplayed)
  local subject = builder.subject
  local spared = subject.options.toneMapped == false and N.float(1) or isDisplayed and N.float(isDisplayed)
  if spared then
    builder:need(outputs.SPARED)
  end
  local list = outputs.of(subject)
  if not list then
    builder:assign("fragment", COLOR, color)
    return
  end
  builder:define(N.output, color)
  builder:define(N.diffuseColor, unlit)
  builder:define(outputs.spared, spared or N.float(0))
  for i, output in ipairs(list) do
    builder:assign("fragment", i == 1 and COLOR or pipeline.output(i - 1, "out_" .. output.name), output.node)
  end
end

return closing
