-- What textures of every type have: settings, `write` and `dispose`.

local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local native = require("moonshade.native")
local sampling = require("moonshade.resources.sampling")
local vector = require("moonshade.base.vector")
local watched = require("moonshade.base.watched")
local writing = require("moonshade.resources.texture_write")
local C = native.C

local TextureBase = {}

---@class ms.Texture
---@field _handle ffi.cdata*
---@field _textureType ms.TextureType
---@field _depth integer its slices, layers or faces
---@field _channel? integer
---@field _derived? table<string, ms.Texture> what the renderer made from it
---@field [string] any

local function setting(kind, default, doc)
  return { kind = kind, default = default, doc = doc, changed = sampling.configure }
end

TextureBase.Class = class.define("Texture", {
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
    write = writing.write,
    --- Frees its pixels now.
    dispose = function(self)
      if self._isShared or self._isDrawn then
        errors.raise("this texture belongs to a render target or to moonshade, and cannot be disposed by itself")
      end
      TextureBase.free(self)
    end,
  },
})

---@param self ms.Texture
function TextureBase.free(self)
  for _, derived in pairs(self._derived or {}) do
    TextureBase.free(derived)
  end
  C.ms_texture_dispose(self._handle)
  native.release(self._handle)
  self._handle, self._data, self._texels, self._lender = nil, nil, nil, nil
  watched.forget(self)
  class.markDisposed(self)
end

--- A texture with no storage yet.
---@param Class ms.Class
---@param textureType ms.TextureType
---@param state table its private fields
---@return ms.Texture
function TextureBase.bare(Class, textureType, state)
  state._handle, state._textureType = native.own(C.ms_texture_new()), textureType
  local self = class.new(Class, state)
  sampling.configure(self)
  return self
end

---@param like ms.Texture
---@param state table
---@return ms.Texture
function TextureBase.bareLike(like, state)
  return TextureBase.bare(assert(class.of(like)), like._textureType, state)
end

return TextureBase
