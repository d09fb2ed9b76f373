-- The textures of one pixel that a property may name as its default.

local Texture = require("moonshade.resources.texture")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local perRun = require("moonshade.base.per_run")
local texels = require("moonshade.resources.texels")
local textureTypes = require("moonshade.resources.texture_types")

local stock = {}

local PIXELS = {
  white = { 255, 255, 255, 255 },
  black = { 0, 0, 0, 255 },
  grey = { 128, 128, 128, 255 },
  normal = { 128, 128, 255, 255 },
  empty = { 0, 0, 0, 0 },
}

local NAME = kinds.enum({ "white", "black", "grey", "normal", "empty" })

stock.kind = {
  name = NAME.name,
  choices = NAME.choices,
  check = function(name, label)
    if type(name) == "string" and name:find("%.%a+$") then
      errors.raise("%s must be a Texture, not a file's name (use ms.Texture{ path = %q })", label, name)
    end
    return NAME.check(name, label)
  end,
}

--- A shared texture of one pixel, which a property reads until it is given another.
---@param name string
---@param textureType? ms.TextureType 2D by default
---@return ms.Texture
function stock.texture(name, textureType)
  textureType = textureType or textureTypes.flat
  local key, isCube = name .. textureType.name, textureType == textureTypes.cube
  if not perRun[key] then
    local pixel = texels.ofData(PIXELS[name], { width = 1, height = 1, format = "rgba8" }, name)
    local texture = Texture.bare({ _name = name, _colorSpace = "linear", _isShared = true }, textureType)
    Texture.upload(texture, isCube and { pixel, pixel, pixel, pixel, pixel, pixel } or { pixel })
    perRun[key] = texture
  end
  return perRun[key]
end

return stock
