-- Reading an rtt's pixels back. What keeps no picture between frames is drawn for the occasion.

local Job = require("moonshade.graph.job")
local Resource = require("moonshade.graph.resource")
local moment = require("moonshade.base.moment")
local renderer = require("moonshade.render.renderer")

--- It is its own frame's root as well.
---@class ms.ReadJob: ms.Job, ms.Root
---@field need ms.RttNeed
local ReadJob = Job.kindOf("read")

local NOTHING = Resource.ofTextures("", {})

---@param frame ms.Frame
function ReadJob:discover(frame)
  frame.graph:write(self, NOTHING)
  self.isRoot = true
  frame:provide(self.need, self)
end

function ReadJob:run()
  local resource = self.inputs[1].resource
  self.pixels = (resource.history and resource.history:newest() or resource):ready():read(true)
end

--- The frame is repeated as far as the stage needs, so no feedback advances, and the last render's counts stay.
---@param need ms.RttNeed
---@return number[]
local function draw(need)
  local frame, job = renderer._frame, Job.new(ReadJob, { name = "read", need = need, plans = {} })
  local seen, records, wasRepeat = need.options.lastSeen or {}, frame.records, moment.isRepeat
  if seen.destination and seen.destination ~= renderer._display then
    frame:aim(seen.destination, seen.width, seen.height, moment.camera)
  else
    frame:aim(renderer._display, moment.width, moment.height, moment.camera)
  end
  moment.isRepeat = true
  local ok, problem = pcall(frame.draw, frame, job)
  frame.records, moment.isRepeat = records, wasRepeat
  if not ok then
    error(problem, 0)
  end
  return job.pixels
end

--- Rows from the top.
---@param need ms.RttNeed the stage's, or for feedback that of its previous frame
---@return number[]
return function(need)
  local history = need.histories and need.histories.latest
  local newest = history and history:newest()
  return newest and newest:ready():read(true) or draw(need)
end
