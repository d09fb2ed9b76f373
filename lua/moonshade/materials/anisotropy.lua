-- Reflections stretched along one direction of a PhysicalMaterial, as on brushed metal (KHR_materials_anisotropy).

local N = require("moonshade.nodes.core")
local common = require("moonshade.materials.common")
local inputs = require("moonshade.nodes.inputs")

--- GGX with a roughness for each axis (Burley 2012, "Physically Based Shading at Disney"; Heitz 2014).
local function lobeOf(along, across, alphaAlong, alphaAcross)
  local area = alphaAlong * alphaAcross
  local function stretched(direction, cosine)
    return N.length(N.vec3(alphaAlong * N.dot(along, direction), alphaAcross * N.dot(across, direction), cosine))
  end
  return function(cosines, view, light)
    local half = (view + light) * cosines.toHalf
    local slope = N.vec3(N.dot(along, half) / alphaAlong, N.dot(across, half) / alphaAcross, cosines.nh)
    local spread = N.max(N.dot(slope, slope), 1e-6)
    local masking = cosines.nl * stretched(view, cosines.nv) + cosines.nv * stretched(light, cosines.nl)
    return 0.5 / math.pi / (area * spread * spread * N.max(masking, 1e-6))
  end
end

--- As in glTF, a direction that no map gives is relative to the normal map's frame.
local function frameOf(subject)
  local p, uses = subject.p, subject.uses
  local map = uses.anisotropyMap and p.anisotropyMap or uses.normalMap and p.normalMap
  return require("moonshade.nodes.tangent_frame").of(map and N.texture(map) or nil)
end

local function apply(base, slots, builder)
  local frame = frameOf(builder.subject)
  local length, surface = N.length(slots.anisotropy), base.surface
  local heading = N.select(length:greaterThan(0), inputs.unit(slots.anisotropy), N.vec2(1, 0))
  local strength, alpha = N.min(length, 1), base.roughness ^ 2
  local along = frame.tangent * heading.x + frame.bitangent * heading.y
  local across = frame.bitangent * heading.x - frame.tangent * heading.y
  base.lobe = lobeOf(along, across, N.mix(alpha, 1, strength * strength), alpha)
  -- One look-up stands for the stretched lobe, about a bent normal (McAuley 2015, "Rendering the World of Far Cry 4").
  local bent = inputs.unit(N.cross(N.cross(across, surface.view), across))
  base.mirrorNormal = inputs.unit(N.mix(bent, surface.normal, (1 - strength * (1 - base.roughness)) ^ 4))
end

local function ownDirection(p, uses)
  if not uses.anisotropyMap then
    return N.vec2(p.anisotropy, 0)
  end
  local texel = N.texture(p.anisotropyMap)
  return inputs.unit(texel.rg * 2 - 1) * (texel.b * p.anisotropy)
end

---@type ms.Extension
return {
  slot = "anisotropy",
  properties = {
    anisotropy = { value = 0, isSwitch = true, doc = "How far reflections are stretched, from 0 to 1." },
    anisotropyRotation = { value = 0, doc = "The direction of the stretch, anticlockwise from the tangent." },
    anisotropyMap = common.map("Red and green are a direction, and blue multiplies anisotropy.", true),
  },
  slotTypes = { anisotropy = "vec2" },
  slots = function(slots, p, uses)
    slots.anisotropy = uses.anisotropy and N.rotate(ownDirection(p, uses), p.anisotropyRotation)
  end,
  apply = apply,
}
