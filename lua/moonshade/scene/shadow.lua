-- light.shadow and light.shadow.camera. Their fields are written straight into the light's settings in C.

local class = require("moonshade.base.class")
local kinds = require("moonshade.base.kinds")
local lightFeatures = require("moonshade.scene.light_features")
local C = require("moonshade.native").C

local Shadow = {}

local FITTED = 0 / 0
local WEAK = { __mode = "v" }

local function setting(member, kind, default, doc)
  local function changed(self, value)
    self._settings[member] = value ~= math.huge and value or FITTED
  end
  return { kind = kind, default = default, doc = doc, member = member, changed = changed }
end

--- A table of the class's fields, or an instance to copy. All are checked first, so a bad one changes nothing.
local function tableKind(fields, instanceType, classOf)
  local record = kinds.record(fields)
  return {
    name = record.name,
    type = "%s|" .. instanceType,
    inner = record,
    check = function(value, label)
      if not class.isInstance(value, classOf()) then
        return record.check(value == nil and {} or value, label)
      end
      local copy = {}
      for name in pairs(fields) do
        copy[name] = value[name]
      end
      return record.check(copy, label)
    end,
  }
end

--- Assigns every field, from what the kind returned.
---@param self table
---@param values table
function Shadow.replace(self, values)
  for name in pairs(assert(class.of(self)).fields) do
    self[name] = values[name]
  end
end

local function bound(member, doc, kind)
  return setting(member, kinds.optional(kind or kinds.number), nil, doc .. " Fitted while it is nil.")
end

local CAMERA_FIELDS = {
  left = bound("left", "The left edge of a directional light's map."),
  right = bound("right", "Its right edge."),
  bottom = bound("bottom", "Its bottom edge."),
  top = bound("top", "Its top edge."),
  near = bound("near", "Nothing nearer to the light casts a shadow."),
  far = bound("far", "Nothing farther casts or receives one.", kinds.farDistance),
}

local Camera = class.define("ShadowCamera", { fields = CAMERA_FIELDS })

local softness = setting("softness", kinds.range(0, 1), 0, "How much its edges widen for each unit from the caster.")

function softness.changed(self, value)
  self._settings.softness = value
  if value > 0 then
    lightFeatures.watch(self._owner[1])
  end
end

local FIELDS = {
  mapSize = setting("map_size", kinds.integer(16, 8192), 1024, "Texels along each side of a map."),
  bias = setting("bias", kinds.number, 0, "Added to a surface's depth in the map, which runs from 0 to 1."),
  normalBias = setting("normal_bias", kinds.number, 0, "Moves a surface along its normal, in units of the world."),
  radius = setting("radius", kinds.range(0, 64), 1, "How far its edges are blurred, in texels."),
  softness = softness,
  intensity = setting("intensity", kinds.range(0, 1), 1, "How much of the light it takes away."),
  camera = {
    kind = tableKind(CAMERA_FIELDS, "ms.ShadowCamera", function()
      return Camera
    end),
    doc = "What the map covers, as the light sees it.",
    set = function(self, values)
      Shadow.replace(self._camera, values or {})
    end,
  },
}

local Class = class.define("LightShadow", { fields = FIELDS })

Shadow.kind = tableKind(FIELDS, "ms.LightShadow", function()
  return Class
end)

---@param settings ffi.cdata* an ms_shadow_settings
function Shadow.writeDefaults(settings)
  for _, field in pairs(FIELDS) do
    if field.member then
      settings[field.member] = field.default
    end
  end
  for member in pairs(CAMERA_FIELDS) do
    settings.camera[member] = FITTED
  end
end

--- Both objects hold the light, so that they stay safe to use after its object is gone.
---@param light ffi.cdata* an ms_light
---@param owner ms.Light
---@return table
function Shadow.new(light, owner)
  local settings = C.ms_light_get_settings(light).shadow
  local camera = class.new(Camera, { _light = light, _settings = settings.camera })
  return class.new(
    Class,
    { _light = light, _settings = settings, _camera = camera, _owner = setmetatable({ owner }, WEAK) }
  )
end

return Shadow
