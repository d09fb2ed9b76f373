-- Sampling textures.

local Texture = require("moonshade.resources.texture")
local callbacks = require("moonshade.nodes.callbacks")
local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local interface = require("moonshade.nodes.interface")
local kinds = require("moonshade.base.kinds")
local native = require("moonshade.native")
local node = require("moonshade.nodes.node")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local values = require("moonshade.nodes.values")
local C = native.C

local textures = {}

local N = registry.values

--- What a texture node samples. Nodes made from one another share it.
---@class ms.Image
---@field find fun(builder: ms.Builder): ms.Source
---@field isCube? boolean
---@field texture? ms.Texture if it is a node's own
---@field cell? ms.Source
---@field isTopDown? boolean whether (0, 0) is its top-left
---@field finish? fun(texel: ms.Node): ms.Node turns a texel into the node's value
---@field isUnfiltered? boolean whether a stage's texture gives the nearest texel
---@field measure? ms.Measure a stage's size
---@field pass? ms.ScenePass that draws it

--- How it is sampled. All but the image are optional.
---@alias ms.Lookup { image: ms.Image, uv?: ms.Node, level?: ms.Node, bias?: ms.Node, dx?: ms.Node, dy?: ms.Node }

--- A context key: under it, textures with no stated colour space are read as data.
textures.AS_DATA = {}

local SAMPLE = { name = "texture", takesDerivatives = true }
local SAMPLE_LEVEL, SAMPLE_GRADIENT = { name = "textureLod" }, { name = "textureGrad" }
local FETCH, SIZE = { name = "texelFetch" }, { name = "textureSize" }

--- A place for a texture that programs read and that can change without a new program.
---@param texture? ms.Texture
---@return ms.Source
function textures.newCell(texture)
  local cell = { uniform = native.own(C.ms_uniform_new(0)), offset = 0 }
  textures.fill(cell, texture)
  return cell
end

---@param cell ms.Source
---@param texture? ms.Texture
function textures.fill(cell, texture)
  C.ms_uniform_set_texture(cell.uniform, texture and texture._handle)
end

local function coordinateType(image)
  return image.isCube and "vec3" or "vec2"
end

local function samplerOf(builder, image)
  local source = image.find(builder)
  local isDrawn = image.isTopDown or image.texture and image.texture._isDrawn
  builder.shared.samplesDrawing = builder.shared.samplesDrawing or isDrawn
  local asData = source.isData or builder.environment.values[textures.AS_DATA] or false
  return interface.sampler(builder, source, image.isCube and "samplerCube" or "sampler2D", asData), source, asData
end

--- The direction in the world in which this surface mirrors the view.
---@return ms.Node
function textures.reflection()
  return N.reflect(-N.positionViewDirection, N.normalView) * N.mat3(N.cameraViewMatrix)
end

--- Where an image is sampled if neither its node nor the context says.
---@param builder ms.Builder
---@param image ms.Image
---@param source ms.Source what the image's `find` gave
---@return ms.Node
function textures.defaultCoordinates(builder, image, source)
  if image.isCube then
    return textures.reflection()
  end
  return N.uv(image.texture and image.texture._channel or builder.subject.options.channels[source.name])
end

local function coordinatesOf(builder, self, source, asData)
  local lookup = self._data
  local uv, image = lookup.uv, lookup.image
  if not uv or builder.environment.values.forceUVContext then
    uv = callbacks.ask(builder, "getUV", coordinateType(image), self) or uv
  end
  uv = uv or textures.defaultCoordinates(builder, image, source)
  if image.isCube then
    return uv * N.vec3(-1, 1, 1) -- cube maps are left-handed
  elseif image.isTopDown then
    return N.vec2(uv.x, 1 - uv.y)
  end
  return lookup.uv and uv or interface.transformed(builder, source, asData, uv)
end

local function lowerSample(builder, self)
  local lookup = self._data
  local sampler, source, asData = samplerOf(builder, lookup.image)
  local uv = coordinatesOf(builder, self, source, asData)
  local level = lookup.level or callbacks.ask(builder, "getTextureLevel", "float", self)
  local texel
  if lookup.dx then
    texel = primitives.call("vec4", SAMPLE_GRADIENT, { sampler, uv, lookup.dx, lookup.dy })
  elseif level or builder.stage == "vertex" or lookup.image.isTopDown then
    texel = primitives.call("vec4", SAMPLE_LEVEL, { sampler, uv, level or N.float(0) })
  else
    texel = primitives.call("vec4", SAMPLE, { sampler, uv, lookup.bias })
  end
  return builder:lower(lookup.image.finish and lookup.image.finish(texel) or texel)
end

textures.members = { get = {}, set = {}, methods = {} }

local MEMBERS = textures.members

