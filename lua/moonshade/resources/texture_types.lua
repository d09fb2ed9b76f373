-- The four types of texture. A texture keeps its type for life, because programs are compiled for it.

local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local C = require("moonshade.native").C

local textureTypes = {}

---@class ms.TextureType
---@field name string a property's type
---@field noun string for messages
---@field id integer an ms_texture_kind
---@field sampler string GLSL's type
---@field node string the node function that samples it
---@field coordinates string the type of what it is sampled at
---@field size string the type of its size in a shader
---@field depthField? string the texture's field that counts its slices
---@field kind ms.Kind accepts the textures of this type

--- By a property's type, and by GLSL's.
---@type table<string, ms.TextureType>, table<string, ms.TextureType>
textureTypes.byName, textureTypes.bySampler = {}, {}

--- The type of a live texture; nil for any other value.
---@param value any
---@return ms.TextureType?
function textureTypes.of(value)
  return class.of(value) and rawget(value, "_textureType")
end

--- A kind that accepts the textures of some types.
---@param noun string
---@param ... ms.TextureType
---@return ms.Kind
function textureTypes.kindOf(noun, ...)
  local accepted = {}
  for _, each in ipairs({ ... }) do
    accepted[each] = true
  end
  local function check(value, label)
    local found = textureTypes.of(value)
    if not found then
      kinds.refuse(label, noun, value)
    elseif not accepted[found] then
      errors.raise("%s must be %s, got %s, which is sampled with N.%s", label, noun, found.noun, found.node)
    end
    return value
  end
  return { name = noun, type = "ms.Texture", check = check }
end

---@return ms.TextureType
local function define(name, noun, id, sampler, node, coordinates, size, depthField)
  local self = { name = name, noun = noun, id = id, sampler = sampler, node = node, coordinates = coordinates }
  self.size, self.depthField, self.kind = size, depthField, textureTypes.kindOf(noun, self)
  textureTypes.byName[name], textureTypes.bySampler[sampler] = self, self
  return self
end

textureTypes.flat = define("texture", "a 2D Texture", C.MS_TEXTURE_2D, "sampler2D", "texture", "vec2", "ivec2")
textureTypes.cube =
  define("cubeTexture", "a CubeTexture", C.MS_TEXTURE_CUBE, "samplerCube", "cubeTexture", "vec3", "ivec2")
textureTypes.volume =
  define("texture3D", "a 3D Texture", C.MS_TEXTURE_3D, "sampler3D", "texture3D", "vec3", "ivec3", "depth")
textureTypes.array =
  define("arrayTexture", "an array Texture", C.MS_TEXTURE_ARRAY, "sampler2DArray", "texture", "vec2", "ivec3", "layers")

textureTypes.cube.kind.type = "ms.CubeTexture"

return textureTypes
