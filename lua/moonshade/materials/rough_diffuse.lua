-- A rough diffuse base for PhysicalMaterial, flat like clay: Portsmouth, Kutz and Hill 2025, "EON: A Practical
-- Energy-Preserving Rough Diffuse BRDF".

local N = require("moonshade.nodes.core")
local common = require("moonshade.materials.common")

local DIMMING, MEAN_GAIN = 1 / 2 - 2 / (3 * math.pi), 2 / 3 - 28 / (15 * math.pi)

--- The paper's polynomial for how much more one bounce reflects towards the horizon, at full roughness.
local function gainTowards(cosine)
  local x = 1 - cosine
  return x * (0.0571085289 + x * (0.491881867 + x * (-0.332181442 + x * 0.0714429953)))
end

local function apply(base, slots)
  local surface, roughness = base.surface, N.clamp(slots.diffuseRoughness)
  local color, share = N.clamp(surface.color), (1 - base.metalness) * (surface.diffuseShare or 1)
  local dimmed = 1 / (1 + DIMMING * roughness)
  local function lost(gain)
    return N.max(1 - dimmed * (1 + roughness * gain), 1e-7)
  end
  local lostOnAverage, lostInView = lost(MEAN_GAIN), lost(gainTowards(base.nv))
  local rebounded = color * color * (1 - lostOnAverage) / (1 - color * lostOnAverage)
  base.scatter = { indirect = N.mix(color, rebounded, lostInView) * share }
  function base.scatter.direct(cosines, light)
    local backwards = N.dot(light, surface.view) - cosines.nl * cosines.nv
    local facing = N.min(backwards, 0) + N.max(backwards, 0) / N.max(cosines.nl, cosines.nv, 1e-7)
    local later = lostInView * lost(gainTowards(cosines.nl)) / lostOnAverage
    return (color * (dimmed * (1 + roughness * facing)) + rebounded * later) * share
  end
end

---@type ms.Extension
return {
  slot = "diffuseRoughness",
  properties = {
    diffuseRoughness = { value = 0, isSwitch = true, doc = "From 0 to 1, where the base looks flat, like clay." },
    diffuseRoughnessMap = common.map("Its red channel multiplies diffuseRoughness.", true),
  },
  slotTypes = { diffuseRoughness = "float" },
  slots = function(slots, p, uses)
    slots.diffuseRoughness = uses.diffuseRoughness and common.mapped(p, uses, "diffuseRoughness", "r")
  end,
  apply = apply,
}
