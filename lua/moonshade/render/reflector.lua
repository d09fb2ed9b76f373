-- N.reflector: a texture node that shows what a plane mirror does.

local N = require("moonshade.nodes.core")
local Object = require("moonshade.scene.object")
local Scene = require("moonshade.scene.scene")
local bicubic = require("moonshade.nodes.bicubic")
local errors = require("moonshade.base.errors")
local identity = require("moonshade.base.identity")
local kinds = require("moonshade.base.kinds")
local node = require("moonshade.nodes.node")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local stageTexture = require("moonshade.render.stage_texture")
local textures = require("moonshade.nodes.textures")
local uniforms = require("moonshade.nodes.uniforms")
local values = require("moonshade.nodes.values")

local SHARE = kinds.range(0, 1)

local BLUR = {
  name = SHARE.name .. ", or a node",
  check = function(value, label)
    return node.is(value) and values.expect(value, "float", label) or SHARE.check(value, label)
  end,
}

local OPTIONS = kinds.record({
  name = { kind = kinds.string, default = "mirror" },
  target = { kind = Object.kind },
  resolutionScale = { kind = stageTexture.scaleKind, default = 1 },
  blur = { kind = BLUR, default = 0 },
  bounces = { kind = kinds.boolean, default = true },
  generateMipmaps = { kind = kinds.boolean, default = false },
})

-- The picture is drawn with left and right exchanged.
local HERE = N.vec2(1 - N.screenUV.x, N.screenUV.y)
-- At a blur of 1, the picture is as if it were this many pixels high.
local COARSEST = 8

local MEMBERS = stageTexture.members() --[[@as table]]

local function needOf(self)
  return self._need
end

stageTexture.addField(MEMBERS, "a reflector's target", Object.kind, needOf)
stageTexture.addField(MEMBERS, "a reflector's bounces", kinds.boolean, needOf)
stageTexture.addField(MEMBERS, "a reflector's resolutionScale", stageTexture.scaleKind, needOf)

--- What the node stands for is in a context's values, since writing there builds the programs that use it again.
local function choose(builder, self)
  local settings, picture = self._settings._data, self._picture
  builder.contexts[self._settings] = true
  picture = self._uv and picture:sample(self._uv) or picture:sample(settings.uv)
  if not settings.blur then
    return picture
  end
  local levels = N.max(N.log2(N.float(picture:size().y) / COARSEST), 0)
  return bicubic.sample(picture, picture.uvNode, N.saturate(settings.blur) * levels, N.vec2(picture:size()))
end

local function newNode(shared, uv)
  local made = primitives.late("vec4", choose, true, { uv })
  made._need, made._settings, made._picture = shared._need, shared._settings, shared._picture
  made._uv, made._members = uv, MEMBERS
  return made
end

function MEMBERS.methods.sample(self, uv)
  return newNode(self, values.expect(uv, "vec2", "the coordinates to sample at"))
end

for name, readsLevels in pairs({ level = true, bias = true, grad = true, size = false, load = false }) do
  MEMBERS.methods[name] = function(self, ...)
    self._need.readsLevels = self._need.readsLevels or readsLevels
    return textures.members.methods[name](self._picture:sample(self.uvNode), ...)
  end
end

MEMBERS.get.isTextureNode, MEMBERS.get.value, MEMBERS.set.value = nil, nil, nil

function MEMBERS.get.uvNode(self)
  return self._uv or self._settings._data.uv
end

function MEMBERS.set.uvNode(self, uv)
  self._settings._data.uv = values.slotKind("vec2").check(values.expect(uv, "vec2", "uvNode"), "a reflector's uvNode")
end

function MEMBERS.get.blur(self)
  local need = self._need
  return need.amount and need.amount.value or self._settings._data.blur or 0
end

--- A number is a uniform from the first time that it is not 0, so a sharp mirror pays for no blur.
function MEMBERS.set.blur(self, blur)
  local need, settings = self._need, self._settings._data
  blur = BLUR.check(blur, "a reflector's blur")
  if node.is(blur) then
    need.amount, settings.blur = nil, blur
  elseif need.amount then
    need.amount.value = blur
  else
    need.amount = blur > 0 and uniforms.new(blur, "float") or nil
    settings.blur = need.amount
  end
  need.blurs = settings.blur ~= nil
end

registry.define("reflector", {
  doc = "reflector([{target, resolutionScale, blur}]): what a mirror shows. Add its .target to the mirror: that "
    .. "object's +Z is the mirror's normal. blur goes from 0 to 1, and .uvNode bends the picture.",
  example = "N.reflector{ blur = 0.2 }.uvNode",
  receiver = false,
}, function(given)
  local options = OPTIONS.check(given or {}, "reflector's options")
  local need = { kind = "mirror", slot = textures.newSlot(), name = options.name, origin = errors.origin() }
  need.id, need.target, need.resolutionScale =
    identity.of(need), options.target or Scene.newGroup(), options.resolutionScale
  need.bounces, need.readsLevels = options.bounces, options.generateMipmaps
  local picture = stageTexture.node({
    find = function(builder)
      return builder:need(need).slot
    end,
  })
  local made = newNode({ _need = need, _picture = picture, _settings = N.context({ uv = HERE }) })
  made.blur = options.blur
  return made
end)
