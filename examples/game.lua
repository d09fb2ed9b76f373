-- A small game: gather the gems before the time is up, with the arrow keys, WASD or a gamepad.
-- Its HUD is an overlay, and its minimap a second pass of the same scene.

local N = require "moonshade.nodes"
local ms = require "moonshade"

local REACH, GEMS, SECONDS, SPEED, MAP = 14, 12, 45, 7, 180

local checks = N.mod(N.floor(N.positionWorld.x / 2) + N.floor(N.positionWorld.z / 2), 2)
local scene = ms.Scene {
  background = "#101828",
  ms.HemisphereLight { intensity = 1.2 },
  ms.DirectionalLight { position = { 6, 12, 4 }, intensity = 2.5, castShadow = true },
  ms.Mesh {
    geometry = ms.BoxGeometry { width = 2 * REACH + 2, height = 1, depth = 2 * REACH + 2 },
    material = ms.StandardMaterial { colorNode = N.mix(N.color "#27505c", N.color "#2f606b", checks) },
    position = { 0, -0.5, 0 },
    receiveShadow = true,
  },
}

local function piece(geometry, color)
  local material = ms.StandardMaterial { color = color, emissive = color, emissiveIntensity = 0.2, roughness = 0.35 }
  local mesh = ms.Mesh { geometry = geometry, material = material, castShadow = true }
  scene:add(mesh)
  return mesh
end

local ball, gems = piece(ms.SphereGeometry { radius = 0.7 }, "#ff5a4a"), {}
for i = 1, GEMS do
  gems[i] = piece(ms.OctahedronGeometry { radius = 0.7 }, "#ffc933")
end

local function panel(width, height, material, fields)
  fields.geometry, fields.material = ms.PlaneGeometry { width = width, height = height }, ms.BasicMaterial(material)
  return ms.Mesh(fields)
end

local edge = REACH + 1
local above = ms.OrthographicCamera { left = -edge, right = edge, top = edge, bottom = -edge, position = { 0, 20, 0 } }
above.rotation = { -math.pi / 2, 0, 0 }
local map = N.pass(scene, above, { name = "minimap", scale = 0.3 }):getTextureNode()

local score = ms.Text { size = 36, font = "sans-serif:bold", color = "#ffc933", position = { 28, 20, 0 } }
local banner = ms.Text { size = 48, align = "center", anchor = { 0.5, 0.5 }, pin = { 0.5, 0.3 } }
local bar = panel(400, 12, { color = "#5fe0b0" }, {})
local overlay = ms.Overlay {
  score,
  banner,
  ms.Group { pin = { 0.5, 0 }, position = { 0, 42, 0 }, panel(408, 20, { color = "#0a101c" }, {}), bar },
  ms.Group {
    pin = { 1, 1 },
    position = { -MAP / 2 - 24, -MAP / 2 - 24, 0 },
    panel(MAP + 6, MAP + 6, { color = "white" }, {}),
    panel(MAP, MAP, { colorNode = map:sample(N.vec2(N.uv().x, 1 - N.uv().y)) }, {}),
  },
}

local camera = ms.PerspectiveCamera { fov = 50 }
local game =
  { scene = scene, camera = camera, overlay = overlay, controls = false, window = { title = "Gems", panel = false } }
local velocity

local function begin()
  game.gathered, game.secondsLeft, velocity, ball.position = 0, SECONDS, ms.vec3(0), { 0, 0.7, 0 }
  for i, gem in ipairs(gems) do
    local angle, distance = i * 2.4, REACH * math.sqrt(i / GEMS) * 0.95
    gem.position, gem.visible = { math.cos(angle) * distance, 1, math.sin(angle) * distance }, true
  end
end

local function isOver()
  return game.gathered == GEMS or game.secondsLeft == 0
end

local function steering(axis, less, more)
  local keys = (ms.input:isDown(unpack(more)) and 1 or 0) - (ms.input:isDown(unpack(less)) and 1 or 0)
  return keys + ms.input:gamepadAxis(axis)
end

local function play(dt)
  local x, z = steering("leftx", { "left", "a" }, { "right", "d" }), steering("lefty", { "up", "w" }, { "down", "s" })
  local wanted = ms.vec3(x, 0, z) * (SPEED / math.max(math.sqrt(x * x + z * z), 1))
  velocity = wanted + (velocity - wanted) * math.exp(-5 * dt)
  local place = ball.position + velocity * dt
  ball.position = { math.max(-REACH, math.min(place.x, REACH)), 0.7, math.max(-REACH, math.min(place.z, REACH)) }
  game.secondsLeft = math.max(game.secondsLeft - dt, 0)
  for _, gem in ipairs(gems) do
    if gem.visible and (gem.position - ball.position):length() < 1.3 then
      gem.visible, game.gathered = false, game.gathered + 1
    end
  end
end

function game.update(dt, time)
  if not isOver() then
    play(dt)
  end
  for i, gem in ipairs(gems) do
    gem.rotation.y = time * 2 + i
  end
  camera.position = ball.position + ms.vec3(0, 7, 11)
  camera:lookAt(ball.position)
  score.text = ("◆ %d / %d"):format(game.gathered, GEMS)
  banner.text = isOver() and (game.gathered == GEMS and "All gathered!" or "Time is up") .. "\nPress Enter" or ""
  bar.scale.x = game.secondsLeft / SECONDS
end

function game.keypressed(key)
  if key == "escape" then
    ms.quit()
  elseif key == "return" and isOver() then
    begin()
  end
end

function game.gamepadpressed()
  game.keypressed "return"
end

begin()
return game
