-- Sampling textures.

local builtin = require("moonshade.nodes.builtin")
local callbacks = require("moonshade.nodes.callbacks")
local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local interface = require("moonshade.nodes.interface")
local kinds = require("moonshade.base.kinds")
local native = require("moonshade.native")
local node = require("moonshade.nodes.node")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local textureTypes = require("moonshade.resources.texture_types")
local values = require("moonshade.nodes.values")
local C = native.C

local textures = {}

local N = registry.values
local FLAT, CUBE, VOLUME, ARRAY = textureTypes.flat, textureTypes.cube, textureTypes.volume, textureTypes.array

--- What a texture node samples. Nodes made from one another share it.
---@class ms.Image
---@field find fun(builder: ms.Builder): ms.Source
---@field type? ms.TextureType nil for a 2D texture
---@field isCube? boolean
---@field texture? ms.Texture if it is a node's own
---@field cell? ms.Source
---@field isDrawn? boolean by a job, though it is not top-down
---@field isTopDown? boolean whether (0, 0) is its top-left
---@field finish? fun(texel: ms.Node): ms.Node turns a texel into the node's value
---@field isUnfiltered? boolean whether a stage's texture gives the nearest texel
---@field measure? ms.Measure a stage's size
---@field pass? ms.ScenePass that draws it, or that it is made from
---@field source? ms.Node that a stage draws into it

--- How it is sampled.
---@class ms.Lookup
---@field image ms.Image
---@field uv? ms.Node
---@field layer? ms.Node of an array
---@field level? ms.Node
---@field bias? ms.Node
---@field dx? ms.Node
---@field dy? ms.Node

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

--- A place for a texture that the renderer supplies for each job.
---@param name? string in GLSL
---@return ms.Source
function textures.newSlot(name)
  return { uniform = native.own(C.ms_uniform_new_slot()), offset = 0, name = name }
end

---@param cell ms.Source
---@param texture? ms.Texture
function textures.fill(cell, texture)
  C.ms_uniform_set_texture(cell.uniform, texture and texture._handle)
end

---@param image ms.Image
---@return ms.TextureType
function textures.typeOf(image)
  return image.type or FLAT
end

local function coordinateType(image)
  return textures.typeOf(image).coordinates
end

local function samplerOf(builder, image)
  local source = image.find(builder)
  local isDrawn = image.isDrawn or image.isTopDown or image.texture and image.texture._isDrawn
  builder.shared.samplesDrawing = builder.shared.samplesDrawing or isDrawn
  local asData = source.isData or builder.environment.values[textures.AS_DATA] or false
  return interface.sampler(builder, source, textures.typeOf(image).sampler, asData), source, asData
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
  elseif image.type == VOLUME then
    return N.vec3(0.5)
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
  elseif lookup.uv then
    return uv
  elseif image.type == VOLUME then
    return N.vec3(interface.transformed(builder, source, asData, uv.xy), uv.z)
  end
  return interface.transformed(builder, source, asData, uv)
end

