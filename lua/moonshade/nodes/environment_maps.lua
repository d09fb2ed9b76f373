-- Sampling the cube maps that the renderer makes of an environment. These maps are its own, and are not mirrored.

local N = require("moonshade.nodes.core")
local interface = require("moonshade.nodes.interface")
local primitives = require("moonshade.nodes.primitives")
local textures = require("moonshade.nodes.textures")

local maps = {}

local PAST_THE_LAST_LEVEL = 16

--- "sharp" is the texture as a cube with plain mipmaps; each level of "prefiltered" is one roughness; "blurred" is
--- for a background.
---@alias ms.MapKind "sharp"|"prefiltered"|"blurred"

--- Has the view block say how the scene's environment is turned, and how bright it is.
---@type ms.Need
maps.PLACEMENT = { kind = "environment_map" }

--- Samples one kind of map of a texture, or of the environment of whichever scene is drawn.
---@class ms.MapReader: ms.Need
---@field map ms.MapKind
---@field texture? ms.Texture
---@field sampler ms.Node
local Reader = {}
Reader.__index = Reader

--- The sampler of the cube map in a slot.
---@param slot ms.Source
---@param need? ms.Need which has the slot filled
---@return ms.Node
function maps.sampler(slot, need)
  return primitives.late("samplerCube", function(builder)
    if need then
      builder:need(need)
    end
    return interface.sampler(builder, slot, "samplerCube", false)
  end)
end

local SAMPLE, SAMPLE_LEVEL = { name = "texture", takesDerivatives = true }, { name = "textureLod" }
local LEVEL_COUNT = { name = "textureQueryLevels" }

---@param sampler ms.Node
---@param direction ms.Node
---@param level ms.Node|number
---@return ms.Node rgb
function maps.sample(sampler, direction, level)
  return primitives.call("vec4", SAMPLE_LEVEL, { sampler, direction, N.float(level) }).rgb
end

---@param map ms.MapKind
---@param texture? ms.Texture
---@return ms.MapReader
function maps.newReader(map, texture)
  local self =
    setmetatable({ kind = "environment_map", map = map, texture = texture, slot = textures.newSlot() }, Reader)
  self.sampler = maps.sampler(self.slot, self)
  return self
end

local sceneReaders = {}

--- The reader that all materials share.
---@param map ms.MapKind
---@param texture? ms.Texture nil for the scene's environment
---@return ms.MapReader
function maps.reader(map, texture)
  if texture then
    texture._readers = texture._readers or {}
  end
  local readers = texture and texture._readers or sceneReaders
  readers[map] = readers[map] or maps.newReader(map, texture)
  return readers[map]
end

--- No context reaches this look-up, or those below.
---@param direction ms.Node
---@param level ms.Node|number
---@return ms.Node
function Reader:atLevel(direction, level)
  return maps.sample(self.sampler, direction, level)
end

---@param direction ms.Node
---@return ms.Node
function Reader:sample(direction)
  return primitives.late("vec3", function(builder)
    if builder.stage ~= "fragment" then
      return self:atLevel(direction, 0)
    end
    return primitives.call("vec4", SAMPLE, { self.sampler, direction }).rgb
  end, false, { direction })
end

--- The roughness that lies this share of the way down the levels. Smooth surfaces get more of them.
---@param share number
---@return number
function maps.roughnessAt(share)
  return 1 - math.sqrt(1 - share)
end

---@param direction ms.Node
---@param roughness ms.Node|number
---@return ms.Node
function Reader:atRoughness(direction, roughness)
  local lastLevel = N.float(primitives.call("int", LEVEL_COUNT, { self.sampler }) - 1)
  roughness = N.saturate(roughness)
  return self:atLevel(direction, lastLevel * (roughness * (2 - roughness)))
end

---@param direction ms.Node
---@return ms.Node
function Reader:roughest(direction)
  return self:atLevel(direction, PAST_THE_LAST_LEVEL)
end

return maps
