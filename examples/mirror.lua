-- A polished floor: N.reflector draws the scene from below, and each tile tilts and blurs the picture in its own way.

local N = require("moonshade.nodes")
local ms = require("moonshade")

local NIGHT = "#28345c"

local place = N.positionWorld.xz * 0.7
local tile = N.floor(place)
local chance = N.hash(tile.x + tile.y * 57 + 9000)
local fromJoint = 0.5 - N.abs(N.fract(place) - 0.5)
local polish = N.min(fromJoint.x, fromJoint.y):smoothstep(0.004, 0.016)

local reflection = N.reflector { blur = 0.04 + chance ^ 2 * 0.3 }
reflection.uvNode = reflection.uvNode + (chance - 0.5) * 0.005

local scene = ms.Scene {
  background = NIGHT,
  fog = ms.Fog { color = NIGHT, near = 10, far = 30 },
  ms.HemisphereLight { color = "#8fa8ff", groundColor = "#402010", intensity = 1.2 },
  ms.PointLight { color = "#ffb070", intensity = 50, position = { 0, 1.5, 0 } },
  ms.Mesh {
    geometry = ms.CircleGeometry { radius = 60 },
    material = ms.LambertMaterial { color = "#404658", emissiveNode = reflection.rgb * polish * 0.55 },
    rotation = { -math.pi / 2, 0, 0 },
    reflection.target, -- its +Z, like the circle's, is the mirror's normal
  },
  ms.Mesh {
    geometry = ms.SphereGeometry { radius = 0.55 },
    material = ms.BasicMaterial { color = { 6, 3, 1.2 } },
    position = { 0, 1.5, 0 },
  },
}

local arch, stone =
  ms.TorusGeometry { radius = 3, tube = 0.16, arc = math.pi }, ms.StandardMaterial { color = "#e8d8c8" }
for i = -8, 3 do
  scene:add(ms.Mesh { geometry = arch, material = stone, position = { 0, 0, i * 1.8 - 0.9 } })
end

ms.renderer.toneMapping = "aces"

local camera = ms.PerspectiveCamera { fov = 40, position = { 1.5, 1.2, 10 }, lookAt = { 0, 0.3, 0 } }
return { scene = scene, camera = camera }
