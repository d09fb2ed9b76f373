-- The cube maps that are made from an environment's texture, kept up to date for the programs that sample them.

local N = require("moonshade.nodes.core")
local Texture = require("moonshade.resources.texture")
local class = require("moonshade.base.class")
local cubeFaces = require("moonshade.render.cube_faces")
local errors = require("moonshade.base.errors")
local euler = require("moonshade.render.euler")
local job = require("moonshade.render.job")
local prefilter = require("moonshade.render.prefilter")
local primitives = require("moonshade.nodes.primitives")
local texels = require("moonshade.resources.texels")
local textures = require("moonshade.nodes.textures")
local C = require("moonshade.native").C

local maps = {}

local PAST_THE_LAST_LEVEL = 16

--- "sharp" is the texture as a cube with plain mipmaps; each level of "prefiltered" is one roughness; "blurred" is
--- for a background.
---@alias ms.MapKind "sharp"|"prefiltered"|"blurred"

--- The map of this kind, drawn anew if the texture's pixels have changed. While compiling, it only builds.
---@param texture ms.Texture
---@param kind ms.MapKind
---@param blurriness? number
---@return ms.Texture
local function update(texture, kind, blurriness)
  if class.isDisposed(texture) then
    errors.raise("cannot draw the scene: a texture that is an environment or an envMap was disposed")
  end
  texture = Texture.lenderIfAlike(texture)
  texture._derived = texture._derived or {}
  local map, version = texture._derived[kind] or cubeFaces.newCube(), C.ms_texture_version(texture._handle)
  texture._derived[kind] = map
  if map._sourceVersion == version and map._blurriness == blurriness then
    return map
  elseif kind == "sharp" then
    prefilter.copy(texture, map)
  elseif blurriness then
    prefilter.blur(update(texture, "sharp"), map, blurriness)
  else
    prefilter.convolve(update(texture, "sharp"), map)
  end
  map._sourceVersion, map._blurriness = not job.compiled and version or nil, blurriness
  return map
end

local inverse, matricesOf = {}, setmetatable({}, { __mode = "k" })

--- The view block gets the matrix from view space to the environment's, so that a pixel pays for one product.
---@type ms.Stage
maps.placement = {}

function maps.placement.beforeDraw(_, drawer)
  local uniforms, scene = drawer.uniforms, drawer.scene --[[@as ms.Object]]
  euler.inverseMatrix(scene._environmentRotation, inverse)
  -- Naming an array of the block makes garbage, so each drawer's are kept.
  matricesOf[drawer] = matricesOf[drawer] or { uniforms.viewMatrix, uniforms.environmentRotation }
  local viewMatrix, product = matricesOf[drawer][1], matricesOf[drawer][2]
  for column = 0, 2 do
    local x, y, z = viewMatrix[column], viewMatrix[column + 4], viewMatrix[column + 8]
    product[column * 4] = inverse[1] * x + inverse[4] * y + inverse[7] * z
    product[column * 4 + 1] = inverse[2] * x + inverse[5] * y + inverse[8] * z
    product[column * 4 + 2] = inverse[3] * x + inverse[6] * y + inverse[9] * z
  end
  uniforms.environmentIntensity = scene._environmentIntensity or 1
end

--- Samples one kind of map of a texture, or of the environment of whichever scene is drawn.
---@class ms.MapReader: ms.Stage
---@field kind ms.MapKind
---@field texture? ms.Texture
---@field cell ms.Source
---@field sampler ms.Node
---@field bias? ms.Node added to the mip level of a sharp map
---@field filled? ffi.cdata* the texture in the cell
local Reader = {}
Reader.__index = Reader

function Reader:beforeDraw(drawer)
  local texture, drawn = self.texture, cubeFaces.drawCount
  if not texture then
    texture = drawer.scene._environment
    maps.placement:beforeDraw(drawer)
  end
  local map = update(texture, self.kind, self.kind == "blurred" and drawer.scene.backgroundBlurriness or nil)
  local isNew = map._handle ~= self.filled
  if self.bias and (isNew or cubeFaces.drawCount ~= drawn) then
    -- As in three.js, an HDR panorama is mirrored without mipmaps, in which its lamps would swell.
    self.bias.value = (texture.isCubeTexture or not texels.FLOATS[texture._format]) and 0 or -PAST_THE_LAST_LEVEL
  end
  self.filled = map._handle
  textures.fill(self.cell, map)
  return isNew or cubeFaces.drawCount ~= drawn
end

---@param kind ms.MapKind
---@param texture? ms.Texture
---@return ms.MapReader
function maps.newReader(kind, texture)
  local self = setmetatable({ kind = kind, texture = texture, cell = textures.newCell() }, Reader)
  self.sampler, self.bias = cubeFaces.sampler(self.cell, self), kind == "sharp" and N.uniform(0) or nil
  return self
end

local sceneReaders = {}

--- The reader that all materials share.
---@param kind ms.MapKind
---@param texture? ms.Texture nil for the scene's environment
---@return ms.MapReader
function maps.reader(kind, texture)
  if texture then
    texture._readers = texture._readers or {}
  end
  local readers = texture and texture._readers or sceneReaders
  readers[kind] = readers[kind] or maps.newReader(kind, texture)
  return readers[kind]
end

local SAMPLE, LEVEL_COUNT = { name = "texture", takesDerivatives = true }, { name = "textureQueryLevels" }

--- No context reaches this look-up, or those below.
---@param direction ms.Node
---@param level ms.Node|number
---@return ms.Node
function Reader:atLevel(direction, level)
  return cubeFaces.sample(self.sampler, direction, level)
end

---@param direction ms.Node
---@return ms.Node
function Reader:sample(direction)
  return primitives.late("vec3", function(builder)
    if builder.stage == "vertex" then
      return self:atLevel(direction, 0)
    end
    return primitives.call("vec4", SAMPLE, { self.sampler, direction, self.bias }).rgb
  end, false, { direction })
end

---@param direction ms.Node
---@param roughness ms.Node|number
---@return ms.Node
function Reader:atRoughness(direction, roughness)
  local lastLevel = N.float(primitives.call("int", LEVEL_COUNT, { self.sampler }) - 1)
  return self:atLevel(direction, lastLevel * prefilter.shareOfLevels(N.saturate(roughness)))
end

---@param direction ms.Node
---@return ms.Node
function Reader:roughest(direction)
  return self:atLevel(direction, PAST_THE_LAST_LEVEL)
end

return maps
