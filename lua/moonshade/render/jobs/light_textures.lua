-- Fills the slots in which programs find a scene's spot maps and light probes.

local MapJob = require("moonshade.render.jobs.environment_map")
local Resource = require("moonshade.graph.resource")
local Texture = require("moonshade.resources.texture")
local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local lightFeatures = require("moonshade.scene.light_features")

local lightTextures = {}

---@param need ms.LightTexture
---@param frame ms.Frame
---@param reader ms.Job
function lightTextures.provide(need, frame, reader)
  local view = reader.view
  local texture = view and lightFeatures.texture(view.scene, need.feature, need.number)
  if not (view and texture) then
    return
  elseif class.isDisposed(texture) then
    errors.raise("cannot draw the scene: a texture that is a light's map or source was disposed")
  elseif need.feature == "lightProbes" then
    need.texture = texture
    MapJob.provide(need --[[@as ms.MapReader]], frame, reader)
    need.texture = nil
  elseif view.leftOut == texture then
    view:leaveOut(reader, need.slot)
  else
    if Texture.live[texture] then
      frame:provide(texture._need, reader)
    end
    texture._projected = texture._projected or Resource.ofTextures("spot light's map", { texture })
    reader:read(texture._projected, need.slot)
  end
end

return lightTextures
