-- Noise for smoke and for what drifts in it, with three.js's patterns.

local N = require("moonshade.nodes.core")
local registry = require("moonshade.nodes.registry")
local subroutine = require("moonshade.nodes.subroutine")
local values = require("moonshade.nodes.values")

local function triangleWave(x)
  return N.abs(N.fract(x) - 0.5)
end

-- Four layers of triangle waves that displace one another, as in cabbibo's glsl-tri-noise-3d.
local triNoise = subroutine("float ms_tri_noise(vec3 start, float drift)", function(start, drift)
  local point, warp, sum = start, start, N.float(0)
  for layer = 1, 4 do
    point = (point + triangleWave(warp.zzy * 2 + triangleWave(warp.yxx * 2)) + drift) * 1.2
    warp = warp * 1.8 + 0.14
    sum = sum + triangleWave(point.z + triangleWave(point.x + triangleWave(point.y))) / (1.4 * 1.5 ^ layer)
  end
  return sum
end)

registry.define("triNoise3D", {
  doc = "triNoise3D(p, speed, time): cheap wispy noise, from 0 to about 0.5, that churns as time passes.",
  example = "N.triNoise3D(N.vec3(N.uv(), 0), 1, N.time)",
}, function(point, speed, time)
  speed, time = values.expect(speed, "float", "triNoise3D's speed"), values.expect(time, "float", "triNoise3D's time")
  return triNoise(values.convert(point, "vec3", "triNoise3D's point"), speed * time * 0.1)
end)

-- Simplex noise as in McEwan, Sheets, Gustavson and Richardson, "Efficient Computational Noise in GLSL", 2012: a
-- polynomial permutes the lattice, and picks one of 7 by 7 gradients on an octahedron. Whole numbers, in fourteenths,
-- keep the choice the same on every GPU.
local PERIOD = 289

local corner = subroutine("float ms_simplex_corner(vec3 cell, vec3 within)", function(cell, within)
  local wrapped, index = N.ivec3(cell % PERIOD), N.int(0)
  for axis = 2, 0, -1 do
    index = index + wrapped:element(axis)
    index = (index * 34 + 1) * index % PERIOD
  end
  local flat = N.vec2(N.ivec2(index / 7 % 7, index % 7) * 4 - 13)
  local height = 14 - N.abs(flat.x) - N.abs(flat.y)
  -- On the rim, the choice is the one that rounding makes in the paper's floats.
  local isUpper = height:greaterThan(N.sign(flat.x) / 2)
  local gradient = N.vec3(N.select(isUpper, flat, flat - N.sign(flat) * 14), height)
  return N.max(0.6 - N.dot(within, within), 0) ^ 3 * N.dot(N.normalize(gradient), within)
end)

local simplex = subroutine("float ms_simplex(vec3 point)", function(point)
  local cell = N.floor(point + N.dot(point, N.vec3(1 / 3)))
  local within = point - cell + N.dot(cell, N.vec3(1 / 6))
  -- The path to the cube's far corner goes along the axes in the order of the point's coordinates.
  local beatsNext = N.step(within.yzx, within)
  local beatsLast, sum = 1 - beatsNext.zxy, N.float(0)
  for steps, to in ipairs({ N.vec3(0), N.min(beatsNext, beatsLast), N.max(beatsNext, beatsLast), N.vec3(1) }) do
    sum = sum + corner(cell + to, within - to + (steps - 1) / 6)
  end
  return sum * 12
end)

-- The three components of the field whose curl is taken.
local POTENTIAL = {
  x = function(point)
    return simplex(point * 2 - 1)
  end,
  y = function(point)
    return simplex(point.yzx + N.vec3(-19.1, 33.4, 47.2)) * 2
  end,
  z = function(point)
    return simplex((point.zxy + N.vec3(74.2, -124.5, 99.4)) * 2 - 1)
  end,
}

local REACH = 0.1
local ALONG = { x = { REACH, 0, 0 }, y = { 0, REACH, 0 }, z = { 0, 0, REACH } }

-- Bridson, Hourihan and Nordenstam, "Curl-Noise for Procedural Fluid Flow", 2007.
local curl = subroutine("vec3 ms_curl_noise(vec3 point)", function(point)
  local function slope(component, axis)
    return (POTENTIAL[component](point + ALONG[axis]) - POTENTIAL[component](point - ALONG[axis])) / (2 * REACH)
  end
  return N.vec3(slope("z", "y") - slope("y", "z"), slope("x", "z") - slope("z", "x"), slope("y", "x") - slope("x", "y"))
end)

registry.define("curlNoise", {
  doc = "curlNoise(p): a swirling vec3 flow with no sources or sinks, so what it carries stays evenly spread.",
  example = "N.curlNoise(N.vec3(N.uv() * 2, 0))",
}, function(point)
  return curl(values.convert(point, "vec3", "curlNoise's point"))
end)
