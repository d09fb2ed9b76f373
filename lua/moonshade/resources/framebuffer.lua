-- Textures to draw into. They stay the same objects when the size changes, so that graphs can keep sampling them.

local Texture = require("moonshade.resources.texture")
local arrays = require("moonshade.resources.arrays")
local ffi = require("ffi")
local formats = require("moonshade.resources.formats")
local gpu = require("moonshade.resources.gpu")
local native = require("moonshade.native")
local C = native.C

---@class ms.Framebuffer
---@field formats table<integer, string> by attachment, from 1; there may be gaps
---@field colors table<integer, ms.Texture>
---@field depth? ms.Texture
---@field keepsDepth boolean whether the depth texture is read
---@field depthFormat? string
---@field unblended? integer a bit for each colour texture that is never blended into
---@field generation? integer of its first colour texture, which another framebuffer may share
---@field [string] any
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

local function drawnTexture(filter, state)
  state = state or {}
  state._isDrawn, state._colorSpace, state._filter = true, "linear", filter
  return Texture.bare(state)
end

---@param format? string of its first colour texture
---@return ms.Framebuffer
function Framebuffer.new(format)
  local self = { formats = {}, colors = {}, keepsDepth = false, width = 0, height = 0, samples = 0 }
  setmetatable(self, Framebuffer)
  if format then
    self:setColor(1, format)
  end
  return self
end

--- All about a framebuffer but its size.
---@class ms.AttachmentLayout
---@field formats string[]
---@field depth? "depth"|"depth_stencil"
---@field readsDepth? boolean
---@field compares? boolean its depth is read as a shadow map
---@field unblended? integer
---@field filter? string
---@field wrap? string|string[]
---@field hasMipmaps? boolean
---@field key? string equal for equal layouts

local layouts = setmetatable({}, { __mode = "v" })

--- The one table for layouts like this.
---@param layout ms.AttachmentLayout
---@return ms.AttachmentLayout
function Framebuffer.layout(layout)
  local wrap = layout.wrap or "clamp"
  local key = ("%s %s %s %s %d %s %s %s %s"):format(
    table.concat(layout.formats, ","),
    layout.depth,
    layout.readsDepth or false,
    layout.compares,
    layout.unblended or 0,
    layout.filter or "linear",
    wrap[1] or wrap,
    wrap[2] or wrap,
    layout.hasMipmaps or false
  )
  layout.key = key
  layouts[key] = layouts[key] or layout
  return layouts[key]
end

---@param layout ms.AttachmentLayout
---@param name string for debuggers
---@return ms.Framebuffer
function Framebuffer.ofLayout(layout, name)
  local self = Framebuffer.new()
  self.hasMipmaps, self.unblended, self.depthFormat = layout.hasMipmaps, layout.unblended, layout.depth
  for index, format in ipairs(layout.formats) do
    self.formats[index], self.colors[index] = format, drawnTexture(layout.filter, { _wrap = layout.wrap, _name = name })
  end
  if layout.depth then
    self.depth = drawnTexture(layout.compares and "linear" or "nearest", { _compares = layout.compares, _name = name })
    self.keepsDepth = layout.readsDepth or false
  end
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

function Framebuffer:addDepth()
  if not self.depth then
    self.depth = drawnTexture("nearest")
    self:outdate()
  end
end

local function fitTexture(texture, width, height, format, hasMipmaps)
  local isNew = texture._width ~= width or texture._height ~= height or texture._format ~= format
  if isNew then
    Texture.allocate(texture, width, height, format, hasMipmaps and 0 or 1)
    texture._generation = (texture._generation or 0) + 1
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
  local first = self.colors[1]
  if self.handle and isAlike and encodes == self.wasEncoding and (first and first._generation) == self.generation then
    return self
  end
  self:outdate()
  local layout =
    ffi.new("ms_target_desc", { samples = samples, resolves_depth = self.keepsDepth, encodes_srgb = encodes })
  layout.unblended = self.unblended or 0
  local isNew = false
  for index, texture in pairs(self.colors) do
    isNew = fitTexture(texture, width, height, self.formats[index], self.hasMipmaps) or isNew
    layout.colors[index - 1] = texture._handle
  end
  if self.depth then
    isNew = fitTexture(self.depth, width, height, self.depthFormat or "depth_stencil") and not first or isNew
    layout.depth = self.depth._handle
  end
  self.handle = native.own(gpu.withRoom(C.ms_target_new, layout))
  gpu.charge(samples > 1 and width * height * samples * BYTES_A_SAMPLE or 0)
  if isNew then
    C.ms_target_clear(self.handle)
  elseif self.depth then
    C.ms_target_clear_depth(self.handle)
  end
  self.width, self.height, self.samples, self.wasEncoding = width, height, samples, encodes
  self.generation = first and first._generation
  return self
end

--- The first colour texture: a byte for each channel, or a float for a float format.
---@param fromTop? boolean the order of the rows
---@return number[]
function Framebuffer:read(fromTop)
  local width, height, format = self.width, self.height, formats[self.formats[1]]
  local pixels = arrays.new(format.element, width * height * 4, "read")
  native.check(C.ms_target_read(self.handle, 0, 0, width, height, format.isFloat, pixels))
  if format.isFloat then
    C.ms_floats_clean_nans(pixels, width * height * 4)
  end
  for y = 0, fromTop and math.floor(height / 2) - 1 or -1 do
    local low, high = y * width * 4, (height - 1 - y) * width * 4
    for i = 0, width * 4 - 1 do
      pixels[low + i], pixels[high + i] = pixels[high + i], pixels[low + i]
    end
  end
  local channels = format.channels
  for i = 0, channels < 4 and width * height * channels - 1 or -1 do
    pixels[i] = pixels[math.floor(i / channels) * 4 + i % channels]
  end
  return arrays.toList(pixels, width * height * channels)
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
