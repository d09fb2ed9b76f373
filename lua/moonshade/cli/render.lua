-- moonshade render FILE -o OUTPUT

local command = require("moonshade.cli.command")
local destination = require("moonshade.export.destination")
local frameOptions = require("moonshade.cli.frame_options")

local render = { summary = "Draws a picture, a series of them or a video, with no window.", drawsOffscreen = true }

local USUAL_RATE = 60
local USUAL_SHUTTER = 0.5
-- The mean of each takes 16 bytes.
local MOST_ACCUMULATED_PIXELS = 2 ^ 28
local STDOUT = 1

--- A converter for an option that takes a number.
---@param option string
---@param wanted string
---@param accepts fun(number: number): boolean
local function number(option, wanted, accepts)
  return function(text)
    local value = tonumber(text)
    if not value or value - value ~= 0 or not accepts(value) then
      return nil, ("%s must be %s; got '%s'"):format(option, wanted, text)
    end
    return value
  end
end

local function wholeNumber(option, least, most)
  return number(option, ("a whole number from %d to %d"):format(least, most), function(value)
    return value % 1 == 0 and value >= least and value <= most
  end)
end

local toSeconds = number("--time", "a number of seconds, as in 1.5", function()
  return true
end)

local toRate = number("--fps", "from 0.001 to 10000, as in 30 or 29.97", function(value)
  return value >= 0.001 and value <= 10000
end)

local toShutter = number("--shutter", "a share of a frame's time, from 0 to 1", function(value)
  return value >= 0 and value <= 1
end)

---@param parser any
function render.declare(parser)
  command.declareFile(parser, "file", "A scene script or its folder, a model or a Shadertoy shader.")
  local outputs = ("A %s file; pictures numbered as in f%%04d.png; or - for raw RGBA on stdout."):format(
    destination.CHOICES
  )
  parser:option("-o --output", outputs):argname("OUTPUT"):count(1)
  frameOptions.declare(parser)
  parser:option("--time", "The moment of the first frame, in seconds.", "0", toSeconds):argname("T")
  parser:option("--frames", "How many frames to draw.", nil, wholeNumber("--frames", 1, 1e9)):argname("N")
  parser:option("--fps", "Frames a second: 60, or 50 for a GIF.", nil, toRate):argname("RATE")
  parser:flag("--transparent", "Keep the alpha channel, so that an empty background stays clear.")
  parser:flag("--warmup", "Draw every step from 0 to T first, for simulations and feedback.")
  parser:flag("--turntable", "Take the camera once around the scene, over the frames.")
  local meanHelp = "Average N renders a frame, over the pixel, the camera's lens and the open shutter."
  parser:option("--accumulate", meanHelp, nil, wholeNumber("--accumulate", 1, 65536)):argname("N")
  local shutterHelp = "The share of a frame's time that --accumulate averages over: 0.5, or 0 for no motion blur."
  parser:option("--shutter", shutterHelp, nil, toShutter):argname("S")
  local tileHelp = "Draw in tiles of N pixels a side. Very large frames are tiled anyway."
  parser:option("--tile", tileHelp, nil, wholeNumber("--tile", 16, 32768)):argname("N")
end

--- What is wrong with options that are each sound by themselves.
---@param options table
---@param output ms.Destination
---@return string?
local function conflictIn(options, output)
  local format = output.format
  if options.transparent and not format.hasAlpha then
    local other = format.kind == "video" and ".webm, .mov or .gif" or ".png"
    return ("--transparent needs a %s, since %s has no alpha channel"):format(other, format.name)
  elseif not options.frames and (format.kind == "video" or options.turntable) then
    return ("%s needs --frames N, for its length"):format(options.turntable and "--turntable" or "a video")
  elseif (options.frames or 1) > 1 and format.kind == "picture" and not output.numbering then
    return ("several frames need a number in their name, as in %s"):format(output.path:gsub("%.%w+$", "%%04d%0"))
  elseif options.warmup and options.time < 0 then
    return "--warmup steps from 0, so --time cannot be negative"
  elseif options.shutter and not options.accumulate then
    return "--shutter needs --accumulate N, for the renders that it spreads over time"
  elseif options.accumulate and options.size.width * options.size.height > MOST_ACCUMULATED_PIXELS then
    return "--accumulate keeps the whole frame in memory, so it takes at most 16384x16384 pixels"
  elseif format.kind == "raw" and require("moonshade.native").C.ms_file_is_terminal(STDOUT) then
    return "-o - writes raw pixels: pipe them to a program, or redirect them to a file"
  end
  return output:limitPassedBy(options.size.width, options.size.height, options.fps)
end

---@param options table
---@return ms.Export
local function exportOf(options)
  local output, problem = destination.parse(options.output, options.frames ~= nil)
  problem = output and conflictIn(options, output) or problem
  if problem then
    command.refuseCall("moonshade render", problem)
  end
  ---@cast output ms.Destination
  options.destination, options.width, options.height = output, options.size.width, options.size.height
  options.frames, options.fps = options.frames or 1, options.fps or output.format.maxRate or USUAL_RATE
  options.shutter = options.shutter or USUAL_SHUTTER
  return options
end

---@param file string
---@param export ms.Export
---@param sink ms.Sink
local function drawAll(file, export, sink)
  local source = require("moonshade.live.sources").open(file)
  local settings = require("moonshade.render.renderer")._frame.settings
  settings.transparent = export.transparent or false
  settings.dropsAlpha = not export.destination.format.hasAlpha
  settings.keepsLight = export.destination.format.keepsLight or false
  require("moonshade.base.moment").time = export.warmup and 0 or export.time
  local tiles = require("moonshade.export.tiles").new(export.width, export.height, export.tile)
  local app = frameOptions.start(source, export.width, export.height, export.samples)
  require("moonshade.export.frames").run(app, export, tiles, sink)
end

---@param options table
---@return integer status
function render.run(options)
  local export = exportOf(options)
  local sink = require("moonshade.export.sink").new(export)
  require("moonshade.live.quitting").handler = function(status)
    export.quitStatus = status
  end
  local ok, problem = require("moonshade.live.report").protect(options.file, drawAll, options.file, export, sink)
  if not ok then
    sink:abandon()
    require("moonshade.export.progress").erase()
    io.stderr:write(sink.failure and "moonshade: " .. sink.failure or problem, "\n")
  end
  return ok and (export.quitStatus or command.SUCCESS) or command.FAILED_RUN
end

return render
