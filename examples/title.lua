-- An animated title. A graph lifts each letter in its turn and sweeps light across them, so no word is laid out twice.

local N = require("moonshade.nodes")
local ms = require("moonshade")

local CENTRE = { 0.5, 0.5 }

local wave = N.sin(N.time * 2.5 - N.float(N.instanceIndex) * 0.6)
local gleam = N.smoothstep(0.12, 0, N.abs(N.uv().x + N.uv().y * 0.1 - N.fract(N.time * 0.2 + 0.1) * 1.4 + 0.2))

local title = ms.Text {
  text = "Moonshade",
  font = "serif:bold",
  size = 1.05,
  anchor = CENTRE,
  position = { 0, 1.75, 0 },
  outline = { width = 0.03, color = "#1b1440" },
  castShadow = true,
  material = ms.BasicMaterial {
    positionNode = N.positionLocal + N.vec3(0, wave * 0.08, 0),
    colorNode = N.mix(N.color("#ff5e7a"), N.color("#ffd98a"), N.uv().y:smoothstep(0.2, 0.7)) + gleam * 0.8,
  },
}

local greeting = ms.Text {
  text = "Moonlight · Лунный свет · Σεληνόφως · אור ירח · ضوء القمر",
  size = 0.22,
  color = "#cfd6ff",
  anchor = CENTRE,
  position = { 0, 0.95, 0 },
}

local numeral = ms.Mesh {
  geometry = ms.TextGeometry { text = "II", font = "serif:bold", size = 0.9, bevelEnabled = true }:center(),
  material = ms.StandardMaterial { color = "#ffc861", metalness = 0.4, roughness = 0.35 },
  position = { 0, 0.35, 1 },
  castShadow = true,
}

local scene = ms.Scene {
  background = "#0d0f24",
  fog = ms.Fog { color = "#0d0f24", near = 8, far = 17 },
  ms.HemisphereLight { intensity = 1.2 },
  ms.DirectionalLight { intensity = 3, position = { -1, 5, 5 }, castShadow = true },
  ms.Mesh {
    geometry = ms.CircleGeometry { radius = 30 },
    material = ms.StandardMaterial { color = "#2c3066" },
    rotation = { -math.pi / 2, 0, 0 },
    receiveShadow = true,
  },
  title,
  greeting,
  numeral,
}

return {
  scene = scene,
  camera = ms.PerspectiveCamera { fov = 32, position = { 0, 2.3, 8 }, lookAt = { 0, 1.1, 0 } },
  update = function(_, t)
    title.rotation.y = math.sin(t * 0.4) * 0.2
    greeting.opacity = math.min(t, 1)
    numeral.rotation.y = math.sin(t * 0.7) * 0.5
  end,
}
