-- Light that comes through a PhysicalMaterial (KHR_materials_transmission, _volume and _dispersion). It is looked up
-- in the picture of what was drawn before, where the refracted ray leaves the volume.

local N = require("moonshade.nodes.core")
local backdrop = require("moonshade.nodes.backdrop")
local bicubic = require("moonshade.nodes.bicubic")
local common = require("moonshade.materials.common")
local inputs = require("moonshade.nodes.inputs")
local metallic = require("moonshade.materials.metallic")
local primitives = require("moonshade.nodes.primitives")
local view = require("moonshade.nodes.view_block").nodes

local viewRotation = N.mat3(N.cameraViewMatrix)

local toWorld = primitives.late("mat3", function(builder)
  return inputs.isPlaced(builder) and N.mat3(N.modelWorldMatrix) * inputs.placement or N.mat3(N.modelWorldMatrix)
end)
local scale = N.varying(N.vec3(toWorld:element(0):length(), toWorld:element(1):length(), toWorld:element(2):length()))

--- From where light enters the volume to this point, in the view. The thickness is in the geometry's units.
local function pathInside(normal, ior, thickness)
  local direction = N.refract(inputs.unit(N.positionView), normal, 1 / ior)
  return viewRotation * ((direction * viewRotation) * scale * thickness)
end

--- The colour and alpha that arrive through the volume, for one index of refraction.
local function arriving(picture, base, slots, ior)
  local path = pathInside(base.surface.normal, ior, slots.thickness)
  local clip = N.cameraProjectionMatrix * N.vec4(N.positionView + path, 1)
  local pixel = view.viewport.xy + (clip.xy / N.max(clip.w, 1e-6) * 0.5 + 0.5) * view.viewport.zw
  local uv = N.clamp(pixel, view.viewport.xy, view.viewport.xy + view.viewport.zw) / view.screenSize
  -- Facets bend nothing where the index is 1.
  local level = N.log2(view.viewport.z) * base.roughness * N.clamp(2 * ior - 2)
  level = picture.isShrunk and N.max(level - N.log2(view.screenSize.x / picture.size.x), 0) or level
  local behind = bicubic.sample(picture.texture, uv, level, picture.size)
  -- Beer's law. A distance of 0 stands for an infinite one.
  local distances = N.select(slots.attenuationDistance:greaterThan(0), N.length(path) / slots.attenuationDistance, 0)
  local tint = base.diffuse * N.max(slots.attenuationColor, 1e-30) ^ distances
  return N.vec4(behind.rgb * tint, 1 - (1 - behind.a) * N.dot(tint, N.vec3(1 / 3)))
end

--- Red, green and blue each take their own path. It is a loop, so that the shader holds one look-up.
local function dispersed(picture, base, slots, ior)
  return N.Fn(function()
    local sum = N.vec4(0):toVar()
    N.Loop(3, function(channel)
      local light = arriving(picture, base, slots, ior + (ior - 1) * slots.dispersion * 0.025 * N.float(channel - 1))
      sum:addAssign(light * N.vec4(N.vec3(N.ivec3(0, 1, 2):equal(channel)), 1 / 3))
    end)
    return sum
  end)()
end

local function apply(base, slots, builder)
  local copy, surface, amount = backdrop.withLevels, base.surface, slots.transmission
  if builder.subject.options.side == "double" then
    builder:need(backdrop.FAR_WALLS)
  end
  -- Behind a frame in tiles, the picture may be smaller than the frame.
  local isShrunk = builder.subject.mode.tiled
  local picture = { texture = copy, isShrunk = isShrunk, size = isShrunk and N.vec2(copy:size()) or view.screenSize }
  local light = (slots.dispersion and dispersed or arriving)(picture, base, slots, N.max(slots.ior, 1e-3))
  light = light:context({ getUV = false })
  local reflected = metallic.blendedF0(base) * base.albedo.scale + base.f90 * base.albedo.bias
  base.transmitted, base.opacity = light.rgb * (1 - reflected) * amount, 1 - amount
  surface.alpha = surface.alpha * N.mix(1, light.a, amount)
end

---@type ms.Extension
return {
  slot = "transmission",
  properties = {
    transmission = { value = 0, isSwitch = true, doc = "The share of light that passes through, from 0 to 1." },
    transmissionMap = common.map("Its red channel multiplies transmission.", true),
    thickness = { value = 0, doc = "Of its volume, in the geometry's units; 0 is a thin wall, which bends nothing." },
    thicknessMap = common.map("Its green channel multiplies thickness.", true),
    attenuationColor = { value = "white", doc = "What white light becomes after attenuationDistance." },
    attenuationDistance = { value = math.huge, doc = "In the world's units." },
    dispersion = { value = 0, isSwitch = true, doc = "How far colours part: 20 over the Abbe number." },
  },
  slotTypes = {
    transmission = "float",
    thickness = "float",
    attenuationColor = "vec3",
    attenuationDistance = "float",
    dispersion = "float",
  },
  slots = function(slots, p, uses)
    slots.transmission = uses.transmission and common.mapped(p, uses, "transmission", "r")
    slots.thickness = common.mapped(p, uses, "thickness", "g")
    slots.attenuationColor, slots.attenuationDistance = p.attenuationColor, p.attenuationDistance
    slots.dispersion = uses.dispersion and p.dispersion
  end,
  apply = apply,
}
