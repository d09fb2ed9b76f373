-- ms.Texture: a 2D, 3D or array texture. The rest of moonshade reaches every type of texture through this module.

local CubeTexture = require("moonshade.resources.cube_texture")
local TextureBase = require("moonshade.resources.texture_base")
local arrays = require("moonshade.resources.arrays")
local class = require("moonshade.base.class")
local colorTable = require("moonshade.resources.color_table")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local formats = require("moonshade.resources.formats")
local gpu = require("moonshade.resources.gpu")
local kinds = require("moonshade.base.kinds")
local paths = require("moonshade.base.paths")
local storage = require("moonshade.resources.texture_storage")
local tables = require("moonshade.base.tables")
local texels = require("moonshade.resources.texels")
local textureFiles = require("moonshade.resources.texture_files")
local textureTypes = require("moonshade.resources.texture_types")

local Texture = {}

Texture.Class, Texture.free, Texture.newCube = TextureBase.Class, TextureBase.free, CubeTexture.new
Texture.allocate, Texture.upload, Texture.lenderIfAlike = storage.allocate, storage.upload, textureFiles.lenderIfAlike

--- What can be a background or an environment.
Texture.kind = textureTypes.kindOf("a 2D Texture or a CubeTexture", textureTypes.flat, textureTypes.cube)
--- The textures that the renderer draws again in each render that samples them. Each has a `_need`, which does that.
---@type table<ms.Texture, true>
Texture.live = setmetatable({}, { __mode = "k" })

Texture.sizeKind = kinds.integer(1, 2 ^ 20)
Texture.formatKind = kinds.enum({ "rgba8", "rgba16f", "rgba32f", "r8", "r16f", "r32f", "rg16f", "rg32f" })

local function setPath(self, path)
  if colorTable.isNamedBy(path) then
    if self._textureType ~= textureTypes.volume then
      errors.raise("%s cannot take a .cube file: make a new Texture with that path", self._textureType.noun)
    end
  elseif self._textureType ~= textureTypes.flat then
    errors.raise("%s cannot be read from a file: give it data", self._textureType.noun)
  end
  path = paths.resolve(path)
  textureFiles.read(self, { path }, not self._keepsRows)
  self._path, self._data, self._texels, self._dataType, self._isWritten = path, nil, nil, nil, nil
end

local function setFlip(self, flips)
  if self._path and flips == (self._keepsRows or false) then
    textureFiles.read(self, { self._path }, flips)
  end
  self._keepsRows = not flips
end

---@return ms.Extent
local function extentOf(self)
  return { width = self._width, height = self._height, depth = self._depth, format = texels.forData(self._format) }
end

--- Before any memory is taken for the texels.
---@param extent ms.Extent
local function checkLimits(textureType, extent)
  local width, height, depth, limits = extent.width, extent.height, extent.depth, gpu.info()
  if textureType == textureTypes.volume and math.max(width, height, depth) > limits.max_volume_size then
    local message = "a 3D texture of %dx%dx%d is too large: this driver's limit is %d texels a side"
    errors.raise(message, width, height, depth, limits.max_volume_size)
  elseif math.max(width, height) > limits.max_size then
    local message = "a texture of %dx%d is too large: this driver's limit is %d pixels a side"
    errors.raise(message, width, height, limits.max_size)
  elseif textureType == textureTypes.array and depth > limits.max_layers then
    errors.raise("a texture of %d layers is too large: this driver's limit is %d layers", depth, limits.max_layers)
  end
end

--- The script may go on to write into its list, so what is made from this texture later takes `_texels`.
---@param extent? ms.Extent
local function setData(self, data, extent)
  extent = extent or extentOf(self)
  checkLimits(self._textureType, extent)
  local pixels = texels.ofData(data, extent, "Texture.data")
  storage.upload(self, { pixels })
  self._data, self._texels = data, data and (type(data) == "string" and data or pixels.pixels)
  self._dataType, self._path, self._isWritten, self._isPicture = type(data), nil, nil, nil
