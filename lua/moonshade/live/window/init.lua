-- The window's part in the live loop: its keys, the camera's controls and the overlay.

local actions = require("moonshade.live.window.actions")
local controls = require("moonshade.live.window.controls")
local keys = require("moonshade.live.window.keys")
local native = require("moonshade.native")
local panes = require("moonshade.live.window.panes")
local session = require("moonshade.live.session")
local tweaks = require("moonshade.live.tweaks")
local view = require("moonshade.live.window.view")
local C = native.C

local window = { afterUpdate = controls.afterUpdate }

-- Loaded when there is first something for it to show; false if its library is missing.
local overlay

local function loadOverlay()
  if C.ms_plugin_load("overlay") == nil then
    io.stderr:write("moonshade: ", native.message(), "\n")
    return false
  end
  return require("moonshade.live.window.overlay")
end

-- The notice that is on the screen.
local shownNotice

table.insert(session.keepers, controls.keeper)
table.insert(session.keepers, tweaks.keeper)

-- A longer drag with Ctrl held is a pan.
local MOST_CLICK_TRAVEL = 3

-- Since the left button went down with Ctrl held.
local travel = math.huge

---@param event any
local function noticeControlClick(event)
  if event.kind == C.MS_EVENT_MOUSE_PRESSED then
    travel = event.button == 1 and event.control and 0 or math.huge
  elseif event.kind == C.MS_EVENT_MOUSE_MOVED then
    travel = travel + math.abs(event.dx) + math.abs(event.dy)
  elseif event.kind == C.MS_EVENT_MOUSE_RELEASED and travel <= MOST_CLICK_TRAVEL then
    travel = math.huge
    actions.trace(event.x, event.y)
  end
end

---@param event any
---@return boolean isTaken
function window.takeEvent(event)
  if overlay and overlay.takeEvent(event) or keys.takeEvent(event) then
    return true
  end
  controls.takeEvent(event)
  noticeControlClick(event)
  return false
end

local wantedGPU = os.getenv("MOONSHADE_GPU")

local function checkGPU(wanted)
  local driver = require("moonshade.render.renderer").driver
  if not driver:lower():find(wanted:lower(), 1, true) then
    io.stderr:write("moonshade: the desktop gave the window ", driver, "; MOONSHADE_GPU holds only with no window\n")
  end
  wantedGPU = nil
end

function window.overlay()
  if wantedGPU then
    checkGPU(wantedGPU)
  end
  shownNotice = view.getNotice()
  if C.ms_window_width() == 0 then
    return
  elseif overlay == nil and (shownNotice or session.problem or panes.current or view.showsPanel()) then
    overlay = loadOverlay()
  end
  if overlay then
    if panes.current then
      panes.current.poll()
    end
    overlay.draw()
  end
end

function window.betweenFrames()
  if shownNotice ~= view.getNotice() then
    session.invalidate()
  elseif panes.current and panes.current.poll() then
    session.wanted.overlay = true
  end
end

return window
