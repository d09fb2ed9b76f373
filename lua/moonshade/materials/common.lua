-- What the built-in materials share: a colour and an opacity with their maps, and the way to declare an effect.

local Effect = require("moonshade.effect.effect")
local Material = require("moonshade.effect.material")
local N = require("moonshade.nodes.core")
local kinds = require("moonshade.base.kinds")
local lightList = require("moonshade.nodes.light_list")
local lit = require("moonshade.materials.lit")
local tables = require("moonshade.base.tables")

local common = {}

--- A texture property that costs nothing while it is nil.
---@param doc string
---@param isData? boolean
---@return table
function common.map(doc, isData)
  return { type = "texture", isSwitch = true, isData = isData, doc = doc }
end

--- A property, times some channels of its map if the material has one.
---@param p table<string, ms.Node>
---@param uses table<string, any>
---@param name string its map has this name, followed by "Map"
---@param channels string
---@return ms.Node
function common.mapped(p, uses, name, channels)
  local map = name .. "Map"
  return uses[map] and p[name] * N.texture(p[map])[channels] or p[name]
end

--- A group of properties, and the slots that they give.
---@class ms.Feature
---@field properties? table<string, table>
---@field options? table<string, ms.Field>
---@field fields? table<string, ms.Field> which do not shape the shader
---@field slotTypes? table<string, string>
---@field slots? fun(slots: table<string, ms.Node>, p: table<string, ms.Node>, uses: table<string, any>)
---@field prepare? fun(builder: ms.Builder, slots: table<string, ms.Node>)

---@type ms.Feature
common.color = {
  properties = {
    color = { value = "white", doc = "Its own colour." },
    map = common.map("Multiplies the colour and the opacity."),
    opacity = { value = 1, doc = "From 0 to 1; it shows when the material is transparent." },
    alphaMap = common.map("Its red channel multiplies the opacity.", true),
    alphaTest = { value = 0, isSwitch = true, doc = "Pixels whose alpha is no more than this are dropped." },
  },
  slots = function(slots, p, uses)
    slots.color = uses.map and N.vec4(p.color, 1) * N.texture(p.map) or p.color
    slots.opacity = uses.alphaMap and p.opacity * N.texture(p.alphaMap).r or p.opacity
    slots.alphaTest = uses.alphaTest and p.alphaTest
  end,
}

--- Emission for a model with no lighting, from a node alone.
---@type ms.Feature
common.glow = { slotTypes = { emissive = "vec3" } }

--- Such a model's `shade`. Under a lightingModel, the emission is added after the lights.
---@param builder ms.Builder
---@param slots table<string, ms.Node>
---@param color ms.Node
---@return ms.Node
function common.addGlow(builder, slots, color)
  local adds = slots.emissive and not builder.subject.options.lightingModel
  return adds and N.vec4(color.rgb + slots.emissive, color.a) or color
end

--- What every built-in material has.
---@type ms.Feature
local FINISH = {
  options = {
    lightingModel = lit.option,
    lightsNode = { kind = kinds.optional(lightList.kind), doc = "From N.lights: the only lights that reach it." },
    alphaHash = { kind = kinds.boolean, default = false, doc = "Alpha is the share of its pixels that are drawn." },
    dithering = { kind = kinds.boolean, default = false, doc = "Fine noise hides the bands in its gradients." },
    shadowSide = {
      kind = kinds.optional(kinds.enum({ "front", "back", "double" })),
      doc = "The faces that cast its shadow; by default, those that are not drawn.",
    },
  },
  fields = {
    wireframeLinewidth = { kind = kinds.number, default = 1, doc = "Accepted from three.js; wires are a point wide." },
  },
  slotTypes = { output = "vec4", backdrop = "vec3", backdropAlpha = "float" },
}

local function gathered(features, key, all)
  all = all or {}
  for _, feature in ipairs(features) do
    tables.assign(all, feature[key])
  end
  return all
end

local function callEach(features, key, last)
  return function(...)
    for _, feature in ipairs(features) do
      if feature[key] then
        feature[key](...)
      end
    end
    if last then
      last(...)
    end
  end
end

--- A model that has `lighting` is lit, after its own `shade` if it has one.
---@class ms.LitModel: ms.Model
---@field lighting? fun(surface: ms.Point, builder: ms.Builder, slots: table<string, ms.Node>): ms.Shading

--- Registers the effect "builtin-<name>", and returns the constructor of its materials.
---@param model ms.LitModel
---@param features ms.Feature[]
---@param states? table
---@return fun(fields?: table): ms.Material
function common.define(model, features, states)
  features = { FINISH, unpack(features) }
  local fillSlots = callEach(features, "slots")
  local function nodes(p, _, uses)
    local slots = {}
    fillSlots(slots, p, uses)
    return slots
  end
  model.slots = gathered(features, "slotTypes", model.slots)
  model.options = gathered(features, "options", model.options)
  model.fields = gathered(features, "fields", model.fields)
  model.prepare = callEach(features, "prepare", model.prepare)
  model.shade = lit.shader(model.lighting, model.shade)
  local effect = Effect.new({
    name = "builtin-" .. model.name:lower(),
    properties = gathered(features, "properties"),
    techniques = { { passes = { { nodes = nodes, model = model, states = states } } } },
  })
  return Material.constructor(effect)
end

return common
