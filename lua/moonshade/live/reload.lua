-- Brings the scene up to date with its files. A new run of the script is a candidate until all its programs are ready.
-- The old scene goes on until then, and for good if the candidate fails.

local app = require("moonshade.live.app")
local builds = require("moonshade.effect.builds")
local clock = require("moonshade.live.clock")
local moment = require("moonshade.base.moment")
local lasting = require("moonshade.base.lasting")
local literals = require("moonshade.nodes.literals")
local perRun = require("moonshade.base.per_run")
local persist = require("moonshade.live.persist")
local renderer = require("moonshade.render.renderer")
local report = require("moonshade.live.report")
local script = require("moonshade.live.script")
local session = require("moonshade.live.session")
local sources = require("moonshade.live.sources")
local surroundings = require("moonshade.live.surroundings")
local watched = require("moonshade.base.watched")
local watcher = require("moonshade.live.watcher")
local C = require("moonshade.native").C

local reload = {}

local pacing = renderer._frame.pacing

---@class ms.Run
---@field app? ms.App once the script has run
---@field before ms.Surroundings those that the script started in
---@field after? ms.Surroundings and those that it left
---@field earlierSources table<string, number> the files of the runs before it
---@field state? ms.LastingRun
---@field kernels? ms.Kernel[] those that the script made, until their programs are linked
---@field renders? table[] what its first frame draws

---@type ms.Run?, ms.Run?
local running, candidate

---@type ms.Surroundings
local pristine

---@type integer?
local forcedSamples

local hasGarbage = false

---@param hook string
local function tellKeepers(hook)
  for _, keeper in ipairs(session.keepers) do
    if keeper[hook] then
      keeper[hook]()
    end
  end
end

--- Mending any file that the run read has it tried again. The files of the scene that goes on are still watched.
---@param run ms.Run
local function drop(run)
  for path, fingerprint in pairs(watched.followed) do
    watched.sources[path] = watched.sources[path] or fingerprint
  end
  watched.followed = nil
  for path in pairs(run.earlierSources) do
    watched.note(path)
  end
  candidate, hasGarbage = nil, true
  tellKeepers("rollback")
end

---@param run ms.Run
local function commit(run)
  surroundings.install(run.after)
  running, candidate, hasGarbage, session.app = run, nil, true, run.app
  run.earlierSources, run.renders, watched.followed = {}, nil, nil
  lasting.commit(run.state)
  watched.sweep()
  tellKeepers("commit")
  session.clearProblems()
  session.invalidate()
end

---@param run ms.Run
local function runScript(run)
  local width, height = renderer:getSize()
  moment.time, moment.deltaTime = clock.time, 0
  renderer.samples = forcedSamples or renderer.samples
  literals.leave()
  watched.note(session.file)
  run.state = lasting.begin(running and running.state)
  run.kernels = {}
  perRun.kernels = run.kernels
  run.app = app.start(sources.open(session.file))
  perRun.kernels = nil
  renderer.samples = forcedSamples or renderer.samples
  run.app:setSize(width, height)
  lasting.noteLoaded(run.state)
end

---@param run ms.Run
local function firstUpdate(run)
  run.kernels = nil
  run.app:update(0, clock.time)
  run.app.isUpdated = true
end

local outcome = { isWaiting = false }

--- A kernel cannot be put off once `update` asks for it, so that waits for the kernels' programs. The script's own
--- `draw` is called only the first time.
---@param run ms.Run
---@return boolean isReady
local function dryRun(run)
  if run.kernels then
    if run.kernels[1] and not renderer:_computing():link(run.kernels) then
      return false
    end
    firstUpdate(run)
  end
  pacing:start(outcome, true)
  if run.renders then
    for _, arguments in ipairs(run.renders) do
      renderer:render(arguments[1], arguments[2], arguments[3])
    end
  else
    run.app:draw()
  end
  run.renders = outcome.renders
  if outcome.problem then
    error(outcome.problem, 0)
  end
  return not outcome.isWaiting
end

--- With no picture to keep moving, the first frame may as well wait for its programs.
---@param run ms.Run
---@return boolean isReady
local function start(run)
  runScript(run)
  if running then
    return dryRun(run)
  end
  firstUpdate(run)
  run.app:draw()
  run.app.isDrawn = true
  return true
end

--- Takes a candidate one step on, in its own surroundings.
---@param run ms.Run
---@param step fun(run: ms.Run): boolean gives whether it is ready
local function advance(run, step)
  local usual, deltaTime, width, height = surroundings.capture(), moment.deltaTime, renderer:getSize()
  surroundings.install(run.after or run.before)
  local ok, isReady = session.attempt("load", step, run)
  pacing:stop()
  run.after = surroundings.capture()
  surroundings.install(usual)
  renderer:setSize(width, height)
  moment.deltaTime = deltaTime -- for the last frame, which is drawn again
  if not ok then
    drop(run)
  elseif isReady then
    commit(run)
  end
end

local function begin()
  if candidate then
    drop(candidate)
  end
  if session.wanted.reset then
    clock.seek(0)
    moment.deltaTime, moment.id = 0, 0
    persist.reset()
    if running then
      lasting.reset(running.state)
    end
    tellKeepers("reset")
  end
  session.wanted.reload, session.wanted.reset = false, false
  if session.file then
    local before = running and surroundings.without(running.after, running.before, pristine) or surroundings.capture()
    ---@diagnostic disable-next-line: missing-fields -- it gets its app when the script has run
    candidate = { before = before, earlierSources = watched.sources }
    watched.sources, watched.followed = {}, {}
    session.setProblem("load", nil)
    tellKeepers("begin")
    advance(candidate, start)
  end
end

--- Textures and GLSL read their files again by themselves.
local function refreshFollowers()
  local problem
  for _, subject in ipairs(watched.outdatedFollowers()) do
    local ok, result = report.protect(session.file or "moonshade", watched.refresh, subject)
    if not ok then
      problem = problem or result
    elseif result == false then
      session.reload()
    end
  end
  builds.outdateEdited()
  hasGarbage = true
  session.setProblem("file", problem)
  session.invalidate()
end

--- Starts to watch, and has the first `poll` run the script.
---@param file? string
---@param samples? integer which holds whatever the script says
function reload.setUp(file, samples)
  table.insert(session.keepers, require("moonshade.live.c_declarations").allowRepeats())
  script.prepare()
  literals.loosen()
  watched.watcher, pacing.isLive = watcher, true
  renderer.samples = samples or renderer.samples
  session.file, forcedSamples, pristine = file, samples, surroundings.capture()
  session.reload()
end

--- Deals with the files that have changed, and with what the background compiler has finished.
---@return boolean hasNews
function reload.poll()
  local hasChanges, before = watcher.poll(), running
  if hasChanges then
    refreshFollowers()
    session.wanted.reload = session.wanted.reload or watched.haveChanged(watched.sources)
  end
  local hasCompiled = C.ms_gpu_worker_collect(false)
  if session.wanted.reload then
    begin()
  elseif candidate and (hasCompiled or not C.ms_gpu_worker_is_busy()) then
    advance(candidate, dryRun)
  end
  return running ~= before or (not candidate and (hasChanges or hasCompiled))
end

--- Whether a candidate is waiting for its programs.
---@return boolean
function reload.isPending()
  return candidate ~= nil
end

--- Frees what the last reload replaced. It takes a moment, so it is left until the new picture is shown.
function reload.tidy()
  if hasGarbage and not candidate then
    hasGarbage = false
    jit.flush() -- compiled code keeps the old script's functions alive
    collectgarbage()
    C.ms_resource_collect()
  end
end

return reload
