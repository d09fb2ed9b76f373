-- Textures to draw into. They stay the same objects when the size changes, so that graphs can keep sampling them.

local Texture = require("moonshade.resources.texture")
local ffi = require("ffi")
local gpu = require("moonshade.resources.gpu")
local native = require("moonshade.native")
local C = native.C

---@class ms.Framebuffer
---@field formats table<integer, string> by attachment, from 1; there may be gaps
---@field colors table<integer, ms.Texture>
---@field depth? ms.Texture
---@field keepsDepth boolean whether the depth texture is read
---@field encodesSRGB? boolean whether an rgba8 first colour texture stores linear colours as sRGB
---@field hasMipmaps? boolean whether colour textures that are made from now on have smaller levels
---@field wasEncoding? boolean what the handle does
---@field width integer
---@field height integer
---@field samples integer
---@field handle? ffi.cdata* nil while it must be set up anew
local Framebuffer = {}
Framebuffer.__index = Framebuffer

-- Half floats and a depth, as most have.
local BYTES_A_SAMPLE = 12

local function drawnTexture(filter)
  return Texture.bare({ _isDrawn = true, _colorSpace = "linear", _filter = filter })
end

---@param format string of its first colour texture
---@return ms.Framebuffer
function Framebuffer.new(format)
  local self = { formats = {}, colors = {}, keepsDepth = false, width = 0, height = 0, samples = 0 }
  setmetatable(self, Framebuffer):setColor(1, format)
  return self
end

function Framebuffer:outdate()
  if self.handle then
    native.release(self.handle)
    self.handle = nil
  end
end

---@param index integer
---@param format string
---@return ms.Texture
function Framebuffer:setColor(index, format)
  if self.formats[index] ~= format then
    self.formats[index], self.colors[index] = format, self.colors[index] or drawnTexture("linear")
    self:outdate()
  end
  return self.colors[index]
end

---@param isRead? boolean whether something samples it
---@return ms.Texture
function Framebuffer:addDepth(isRead)
  if not self.depth or (isRead and not self.keepsDepth) then
    self.depth, self.keepsDepth = self.depth or drawnTexture("nearest"), isRead or false
    self:outdate()
  end
  return self.depth
end

local function fitTexture(texture, width, height, format, hasMipmaps)
  local isNew = texture._width ~= width or texture._height ~= height or texture._format ~= format
  if isNew then
    Texture.allocate(texture, width, height, format, hasMipmaps and 0 or 1)
  end
  return isNew
end

--- Makes it ready to draw into. A colour texture that had to be made anew is transparent black.
---@param width integer
---@param height integer
---@param samples integer 0 is the same as 1
---@return ms.Framebuffer self
function Framebuffer:fit(width, height, samples)
  samples = math.max(samples, 1)
  local encodes = self.encodesSRGB or false
  local isAlike = width == self.width and height == self.height and samples == self.samples
  if self.handle and isAlike and encodes == self.wasEncoding then
    return self
  end
  self:outdate()
  local layout =
    ffi.new("ms_target_desc", { samples = samples, resolves_depth = self.keepsDepth, encodes_srgb = encodes })
  local isNew = false
  for index, texture in pairs(self.colors) do
    isNew = fitTexture(texture, width, height, self.formats[index], self.hasMipmaps) or isNew
    layout.colors[index - 1] = texture._handle
  end
  if self.depth then
    fitTexture(self.depth, width, height, "depth_stencil")
    layout.depth = self.depth._handle
  end
  self.handle = native.own(gpu.withRoom(C.ms_target_new, layout))
  gpu.charge(samples > 1 and width * height * samples * BYTES_A_SAMPLE or 0)
  if isNew then
    C.ms_target_clear(self.handle)
  end
  self.width, self.height, self.samples, self.wasEncoding = width, height, samples, encodes
  return self
end

function Framebuffer:free()
  self:outdate()
  for _, texture in pairs(self.colors) do
    Texture.free(texture)
  end
  if self.depth then
    Texture.free(self.depth)
  end
end

return Framebuffer
