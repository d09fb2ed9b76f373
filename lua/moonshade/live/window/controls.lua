-- The mouse moves the camera that is on show, and the camera of a reloaded script goes to where the last one was.

local input = require("moonshade.live.input")
local orbit = require("moonshade.live.window.orbit")
local renderer = require("moonshade.render.renderer")
local session = require("moonshade.live.session")
local C = require("moonshade.native").C

local controls = {}

local ZOOM_PER_STEP = 1.12

-- Two quick drags from one place are no double click.
local MOST_CLICK_TRAVEL = 6

--- A camera's position, quaternion and zoom.
---@alias ms.CameraPose number[]

--- What the user has done to a camera.
---@class ms.Moved
---@field home ms.CameraPose where the script had it
---@field pose ms.CameraPose where the user left it
---@field distance number to the pivot
---@field isOrthographic boolean
---@field isAutomatic boolean whether it stands in for a camera that the script lacks

---@type table<any, ms.Moved>
local movedByCamera = setmetatable({}, { __mode = "k" })

-- The script's camera in the last frame, and what its successor will inherit.
local lastCamera
---@type ms.Moved?
local lastMoved

-- Whether the script has run again since the last frame.
local wasReloaded = false

-- The button that began the drag in hand.
local dragButton

-- Pixels dragged since the first press of a double click.
local travel = 0

---@param camera any
---@return ms.CameraPose
local function poseOf(camera)
  local position, turn = camera.position, camera.quaternion
  return { position.x, position.y, position.z, turn.x, turn.y, turn.z, turn.w, camera.zoom }
end

---@param camera any
---@param pose ms.CameraPose
local function setPose(camera, pose)
  camera.position, camera.quaternion, camera.zoom = { unpack(pose, 1, 3) }, { unpack(pose, 4, 7) }, pose[8]
end

---@param camera any
---@param pose ms.CameraPose
---@return boolean
local function isAt(camera, pose)
  for i, number in ipairs(poseOf(camera)) do
    if math.abs(number - pose[i]) > 1e-9 * math.abs(number) + (i > 3 and 1e-9 or 0) then
      return false
    end
  end
  return true
end

--- The camera on show, if the mouse is free to move it.
---@return any?
local function freeCamera()
  local shown = session.getShown()
  local script = shown and shown.definition
  if not script or script.controls == false then
    return nil
  end
  local usesMouse = script.mousepressed or script.mousemoved or script.mousereleased or script.wheelmoved
  usesMouse = usesMouse or shown == session.app and input._wasAsked.mouse
  return (script.controls or not usesMouse) and session.getCamera() or nil
end

--- Calls `action(camera, distance, ...)`, which may return a new distance to the pivot.
---@param action fun(camera: any, distance: number, ...): number?
local function steer(action, ...)
  local camera = freeCamera()
  if not camera then
    return
  end
  local moved = movedByCamera[camera]
  if not moved or not isAt(camera, moved.pose) then
    moved = moved
      or {
        home = poseOf(camera),
        isOrthographic = camera.isOrthographicCamera,
        isAutomatic = session.getShown().definition.camera == nil,
      }
    moved.distance = orbit.findDistance(camera, session.getScene())
  end
  moved.distance = action(camera, moved.distance, ...) or moved.distance
  moved.pose, movedByCamera[camera] = poseOf(camera), moved
  lastMoved = camera == lastCamera and moved or lastMoved
  session.invalidate()
end

local function centerOnPixel(camera, _, x, y)
  local hit = session.getScene() and renderer:raycast(session.getScene(), camera, x, y)
  return hit and orbit.center(camera, hit.point)
end

--- It keeps nothing from the script, whose `ms.input.mouse` goes on following.
---@param event any
function controls.takeEvent(event)
  local kind = event.kind
  if kind == C.MS_EVENT_MOUSE_PRESSED then
    dragButton, travel = dragButton or event.button, event.presses > 1 and travel or 0
  elseif kind == C.MS_EVENT_MOUSE_RELEASED and event.button == dragButton then
    dragButton = nil
    if event.button == 1 and event.presses == 2 and not event.control and travel <= MOST_CLICK_TRAVEL then
      steer(centerOnPixel, event.x, event.y)
    end
  elseif kind == C.MS_EVENT_MOUSE_MOVED and dragButton then
    travel = travel + math.abs(event.dx) + math.abs(event.dy)
    steer((dragButton ~= 1 or event.shift or event.control) and orbit.pan or orbit.turn, event.dx, event.dy)
  elseif kind == C.MS_EVENT_WHEEL_MOVED and event.dy ~= 0 then
    steer(orbit.zoom, ZOOM_PER_STEP ^ event.dy)
  end
end

--- An automatic camera is made anew for each size and each run, and there is no edit to it that could be missed.
---@param camera any
---@param moved ms.Moved
---@return boolean
local function succeeds(camera, moved)
  local script = session.app.definition
  if script.controls == false or moved.isAutomatic ~= (script.camera == nil) then
    return false
  end
  return moved.isAutomatic
    or wasReloaded and moved.isOrthographic == camera.isOrthographicCamera and isAt(camera, moved.home)
end

function controls.afterUpdate()
  if lastMoved and lastMoved.isAutomatic then
    session.app:setSize(renderer:getSize()) -- a new size would otherwise bring a new camera as the frame is drawn
  end
  local camera = session.app and session.app:getCamera()
  if camera ~= lastCamera then
    if camera and lastMoved and succeeds(camera, lastMoved) then
      lastMoved.home, movedByCamera[camera] = poseOf(camera), lastMoved
      setPose(camera, lastMoved.pose)
    end
    lastCamera, lastMoved = camera, camera and movedByCamera[camera]
  end
  wasReloaded = false
end

--- Puts the camera on show back where the script had it.
function controls.restore()
  local camera = session.getCamera()
  if movedByCamera[camera] then
    setPose(camera, movedByCamera[camera].home)
    movedByCamera[camera], lastMoved = nil, camera ~= lastCamera and lastMoved or nil
    session.invalidate()
  end
end

---@type ms.Keeper
controls.keeper = {
  commit = function()
    wasReloaded = true
  end,
  reset = function()
    pcall(controls.restore) -- a broken scene must not stand in the way of starting afresh
    lastMoved = nil
  end,
}

return controls