local function lowerSample(builder, self)
  local lookup = self._data
  local sampler, source, asData = samplerOf(builder, lookup.image)
  local uv = coordinatesOf(builder, self, source, asData)
  uv = lookup.image.type == ARRAY and N.vec3(uv, N.float(lookup.layer or 0)) or uv
  local level = lookup.level or callbacks.ask(builder, "getTextureLevel", "float", self)
  local texel
  if lookup.dx then
    texel = primitives.call("vec4", SAMPLE_GRADIENT, { sampler, uv, lookup.dx, lookup.dy })
  elseif level or builder.stage ~= "fragment" or lookup.image.isTopDown then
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
  for _, key in ipairs({ "uv", "layer", "level", "bias", "dx", "dy" }) do
    inputs[#inputs + 1] = lookup[key]
  end
  local made = node.new(type or "vec4", lowerSample, inputs, lookup)
  made._members, made._isContextual = MEMBERS, true
  return made
end

--- A texture node for what a job was given in a slot, with (0, 0) at the bottom-left.
---@param slot ms.Source
---@return ms.Node
function textures.ofSlot(slot)
  local function find()
    return slot
  end
  return textures.sample({ image = { find = find, isDrawn = true }, uv = N.uv() })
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

local function layerOf(image, layer)
  if image.type ~= ARRAY then
    errors.raise("depth() picks a layer of an array Texture, and this node samples %s", textures.typeOf(image).noun)
  end
  return values.convert(layer, "int", "a layer")
end

--- One layer of an array, from 0. A layer outside the texture reads the nearest.
function MEMBERS.methods.depth(self, layer)
  return varied(self, { layer = layerOf(self._data.image, layer) })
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
  local type = textures.typeOf(image).size
  return primitives.late(type, function(builder)
    return primitives.call(type, SIZE, { (samplerOf(builder, image)), at })
  end, true, { at })
end

--- One texel, unfiltered. A position outside the texture reads the nearest.
function MEMBERS.methods.load(self, position, level)
  local image, at = self._data.image, mipLevel(level)
  if image.isCube then
    errors.raise("a cube texture has no texel positions: use :sample(direction)")
  end
  local texel = values.convert(position, image.type == VOLUME and "ivec3" or "ivec2", "load's position")
  local last = self:size(at) - 1
  texel = N.clamp(image.type == ARRAY and N.ivec3(texel, self._data.layer or 0) or texel, N[last.type](0), last)
  texel = image.isTopDown and N.ivec2(texel.x, last.y - texel.y) or texel
  local made = primitives.late(self.type, function(builder)
    local fetched = primitives.call("vec4", FETCH, { (samplerOf(builder, image)), texel, at })
    return image.finish and image.finish(fetched) or fetched
  end, true, { texel, at })
  if image.type == ARRAY then
    -- three.js names the layer after the texel.
    local function depth(_, layer)
      return self:depth(layer):load(position, level)
    end
    made._members = { methods = { depth = depth } }
  end
  return made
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
  image.texture = textures.typeOf(image).kind.check(texture, "the texture node's value")
  textures.fill(image.cell, texture)
end

--- The type of a texture, of a texture property or of what a texture node samples.
---@param value any
---@return ms.TextureType?
function textures.typeOfValue(value)
  if not node.is(value) then
    return textureTypes.of(value)
  end
  local inner = value:getScope()
  return textureTypes.byName[value.type] or inner.isTextureNode and textures.typeOf(inner._data.image) or nil
end

--- A texture node of a texture, of a texture property or of another texture node, whatever its type.
---@param value any
---@return ms.Node
function textures.ofAnyType(value)
  return N[(textures.typeOfValue(value) or FLAT).node](value)
end

---@param expected ms.TextureType
---@return ms.Lookup
local function lookupFor(value, expected)
  local found, label = textures.typeOfValue(value), expected.node .. "'s argument 1"
  if not found then
    local hint = class.of(value) and value.isRenderTarget and " (pass its .texture)" or ""
    kinds.refuse(label, (expected == FLAT and "a Texture" or expected.noun) .. hint, value)
  elseif found.node ~= expected.node then
    errors.raise("%s must be %s, got %s, which is sampled with N.%s", label, expected.noun, found.noun, found.node)
  end
  ---@cast found ms.TextureType
  local image = { type = found ~= FLAT and found or nil, isCube = found == CUBE }
  if not node.is(value) then
    image.texture, image.cell = value, textures.newCell(value)
    image.find = function()
      return image.cell
    end
  elseif value.type == found.name then
    image.find = value:getScope()._data.find
  else
    return value:getScope()._data
  end
  return { image = image }
end

local function sampler(expected)
  return function(texture, uv, level)
    local made =
      textures.sample(lookupFor(texture, expected), node.is(texture) and texture.isTextureNode and texture.type or nil)
    made = uv ~= nil and made:sample(uv) or made
    return level ~= nil and made:level(level) or made
  end
end

builtin.export(
  "reflectVector",
  "The direction in the world in which this surface mirrors the view.",
  textures.reflection()
)

registry.define("texture", {
  doc = "texture(t [, uv]): a texture's colour, with :sample(uv), :level(n), :load(texel), :size() and .value. "
    .. "With no uv it takes the context's getUV, or uv(), through the texture's tiling, offset and rotation. "
    .. ":depth(layer) picks a layer of an array texture.",
  example = "N.texture(picture, N.uv() * 2)",
}, sampler(FLAT))

registry.define("texture3D", {
  doc = "texture3D(t [, uvw]): a 3D texture's colour, with the methods of texture(); by default, at its centre.",
  example = "N.texture3D(ms.Texture{ width = 2, height = 2, depth = 2 }, N.vec3(N.uv(), 0.5))",
}, sampler(VOLUME))

registry.define("cubeTexture", {
  doc = "cubeTexture(t [, direction]): a cube texture's colour; by default, where the surface mirrors the view.",
  example = "N.cubeTexture(ms.CubeTexture{ faces = { picture, picture, picture, picture, picture, picture } })",
}, sampler(CUBE))

return textures
