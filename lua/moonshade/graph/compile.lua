-- From a graph to a plan: drops the jobs that nothing reads, orders the rest, and shares out memory.

local Plan = require("moonshade.graph.plan")
local Pool = require("moonshade.graph.pool")
local errors = require("moonshade.base.errors")
local steps = require("moonshade.graph.steps")

---@param path ms.Job[] each reads what the next writes
---@param again ms.Job
local function refuseCircle(path, again)
  local names, origin = {}, nil
  for i = #path, 1, -1 do
    local name = ('"%s"'):format(path[i].name)
    if name ~= names[1] then
      table.insert(names, 1, name)
    end
    origin = path[i].origin or origin
    if path[i] == again then
      break
    end
  end
  errors.raiseAt(
    origin or errors.origin(),
    "a pass samples what it is drawing: %s needs %s (use its getPreviousTextureNode() to break the circle)",
    table.concat(names, " needs "),
    #names > 1 and names[1] or "itself"
  )
end

--- The jobs that the roots need, each after all that it needs.
local function order(graph)
  local ordered, states, path = {}, {}, {}
  local function visit(job)
    if not job or states[job] == "done" then
      return
    elseif states[job] then
      refuseCircle(path, job)
    end
    states[job], path[#path + 1] = "begun", job
    visit(job.follows)
    for i = 1, job.inputCount do
      local input = job.inputs[i]
      visit(input.writer == nil and input.resource.writer or input.writer)
    end
    states[job], path[#path], ordered[#ordered + 1] = "done", nil, job
  end
  for i = 1, graph.count do
    visit(graph.jobs[i].isRoot and graph.jobs[i])
  end
  return ordered
end

local function resourcesOf(job)
  local resources = { job.target }
  for i = 1, job.inputCount do
    resources[i + 1] = job.inputs[i].resource
  end
  return resources
end

--- A transient resource takes the first framebuffer of its kind whose last reader has run.
local function shareMemory(plan, pool)
  local lastUses, busyUntil, isPlaced = {}, {}, {}
  for index, job in ipairs(plan.jobs) do
    for _, resource in ipairs(resourcesOf(job)) do
      lastUses[resource] = index
    end
  end
  for index, job in ipairs(plan.jobs) do
    local resource = job.target
    if resource.life == "transient" and not isPlaced[resource] then
      local key, place = Pool.keyOf(resource), 1
      busyUntil[key] = busyUntil[key] or {}
      while (busyUntil[key][place] or 0) >= index do
        place = place + 1
      end
      busyUntil[key][place], isPlaced[resource] = lastUses[resource], true
      table.insert(plan.transients, resource)
      table.insert(plan.framebuffers, pool and pool:take(resource, place, plan) or false)
    end
  end
end

---@return ms.JobRecord
local function recordOf(job)
  local reads = {}
  for i = 1, job.inputCount do
    local name = job.inputs[i].resource.name
    reads[#reads + 1], reads[name] = not reads[name] and name ~= "" and name or nil, true
  end
  local target = job.target
  return { name = job.name, kind = job.kind, width = target.width, height = target.height, reads = { unpack(reads) } }
end

---@param graph ms.Graph
---@param shares boolean whether transient resources may share memory
---@return ms.Plan
return function(graph, shares)
  local plan, isListed = Plan.new(steps.unroll(order(graph))), {}
  shareMemory(plan, shares and graph.pool)
  for index, job in ipairs(plan.jobs) do
    plan.records[index] = recordOf(job)
    for _, resource in ipairs(resourcesOf(job)) do
      if resource.history and not isListed[resource.history] then
        isListed[resource.history] = true
        table.insert(plan.histories, resource.history)
      end
    end
  end
  return plan
end
