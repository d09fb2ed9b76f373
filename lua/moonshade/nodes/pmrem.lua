-- N.pmremTexture: a panorama or cube map as a surface of some roughness mirrors it.

local N = require("moonshade.nodes.core")
local Texture = require("moonshade.resources.texture")
local callbacks = require("moonshade.nodes.callbacks")
local maps = require("moonshade.nodes.environment_maps")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local textures = require("moonshade.nodes.textures")
local values = require("moonshade.nodes.values")
local view = require("moonshade.nodes.view_block").nodes

local MEMBERS = { get = {}, set = {}, methods = {} }

--- Like every environment look-up, it follows the scene's environmentRotation.
local function turned(builder, direction)
  if not builder.subject.mode.environment or builder.subject.options.envMap then
    return direction
  end
  builder:need(maps.PLACEMENT)
  return N.mat3(view.environmentRotation) * (N.mat3(N.cameraViewMatrix) * direction)
end

local function choose(builder, self)
  local lookup = self._lookup
  local direction = lookup.direction or callbacks.ask(builder, "getUV", "vec3", self) or textures.reflection()
  local roughness = lookup.roughness or callbacks.ask(builder, "getTextureLevel", "float", self) or 0
  return lookup.reader:atRoughness(turned(builder, direction), roughness)
end

local function newNode(reader, direction, roughness)
  direction = direction ~= nil and values.expect(direction, "vec3", "pmremTexture's direction") or nil
  roughness = roughness ~= nil and values.expect(roughness, "float", "pmremTexture's roughness") or nil
  local made = primitives.late("vec3", choose, true, { direction or roughness, direction and roughness })
  made._lookup, made._members = { reader = reader, direction = direction, roughness = roughness }, MEMBERS
  return made
end

function MEMBERS.get.value(self)
  return self._lookup.reader.texture
end

function MEMBERS.set.value(self, texture)
  self._lookup.reader.texture = Texture.kind.check(texture, "the pmremTexture node's value")
end

function MEMBERS.get.uvNode(self)
  return self._lookup.direction
end

function MEMBERS.methods.sample(self, direction)
  return newNode(self._lookup.reader, direction, self._lookup.roughness)
end

function MEMBERS.methods.level(self, roughness)
  return newNode(self._lookup.reader, self._lookup.direction, roughness)
end

registry.define("pmremTexture", {
  doc = "pmremTexture(t [, direction, roughness]): a panorama or cube map, blurred as a rough surface mirrors it. "
    .. "What is not given comes from the context's getUV and getTextureLevel.",
  example = "N.pmremTexture(picture, N.normalWorld, 0.5)",
}, function(texture, direction, roughness)
  local reader = maps.newReader("prefiltered", Texture.kind.check(texture, "pmremTexture's argument 1"))
  return newNode(reader, direction, roughness)
end)
