-- The renderer's settings, for the modules that draw. Scripts change them through ms.renderer.

local N = require("moonshade.nodes.core")

local settings = {
  samples = 4,
  toneMapping = "none",
  toneMappingExposure = 1,
  outputColorSpace = "srgb",
  transparent = false,
  --- For HDR files: the frame holds floats, with no tone mapping or encoding.
  keepsLight = false,
  --- For files with no alpha: a transparent frame is laid over black.
  dropsAlpha = false,
  highPrecision = false,
  logarithmicDepthBuffer = false,
  ---@type table?
  clippingPlanes = nil,
  contextNode = N.context(),
}

---@return boolean
function settings.keepsAlpha()
  return settings.transparent and not settings.dropsAlpha
end

-- Every curve is white by 64. Under a lower exposure than this, half floats end before that.
local LEAST_HALF_EXPOSURE = 64 / 65504

--- The format of a scene's picture before tone mapping: half floats, unless brighter light than theirs would show.
---@return string
function settings.lightFormat()
  local isDimmed = settings.toneMapping ~= "none" and settings.toneMappingExposure < LEAST_HALF_EXPOSURE
  return (settings.keepsLight or isDimmed) and "rgba32f" or "rgba16f"
end

return settings
