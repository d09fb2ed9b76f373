-- An action: one clip playing on one root, as mixer:clipAction gives it. Methods that change it return it.

local Clip = require("moonshade.scene.animation.clip")
local channels = require("moonshade.scene.animation.channels")
local class = require("moonshade.base.class")
local hierarchy = require("moonshade.scene.hierarchy")
local kinds = require("moonshade.base.kinds")
local playhead = require("moonshade.scene.animation.playhead")

local Action = {}

--- What is absent is false, not nil, so that a frame never reads through the metatable.
---@class ms.AnimationAction
---@field _mixer ms.AnimationMixer
---@field _clip ms.AnimationClip
---@field _root ms.Object
---@field _wiring ms.Wiring
---@field _fade ms.Ramp|false
---@field _warp ms.Ramp|false
---@field _lap integer|false from 0; false until its time has moved
---@field _startTime number|false
---@field _event "loop"|"finished"|false until the mixer has announced it
---@field [string] any

local SECONDS, NUMBER = Clip.SECONDS.check, kinds.number.check

local methods = {}

local function otherAction(value, label)
  return kinds.instance(Action.Class).check(value, label)
end

--- An action that stops leaves a gap among those that play, so that stopping many does not shift the rest for each.
---@param mixer ms.AnimationMixer
function Action.closeGaps(mixer)
  local playing, count = mixer._playing, 0
  for place = 1, mixer._gaps > 0 and mixer._places or 0 do
    local action = playing[place]
    playing[place] = nil
    if action then
      count = count + 1
      playing[count], action._place = action, count
    end
  end
  mixer._places, mixer._gaps = mixer._places - mixer._gaps, 0
end

--- It goes on from its present time; `reset` first to start it over.
---@return ms.AnimationAction
function methods.play(self)
  local mixer = self._mixer
  if not self._isScheduled then
    if not (self._wiring and self._wiring.tracks == self._clip._tracks) then
      self._wiring = channels.wire(mixer._channels, self._clip, hierarchy.kind.check(self._root, "the action's root"))
    end
    channels.start(mixer._channels, self._wiring)
    self._isScheduled, self._place = true, mixer._places + 1
    mixer._playing[self._place], mixer._places = self, self._place
  end
  return self
end

--- What it alone was moving goes back to its rest value.
---@return ms.AnimationAction
function methods.stop(self)
  local mixer = self._mixer
  if self._isScheduled then
    self._isScheduled, mixer._playing[self._place], mixer._gaps = false, false, mixer._gaps + 1
    if mixer._gaps > mixer._places / 2 then
      Action.closeGaps(mixer)
    end
    channels.stop(mixer._channels, self._wiring)
  end
  return methods.reset(self)
end

--- Goes back to the start, and drops any pause, fade or warp.
---@return ms.AnimationAction
function methods.reset(self)
  self._time, self._paused, self._enabled = 0, false, true
  self._lap, self._startTime, self._fade, self._warp = false, false, false, false
  return self
end

--- Whether it has been played and not stopped.
---@return boolean
function methods.isScheduled(self)
  return self._isScheduled
end

--- Whether its time is moving.
---@return boolean
function methods.isRunning(self)
  return self._isScheduled and self._enabled and not (self._paused or self._startTime) and self._timeScale ~= 0
end

--- Holds it back until that moment.
---@param time number the mixer's
---@return ms.AnimationAction
function methods.startAt(self, time)
  self._startTime = NUMBER(time, "startAt's time")
  return self
end

--- Sets `loop` and `repetitions`, which are endless by default.
---@param loop "once"|"repeat"|"pingpong"
---@param repetitions? number
---@return ms.AnimationAction
function methods.setLoop(self, loop, repetitions)
  self.loop, self.repetitions = loop, repetitions or math.huge
  return self
end

--- Sets `weight`, and ends any fade.
---@param weight number
---@return ms.AnimationAction
function methods.setEffectiveWeight(self, weight)
  self.weight = weight
  self._effectiveWeight, self._fade = self._enabled and weight or 0, false
  return self
end

--- As of the last update, with its fade.
---@return number
function methods.getEffectiveWeight(self)
  return self._effectiveWeight
end

--- Sets `timeScale`, and ends any warp.
---@param timeScale number
---@return ms.AnimationAction
function methods.setEffectiveTimeScale(self, timeScale)
  self.timeScale = timeScale
  self._effectiveTimeScale, self._warp = self._paused and 0 or timeScale, false
  return self
end

--- As of the last update, with its warp.
---@return number
function methods.getEffectiveTimeScale(self)
  return self._effectiveTimeScale
end

--- Sets the time scale at which one lap takes this long.
---@param duration number
---@return ms.AnimationAction
function methods.setDuration(self, duration)
  self._timeScale, self._warp = self._clip.duration / kinds.positive.check(duration, "setDuration's argument"), false
  return self
end

--- Takes the other's time and speed.
---@param other ms.AnimationAction
---@return ms.AnimationAction
function methods.syncWith(self, other)
  otherAction(other, "syncWith's argument")
  self._time, self._timeScale, self._warp = other._time, other._timeScale, false
  return self
