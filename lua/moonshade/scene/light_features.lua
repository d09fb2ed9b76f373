-- What a scene's lights ask of its programs beyond what all have. Hidden lights count, so hiding one links nothing.

local errors = require("moonshade.base.errors")

local lightFeatures = {}

-- Each takes one of a program's texture units.
local MOST_TEXTURES = 4

--- The lights that may ask for something.
---@type table<table, true>
local watched = setmetatable({}, { __mode = "k" })

--- By the name of a mode's feature, the field that has the texture.
local TEXTURE_FIELDS = { spotMaps = "_map", lightProbes = "_source" }

---@param light? table
function lightFeatures.watch(light)
  if light then
    watched[light] = true
  end
end

local function isIn(object, scene)
  while object and object ~= scene do
    object = not object.isDisposed and object.parent
  end
  return object
end

local function bySlot(light, scene, feature, slot)
  return light._settings.slot == slot and light[TEXTURE_FIELDS[feature]] and isIn(light, scene)
end

local function giveSlot(features, feature, light)
  local slot = (features[feature] or 0) + 1
  if slot > MOST_TEXTURES then
    local what = feature == "spotMaps" and "spot lights with a map" or "light probes"
    errors.raise("cannot draw %s: a scene may have %d %s", tostring(light), MOST_TEXTURES, what)
  end
  features[feature], light._settings.slot = slot, slot
end

--- Also numbers the scene's spot maps and its probes.
---@param features table<string, any> from modes.begin
---@param scene ms.Object
function lightFeatures.add(features, scene)
  for light in pairs(watched) do
    if isIn(light, scene) then
      features.areaLights = features.areaLights or light.isRectAreaLight
      features.softShadows = features.softShadows or light._settings.shadow.softness > 0
      light._settings.slot = 0
      if light._map or light._source then
        giveSlot(features, light._map and "spotMaps" or "lightProbes", light)
      end
    end
  end
end

--- The texture that `add` gave this number.
---@param scene ms.Object
---@param feature "spotMaps"|"lightProbes"
---@param slot integer
---@return ms.Texture?
function lightFeatures.texture(scene, feature, slot)
  for light in pairs(watched) do
    if not light.isDisposed and bySlot(light, scene, feature, slot) then
      return light[TEXTURE_FIELDS[feature]]
    end
  end
end

return lightFeatures
