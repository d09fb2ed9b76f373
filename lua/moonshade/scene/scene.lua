-- ms.Scene and ms.Group.

local Fog = require("moonshade.scene.fog")
local Material = require("moonshade.effect.material")
local Object = require("moonshade.scene.object")
local Texture = require("moonshade.resources.texture")
local class = require("moonshade.base.class")
local color = require("moonshade.base.color")
local kinds = require("moonshade.base.kinds")
local node = require("moonshade.nodes.node")
local values = require("moonshade.nodes.values")
local vector = require("moonshade.base.vector")
local C = require("moonshade.native").C

local Scene = {}

local BACKGROUND_NODE = values.slotKind("vec4")

local BACKGROUND = kinds.optional({
  name = "a colour, a texture or a node",
  type = "ms.ColorLike|ms.Texture|ms.Node",
  check = function(value, label)
    if node.is(value) then
      return BACKGROUND_NODE.check(value, label)
    elseif class.of(value) or class.isDisposed(value) then
      return Texture.kind.check(value, label)
    end
    return color.kind.check(value, label)
  end,
  copy = function(value, owner, key)
    return getmetatable(value).valueType and color.kind.copy(value, owner, key) or value
  end,
})

local ENVIRONMENT = kinds.optional({
  name = "a texture or a node",
  type = "ms.Texture|ms.Node",
  check = function(value, label)
    return (node.is(value) and BACKGROUND_NODE or Texture.kind).check(value, label)
  end,
})

local FOG_NODE = kinds.optional(kinds.where("a vec4 node, such as N.fog gives", function(value)
  return node.is(value) and value.type == "vec4"
end, "ms.Node"))

Scene.new, Scene.Class = Object.define("Scene", {
  fields = {
    background = { kind = BACKGROUND, doc = "What lies behind everything; black, or transparent, if nil." },
    backgroundIntensity = { kind = kinds.number, default = 1, doc = "Multiplies a texture or node background." },
    backgroundBlurriness = { kind = kinds.range(0, 1), default = 0, doc = "Blurs a panorama or cube map background." },
    backgroundRotation = {
      kind = vector.kind(3),
      default = vector.vec3(0),
      doc = "Turns a panorama or cube map background.",
    },
    environment = { kind = ENVIRONMENT, doc = "A cube map, a panorama or a node such as N.sky that lights the scene." },
    environmentIntensity = { kind = kinds.number, default = 1, doc = "Multiplies the environment's light." },
    environmentRotation = {
      kind = vector.kind(3),
      default = vector.vec3(0),
      doc = "Turns the environment, by Euler angles.",
    },
    fog = { kind = kinds.optional(Fog.kind), doc = "Fades what is far away." },
    fogNode = { kind = FOG_NODE, doc = "Gives each surface's fogged colour, in place of fog: see N.fog." },
    overrideMaterial = { kind = kinds.optional(Material.kind), doc = "Drawn in place of every object's own." },
  },
})

Scene.newGroup, Scene.GroupClass = Object.define("Group", {
  methods = {
    _start = function(self)
      C.ms_object_set_flag(self._handle, C.MS_OBJECT_ORDERS_CHILDREN, true)
    end,
  },
})

return Scene
