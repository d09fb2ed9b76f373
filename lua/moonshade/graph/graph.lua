-- The jobs of one frame, as they are declared. Declaring the same ones again makes no garbage, and compiles nothing.

local compile = require("moonshade.graph.compile")

---@class ms.Graph
---@field jobs ms.Job[]
---@field count integer
---@field round integer differs each time that it is made
---@field pool ms.Pool
local Graph = {}
Graph.__index = Graph

---@return ms.Graph
function Graph.new()
  return setmetatable({ jobs = {}, count = 0, round = 0, pool = require("moonshade.graph.pool").new() }, Graph)
end

--- Empties it, and lets go of all that its jobs referred to.
function Graph:clear()
  for i = 1, self.count do
    local job = self.jobs[i]
    for index = 1, job.inputCount do
      local input = job.inputs[index]
      input.resource, input.slot, input.writer = nil, nil, nil
    end
    if job.target then
      job.target.writer = nil
    end
    self.jobs[i], job.target, job.follows, job.inputCount = nil, nil, nil, 0
    job.firstAlike, job.nextAlike = nil, nil
  end
  self.count, self.round = 0, self.round + 1
end

--- Returns false if the job is in the graph already.
---@param job ms.Job
---@return boolean
function Graph:add(job)
  if job.round == self.round then
    return false
  end
  self.count = self.count + 1
  self.jobs[self.count], job.round, job.isRoot = job, self.round, false
  return true
end

--- The job draws into the resource, over what any job before it drew there.
---@param job ms.Job
---@param resource ms.Resource
function Graph:write(job, resource)
  self:add(job)
  job.target, job.follows, resource.writer = resource, resource.writer, job
end

local function note(signature, at, value)
  if signature[at] ~= value then
    signature[at], signature.differs = value, true
  end
  return at + 1
end

local function noteResource(signature, at, resource)
  at = note(signature, note(signature, at, resource), resource.layout or false)
  at = note(signature, note(signature, at, resource.width), resource.height)
  return note(signature, at, resource.samples)
end

--- Writes all that a plan depends on over what was written last time, and returns whether anything differs.
local function sign(self, signature, shares)
  signature.differs = false
  local at = note(signature, note(signature, 1, self.count), shares)
  for i = 1, self.count do
    local job = self.jobs[i]
    at = note(signature, note(signature, note(signature, at, job), job.name), job.steps or 1)
    at = note(signature, note(signature, at, job.isRoot), job.follows or false)
    at = note(signature, job.target and noteResource(signature, at, job.target) or at, job.inputCount)
    for index = 1, job.inputCount do
      local input = job.inputs[index]
      at = note(signature, note(signature, at, input.resource), input.writer or input.resource.writer or false)
    end
  end
  while signature[at] ~= nil do
    signature[at], at = nil, at + 1
  end
  return signature.differs
end

--- Whoever draws the same thing frame after frame keeps one of these, which starts as an empty table.
---@alias ms.PlanCache { signature?: table, plan?: ms.Plan }

--- Orders the jobs and gives out memory, unless the cache has a plan for just these jobs.
---@param cache ms.PlanCache
---@param shares boolean whether transient resources may share memory
---@return ms.Plan
function Graph:compile(cache, shares)
  cache.signature = cache.signature or {}
  if sign(self, cache.signature, shares) or not cache.plan then
    local old = cache.plan
    cache.plan = nil
    cache.plan = compile(self, shares)
    if old then
      self.pool:release(old)
    end
  end
  return cache.plan
end

return Graph
