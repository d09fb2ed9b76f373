-- ms.AnimationClip: tracks that play together.

local Track = require("moonshade.scene.animation.track")
local arrays = require("moonshade.resources.arrays")
local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local kinds = require("moonshade.base.kinds")
local quat = require("moonshade.base.quaternion").quat
local tables = require("moonshade.base.tables")
local C = require("moonshade.native").C

local Clip = {}

---@class ms.AnimationClip
---@field _tracks ms.Track[] replaced, never written into
---@field _length number the time of its last key
---@field _duration? number
---@field [string] any

Clip.SECONDS = kinds.where("a number of seconds, 0 or more", function(value)
  return type(value) == "number" and value >= 0 and value < math.huge
end, "number")

Clip.BLEND_MODE = kinds.enum({ "normal", "additive" })

---@param self ms.AnimationClip
---@return number
function Clip.durationOf(self)
  return self._duration or self._length
end

local function setTracks(self, tracks)
  self._tracks, self._length = tracks, 0
  for _, track in ipairs(tracks) do
    self._length = math.max(self._length, track.times[track.keyCount - 1])
  end
end

local function describeTracks(self)
  local described = {}
  for i, track in ipairs(self._tracks) do
    described[i] = Track.describe(track)
  end
  return described
end

--- The track's differences from its own value at a time.
---@param track ms.Track
---@param time number
---@return ms.Track
local function relativeTo(track, time)
  local size, count, base = track.size, Track.valueCount(track), ffi.new("double[?]", track.size)
  C.ms_track_sample(Track.forC(track), time, base)
  local relative, from, to = tables.copy(track), track.values, arrays.new("float", count * size, "makeAdditive")
  local back = track.property == "quaternion" and quat(-base[0], -base[1], -base[2], base[3])
  for index = 0, count - 1 do
    local at, isTangent = index * size, track.interpolation == "cubic" and index % 3 ~= 1
    if back then
      local turn = back * quat(from[at], from[at + 1], from[at + 2], from[at + 3])
      to[at], to[at + 1], to[at + 2], to[at + 3] = turn.x, turn.y, turn.z, turn.w
    else
      for i = 0, size - 1 do
        to[at + i] = from[at + i] - (isTangent and 0 or base[i])
      end
    end
  end
  relative.values = to
  return relative
end

local methods = {}

--- A copy that shares the keys.
---@return ms.AnimationClip
function methods.clone(self)
  return class.new(Clip.Class, tables.merged(self, { _userData = tables.deepCopy(self._userData) }))
end

--- A clip that adds to others what this one changes after `time`.
---@param time? number 0 by default
---@return ms.AnimationClip
function methods.makeAdditive(self, time)
  time = kinds.number.check(time or 0, "makeAdditive's time")
  local additive, tracks = methods.clone(self), {}
  for i, track in ipairs(self._tracks) do
    tracks[i] = relativeTo(track, time)
  end
  additive._tracks, additive._blendMode = tracks, "additive"
  return additive
end

--- The part between two times, in seconds, as a clip of its own.
---@param name string
---@param from number
---@param to number
---@return ms.AnimationClip
function methods.subclip(self, name, from, to)
  from, to = kinds.number.check(from, "subclip's start"), kinds.number.check(to, "subclip's end")
  if to < from then
    errors.raise("subclip's end, %.14g, is before its start, %.14g", to, from)
  end
  local part, tracks = methods.clone(self), {}
  for i, track in ipairs(self._tracks) do
    tracks[i] = tables.copy(track)
    tracks[i].times = arrays.new("float", track.keyCount, "subclip")
    for key = 0, track.keyCount - 1 do
      tracks[i].times[key] = track.times[key] - from
    end
  end
  setTracks(part, tracks)
  part.name, part.duration = name, to - from
  return part
end

Clip.Class = class.define("AnimationClip", {
  methods = methods,
  fields = {
    name = { kind = kinds.string, default = "", doc = "For clipAction and messages." },
    userData = { kind = kinds.any, doc = "Free for the script." },
    tracks = {
      kind = kinds.list(Track.kind),
      set = setTracks,
      get = describeTracks,
      doc = "Its keyframes. Reading them gives a copy.",
    },
    duration = {
      kind = kinds.optional(Clip.SECONDS),
      get = Clip.durationOf,
      doc = "In seconds; unless it is set, the time of the last key.",
    },
    blendMode = {
      kind = Clip.BLEND_MODE,
      default = "normal",
      doc = "Whether it mixes with other clips or adds to them.",
    },
  },
})

--- The tracks are the field `tracks`, or the table's list part.
---@param fields? table
---@return ms.AnimationClip
function Clip.new(fields)
  local named, listed = {}, {}
  for key, value in pairs(class.arguments("AnimationClip", fields)) do
    (type(key) == "number" and listed or named)[key] = value
  end
  if next(listed) then
    if named.tracks then
      errors.raise("AnimationClip takes its tracks as a list or as the field 'tracks', not as both")
    end
    named.tracks = listed
  end
  return class.assign(class.new(Clip.Class, { _tracks = {}, _length = 0 }), named)
end

return Clip
