-- Counts the frames that a temporal stage has blended for each destination, and jitters the pass that it reads.

local N = require("moonshade.nodes.core")
local primitives = require("moonshade.nodes.primitives")

---@class ms.Sequence: ms.Need
---@field measure ms.Measure of the stage
---@field pass? ms.ScenePass that is jittered
---@field share ms.Node of this frame in the mean of all so far
---@field isSettling ms.Node bool: nothing has changed since the last render
---@field offset ms.Node vec3 from 0 to 1, which fills its cube evenly as frames go by
---@field private uniforms { state: ms.Node, offset: ms.Node }
---@field private counts table<table, table> by destination
local Sequence = {}

-- The steps of Roberts's sequences in two and three dimensions: the inverse powers of the roots of x^(d+1) = x + 1.
local SQUARE, CUBE = 1.324717957244746, 1.220744084605759

---@param measure ms.Measure
---@param pass? ms.ScenePass
---@return ms.Sequence
function Sequence.new(measure, pass)
  local self = { kind = "sequence", measure = measure, pass = pass, counts = setmetatable({}, { __mode = "k" }) }
  self.uniforms = { state = N.uniform({ 1, 0 }), offset = N.uniform({ 0, 0, 0 }) }
  local function provided(uniform)
    return primitives.late(uniform.type, function(builder)
      builder:need(self)
      return uniform
    end)
  end
  local state = provided(self.uniforms.state)
  self.share, self.isSettling, self.offset = state.x, state.y:greaterThan(0), provided(self.uniforms.offset)
  return self
end

--- A paused frame and a later tile draw the last step again.
local function count(self, frame)
  local own, moment = self.counts[frame.destination] or { index = -1, frames = 0 }, frame.moment
  local width, height = self.measure(frame)
  self.counts[frame.destination] = own
  if own.width ~= width or own.height ~= height then
    own.width, own.height, own.frames = width, height, 0
  end
  local isNew = own.frames == 0 or moment.settling or not (moment.isRepeat or frame.tile.repeats)
  if isNew and own.number ~= frame.number and not (frame.isDryRun or frame.found) then
    own.number, own.index, own.frames = frame.number, own.index + 1, moment.settling or own.frames + 1
  end
  return math.max(own.index, 0), math.max(own.frames, 1)
end

local function jitter(pass, frame, index)
  local drawing = pass.drawings[frame.destination]
  if pass.jitteredIn ~= frame.number and drawing and drawing.round == frame.graph.round and drawing.isDiscovered then
    frame:revise()
  end
  pass.jitter, pass.jitteredIn = pass.jitter or {}, frame.number
  for axis = 1, 2 do
    pass.jitter[axis] = (0.5 + index / SQUARE ^ axis) % 1 - 0.5
  end
end

local state, offset = {}, {}

--- Where an export averages whole renders, the stage leaves the jitter and the blending to that.
---@param self ms.Sequence
---@param frame ms.Frame
---@param reader ms.Job
function Sequence.provide(self, frame, reader)
  local moment, index, frames = frame.moment, count(self, frame)
  if moment.sample then
    index, frames = moment.sample.index, 1
  elseif self.pass then
    jitter(self.pass, frame, index)
  end
  for axis = 1, 3 do
    offset[axis] = index / CUBE ^ axis % 1
  end
  state[1], state[2] = 1 / frames, moment.settling and 1 or 0
  self.uniforms.state.value, self.uniforms.offset.value = state, offset
  moment.converges, reader.list.isStale = true, true
end

return Sequence
