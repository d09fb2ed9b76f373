-- A texture's pixels, read from a file or from a script's data.

local arrays = require("moonshade.resources.arrays")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local gpu = require("moonshade.resources.gpu")
local native = require("moonshade.native")
local watched = require("moonshade.base.watched")
local C = native.C

local texels = {}

--- Pixels on their way to the GPU: RGBA rows from v = 0, as bytes for rgba8, 16 bits for rgba16, or else floats.
---@alias ms.Pixels { width: integer, height: integer, format: string, pixels: ffi.cdata*?, image: ffi.cdata*? }

local BYTE = { low = 0, high = 255, name = "a number from 0 to 255" }

--- The largest number that rgba16f holds.
texels.HALF_MAX = 65504

--- The formats that hold any light, where the others go from 0 to 1.
texels.FLOATS = { rgba16f = true, rgba32f = true }

--- Half floats hold the 8 bits of an HDR file in half the room, unless it has a sun that is too bright for them.
local function formatOf(image)
  if image.is_float then
    return C.ms_image_brightest(image) > texels.HALF_MAX and "rgba32f" or "rgba16f"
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

---@param data any a list or an FFI array; a string for rgba8; nil for zeros
---@param width integer
---@param height integer
---@param format string
---@return ms.Pixels
function texels.ofData(data, width, height, format)
  local largest, needed = gpu.info().max_size, width * height * 4
  if math.max(width, height) > largest then
    errors.raise("a texture of %dx%d is too large: this driver's limit is %d pixels a side", width, height, largest)
  end
  local element, pixels = format == "rgba8" and "uint8_t" or "float", nil
  local isBytes = type(data) == "string" and format == "rgba8"
  local length = data == nil and needed or isBytes and #data or arrays.measure(data, "Texture.data")
  if length ~= needed then
    errors.raise("Texture.data has %d numbers, but %dx%d RGBA pixels take %d", length, width, height, needed)
  elseif data == nil or isBytes then
    pixels = arrays.new(element, needed, "Texture.data")
    ffi.copy(pixels, data or "", isBytes and needed or 0)
  else
    pixels = arrays.copy(data, element, "Texture.data", format == "rgba8" and BYTE or arrays.FINITE)
  end
  return { width = width, height = height, format = format, pixels = pixels }
end

texels.SIX_FACES = "a list of six square images of one size (+x, -x, +y, -y, +z, -z), each a path or a Texture"

---@param faces ms.Pixels[]
---@return ms.Pixels[] faces
function texels.checkCube(faces)
  local side, areFloats = faces[1].height, texels.FLOATS[faces[1].format]
  for i, face in ipairs(faces) do
    if #faces ~= 6 or face.width ~= side or face.height ~= side or texels.FLOATS[face.format] ~= areFloats then
      local found = ("face %d of %d is %dx%d"):format(i, #faces, face.width, face.height)
      errors.raise("CubeTexture.faces must be %s; %s", texels.SIX_FACES, found)
    end
  end
  return faces
end

--- The format that holds all of these without loss.
---@param faces ms.Pixels[]
---@return string
function texels.formatFor(faces)
  for _, face in ipairs(faces) do
    if face.format == "rgba16" or face.format == "rgba32f" then
      return face.format
    end
  end
  return faces[1].format
end

return texels
