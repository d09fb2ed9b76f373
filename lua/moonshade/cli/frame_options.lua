-- The options of the commands that draw frames.

local pixelRatio = require("moonshade.base.pixel_ratio")

local frameOptions = {}

local MAX_SIDE = 32768
local MAX_SAMPLES = 16

---@param text string
---@return { width: integer, height: integer }?
---@return string? problem
local function toSize(text)
  local width, height = text:match("^(%d+)[xX](%d+)$")
  width, height = tonumber(width), tonumber(height)
  if not (width and height) then
    return nil, ("--size must be WIDTHxHEIGHT, as in 1280x720; got '%s'"):format(text)
  elseif math.min(width, height) < 1 or math.max(width, height) > MAX_SIDE then
    return nil, ("--size must be from 1 to %d pixels a side; got '%s'"):format(MAX_SIDE, text)
  end
  return { width = width, height = height }
end

---@param text string
---@return number?
---@return string? problem
local function toSamples(text)
  local samples = tonumber(text:match("^%d+$"))
  if not samples or samples < 1 or samples > MAX_SAMPLES then
    return nil, ("--samples must be a whole number from 1 to %d; got '%s'"):format(MAX_SAMPLES, text)
  end
  return samples
end

---@param text string
---@return number?
---@return string? problem
local function toPixelRatio(text)
  local ratio = tonumber(text)
  if not (ratio and ratio >= pixelRatio.LEAST and ratio <= pixelRatio.MOST) then
    return nil,
      ("--pixel-ratio must be a number from %g to %g; got '%s'"):format(pixelRatio.LEAST, pixelRatio.MOST, text)
  end
  return ratio
end

---@param parser any
function frameOptions.declare(parser)
  parser:option("--size", "The frame's size in pixels.", "1280x720", toSize):argname("WxH")
  parser
    :option("--samples", "Samples a pixel, for smooth edges: 4, unless the script says.", nil, toSamples)
    :argname("N")
  parser
    :option("--pixel-ratio", "Pixels to a point, for lines, points and overlays.", nil, toPixelRatio)
    :argname("R")
    :action(function(_, _, ratio)
      pixelRatio.forced = ratio
    end)
  require("moonshade.cli.viewer_options").declare(parser)
end

--- Starts a scene script. It sees what the command line asked for, and that still holds if the script set otherwise.
---@param source ms.Script
---@param width integer
---@param height integer
---@param samples? integer
---@return ms.App
function frameOptions.start(source, width, height, samples)
  local renderer = require("moonshade.render.renderer")
  renderer:setSize(width, height)
  renderer.samples = samples or renderer.samples
  local app = require("moonshade.live.app").start(source)
  renderer.samples = samples or renderer.samples
  app:setSize(width, height)
  return app
end

return frameOptions
