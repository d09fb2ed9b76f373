-- Soft particles: each sprite fades as it nears what is behind it, so no edge shows where it cuts a rock.

local N = require("moonshade.nodes")
local ms = require("moonshade")

local DUSK = "#e8a888"

local function random(salt)
  return N.hash(N.instanceIndex * 4 + salt)
end

local gap = (N.viewportLinearDepth - N.linearDepth()) * (N.cameraFar - N.cameraNear) -- in the world's units
local puff = N.saturate(1 - N.length(N.uv() - 0.5) * 2) ^ 1.5
local wisps = N.noise(N.positionWorld * N.vec3(0.5, 1.6, 0.5) + N.time * 0.1) * 0.7 + 0.6

local mist = ms.Sprite {
  count = 160,
  material = ms.SpriteMaterial {
    positionNode = N.vec3(random(0) * 22 - 11 + N.sin(N.time * 0.1 + random(2) * 9), 0.3, random(1) * 20 - 14),
    scaleNode = N.vec2(5, 2.2) * (random(2) + 0.5),
    colorNode = N.mix(N.color("#8890c0"), N.color("#ffe4d0"), N.uv().y),
    opacityNode = puff * wisps * gap:smoothstep(0, 1.5) * 0.7,
    depthWrite = false,
  },
}

local scene = ms.Scene {
  background = N.mix(N.color(DUSK), N.color("#485890"), N.positionLocal.y:smoothstep(-0.06, 0.2)),
  fog = ms.Fog { color = DUSK, near = 10, far = 40 },
  ms.HemisphereLight { color = "#8098e0", intensity = 1.2 },
  ms.DirectionalLight { color = "#ffb080", intensity = 7, position = { -5, 2, 0 } },
  mist,
}

local rock, slate = ms.IcosahedronGeometry { detail = 1 }, ms.LambertMaterial { color = "#505468", flatShading = true }
scene:add(ms.Mesh { geometry = ms.BoxGeometry { width = 200, height = 0.1, depth = 200 }, material = slate })
for i = 1, 26 do
  local reach, turn, height = math.sqrt(i) * 2, i * 2.4, 1.2 + i * 0.618 % 1 * 2.4
  local position = { math.cos(turn) * reach, 0, math.sin(turn) * reach * 0.8 - 5 }
  local scale = { 0.4 + height * 0.15, height, 0.8 }
  scene:add(ms.Mesh { geometry = rock, material = slate, position = position, scale = scale, rotation = { 0.1, i, 0 } })
end

return { scene = scene, camera = ms.PerspectiveCamera { fov = 32, position = { 0, 3, 12 }, lookAt = { 0, 1.2, 0 } } }
