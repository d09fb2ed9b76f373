-- ms.Texture and ms.CubeTexture.

local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local gpu = require("moonshade.resources.gpu")
local kinds = require("moonshade.base.kinds")
local native = require("moonshade.native")
local paths = require("moonshade.base.paths")
local sampling = require("moonshade.resources.sampling")
local tables = require("moonshade.base.tables")
local texels = require("moonshade.resources.texels")
local vector = require("moonshade.base.vector")
local watched = require("moonshade.base.watched")
local C = native.C

local Texture = {}

---@class ms.Texture
---@field _handle ffi.cdata*
---@field _channel? integer
---@field _derived? table<string, ms.Texture> what the renderer made from it
---@field [string] any

local BYTES_A_PIXEL = { rgba8 = 4, rgba16 = 8, rgba16f = 8, rgba32f = 16, r8 = 1, depth = 4, depth_stencil = 4 }

Texture.sizeKind = kinds.integer(1, 2 ^ 20)
Texture.formatKind = kinds.enum({ "rgba8", "rgba16f", "rgba32f" })

--- Gives a texture new storage, whose contents are undefined.
---@param self ms.Texture
---@param width integer
---@param height integer
---@param format string
---@param levels integer 0 for a full chain
function Texture.allocate(self, width, height, format, levels)
  local isCube = self.isCubeTexture or false
  local storage = ffi.new("ms_texture_desc", { width = width, height = height, levels = levels })
  storage.kind, storage.format = isCube and C.MS_TEXTURE_CUBE or C.MS_TEXTURE_2D, C["MS_FORMAT_" .. format:upper()]
  if not gpu.withRoom(C.ms_texture_allocate, self._handle, storage) then
    errors.raise("%s: %s", self._path or tostring(self), native.message())
  end
  self._width, self._height, self._format = width, height, format
  gpu.charge(width * height * BYTES_A_PIXEL[format] * (isCube and 6 or 1))
end

---@param self ms.Texture
---@param faces ms.Pixels[] one, or six for a cube
function Texture.upload(self, faces)
  local first, format = faces[1], texels.formatFor(faces)
  if self._isDrawn then
    errors.raise("the size and pixels of a render target's texture belong to the target")
  elseif
    not self._isFilled
    or self._lender
    or first.width ~= self._width
    or first.height ~= self._height
    or format ~= self._format
  then
    Texture.allocate(self, first.width, first.height, format, 0)
  end
  for i, face in ipairs(faces) do
    local region = ffi.new("ms_region", 0, 0, i - 1, face.width, face.height, 1)
    C.ms_texture_write(self._handle, region, C["MS_FORMAT_" .. face.format:upper()], face.pixels)
  end
  for _, face in ipairs(faces) do
    if face.image then
      C.ms_image_free(face.image)
    end
  end
  self._isFilled, self._isBorrowed, self._lender = true, nil, nil
  watched.forget(self)
end

---@param self ms.Texture
---@return string
local function samplingOf(self)
  local wrap = self.wrap
  return table.concat({ self._colorSpace or "", self.filter, wrap[1] or wrap, wrap[2] or wrap, self.anisotropy }, " ")
end

local function uploadFiles(self, files, flips)
  local faces = {}
  for i, path in ipairs(files) do
    faces[i] = texels.ofFile(path, flips)
  end
  Texture.upload(self, self.isCubeTexture and texels.checkCube(faces) or faces)
  return self
end

local function newLender(like, files, flips)
  local state = { _path = not like.isCubeTexture and files[1] or nil, _colorSpace = like._colorSpace }
  state._filter, state._wrap, state._anisotropy = like.filter, like.wrap, like.anisotropy
  return uploadFiles(Texture.bare(state, like.isCubeTexture), files, flips)
end

--- The texels belong to a hidden texture that outlives reloads, so that an unchanged file is not read again.
local function borrowFiles(self, files, flips)
  files, flips = files or self._files, flips == nil and self._flipsFiles or flips or false
  local key = ("texture %s %s\0%s"):format(flips, samplingOf(self), table.concat(files, "\0"))
  local lender = watched.reuse(key, newLender, self, files, flips)
  C.ms_texture_share(self._handle, lender._handle)
  self._lender, self._files, self._flipsFiles = lender, files, flips
  self._width, self._height, self._format = lender._width, lender._height, lender._format
end

---@param self ms.Texture
---@param files string[] resolved: one, or six for a cube
---@param flips boolean
local function readFiles(self, files, flips)
  if watched.watcher and not self._isDrawn then
    watched.follow(self, borrowFiles, borrowFiles, self, files, flips)
  else
    uploadFiles(self, files, flips)
  end
end

