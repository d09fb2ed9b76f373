-- A compiled graph: its jobs in order, and where their transient resources live. It runs them, and times each.

local native = require("moonshade.native")
local C = native.C

---@class ms.Plan
---@field jobs ms.Job[]
---@field extras table<integer, ms.ExtraStep> by index, for the jobs that are listed more than once
---@field records ms.JobRecord[] one for each job
---@field transients ms.Resource[]
---@field framebuffers (ms.Framebuffer|false)[] of each of those; false where it has its own
---@field histories ms.History[]
---@field observer? fun(job: ms.Job, record: ms.JobRecord, frame: any) of the class: hears of each job that has run
---@field private inHand? ms.Job
---@field private isTiming? boolean
local Plan = {}
Plan.__index = Plan

--- A job as a profile shows it. It refers to nothing, so that a profile keeps no scene alive.
---@class ms.JobRecord
---@field name string
---@field kind string
---@field width integer
---@field height integer
---@field reads string[]
---@field section? integer|false the GPU's; false if it did not run
---@field cpuSeconds? number
---@field drawCalls? integer
---@field triangles? integer

local counts = C.ms_frame_get_counts()

---@param jobs ms.Job[]
---@param extras table<integer, ms.ExtraStep>
---@return ms.Plan
function Plan.new(jobs, extras)
  local self = { jobs = jobs, extras = extras, records = {}, transients = {}, framebuffers = {}, histories = {} }
  return setmetatable(self, Plan)
end

--- Gives the transient resources their memory, until `close`.
function Plan:open()
  for i, resource in ipairs(self.transients) do
    resource.framebuffer = self.framebuffers[i]
    if not resource.framebuffer then
      resource:takeOwn()
    end
  end
  for _, record in ipairs(self.records) do
    record.section = false
  end
end

--- Also tidies up after a job that raised.
function Plan:close()
  if self.inHand then
    C.ms_render_pass_end()
    self.inHand:supply(false)
  end
  if self.isTiming then
    C.ms_gpu_end_section()
  end
  self.inHand, self.isTiming = nil, false
  for _, resource in ipairs(self.transients) do
    resource.framebuffer = nil
  end
end

---@param isRepeat boolean the last step is drawn again
function Plan:beginHistories(isRepeat)
  for _, history in ipairs(self.histories) do
    history:begin(isRepeat)
  end
end

--- Moves feedback on if the job with this index begins a further step. Returns false if the job is not to run.
---@param index integer
---@param isRepeat boolean
---@return boolean
function Plan:reach(index, isRepeat)
  local extra = self.extras[index]
  if extra and isRepeat and not extra.owner.isNew then
    return false
  end
  for i = 1, extra and extra.advances and #extra.advances or 0 do
    extra.advances[i]:advance()
  end
  return true
end

--- Calls `action(job, frame)` while the job's inputs are where its programs find them.
---@param job ms.Job
---@param action fun(job: ms.Job, frame: any)
function Plan:withInputs(job, action, frame)
  self.inHand = job
  job:supply(true)
  action(job, frame)
  job:supply(false)
  self.inHand = nil
end

--- Runs the job with this index.
---@param index integer
function Plan:run(index, frame)
  local job, record, start = self.jobs[index], self.records[index], C.ms_clock()
  local drawCalls, triangles = counts.all_draw_calls, counts.all_triangles
  record.section, self.isTiming = C.ms_gpu_begin_section(job.name), true
  self:withInputs(job, job.run, frame)
  local target = job.target
  if target.layout and target.layout.hasMipmaps then
    C.ms_texture_touch(target:texture(1)._handle)
  end
  C.ms_gpu_end_section()
  target.isWritten, self.isTiming = true, false
  record.drawCalls, record.triangles = counts.all_draw_calls - drawCalls, counts.all_triangles - triangles
  record.cpuSeconds = C.ms_clock() - start
  if Plan.observer then
    Plan.observer(job, record, frame)
  end
end

--- The jobs that ran, as renderer:profile() gives them.
---@param records ms.JobRecord[]
---@param waits boolean for the GPU; without, a job that it has not finished has no gpuMs
---@return table[]
function Plan.profile(records, waits)
  local profile = {}
  for _, record in ipairs(records) do
    if record.section then
      local gpuSeconds = C.ms_gpu_section_seconds(record.section, waits)
      profile[#profile + 1] = {
        name = record.name,
        kind = record.kind,
        width = record.width,
        height = record.height,
        reads = { unpack(record.reads) },
        drawCalls = record.drawCalls,
        cpuMs = record.cpuSeconds * 1000,
        gpuMs = gpuSeconds >= 0 and gpuSeconds * 1000 or nil,
      }
    end
  end
  return profile
end

return Plan
