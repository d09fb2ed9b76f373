-- The last steps of a pixel, which graphs and authors' GLSL share: fog, premultiplying, depth and outputs.

local N = require("moonshade.nodes.core")
local outputs = require("moonshade.effect.outputs")
local pipeline = require("moonshade.nodes.pipeline")
local screenInputs = require("moonshade.nodes.screen_inputs")
local view = require("moonshade.nodes.view_block").nodes

local closing = {}

--- An author's GLSL gives only a depth, from which the pixel's place follows.
local function foggedByGraph(graph, color, depth)
  local redefined = require("moonshade.nodes.redefined")
  if not depth then
    return redefined(graph, { N.output }, { color })
  end
  local across = (screenInputs.fragmentCoordinate.xy - view.viewport.xy) / view.viewport.zw * 2 - 1
  local nearest = view.projectionMatrixInverse * N.vec4(across, -1, 1)
  local point = N.vec3(nearest.xy * N.mix(depth / -nearest.z, 1 / nearest.w, view.isOrthographic), -depth)
  local world = (N.cameraWorldMatrix * N.vec4(point, 1)).xyz
  return redefined(graph, { N.output, N.positionView, N.positionWorld }, { color, point, world })
end

--- The fog's alpha is its density, if it is exponential.
---@param subject ms.Subject
---@param color ms.Node vec4
---@param depth? ms.Node|number in front of the camera; the pixel's by default
---@return ms.Node
function closing.fogged(subject, color, depth)
  if not subject.mode.fog or subject.options.fog == false then
    return color
  elseif subject.mode.fog ~= true then
    return foggedByGraph(subject.mode.fog, color, depth)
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
