-- glTF's extensions of the metallic-roughness surface. Each costs nothing while its amount is zero.

local N = require("moonshade.nodes.core")
local anisotropy = require("moonshade.materials.anisotropy")
local clearcoat = require("moonshade.materials.clearcoat")
local common = require("moonshade.materials.common")
local iridescence = require("moonshade.materials.iridescence")
local kinds = require("moonshade.base.kinds")
local maps = require("moonshade.materials.maps")
local metallic = require("moonshade.materials.metallic")
local roughDiffuse = require("moonshade.materials.rough_diffuse")
local sheen = require("moonshade.materials.sheen")
local transmission = require("moonshade.materials.transmission")

--- What lies over the base: it adds light of its own, and passes a share of the base's.
---@class ms.Layer: ms.Shading
---@field passesDirect fun(light: ms.LightSample): ms.Node
---@field passesIndirect ms.Node

--- A feature that is on while its slot has a graph. It changes the base, or returns a layer.
---@class ms.Extension: ms.Feature
---@field slot string
---@field apply fun(base: ms.Metallic, slots: table<string, ms.Node>, builder: ms.Builder): ms.Layer?

---@type ms.Extension
local specular = {
  slot = "ior",
  properties = {
    ior = { value = 1.5, doc = "The index of refraction, which also sets how much it reflects." },
    specularColor = { value = "white", doc = "Tints the head-on reflection, where it is not metal." },
    specularColorMap = common.map("Multiplies specularColor."),
    specularIntensity = { value = 1, doc = "Multiplies the reflection, where it is not metal." },
    specularIntensityMap = common.map("Its alpha multiplies specularIntensity.", true),
  },
  fields = {
    reflectivity = {
      kind = kinds.number,
      doc = "Another way to give ior: 0.5 is 1.5, and 1 is 2.33.",
      get = function(self)
        return math.min(math.max(2.5 * (self.ior - 1) / (self.ior + 1), 0), 1)
      end,
      set = function(self, reflectivity)
        local amplitude = 0.4 * math.min(math.max(reflectivity, 0), 1)
        self.ior = (1 + amplitude) / (1 - amplitude)
      end,
    },
  },
  slotTypes = { ior = "float", specularColor = "vec3", specularIntensity = "float" },
  slots = function(slots, p, uses)
    slots.ior = p.ior
    slots.specularColor = common.mapped(p, uses, "specularColor", "rgb")
    slots.specularIntensity = common.mapped(p, uses, "specularIntensity", "a")
  end,
  apply = function(base, slots)
    base.f0 = N.min(((slots.ior - 1) / (slots.ior + 1)) ^ 2 * slots.specularColor, 1) * slots.specularIntensity
    base.f90 = N.mix(slots.specularIntensity, 1, base.metalness)
  end,
}

---@type ms.Extension
local retroreflection = {
  slot = "retroreflectivity",
  properties = {
    retroreflectivity = { value = 0, isSwitch = true, doc = "The share of its reflection that returns to the light." },
  },
  slotTypes = { retroreflectivity = "float" },
  slots = function(slots, p, uses)
    slots.retroreflectivity = uses.retroreflectivity and p.retroreflectivity
  end,
  apply = function(base, slots)
    base.retro = N.clamp(slots.retroreflectivity)
  end,
}

-- Each reads what the earlier ones left in the base.
local EXTENSIONS = { specular, retroreflection, roughDiffuse, anisotropy, iridescence, transmission, sheen, clearcoat }

---@param below ms.Shading
---@param layers ms.Layer[]
---@return ms.Shading
local function covered(below, layers)
  local function direct(light)
    local sum = below.direct(light)
    for _, layer in ipairs(layers) do
      sum = sum * layer.passesDirect(light)
    end
    for _, layer in ipairs(layers) do
      sum = sum + layer.direct(light)
    end
    return sum
  end
  local indirect = below.indirect
  for _, layer in ipairs(layers) do
    indirect = indirect * layer.passesIndirect
  end
  for _, layer in ipairs(layers) do
    indirect = indirect + layer.indirect
  end
  return { direct = direct, indirect = indirect }
end

local function lighting(surface, builder, slots)
  local base, layers = metallic.describe(surface, builder, slots), {}
  for _, extension in ipairs(EXTENSIONS) do
    if slots[extension.slot] then
      layers[#layers + 1] = extension.apply(base, slots, builder)
    end
  end
  return covered(metallic.lighting(base), layers)
end

return { lighting = lighting, features = maps.lit(metallic.feature, unpack(EXTENSIONS)) }
