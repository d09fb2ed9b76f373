-- A thin coat of varnish over a PhysicalMaterial (KHR_materials_clearcoat).

local N = require("moonshade.nodes.core")
local brdf = require("moonshade.materials.brdf")
local common = require("moonshade.materials.common")
local inputs = require("moonshade.nodes.inputs")
local metallic = require("moonshade.materials.metallic")
local primitives = require("moonshade.nodes.primitives")

local F0 = brdf.DIELECTRIC_F0

--- The coat's normal. Within it, normalView is what it was before the base's normal map bent it.
local function coatNormal(slots)
  local own = slots.clearcoatNormal or N.normalView
  if not slots.normal then
    return own
  end
  return primitives.late("vec3", function(builder)
    builder.environment = builder.environment.definitions[inputs.shadingNormal].environment
    return own
  end)
end

local function environmentReflection(base, normal, nv, roughness)
  local surface, albedo = base.surface, brdf.albedo(nv, roughness)
  local radiance = metallic.lobeRadiance(base, N.reflect(-surface.view, normal), normal, roughness)
  local share = F0 * albedo.scale + albedo.bias
  return radiance * (surface.occlusion and share * brdf.specularOcclusion(surface.occlusion, nv, roughness) or share)
end

---@return ms.Layer
local function apply(base, slots)
  local amount, view, normal = slots.clearcoat, base.surface.view, coatNormal(slots)
  local nv, roughness = N.clamp(N.dot(normal, view)), metallic.roughness(slots.clearcoatRoughness)
  local passes = 1 - amount * N.mix(F0, 1, brdf.grazing(nv))
  return {
    direct = function(light)
      if light.lobe then
        local albedo = brdf.albedo(nv, roughness)
        return light.lobe(normal, view, roughness ^ 2) * (amount * N.mix(F0, 1, albedo.bias / albedo.total))
      end
      local cosines = brdf.cosines(normal, view, light.direction)
      local fresnel = N.mix(F0, 1, brdf.grazing(cosines.vh))
      return light.color * (amount * cosines.nl * fresnel * brdf.ggx(cosines, roughness ^ 2))
    end,
    indirect = environmentReflection(base, normal, nv, roughness) * amount,
    passesDirect = function()
      return passes
    end,
    passesIndirect = passes,
  }
end

---@type ms.Extension
return {
  slot = "clearcoat",
  properties = {
    clearcoat = { value = 0, isSwitch = true, doc = "The strength of a clear coat, from 0 to 1." },
    clearcoatMap = common.map("Its red channel multiplies clearcoat.", true),
    clearcoatRoughness = { value = 0, doc = "The coat's roughness." },
    clearcoatRoughnessMap = common.map("Its green channel multiplies clearcoatRoughness.", true),
    clearcoatNormalMap = common.map("The coat's normal map. Without one, the coat is smooth.", true),
    clearcoatNormalScale = { value = { 1, 1 }, doc = "Multiplies that map's x and y." },
  },
  slotTypes = { clearcoat = "float", clearcoatRoughness = "float", clearcoatNormal = "vec3" },
  slots = function(slots, p, uses)
    slots.clearcoat = uses.clearcoat and common.mapped(p, uses, "clearcoat", "r")
    slots.clearcoatRoughness = common.mapped(p, uses, "clearcoatRoughness", "g")
    slots.clearcoatNormal = uses.clearcoatNormalMap
      and require("moonshade.nodes.mapping").normalMap(N.texture(p.clearcoatNormalMap), p.clearcoatNormalScale)
  end,
  apply = apply,
}
