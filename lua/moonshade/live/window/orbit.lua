-- Moves a camera about a pivot at the middle of its picture. All is worked out in the world, whatever its parents.

local Camera = require("moonshade.scene.camera")
local moment = require("moonshade.base.moment")
local quat = require("moonshade.base.quaternion").quat
local vec3 = require("moonshade.base.vector").vec3

local orbit = {}

local RIGHT, UP, BACK = vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)

-- How far from the line of sight a point that the camera was aimed at may be, as a share of its distance.
local AIM_TOLERANCE = 1e-3

-- Zooming keeps the pivot this many times farther than `near`, and nearer than `far`.
local CLEARANCE = 1.5
local LEAST_ZOOM, MOST_ZOOM = 1e-9, 1e9

--- Where the line through the middle of the picture starts, and the camera's turn.
---@param camera any
---@return ms.Vec3 eye
---@return ms.Quat turn
local function sight(camera)
  local eye, turn = camera:getWorldPosition(), camera:getWorldQuaternion()
  if camera.isOrthographicCamera then
    eye = eye + turn * vec3((camera.left + camera.right) / 2, (camera.bottom + camera.top) / 2, 0)
  end
  return eye, turn
end

---@param camera any
---@param shift ms.Vec3
---@param turn? ms.Quat applied to the camera's own
local function move(camera, shift, turn)
  local parent, position = camera.parent, camera:getWorldPosition() + shift
  if turn then
    local whole = turn * camera:getWorldQuaternion()
    camera.quaternion = (parent and parent:getWorldQuaternion():inverse() * whole or whole):normalize()
  end
  camera.position = parent and parent:worldToLocal(position) or position
end

--- How far in front of the camera a point is, if it sees that far.
---@param camera any
---@param point ms.Vec3
---@return number?
local function depthOf(camera, point)
  local depth = (point - camera:getWorldPosition()):dot(camera:getWorldDirection())
  return depth >= camera.near and depth <= camera.far and depth or nil
end

--- The distance to a sensible pivot: what the camera was aimed at, or else the depth of the middle of the scene.
---@param camera any
---@param scene? any
---@return number
function orbit.findDistance(camera, scene)
  local aim = camera._aim and vec3(camera._aim)
  local depth = aim and depthOf(camera, aim)
  local miss = depth and (camera:getWorldPosition() + camera:getWorldDirection() * depth - aim):length()
  if depth and miss <= math.abs(depth) * AIM_TOLERANCE then
    return depth
  end
  local bounds = scene and scene:getBounds()
  depth = depthOf(camera, bounds and bounds.center or vec3(0))
  -- A camera past the middle of a landscape, or inside a room.
  return depth or math.min(math.max(bounds and bounds.size:length() / 4 or 1, camera.near * 10), camera.far / 2)
end

--- Turns about the camera's `up`, and tilts as far as straight up or down. The picture's height is a full turn.
---@param camera any
---@param distance number
---@param dx number pixels
---@param dy number
function orbit.turn(camera, distance, dx, dy)
  local eye, turn = sight(camera)
  local up, back = camera.up:normalize(), turn * BACK
  local perPixel = 2 * math.pi / math.max(select(4, Camera.region(camera, moment.width, moment.height)), 1)
  local elevation = math.atan2(back:dot(up), math.abs((turn * UP):dot(up)))
  local tilt = math.min(math.max(elevation + dy * perPixel, -math.pi / 2), math.pi / 2) - elevation
  local change = quat.fromAxisAngle(up, -dx * perPixel) * quat.fromAxisAngle(turn * RIGHT, -tilt)
  local arm = camera:getWorldPosition() - (eye - back * distance)
  move(camera, change * arm - arm, change)
end

--- Moves sideways, so that what is at the pivot's depth follows the mouse.
---@param camera any
---@param distance number
---@param dx number pixels
---@param dy number
function orbit.pan(camera, distance, dx, dy)
  local _, _, width, height = Camera.region(camera, moment.width, moment.height)
  local projection, spread = camera.projectionMatrix, camera.isPerspectiveCamera and 2 * distance or 2
  local across, upward = dx / math.max(width, 1) / projection[1], dy / math.max(height, 1) / projection[6]
  move(camera, camera:getWorldQuaternion() * vec3(-across * spread, upward * spread, 0))
end

--- Makes what is at the pivot look `factor` times as large.
---@param camera any
---@param distance number
---@param factor number
---@return number distance
function orbit.zoom(camera, distance, factor)
  if camera.isOrthographicCamera then
    camera.zoom = math.min(math.max(camera.zoom * factor, LEAST_ZOOM), MOST_ZOOM)
    return distance
  end
  local least, most = math.min(camera.near * CLEARANCE, distance), math.max(camera.far / CLEARANCE, distance)
  local wanted = math.min(math.max(distance / factor, least), most, 1e30)
  move(camera, camera:getWorldDirection() * (distance - wanted))
  return wanted
end

--- Moves sideways until a point is in the middle of the picture, where it becomes the pivot.
---@param camera any
---@param point ms.Vec3
---@return number distance
function orbit.center(camera, point)
  local offset, forward = point - sight(camera), camera:getWorldDirection()
  local distance = offset:dot(forward)
  move(camera, offset - forward * distance)
  return distance
end

return orbit
