-- Carries the camera around an upright axis, on top of whatever the script does with it.
--
-- The camera's own position and rotation are turned while the script runs, and put back afterwards. That cannot work
-- for an `update` that moves the camera, which may or may not start from what it reads. Such an `update` finds the
-- camera where it left it, within a parent that is turned.

local Object = require("moonshade.scene.object")
local Scene = require("moonshade.scene.scene")
local errors = require("moonshade.base.errors")
local quaternion = require("moonshade.base.quaternion")
local vector = require("moonshade.base.vector")
local C = require("moonshade.native").C

---@class ms.Turntable
---@field private app ms.App
---@field private pivot? ms.Vec3
---@field private carrier? ms.Object the turning parent, once `update` has moved the camera
local Turntable = {}
Turntable.__index = Turntable

local UP = vector.vec3(0, 1, 0)

---@param app ms.App
---@return ms.Turntable
function Turntable.new(app)
  return setmetatable({ app = app }, Turntable)
end

--- The centre of the viewer's model, or the point on the camera's line of sight that is nearest to the scene's middle.
local function pivotOf(camera, scene)
  if scene and scene._outline then
    return scene._outline.center
  end
  local middle = scene and scene:getBounds().center or vector.vec3(0)
  local eye = camera:getWorldPosition()
  local forward = Object.worldMatrix(camera):transformDirection(vector.vec3(0, 0, -1)):normalize()
  local distance = (middle - eye):dot(forward)
  return distance > 0 and eye + forward * distance or eye
end

local function poseOf(object)
  return {
    position = vector.vec3(object.position:unpack()),
    rotation = vector.vec3(object.rotation:unpack()),
    quaternion = quaternion.quat(object.quaternion:unpack()),
  }
end

local function setPose(object, pose)
  object.position, object.rotation = pose.position, pose.rotation
end

--- Turns an object about the upright through a point of the world, and gives that turn in its parent's space.
local function turn(object, pivot, angle)
  local axis, pose = UP, poseOf(object)
  if object.parent then
    local toParent = Object.worldMatrix(object.parent):inverse()
    pivot, axis = toParent * pivot, toParent:transformDirection(UP):normalize()
  end
  local rotation = quaternion.quat.fromAxisAngle(axis, -angle)
  object.position, object.quaternion = pivot + rotation * (pose.position - pivot), rotation * pose.quaternion
  return rotation
end

--- Puts an object in another's place among that one's siblings.
local function replace(old, new)
  local parent, isAfter = old.parent, false
  local siblings = parent and parent.children or {}
  old.parent, new.parent = nil, parent
  for _, sibling in ipairs(siblings) do
    if isAfter then
      parent:add(sibling)
    end
    isAfter = isAfter or sibling == old
  end
end

--- Whether `action` writes to an object's transform, if only the values that it has. Each write raises the flag of the
--- transform's block, so the object has the last block to itself meanwhile.
local function writes(action, object)
  local transform, flags, own = C.ms_object_transform(object._handle), C.ms_touch_flags(), C.MS_TOUCH_BLOCKS - 1
  local usual = transform.block
  C.ms_transform_retain(transform) -- the action may dispose of the object
  transform.block, flags[own] = own, false
  action()
  transform.block, flags[usual] = usual, true
  C.ms_transform_drop(transform)
  return flags[own]
end

--- The first time that `update` writes to a turned camera, each value is either a new one or a step from the turned
--- one. The reading that moves the camera less is taken.
local function unturn(camera, home, turned, rotation)
  local written = poseOf(camera)
  for i = 1, 3 do
    local step, jump = written.position[i] - turned.position[i], written.position[i] - home.position[i]
    camera.position[i] = math.abs(step) < math.abs(jump) and home.position[i] + step or written.position[i]
  end
  if math.abs(written.quaternion:dot(turned.quaternion)) > math.abs(written.quaternion:dot(home.quaternion)) then
    camera.quaternion = rotation:inverse() * written.quaternion
  end
end

---@private
function Turntable:updateTurned(camera, angle, update)
  local home = poseOf(camera)
  local rotation = angle ~= 0 and turn(camera, self.pivot, angle)
  local turned = poseOf(camera)
  local isMoved = writes(update, camera)
  self.carrier = isMoved and Scene.newGroup() or nil
  if not rotation or camera.isDisposed then
    return
  elseif isMoved then
    unturn(camera, home, turned, rotation)
  else
    setPose(camera, home)
  end
end

---@private
function Turntable:updateCarried(camera, angle, update)
  local carrier = self.carrier --[[@as ms.Object]]
  replace(camera, carrier)
  carrier.position, carrier.rotation, camera.parent = vector.vec3(0), vector.vec3(0), carrier
  turn(carrier, self.pivot, angle)
  update()
  if carrier.children[1] == camera then
    replace(carrier, camera)
  end
  carrier.parent = nil
end

--- Calls `update`, which sees the camera where the frame will be drawn from.
---@param angle number radians; the scene seems to turn anticlockwise from above. It is 0 for the first frame.
---@param update function
function Turntable:update(angle, update)
  -- A camera that frames the scene is made after the first update.
  local camera = self.pivot and self.app:getCamera() or self.app.definition.camera
  if not camera then
    update()
  elseif self.carrier then
    self:updateCarried(camera, angle, update)
  else
    self:updateTurned(camera, angle, update)
  end
end

--- Calls `draw` with the camera turned, and puts it back.
---@param angle number
---@param draw function
function Turntable:draw(angle, draw)
  local camera = self.app:getCamera()
  if not camera then
    errors.raise("--turntable needs a camera to move: return `camera` or `scene` as well")
  end
  self.pivot = self.pivot or pivotOf(camera, self.app.definition.scene)
  local home = poseOf(camera)
  turn(camera, self.pivot, angle)
  draw()
  setPose(camera, home)
end

return Turntable
