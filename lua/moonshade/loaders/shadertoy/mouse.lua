-- The mouse as Shadertoy shaders read it, in whole pixels from the bottom-left.

local moment = require("moonshade.base.moment")

---@class ms.ToyMouse
---@field iMouse number[] where it was last held, and where pressed: z is negative once it is up, and w after a frame
---@field iMouseButton number[] 1 for the primary and the secondary button while they are down
---@field position number[] where it is, held or not
---@field private pressed number[]
---@field private isFresh? boolean
local Mouse = {}
Mouse.__index = Mouse

---@return ms.ToyMouse
function Mouse.new()
  local self = { iMouse = { 0, 0, 0, 0 }, iMouseButton = { 0, 0, 0, 0 }, position = { 0, 0 }, pressed = { 0, 0 } }
  return setmetatable(self, Mouse)
end

---@param x number
---@param y number from the top
function Mouse:move(x, y)
  local position = self.position
  position[1], position[2] = math.floor(x), moment.height - math.floor(y)
  if self.iMouseButton[1] == 1 then
    self.iMouse[1], self.iMouse[2] = position[1], position[2]
  end
end

---@param x number
---@param y number from the top
---@param button integer
---@param isDown boolean
function Mouse:press(x, y, button, isDown)
  if button <= 2 then
    self.iMouseButton[button] = isDown and 1 or 0
  end
  self:move(x, y)
  if button == 1 and isDown then
    self.pressed[1], self.pressed[2], self.isFresh = self.position[1], self.position[2], true
  end
end

--- A click that began and ended between two frames still shows in one.
function Mouse:beginFrame()
  local isDown = self.isFresh or self.iMouseButton[1] == 1
  self.iMouse[3] = isDown and self.pressed[1] or -self.pressed[1]
  self.iMouse[4] = self.isFresh and self.pressed[2] or -self.pressed[2]
  self.isFresh = false
end

return Mouse
