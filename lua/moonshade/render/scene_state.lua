-- What a scene and the renderer ask of every object that is drawn: precision, depth, fog and clipping.

local clipping = require("moonshade.resources.clipping")
local FARTHEST = require("moonshade.nodes.view_block").FARTHEST

local sceneState = {}

local WHITE = { 1, 1, 1 }

---@param features table<string, any> from modes.begin
---@param scene ms.Object
---@param settings ms.Settings
function sceneState.addFeatures(features, scene, settings)
  features.environment = scene._environment ~= nil
  features.highPrecision, features.logarithmicDepth = settings.highPrecision, settings.logarithmicDepthBuffer
  features.fog = scene._fogNode or scene._fog ~= nil
  features.clips = settings.clippingPlanes ~= nil and #settings.clippingPlanes > 0
end

--- Both fogs are one formula: a ramp that an exponential fog puts out of reach, and a density that a ramp lacks.
local function fillFog(uniforms, fog)
  local color, range, tint = uniforms.fogColor, uniforms.fogRange, fog._color or WHITE
  color[0], color[1], color[2], color[3] = tint[1], tint[2], tint[3], fog.isFogExp2 and fog.density or 0
  if fog.isFogExp2 then
    range[0], range[1] = FARTHEST, 2 * FARTHEST
  else
    range[0], range[1] =
      fog.near, math.max(math.min(fog.far, FARTHEST), fog.near + 1e-6 * math.max(math.abs(fog.near), 1))
  end
end

---@param uniforms ffi.cdata* the view block
---@param scene ms.Object
---@param settings ms.Settings
function sceneState.fillUniforms(uniforms, scene, settings)
  if scene._fog then
    fillFog(uniforms, scene._fog)
  end
  if settings.clippingPlanes then
    uniforms.clippingPlanes = clipping.addressOf(settings.clippingPlanes)
  end
end

return sceneState
