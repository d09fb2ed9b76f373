-- The cameras and lights that nodes carry. A fault in one is no reason to refuse the model.

local Scene = require("moonshade.scene.scene")
local errors = require("moonshade.base.errors")

local attachments = {}

--- Exporters write 0 for what they do not know.
local function unlessZero(number)
  return number ~= 0 and number or nil
end

--- What the schema cannot see: values that are wrong only together, or that leave nothing to see.
---@return string?
local function faultOf(camera)
  local given, label = camera[camera.type], camera.label
  if not given then
    return ("%s has no '%s'"):format(label, camera.type)
  elseif given.xmag == 0 or given.ymag == 0 then
    return ("%s.orthographic.%s must not be 0"):format(label, given.xmag == 0 and "xmag" or "ymag")
  end
  local near, far = given.znear, given.zfar
  if camera.type == "perspective" then
    near, far = unlessZero(near) or 1, unlessZero(far) or math.huge
  end
  return far <= near and ("%s.%s.zfar must be above %.14g, got %.14g"):format(label, camera.type, near, far) or nil
end

--- Warns of each faulty camera and light, and of each node that names one which is not there.
---@param document table
---@param path string
function attachments.check(document, path)
  local function warn(item, outcome)
    if item and item.fault then
      errors.warn("%s: %s, so %s", path, item.fault, outcome)
    end
  end
  for _, camera in ipairs(document.cameras) do
    camera.fault = camera.fault or faultOf(camera)
    warn(camera, "a default camera takes its place")
  end
  for _, light in ipairs(document.lights) do
    warn(light, "the light is left out")
  end
  warn(document.cameras, "there are no cameras")
  warn(document.lights, "there are no lights")
  for _, node in ipairs(document.nodes) do
    local light = (node.extensions.KHR_lights_punctual or {}).light
    -- A faulty reference gives a fault alone, where an item has an index too.
    if node.camera and not node.camera.index then
      warn(node.camera, "the node has no camera")
      node.camera = nil
    end
    warn(light and not light.index and light, "the node has no light")
    node.light = light and not light.fault and light or nil
  end
end

---@param camera table
---@return ms.Camera
function attachments.camera(camera)
  local Camera, given = require("moonshade.scene.camera"), camera[camera.type]
  if camera.fault then
    return Camera.newPerspective()
  elseif camera.type == "orthographic" then
    local x, y = given.xmag, given.ymag
    return Camera.newOrthographic({ left = -x, right = x, top = y, bottom = -y, near = given.znear, far = given.zfar })
  end
  return Camera.newPerspective({
    fov = math.min(math.deg(given.yfov), 179.9),
    aspect = unlessZero(given.aspectRatio),
    near = unlessZero(given.znear) or 1,
    far = unlessZero(given.zfar) or math.huge,
  })
end

---@param light table
---@return ms.Light
function attachments.light(light)
  local fields = { color = light.color, intensity = light.intensity, position = { 0, 0, 0 } }
  if light.type ~= "Directional" then
    fields.distance = light.range
  end
  if light.type ~= "Point" then
    -- It shines down its own -z, however its node moves.
    fields.target = Scene.newGroup({ position = { 0, 0, -1 } })
    fields[1] = fields.target
  end
  if light.type == "Spot" then
    fields.angle = math.min(light.spot.outerConeAngle, math.pi / 2)
    fields.penumbra = light.spot.innerConeAngle < fields.angle and 1 - light.spot.innerConeAngle / fields.angle or 0
  end
  return require("moonshade.scene.lights")["new" .. light.type](fields)
end

return attachments
