-- What the window's keys and the panel's buttons do.

local clock = require("moonshade.live.clock")
local controls = require("moonshade.live.window.controls")
local inspection = require("moonshade.live.inspection")
local panes = require("moonshade.live.window.panes")
local paths = require("moonshade.base.paths")
local renderer = require("moonshade.render.renderer")
local report = require("moonshade.live.report")
local session = require("moonshade.live.session")
local view = require("moonshade.live.window.view")
local C = require("moonshade.native").C

local actions = {
  camera = controls.restore,
  reload = session.reload,
  reset = session.reset,
  step = clock.step,
  panel = view.togglePanel,
}

local LONG_NOTICE_SECONDS = 10

function actions.pause()
  if clock.isPaused then
    clock.play()
  else
    clock.pause()
  end
end

function actions.profiler()
  if panes.name == "profiler" then
    panes.close()
  else
    panes.open("profiler")
  end
end

--- Traces the pixel of the frame that lies under a place in the window.
---@param x number
---@param y number
function actions.trace(x, y)
  x, y = x * renderer.width / C.ms_window_width(), y * renderer.height / C.ms_window_height()
  panes.open("trace", math.floor(x), math.floor(y))
end

--- Starts or stops painting them. Starting also traces the first.
function actions.nans()
  view.paintsNaNs = not view.paintsNaNs
  inspection.paintNaNs(view.paintsNaNs)
  if not view.paintsNaNs then
    view.announce("", 0)
    return
  end
  local ok, found = report.protect(session.file or "moonshade", renderer.findNaN, renderer)
  local message = not ok and found or "There is no NaN or infinity in this frame. Any that come are painted magenta."
  if ok and found then
    local maker = found.line and ("%s:%d"):format(found.file, found.line) or tostring(found.object or "the output")
    message = ("%s makes the first NaN or infinity, at pixel %d, %d"):format(maker, found.x, found.y)
    io.stderr:write("moonshade: ", message, "\n")
    panes.open("trace", found.x, found.y)
  end
  view.announce(message, LONG_NOTICE_SECONDS)
end

function actions.keep()
  local ok, summary, left, hasWritten = pcall(require("moonshade.live.keep").write)
  local message = table.concat({ summary, unpack(left or {}) }, "\n")
  io.stderr:write("moonshade: ", message, "\n")
  view.announce(message, (not ok or left[1]) and LONG_NOTICE_SECONDS or nil)
  if hasWritten then
    session.reload()
  end
end

function actions.fullScreen()
  C.ms_window_set_full_screen(not C.ms_window_is_full_screen())
end

---@param stem string
---@return string
local function freePath(stem)
  local number, path = 1, stem .. "-001.png"
  while C.ms_file_exists(path) do
    number = number + 1
    path = ("%s-%03d.png"):format(stem, number)
  end
  return path
end

--- Saves the frame in the working directory, under the scene's name and the first number that is free.
function actions.screenshot()
  local path = freePath(paths.stemOf(session.file or "moonshade"))
  local ok, problem = report.protect(path, renderer.save, renderer, path)
  io.stderr:write(ok and "moonshade: saved " .. path or problem, "\n")
  view.announce(ok and "Saved " .. path or problem)
end

return actions
