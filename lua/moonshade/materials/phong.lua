-- ms.PhongMaterial: a matte surface with highlights (Blinn 1977, "Models of Light Reflection for Computer Synthesized
-- Pictures"), scaled so that a tighter highlight is brighter.

local N = require("moonshade.nodes.core")
local brdf = require("moonshade.materials.brdf")
local common = require("moonshade.materials.common")
local lit = require("moonshade.materials.lit")
local maps = require("moonshade.materials.maps")
local mirror = require("moonshade.materials.mirror")

---@type ms.Feature
local highlights = {
  properties = {
    specular = { value = "#111111", doc = "The colour of its highlights." },
    shininess = { value = 30, doc = "The higher, the tighter its highlights." },
  },
  slotTypes = { specular = "vec3", shininess = "float" },
  slots = function(slots, p)
    slots.specular, slots.shininess = p.specular, p.shininess
  end,
}

local function lighting(surface, builder, slots)
  local shininess = N.max(slots.shininess, 1e-4) -- 0 to the power of 0 is undefined
  local peak = (shininess + 2) / (8 * math.pi) * (slots.specularStrength or 1)
  local diffuse = lit.diffuse(surface) / math.pi
  local function direct(light)
    local cosines = brdf.cosines(surface.normal, surface.view, light.direction)
    local fresnel = N.mix(slots.specular, N.vec3(1), brdf.grazing(cosines.vh))
    return light.color * cosines.nl * (diffuse + fresnel * (peak * cosines.nh ^ shininess))
  end
  return mirror.over({ direct = direct, indirect = lit.lambert(surface).indirect }, builder, slots)
end

return common.define({ name = "Phong", lighting = lighting }, maps.lit(mirror.feature, highlights))
