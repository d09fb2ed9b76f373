-- A part of the live loop that does what the script asks of its program: the window's settings, devices, and quitting.

local input = require("moonshade.live.input")
local quitting = require("moonshade.live.quitting")
local session = require("moonshade.live.session")
local view = require("moonshade.live.window.view")
local windowSettings = require("moonshade.live.window_settings")
local C = require("moonshade.native").C

local requests = {}

--- Only a change is passed on, so that a reload does not undo what the user has done to the window.
---@param applied table
---@param settings ms.WindowSettings
---@param keepsSize boolean
local function apply(applied, settings, keepsSize)
  local width, height = windowSettings.sizeOf(settings)
  if settings.title ~= applied.title then
    C.ms_window_set_title(settings.title)
  end
  if width and not keepsSize and (width ~= applied.width or height ~= applied.height) then
    C.ms_window_set_size(width, height)
  end
  if settings.fullscreen ~= applied.fullscreen then
    C.ms_window_set_full_screen(settings.fullscreen == true)
  end
  if settings.panel ~= applied.panel then
    view.choosePanel(settings.panel)
    session.invalidate()
  end
  applied.title, applied.fullscreen, applied.panel = settings.title, settings.fullscreen, settings.panel
  applied.width, applied.height = width, height
end

---@param returned table
local function serveDevices(returned)
  -- The mouse is needed to deal with a mistake.
  C.ms_window_capture_mouse(input.relative and not session.problem)
  C.ms_window_want_text(type(returned.textinput) == "function")
  if returned.gamepadpressed or returned.gamepadreleased or input._wasAsked.gamepad then
    C.ms_window_want_gamepads()
  end
end

---@param keepsSize boolean the command line has named a size, which holds
---@return ms.LoopPart
function requests.part(keepsSize)
  local part, applied, wanted, hasAgreed = {}, {}, nil, false
  function quitting.handler(status)
    wanted = status
  end

  function part.betweenFrames()
    if wanted then
      local status = wanted
      local ok, isAllowed = session.attempt("callback", quitting.isAllowedBy, session.app)
      wanted, hasAgreed = nil, isAllowed ~= false
      if hasAgreed then
        session.quit(ok and status or 1)
      end
    end
    if session.app and C.ms_window_width() > 0 then
      serveDevices(session.app.definition)
      apply(applied, windowSettings.of(session.app.definition), keepsSize)
    end
  end

  -- The REPL and Ctrl-C tell the script, but take no refusal.
  function part.close()
    if not hasAgreed then
      quitting.isAllowedBy(session.app)
    end
  end
  return part
end

return requests