--- What is made from a texture can be kept with this one instead, and then outlives reloads too.
---@param self ms.Texture
---@return ms.Texture
function Texture.lenderIfAlike(self)
  local lender = self._lender
  local isAlike = lender and lender._colorSpace == self._colorSpace and lender.filter == self.filter
  return isAlike and lender or self
end

local function setPath(self, path)
  path = paths.resolve(path)
  readFiles(self, { path }, not self._keepsRows)
  self._path, self._data, self._texels = path, nil, nil
end

local function setFlip(self, flips)
  if self._path and flips == (self._keepsRows or false) then
    readFiles(self, { self._path }, flips)
  end
  self._keepsRows = not flips
end

--- The script may go on to write into its list, so what is made from this texture later takes `_texels`.
local function setData(self, data, width, height, format)
  local face = texels.ofData(data, width or self._width, height or self._height, format or self._format)
  Texture.upload(self, { face })
  self._path, self._data, self._texels = nil, data, data and (type(data) == "string" and data or face.pixels)
end

--- Data that no longer fits is dropped, so that width, height and data can be assigned one after another.
local function reshape(self, width, height, format)
  if width ~= self._width or height ~= self._height or format ~= self._format then
    local stillFits = width * height == self._width * self._height and (format == "rgba8") == (self._format == "rgba8")
    local data = stillFits and self._data or nil
    setData(self, data and self._texels, width, height, format)
    self._data = data
  end
end

local function setting(kind, default, doc)
  return { kind = kind, default = default, doc = doc, changed = sampling.configure }
end

local Base = class.define("Texture", {
  fields = {
    name = { kind = kinds.string, default = "", doc = "For messages." },
    userData = { kind = kinds.any, doc = "Free for the script." },
    wrap = setting(sampling.wrapKind, "clamp", "What lies outside 0 to 1."),
    filter = setting(sampling.filterKind, "linear", "linear, with mipmaps, or nearest."),
    minFilter = setting(
      kinds.optional(sampling.minFilterKind),
      nil,
      "In place of `filter` where texels are smaller than pixels."
    ),
    anisotropy = setting(sampling.anisotropyKind, 1, "Samples taken along a slanting surface."),
    colorSpace = setting(
      kinds.optional(kinds.enum({ "srgb", "linear" })),
      nil,
      "Unset, integers are sRGB except in a data slot."
    ),
    tiling = setting(vector.kind(2, { splat = true }), vector.vec2(1), "How many times it repeats."),
    offset = setting(vector.kind(2), vector.vec2(0), "Added to its coordinates."),
    rotation = setting(kinds.number, 0, "Radians about `center`."),
    center = setting(vector.kind(2), vector.vec2(0), "What it turns and tiles about."),
    width = { doc = "In pixels." },
    height = { doc = "In pixels." },
    format = { doc = "How it stores a pixel." },
  },
  methods = {
    --- Frees its pixels now.
    dispose = function(self)
      if self._isShared or self._isDrawn then
        errors.raise("this texture belongs to a render target or to moonshade, and cannot be disposed by itself")
      end
      Texture.free(self)
    end,
  },
})

---@param self ms.Texture
function Texture.free(self)
  for _, derived in pairs(self._derived or {}) do
    Texture.free(derived)
  end
  C.ms_texture_dispose(self._handle)
  native.release(self._handle)
  self._handle, self._data, self._texels, self._lender = nil, nil, nil, nil
  watched.forget(self)
  class.markDisposed(self)
end

local SETTINGS = "name wrap filter minFilter anisotropy colorSpace tiling offset rotation center mapping channel flipY"

--- A texture with the same pixels and settings, which can then be tiled or filtered on its own.
---@return ms.Texture
local function clone(self)
  if self._isDrawn or self._isShared then
    errors.raise("this texture belongs to a render target or to moonshade, and cannot be cloned")
  end
  local fields = self._path and { path = self._path }
    or { data = self._texels, width = self._width, height = self._height, format = self._format }
  for name in SETTINGS:gmatch("%S+") do
    fields[name] = self[name]
  end
  fields.userData = tables.deepCopy(self.userData)
  local copy = self._isBorrowed and Texture.borrowing(self, fields, self._tilesFirst) or Texture.new(fields)
  copy._data, copy._tilesFirst = self._data, self._tilesFirst
  return copy
end

local DATA = { name = "a list, a string or an FFI array", type = "number[]|string|ffi.cdata*", check = kinds.any.check }

