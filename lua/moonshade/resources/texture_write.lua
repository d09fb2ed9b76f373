-- texture:write, which replaces a box of texels.

local arrays = require("moonshade.resources.arrays")
local errors = require("moonshade.base.errors")
local formats = require("moonshade.resources.formats")
local kinds = require("moonshade.base.kinds")
local storage = require("moonshade.resources.texture_storage")
local texels = require("moonshade.resources.texels")
local watched = require("moonshade.base.watched")
local C = require("moonshade.native").C

local writing = {}

local START = { kind = kinds.integer(0, 2 ^ 20), default = 0 }
local EXTENT = { kind = kinds.integer(1, 2 ^ 20) }
local REGION = kinds.record({ x = START, y = START, z = START, width = EXTENT, height = EXTENT, depth = EXTENT })

local DATA = "Texture:write's data"

--- The extent along one axis, which by default reaches the far side.
local function extentOf(region, startName, extentName, side)
  local start = region[startName]
  local extent = region[extentName] or math.max(side - start, 1)
  if start + extent > side then
    local message = "Texture:write's region lies outside the texture: %s is %d and %s is %d, but the texture's %s is %d"
    errors.raise(message, startName, start, extentName, extent, extentName, side)
  end
  return extent
end

--- Storage that other textures show is copied first.
local function takeOwnStorage(self)
  -- The file can no longer be read again by itself, so saving it runs the script again.
  for _, path in ipairs(self._lender and self._files or {}) do
    watched.note(path)
  end
  if not (self._ownsStorage or self._isDrawn) then
    storage.upload(self, { storage.read(self) })
  end
end

--- Replaces a box of its texels, or all of them. `data` is laid out as `Texture.data` is for a texture of that size.
---@param self ms.Texture
---@param data number[]|string|ffi.cdata*
---@param region? { x?: integer, y?: integer, z?: integer, width?: integer, height?: integer, depth?: integer }
function writing.write(self, data, region)
  if self._isShared or self._isDrawn and not self._takesWrites then
    errors.raise("this texture cannot be written: it belongs to moonshade, a camera or a target with several samples")
  end
  local box, format =
    REGION.check(region == nil and {} or region, "Texture:write's region"), texels.forData(self._format)
  local width, height = extentOf(box, "x", "width", self._width), extentOf(box, "y", "height", self._height)
  local slices = (type(data) == "string" and #data or arrays.measure(data, DATA))
    / (width * height * formats[format].channels)
  if region and not box.depth and self._depth > 1 then
    box.depth = math.max(math.floor(slices), 1)
  end
  local depth = extentOf(box, "z", "depth", self._depth)
  local pixels = texels.ofData(data, { width = width, height = height, depth = depth, format = format }, DATA)
  takeOwnStorage(self)
  storage.write(self, pixels, box.x, box.y, box.z)
  if self._isDrawn then
    C.ms_texture_touch(self._handle) -- what it holds will not stay within the range of what was written
  end
  -- From here on only the GPU has the texels.
  self._isPicture = self._isPicture or self._path ~= nil
  self._isWritten, self._path, self._data, self._texels = true, nil, nil, nil
end

return writing
