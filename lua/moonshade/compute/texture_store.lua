-- Writing texels from a kernel.

local StorageTexture = require("moonshade.resources.storage_texture")
local errors = require("moonshade.base.errors")
local invocation = require("moonshade.compute.invocation")
local memory = require("moonshade.compute.memory")
local node = require("moonshade.nodes.node")
local pipeline = require("moonshade.nodes.pipeline")
local registry = require("moonshade.nodes.registry")
local types = require("moonshade.nodes.types")
local values = require("moonshade.nodes.values")
local C = require("moonshade.native").C

-- The tables have the first image units.
local MAX_IMAGES = C.MS_FIRST_BUFFER_IMAGE - C.MS_FIRST_TEXTURE_UNIT

local function bind(builder, statement)
  local kernel, texture = invocation.require(builder, statement, statement.what), statement.texture
  local storages = kernel.storages
  if not storages[texture] then
    if kernel.imageCount == MAX_IMAGES then
      builder:fail(statement, "a kernel may write to %d textures, and this is one more", MAX_IMAGES)
    elseif texture.isDisposed then
      builder:fail(statement, "textureStore's texture was disposed")
    end
    local image = pipeline.image(texture._textureType.sampler, C.MS_FIRST_TEXTURE_UNIT + kernel.imageCount)
    storages[texture] = { owner = texture, node = image, isWritten = true }
    storages[#storages + 1], kernel.imageCount = storages[texture], kernel.imageCount + 1
  end
  return builder:lower(storages[texture].node)
end

local function lowerStore(builder, statement)
  local image, texel, value = bind(builder, statement), builder:lower(statement.texel), builder:lower(statement.value)
  local isGuarded = memory.beginWrite(builder, statement)
  C.ms_shader_access(builder.shader, C.MS_ACCESS_STORE, image, texel, value, 0)
  if isGuarded then
    C.ms_shader_end(builder.shader)
  end
end

registry.define("textureStore", {
  doc = "textureStore(texture, texel, value): in a kernel, writes a texel of a StorageTexture. (0, 0) is at uv (0, 0).",
  example = "N.compute({ 2, 2 }, function(at) N.textureStore(ms.StorageTexture{ width = 2, height = 2 }, at, 1) end)",
}, function(texture, texel, value)
  texture = node.is(texture) and texture.isTextureNode and texture.value or texture
  StorageTexture.kind.check(texture, "textureStore's argument 1")
  local type, position, given = texture._textureType.size, values.operand(texel, "textureStore's texel")
  if given.count ~= types.byName[type].count then
    errors.raise("textureStore's texel must be %s for this texture, got %s", type, given.name)
  end
  local statement = { lower = lowerStore, texture = texture, texel = values.withBase(position, "int") }
  statement.value = values.convert(value, "vec4", "textureStore's value")
  memory.append("textureStore", statement)
end)
