-- How textures store a texel.

local C = require("moonshade.native").C

---@class ms.TexelFormat
---@field id integer an ms_format
---@field channels integer
---@field bytes integer that a texel takes on the GPU
---@field element "uint8_t"|"uint16_t"|"float" of its numbers in memory
---@field isFloat boolean whether it holds any light, where the others go from 0 to 1
---@field largest number that can be drawn into it without becoming infinite

local HALF_MAX = 65504

local function format(id, channels, bytesEach, element)
  local isFloat = element == "float"
  local largest = isFloat and bytesEach == 4 and math.huge or HALF_MAX
  local bytes = channels * bytesEach
  return { id = id, channels = channels, bytes = bytes, element = element, isFloat = isFloat, largest = largest }
end

---@type table<string, ms.TexelFormat>
return {
  rgba8 = format(C.MS_FORMAT_RGBA8, 4, 1, "uint8_t"),
  rgba16 = format(C.MS_FORMAT_RGBA16, 4, 2, "uint16_t"),
  rgba16f = format(C.MS_FORMAT_RGBA16F, 4, 2, "float"),
  rgba32f = format(C.MS_FORMAT_RGBA32F, 4, 4, "float"),
  r8 = format(C.MS_FORMAT_R8, 1, 1, "uint8_t"),
  r16f = format(C.MS_FORMAT_R16F, 1, 2, "float"),
  r32f = format(C.MS_FORMAT_R32F, 1, 4, "float"),
  rg16f = format(C.MS_FORMAT_RG16F, 2, 2, "float"),
  rg32f = format(C.MS_FORMAT_RG32F, 2, 4, "float"),
  depth = format(C.MS_FORMAT_DEPTH, 1, 4, "float"),
  depth_stencil = format(C.MS_FORMAT_DEPTH_STENCIL, 1, 4, "float"),
}
