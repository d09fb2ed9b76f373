-- glTF's metallic-roughness surface: a GGX reflection over a diffuse base, which gets what the reflection leaves.

local N = require("moonshade.nodes.core")
local brdf = require("moonshade.materials.brdf")
local common = require("moonshade.materials.common")
local environment = require("moonshade.materials.environment")
local inputs = require("moonshade.nodes.inputs")
local lights = require("moonshade.materials.lights")
local lit = require("moonshade.materials.lit")

local metallic = {}

--- The surface's description. PhysicalMaterial's features change its fields before it is lit.
---@class ms.Metallic
---@field surface ms.Point
---@field radiance fun(direction: ms.Node, roughness: ms.Node): ms.Node of the environment, and of ambient lights
---@field irradiance ms.Node the surface's and the environment's
---@field nv ms.Node
---@field roughness ms.Node
---@field metalness ms.Node
---@field albedo ms.Albedo
---@field diffuse ms.Node the colour that the base scatters
---@field f0 ms.Node the head-on reflectance of the part that is not metal
---@field f90? ms.Node the grazing reflectance, if not 1
---@field film? { amount: ms.Node, fresnel: ms.Node, f0: ms.Node, metalF0: ms.Node } a thin film's reflectances
---@field lobe? fun(cosines: ms.Cosines, view: ms.Node, light: ms.Node): ms.Node in place of brdf.ggx
---@field mirrorNormal? ms.Node what the environment is reflected about, if not the normal
---@field scatter? { direct: (fun(cosines: ms.Cosines, light: ms.Node): ms.Node), indirect: ms.Node } replaces diffuse
---@field opacity? ms.Node the share of the light in the base that is scattered, where the rest passes through
---@field transmitted? ms.Node the light that passes through from behind
---@field retro? ms.Node the share of the reflection that goes back towards the light

---@type ms.Feature
metallic.feature = {
  properties = {
    roughness = { value = 1, doc = "From 0, a mirror, to 1." },
    roughnessMap = common.map("Its green channel multiplies the roughness.", true),
    metalness = { value = 0, doc = "1 for a metal, and 0 for anything else." },
    metalnessMap = common.map("Its blue channel multiplies the metalness.", true),
    envMapIntensity = environment.properties.envMapIntensity,
    envMapRotation = environment.properties.envMapRotation,
  },
  options = { envMap = environment.options.envMap },
  slotTypes = { roughness = "float", metalness = "float", env = "vec3" },
  slots = function(slots, p, uses)
    slots.roughness = common.mapped(p, uses, "roughness", "g")
    slots.metalness = common.mapped(p, uses, "metalness", "b")
  end,
}

-- A perfect mirror would show no highlight of a light that has no size.
local LEAST_ROUGHNESS = 0.045

-- three.js's table of albedos ends here. Ending with it keeps the roughest metals as bright as they are there.
local ROUGHEST_ALBEDO = 31 / 32

local turn = N.max(N.abs(N.dFdx(N.normalViewGeometry)), N.abs(N.dFdy(N.normalViewGeometry)))
local curvature = N.max(turn.x, turn.y, turn.z)

--- The roughness to shade with. It grows with the normal's change across a pixel, so that highlights do not sparkle.
---@param given ms.Node
---@return ms.Node
function metallic.roughness(given)
  return N.min(N.max(given, LEAST_ROUGHNESS) + curvature, 1)
end

--- An envNode as an environment: its textures are looked up by direction, at the roughness as their level.
local function environmentOfNode(source)
  local function radiance(direction, roughness)
    local world = direction * N.mat3(N.cameraViewMatrix)
    return N.replaceDefaultUV(world, source):context({
      getTextureLevel = function()
        return roughness
      end,
    })
  end
  local function irradiance(normal)
    return radiance(normal, 1) * math.pi
  end
  return { radiance = radiance, irradiance = irradiance }
end

---@param surface ms.Point
---@param builder ms.Builder
---@param slots table<string, ms.Node>
---@return ms.Metallic
function metallic.describe(surface, builder, slots)
  local source = slots.env and environmentOfNode(slots.env) or environment.of(builder)
  local nv, roughness = N.clamp(N.dot(surface.normal, surface.view)), metallic.roughness(slots.roughness)
  builder.shared.refinedSlots = { roughness = roughness }
  local function radiance(direction, blur)
    local ambient = lights.radiance(builder, direction, blur)
    return source and ambient + source.radiance(direction, blur) or ambient
  end
  return {
    surface = surface,
    radiance = radiance,
    irradiance = source and surface.irradiance + source.irradiance(surface.normal) or surface.irradiance,
    nv = nv,
    roughness = roughness,
    metalness = slots.metalness,
    albedo = brdf.albedo(nv, N.min(roughness, ROUGHEST_ALBEDO)),
    diffuse = lit.diffuse(surface) * (1 - slots.metalness),
    f0 = N.float(brdf.DIELECTRIC_F0),
  }
end

