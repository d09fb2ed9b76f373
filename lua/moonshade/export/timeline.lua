-- Moves an export's scene from one moment to the next, with its turntable.

---@class ms.Timeline
---@field position? number where it is, in frames from the first
---@field time number that of the last update
---@field private app ms.App
---@field private export ms.Export
---@field private turntable? ms.Turntable
local Timeline = {}
Timeline.__index = Timeline

---@param app ms.App
---@param export ms.Export
---@return ms.Timeline
function Timeline.new(app, export)
  local turntable = export.turntable and require("moonshade.export.turntable").new(app) or nil
  return setmetatable({ app = app, export = export, turntable = turntable, time = 0 }, Timeline)
end

--- Updates the scene, unless it is there already, and calls `draw`.
---@param position number in frames from the first
---@param draw function
function Timeline:visit(position, draw)
  local app, export, turntable, last = self.app, self.export, self.turntable, self.position
  local angle, time = 2 * math.pi * position / export.frames, export.time + position / export.fps
  time = export.time >= 0 and math.max(time, 0) or time -- rounding must not give a time before the start
  local function update()
    app:update(last and (position - last) / export.fps or time - self.time, time)
    app:setSize(export.width, export.height)
  end
  if position ~= last and turntable then
    turntable:update(last and angle or 0, update)
  elseif position ~= last then
    update()
  end
  self.position, self.time = position, time
  if turntable then
    turntable:draw(angle, draw)
  else
    draw()
  end
end

--- The earliest position that a frame may look back to: the clock starts at 0, and never runs backwards.
---@return number
function Timeline:earliest()
  local export = self.export
  return self.position or export.time < 0 and -math.huge or (self.time - export.time) * export.fps
end

return Timeline
