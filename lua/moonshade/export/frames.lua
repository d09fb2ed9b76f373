-- Steps a scene's clock at a fixed rate, and draws each frame into a sink.

local Progress = require("moonshade.export.progress")
local Timeline = require("moonshade.export.timeline")
local moment = require("moonshade.base.moment")
local overrides = require("moonshade.live.overrides")
local quitting = require("moonshade.live.quitting")
local settings = require("moonshade.render.renderer")._frame.settings

local frames = {}

-- Lets a time that is a whole number of steps, but for rounding, count as that.
local SLACK = 1e-6

local SETTLING_RENDERS = 32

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

--- Repeats the frame in hand until its temporal stages have converged. Nothing else advances.
local function settle(app)
  moment.isRepeat = true
  for step = 1, SETTLING_RENDERS do
    moment.settling = step
    app:drawPicture()
  end
  moment.isRepeat, moment.settling = false, nil
end

--- Takes a frame's renders. The shutter is open for as long before the frame's moment as after it.
local function expose(accumulation, timeline, export, index, progress)
  local opening = math.max(index - export.shutter / 2, timeline:earliest())
  local closing = index == 0 and opening + export.shutter or index + export.shutter / 2
  local deltaTime = index > 0 and 1 / export.fps or export.time - timeline.time
  for render = 1, export.accumulate do
    timeline:visit(opening + math.max(closing - opening, 0) * (render - 0.5) / export.accumulate, function()
      accumulation:take(render, deltaTime)
    end)
    overrides.check()
    progress:step()
  end
end

--- Frame k is at `time + k / fps`.
---@param app ms.App
---@param export ms.Export
---@param tiles ms.Tiles
---@param sink ms.Sink
function frames.run(app, export, tiles, sink)
  local timeline = Timeline.new(app, export)
  local accumulation = (export.accumulate or 1) > 1 and require("moonshade.export.accumulation").new(app, export, tiles)
  local progress = accumulation and Progress.new("render", export.frames * export.accumulate)
    or Progress.new(tiles.count > 1 and "tile" or "frame", export.frames * tiles.count)
  local function drawTile(place)
    if accumulation then
      return accumulation:show(place)
    end
    app:drawPicture()
    if moment.converges and timeline.position == 0 and place == 1 then
      settle(app)
    end
    app:drawOverlay()
    overrides.check() -- by now the script has named its tweaks, and no picture has been written
  end
  local function countTile()
    if not accumulation then
      progress:step()
    end
  end
  local function drawFrame()
    tiles:drawInto(sink, drawTile, countTile)
  end
  for index = 0, export.frames - 1 do
    -- First, so that a file which cannot be written costs no drawing.
    sink:beginFrame(index, settings.transparent)
    if index == 0 and export.warmup then
      timeline.time = warmUp(app, export)
    elseif index == 0 and moment.showsMotion and not accumulation and export.time ~= 0 then
      -- Motion is measured from the frame before.
      timeline:visit(math.max(-1, timeline:earliest()), function()
        app:draw()
      end)
    end
    if accumulation then
      expose(accumulation, timeline, export, index, progress)
    end
    timeline:visit(accumulation and timeline.position or index, drawFrame)
    if export.quitStatus then
      break
    end
  end
  sink:finish()
  quitting.isAllowedBy(app) -- an export takes no refusal
  Progress.erase()
end

return frames
