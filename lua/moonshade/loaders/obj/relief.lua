-- Tells a normal map from a height map. Blender and others write both under the keywords for a bump map.

local ffi = require("ffi")
local texels = require("moonshade.resources.texels")
local watched = require("moonshade.base.watched")
local C = require("moonshade.native").C

local relief = {}

local SAMPLES_A_SIDE = 64

-- By format, the type of its numbers and the number that stands for 1. Other formats have floats.
local POINTERS, ONES = { rgba8 = "uint8_t *", rgba16 = "uint16_t *" }, { rgba8 = 255, rgba16 = 65535 }

--- Some tools fill in blue, and leave the length to the shader.
local function isNormal(x, y, z)
  local length = math.sqrt(x * x + y * y + z * z)
  return z > 0 and length > 0.8 and length < (z > 0.95 and 1.45 or 1.15)
end

--- Heights are grey, as is what fills the unused parts of a baked map, so only texels with a colour are judged. Nearly
--- all of them must be normals, and together they must face outwards, which a picture of warm colours does not.
---@param pixels ms.Pixels
local function holdsNormals(pixels)
  local pointer, one = POINTERS[pixels.format] or "float *", ONES[pixels.format] or 1
  local numbers, colored, normals, sumX, sumY, sumZ = ffi.cast(pointer, pixels.pixels), 0, 0, 0, 0, 0
  for sample = 0, SAMPLES_A_SIDE ^ 2 - 1 do
    local column = math.floor((sample % SAMPLES_A_SIDE + 0.5) / SAMPLES_A_SIDE * pixels.width)
    local row = math.floor((math.floor(sample / SAMPLES_A_SIDE) + 0.5) / SAMPLES_A_SIDE * pixels.height)
    local texel = numbers + (row * pixels.width + column) * 4
    local x, y, z = texel[0] / one * 2 - 1, texel[1] / one * 2 - 1, texel[2] / one * 2 - 1
    if math.max(x, y, z) - math.min(x, y, z) > 0.1 then
      colored, normals = colored + 1, normals + (isNormal(x, y, z) and 1 or 0)
      sumX, sumY, sumZ = sumX + x, sumY + y, sumZ + z
    end
  end
  local facesOutwards = sumZ > colored / 2 and sumZ > math.min(sumX, sumY)
  return colored > SAMPLES_A_SIDE ^ 2 / 200 and normals > colored * 0.75 and facesOutwards
end

local function judge(path)
  local pixels = texels.ofFile(path, false)
  local verdict = holdsNormals(pixels)
  C.ms_image_free(pixels.image)
  return verdict
end

--- Judges by the picture's colours.
---@param path string of an image that can be read
---@return boolean
function relief.isNormalMap(path)
  return watched.reuse("relief " .. path, judge, path)
end

return relief
