-- One render: discovering its jobs, compiling them into a plan, and running that.

local DrawList = require("moonshade.render.draw_list")
local Graph = require("moonshade.graph.graph")
local Texture = require("moonshade.resources.texture")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local gpu = require("moonshade.resources.gpu")
local moment = require("moonshade.base.moment")
local pixelRatio = require("moonshade.base.pixel_ratio")
local polling = require("moonshade.base.polling")
local programs = require("moonshade.effect.programs")
local watch = require("moonshade.effect.watch")
local C = require("moonshade.native").C

--- A renderer has one, which it uses again for each render.
---@class ms.Frame
---@field settings ms.Settings
---@field pacing ms.Pacing
---@field tile ms.Tile
---@field moment table the time and the mouse
---@field graph ms.Graph
---@field number integer differs from render to render
---@field destination table what is drawn into. Passes and feedback keep their state by it.
---@field width integer that passes follow
---@field height integer
---@field wholeHeight integer of the destination, which passes may be too small for
---@field pixelRatio number
---@field continues? boolean the next render counts as a part of the one before
---@field camera? ms.Camera what camera nodes mean outside a scene
---@field isAsync boolean whether it draws with the programs that are ready, and waits for none
---@field isDryRun boolean whether it only gets its programs ready
---@field isTiled boolean whether it is one tile of a larger picture
---@field isWaiting boolean whether a list waits for a program
---@field hasGaps boolean whether the picture would lack something that the last one had
---@field found? table the builds so far, as a list and a set, while all that a scene can need is being built
---@field revision integer grows with whatever may outdate a prepared list
---@field records ms.JobRecord[] of the last render
---@field private joinedRecords ms.JobRecord[]
---@field plan? ms.Plan
---@field private queues { count: integer, [integer]: table }[]
local Frame = {}
Frame.__index = Frame

--- What a script asked to have drawn. It declares the first jobs, which bring in the others.
---@class ms.Root
---@field discover fun(self: ms.Root, frame: ms.Frame)
---@field keepsFrame? boolean it only adds to what is there
---@field clear? ms.Clearing
---@field finish? fun(self: ms.Root, frame: ms.Frame, hasDrawn: boolean)
---@field plans ms.PlanCache

---@param parts { settings: ms.Settings, pacing: ms.Pacing, tile: ms.Tile }
---@return ms.Frame
function Frame.new(parts)
  local self = setmetatable(parts, Frame) --[[@as ms.Frame]]
  self.graph, self.moment, self.number, self.revision = Graph.new(), moment, 0, 0
  self.records, self.joinedRecords, self.queues = {}, {}, { { count = 0 }, { count = 0 } }
  return self
end

--- Says where the next render goes. It waits for its programs, unless the pacing then says otherwise.
---@param destination table
---@param width integer
---@param height integer
---@param camera? ms.Camera
function Frame:aim(destination, width, height, camera)
  if programs.isBuilding then
    errors.raise("the renderer cannot be used from a callback that it is running")
  end
  self.destination, self.width, self.height, self.camera = destination, width, height, camera
  self.isAsync, self.isDryRun, self.isTiled = false, false, false
  self.wholeHeight, self.pixelRatio = height, pixelRatio.get()
end

--- Has the jobs discovered once more, and every list prepared again before it is drawn.
function Frame:revise()
  self.revision = self.revision + 1
end

--- Has `item:discover(frame)` called later. Those that are `last` come after all others, when most is known of what is
--- read from them.
---@param item table
---@param isLast? boolean
function Frame:defer(item, isLast)
  local queue = self.queues[isLast and 2 or 1]
  queue.count = queue.count + 1
  queue[queue.count] = item
end

local providers = setmetatable({}, {
  __index = function(known, kind)
    known[kind] = require("moonshade.render.jobs." .. kind).provide
    return known[kind]
  end,
})

--- The module of render/jobs that is named for the need's kind declares whatever jobs it takes.
---@param need ms.Need
---@param reader ms.Job
---@return ms.Resource? provided by some kinds
function Frame:provide(need, reader)
  return providers[need.kind](need, self, reader)
end

--- Any material may be given a texture that the renderer keeps up to date, so no build lists those.
---@param list ms.DrawList
---@param reader ms.Job
function Frame:provideLiveTextures(list, reader)
  for texture in pairs(Texture.live) do
    if list:isCurrent(self) and C.ms_draw_list_samples(list.handle, texture._handle) then
      self:provide(texture._need, reader)
    end
  end
end

