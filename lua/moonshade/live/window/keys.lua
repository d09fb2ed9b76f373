-- The window's own keys.

local actions = require("moonshade.live.window.actions")
local ffi = require("ffi")
local input = require("moonshade.live.input")
local panes = require("moonshade.live.window.panes")
local session = require("moonshade.live.session")
local view = require("moonshade.live.window.view")
local C = require("moonshade.native").C

local keys = {}

--- A `key` is always the window's. A `spare` one is its only while the script has no use for it.
---@type { key?: string, spare?: string, action: function, does: string }[]
keys.BINDINGS = {
  { key = "f1", action = actions.panel, does = "Show or hide the panel" },
  { spare = "f2", action = actions.profiler, does = "Profiler" },
  { spare = "f3", action = actions.nans, does = "Find and paint NaNs" },
  { key = "f4", action = actions.camera, does = "Put the camera back" },
  { key = "f5", action = actions.reload, does = "Reload" },
  { key = "f6", spare = "space", action = actions.pause, does = "Pause or play" },
  { key = "f7", spare = ".", action = actions.step, does = "Step one frame" },
  { key = "f8", action = actions.reset, does = "Reset" },
  { key = "f11", action = actions.fullScreen, does = "Full screen" },
  { key = "f12", action = actions.screenshot, does = "Save a screenshot" },
}

-- The keys whose press was taken, so that the script hears of no release without a press.
local held = {}

--- A built-in scene names the keys that its callback takes, in `_keys`.
---@param key string
---@return boolean
local function isSpare(key)
  local script = session.app and session.app.definition
  if script and script._keys then
    return not script._keys[key]
  end
  return not (script and (script.keypressed or script.keyreleased or script.textinput) or input._wasAsked[key])
end

---@param key string
---@return function?
local function actionOf(key)
  for _, binding in ipairs(keys.BINDINGS) do
    local isOffered = not view.isBare or binding.action == actions.fullScreen
    if isOffered and (key == binding.key or key == binding.spare and isSpare(key)) then
      return binding.action
    end
  end
  if key == "escape" and isSpare(key) then
    return panes.current and panes.close or C.ms_window_is_full_screen() and actions.fullScreen or nil
  end
end

---@param event any
---@return boolean isTaken
function keys.takeEvent(event)
  local key = ffi.string(event.key)
  if event.kind == C.MS_EVENT_KEY_RELEASED and held[key] then
    held[key] = nil
    return true
  end
  -- Alt-F4 and its kin are the desktop's.
  local action = event.kind == C.MS_EVENT_KEY_PRESSED and not (event.alt or event.control) and actionOf(key)
  if not action then
    return false
  elseif not event.is_repeat or action == actions.step then
    action()
  end
  held[key] = true
  return true
end

return keys
