-- Takes a render again as far as the debugger needs it, so that each job's inputs are there to be read. It draws into a
-- display of its own, and leaves every history as it is.

local ffi = require("ffi")
local moment = require("moonshade.base.moment")
local C = require("moonshade.native").C

local replay = {}

local counts, savedCounts = ffi.cast("ms_frame_counts *", C.ms_frame_get_counts()), ffi.new("ms_frame_counts")

--- What is drawn into the display is read only by the surfaces that see what is behind them.
local function isNeeded(job, shown)
  local target = job.target
  if shown[target] then
    return job.view ~= nil and job.view.seesBehind
  elseif target.history then
    return not target.isWritten
  end
  return not job.isCached or job:isOutdated()
end

--- Its textures share no memory, so none is overwritten before it is looked at.
local function run(frame, root, request)
  frame:discover(root)
  root.debugPlans = root.debugPlans or {}
  local plan = frame.graph:compile(root.debugPlans, false)
  frame.plan = plan
  plan:open()
  for index, job in ipairs(plan.jobs) do
    if not plan.extras[index] and isNeeded(job, request.shown) then
      plan:run(index, frame)
    end
  end
  request.result = request.look(plan, frame)
  return false
end

local function perform(frame, root, shown, look)
  local request, wasRepeat = { shown = shown, look = look }, moment.isRepeat
  ffi.copy(savedCounts, counts, ffi.sizeof(savedCounts) --[[@as integer]])
  moment.isRepeat = true
  local ok, problem = pcall(frame.perform, frame, run, root, request)
  moment.isRepeat = wasRepeat
  ffi.copy(counts, savedCounts, ffi.sizeof(savedCounts) --[[@as integer]])
  if not ok then
    error(problem, 0)
  end
  return request.result
end

--- Calls `look(plan)` while the frame is in hand, and gives its result.
---@generic T
---@param frame ms.Frame which has been aimed at the real display, whose passes and feedback it then has
---@param root table
---@param display ms.Display the debugger's
---@param look fun(plan: ms.Plan): T
---@return T
function replay.run(frame, root, display, look)
  display:describe()
  if root.display then
    root.display = display
  else
    root.target = display.picture
  end
  local shown = { [display.picture] = true, [display.direct] = true, [display.light] = true }
  shown[display.maskedLight] = true
  return perform(frame, root, shown, look)
end

--- The same for all that a kernel needs, but not the kernel.
---@param frame ms.Frame
---@param job ms.KernelJob
---@param look fun(plan: ms.Plan, frame: ms.Frame)
function replay.before(frame, job, look)
  perform(frame, job, { [job.output] = true }, look)
end

return replay
