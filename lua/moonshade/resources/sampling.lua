-- How a texture is sampled: its wrap, filters, colour space and the transform of its coordinates.

local ffi = require("ffi")
local kinds = require("moonshade.base.kinds")
local vector = require("moonshade.base.vector")
local C = require("moonshade.native").C

local sampling = {}

sampling.filterKind = kinds.enum({ "linear", "nearest" })
sampling.anisotropyKind = kinds.integer(1, 16)

-- stylua: ignore
sampling.minFilterKind = kinds.enum({
  "nearest", "linear", "nearest-mipmap-nearest", "linear-mipmap-nearest", "nearest-mipmap-linear",
  "linear-mipmap-linear",
})

local WRAP = kinds.enum({ "clamp", "repeat", "mirror" })

sampling.wrapKind = {
  name = WRAP.name .. ", or one for each axis",
  type = "%s|(%s)[]",
  inner = WRAP,
  choices = WRAP.choices,
  check = function(value, label)
    if type(value) == "table" and (#value == 2 or #value == 3) then
      return { WRAP.check(value[1], label), WRAP.check(value[2], label), value[3] and WRAP.check(value[3], label) }
    end
    return WRAP.check(value, label)
  end,
}

--- Fills an ms_sampler.
---@param sampler ffi.cdata*
---@param wrap string|string[]
---@param filter string
---@param anisotropy integer
function sampling.describe(sampler, wrap, filter, anisotropy)
  sampler.wrap_s = C["MS_WRAP_" .. (wrap[1] or wrap):upper()]
  sampler.wrap_t = C["MS_WRAP_" .. (wrap[2] or wrap):upper()]
  sampler.wrap_r = C["MS_WRAP_" .. (type(wrap) == "string" and wrap or wrap[3] or "clamp"):upper()]
  sampler.filter = C["MS_FILTER_" .. filter:upper()]
  sampler.mipmaps = filter == "linear"
  sampler.anisotropy = anisotropy
end

local settings = ffi.new("ms_texture_settings")
local ZERO, ONE = vector.vec2(0), vector.vec2(1)

--- Sends a texture's settings to C.
---@param self ms.Texture
function sampling.configure(self)
  sampling.describe(settings.sampler, self.wrap, self.filter, self.anisotropy)
  settings.sampler.min_filter = C["MS_MIN_FILTER_" .. (self._minFilter or "unset"):upper():gsub("-MIPMAP%-", "_")]
  -- Its smaller levels would be made again after each kernel, so it has them only if minFilter asks.
  settings.sampler.mipmaps = settings.sampler.mipmaps and not self._isStorage
  settings.sampler.compares = self._compares or false
  settings.color_space = C["MS_COLOR_SPACE_" .. (self._colorSpace or "unset"):upper()]
  local tiling, offset, center = self._tiling or ONE, self._offset or ZERO, self._center or ZERO
  local sine, cosine, transform = math.sin(self.rotation), math.cos(self.rotation), settings.transform
  transform[0], transform[1] = tiling[1] * cosine, tiling[1] * sine
  transform[3], transform[4] = -tiling[2] * sine, tiling[2] * cosine
  if self._tilesFirst then
    transform[1], transform[3] = tiling[2] * sine, -tiling[1] * sine
  end
  transform[2] = offset[1] + center[1] - transform[0] * center[1] - transform[1] * center[2]
  transform[5] = offset[2] + center[2] - transform[3] * center[1] - transform[4] * center[2]
  C.ms_texture_configure(self._handle, settings)
end

return sampling
