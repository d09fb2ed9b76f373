-- What contexts do to single lights: builtinShadowContext and a script's getShadow.

local N = require("moonshade.nodes.core")
local callbacks = require("moonshade.nodes.callbacks")
local errors = require("moonshade.base.errors")
local lightingContexts = require("moonshade.nodes.lighting_contexts")
local values = require("moonshade.nodes.values")
local C = require("moonshade.native").C

local lightFilters = {}

local WEAK_KEYS = { __mode = "k" }

--- For each getShadow, the scenes that it was built for. A build covers them all, so that two scenes that share a
--- material do not take turns at rebuilding it.
---@type table<function, table<table, true>>
local scenesOf = setmetatable({}, WEAK_KEYS)

--- The serial is a uniform, so that the program is the same for any light.
local function isLight(serial, light)
  return serial:equal(N.uniform(light._serial or 0, "int"))
end

--- Calls `visit` for each visible light that has a direction, and returns their number.
local function eachLight(scene, visit)
  local pending, count = { scene }, 0
  while #pending > 0 do
    local object = table.remove(pending)
    if object.visible then
      if object.isDirectionalLight or object.isPointLight or object.isSpotLight then
        visit(object)
        count = count + 1
      end
      local children = object.children
      for i = #children, 1, -1 do
        pending[#pending + 1] = children[i]
      end
    end
  end
  return count
end

--- Whether the scene has just the lights that the build was made for.
local function fits(self, scene, set)
  local count = 0
  while self.serials[C.ms_light_set_serial(set, count)] do
    count = count + 1
  end
  return count == self.counts[scene] and C.ms_light_set_serial(set, count) == 0
end

--- The lights to call a getShadow for.
local function lightsFor(builder, callback)
  local scenes, found = scenesOf[callback] or setmetatable({}, WEAK_KEYS), {}
  local need = { kind = "lights", fits = fits, counts = setmetatable({}, WEAK_KEYS), serials = {} }
  scenesOf[callback] = scenes
  if builder.subject.scene then
    scenes[builder.subject.scene] = true
  end
  for scene in pairs(scenes) do
    need.counts[scene] = not scene.isDisposed
      and eachLight(scene, function(light)
        found[#found + 1] = not need.serials[light._serial] and light or nil
        need.serials[light._serial] = true
      end)
  end
  table.sort(found, function(a, b)
    return a._serial < b._serial
  end)
  builder:need(need)
  return found
end

local function applyCallback(builder, callback, serial, color)
  if type(callback) ~= "function" then
    builder:fail(nil, "a context's getShadow must be a function, got %s", errors.describe(callback))
  end
  local result, environment = color, builder.environment
  for _, light in ipairs(lightsFor(builder, callback)) do
    -- It runs inside the loop over the lights, where `color` lives.
    local own = callback({ light = light, shadowColorNode = color }, callbacks.builderFor(builder))
    builder.environment = environment
    if own ~= nil and not rawequal(own, color) then
      own = errors.blaming(callbacks.originOf(callback), values.convert, own, "vec3", "what getShadow returns")
      result = N.select(isLight(serial, light), own, result)
    end
  end
  return result
end

--- A light's colour under the builder's context.
---@param builder ms.Builder
---@param serial ms.Node which light it is
---@param color ms.Node with its shadow, and before its falloff
---@return ms.Node
function lightFilters.apply(builder, serial, color)
  local context = builder.environment.values
  for _, dimming in ipairs(lightingContexts.dimmings(context, true)) do
    color = color * N.select(isLight(serial, dimming.light), dimming.factor, N.vec3(1))
  end
  return context.getShadow and applyCallback(builder, context.getShadow, serial, color) or color
end

return lightFilters
