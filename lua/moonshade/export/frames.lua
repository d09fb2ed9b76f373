-- Steps a scene's clock at a fixed rate, and draws each frame into a sink.

local Progress = require("moonshade.export.progress")
local overrides = require("moonshade.live.overrides")
local quitting = require("moonshade.live.quitting")
local settings = require("moonshade.render.renderer")._frame.settings

local frames = {}

-- Lets a time that is a whole number of steps, but for rounding, count as that.
local SLACK = 1e-6

--- Draws every step from 0 until just before the first frame. Returns the time of the last.
local function warmUp(app, export)
  local count, previous = math.ceil(export.time * export.fps - SLACK), 0
  local progress = Progress.new("warm-up step", count)
  for step = 0, count - 1 do
    app:setSize(export.width, export.height)
    app:update(step > 0 and 1 / export.fps or 0, step / export.fps)
    app:draw()
    previous = step / export.fps
    progress:step()
  end
  Progress.erase()
  return previous
end

--- Frame k is at `time + k / fps`.
---@param app ms.App
---@param export ms.Export
---@param tiles ms.Tiles
---@param sink ms.Sink
function frames.run(app, export, tiles, sink)
  local progress = Progress.new(tiles.count > 1 and "tile" or "frame", export.frames * tiles.count)
  local turntable = export.turntable and require("moonshade.export.turntable").new(app)
  local function drawTile()
    app:draw()
    overrides.check() -- by now the script has named its tweaks, and no picture has been written
  end
  local function countTile()
    progress:step()
  end
  local function drawFrame()
    tiles:drawInto(sink, drawTile, countTile)
  end
  for index = 0, export.frames - 1 do
    -- First, so that a file which cannot be written costs no drawing.
    sink:beginFrame(index, settings.transparent)
    local deltaTime = 1 / export.fps
    if index == 0 then
      deltaTime = export.time - (export.warmup and warmUp(app, export) or 0)
    end
    local function update()
      app:update(deltaTime, export.time + index / export.fps)
      app:setSize(export.width, export.height)
    end
    if turntable then
      local angle = 2 * math.pi * index / export.frames
      turntable:update(angle, update)
      turntable:draw(angle, drawFrame)
    else
      update()
      drawFrame()
    end
    if export.quitStatus then
      break
    end
  end
  sink:finish()
  quitting.isAllowedBy(app) -- an export takes no refusal
  Progress.erase()
end

return frames
