-- Runs kernels for a renderer, each as a graph of its own, and keeps their records for the profile.

local Kernel = require("moonshade.compute.kernel")
local KernelJob = require("moonshade.render.jobs.kernel")
local Plan = require("moonshade.graph.plan")
local build = require("moonshade.compute.build")
local kinds = require("moonshade.base.kinds")
local moment = require("moonshade.base.moment")
local C = require("moonshade.native").C

---@class ms.Computing
---@field frame ms.Frame
---@field private before ms.KernelLog the jobs between the last render and the one before it
---@field private since ms.KernelLog those since the last render
local Computing = {}
Computing.__index = Computing

--- The latest jobs' records, in a ring.
---@alias ms.KernelLog { count: integer, [integer]: ms.JobRecord }

local MAX_RECORDS = 1024

---@param frame ms.Frame
---@return ms.Computing
function Computing.new(frame)
  return setmetatable({ frame = frame, before = { count = 0 }, since = { count = 0 } }, Computing)
end

--- A plan writes over its records each time that it runs, so they are copied.
local function keep(log, record)
  local place = log.count % MAX_RECORDS + 1
  local copy = log[place] or {}
  copy.name, copy.kind, copy.reads = record.name, record.kind, record.reads
  copy.width, copy.height, copy.section = record.width, record.height, record.section
  copy.cpuSeconds, copy.drawCalls, copy.triangles = record.cpuSeconds, record.drawCalls, record.triangles
  log[place], log.count = copy, log.count + 1
  return copy
end

local function aim(frame, kernel)
  frame:aim(kernel, moment.width, moment.height, kernel._camera or moment.camera)
end

---@param job ms.KernelJob
local function runInGraph(self, job)
  local frame, rendered = self.frame, self.frame.records
  aim(frame, job.kernel)
  local ok, problem = pcall(frame.draw, frame, job)
  local records = frame.records
  frame.records = rendered
  if not ok then
    error(problem, 0)
  end
  for i = 1, #records - 1 do
    keep(self.since, records[i])
  end
  job.record = records[#records]
end

--- Runs one, whatever the state of the frame loop. The graph is what explains a failure.
---@param kernel ms.Kernel
function Computing:run(kernel)
  local job, start = KernelJob.of(kernel), C.ms_clock()
  local section = job:runAlone(self.frame)
  if section then
    job.record.section, job.record.cpuSeconds = section, C.ms_clock() - start
  else
    runInGraph(self, job)
  end
  local own = keep(self.since, job.record)
  own.name, own.width, own.height = job.name, job.width, job.height
  if section and Plan.observer then
    Plan.observer(job, own, self.frame)
  end
end

local function beginAll(frame, _, kernels)
  for _, kernel in ipairs(kernels) do
    build.begin(kernel, frame.settings.contextNode, true)
  end
end

--- Has the programs that a list lacks linked on both threads. A mistake in any of them is raised before one has run.
local function prepare(self, kernels)
  local unbuilt = 0
  for i = 1, #kernels do
    unbuilt = unbuilt + (Kernel.kind.check(kernels[i], "each of compute's list")._build and 0 or 1)
  end
  if unbuilt > 1 then
    aim(self.frame, kernels[1])
    self.frame:perform(beginAll, nil, kernels)
  end
end

--- Has the kernels' programs linked in the background, and returns whether that is over. A kernel with a mistake is
--- passed over, and raises if it is ever run.
---@param kernels ms.Kernel[]
---@return boolean
function Computing:link(kernels)
  local isOver = true
  for _, kernel in ipairs(kernels) do
    aim(self.frame, kernel)
    if pcall(self.frame.perform, self.frame, beginAll, nil, { kernel }) then
      isOver = isOver and C.ms_program_settle(kernel._build.program.handle, false) ~= C.MS_LINK_PENDING
    end
  end
  return isOver
end

--- Runs a kernel or a list of them. A frame that is drawn again, or in another tile, has had its kernels.
---@param kernels any
function Computing:compute(kernels)
  local isList = type(kernels) == "table" and getmetatable(kernels) == nil
  if not isList then
    Kernel.kind.check(kernels, "compute's argument")
  elseif kernels[1] == nil and next(kernels) then
    kinds.refuse("compute's argument", "a Kernel, or a list of them", kernels)
  else
    prepare(self, kernels)
  end
  if moment.isRepeat or self.frame.tile.repeats then
    return
  elseif not isList then
    self:run(kernels)
    return
  end
  for i = 1, #kernels do
    self:run(kernels[i])
  end
end

---@param keys any
---@param values any
function Computing:sort(keys, values)
  self:compute(require("moonshade.compute.sort").kernelsFor(keys, values))
end

---@param buffer any
function Computing:prefixSum(buffer)
  self:compute(require("moonshade.compute.prefix_sum").kernelsFor(buffer))
end

--- The builds of a kernel and of all that it needs. Nothing runs.
---@param kernel ms.Kernel
---@return ms.Build[]
function Computing:compile(kernel)
  aim(self.frame, kernel)
  return self.frame:compile(KernelJob.of(kernel))
end

--- To be called when a render begins.
function Computing:noteRender()
  self.before, self.since = self.since, self.before
  self.since.count = 0
end

local function append(list, log)
  for i = math.max(log.count - MAX_RECORDS, 0), log.count - 1 do
    list[#list + 1] = log[i % MAX_RECORDS + 1]
  end
  return list
end

--- A render's records, with those of the kernels that ran since it, or else of those that led up to it.
---@param records ms.JobRecord[]
---@return ms.JobRecord[]
function Computing:around(records)
  local list = self.since.count == 0 and append({}, self.before) or {}
  return append(table.move(records, 1, #records, #list + 1, list), self.since)
end

return Computing
