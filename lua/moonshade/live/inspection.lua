-- What the debugger paints over each frame of the live loop: one node in its place, and NaNs.

local renderer = require("moonshade.render.renderer")
local session = require("moonshade.live.session")

local inspection = {}

local painted, marksNaNs = nil, false

--- Goes on until it is given nil. A node that the scene has lost, as after a reload, paints nothing.
---@param wanted? ms.TracedValue|ms.Painted a value of a trace, or a node with an object
function inspection.draw(wanted)
  if wanted ~= painted then
    painted = wanted
    session.invalidate()
  end
end

---@param isOn boolean
function inspection.paintNaNs(isOn)
  marksNaNs = isOn
  session.invalidate()
end

--- Call it once a frame is drawn.
function inspection.paint()
  if marksNaNs then
    renderer:_debug():paintNaNs()
  end
  if painted then
    renderer:_debug():paint(painted)
  end
end

return inspection