--- The head-on reflectance of metal and the rest together.
---@param base ms.Metallic
---@return ms.Node
function metallic.blendedF0(base)
  return N.mix(base.f0, base.surface.color, base.metalness)
end

--- The light from around a mirrored direction. A rough lobe leans towards the normal (Lagarde and de Rousiers 2014).
---@param base ms.Metallic
---@param mirrored ms.Node
---@param normal ms.Node
---@param roughness ms.Node
---@return ms.Node
function metallic.lobeRadiance(base, mirrored, normal, roughness)
  return base.radiance(inputs.unit(N.mix(mirrored, normal, roughness ^ 4)), roughness)
end

--- Both layers' reflectance is linear in Schlick's weight, so a light only mixes colours known before the loop.
local function directLight(base)
  local surface, film, f0 = base.surface, base.film, metallic.blendedF0(base)
  -- What further bounces add (Turquin 2019, "Practical Multiple Scattering Compensation for Microfacet Models").
  local gain = 1 + f0 * base.albedo.lack
  local headOn = (film and N.mix(f0, film.fresnel, film.amount) or f0) * gain
  local f90 = film and N.mix(base.f90 or 1, film.fresnel, film.amount) or base.f90
  local grazing = f90 and f90 * gain or gain

  local function reflectance(cosines, view, direction, diffuse)
    local lobe = base.lobe and base.lobe(cosines, view, direction) or brdf.ggx(cosines, base.roughness ^ 2)
    local weight = brdf.grazing(cosines.vh)
    local headOnShare, grazingShare = cosines.nl - cosines.nl * weight, cosines.nl * weight
    local sum = (diffuse * ((1 - base.f0) / math.pi) + headOn * lobe) * headOnShare + grazing * (lobe * grazingShare)
    return base.f90 and sum + diffuse * ((1 - base.f90) / math.pi) * grazingShare or sum
  end

  -- Fresnel's term is its mean over the lobe, as for an environment and as in three.js.
  local function areaReflection(light, view)
    local fresnel = N.mix(headOn, grazing, base.albedo.bias / base.albedo.total)
    return light.lobe(surface.normal, view, base.roughness ^ 2) * fresnel
  end

  local function ofArea(light, cosines, diffuse)
    local sum = areaReflection(light, surface.view)
    if base.retro then
      sum = N.mix(sum, areaReflection(light, N.reflect(-surface.view, surface.normal)), base.retro)
    end
    local entering = 1 - N.mix(base.f0, base.f90 or 1, brdf.grazing(cosines.vh))
    return sum + light.color * diffuse * entering * (cosines.nl / math.pi)
  end

  return function(light)
    local cosines = brdf.cosines(surface.normal, surface.view, light.direction)
    local diffuse = base.scatter and base.scatter.direct(cosines, light.direction) or base.diffuse
    diffuse = base.opacity and diffuse * base.opacity or diffuse
    if light.lobe then
      return ofArea(light, cosines, diffuse)
    end
    local sum = reflectance(cosines, surface.view, light.direction, diffuse)
    if base.retro then
      -- The "Minimal Retroreflective Microfacet Model" (JCGT 15.1): the same lobe, for the mirrored view.
      local mirrored = N.reflect(-surface.view, surface.normal)
      local back = brdf.cosines(surface.normal, mirrored, light.direction)
      sum = N.mix(sum, reflectance(back, mirrored, light.direction, diffuse), base.retro)
    end
    return light.color * sum
  end
end

local function environmentReflection(base, ofDielectric)
  local surface, film = base.surface, base.film
  local normal = base.mirrorNormal or surface.normal
  local radiance = metallic.lobeRadiance(base, N.reflect(-surface.view, normal), normal, base.roughness)
  if base.retro then
    radiance = N.mix(radiance, metallic.lobeRadiance(base, surface.view, normal, base.roughness), base.retro)
  end
  local metalF0 = film and N.mix(surface.color, film.metalF0, film.amount) or surface.color
  local reflection = radiance * N.mix(ofDielectric, brdf.reflected(base.albedo, metalF0, base.f90 or 1), base.metalness)
  if not surface.occlusion then
    return reflection
  end
  local visible = brdf.specularOcclusion(surface.occlusion, base.nv, base.roughness)
  return reflection * brdf.bounced(visible, metallic.blendedF0(base))
end

local function indirectLight(base)
  local film, occlusion = base.film, base.surface.occlusion
  local reflected = brdf.reflected(base.albedo, film and N.mix(base.f0, film.f0, film.amount) or base.f0, base.f90 or 1)
  local irradiance = occlusion and base.irradiance * brdf.bounced(occlusion, base.surface.color * (1 - base.metalness))
    or base.irradiance
  local diffuse = irradiance * (base.scatter and base.scatter.indirect or base.diffuse) * ((1 - reflected) / math.pi)
  diffuse = base.transmitted and diffuse * base.opacity + base.transmitted or diffuse
  return diffuse + environmentReflection(base, reflected)
end

---@param base ms.Metallic
---@return ms.Shading
function metallic.lighting(base)
  return { direct = directLight(base), indirect = indirectLight(base) }
end

return metallic
