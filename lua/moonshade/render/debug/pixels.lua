-- Follows one pixel back through a frame's jobs: from each shader to the places at which it sampled other pictures.

local Redraw = require("moonshade.render.debug.redraw")
local sites = require("moonshade.nodes.sites")
local surfaces = require("moonshade.render.debug.surfaces")

--- One walk. It visits each picture once, at the first place that leads there.
---@class ms.PixelWalk
---@field frame ms.Frame
---@field plan ms.Plan
---@field loggerFor fun(job: ms.Job): function
---@field visited table<ms.Job, ms.Trace[]>
---@field findings table<ms.Trace, ms.Findings>
---@field jobs table<ms.Trace, ms.Job>
local Walk = {}
Walk.__index = Walk

---@param frame ms.Frame
---@param plan ms.Plan
---@param loggerFor fun(job: ms.Job): function
---@return ms.PixelWalk
function Walk.new(frame, plan, loggerFor)
  return setmetatable(
    { frame = frame, plan = plan, loggerFor = loggerFor, visited = {}, findings = {}, jobs = {} },
    Walk
  )
end

local function hasSite(root)
  local pending, seen = { root }, {}
  while #pending > 0 do
    local each = table.remove(pending)
    if sites.of(each) then
      return true
    end
    for _, input in ipairs(each._inputs) do
      pending[#pending + 1], seen[input] = not seen[input] and input or nil, true
    end
  end
  return false
end

--- Whether a job draws anything that a script made. The runtime's own stages, such as those of a blur, do not.
---@param job ms.Job
---@return boolean
function Walk.isScripts(job)
  if not Redraw.suits(job) then
    return false
  elseif job.kind == "background" then
    return job.source.isNode == true
  elseif job.kind == "node" and job.isScripts == nil then
    job.isScripts = job.isRoot and not job.list.root.material._isInternal
      or hasSite(job.list.root.material.fragmentNode)
  end
  return job.kind == "scene" or job.isScripts
end

local function writerOf(input)
  return input.writer == nil and input.resource.writer or input.writer
end

local function pixelAt(resource, u, v)
  local function along(share, size)
    return share == share and math.max(math.min(math.floor(share * size), size - 1), 0) or 0
  end
  return { along(u, resource.width), along(v, resource.height) }
end

local function append(list, traces)
  for _, trace in ipairs(traces) do
    list[#list + 1], list[trace] = not list[trace] and trace or nil, true
  end
  return list
end

--- The traces of a job's inputs. Of several samples of one, the nearest to the pixel's own place is followed. With no
--- samples, every input is followed at that place.
---@param samples? ms.Note[]
---@return ms.Trace[]
function Walk:inputsOf(job, pixel, samples)
  local traces, u, v = {}, (pixel[1] + 0.5) / job.target.width, (pixel[2] + 0.5) / job.target.height
  for i = 1, job.inputCount do
    local input, nearest, least = job.inputs[i], not samples and { u, v }, math.huge
    local resource = input.resource
    for _, note in ipairs(samples or {}) do
      local at = note.tap.own.base == "float" and note
        or { (note[1] + 0.5) / resource.width, (note[2] + 0.5) / resource.height }
      local distance = (at[1] - u) ^ 2 + (at[2] - v) ^ 2
      if note.tap.slot == input.slot and (not nearest or distance < least) then
        nearest, least = at, distance
      end
    end
    if nearest and input.slot then
      append(traces, self:picture(writerOf(input), pixelAt(resource, nearest[1], nearest[2])))
    end
  end
  return { unpack(traces) }
end

--- The layers of one job at the pixel.
---@param job ms.Job
---@param pixel integer[]
---@return table
function Walk:layersOf(job, pixel)
  local layers
  self.plan:withInputs(job, function()
    layers = surfaces.at(job, self.frame, pixel, self.loggerFor(job))
  end, self.frame)
  for _, layer in ipairs(layers) do
    self.findings[layer.trace], self.jobs[layer.trace] = layer.findings, job
  end
  return layers
end

local function covers(job, pixel)
  local viewport = job.view and job.view.viewpoint.viewport or job.seenFrom and job.seenFrom.viewport
  local x, y = viewport and pixel[1] - viewport[0], viewport and pixel[2] - viewport[1]
  return not viewport or (x >= 0 and y >= 0 and x < viewport[2] and y < viewport[3])
end

--- What a picture shows at a pixel: one trace, or for a stage of the runtime's those of what it was made from.
---@param last ms.Job|false|nil the last job that drew into it
---@param pixel integer[] from the bottom-left
---@return ms.Trace[]
function Walk:picture(last, pixel)
  if not last or self.visited[last] then
    return last and self.visited[last] or {}
  end
  local traces, job, isDrawn, nearer = {}, last, {}, nil
  self.visited[last] = traces
  while job do
    -- A view may be drawn in phases, of which the last has the inputs of all.
    if job.list and not isDrawn[job.list] and covers(job, pixel) then
      isDrawn[job.list] = true
      if Walk.isScripts(job) then
        local layers = self:layersOf(job, pixel)
        for _, layer in ipairs(layers) do
          layer.trace.passes = self:inputsOf(job, pixel, layer.findings.samples)
          if nearer then
            nearer.behind = layer.trace
          end
          traces[1], nearer = traces[1] or layer.trace, layer.trace
        end
        if not layers.seesThrough then
          return traces
        end
      elseif job.kind == "node" and not nearer then
        self.visited[last] = self:inputsOf(job, pixel)
        return self.visited[last]
      end
    end
    job = job.follows
  end
  return traces
end

return Walk
