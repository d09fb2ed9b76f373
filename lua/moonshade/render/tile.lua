-- The part of the frame that is being drawn, when the frame is too large to be held whole.

local kinds = require("moonshade.base.kinds")

---@class ms.Tile
---@field isOn boolean
---@field x integer in frame pixels from the bottom-left. It may overhang the frame.
---@field y integer
---@field width integer
---@field height integer
---@field passWidth integer the size that passes follow. They are drawn whole, since a pixel may read any part of them.
---@field passHeight integer
---@field shrinksPasses boolean whether that is less than the frame's
---@field shift? number[] moves all that is drawn by a part of a pixel
---@field repeats? integer for a picture's later tiles, the number of its first render
local Tile = { sideKind = kinds.integer(1, 32768) }
Tile.__index = Tile

---@return ms.Tile
function Tile.new()
  return setmetatable({ isOn = false, x = 0, y = 0, width = 0, height = 0 }, Tile)
end

--- Whether a job is to run for this tile: one that is drawn whole runs only for the first.
---@param job ms.Job
---@param number integer the render's
---@return boolean
function Tile:claim(job, number)
  local isPerTile = job.isPerTile or job.list and job.list.mode.tiled
  if not isPerTile and self.repeats and (job.lastTiled or 0) >= self.repeats then
    return false
  end
  job.lastTiled = number
  return true
end

--- Along one axis: where a viewport starts within the tile, its length there, and the map of clip space onto that.
local function overlap(start, length, tileStart, tileLength)
  local low = math.max(start, tileStart)
  local shared = math.min(start + length, tileStart + tileLength) - low
  if shared <= 0 then
    return 0, 0, 1, 0
  end
  return low - tileStart, shared, length / shared, (2 * (start - low) + length - shared) / shared
end

--- Cuts a viewport of the whole frame down to the tile, and tells the view block.
---@param viewport ffi.cdata*
---@param uniforms table<string, any>
function Tile:crop(viewport, uniforms)
  local crop, origin = uniforms.tileCrop, uniforms.tileOrigin
  viewport[0], viewport[2], crop[0], crop[2] = overlap(viewport[0], viewport[2], self.x, self.width)
  viewport[1], viewport[3], crop[1], crop[3] = overlap(viewport[1], viewport[3], self.y, self.height)
  origin[0], origin[1] = self.x, self.y
  for axis = 0, self.shift and 1 or -1 do
    local shift = self.shift[axis + 1]
    crop[axis + 2], origin[axis] = crop[axis + 2] + 2 * shift / math.max(viewport[axis + 2], 1), origin[axis] - shift
  end
end

return Tile
