-- ms.ToonMaterial: light in bands.

local N = require("moonshade.nodes.core")
local common = require("moonshade.materials.common")
local lit = require("moonshade.materials.lit")
local maps = require("moonshade.materials.maps")

---@type ms.Feature
local gradient = {
  properties = {
    gradientMap = common.map("Its red channel is the brightness, from facing away (u = 0) to facing the light.", true),
  },
}

local SHADE, EDGE = 0.7, 0.4

--- Two bands, with an edge one pixel wide. The normal's derivatives give that width, since neighbouring pixels may
--- be at different lights of the loop.
local function twoBands(normal, direction)
  local width = N.abs(N.dot(N.dFdx(normal), direction)) + N.abs(N.dot(N.dFdy(normal), direction))
  local reach = N.max(width * 0.5, 1e-5)
  return N.mix(SHADE, 1, N.smoothstep(EDGE - reach, EDGE + reach, N.dot(normal, direction)))
end

local function lighting(surface, builder)
  local subject, reflectance = builder.subject, lit.diffuse(surface) / math.pi
  local function brightness(direction)
    if not subject.uses.gradientMap then
      return twoBands(surface.normal, direction)
    end
    local at = N.vec2(N.dot(surface.normal, direction) * 0.5 + 0.5, 0)
    return N.texture(subject.p.gradientMap, at, 0):context({ getUV = false }).r
  end
  local function direct(light)
    return light.color * brightness(light.direction) * reflectance
  end
  return { direct = direct, indirect = lit.lambert(surface).indirect }
end

return common.define({ name = "Toon", lighting = lighting }, maps.lit(gradient))
