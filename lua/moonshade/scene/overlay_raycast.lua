-- What is on top in an overlay, at a pixel.

local Camera = require("moonshade.scene.camera")
local kinds = require("moonshade.base.kinds")
local pins = require("moonshade.scene.pins")
local pixelRatio = require("moonshade.base.pixel_ratio")
local raycast = require("moonshade.scene.raycast")
local vector = require("moonshade.base.vector")

local DEPTH = 1e6

local camera = Camera.newOrthographic({ left = 0, top = 0, near = 0, far = 2 * DEPTH, position = { 0, 0, DEPTH } })
camera._layerMask = -1

--- What stands upright is drawn as the mirror image of where it would be in a scene, so the ray is mirrored instead.
---@return ms.Vec3?
local function mirrored(object, point)
  local traits = object._traits
  if traits and traits.sprite or object._billboard then
    return vector.vec3(point.x, 2 * object:getWorldPosition().y - point.y, 0)
  elseif traits and traits.upright then
    return object:localToWorld(object:worldToLocal(point) * vector.vec3(1, -1, 1))
  end
end

--- The render orders of its nearest group, and its own.
local function ordersOf(object)
  local group = object
  while group and not group.isGroup do
    group = group._parent
  end
  return group and group.renderOrder or 0, object.renderOrder
end

local function isOver(object, earlier)
  local group, own = ordersOf(object)
  local earlierGroup, earlierOwn = ordersOf(earlier)
  return group > earlierGroup or group == earlierGroup and own >= earlierOwn
end

---@param overlay ms.Object
---@param x number in frame pixels from the top-left
---@param y number
---@return ms.Hit?
return function(overlay, x, y)
  local ratio, top = pixelRatio.get(), nil
  local point =
    vector.vec3(kinds.number.check(x, "raycast's x") / ratio, kinds.number.check(y, "raycast's y") / ratio, 0)
  camera.right, camera.bottom = pins.frameSize()
  pins.refresh()
  raycast.eachShown(overlay, camera, function(object, cuts)
    local at = object._material and (not top or isOver(object, top.object)) and (mirrored(object, point) or point)
    local hit = at and raycast.ofObject(object, camera, at.x * ratio, at.y * ratio, cuts)
    if hit then
      top, hit.point = hit, at == point and hit.point or point
      hit.uv = hit.uv and at == point and vector.vec2(hit.uv.x, 1 - hit.uv.y) or hit.uv -- as its shader has it
    end
  end)
  return top
end
