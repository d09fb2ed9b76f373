-- Turns the window's events into ms.input's state, and into calls of a script's callbacks with LÖVE's arguments.

local ffi = require("ffi")
local moment = require("moonshade.base.moment")
local input = require("moonshade.live.input")
local native = require("moonshade.native")
local quitting = require("moonshade.live.quitting")
local session = require("moonshade.live.session")

local C = native.C

local events = {}

local function moveKey(app, event)
  -- As in LÖVE by default, holding a key presses it once.
  if event.is_repeat then
    input._keys[ffi.string(event.key)] = true
  else
    input:_moveKey(app, ffi.string(event.key), ffi.string(event.scancode), event.kind == C.MS_EVENT_KEY_PRESSED)
  end
end

local function moveButton(app, event)
  moment.mouseX, moment.mouseY = event.x, event.y
  input:_moveButton(app, event.button, event.kind == C.MS_EVENT_MOUSE_PRESSED, event.presses)
end

local function moveGamepadButton(app, event)
  local isDown = event.kind == C.MS_EVENT_GAMEPAD_PRESSED
  input:_moveGamepadButton(app, event.gamepad, ffi.string(event.control_name), isDown)
end

---@type table<integer, fun(app: ms.App, event: any)>
local HANDLERS = {
  [C.MS_EVENT_KEY_PRESSED] = moveKey,
  [C.MS_EVENT_KEY_RELEASED] = moveKey,
  [C.MS_EVENT_MOUSE_PRESSED] = moveButton,
  [C.MS_EVENT_MOUSE_RELEASED] = moveButton,
  [C.MS_EVENT_GAMEPAD_PRESSED] = moveGamepadButton,
  [C.MS_EVENT_GAMEPAD_RELEASED] = moveGamepadButton,
  [C.MS_EVENT_GAMEPAD_MOVED] = function(_, event)
    input:_moveGamepadAxis(event.gamepad, ffi.string(event.control_name), event.dx)
  end,
  [C.MS_EVENT_MOUSE_MOVED] = function(app, event)
    input:_moveMouse(app, event.x, event.y, event.dx, event.dy)
  end,
  [C.MS_EVENT_TEXT_TYPED] = function(app, event)
    if type(app.definition.textinput) == "function" and not C.ms_window_is_typing() then
      app:call("textinput", ffi.string(event.key))
    end
  end,
  [C.MS_EVENT_FILE_DROPPED] = function(app, event)
    if type(app.definition.filedropped) == "function" then
      app:call("filedropped", require("moonshade.live.dropped_file").new(ffi.string(event.path)))
    end
  end,
  [C.MS_EVENT_WHEEL_MOVED] = function(app, event)
    app:call("wheelmoved", event.dx, event.dy)
  end,
}

---@type any
local event = ffi.new("ms_event")

-- Stands for the script while none has loaded.
local NO_APP = { call = function() end, definition = {} }

---@param parts ms.LoopPart[]
local function deliverOne(parts)
  for _, part in ipairs(parts) do
    if part.takeEvent and part.takeEvent(event) then
      return
    end
  end
  local handler = HANDLERS[tonumber(event.kind)]
  if handler then
    session.invalidate()
    handler(session.app or NO_APP, event)
  end
end

--- Delivers all that has happened since the last call.
---@param parts ms.LoopPart[] each may keep an event from the script
---@return boolean hadEvents
function events.deliver(parts)
  local hadEvents = false
  while C.ms_window_poll(event) do
    hadEvents = true
    if event.kind == C.MS_EVENT_QUIT then
      quitting.request()
    else
      session.attempt("callback", deliverOne, parts)
    end
  end
  return hadEvents
end

return events
