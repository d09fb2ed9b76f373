-- A renderer's settings. Scripts change them through ms.renderer.

local N = require("moonshade.nodes.core")

---@class ms.Settings
---@field samples integer
---@field toneMapping string
---@field toneMappingExposure number
---@field outputColorSpace string
---@field transparent boolean
---@field keepsLight boolean for HDR files: the frame holds floats, with no tone mapping or encoding
---@field dropsAlpha boolean for files with no alpha: a transparent frame is laid over black
---@field highPrecision boolean
---@field logarithmicDepthBuffer boolean
---@field clippingPlanes? table
---@field contextNode ms.Node
local Settings = {}
Settings.__index = Settings

---@return ms.Settings
function Settings.new()
  return setmetatable({
    samples = 4,
    toneMapping = "none",
    toneMappingExposure = 1,
    outputColorSpace = "srgb",
    transparent = false,
    keepsLight = false,
    dropsAlpha = false,
    highPrecision = false,
    logarithmicDepthBuffer = false,
    contextNode = N.context(),
  }, Settings)
end

---@return boolean
function Settings:keepsAlpha()
  return self.transparent and not self.dropsAlpha
end

---@return boolean
function Settings:encodesSRGB()
  return self.outputColorSpace == "srgb" and not self.keepsLight
end

-- Every curve is white by 64. Under a lower exposure than this, half floats end before that.
local LEAST_HALF_EXPOSURE = 64 / 65504

--- The format of a scene's picture before tone mapping: half floats, unless brighter light than theirs would show.
---@return string
function Settings:lightFormat()
  local isDimmed = self.toneMapping ~= "none" and self.toneMappingExposure < LEAST_HALF_EXPOSURE
  return (self.keepsLight or isDimmed) and "rgba32f" or "rgba16f"
end

return Settings
