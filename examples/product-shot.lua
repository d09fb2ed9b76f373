-- A lacquered ring on a glossy floor, under two soft boxes. A spot light gives the shadow, which is sharp at contact.
local ms = require("moonshade")

local scene = ms.Scene { background = "#08090b", fog = ms.Fog { color = "#08090b", near = 7, far = 14 } }

--- An area light is not drawn, so only its reflections show.
local function softBox(position, width, height, color, intensity)
  local light = ms.RectAreaLight { width = width, height = height, color = color, intensity = intensity }
  light.position = position
  light:lookAt({ 0, 1, 0 })
  return light
end

local ring = ms.Mesh {
  geometry = ms.TorusGeometry { radius = 0.7, tube = 0.3, radialSegments = 48, tubularSegments = 96 },
  material = ms.PhysicalMaterial { color = "#b01820", roughness = 0.5, clearcoat = 1 },
  position = { 0, 1, 0 },
  rotation = { 0, 0.5, 0 },
  castShadow = true,
}

scene:add(
  ring,
  ms.Mesh {
    geometry = ms.PlaneGeometry { width = 40, height = 40 },
    material = ms.StandardMaterial { color = "#50545c", roughness = 0.2 },
    rotation = { -math.pi / 2, 0, 0 },
    receiveShadow = true,
  },
  softBox({ -2.5, 2.5, 2.5 }, 2, 2, "#fff0e0", 8),
  softBox({ 2.5, 1.7, -2 }, 0.7, 3, "#c0d8ff", 8),
  ms.SpotLight {
    intensity = 200,
    position = { -3, 5, -2 },
    angle = 0.6,
    penumbra = 1,
    castShadow = true,
    shadow = { softness = 0.15 },
  }
)

return { scene = scene, camera = ms.PerspectiveCamera { fov = 35, position = { 0, 2, 6 }, lookAt = { 0, 0.7, 0 } } }
