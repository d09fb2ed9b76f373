-- A texture's pixels, read from a file or from a script's data.

local arrays = require("moonshade.resources.arrays")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local formats = require("moonshade.resources.formats")
local native = require("moonshade.native")
local watched = require("moonshade.base.watched")
local C = native.C

local texels = {}

--- A size and a format. Without a depth it is one slice.
---@class ms.Extent
---@field width integer
---@field height integer
---@field depth? integer
---@field format string

--- Pixels on their way to or from the GPU: rows from v = 0, slice after slice, in the elements of their format.
---@class ms.Pixels: ms.Extent
---@field pixels ffi.cdata*
---@field domain? { low: number[], high: number[] } the colours that a colour table spans
---@field image? ffi.cdata* the decoded file that owns them

local BYTE = { low = 0, high = 255, name = "a number from 0 to 255" }

--- Half floats hold the 8 bits of an HDR file in half the room, unless it has a sun that is too bright for them.
local function formatOf(image)
  if image.is_float then
    return C.ms_image_brightest(image) > formats.rgba16f.largest and "rgba32f" or "rgba16f"
  end
  return image.is_16_bit and "rgba16" or "rgba8"
end

---@param image ffi.cdata*
---@return ms.Pixels
local function ofImage(image)
  local format = formatOf(image)
  return { width = image.width, height = image.height, format = format, pixels = image.pixels, image = image }
end

--- From the bytes of image files, which are decoded side by side. A file's top row is v = 0.
---@param files { bytes: ffi.cdata*, size: integer, name: string }[]
---@return ms.Pixels[]
function texels.ofBytes(files)
  local jobs, images, all = ffi.new("ms_image_job[?]", #files), {}, {}
  for i, file in ipairs(files) do
    images[i] = ffi.gc(ffi.new("ms_image"), C.ms_image_free)
    jobs[i - 1] = { file.bytes, file.size, images[i] }
  end
  C.ms_image_decode_all(jobs, #files)
  for i, file in ipairs(files) do
    if images[i].pixels == nil then
      native.check(C.ms_image_decode(file.bytes, file.size, file.name, images[i]))
    end
    all[i] = ofImage(images[i])
  end
  return all
end

---@param path string resolved
---@param flips boolean whether the file's bottom row is v = 0
---@return ms.Pixels
function texels.ofFile(path, flips)
  watched.note(path)
  local image = ffi.gc(ffi.new("ms_image"), C.ms_image_free)
  native.check(C.ms_image_load(path, image))
  if flips then
    C.ms_image_flip(image)
  end
  return ofImage(image)
end

--- The format of a script's data for a texture. Only a file has 16-bit integers.
---@param format string the texture's
---@return string
function texels.forData(format)
  return format == "rgba16" and "rgba8" or format
end

local CHANNELS = { "one-channel", "two-channel", [4] = "RGBA" }

---@param data any a list or an FFI array; a string for bytes; nil for zeros
---@param extent ms.Extent
---@param label string
---@return ms.Pixels
function texels.ofData(data, extent, label)
  local width, height, depth, format = extent.width, extent.height, extent.depth or 1, formats[extent.format]
  local needed, pixels = width * height * depth * format.channels, nil
  local isBytes = type(data) == "string" and not format.isFloat
  local length = data == nil and needed or isBytes and #data or arrays.measure(data, label)
  if length ~= needed then
    local size = (depth > 1 and "%dx%dx%d" or "%dx%d"):format(width, height, depth)
    errors.raise(
      "%s has %d numbers, but %s %s pixels take %.14g",
      label,
      length,
      size,
      CHANNELS[format.channels],
      needed
    )
  elseif data == nil or isBytes then
    pixels = arrays.new(format.element, needed, label)
    ffi.copy(pixels, data or "", isBytes and needed or 0)
  else
    pixels = arrays.copy(data, format.element, label, format.isFloat and arrays.FINITE or BYTE)
  end
  return { width = width, height = height, depth = depth, format = extent.format, pixels = pixels }
end

texels.SIX_FACES = "a list of six square images of one size (+x, -x, +y, -y, +z, -z), each a path or a Texture"

---@param faces ms.Pixels[]
---@return ms.Pixels[] faces
function texels.checkCube(faces)
  local side, first = faces[1].height, formats[faces[1].format]
  for i, face in ipairs(faces) do
    local isAlike = formats[face.format].isFloat == first.isFloat and formats[face.format].channels == first.channels
    if #faces ~= 6 or face.width ~= side or face.height ~= side or not isAlike then
      local found = ("face %d of %d is %dx%d"):format(i, #faces, face.width, face.height)
      found = isAlike and found or ("%s and %s, where the first is %s"):format(found, face.format, faces[1].format)
      errors.raise("CubeTexture.faces must be %s; %s", texels.SIX_FACES, found)
    end
  end
  return faces
end

--- The format that holds all of these without loss.
---@param faces ms.Pixels[]
---@return string
function texels.formatFor(faces)
  local widest = faces[1].format
  for _, face in ipairs(faces) do
    widest = formats[face.format].bytes > formats[widest].bytes and face.format or widest
  end
  return widest
end

return texels
