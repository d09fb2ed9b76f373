-- The frame loop: in the window if one is open, and offscreen otherwise. No error in a script ends it.

local clock = require("moonshade.live.clock")
local events = require("moonshade.live.events")
local moment = require("moonshade.base.moment")
local gpu = require("moonshade.resources.gpu")
local inspection = require("moonshade.live.inspection")
local native = require("moonshade.native")
local profile = require("moonshade.live.profile")
local reload = require("moonshade.live.reload")
local renderer = require("moonshade.render.renderer")
local session = require("moonshade.live.session")
local watcher = require("moonshade.live.watcher")
local C = native.C

local loop = {}

local pacing = renderer._frame.pacing

--- Something that joins in the loop, such as the REPL or the panel. Every hook is optional.
---@class ms.LoopPart
---@field takeEvent? fun(event: ffi.cdata*): boolean? true keeps it from the later parts and the script
---@field afterUpdate? fun(deltaTime: number) before the frame is drawn
---@field overlay? fun() after the frame is copied to the window
---@field betweenFrames? fun()
---@field close? fun()

local USUAL_REFRESH_RATE = 60

-- Where swapping waits for the display, it sets the pace; sleeping a whole period as well would miss blanks.
local SHARE_OF_PERIOD = 0.9

-- Seconds between looks at the window's events while nothing is drawn, and between tries at a frame that fails.
local IDLE_PERIOD, RETRY_PERIOD = 1 / 30, 0.25

---@type ms.LoopPart[]
local parts = {}

local offscreenWidth, offscreenHeight = moment.width, moment.height
local outcome = { isWaiting = false }

-- The `update` that failed is not called again, since it would do its first half on every frame.
local failedUpdate
local retryAt = 0

--- A hidden window, or a driver that cannot wait for the display, would otherwise spin.
---@return number seconds
local function shortestFrame()
  local rate = C.ms_window_refresh_rate()
  return rate > 0 and SHARE_OF_PERIOD / rate or 1 / USUAL_REFRESH_RATE
end

---@param hook string
local function tellParts(hook, ...)
  for _, part in ipairs(parts) do
    if part[hook] then
      session.attempt("callback", part[hook], ...)
    end
  end
end

--- A window may be larger than any frame, which is then stretched over it.
---@param side integer
---@return integer
local function drawable(side)
  return gpu.exceeds("max_size", side) and gpu.info().max_size or side
end

local function fitFrame()
  local width, height = drawable(C.ms_window_width()), drawable(C.ms_window_height())
  if width <= 0 or height <= 0 then
    width, height = offscreenWidth, offscreenHeight
  end
  if width ~= moment.width or height ~= moment.height then
    renderer:setSize(width, height)
    session.invalidate()
  end
end

---@param deltaTime? number
local function update(deltaTime)
  local app = session.app
  moment.time = clock.time
  if app and app.isUpdated then
    app.isUpdated = false
  elseif app and deltaTime and (not failedUpdate or failedUpdate ~= app.definition.update) then
    local ok = session.attempt("update", app.update, app, deltaTime, clock.time)
    failedUpdate = not ok and app.definition.update or nil
    if ok then
      session.setProblem("update", nil)
    end
  end
end

---@param shown ms.App
local function drawAsync(shown)
  shown:setSize(moment.width, moment.height)
  pacing:start(outcome)
  shown:draw(session.app)
  if not (outcome.isWaiting or outcome.problem) then
    inspection.paint()
  end
end

---@param now number
local function draw(now)
  local app, shown, isWanted = session.app, session.getShown(), session.wanted.redraw
  session.wanted.redraw = false
  if shown and not shown.isDrawn and (now >= retryAt or isWanted) then
    local ok = session.attempt("draw", drawAsync, shown)
    pacing:stop()
    if ok then
      retryAt = 0
      session.setProblem("draw", nil)
      session.setProblem("program", outcome.problem)
    else
      retryAt, outcome.isWaiting = now + RETRY_PERIOD, false
    end
  end
  if app then
    app.isDrawn = false
  end
end

--- With no memory for a frame, the window is left alone: once Mesa has failed to grow its buffer, it never tries again.
local function present()
  if not C.ms_gpu_flush() then
    io.stderr:write("moonshade: ", native.message(), "\n")
    session.quit(1)
  elseif C.ms_window_width() > 0 and session.attempt("window", renderer.present, renderer) then
    session.setProblem("window", nil)
    tellParts("overlay")
    C.ms_window_swap()
  end
end

---@param now number
local function advance(now)
  -- A run's first frame follows the `update` that it had as a candidate.
  local deltaTime = not (session.app and session.app.isUpdated) and clock.tick(now) or nil
  local lastStep = moment.deltaTime
  moment.isRepeat = (deltaTime or 0) == 0
  profile.beginFrame()
  update(deltaTime)
  -- Feedback that is drawn again must come out the same, also where it reads N.deltaTime.
  moment.deltaTime = moment.isRepeat and lastStep or deltaTime
  tellParts("afterUpdate", deltaTime or 0)
  draw(now)
  profile.endFrame()
  moment.isRepeat = false
end

local nextFrame = 0

--- Returns whether the window had events.
---@return boolean
local function takeInChanges()
  local hadEvents = events.deliver(parts)
  fitFrame()
  nextFrame = reload.poll() and 0 or nextFrame
  return hadEvents
end

--- Handles the files that have changed and draws one frame, now and complete.
function loop.frame()
  takeInChanges()
  while reload.isPending() do
    C.ms_gpu_worker_collect(true)
    reload.poll()
  end
  session.invalidate()
  advance(C.ms_clock())
  moment.isRepeat = true
  while outcome.isWaiting and C.ms_gpu_worker_collect(true) do
    profile.beginFrame()
    draw(C.ms_clock())
    profile.endFrame()
  end
  moment.isRepeat, session.isCompiling = false, false
  present()
  reload.tidy()
end

---@return boolean
local function wantsFrame()
  return (clock.isDue() or session.wanted.redraw or outcome.isWaiting) and not C.ms_window_is_hidden()
end

local function turn()
  local hadEvents, now = takeInChanges(), C.ms_clock()
  local draws = wantsFrame() and now >= nextFrame
  if draws then
    nextFrame = now + shortestFrame()
    advance(now)
  elseif C.ms_window_is_hidden() then
    clock.hold()
  end
  session.isCompiling = reload.isPending() or outcome.isWaiting
  if draws or ((hadEvents or session.wanted.overlay) and not wantsFrame() and not C.ms_window_is_hidden()) then
    session.wanted.overlay = false
    present()
  end
end

local function rest()
  local now = C.ms_clock()
  local wakeAt = wantsFrame() and nextFrame or C.ms_window_width() > 0 and now + IDLE_PERIOD or math.huge
  C.ms_wait(math.min(wakeAt, watcher.nextLook()) - now)
end

--- Runs until the window is closed, or a part calls `session.quit`.
---@param given ms.LoopPart[]
---@param options { file?: string, width: integer, height: integer, samples?: integer } the size is for no window
---@return integer status
function loop.run(given, options)
  parts, offscreenWidth, offscreenHeight = given, options.width, options.height
  reload.setUp(options.file, options.samples)
  while not session.wanted.exitStatus do
    turn()
    tellParts("betweenFrames")
    reload.tidy()
    if not (session.wanted.exitStatus or session.wanted.reload) then
      rest()
    end
  end
  tellParts("close")
  return session.wanted.exitStatus
end

return loop
