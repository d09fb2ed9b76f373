-- How many pixels there are to a point, which lines, points and overlays are measured in.

local kinds = require("moonshade.base.kinds")
local perRun = require("moonshade.base.per_run")
local C = require("moonshade.native").C

local pixelRatio = { LEAST = 1 / 64, MOST = 64 }

pixelRatio.kind = kinds.range(pixelRatio.LEAST, pixelRatio.MOST)

--- From the command line, which holds whatever a script says.
---@type number?
pixelRatio.forced = nil

--- Unless a script has set it, it is the window's, and 1 with no window.
---@return number
function pixelRatio.get()
  return pixelRatio.forced or perRun.pixelRatio or C.ms_window_scale()
end

---@param ratio? number
function pixelRatio.set(ratio)
  perRun.pixelRatio = ratio
end

return pixelRatio
