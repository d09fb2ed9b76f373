-- A texture's texels on the GPU: making room for them, writing them and reading them back.

local arrays = require("moonshade.resources.arrays")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local formats = require("moonshade.resources.formats")
local gpu = require("moonshade.resources.gpu")
local native = require("moonshade.native")
local texels = require("moonshade.resources.texels")
local textureTypes = require("moonshade.resources.texture_types")
local watched = require("moonshade.base.watched")
local C = native.C

local storage = {}

--- Gives a texture new storage, whose contents are undefined.
---@param self ms.Texture
---@param width integer
---@param height integer
---@param format string
---@param levels integer 0 for a full chain
---@param depth? integer a 3D texture's, or an array's layers
function storage.allocate(self, width, height, format, levels, depth)
  depth = self._textureType == textureTypes.cube and 6 or depth or 1
  local desc = ffi.new("ms_texture_desc", { width = width, height = height, depth = depth, levels = levels })
  desc.label = self._name or self._path
  desc.kind, desc.format = self._textureType.id, formats[format].id
  if not gpu.withRoom(C.ms_texture_allocate, self._handle, desc) then
    errors.raise("%s: %s", self._path or tostring(self), native.message())
  end
  self._width, self._height, self._depth, self._format = width, height, depth, format
  gpu.charge(width * height * depth * formats[format].bytes)
end

--- Has a texture show the storage of another, which must never change.
---@param self ms.Texture
---@param source ms.Texture
function storage.share(self, source)
  C.ms_texture_share(self._handle, source._handle)
  self._width, self._height, self._depth, self._format = source._width, source._height, source._depth, source._format
  self._ownsStorage, self._domain = false, source._domain
end

---@param self ms.Texture
---@param pixels ms.Pixels
---@param x integer
---@param y integer
---@param z integer
function storage.write(self, pixels, x, y, z)
  local region = ffi.new("ms_region", x, y, z, pixels.width, pixels.height, pixels.depth or 1)
  C.ms_texture_write(self._handle, region, formats[pixels.format].id, pixels.pixels)
end

--- Replaces all the texels, in storage that is the texture's own.
---@param self ms.Texture
---@param faces ms.Pixels[] one, or six for a cube
function storage.upload(self, faces)
  local first, format = faces[1], texels.formatFor(faces)
  local width, height, depth = first.width, first.height, (first.depth or 1) * #faces
  local isAlike = width == self._width and height == self._height and depth == self._depth and format == self._format
  if self._isDrawn then
    errors.raise("the size and pixels of a render target's texture belong to the target")
  elseif not (self._ownsStorage and isAlike) then
    storage.allocate(self, width, height, format, 0, depth)
  end
  for i, face in ipairs(faces) do
    storage.write(self, face, 0, 0, i - 1)
  end
  for _, face in ipairs(faces) do
    if face.image then
      C.ms_image_free(face.image)
    end
  end
  self._ownsStorage, self._isBorrowed, self._lender, self._domain = true, nil, nil, first.domain
  watched.forget(self)
end

--- All the texels, as the GPU holds them.
---@param self ms.Texture
---@param format? string the texture's own by default
---@return ms.Pixels
function storage.read(self, format)
  format = format or self._format
  local width, height, depth, layout = self._width, self._height, self._depth, formats[format]
  local pixels = arrays.new(layout.element, width * height * depth * layout.channels, tostring(self))
  C.ms_texture_read(self._handle, layout.id, pixels, ffi.sizeof(pixels))
  return { width = width, height = height, depth = depth, format = format, pixels = pixels }
end

return storage