---@param build ms.Build
function Frame:noteBuild(build)
  local found = self.found
  if found and not found[build] then
    found[build], found[#found + 1] = true, build
  end
end

local function drainQueues(self)
  local first, last, taken, takenLast = self.queues[1], self.queues[2], 0, 0
  while taken < first.count or takenLast < last.count do
    if taken < first.count then
      taken = taken + 1
      first[taken]:discover(self)
    else
      takenLast = takenLast + 1
      last[takenLast]:discover(self)
    end
  end
end

local function clear(self)
  for _, queue in ipairs(self.queues) do
    for i = 1, queue.count do
      queue[i] = nil
    end
    queue.count = 0
  end
  self.graph:clear()
end

--- Building runs callbacks, which may change what was found before. So it goes on until a round builds nothing.
---@param self ms.Frame
---@param root ms.Root
local function discover(self, root)
  for _ = 1, DrawList.MAX_ROUNDS do
    local revision = self.revision
    clear(self)
    self.isWaiting = false
    root:discover(self)
    drainQueues(self)
    if self.revision == revision then
      return
    end
  end
  errors.raise(DrawList.UNSETTLED)
end

Frame.discover = discover

--- A cached job has to run first, since the textures that it makes are a part of other jobs' pipelines.
local function warmUp(self, plan)
  for index, job in ipairs(plan.jobs) do
    if job.isCached then
      plan:run(index, self)
    elseif job.list and job.list.findings.waiting_count > 0 then
      plan:withInputs(job, self.pacing.warmUp, self)
    end
  end
end

local function isDue(self, job)
  if job.isCached then
    return job:isOutdated()
  end
  return not self.isTiled or self.tile:claim(job, self.number)
end

---@param self ms.Frame
---@param root ms.Root
---@return boolean hasDrawn
local function render(self, root)
  discover(self, root)
  gpu.info() -- a frame with nothing in it has not started the GPU
  -- What a later tile leaves undrawn must still be there.
  local plan = self.graph:compile(root.plans, not self.isTiled)
  self.plan, self.records, self.hasGaps = plan, plan.records, false
  plan:open()
  if self.isWaiting or self.isDryRun then
    warmUp(self, plan)
  end
  if self.isDryRun or self.hasGaps then
    return false
  end
  local isRepeat = moment.isRepeat or self.tile.repeats ~= nil
  plan:beginHistories(isRepeat)
  for index, job in ipairs(plan.jobs) do
    if plan:reach(index, isRepeat) and isDue(self, job) then
      plan:run(index, self)
    end
  end
  return true
end

--- What is hidden is built too, but cannot close a circle. So the graph that is checked is that of a real render.
local function compile(self, root, found)
  self.found = found
  discover(self, root)
  self.found = nil
  discover(self, root)
  self.graph:compile({}, false)
  return false
end

-- There are no complaints otherwise, and asking for one allocates.
local DRIVER_IS_WATCHED = os.getenv("MOONSHADE_GL_DEBUG") ~= nil

--- Runs `work(self, root, argument)`, during which no other frame may begin.
---@param work fun(self: ms.Frame, root: any, argument: any): boolean? returns whether it has drawn
---@param root any
function Frame:perform(work, root, argument)
  self.number = self.number + 1
  polling.run()
  watch.poll()
  programs.isBuilding = true
  local ok, result = pcall(work, self, root, argument)
  if self.plan then
    self.plan:close()
  end
  clear(self)
  if root and root.finish then
    root:finish(self, ok and result)
  end
  programs.isBuilding, self.plan, self.found, self.destination, self.camera = false, nil, nil, nil, nil
  programs.keepWithinCapacity()
  local complaint = DRIVER_IS_WATCHED and C.ms_gpu_take_complaint() or nil
  if not ok then
    error(result, 0)
  elseif complaint ~= nil then
    errors.raise("OpenGL: %s", ffi.string(complaint))
  end
end

--- Draws, and adds to the counts of the last render.
---@param root ms.Root
function Frame:draw(root)
  self:perform(render, root)
end

---@param root ms.Root
function Frame:render(root)
  if not self.continues then
    C.ms_frame_begin()
    self:draw(root)
    return
  end
  local joined, earlier = self.joinedRecords, self.records
  local count = #earlier
  self.continues = false
  self:draw(root)
  for i = 1, math.max(count + #self.records, #joined) do
    joined[i] = i <= count and earlier[i] or self.records[i - count]
  end
  self.records = joined
end

--- Builds all that a render could need, and checks its graph. Nothing is drawn.
---@param root ms.Root
---@return ms.Build[]
function Frame:compile(root)
  local found = {}
  self:perform(compile, root, found)
  return found
end

return Frame