end

--- After a write it is read back, in the form in which it was last assigned.
local function getData(self)
  if self._isWritten and not self._data and not self._isDrawn then
    local pixels = storage.read(self, texels.forData(self._format)).pixels
    local length = arrays.measure(pixels, "Texture.data")
    self._data = self._dataType == "cdata" and pixels
      or self._dataType == "string" and ffi.string(pixels, length)
      or arrays.toList(pixels, length)
  end
  return self._data
end

--- Whether the same numbers fill both.
local function takeSameData(a, b)
  local first, second = formats[a.format], formats[b.format]
  return a.width * a.height * a.depth * first.channels == b.width * b.height * b.depth * second.channels
    and first.element == second.element
end

--- Data that no longer fits is dropped, so that the sides and data can be assigned one after another.
local function resize(self, key, value)
  if value == self["_" .. key] then
    return
  end
  local old, new = extentOf(self), extentOf(self)
  new[key] = value
  if takeSameData(old, new) then
    local data, dataType, isWritten = self._data, self._dataType, self._isWritten
    setData(self, isWritten and storage.read(self, old.format).pixels or self._texels, new)
    self._data, self._dataType, self._isWritten = data, dataType, isWritten
  else
    setData(self, nil, new)
  end
end

local function resizing(key, kind, doc)
  return {
    kind = kind,
    doc = doc,
    set = function(self, value)
      resize(self, key, value)
    end,
  }
end

--- The field that counts the slices of one type of texture.
local function slicesOf(textureType, doc)
  return {
    kind = Texture.sizeKind,
    doc = doc,
    get = function(self)
      return self._textureType == textureType and self._depth or nil
    end,
    set = function(self, count)
      if self._textureType ~= textureType then
        local message = "%s cannot become %s: make a new Texture with `%s`"
        errors.raise(message, self._textureType.noun, textureType.noun, textureType.depthField)
      end
      resize(self, "depth", count)
    end,
  }
end

local SETTINGS = "name wrap filter minFilter anisotropy colorSpace tiling offset rotation center mapping channel flipY"

--- A texture with the same pixels and settings, which can then be tiled, filtered or written on its own.
---@return ms.Texture
local function clone(self)
  if self._isDrawn or self._isShared then
    errors.raise("this texture belongs to a render target or to moonshade, and cannot be cloned")
  end
  local copy = TextureBase.bareLike(
    self,
    { _tilesFirst = self._tilesFirst, _isStorage = self._isStorage, _userData = tables.deepCopy(self.userData) }
  )
  for name in SETTINGS:gmatch("%S+") do
    copy[name] = self[name]
  end
  if self._path then
    copy.path = self._path
  elseif self._isBorrowed then
    storage.share(copy, self)
  elseif self._isWritten then
    storage.upload(copy, { storage.read(self) })
  else
    setData(copy, self._texels, extentOf(self))
    copy._data = self._data
  end
  copy._isBorrowed, copy._isWritten = self._isBorrowed, self._isWritten
  copy._dataType, copy._isPicture = self._dataType, self._isPicture
  return copy
end

local DATA = { name = "a list, a string or an FFI array", type = "number[]|string|ffi.cdata*", check = kinds.any.check }

