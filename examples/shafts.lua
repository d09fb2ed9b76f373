-- A sunlit hall: the shadows of its piers cut the light in the air into shafts.

local N = require("moonshade.nodes")
local ms = require("moonshade")

local sun = ms.DirectionalLight {
  color = "#ffdcae",
  intensity = 9,
  position = { -10, 7.5, -4 },
  castShadow = true,
  shadow = { mapSize = 2048, camera = { left = -14, right = 14, top = 10, bottom = -10, far = 30 } },
}

local scene = ms.Scene {
  background = N.sky { sunPosition = sun.position },
  sun,
  ms.HemisphereLight { color = "#a8b0c8", groundColor = "#b09878", intensity = 1.1 },
}

local cube, stone = ms.BoxGeometry {}, ms.StandardMaterial { color = "#b8a890", roughness = 0.7, shadowSide = "double" }

local function block(position, scale)
  scene:add(ms.Mesh {
    geometry = cube,
    material = stone,
    position = position,
    scale = scale,
    castShadow = true,
    receiveShadow = true,
  })
end

block({ 0, -0.25, 0 }, { 9, 0.5, 21 })
block({ 0, 6.25, 0 }, { 9, 0.5, 21 })
block({ 4, 3, 0 }, { 0.5, 6, 21 })
block({ 0, 3, -10 }, { 8, 6, 0.5 })
block({ -4, 1, 0 }, { 0.5, 2, 21 })
block({ -4, 5.6, 0 }, { 0.5, 0.8, 21 })
block({ -4, 3.8, 0 }, { 0.3, 0.2, 21 })
for z = -9, 9, 3 do
  block({ -4, 3, z }, { 0.7, 6, 1.9 })
  block({ 3.6, 3, z }, { 0.5, 6, 0.7 })
  block({ 0, 5.85, z }, { 8, 0.3, 0.5 })
end

ms.renderer.toneMapping = "aces"

local camera = ms.PerspectiveCamera { position = { 2.2, 1.7, 9 }, lookAt = { -1, 2.5, 0 } }
local picture = N.pass(scene, camera)
local shafts = N.godrays(picture, sun)
shafts.density, shafts.raymarchSteps = 0.04, 48

return { scene = scene, camera = camera, output = picture + shafts }
