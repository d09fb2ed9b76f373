-- The debugger: renderer:trace, probe and findNaN, and painting over the frame.

local Display = require("moonshade.render.display")
local N = require("moonshade.nodes.core")
local Walk = require("moonshade.render.debug.pixels")
local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local instrument = require("moonshade.render.debug.instrument")
local kinds = require("moonshade.base.kinds")
local moment = require("moonshade.base.moment")
local node = require("moonshade.nodes.node")
local painting = require("moonshade.render.debug.painting")
local reading = require("moonshade.render.debug.reading")
local replay = require("moonshade.render.debug.replay")
local textures = require("moonshade.nodes.textures")
local types = require("moonshade.nodes.types")

---@class ms.Debugger
---@field frame ms.Frame
---@field shown ms.Display
---@field display ms.Display its own, which is never shown
---@field rootFor fun(subject: any, camera: any): ms.Root aims the frame too
---@field renders { subject: any, camera: any }[] that the picture shows, the last first
local Debugger = {}
Debugger.__index = Debugger

local LOGGER = instrument.new("log")

local function plainLogger()
  return LOGGER
end

--- The job and the object that each traced value came from.
local sources = setmetatable({}, { __mode = "k" })

---@param frame ms.Frame
---@param shown ms.Display
---@param rootFor fun(subject: any, camera: any): ms.Root
---@return ms.Debugger
function Debugger.new(frame, shown, rootFor)
  local display = Display.new(shown.settings, shown.tile)
  return setmetatable({ frame = frame, shown = shown, display = display, rootFor = rootFor }, Debugger)
end

--- The debugger for one call.
---@param renders table[]
---@return ms.Debugger
function Debugger:lookingAt(renders)
  return setmetatable({ renders = renders }, { __index = self })
end

--- Takes each render again until `look` finds something.
---@param look fun(plan: ms.Plan): any
---@return any
function Debugger:search(look)
  if self.shown.tile.isOn then
    errors.raise("the frame cannot be traced while it is drawn in tiles")
  elseif #self.renders == 0 then
    errors.raise("there is no frame to look at: render a scene or a node first, and keep hold of it")
  end
  for _, render in ipairs(self.renders) do
    local root = self.rootFor(render.subject, render.camera)
    self.frame.camera = render.camera
    local found = replay.run(self.frame, root, self.display, look)
    if found then
      return found
    end
  end
end

local function pixelOf(x, y, label)
  x, y = kinds.number.check(x, label .. "'s x"), kinds.number.check(y, label .. "'s y")
  if not (x >= 0 and y >= 0 and x < moment.width and y < moment.height) then
    local problem = "there is no pixel (%.14g, %.14g) in a frame of %dx%d, counted from 0"
    errors.raise(problem, x, y, moment.width, moment.height)
  end
  return { math.floor(x), moment.height - 1 - math.floor(y) }
end

--- The first trace at the pixel, with the walk that found it.
---@return ms.Trace?
---@return ms.PixelWalk
local function walkFrom(self, pixel, loggerFor)
  local walk
  local trace = self:search(function(plan)
    walk = Walk.new(self.frame, plan, loggerFor)
    return walk:picture(self.display.picture.writer or self.display.direct.writer, pixel)[1]
  end)
  return trace, walk
end

local function traceKernel(self, kernel, index)
  return require("moonshade.render.debug.kernels").trace(kernel, index, function(job, look)
    self.frame:aim(kernel, moment.width, moment.height, kernel._camera or moment.camera)
    replay.before(self.frame, job, look)
  end)
end

---@param x any
---@param y any
---@return ms.Trace?
function Debugger:trace(x, y)
  if class.of(x) and x.isKernel then
    return traceKernel(self, x, y)
  end
  local trace, walk = walkFrom(self, pixelOf(x, y, "trace"), plainLogger)
  for each, job in pairs(walk.jobs) do
    local source = { job = job, object = each.object }
    for _, entry in ipairs(each.values) do
      sources[entry] = source
    end
  end
  return trace
end

