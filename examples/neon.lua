-- Selective bloom from one pass: the scene is drawn once, and only its "emissive" output glows. The white balls do
-- not, however brightly they are lit.

local N = require("moonshade.nodes")
local ms = require("moonshade")

local scene = ms.Scene {
  background = "#080a14",
  fog = ms.Fog { color = "#080a14", near = 8, far = 15 },
  ms.DirectionalLight { intensity = 3, position = { -2, 5, 4 } },
  ms.Mesh {
    geometry = ms.CircleGeometry { radius = 30 },
    material = ms.StandardMaterial { color = "#242630", roughness = 0.45 },
    rotation = { -math.pi / 2, 0, 0 },
  },
}

local tube = ms.TorusGeometry { radius = 0.95, tube = 0.03, tubularSegments = 96 }
local ball, porcelain = ms.SphereGeometry { radius = 0.5 }, ms.StandardMaterial { roughness = 0.3 }
local signs = {}
for i, color in ipairs({ "#ff2878", "#20c0ff", "#ffa020" }) do
  local gas = ms.StandardMaterial { color = "black", emissive = color, emissiveIntensity = 5 }
  signs[i] = ms.Group {
    position = { (i - 2) * 2.3, 1.1, 0 },
    ms.Mesh { geometry = tube, material = gas },
    ms.Mesh { geometry = tube, material = gas, scale = 0.78, rotation = { 1.1, 0.5, 0 } },
    ms.Mesh { geometry = ball, material = porcelain },
    ms.PointLight { color = color, intensity = 14 },
  }
  scene:add(signs[i])
end

local camera = ms.PerspectiveCamera { fov = 30, position = { 0, 2, 8.5 }, lookAt = { 0, 0.85, 0 } }
local picture = N.pass(scene, camera)

ms.renderer.toneMapping = "aces"

return {
  scene = scene,
  camera = camera,
  output = picture + picture:getTextureNode("emissive"):bloom(0.5, 0.3),
  update = function(_, t)
    for i, sign in ipairs(signs) do
      sign.rotation.y = math.sin(t * 0.5 + i * 2) * 0.7
    end
  end,
}