---@param lookup ms.Lookup
---@param type? string what the image's `finish` gives
---@return ms.Node
function textures.sample(lookup, type)
  local inputs = {}
  for _, key in ipairs({ "uv", "level", "bias", "dx", "dy" }) do
    inputs[#inputs + 1] = lookup[key]
  end
  local made = node.new(type or "vec4", lowerSample, inputs, lookup)
  made._members, made._isContextual = MEMBERS, true
  return made
end

--- How a texture node samples; nil for any other node.
---@param value ms.Node
---@return ms.Lookup?
function textures.lookupOf(value)
  return value._lower == lowerSample and value._data or nil
end

--- Where a 2D texture node is sampled, after the context's getUV and the texture's own transform.
---@param value ms.Node
---@return ms.Node
function textures.coordinatesOf(value)
  return primitives.late("vec2", function(builder)
    local _, source, asData = samplerOf(builder, value._data.image)
    return coordinatesOf(builder, value, source, asData)
  end, true, { value })
end

local function varied(self, changes)
  for key, value in pairs(self._data) do
    changes[key] = changes[key] or value
  end
  return textures.sample(changes, self.type)
end

function MEMBERS.methods.sample(self, uv)
  return varied(self, { uv = values.expect(uv, coordinateType(self._data.image), "the coordinates to sample at") })
end

function MEMBERS.methods.level(self, level)
  return varied(self, { level = values.expect(level, "float", "a mip level") })
end

function MEMBERS.methods.bias(self, bias)
  return varied(self, { bias = values.expect(bias, "float", "a mip bias") })
end

function MEMBERS.methods.grad(self, dx, dy)
  local type = coordinateType(self._data.image)
  return varied(
    self,
    { dx = values.expect(dx, type, "grad's argument 1"), dy = values.expect(dy, type, "grad's argument 2") }
  )
end

local function mipLevel(level)
  return values.convert(level or 0, "int", "a mip level")
end

function MEMBERS.methods.size(self, level)
  local image, at = self._data.image, mipLevel(level)
  return primitives.late("ivec2", function(builder)
    return primitives.call("ivec2", SIZE, { (samplerOf(builder, image)), at })
  end, true, { at })
end

--- One texel, unfiltered. A position outside the texture reads the nearest.
function MEMBERS.methods.load(self, position, level)
  local image, at = self._data.image, mipLevel(level)
  if image.isCube then
    errors.raise("a cube texture has no texel positions: use :sample(direction)")
  end
  local last = self:size(at) - 1
  local texel = N.clamp(values.convert(position, "ivec2", "load's position"), N.ivec2(0), last)
  texel = image.isTopDown and N.ivec2(texel.x, last.y - texel.y) or texel
  return primitives.late(self.type, function(builder)
    local fetched = primitives.call("vec4", FETCH, { (samplerOf(builder, image)), texel, at })
    return image.finish and image.finish(fetched) or fetched
  end, true, { texel, at })
end

function MEMBERS.get.isTextureNode()
  return true
end

function MEMBERS.get.uvNode(self)
  return self._data.uv
end

function MEMBERS.get.value(self)
  return self._data.image.texture
end

function MEMBERS.set.value(self, texture)
  local image = self._data.image
  if not image.cell then
    errors.raise("this node's texture is a material's or a pass's, and cannot be replaced through the node")
  end
  image.texture = (image.isCube and Texture.cubeKind or Texture.flatKind).check(texture, "the texture node's value")
  textures.fill(image.cell, texture)
end

---@return ms.Lookup
local function lookupFor(value, name, isCube)
  local inner = node.is(value) and value:getScope()
  if inner and value.type == name then
    return { image = { find = value._data.find, isCube = isCube } }
  elseif inner and inner.isTextureNode and (inner._data.image.isCube or false) == isCube then
    return inner._data
  elseif not class.isInstance(value, Texture.Class) then
    local hint = class.of(value) and value.isRenderTarget and " (pass its .texture)" or ""
    kinds.refuse(name .. "'s argument 1", (isCube and "a CubeTexture" or "a Texture") .. hint, value)
  end
  local cell = textures.newCell((isCube and Texture.cubeKind or Texture.flatKind).check(value, name .. "'s argument 1"))
  local function find()
    return cell
  end
  return { image = { find = find, isCube = isCube, texture = value, cell = cell } }
end

local function sampler(name, isCube)
  return function(texture, uv, level)
    local made = textures.sample(
      lookupFor(texture, name, isCube),
      node.is(texture) and texture.isTextureNode and texture.type or nil
    )
    made = uv ~= nil and made:sample(uv) or made
    return level ~= nil and made:level(level) or made
  end
end

registry.define("texture", {
  doc = "texture(t [, uv]): a texture's colour, with :sample(uv), :level(n), :load(texel), :size() and .value. "
    .. "With no uv it takes the context's getUV, or uv(), through the texture's tiling, offset and rotation.",
  example = "N.texture(picture, N.uv() * 2)",
}, sampler("texture", false))

registry.define("cubeTexture", {
  doc = "cubeTexture(t [, direction]): a cube texture's colour; by default, where the surface mirrors the view.",
  example = "N.cubeTexture(ms.CubeTexture{ faces = { picture, picture, picture, picture, picture, picture } })",
}, sampler("cubeTexture", true))

return textures
