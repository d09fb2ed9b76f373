-- Draws a frame into a sink: whole where it can be, and otherwise tile by tile, a band of them at a time.

local ffi = require("ffi")
local gpu = require("moonshade.resources.gpu")
local renderer = require("moonshade.render.renderer")

local frame, display = renderer._frame, renderer._display
local settings, tile = frame.settings, frame.tile

---@class ms.Tiles
---@field width integer of the frame
---@field height integer
---@field side? integer of a tile, to use tiles at any size
---@field across integer the pixels that one tile gives
---@field down integer
---@field margin integer
---@field count integer
local Tiles = {}
Tiles.__index = Tiles

-- The memory that a frame may take. Each sample has a float colour and a depth; each pixel those and its final bytes.
local BUDGET, BYTES_A_SAMPLE, BYTES_A_PIXEL = 4 * 2 ^ 30, 12, 16
-- Low, since two bands of the frame's width are in memory.
local USUAL_WIDTH, USUAL_HEIGHT = 4096, 1024
-- A point is dropped once its centre leaves the viewport, so tiles overlap by half the width of a large one.
local MARGIN = 64

--- Sets the renderer up for its frames. How much fits depends on the samples, which a script may change at any time.
function Tiles:plan()
  local width, height, info = self.width, self.height, gpu.info()
  local samples, limit = math.min(settings.samples, info.max_samples), info.max_size
  local mostPixels = BUDGET / (BYTES_A_PIXEL + BYTES_A_SAMPLE * math.max(samples, 1))
  local scale = math.min(limit / math.max(width, height), math.sqrt(mostPixels / (width * height)), 1)
  self.across, self.down, self.margin = width, height, 0
  tile.isOn, tile.shrinksPasses = self.side ~= nil or scale < 1, scale < 1
  if tile.isOn then
    -- Derivatives are taken in squares of two pixels, which must fall as they would in the whole.
    local side = self.side
      and math.min(self.side + self.side % 2, limit - 2 * MARGIN, math.sqrt(mostPixels) - 2 * MARGIN)
    side = side and math.floor(side / 2) * 2
    self.across, self.down = math.min(side or USUAL_WIDTH, width), math.min(side or USUAL_HEIGHT, height)
    self.margin, tile.width, tile.height = MARGIN, self.across + 2 * MARGIN, self.down + 2 * MARGIN
    tile.passWidth, tile.passHeight = math.max(math.floor(width * scale), 1), math.max(math.floor(height * scale), 1)
  end
  self.count = math.ceil(width / self.across) * math.ceil(height / self.down)
end

--- Call it before the script runs, which may draw.
---@param width integer
---@param height integer
---@param side? integer
---@return ms.Tiles
function Tiles.new(width, height, side)
  local self = setmetatable({ width = width, height = height, side = side }, Tiles)
  self:plan()
  return self
end

local area = ffi.new("int32_t[4]")

--- Calls `draw` for each tile, with its number and its corner. What runs once in a frame, such as a pass, runs for the
--- first.
---@param draw fun(place: integer, left: integer, bottom: integer)
function Tiles:each(draw)
  self:plan()
  local firstRender, place = frame.number + 1, 0
  for bottom = math.floor((self.height - 1) / self.down) * self.down, 0, -self.down do
    for left = 0, self.width - 1, self.across do
      tile.x, tile.y, place = left - self.margin, bottom - self.margin, place + 1
      if tile.isOn then
        display:clear() -- a camera's viewport may not cover it
      end
      draw(place, left, bottom)
      tile.repeats = firstRender
    end
  end
  tile.repeats = nil
end

--- The same, and sends what each shows to the sink.
---@param sink ms.Sink
---@param draw fun(place: integer)
---@param afterEach function
function Tiles:drawInto(sink, draw, afterEach)
  self:each(function(place, left, bottom)
    draw(place)
    area[0], area[1] = self.margin, self.margin
    area[2], area[3] = math.min(self.across, self.width - left), math.min(self.down, self.height - bottom)
    sink:read(display:target(), area, left)
    afterEach()
    if left + self.across >= self.width then
      sink:send()
    end
  end)
end

return Tiles
