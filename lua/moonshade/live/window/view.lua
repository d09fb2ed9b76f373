-- What the overlay has been asked to show, besides a problem.

local tweaks = require("moonshade.live.tweaks")
local C = require("moonshade.native").C

local view = {
  paintsNaNs = false,
  --- In a bundle, whose user is not the script's author and has no use for the tools.
  isBare = false,
}

local NOTICE_SECONDS = 3

-- In a smaller window, the panel would hide too much of the picture to be there unasked.
local ROOMY = { width = 720, height = 400 }

---@type boolean?
local chosen

local notice, noticeEnd = nil, 0

--- Pixels for each unit of the overlay's design.
---@return number
function view.getScale()
  local given = tonumber(os.getenv("MOONSHADE_SCALE") or "")
  return given and given >= 0.5 and math.min(given, 4) or C.ms_window_scale()
end

---@return boolean
function view.showsPanel()
  if chosen ~= nil then
    return chosen
  elseif view.isBare then
    return false
  end
  local scale = view.getScale()
  return #tweaks.list() + #tweaks.buttons() > 0
    or C.ms_window_width() >= ROOMY.width * scale and C.ms_window_height() >= ROOMY.height * scale
end

---@param isShown? boolean nil leaves it to the window's size and the tweaks
function view.choosePanel(isShown)
  chosen = isShown
end

function view.togglePanel()
  chosen = not view.showsPanel()
end

--- Shows a line of text for a few seconds.
---@param text string
---@param seconds? number
function view.announce(text, seconds)
  notice, noticeEnd = text, C.ms_clock() + (seconds or NOTICE_SECONDS)
end

---@return string?
function view.getNotice()
  return C.ms_clock() < noticeEnd and notice or nil
end

return view
