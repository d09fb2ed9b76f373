-- The maps that several materials have: relief, displacement, emission and baked light.

local N = require("moonshade.nodes.core")
local common = require("moonshade.materials.common")
local inputs = require("moonshade.nodes.inputs")
local kinds = require("moonshade.base.kinds")
local matrices = require("moonshade.nodes.matrices")
local primitives = require("moonshade.nodes.primitives")

local maps = {}

local function mapping()
  return require("moonshade.nodes.mapping")
end

--- A normal in the geometry's space goes through bones and an instance's matrix, as the geometry's own do.
local function placed(normal)
  local rows = {}
  for i = 1, 3 do
    rows[i] = primitives.varying(N.transpose(inputs.placement):element(i - 1), "placement" .. i)
  end
  return matrices.normalThrough(rows, normal)
end

local function mappedNormal(p)
  local texel = N.texture(p.normalMap)
  return primitives.late("vec3", function(builder)
    if builder.subject.options.normalMapType == "object" then
      local normal = texel.rgb * 2 - 1
      return N.transformNormalToView(inputs.isPlaced(builder) and placed(normal) or normal) * inputs.facing
    end
    return mapping().normalMap(texel, p.normalScale)
  end, true)
end

---@type ms.Feature
maps.relief = {
  properties = {
    normalMap = common.map("Its colours are normals.", true),
    normalScale = { value = { 1, 1 }, doc = "Multiplies the normal map's x and y." },
    bumpMap = common.map("Its red channel is a height that tilts the normal, if there is no normal map.", true),
    bumpScale = { value = 1, doc = "Multiplies the bump map." },
  },
  options = {
    normalMapType = {
      kind = kinds.enum({ "tangent", "object" }),
      default = "tangent",
      doc = "The space of the normal map's normals.",
    },
  },
  slots = function(slots, p, uses)
    if uses.normalMap then
      slots.normal = mappedNormal(p)
    elseif uses.bumpMap then
      slots.normal = mapping().bumpMap(N.texture(p.bumpMap), p.bumpScale)
    end
  end,
}

---@type ms.Feature
maps.displacement = {
  properties = {
    displacementMap = common.map("Its red channel moves each vertex along its normal.", true),
    displacementScale = { value = 1, doc = "Multiplies the displacement map." },
    displacementBias = { value = 0, doc = "Is added to the displacement." },
  },
  prepare = function(builder)
    local p = builder.subject.p --[[@as table<string, ms.Node>]]
    if builder.subject.uses.displacementMap then
      local height = N.texture(p.displacementMap).r * p.displacementScale + p.displacementBias
      builder:define(inputs.position, N.positionLocal + inputs.unit(N.normalLocal) * height)
    end
  end,
}

---@type ms.Feature
maps.emission = {
  properties = {
    emissive = { value = "black", doc = "The light that it gives off. It lights nothing else." },
    emissiveIntensity = { value = 1, doc = "Multiplies the emission." },
    emissiveMap = common.map("Multiplies the emission."),
  },
  slotTypes = { emissive = "vec3" },
  slots = function(slots, p, uses)
    slots.emissive = common.mapped(p, uses, "emissive", "rgb") * p.emissiveIntensity
  end,
}

---@type ms.Feature
maps.baked = {
  properties = {
    aoMap = common.map("Its red channel dims indirect light.", true),
    aoMapIntensity = { value = 1, doc = "From 0, where the occlusion map does nothing, to 1." },
    lightMap = common.map("Baked irradiance."),
    lightMapIntensity = { value = 1, doc = "Multiplies the light map." },
  },
  slotTypes = { ao = "float", lightMap = "vec3" },
  slots = function(slots, p, uses)
    slots.ao = uses.aoMap and N.mix(1, N.texture(p.aoMap).r, p.aoMapIntensity)
    slots.lightMap = uses.lightMap and N.texture(p.lightMap).rgb * p.lightMapIntensity
  end,
}

--- The features that every material lit for each pixel has, followed by those given.
---@param ... ms.Feature
---@return ms.Feature[]
function maps.lit(...)
  return { common.color, maps.relief, maps.displacement, maps.emission, maps.baked, ... }
end

return maps
