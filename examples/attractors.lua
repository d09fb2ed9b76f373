-- A million particles swirl about three attractors. They have names, so they go on swirling when this file is saved.
local N = require("moonshade.nodes")
local ms = require("moonshade")

local COUNT, STEP = 1000000, 1 / 60
local spin = ms.tweak("spin", 1.2, { min = 0, max = 6 })

local ATTRACTORS = {
  { at = N.vec3(-1.1, 0, 0), axis = N.vec3(0, 1, 0) },
  { at = N.vec3(1.1, 0, -0.5), axis = N.vec3(0, 1, 0) },
  { at = N.vec3(0, 0.5, 1), axis = N.normalize(N.vec3(1, 0, -0.5)) },
}

local function birthplace(i)
  local angle, reach = N.hash(i * 4) * 2 * math.pi, 1.9 + N.hash(i * 4 + 1) * 0.5
  return N.vec3(N.cos(angle) * reach, N.hash(i * 4 + 2) * 0.05 + N.sin(angle * 3) * 0.4, N.sin(angle) * reach)
end

local position = N.instancedArray(COUNT, "vec3", { name = "position", initial = birthplace })
local velocity = N.instancedArray(COUNT, "vec3", { name = "velocity" })

local step = N.compute(COUNT, function(i)
  local p, v = position:element(i):toVar(), velocity:element(i):toVar()
  for _, attractor in ipairs(ATTRACTORS) do
    local towards = attractor.at - p
    local pull = towards / (N.dot(towards, towards) + 0.15) ^ 1.5
    v:addAssign((pull * 3.5 + N.cross(attractor.axis, pull) * spin) * (N.hash(i * 4 + 3) * 0.1 + 0.9) * STEP)
  end
  v:mulAssign(0.985)
  velocity:element(i):assign(v)
  position:element(i):assign(p + v * STEP)
end, { name = "step" })

local speed = N.length(velocity:toAttribute())
local dust = ms.Sprite {
  count = COUNT,
  material = ms.SpriteMaterial {
    positionNode = position:toAttribute(),
    scaleNode = 0.005,
    colorNode = N.mix(N.color("#3a60ff"), N.color("#ff9a40"), N.smoothstep(0.8, 3.5, speed)),
    opacity = 0.06,
    blending = "additive",
    depthWrite = false,
  },
}

ms.renderer.toneMapping, ms.renderer.samples = "aces", 1

return {
  scene = ms.Scene { background = "#03030a", dust },
  camera = ms.PerspectiveCamera { fov = 35, position = { 0.4, 2.5, 2.6 }, lookAt = { -0.1, 0, 0.1 } },
  update = function()
    ms.renderer:compute(step)
  end,
}
