-- Feedback that takes several steps in a frame: all that lies between its previous picture and itself runs again.

local errors = require("moonshade.base.errors")

local steps = {}

-- Feedback within feedback multiplies its steps.
local MAX_RUNS = 65536

--- One run of a job, beyond its first in the frame.
---@class ms.ExtraStep
---@field owner ms.History whose step it belongs to
---@field advances? ms.History[] before the job runs

local function writerOf(input)
  return input.writer == nil and input.resource.writer or input.writer
end

--- The job and all that it needs, as a set.
local function ancestorsOf(job, found)
  if job and not found[job] then
    found[job] = true
    ancestorsOf(job.follows, found)
    for i = 1, job.inputCount do
      ancestorsOf(writerOf(job.inputs[i]), found)
    end
  end
  return found
end

local function readsAny(job, loop, histories)
  for i = 1, job.inputCount do
    local input = job.inputs[i]
    local history = input.resource.history
    if loop[writerOf(input) or false] or (history and histories[history] and input.resource == history.previous) then
      return true
    end
  end
  return job.follows and loop[job.follows]
end

--- The jobs that one step changes, as a set, and the histories that they draw, as a list and a set.
local function loopOf(last)
  local own = last.target.history
  local loop, histories, ancestors = { [last] = true }, { own, [own] = true }, ancestorsOf(last, {})
  repeat
    local hasGrown = false
    for job in pairs(ancestors) do
      local member = not loop[job] and readsAny(job, loop, histories) and job
      local history = member and job.target and job.target.history
      if history and not histories[history] then
        histories[history], histories[#histories + 1] = true, history
      end
      -- Jobs that share a target build one picture.
      while member do
        loop[member], member, hasGrown = true, member.follows, true
      end
    end
  until not hasGrown
  return loop, histories
end

local function repeatLoop(jobs, extras, last)
  local loop, histories = loopOf(last)
  local places = {}
  for index, job in ipairs(jobs) do
    places[#places + 1] = loop[job] and index or nil
  end
  if #jobs + #places * (last.steps - 1) > MAX_RUNS then
    errors.raiseAt(last.origin, "with its steps, a frame would draw over %d pictures", MAX_RUNS)
  end
  for _ = 2, last.steps do
    for i, place in ipairs(places) do
      local advances = i == 1 and histories or extras[place] and extras[place].advances
      table.insert(jobs, jobs[place])
      extras[#jobs] = { owner = last.target.history, advances = advances }
    end
  end
end

--- Lists each job as often as it runs.
---@param ordered ms.Job[]
---@return ms.Job[] jobs
---@return table<integer, ms.ExtraStep> extras by index among those
function steps.unroll(ordered)
  local jobs, extras = {}, {}
  for _, job in ipairs(ordered) do
    table.insert(jobs, job)
    if job.steps and job.steps > 1 then
      repeatLoop(jobs, extras, job)
    end
  end
  return jobs, extras
end

return steps
