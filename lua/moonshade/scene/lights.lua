-- The lights, from ms.AmbientLight to ms.LightProbe. Their values are data that C reads.

local Object = require("moonshade.scene.object")
local Shadow = require("moonshade.scene.shadow")
local Texture = require("moonshade.resources.texture")
local class = require("moonshade.base.class")
local color = require("moonshade.base.color")
local components = require("moonshade.base.components")
local kinds = require("moonshade.base.kinds")
local lightFeatures = require("moonshade.scene.light_features")
local native = require("moonshade.native")
local textureTypes = require("moonshade.resources.texture_types")
local vector = require("moonshade.base.vector")
local C = native.C

local lights = {}

---@class ms.Light: ms.Object
---@field _light ffi.cdata*
---@field _settings ffi.cdata* its ms_light_settings
---@field _serial integer

local WHITE, ORIGIN = color.Color(), vector.vec3(0)
local POINT = vector.kind(3)

local lastSerial, isSetting = 0, {}

--- A field whose value C has in the member of that name.
local function setting(member, kind, default, doc)
  local function changed(self, value)
    self._settings[member] = type(value) == "number" and value or { value:unpack() }
  end
  local field = { kind = kind, default = default, doc = doc, changed = changed }
  isSetting[field] = true
  return field
end

local TARGET = {
  name = "a point or an object",
  type = "ms.Object|ms.Vec3|ms.VectorLike",
  check = function(value, label)
    return class.isInstance(value, Object.Class) and value or POINT.check(value, label)
  end,
  copy = function(value, owner, key)
    return components.typeOf(value) and POINT.copy(value, owner, key) or value
  end,
}

local target = {
  kind = TARGET,
  default = ORIGIN,
  doc = "What it shines towards: a point of the world, or an object that it follows.",
  changed = function(self, value)
    local isPoint = components.typeOf(value)
    C.ms_light_set_target(self._light, not isPoint and value._handle or nil)
    if isPoint then
      self._settings.target = { value:unpack() }
    end
  end,
}

local function shadowOf(self)
  self._shadow = self._shadow or Shadow.new(self._light, self)
  return self._shadow
end

local shadow = {
  kind = Shadow.kind,
  doc = "How its shadows are drawn, if castShadow is on.",
  get = shadowOf,
  set = function(self, values)
    Shadow.replace(shadowOf(self), values)
  end,
}

local distance = setting("distance", kinds.notNegative, 0, "Where its light has faded to nothing; 0 is no limit.")
local decay = setting("decay", kinds.notNegative, 2, "Its light falls with this power of the distance.")

local methods = {}

function methods._start(self)
  lastSerial = lastSerial % (2 ^ 31 - 1) + 1
  self._light, self._serial = native.own(C.ms_light_new(self._handle)), lastSerial
  self._settings = C.ms_light_get_settings(self._light)
  self._settings.kind, self._settings.serial = self._lightKind, lastSerial
  Shadow.writeDefaults(self._settings.shadow)
  for _, field in pairs(assert(class.of(self)).fields) do
    if isSetting[field] then
      field.changed(self, field.default)
    end
  end
  if self.isRectAreaLight or self.isLightProbe then
    lightFeatures.watch(self)
  elseif not (self.isAmbientLight or self.isPointLight) then
    self.position.y = 1
  end
end

--- A copy follows the copy of its target, if that was copied with it.
function methods._finishClone(self, original, copies)
  if copies[original._target] then
    self.target = copies[original._target]
  end
end

local Light = class.define("Light", {
  parent = Object.Class,
  methods = methods,
  fields = {
    color = setting("color", color.kind, WHITE, "The colour of its light."),
    intensity = setting("intensity", kinds.number, 1, "Multiplies the colour; in candela for a point or spot light."),
  },
})

--- Another way to give the intensity. `spread` gives the lumens of an intensity of 1.
local function power(spread)
  return {
    kind = kinds.number,
    doc = "Its intensity, in lumens.",
    order = 1,
    get = function(self)
      return self.intensity * spread(self)
    end,
    set = function(self, lumens)
      self.intensity = spread(self) > 0 and lumens / spread(self) or 0
    end,
  }
end

local function overSphere()
  return 4 * math.pi
end

-- As in three.js, a narrower cone is no brighter.
local function overCone()
  return math.pi
end

local function overRectangle(self)
  return self.width * self.height * math.pi
end

local map = {
  kind = kinds.optional(textureTypes.kindOf("a 2D Texture", textureTypes.flat)),
  doc = "A picture that it projects, which multiplies its colour.",
  changed = lightFeatures.watch,
}

local function define(name, fields, kind, className)
  kind = kind or C["MS_LIGHT_" .. name:upper()]
  lights["new" .. name] =
    Object.define(className or name .. "Light", { parent = Light, fields = fields, methods = { _lightKind = kind } })
end

define("Ambient", {})
define("Hemisphere", { groundColor = setting("ground_color", color.kind, WHITE, "The colour from below.") })
define("Directional", { target = target, shadow = shadow })
define("Point", { distance = distance, decay = decay, shadow = shadow, power = power(overSphere) })
define("Spot", {
  target = target,
  distance = distance,
  decay = decay,
  shadow = shadow,
  power = power(overCone),
  map = map,
  angle = setting("angle", kinds.range(0, math.pi / 2), math.pi / 3, "From its axis to the cone's edge, in radians."),
  penumbra = setting("penumbra", kinds.range(0, 1), 0, "The share of the angle over which it fades out."),
})
define("RectArea", {
  width = setting("width", kinds.notNegative, 10, "Along its x axis, in units of the world."),
  height = setting("height", kinds.notNegative, 10, "Along its y axis."),
  power = power(overRectangle),
}, C.MS_LIGHT_AREA)
define("Probe", {
  source = { kind = kinds.optional(Texture.kind), doc = "A cube map or panorama, whose diffuse light it gives." },
}, C.MS_LIGHT_PROBE, "LightProbe")

return lights
