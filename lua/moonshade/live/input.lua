-- ms.input: the keyboard, mouse and gamepads, for scripts that poll. The window and players move them from here.

local Gamepad = require("moonshade.live.gamepad")
local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local moment = require("moonshade.base.moment")
local kinds = require("moonshade.base.kinds")
local native = require("moonshade.native")
local perRun = require("moonshade.base.per_run")
local spelling = require("moonshade.base.spelling")
local vector = require("moonshade.base.vector")

local C = native.C

local BUTTON = kinds.integer(1, 255)

-- A key that types a character is named by it, in whatever alphabet.
local ONE_CHARACTER = "^[\194-\244][\128-\191]+$"

local keyNames

---@return table<string, true>
local function listKeyNames()
  local names, index = {}, 0
  while C.ms_key_name(index) ~= nil do
    names[ffi.string(C.ms_key_name(index))] = true
    index = index + 1
  end
  for byte = ("!"):byte(), ("~"):byte() do
    names[string.char(byte):lower()] = true
  end
  return names
end

---@param key any
local function checkKey(key)
  keyNames = keyNames or listKeyNames()
  if not keyNames[key] and not kinds.string.check(key, "a key's name"):find(ONE_CHARACTER) then
    errors.raise("there is no key %s%s", errors.describe(key), spelling.hint(key, spelling.keys(keyNames)))
  end
end

---@class ms.Input
---@field mouse ms.Vec2
---@field relative boolean
---@field _gamepads table<integer, ms.Gamepad>
---@field _keys table<string, boolean>
---@field _buttons table<integer, boolean>
---@field _wasAsked table<string, true> the keys that this run of the script has polled, and "mouse" and "gamepad"
local methods = {}

--- Whether any of the keys is held.
---@param ... string LÖVE's names
---@return boolean
function methods:isDown(...)
  local isDown = false
  for i = 1, math.max(select("#", ...), 1) do
    local key = select(i, ...)
    checkKey(key)
    self._wasAsked[key] = true
    isDown = isDown or self._keys[key] == true
  end
  return isDown
end

--- Whether the button is held.
---@param button? integer 1, the default, is the primary button; 2 the secondary; 3 the middle
---@return boolean
function methods:isMouseDown(button)
  self._wasAsked.mouse = true
  return self._buttons[BUTTON.check(button or 1, "a mouse button")] == true
end

-- Checks names while no gamepad is connected.
local AT_REST = Gamepad.new(0)

--- From -1 to 1, right and down being positive; a trigger is from 0 to 1. Of several gamepads, the furthest counts.
---@param axis string leftx, lefty, rightx, righty, triggerleft or triggerright
---@return number
function methods:gamepadAxis(axis)
  local furthest = AT_REST:getGamepadAxis(axis)
  self._wasAsked.gamepad = true
  for _, gamepad in pairs(self._gamepads) do
    local value = gamepad:getGamepadAxis(axis)
    furthest = math.abs(value) > math.abs(furthest) and value or furthest
  end
  return furthest
end

--- Whether any of the buttons is held, on any gamepad.
---@param ... string LÖVE's names
---@return boolean
function methods:isGamepadDown(...)
  local isDown = AT_REST:isGamepadDown(...)
  self._wasAsked.gamepad = true
  for _, gamepad in pairs(self._gamepads) do
    isDown = isDown or gamepad:isGamepadDown(...)
  end
  return isDown
end

---@param key any
---@return boolean
function methods:_isHeld(key)
  checkKey(key)
  return self._keys[key] == true
end

-- LÖVE passes this to its mouse callbacks.
local IS_TOUCH = false

function methods:_moveKey(app, key, scancode, isDown)
  self._keys[key] = isDown
  if isDown then
    app:call("keypressed", key, scancode, false)
  else
    app:call("keyreleased", key, scancode)
  end
end

function methods:_moveButton(app, button, isDown, presses)
  self._buttons[button] = isDown
  app:call(isDown and "mousepressed" or "mousereleased", moment.mouseX, moment.mouseY, button, IS_TOUCH, presses)
end

function methods._moveMouse(_, app, x, y, dx, dy)
  moment.mouseX, moment.mouseY = x, y
  app:call("mousemoved", x, y, dx, dy, IS_TOUCH)
end

local function gamepadOf(input, id)
  input._gamepads[id] = input._gamepads[id] or Gamepad.new(id)
  return input._gamepads[id]
end

function methods:_moveGamepadButton(app, id, button, isDown)
  gamepadOf(self, id)._buttons[button] = isDown
  app:call(isDown and "gamepadpressed" or "gamepadreleased", gamepadOf(self, id), button)
end

function methods:_moveGamepadAxis(id, axis, value)
  gamepadOf(self, id)._axes[axis] = value
end

local Input = class.define("Input", {
  methods = methods,
  fields = {
    relative = {
      kind = kinds.boolean,
      default = false,
      doc = "Whether the mouse is captured: hidden, and held in the window, while `mousemoved` gets its movement.",
      get = function()
        return perRun.capturesMouse == true
      end,
      set = function(self, value)
        perRun.capturesMouse, self._wasAsked.mouse = value, value or self._wasAsked.mouse
      end,
    },
    mouse = {
      type = "ms.Vec2",
      doc = "The mouse, in frame pixels from the top-left.",
      get = function()
        return vector.vec2(moment.mouseX, moment.mouseY)
      end,
    },
  },
})

return class.new(Input, { _keys = {}, _buttons = {}, _gamepads = {}, _wasAsked = {} })