--- The traces under a pixel, the nearest to the frame first.
local function listed(trace, list)
  if trace and not list[trace] then
    list[trace], list[#list + 1] = true, trace
    for _, pass in ipairs(trace.passes) do
      listed(pass, list)
    end
    listed(trace.behind, list)
  end
  return list
end

local function samplesStage(root, seen)
  local lookup = textures.lookupOf(root)
  local found = lookup and lookup.image.isTopDown and lookup.image.measure ~= nil
  for _, input in ipairs(root._inputs) do
    if not (found or seen[input]) then
      seen[input] = true
      found = samplesStage(input, seen)
    end
  end
  return found
end

--- For a node that no shader at the pixel computes. One that samples a pass is computed as an output would be, and any
--- other on the first surface there.
local function evaluate(self, probed, pixel, traces, jobs)
  local chosen = traces[1]
  for i = #traces, 1, -1 do
    chosen = traces[i].object and traces[i] or chosen
  end
  local job = jobs[chosen]
  if samplesStage(probed, {}) then
    probed._stage = probed._stage or N.vec4(N.float(types.byName[probed.type].isMatrix and probed:element(0) or probed))
    self.renders, job = { { subject = probed._stage, camera = self.renders[1].camera } }, nil
  elseif not chosen then
    return nil
  end
  probed._logger = probed._logger or instrument.new("log", probed)
  local first, walk = walkFrom(self, pixel, function(each)
    return (each == job or not job and each.isRoot) and probed._logger or LOGGER
  end)
  for _, trace in ipairs(listed(first, {})) do
    if walk.findings[trace].probed then
      return reading.valueOf(walk.findings[trace].probed)
    end
  end
end

local function valueIn(traces, probed)
  for _, trace in ipairs(traces) do
    for i = #trace.values, 1, -1 do
      if trace.values[i].node == probed then
        return trace.values[i].value
      end
    end
  end
end

---@param probed any
---@param x any
---@param y any
---@return any ... a number for each component
function Debugger:probe(probed, x, y)
  if not (node.is(probed) and types.byName[probed.type]) then
    kinds.refuse("what is probed", "a node of a scalar, a vector or a matrix", probed)
  elseif probed._isVariable and probed._scope then
    errors.raise("a variable has many values: probe a node that reads it, or see them all with trace")
  end
  local pixel = pixelOf(x, y, "probe")
  local first, walk = walkFrom(self, pixel, plainLogger)
  local traces = listed(first, {})
  local value = valueIn(traces, probed)
  if value == nil and not probed._scope then
    value = evaluate(self, probed, pixel, traces, walk.jobs)
  end
  local numbers = type(value) == "table" and value or { value }
  for i, component in ipairs(numbers) do
    numbers[i] = component == true and 1 or component or 0
  end
  return unpack(numbers)
end

--- Calls `look(job)` for each job that draws a script's graphs, in the frame's order, until it finds something.
local function eachJob(self, plan, look)
  local lasts, found = {}, nil
  for _, job in ipairs(plan.jobs) do
    lasts[job.list or job] = job
  end
  for index, job in ipairs(plan.jobs) do
    if not found and not plan.extras[index] and lasts[job.list] == job and Walk.isScripts(job) then
      plan:withInputs(job, function()
        found = look(job)
      end, self.frame)
    end
  end
  return found
end

--- The first marked pixel from the top-left that has marks all around it, so that it is easy to hit; else the first.
local function firstMark(redraw)
  local bytes, width, height, first = redraw:read(), redraw.target.width, redraw.target.height, nil
  for y = height - 1, 0, -1 do
    for x = 0, width - 1 do
      local at = (y * width + x) * 4
      if bytes[at] > 127 then
        local isInside = x > 0 and y > 0 and x < width - 1 and y < height - 1
        if isInside and math.min(bytes[at - 4], bytes[at + 4], bytes[at - width * 4], bytes[at + width * 4]) > 127 then
          return { x, y }
        end
        first = first or { x, y }
      end
    end
  end
  return first
end

---@return table?
function Debugger:findNaN()
  return self:search(function(plan)
    local found = eachJob(self, plan, function(job)
      local pixel = firstMark(painting.markFaults(job, self.frame))
      return pixel and { job = job, pixel = pixel }
    end)
    if not found then
      return nil
    end
    local job, pixel = found.job, found.pixel
    local result = { pass = job.name, x = math.floor((pixel[1] + 0.5) / job.target.width * moment.width) }
    result.y = moment.height - 1 - math.floor((pixel[2] + 0.5) / job.target.height * moment.height)
    for _, layer in ipairs(Walk.new(self.frame, plan, plainLogger):layersOf(job, pixel)) do
      local fault = layer.findings.fault
      if fault and not result.line then
        result.object, result.file, result.line = layer.trace.object, fault.file, fault.line
      end
    end
    return result
  end)
end

--- Paints magenta over the frame wherever a shader makes a NaN or an infinity.
function Debugger:paintNaNs()
  self:search(function(plan)
    eachJob(self, plan, function(job)
      if not (job.view and (job.view.mirrors or job.view.isCapture)) then
        painting.layOver(painting.markFaults(job, self.frame), self.shown, true)
      end
    end)
  end)
end

--- Paints a node over the frame, in place: a value of a trace, or any node on an object.
---@param wanted ms.TracedValue|ms.Painted
---@return boolean isShown
function Debugger:paint(wanted)
  local source = sources[wanted] or { object = wanted.object }
  local painted = { node = wanted.node, object = source.object, stage = wanted.stage, run = wanted.run }
  return wanted.node ~= nil
    and self:search(function(plan)
        return eachJob(self, plan, function(job)
          local isAside = job.view and (job.view.mirrors or job.view.isCapture)
          local suits = job == source.job or not source.job and job.kind == "scene" and not isAside
          local redraw = suits and painting.drawNode(job, self.frame, painted)
          if redraw then
            painting.layOver(redraw, self.shown, false)
          end
          return redraw
        end)
      end)
      ~= nil
end

return Debugger
