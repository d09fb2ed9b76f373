-- The light that reaches a material from its envMap, or else from its scene's environment.

local N = require("moonshade.nodes.core")
local Texture = require("moonshade.resources.texture")
local kinds = require("moonshade.base.kinds")
local view = require("moonshade.nodes.view_block").nodes

local environment = {}

--- For a model's options. What is sampled is made from the map, so the map is no property of the pass.
---@type table<string, ms.Field>
environment.options = {
  envMap = { kind = kinds.optional(Texture.kind), doc = "A cube map or panorama in place of the scene's environment." },
}

environment.properties = {
  envMapIntensity = { value = 1, doc = "Multiplies the light of its envMap." },
  envMapRotation = { type = "vec3", doc = "Turns its envMap, by Euler angles." },
}

--- Each function takes directions in view space, and gives a vec3 with intensity and rotation applied.
---@class ms.EnvironmentLight
---@field radiance fun(direction: ms.Node, roughness: ms.Node|number): ms.Node averaged over a GGX lobe
---@field irradiance fun(normal: ms.Node): ms.Node which includes the factor pi
---@field sharp fun(direction: ms.Node): ms.Node

--- Undoes a rotation by Euler angles in XYZ order.
local function unrotate(direction, angles)
  local aboutX = N.vec3(direction.x, N.rotate(direction.yz, -angles.x))
  local zx = N.rotate(aboutX.zx, -angles.y)
  return N.vec3(N.rotate(N.vec2(zx.y, aboutX.y), -angles.z), zx.x)
end

local function toSceneMap(direction)
  return N.mat3(view.environmentRotation) * direction
end

--- The function from view space to the map's, and the intensity.
local function placementOf(subject, isOwn)
  if not isOwn then
    return toSceneMap, view.environmentIntensity
  end
  local properties, p = subject.properties, subject.p
  local function toOwnMap(direction)
    local world = direction * N.mat3(N.cameraViewMatrix)
    return properties.envMapRotation and unrotate(world, p.envMapRotation) or world
  end
  return toOwnMap, properties.envMapIntensity and p.envMapIntensity or 1
end

---@param builder ms.Builder
---@return ms.EnvironmentLight? light nil if there is no environment
function environment.of(builder)
  local subject = builder.subject
  local own = subject.options.envMap
  if not (own or subject.mode.environment) then
    return nil
  end
  local maps = require("moonshade.nodes.environment_maps")
  local toMap, intensity = placementOf(subject, own ~= nil)
  local light = {}
  function light.radiance(direction, roughness)
    return maps.reader("prefiltered", own):atRoughness(toMap(direction), roughness) * intensity
  end
  function light.irradiance(normal)
    return maps.reader("prefiltered", own):roughest(toMap(normal)) * (intensity * math.pi)
  end
  function light.sharp(direction)
    return maps.reader("sharp", own):sample(toMap(direction)) * intensity
  end
  return light
end

return environment
