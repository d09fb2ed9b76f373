-- Lays out and draws all that lies over the picture, and gives it the events that are meant for it.

local ffi = require("ffi")
local input = require("moonshade.live.input")
local native = require("moonshade.native")
local panel = require("moonshade.live.window.panel")
local panes = require("moonshade.live.window.panes")
local problemView = require("moonshade.live.window.problem")
local session = require("moonshade.live.session")
local view = require("moonshade.live.window.view")
local C, UI = native.C, native.plugin("overlay")

local overlay = {}

local MOST_LAYOUTS = 5

-- By key and button, whether it took the last press, whose release is then its own too.
local held = {}

local function layOutOnce()
  local scale = view.getScale()
  native.check(UI.ms_overlay_begin(scale))
  if session.problem then
    problemView.layOut(session.problem, C.ms_window_height() / scale)
  end
  if view.showsPanel() then
    panel.layOut()
  end
  if panes.current and not panes.current.layOut() then
    panes.close()
  end
  local notice = view.getNotice()
  if notice then
    UI.ms_overlay_begin_box(C.MS_BOX_NOTICE)
    UI.ms_overlay_text(notice, C.MS_TONE_PLAIN)
    UI.ms_overlay_end_box()
  end
  return UI.ms_overlay_end()
end

--- A paused window may not draw again for a long time, so what it draws has to be final.
local function layOut()
  for _ = 1, MOST_LAYOUTS do
    if layOutOnce() then
      return
    end
  end
end

function overlay.draw()
  panel.noteFrame()
  layOut()
  native.check(UI.ms_overlay_draw())
end

--- ImGui reads only the state of the keys and the mouse. A layout after each event loses no click to a slow frame.
---@param event any
---@return boolean isTaken
function overlay.takeEvent(event)
  local kind, key, wasTyping = event.kind, ffi.string(event.key), UI.ms_overlay_is_typing()
  UI.ms_overlay_take_event(event)
  layOut()
  local name = event.button > 0 and event.button or key
  if kind == C.MS_EVENT_KEY_PRESSED then
    held[name] = wasTyping and not input._keys[key]
  elseif kind == C.MS_EVENT_MOUSE_PRESSED then
    held[name] = UI.ms_overlay_has_mouse()
  elseif kind ~= C.MS_EVENT_KEY_RELEASED and kind ~= C.MS_EVENT_MOUSE_RELEASED then
    return (kind == C.MS_EVENT_MOUSE_MOVED or kind == C.MS_EVENT_WHEEL_MOVED) and UI.ms_overlay_has_mouse()
  end
  return held[name] == true
end

return overlay
