-- A sheet of silk falls over a ball. Each of its vertices is an element of a buffer, tied to its neighbours by springs.
local N = require("moonshade.nodes")
local ms = require("moonshade")

local SIDE, SIZE, RADIUS = 64, 3.4, 0.8
local STEPS, STEP, SPACING = 16, 1 / 960, SIZE / (SIDE - 1)
local BALL = N.vec3(0, 1.2, 0)

local function placeOf(i)
  return N.ivec2(N.int(i) % SIDE, N.int(i) / SIDE)
end

local position = N.instancedArray(SIDE * SIDE, "vec3", {
  name = "position",
  initial = function(i)
    local flat = N.vec2(placeOf(i)) * SPACING - SIZE / 2
    return N.vec3(flat.x, 2.1 + N.sin(flat.x * 3 + flat.y * 2) * 0.04, flat.y)
  end,
})
local velocity = N.instancedArray(SIDE * SIDE, "vec3", { name = "velocity" })

local function vertexAt(place)
  place = N.clamp(place, 0, SIDE - 1)
  return position:element(place.y * SIDE + place.x)
end

-- One kernel reads neighbours and another moves, so that no vertex sees one that has moved already.
local pull = N.compute(SIDE * SIDE, function(i)
  local place, at = placeOf(i), position:element(i):toConst()
  local force = N.vec3(N.sin(N.time * 1.3 + at.z * 2) * 2.5, -9.8, 0):toVar()
  N.Loop(9, function(k)
    local other = N.clamp(place + N.ivec2(k % 3, k / 3) - 1, 0, SIDE - 1)
    local towards, rest = vertexAt(other) - at, N.length(N.vec2(other - place))
    local stiffness = N.select(rest:greaterThan(1.2), 3000, 200000)
    force:addAssign(towards * (1 - rest * SPACING / N.max(N.length(towards), 1e-6)) * stiffness)
  end)
  velocity:element(i):assign((velocity:element(i) + force * STEP) * 0.998)
end, { name = "pull" })

local move = N.compute(SIDE * SIDE, function(i)
  local at = position:element(i)
  at:addAssign(velocity:element(i) * STEP)
  N.If(N.distance(at, BALL):lessThan(RADIUS + 0.02), function()
    at:assign(BALL + N.normalize(at - BALL) * (RADIUS + 0.02))
    velocity:element(i):assign(0)
  end)
  at.y = N.max(at.y, 0.02)
end, { name = "move" })

local place = placeOf(N.vertexIndex)
local function slope(x, y)
  return vertexAt(place + N.ivec2(x, y)) - vertexAt(place - N.ivec2(x, y))
end

local silk = ms.Mesh {
  geometry = ms.PlaneGeometry { widthSegments = SIDE - 1, heightSegments = SIDE - 1 },
  material = ms.PhysicalMaterial {
    side = "double",
    color = "#a01838",
    roughness = 0.45,
    sheen = 1,
    sheenColor = "#ff8060",
    positionNode = position:toAttribute("vertex"),
    normalNode = N.transformNormalToView(N.varying(N.cross(slope(0, 1), slope(1, 0)))) * N.faceDirection,
  },
  castShadow = true,
  receiveShadow = true,
}

local stone = ms.StandardMaterial { color = "#8890a0" }
local ball = ms.Mesh { geometry = ms.SphereGeometry { radius = RADIUS }, material = stone, position = { 0, 1.2, 0 } }
local floor = ms.Mesh { geometry = ms.CircleGeometry { radius = 60 }, material = stone, receiveShadow = true }
ball.castShadow, floor.rotation.x = true, -math.pi / 2

ms.renderer.toneMapping = "aces"

return {
  scene = ms.Scene {
    background = "#20242e",
    fog = ms.Fog { color = "#20242e", near = 5, far = 13 },
    ms.HemisphereLight { intensity = 0.8 },
    ms.DirectionalLight { position = { -3, 6, 3 }, intensity = 3, castShadow = true },
    silk,
    ball,
    floor,
  },
  camera = ms.PerspectiveCamera { fov = 30, position = { 2.5, 2.6, 4.6 }, lookAt = { 0, 1, 0 } },
  update = function()
    for _ = 1, STEPS do
      ms.renderer:compute({ pull, move })
    end
  end,
}
