-- ms.AnimationMixer: plays clips on an object and all below it.

local Action = require("moonshade.scene.animation.action")
local Clip = require("moonshade.scene.animation.clip")
local channels = require("moonshade.scene.animation.channels")
local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local hierarchy = require("moonshade.scene.hierarchy")
local kinds = require("moonshade.base.kinds")
local playhead = require("moonshade.scene.animation.playhead")
local spelling = require("moonshade.base.spelling")
local tables = require("moonshade.base.tables")
local C = require("moonshade.native").C

local Mixer = {}

---@class ms.AnimationMixer
---@field _root ms.Object
---@field _byClip ms.Sets lists of actions, by clip and then by root
---@field _byRoot ms.Sets the same lists, by root and then by clip
---@field _playing ms.AnimationAction[] in the order in which they started, with `_gaps` that are false
---@field _places integer the length of that list, which is kept for the same reason as an object's `_childCount`
---@field _channels ms.Channels
---@field _listeners table<string, function[]> by event; a list is replaced, never written into
---@field [string] any

local CLIP, EVENT = kinds.instance(Clip.Class), kinds.enum({ "loop", "finished" })
local NONE = {}

local methods = {}

--- By list of clips: where each name was last seen, and under 0 how much of the list had been read by then.
local placesByList = setmetatable({}, { __mode = "k" })

--- Scripts may write into the list and rename its clips, so a place is checked before it is trusted.
local function findClip(clips, name, places)
  for place = places[0] + 1, #clips do
    local named = CLIP.check(clips[place], "an entry of animations").name
    places[named] = places[named] or place
  end
  places[0], placesByList[clips] = #clips, places
  local clip = clips[places[name]]
  return clip and clip.name == name and clip
end

