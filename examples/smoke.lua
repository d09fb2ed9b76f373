-- Smoke in a 3D texture. One kernel carries it along a swirling wind, another finds how much light reaches each texel,
-- and each pixel marches through both.
local N = require("moonshade.nodes")
local ms = require("moonshade")

local SIDE, STEP, SAMPLES = 80, 1 / 60, 64
local SUN = N.normalize(N.vec3(-0.7, 0.6, 0.4))

local function volume(name)
  return ms.StorageTexture { name = name, width = SIDE, height = SIDE, depth = SIDE, format = "r16f" }
end

local smoke, light = volume("smoke"), volume("light")

local function densityAt(uvw)
  return N.texture3D(smoke, uvw).r
end

-- No part of an eddy changes along its own axis, so the wind piles nothing up.
local function windAt(uvw)
  local wind = N.vec3(0, 0.3, 0)
  for octave = 0, 2 do
    local phase = uvw * 11 * 2.1 ^ octave + N.vec3(0.9, -2, 0.7) * N.time + octave * 5
    wind = wind + (N.sin(phase.yzx) + N.cos(phase.zxy)) * (uvw.y + 0.15) * 0.17 * 0.7 ^ octave
  end
  return wind
end

-- A kernel samples a texture as it was before the kernel began, so one texture is enough.
local carry = N.compute({ SIDE, SIDE, SIDE }, function(texel)
  local uvw = (N.vec3(texel) + 0.5) / SIDE
  local source = 1 - N.smoothstep(0.06, 0.1, N.distance(uvw, N.vec3(0.5, 0.12, 0.5)))
  N.textureStore(smoke, texel, N.max(densityAt(uvw - windAt(uvw) * STEP) * 0.997, source))
end, { name = "carry" })

local shade = N.compute({ SIDE, SIDE, SIDE }, function(texel)
  local depth = N.toVar(0)
  N.Loop(1, 9, function(i)
    depth:addAssign(densityAt((N.vec3(texel) + 0.5) / SIDE + SUN * N.float(i) * 0.02))
  end)
  N.textureStore(light, texel, N.exp(-depth * 1.3))
end, { name = "shade" })

local march = N.Fn(function()
  local ray = N.normalize(N.positionWorld - N.cameraPosition) * (1.2 / SAMPLES)
  local at = N.positionWorld + 0.5 + ray * N.hash(N.screenCoordinate.x + N.screenCoordinate.y * 4096)
  local color, clear = N.vec3(0):toVar(), N.toVar(1)
  N.Loop(SAMPLES, function(i)
    local uvw = at + ray * N.float(i)
    N.If(N.any(N.abs(uvw - 0.5):greaterThan(0.501)), N.Break)
    local inside = N.smoothstep(0, 0.3, N.min(uvw, 1 - uvw) + N.vec3(0, N.step(uvw.y, 0.5), 0))
    local stopped = clear * (1 - N.exp(-densityAt(uvw) * inside.x * inside.y * inside.z * 1.2))
    color:addAssign(N.mix(N.color("#1c2850"), N.color("#ffd9b0"), N.texture3D(light, uvw).r) * stopped)
    clear:subAssign(stopped)
  end)
  return N.vec4(color / N.max(1 - clear, 0.001), 1 - clear)
end)

local box =
  ms.Mesh { geometry = ms.BoxGeometry {}, material = ms.BasicMaterial { colorNode = march(), transparent = true } }

return {
  scene = ms.Scene { background = N.mix(N.color("#05060c"), N.color("#262c44"), N.screenUV.y), box },
  camera = ms.PerspectiveCamera { fov = 30, position = { 0.6, 0.2, 2.1 }, lookAt = { 0, 0, 0 } },
  update = function()
    ms.renderer:compute({ carry, shade })
  end,
}
