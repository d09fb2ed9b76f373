-- Lets the live loop draw without waiting for the driver's compiler. Otherwise, and always into a render target, a
-- render waits for its programs.

local builds = require("moonshade.effect.builds")
local C = require("moonshade.native").C

---@class ms.Pacing
---@field isLive boolean whether draws are remembered, so that later ones know which programs are ready
---@field private outcome? ms.Outcome
local Pacing = {}
Pacing.__index = Pacing

--- How the renders into the frame went.
---@class ms.Outcome
---@field isWaiting boolean for a program that is on its way
---@field hasGaps? boolean the frame has kept its last picture
---@field problem? string of a program that will never come
---@field renders? table[] in a dry run, the arguments of each

---@return ms.Pacing
function Pacing.new()
  return setmetatable({ isLive = false }, Pacing)
end

--- The renders into the frame from now until `stop` are asynchronous.
---@param into ms.Outcome
---@param isDryRun? boolean they only get their programs ready, and draw nothing
function Pacing:start(into, isDryRun)
  into.isWaiting, into.hasGaps, into.problem = false, false, nil
  into.renders = isDryRun and {} or nil
  self.outcome = into
end

function Pacing:stop()
  self.outcome = nil
end

--- Called with the arguments of each render into the frame.
---@param frame ms.Frame
function Pacing:pace(frame, subject, camera, options)
  local renders = self.outcome and self.outcome.renders
  frame.isAsync, frame.isDryRun = self.outcome ~= nil, renders ~= nil
  -- The last picture has its overlay already.
  frame.isDryRun = frame.isDryRun or frame.isAsync and self.outcome.hasGaps and subject._isTopmost or false
  if renders then
    table.insert(renders, { subject, camera, options })
  end
end

--- Moves on the programs that a job's list waits for.
---@param job ms.Job
---@param frame ms.Frame
function Pacing.warmUp(job, frame)
  local list, outcome = job.list, frame.pacing.outcome --[[@as ms.Outcome]]
  local handle, findings = list.handle, list.findings
  list:prepare(frame)
  for i = 0, findings.waiting_count - 1 do
    builds.settle(builds.byId[C.ms_draw_list_waiting_variant(handle, i)], false)
  end
  if C.ms_draw_list_warm_up(handle, job.target:ready().handle) then
    frame:revise()
    list:prepare(frame)
  end
  for i = 0, findings.waiting_count - 1 do
    local problem = builds.byId[C.ms_draw_list_waiting_variant(handle, i)].problem
    outcome.problem, outcome.isWaiting = outcome.problem or problem, outcome.isWaiting or not problem
  end
  frame.hasGaps = frame.hasGaps or findings.has_gaps
  outcome.hasGaps = outcome.hasGaps or findings.has_gaps
end

return Pacing