local function clipNamed(root, name)
  local clips, names = root.animations, {}
  local found = placesByList[clips] and findClip(clips, name, placesByList[clips]) or findClip(clips, name, { [0] = 0 })
  if not found then
    for i, clip in ipairs(clips) do
      names[i] = clip.name
    end
    errors.raise("%s has no animation '%s'%s", tostring(root), name, #names > 0 and spelling.hint(name, names) or "")
  end
  return found
end

---@return ms.AnimationClip
---@return ms.Object
local function clipAndRoot(self, clip, root)
  root = hierarchy.kind.check(root or self._root, "the action's root")
  return CLIP.check(type(clip) == "string" and clipNamed(root, clip) or clip, "the clip"), root
end

--- Sets by owner. Each counts its items, since finding that a large one has emptied would take a search.
---@alias ms.Sets table<table, { count: integer, items: table }>

local function itemsOf(sets, owner)
  return sets[owner] and sets[owner].items or NONE
end

local function setItem(sets, owner, key, value)
  local set = sets[owner] or { count = 0, items = {} }
  set.count = set.count + (value and 1 or 0) - (set.items[key] and 1 or 0)
  set.items[key], sets[owner] = value, set.count > 0 and set or nil
end

local function actionsOf(self, clip, root)
  return itemsOf(self._byClip, clip)[root] or NONE
end

local function keep(self, clip, root, actions)
  setItem(self._byClip, clip, root, actions)
  setItem(self._byRoot, root, clip, actions)
end

--- The same arguments give the same action.
---@param clip ms.AnimationClip|string a clip, or the name of one of the root's `animations`
---@param root? ms.Object the mixer's own by default
---@param blendMode? "normal"|"additive" the clip's by default
---@return ms.AnimationAction
function methods.clipAction(self, clip, root, blendMode)
  clip, root = clipAndRoot(self, clip, root)
  blendMode = Clip.BLEND_MODE.check(blendMode or clip.blendMode, "clipAction's blend mode")
  local known = actionsOf(self, clip, root)
  for _, action in ipairs(known) do
    if action._blendMode == blendMode then
      return action
    end
  end
  local action = Action.new(self, clip, root, blendMode)
  keep(self, clip, root, { action, unpack(known) })
  return action
end

--- What clipAction would give, if that has been made already.
---@param clip ms.AnimationClip|string
---@param root? ms.Object
---@return ms.AnimationAction?
function methods.existingAction(self, clip, root)
  return actionsOf(self, clipAndRoot(self, clip, root))[1]
end

local function forget(self, clip, root)
  for _, action in ipairs(actionsOf(self, clip, root)) do
    action:stop()
  end
  keep(self, clip, root, nil)
end

--- Stops an action and lets go of it.
---@param clip ms.AnimationClip|string
---@param root? ms.Object
function methods.uncacheAction(self, clip, root)
  forget(self, clipAndRoot(self, clip, root))
end

--- Stops and forgets every action of the clip.
---@param clip ms.AnimationClip
function methods.uncacheClip(self, clip)
  for root in pairs(itemsOf(self._byClip, CLIP.check(clip, "uncacheClip's argument"))) do
    forget(self, clip, root)
  end
end

--- Stops and forgets every action on the object.
---@param root ms.Object it may be disposed
function methods.uncacheRoot(self, root)
  if not class.isDisposed(root) then
    hierarchy.kind.check(root, "uncacheRoot's argument")
  end
  for clip in pairs(itemsOf(self._byRoot, root)) do
    forget(self, clip, root)
  end
end

--- Stops every action.
---@return ms.AnimationMixer
function methods.stopAllAction(self)
  Action.closeGaps(self)
  local playing = tables.copy(self._playing)
  for i = #playing, 1, -1 do
    playing[i]:stop()
  end
  return self
end

--- Undoes addEventListener.
---@param event "loop"|"finished"
---@param listener fun(event: table)
function methods.removeEventListener(self, event, listener)
  local kept = {}
  for _, other in ipairs(self._listeners[EVENT.check(event, "the event")]) do
    kept[#kept + 1] = other ~= listener and other or nil
  end
  self._listeners[event] = kept
end

--- The listener gets `{type, action, loopDelta}` for "loop", and `{type, action, direction}` for "finished".
---@param event "loop"|"finished"
---@param listener fun(event: table)
function methods.addEventListener(self, event, listener)
  methods.removeEventListener(self, event, kinds.callback.check(listener, "the listener"))
  table.insert(self._listeners[event], listener)
end

--- Adds the action's event to the list, which it makes if there is none. One that nobody listens for costs nothing.
local function takeEvent(self, action, events)
  local name = action._event
  action._event = false
  if #self._listeners[name] > 0 then
    events = events or {}
    local amount = name == "loop" and "loopDelta" or "direction"
    events[#events + 1] = { type = name, target = self, action = action, [amount] = action._eventAmount }
  end
  return events
end

local function announce(self, events)
  for _, event in ipairs(events) do
    for _, listener in ipairs(self._listeners[event.type]) do
      listener(event)
    end
  end
end

--- Moves time on, and poses the objects. Listeners run in between, so what they start shows at once.
---@param dt number seconds
---@return ms.AnimationMixer
function methods.update(self, dt)
  dt = kinds.number.check(dt, "the time that update is given") * self._timeScale
  self._time = self._time + dt
  local playing, events = self._playing, nil
  Action.closeGaps(self)
  for i = 1, self._places do
    local action = playing[i]
    playhead.advance(action, self._time, dt)
    if action._event then
      events = takeEvent(self, action, events)
    end
  end
  if events then
    announce(self, events)
    Action.closeGaps(self)
  end
  for i = 1, self._places do
    local action = playing[i]
    local wiring, weight = action._wiring, playhead.weigh(action, self._time)
    if weight > 0 then
      C.ms_animation_blend(wiring.wires, #wiring, playhead.clipTime(action), weight, action._blendMode == "additive")
    end
  end
  channels.apply(self._channels, playing)
  return self
end

--- Poses the objects as they are this long after the start, at the mixer's time scale.
---@param time number
---@return ms.AnimationMixer
function methods.setTime(self, time)
  kinds.number.check(time, "setTime's argument")
  self._time = 0
  for _, byRoot in pairs(self._byClip) do
    for _, actions in pairs(byRoot.items) do
      for _, action in ipairs(actions) do
        action._time, action._lap = 0, false
      end
    end
  end
  return methods.update(self, time)
end

--- The object that it was made for.
---@return ms.Object
function methods.getRoot(self)
  return self._root
end

local Class = class.define("AnimationMixer", {
  methods = methods,
  fields = {
    time = { kind = kinds.number, default = 0, doc = "The clock that fades, warps and startAt go by." },
    timeScale = { kind = kinds.number, default = 1, doc = "How fast all its actions play." },
  },
})

---@param root ms.Object
---@return ms.AnimationMixer
function Mixer.new(root)
  if type(root) == "table" and hierarchy.isObject(rawget(root, "scene") or rawget(root, "_scene")) then
    errors.raise("AnimationMixer takes an object, as in ms.AnimationMixer(model.scene)")
  end
  return class.new(Class, {
    _root = hierarchy.kind.check(root, "AnimationMixer's root"),
    _time = 0,
    _timeScale = 1,
    _byClip = {},
    _byRoot = {},
    _playing = {},
    _places = 0,
    _gaps = 0,
    _channels = channels.new(),
    _listeners = { loop = {}, finished = {} },
  })
end

return Mixer
