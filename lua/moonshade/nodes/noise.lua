-- Random values and noise. All are built on integer hashes, so that every GPU draws the same pattern.

local N = require("moonshade.nodes.core")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local lattice = require("moonshade.nodes.lattice")
local registry = require("moonshade.nodes.registry")
local subroutine = require("moonshade.nodes.subroutine")
local values = require("moonshade.nodes.values")

local MAX_OCTAVES, DEFAULT_OCTAVES = 16, 5

-- Both hashes are from Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020: pcg and pcg3d.

local pcg = subroutine("uint ms_pcg(uint seed)", function(seed)
  local state = seed * 747796405 + 2891336453
  local bits = state:bitXor(state:shiftRight(state:shiftRight(28) + 4)) * 277803737
  return bits:bitXor(bits:shiftRight(22))
end)

local function stirred(bits)
  local x = bits.x + bits.y * bits.z
  local y = bits.y + bits.z * x
  return N.uvec3(x, y, bits.z + x * y)
end

-- Each component is between 0 and 1, and never a half.
local random = subroutine("vec3 ms_random(ivec3 cell)", function(cell)
  local bits = stirred(N.uvec3(cell) * 1664525 + 1013904223)
  bits = stirred(bits:bitXor(bits:shiftRight(16)))
  return (N.vec3(N.ivec3(bits:shiftRight(16))) + 0.5) / 65536
end)

--- A random point of the unit square or cube, for each ivec2 or ivec3.
local function randomIn(cell)
  return cell.type == "ivec2" and random(N.ivec3(cell, 0)).xy or random(cell)
end

--- A float's whole part, with negative ones wrapped as an int's are. GLSL leaves uint(-1.0) to the driver.
local function wholeBits(seed, own)
  if own.base ~= "float" then
    return values.withBase(seed, "uint")
  end
  return N.select(
    seed:lessThan(0),
    values.withBase(values.withBase(seed, "int"), "uint"),
    values.withBase(seed, "uint")
  )
end

registry.define("hash", {
  doc = "hash(seed): a random float from 0 to below 1 for each whole number, or for each vector of them.",
  example = "N.hash(N.floor(N.uv() * 8))",
}, function(value)
  local seed, own = values.operand(value, "hash's seed")
  if own.isMatrix then
    errors.raise("hash's seed must be a number or a vector, got %s", own.name)
  end
  seed = wholeBits(seed, own)
  local bits = pcg(seed.x)
  for i = 1, own.size - 1 do
    bits = pcg(bits + seed:element(i))
  end
  -- The largest values would round up to 1.
  return N.min(N.float(bits) / 2 ^ 32, 1 - 2 ^ -24)
end)

-- Perlin, "Improving Noise", 2002, with unit gradients. In n dimensions that stays within sqrt(n) / 2.
local SCALES = { [2] = 1.414213, [3] = 1.1547 }

local function gradientNoise(size)
  local slope = subroutine(("float ms_slope#(ivec# cell, vec# within)"):gsub("#", size), function(cell, within)
    return N.dot(N.normalize(randomIn(cell) - 0.5), within)
  end)
  return subroutine(("float ms_noise#(vec# point)"):gsub("#", size), function(point)
    return lattice.blend(point, size, slope) * SCALES[size]
  end)
end

-- Noise is zero at whole coordinates, so each octave is shifted off the lattice of the last.
local function layeredNoise(size, noise)
  return subroutine(("float ms_fbm#(vec# start, int octaves)"):gsub("#", size), function(start, octaves)
    local point, sum, total, weight = start:toVar(), N.toVar(0), N.toVar(0), N.toVar(1)
    N.Loop(octaves, function()
      sum:addAssign(noise(point) * weight)
      total:addAssign(weight)
      weight:mulAssign(0.5)
      point:assign(point * 2 + 19.19)
    end)
    return sum / total
  end)
end

-- Worley, "A Cellular Texture Basis Function", 1996, with one point in each cell.
local function cellularNoise(size)
  local vec, ivec = N["vec" .. size], N["ivec" .. size]
  return subroutine(("float ms_worley#(vec# point)"):gsub("#", size), function(point)
    local nearest = N.toVar(size)
    N.Loop(3 ^ size, function(i)
      local neighbour = (size == 2 and ivec(i % 3, i / 3) or ivec(i % 3, i / 3 % 3, i / 9)) - 1
      local offset = vec(neighbour) + randomIn(ivec(N.floor(point)) + neighbour) - N.fract(point)
      nearest:assign(N.min(nearest, N.dot(offset, offset)))
    end)
    return N.sqrt(nearest)
  end)
end

local NOISE = { vec2 = gradientNoise(2), vec3 = gradientNoise(3) }
local FBM = { vec2 = layeredNoise(2, NOISE.vec2), vec3 = layeredNoise(3, NOISE.vec3) }
local WORLEY = { vec2 = cellularNoise(2), vec3 = cellularNoise(3) }

--- Calls whichever of two functions suits the point.
local function atPoint(name, callees, value, ...)
  local operand, own = values.operand(value, name .. "'s point")
  local point = values.withBase(operand, "float")
  if not callees[point.type] then
    errors.raise("%s's point must be vec2 or vec3, got %s", name, own.name)
  end
  return callees[point.type](point, ...)
end

registry.define("noise", {
  doc = "noise(p): smooth gradient noise from -1 to 1 at a vec2 or vec3, with features about one unit wide.",
  example = "N.noise(N.uv() * 8) * 0.5 + 0.5",
}, function(point)
  return atPoint("noise", NOISE, point)
end)

local octaveKind = kinds.integer(1, MAX_OCTAVES)

registry.define("fbm", {
  doc = (
    "fbm(p [, octaves]): layers of noise, each twice as fine and half as strong, from -1 to 1. "
    .. "%d octaves unless given, and %d at most."
  ):format(DEFAULT_OCTAVES, MAX_OCTAVES),
  example = "N.fbm(N.vec3(N.uv() * 4, N.time), 4) * 0.5 + 0.5",
}, function(point, octaves)
  if type(octaves) == "number" then
    octaveKind.check(octaves, "fbm's octaves")
  end
  local count = N.int(values.expect(octaves == nil and DEFAULT_OCTAVES or octaves, "float", "fbm's octaves"))
  return atPoint("fbm", FBM, point, N.clamp(count, 1, MAX_OCTAVES))
end)

registry.define("worley", {
  doc = "worley(p): the distance from a vec2 or vec3 to the nearest of points scattered one to a unit cell.",
  example = "N.worley(N.uv() * 8)",
}, function(point)
  return atPoint("worley", WORLEY, point)
end)