local Class = class.define("Texture", {
  parent = TextureBase.Class,
  methods = { clone = clone },
  fields = {
    path = { kind = kinds.string, set = setPath, doc = "A PNG, JPEG, WebP, HDR, TGA or BMP file, or a .cube table." },
    data = {
      kind = DATA,
      get = getData,
      set = setData,
      doc = "Rows from v = 0, slice after slice: a byte for each channel, or a float for a float format.",
    },
    flipY = {
      kind = kinds.boolean,
      doc = "Whether a file's bottom row is at v = 0, as it is by default, or its top row.",
      get = function(self)
        return not self._keepsRows
      end,
      set = setFlip,
    },
    mapping = {
      kind = kinds.optional(kinds.enum({ "uv", "panorama" })),
      doc = "How it shows as a background: stretched over the frame, or all around.",
    },
    channel = {
      kind = kinds.integer(0, 3),
      default = 0,
      doc = "The uv set that it uses.",
      changed = function(self)
        for user, outdate in pairs(self._channelUsers or {}) do
          outdate(user)
        end
      end,
    },
    width = resizing("width", Texture.sizeKind, "In pixels."),
    height = resizing("height", Texture.sizeKind, "In pixels."),
    depth = slicesOf(textureTypes.volume, "Its slices. Given at creation, it makes a 3D texture."),
    layers = slicesOf(textureTypes.array, "Its pictures. Given at creation, it makes an array texture."),
    format = resizing("format", Texture.formatKind, "How it stores a pixel."),
  },
})

--- Whether a 2D texture lies all around as a background. Unless it says, HDR pictures and environments do.
---@param self ms.Texture
---@param isEnvironment boolean
---@return boolean
function Texture.isPanorama(self, isEnvironment)
  if self._mapping then
    return self._mapping == "panorama"
  end
  local isHDR = formats[self._format].isFloat and not self._isDrawn
  return isEnvironment or isHDR and (self._path ~= nil or self._isPicture or self._width == 2 * self._height)
end

--- A texture with no storage yet.
---@param state table its private fields
---@param textureType? ms.TextureType 2D by default
---@return ms.Texture
function Texture.bare(state, textureType)
  textureType = textureType or textureTypes.flat
  return textureType == textureTypes.cube and CubeTexture.bare(state) or TextureBase.bare(Class, textureType, state)
end

local CONTENTS = { path = true, data = true, width = true, height = true, depth = true, layers = true, format = true }

--- Of 2D, 3D and array textures.
Texture.PlainClass = Class

---@param Own ms.Class that or a subclass
---@param fields table a constructor's
---@param state table its private fields
---@return ms.Texture
function Texture.make(Own, fields, state)
  if fields.depth ~= nil and fields.layers ~= nil then
    errors.raise("a Texture takes depth, for a 3D texture, or layers, for an array texture, but not both")
  end
  local textureType = (fields.depth ~= nil or colorTable.isNamedBy(fields.path)) and textureTypes.volume
    or fields.layers ~= nil and textureTypes.array
    or textureTypes.flat
  local self = class.assign(TextureBase.bare(Own, textureType, state), fields, CONTENTS)
  if fields.path ~= nil then
    if fields.data ~= nil or fields.width or fields.height or fields.format then
      errors.raise("a Texture takes a path, or else width, height, data and format, but not both")
    end
    self.path = fields.path
  elseif fields.width == nil and fields.height == nil then
    errors.raise("a Texture needs a path, or width, height and data")
  else
    local function side(name)
      return name and Texture.sizeKind.check(fields[name], "Texture." .. name) or 1
    end
    local extent = { width = side("width"), height = side("height"), depth = side(textureType.depthField) }
    extent.format = Texture.formatKind.check(fields.format or "rgba8", "Texture.format")
    setData(self, fields.data, extent)
  end
  return self
end

---@param fields? table
---@return ms.Texture
function Texture.new(fields)
  return Texture.make(Class, class.arguments("Texture", fields), {})
end

--- A texture with settings of its own, and the pixels of one that will not change. They stay on the GPU only once.
---@param source ms.Texture
---@param fields table
---@param tilesFirst? boolean whether `tiling` applies before `rotation`, as in glTF
---@return ms.Texture
function Texture.borrowing(source, fields, tilesFirst)
  local self = Texture.bare({ _isBorrowed = true, _tilesFirst = tilesFirst })
  storage.share(self, source)
  return class.assign(self, fields)
end

return Texture