end

--- Raises its weight from nothing, over so many seconds.
---@param duration number
---@return ms.AnimationAction
function methods.fadeIn(self, duration)
  self._fade = playhead.ramp(self, 0, 1, SECONDS(duration, "a fade's duration"))
  return self
end

--- Lowers its weight to nothing, over so many seconds.
---@param duration number
---@return ms.AnimationAction
function methods.fadeOut(self, duration)
  self._fade = playhead.ramp(self, 1, 0, SECONDS(duration, "a fade's duration"))
  return self
end

--- Drops a fade that is under way.
---@return ms.AnimationAction
function methods.stopFading(self)
  self._fade = false
  return self
end

--- Changes the time scale evenly from one value to another.
---@param from number
---@param to number
---@param duration number
---@return ms.AnimationAction
function methods.warp(self, from, to, duration)
  from, to = NUMBER(from, "warp's first time scale"), NUMBER(to, "warp's last time scale")
  duration = SECONDS(duration, "warp's duration")
  -- A warp is a factor of the time scale, and no factor moves a scale of 0.
  self._timeScale = self._timeScale == 0 and 1 or self._timeScale
  self._warp = playhead.ramp(self, from / self._timeScale, to / self._timeScale, duration)
  return self
end

--- Slows it to a pause.
---@param duration number
---@return ms.AnimationAction
function methods.halt(self, duration)
  return methods.warp(self, self._effectiveTimeScale, 0, duration)
end

--- Drops a change of speed that is under way.
---@return ms.AnimationAction
function methods.stopWarping(self)
  self._warp = false
  return self
end

local function warpAndReturn(action, from, to, duration)
  local timeScale = action._timeScale
  methods.warp(action, from, to, duration)
  action._warp.after = timeScale
end

--- Both actions must be playing. With `warps`, their laps take equally long while they fade.
---@param other ms.AnimationAction
---@param duration number
---@param warps? boolean
---@return ms.AnimationAction
function methods.crossFadeFrom(self, other, duration, warps)
  methods.fadeOut(otherAction(other, "the action to fade from"), duration)
  methods.fadeIn(self, duration)
  local own, others = self._clip.duration, other._clip.duration
  if warps and own > 0 and others > 0 then
    warpAndReturn(other, 1, others / own, duration)
    warpAndReturn(self, own / others, 1, duration)
  end
  return self
end

--- Returns the other action.
---@param other ms.AnimationAction
---@param duration number
---@param warps? boolean
---@return ms.AnimationAction
function methods.crossFadeTo(self, other, duration, warps)
  return methods.crossFadeFrom(otherAction(other, "the action to fade to"), self, duration, warps)
end

--- The mixer that plays it.
---@return ms.AnimationMixer
function methods.getMixer(self)
  return self._mixer
end

--- The clip that it plays.
---@return ms.AnimationClip
function methods.getClip(self)
  return self._clip
end

--- The object that its tracks' targets are looked for in.
---@return ms.Object
function methods.getRoot(self)
  return self._root
end

local REPETITIONS = kinds.where("a number, 0 or more, or math.huge", function(value)
  return type(value) == "number" and value >= 0
end, "number")

Action.Class = class.define("AnimationAction", {
  methods = methods,
  fields = {
    time = { kind = kinds.number, default = 0, doc = "Seconds into its present lap." },
    timeScale = { kind = kinds.number, default = 1, doc = "How fast it plays; below 0, backwards." },
    weight = { kind = kinds.number, default = 1, doc = "Its share of the pose." },
    loop = { kind = kinds.enum({ "once", "repeat", "pingpong" }), default = "repeat", doc = "What its end leads to." },
    repetitions = { kind = REPETITIONS, default = math.huge, doc = "How many laps it plays, unless `loop` is once." },
    clampWhenFinished = { kind = kinds.boolean, default = false, doc = "Whether it keeps its last pose when it ends." },
    paused = { kind = kinds.boolean, default = false, doc = "Whether its time stands still." },
    enabled = { kind = kinds.boolean, default = true, doc = "Ending or fading out clears this, and `reset` sets it." },
    blendMode = { kind = Clip.BLEND_MODE, doc = "Whether it mixes with other actions or adds to them." },
  },
})

---@param mixer ms.AnimationMixer
---@param clip ms.AnimationClip
---@param root ms.Object
---@param blendMode "normal"|"additive"
---@return ms.AnimationAction
function Action.new(mixer, clip, root, blendMode)
  local state = { _mixer = mixer, _clip = clip, _root = root, _name = clip.name, _blendMode = blendMode }
  for name, field in pairs(Action.Class.fields) do
    if field.default ~= nil then
      state["_" .. name] = field.default
    end
  end
  state._isScheduled, state._event, state._effectiveWeight, state._effectiveTimeScale = false, false, 1, 1
  return methods.reset(class.new(Action.Class, state))
end

return Action