local Flat = class.define("Texture", {
  parent = Base,
  methods = { clone = clone },
  fields = {
    path = { kind = kinds.string, set = setPath, doc = "A PNG, JPEG, WebP, HDR, TGA or BMP file." },
    data = { kind = DATA, set = setData, doc = "RGBA from v = 0: bytes, or floats for a float format." },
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
    width = {
      kind = Texture.sizeKind,
      doc = "In pixels.",
      set = function(self, width)
        reshape(self, width, self._height, self._format)
      end,
    },
    height = {
      kind = Texture.sizeKind,
      doc = "In pixels.",
      set = function(self, height)
        reshape(self, self._width, height, self._format)
      end,
    },
    format = {
      kind = Texture.formatKind,
      doc = "How it stores a pixel.",
      set = function(self, format)
        reshape(self, self._width, self._height, format)
      end,
    },
  },
})

local SIX_FACES = texels.SIX_FACES

local function setFaces(self, given)
  local files, faces, fileCount = {}, {}, 0
  for i = 1, math.max(#given, 6) do
    local face = given[i]
    if type(face) ~= "string" and (not class.isInstance(face, Flat) or face._isDrawn or face._isBorrowed) then
      kinds.refuse("CubeTexture.faces", SIX_FACES, face)
    end
    files[i] = type(face) == "string" and paths.resolve(face) or face._path
    fileCount = fileCount + (files[i] and 1 or 0)
  end
  if fileCount == #given then
    readFiles(self, files, false)
  else
    for i, face in ipairs(given) do
      faces[i] = files[i] and texels.ofFile(files[i], false)
        or texels.ofData(face._texels, face._width, face._height, face._format)
    end
    Texture.upload(self, texels.checkCube(faces))
  end
  self._faces = given
  if not self._colorSpace and type(given[1]) ~= "string" then
    self.colorSpace = given[1].colorSpace
  end
end

local Cube = class.define("CubeTexture", {
  parent = Base,
  fields = { faces = { kind = kinds.table, set = setFaces, doc = SIX_FACES } },
})

Texture.Class = Base
Texture.kind = kinds.instance(Base)
Texture.cubeKind = kinds.instance(Cube)
Texture.flatKind = kinds.where("a 2D Texture", function(value)
  return class.isInstance(value, Flat)
end, "ms.Texture")

--- Whether a 2D texture lies all around as a background. Unless it says, HDR pictures and environments do.
---@param self ms.Texture
---@param isEnvironment boolean
---@return boolean
function Texture.isPanorama(self, isEnvironment)
  if self._mapping then
    return self._mapping == "panorama"
  end
  local isHDR = texels.FLOATS[self._format] and not self._isDrawn
  return isEnvironment or isHDR and (self._path ~= nil or self._width == 2 * self._height) or false
end

--- A texture with no storage yet.
---@param state table its private fields
---@param isCube? boolean
---@return ms.Texture
function Texture.bare(state, isCube)
  state._handle = native.own(C.ms_texture_new())
  local self = class.new(isCube and Cube or Flat, state)
  sampling.configure(self)
  return self
end

local CONTENTS = { path = true, data = true, width = true, height = true, format = true }

---@param fields? table
---@return ms.Texture
function Texture.new(fields)
  fields = class.arguments("Texture", fields)
  local self = class.assign(Texture.bare({}), fields, CONTENTS)
  if fields.path ~= nil then
    if fields.data ~= nil or fields.width or fields.height or fields.format then
      errors.raise("a Texture takes a path, or else width, height, data and format, but not both")
    end
    self.path = fields.path
  elseif fields.width == nil and fields.height == nil then
    errors.raise("a Texture needs a path, or width, height and data")
  else
    local width, height =
      Texture.sizeKind.check(fields.width, "Texture.width"), Texture.sizeKind.check(fields.height, "Texture.height")
    setData(self, fields.data, width, height, Texture.formatKind.check(fields.format or "rgba8", "Texture.format"))
  end
  return self
end

--- A texture with settings of its own, and the pixels of one that will not change. They stay on the GPU only once.
---@param source ms.Texture
---@param fields table
---@param tilesFirst? boolean whether `tiling` applies before `rotation`, as in glTF
---@return ms.Texture
function Texture.borrowing(source, fields, tilesFirst)
  local self = Texture.bare({ _isBorrowed = true, _tilesFirst = tilesFirst })
  self._width, self._height, self._format = source._width, source._height, source._format
  C.ms_texture_share(self._handle, source._handle)
  return class.assign(self, fields, CONTENTS)
end

local LIST_PART = { true, true, true, true, true, true, faces = true, paths = true }

--- The faces are `faces`, `paths` or the list part.
---@param fields? table
---@return ms.Texture
function Texture.newCube(fields)
  fields = class.arguments("CubeTexture", fields)
  local self = class.assign(Texture.bare({}, true), fields, LIST_PART)
  self.faces = fields.faces or fields.paths or { unpack(fields) }
  return self
end

return Texture
