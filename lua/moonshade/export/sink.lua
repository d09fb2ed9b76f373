-- Where frames go: pictures, stdout or a video. Each is written by a thread while the next is drawn.

local Replaced = require("moonshade.export.replaced")
local ffi = require("ffi")
local ffmpeg = require("moonshade.export.ffmpeg")
local native = require("moonshade.native")
local originals = require("moonshade.base.originals")
local C = native.C

--- What is asked of an export.
---@class ms.Export
---@field destination ms.Destination
---@field width integer
---@field height integer
---@field time number of the first frame
---@field frames integer
---@field fps number
---@field samples? integer
---@field tile? integer
---@field quitStatus? integer once the script has called ms.quit
---@field transparent? boolean
---@field warmup? boolean
---@field turntable? boolean
---@field accumulate? integer renders for each frame
---@field shutter number the share of a frame's time that they are spread over

---@class ms.Sink
---@field failure? string why writing failed
---@field private words? string[]
---@field private export ms.Export
---@field private open ffi.cdata*[] the ms_sinks that are still writing, oldest first
---@field private mostOpen integer
---@field private path? string of the file in hand
---@field private replaced? ms.Replaced
local Sink = {}
Sink.__index = Sink

-- For the frames that wait to be encoded.
local MEMORY = 512 * 2 ^ 20

-- Names beyond these are looked at only when their frame comes.
local MAX_LOOKED_AHEAD = 100000

--- A failure is noted, since the script is not to blame for it.
---@private
---@param result any of a call on C
---@return any result
function Sink:check(result)
  if result == false or result == nil then
    self.failure = ffmpeg.retell(native.message())
    error(self.failure, 0)
  end
  return result
end

---@private
---@param refusal? string
function Sink:stopFor(refusal)
  if refusal then
    self.failure = refusal
    error(refusal, 0)
  end
end

--- Any frame may read more files, so this comes before each step that could complete one.
---@private
function Sink:spareOriginals()
  self:stopFor(self.replaced and self.replaced.refusal or self.path and originals.refusal(self.path))
end

--- Refuses a series of pictures at its start, where it can.
---@private
function Sink:beginSeries()
  for index = 0, math.min(self.export.frames, MAX_LOOKED_AHEAD) - 1 do
    self:stopFor(originals.refusal(self.export.destination:pathOf(index)))
  end
  self.replaced = Replaced.new()
end

--- Call it before the script runs, since what that prints must not reach a stream of frames.
---@param export ms.Export
---@return ms.Sink
function Sink.new(export)
  local frameBytes = export.width * export.height * (export.destination.format.keepsLight and 16 or 4)
  local mostOpen = math.max(math.min(C.ms_processor_count(), math.floor(MEMORY / frameBytes)), 1)
  if export.destination.format.kind == "raw" then
    C.ms_stdout_reserve()
  end
  return setmetatable({ export = export, open = {}, mostOpen = mostOpen }, Sink)
end

--- Opens what the frame is written to.
---@param index integer from 0
---@param hasAlpha boolean
function Sink:beginFrame(index, hasAlpha)
  local export, open = self.export, self.open
  local destination = export.destination
  local shape = ffi.new("ms_sink_shape", export.width, export.height, hasAlpha and destination.format.hasAlpha or false)
  self.path = destination.format.kind ~= "raw" and destination:pathOf(index) or nil
  self:spareOriginals()
  if destination.numbering then
    if index == 0 then
      self:beginSeries()
    end
    self.replaced:hold(self.path)
  end
  if destination.format.kind == "picture" then
    if #open == self.mostOpen then
      self:check(C.ms_sink_finish(table.remove(open, 1)))
    end
    table.insert(open, self:check(C.ms_sink_open_picture(shape, self.path)))
  elseif destination.format.kind == "raw" then
    open[1] = open[1] or self:check(C.ms_sink_open_stdout(shape))
  elseif not open[1] then
    local words = ffmpeg.arguments(export, shape.alpha)
    local arguments = ffi.new("const char *[?]", #words + 1, words)
    arguments[#words] = nil
    open[1] = self:check(C.ms_sink_open_program(shape, destination.path, arguments))
    self.words = words -- C only borrowed them
  end
end

---@param target ffi.cdata*
---@param area ffi.cdata*
---@param column integer
function Sink:read(target, area, column)
  self:check(C.ms_sink_read(self.open[#self.open], target, area, column))
end

function Sink:send()
  self:spareOriginals()
  self:check(C.ms_sink_send(self.open[#self.open]))
end

--- Waits until all is written.
function Sink:finish()
  while self.open[1] do
    self:check(C.ms_sink_finish(table.remove(self.open, 1)))
  end
end

--- Drops whatever is not whole, and takes back a series that has replaced one of its inputs.
function Sink:abandon()
  while self.open[1] do
    C.ms_sink_abandon(table.remove(self.open, 1))
  end
  local refusal = self.replaced and self.replaced.refusal
  if refusal then
    local isRestored = self.replaced:restore()
    self.failure = isRestored and refusal or ("%s; and in putting it back: %s"):format(refusal, native.message())
  end
end

return Sink
