-- A gamepad, as a script's callbacks get it: the part of LÖVE's Joystick that reads one.

local class = require("moonshade.base.class")
local kinds = require("moonshade.base.kinds")

local Gamepad = {}

Gamepad.axisKind = kinds.enum({ "leftx", "lefty", "rightx", "righty", "triggerleft", "triggerright" })

-- stylua: ignore
Gamepad.buttonKind = kinds.enum({
  "a", "b", "x", "y", "back", "guide", "start", "leftstick", "rightstick", "leftshoulder", "rightshoulder",
  "dpup", "dpdown", "dpleft", "dpright", "misc1", "paddle1", "paddle2", "paddle3", "paddle4", "touchpad",
})

---@class ms.Gamepad
---@field _id integer
---@field _axes table<string, number>
---@field _buttons table<string, boolean>
local methods = {}

--- Its number, from 1 in the order of connection.
---@return integer
function methods:getID()
  return self._id
end

--- From -1 to 1, right and down being positive; a trigger is from 0 to 1.
---@param axis string
---@return number
function methods:getGamepadAxis(axis)
  return self._axes[Gamepad.axisKind.check(axis, "a gamepad's axis")] or 0
end

--- Whether any of the buttons is held.
---@param ... string
---@return boolean
function methods:isGamepadDown(...)
  local isDown = false
  for i = 1, math.max(select("#", ...), 1) do
    isDown = self._buttons[Gamepad.buttonKind.check((select(i, ...)), "a gamepad's button")] or isDown
  end
  return isDown
end

local Class = class.define("Gamepad", { methods = methods, fields = {} })

---@param id integer
---@return ms.Gamepad
function Gamepad.new(id)
  return class.new(Class, { _id = id, _axes = {}, _buttons = {} })
end

return Gamepad
