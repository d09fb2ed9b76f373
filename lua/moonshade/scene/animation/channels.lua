-- A mixer's channels: one for each animated property of each object, which all actions that move it share.

local Track = require("moonshade.scene.animation.track")
local arrays = require("moonshade.resources.arrays")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local field = require("moonshade.scene.animation.field")
local lineage = require("moonshade.scene.lineage")
local C = require("moonshade.native").C

local channels = {}

---@class ms.Channel
---@field struct ffi.cdata*
---@field memory ffi.cdata* which holds the struct
---@field size integer
---@field kind integer
---@field numbers ffi.cdata* the struct's, for a field
---@field transform? ffi.cdata* a reference, so that it stays safe to write after the object is disposed
---@field field? ms.AnimatedField
---@field users integer how many tracks of playing actions feed it

---@class ms.Channels
---@field byObject table<ms.Object, table<string, ms.Channel>>
---@field structs? ffi.cdata* of the channels that have users, until those change
---@field count integer
---@field fields ms.Channel[] those of them that Lua assigns

--- A clip's tracks, joined to the objects below one root.
---@class ms.Wiring
---@field tracks ms.Track[]
---@field wires ffi.cdata*
---@field [integer] ms.Channel that of each wire

local KINDS = {
  position = C.MS_CHANNEL_POSITION,
  rotation = C.MS_CHANNEL_ROTATION,
  scale = C.MS_CHANNEL_SCALE,
  quaternion = C.MS_CHANNEL_QUATERNION,
}

local CHANNEL_POINTER, HEADER_LENGTH = ffi.typeof("ms_channel *"), ffi.sizeof("ms_channel") / 8

local WEAK_VALUES = { __mode = "v" }

---@return ms.Channels
function channels.new()
  return { byObject = setmetatable({}, { __mode = "k" }), count = 0, fields = {} }
end

---@return ms.Channel
local function newChannel(object, track)
  local channel =
    { users = 0, size = track.size, kind = not track.index and KINDS[track.property] or C.MS_CHANNEL_FIELD }
  if channel.kind == C.MS_CHANNEL_FIELD then
    channel.field = field.find(object, track)
  else
    channel.transform = ffi.gc(C.ms_object_transform(object._handle), C.ms_transform_drop)
    C.ms_transform_retain(channel.transform)
  end
  return channel
end

--- Gives the channels that are new their structs: side by side, in the order in which a frame visits them.
---@param wiring ms.Wiring
local function allocate(wiring)
  local offsets, length = {}, 0
  for _, channel in ipairs(wiring) do
    if not (channel.struct or offsets[channel]) then
      offsets[channel], length = length, length + HEADER_LENGTH + channel.size * C.MS_CHANNEL_VALUES
    end
  end
  local memory = arrays.new("double", length, "an action")
  for channel, offset in pairs(offsets) do
    local struct = ffi.cast(CHANNEL_POINTER, memory + offset)
    struct.transform, struct.size, struct.kind = channel.transform, channel.size, channel.kind
    channel.memory, channel.struct, channel.numbers = memory, struct, channel.field and struct.numbers
  end
end

--- Wirings keep the channels alive.
local function channelFor(set, object, track)
  local known = set.byObject[object] or setmetatable({}, WEAK_VALUES)
  local key = ("%s %d %d"):format(track.property, track.index or 0, track.size)
  local channel = known[key] or newChannel(object, track)
  set.byObject[object], known[key] = known, channel
  return channel
end

--- A group stands for its meshes' morph weights, as a glTF mesh of several primitives does.
local function movedBy(track, target)
  local morphed = {}
  if track.property == "morphTargetInfluences" and not target._targets then
    for _, child in ipairs(target.children) do
      morphed[#morphed + 1] = child._targets and child or nil
    end
  end
  return #morphed > 0 and morphed or { target }
end

local function warnOfMissing(clip, root, missing)
  local first = missing[1].name == "" and "an object with no name" or ('"%s"'):format(missing[1].name)
  errors.warn(
    "%s moves %s, which is not in %s (%d of its %d tracks find no target)",
    tostring(clip),
    first,
    tostring(root),
    #missing,
    #clip._tracks
  )
end

---@param set ms.Channels
---@param clip ms.AnimationClip
---@param root ms.Object
---@return ms.Wiring
function channels.wire(set, clip, root)
  local wiring = { tracks = clip._tracks }
  local sources, missing, find = {}, {}, lineage.finder(root)
  for _, track in ipairs(clip._tracks) do
    local target = not track.name and root or find(track.mark, track.name)
    missing[#missing + 1] = not target and track or nil
    for _, object in ipairs(target and movedBy(track, target) or {}) do
      wiring[#wiring + 1], sources[#sources + 1] = channelFor(set, object, track), track
    end
  end
  if #missing > 0 then
    warnOfMissing(clip, root, missing)
  end
  allocate(wiring)
  wiring.wires = ffi.new("ms_wire[?]", #wiring)
  for i, track in ipairs(sources) do
    local channel = wiring[i] --[[@as ms.Channel]]
    wiring.wires[i - 1].track, wiring.wires[i - 1].channel = Track.forC(track), channel.struct
  end
  return wiring
end

--- A property that nothing was moving has its present value taken as its rest value.
---@param set ms.Channels
---@param wiring ms.Wiring
function channels.start(set, wiring)
  for _, channel in ipairs(wiring) do
    channel.users = channel.users + 1
    if channel.users == 1 then
      if channel.field then
        field.read(channel.field, channel.numbers)
      end
      C.ms_channel_start(channel.struct)
      set.structs = nil
    end
  end
end

--- A property that nothing moves any more goes back to its rest value.
---@param set ms.Channels
---@param wiring ms.Wiring
function channels.stop(set, wiring)
  for _, channel in ipairs(wiring) do
    channel.users = channel.users - 1
    if channel.users == 0 then
      set.structs = nil
      C.ms_channel_restore(channel.struct)
      if channel.field then
        field.write(channel.field, channel.numbers)
      end
    end
  end
end

--- In the order in which they were wired, so that the last of two that share a property wins in every run.
local function list(set, actions)
  local listed, seen = {}, {}
  set.fields = {}
  for _, action in ipairs(actions) do
    for _, channel in ipairs(action._wiring) do
      if not seen[channel] then
        listed[#listed + 1], seen[channel] = channel.struct, true
        set.fields[#set.fields + 1] = channel.field and channel or nil
      end
    end
  end
  set.structs, set.count = ffi.new("ms_channel *[?]", #listed, listed), #listed
end

--- Shows what the playing actions have blended.
---@param set ms.Channels
---@param actions ms.AnimationAction[]
function channels.apply(set, actions)
  if not set.structs then
    list(set, actions)
  end
  C.ms_animation_apply(set.structs, set.count)
  for i = 1, #set.fields do
    local channel = set.fields[i]
    if channel.struct.has_changed then
      channel.struct.has_changed = false
      field.write(channel.field, channel.numbers)
    end
  end
end

return channels
