-- The noises of MaterialX, whose patterns its library fixes, with the arguments that three.js gives them.

local N = require("moonshade.nodes.core")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local lattice = require("moonshade.nodes.lattice")
local registry = require("moonshade.nodes.registry")
local subroutine = require("moonshade.nodes.subroutine")
local values = require("moonshade.nodes.values")

local MAX_OCTAVES = 32

-- The hash is Jenkins's lookup3, 2006, with a seed of 13. Each of its rounds is one rule, applied to three words in
-- turn with these rotations.
local MIXING, FINISHING = { 4, 6, 8, 16, 19, 4 }, { 14, 11, 25, 16, 4, 14, 24 }

local function rotated(word, bits)
  return word:shiftLeft(bits):bitOr(word:shiftRight(32 - bits))
end

local function mixed(a, b, c)
  for _, bits in ipairs(MIXING) do
    a, b, c = b, c + b, (a - c):bitXor(rotated(c, bits))
  end
  return a, b, c
end

local function finished(a, b, c)
  for _, bits in ipairs(FINISHING) do
    a, b, c = b, c:bitXor(b) - rotated(b, bits), a
  end
  return b
end

--- Hashes an ivec2, ivec3 or ivec4, by its size.
local HASH = {}
for size = 2, 4 do
  HASH[size] = subroutine(("uint ms_lookup#(ivec# cell)"):gsub("#", size), function(cell)
    local words, seed = values.withBase(cell, "uint"), N.uint(0xdeadbeef + size * 4 + 13)
    local a, b, c = seed + words.x, seed + words.y, size > 2 and seed + words.z or seed
    if size == 4 then
      a, b, c = mixed(a, b, c)
      a = a + words.w
    end
    return finished(a, b, c)
  end)
end

local function unit(bits)
  return N.float(bits) / 2 ^ 32
end

local function cellOf(point)
  return values.withBase(N.floor(point), "int")
end

--- So many random numbers for one cell, as a vector.
local function randomIn(cell, size, count)
  local parts = {}
  for i = 1, count do
    parts[i] = unit(HASH[size + 1](N["ivec" .. size + 1](cell, i - 1)))
  end
  return N["vec" .. count](unpack(parts))
end

local function signed(value, bits, mask)
  return N.select(bits:bitAnd(mask):equal(0), value, -value)
end

-- The low bits of a hash choose a gradient: one of the knight's moves, or an edge of the cube (Perlin 2002).
local SLOPE = {
  [2] = subroutine("float ms_mx_slope2(uint bits, vec2 within)", function(bits, within)
    local pair = N.select(bits:bitAnd(4):equal(0), within, within.yx)
    return signed(pair.x, bits, 1) + signed(pair.y * 2, bits, 2)
  end),
  [3] = subroutine("float ms_mx_slope3(uint bits, vec3 within)", function(bits, within)
    local first = N.select(bits:bitAnd(8):equal(0), within.x, within.y)
    local other = N.select(bits:bitAnd(13):equal(12), within.x, within.z)
    return signed(first, bits, 1) + signed(N.select(bits:bitAnd(12):equal(0), within.y, other), bits, 2)
  end),
}

-- These bring the noise to about -1..1.
local SCALES = { [2] = 0.6616, [3] = 0.982 }

--- Each channel of a vec3 takes its gradients from its own byte of the hash.
local function gradientNoise(type, size)
  local slope = SLOPE[size]
  local function corner(cell, offset)
    local bits = HASH[size](cell)
    local red = slope(bits, offset)
    return type == "float" and red or N.vec3(red, slope(bits:shiftRight(8), offset), slope(bits:shiftRight(16), offset))
  end
  return subroutine(("%s ms_mx_noise%d_%s(vec%d point)"):format(type, size, type, size), function(point)
    return lattice.blend(point, size, corner) * SCALES[size]
  end)
end

local function fractalNoise(type, size, noise)
  local signature = "%s ms_mx_fractal%d_%s(vec%d start, int octaves, float lacunarity, float diminish)"
  return subroutine(signature:format(type, size, type, size), function(start, octaves, lacunarity, diminish)
    local point, sum, weight = start:toVar(), N[type](0):toVar(), N.toVar(1)
    N.Loop(octaves, function()
      sum:addAssign(noise(point) * weight)
      weight:mulAssign(diminish)
      point:mulAssign(lacunarity)
    end)
    return sum
  end)
end

--- Calls `visit` with the way from the point to that of its own cell, and of each cell around it (Worley 1996).
local function eachFeature(size, point, jitter, visit)
  N.Loop(3 ^ size, function(i)
    local neighbour = (size == 2 and N.ivec2(i / 3, i % 3) or N.ivec3(i / 9, i / 3 % 3, i % 3)) - 1
    local within = (randomIn(cellOf(point) + neighbour, size, size) - 0.5) * jitter + 0.5
    visit(neighbour + within - N.fract(point))
  end)
end

local function nearestFeature(size)
  return subroutine(("vec# ms_mx_nearest#(vec# point, float jitter)"):gsub("#", size), function(point, jitter)
    local nearest = N["vec" .. size](1e3):toVar()
    eachFeature(size, point, jitter, function(way)
      nearest:assign(N.select(N.dot(way, way):lessThan(N.dot(nearest, nearest)), way, nearest))
    end)
    return nearest
  end)
end

local function threeDistances(size)
  local signature = ("vec3 ms_mx_distances#(vec# point, float jitter, int metric)"):gsub("#", size)
  return subroutine(signature, function(point, jitter, metric)
    local least = N.vec3(1e6):toVar()
    eachFeature(size, point, jitter, function(way)
      local sides = N.abs(size == 2 and N.vec3(way, 0) or way)
      local longest, sum = N.max(N.max(sides.x, sides.y), sides.z), N.dot(sides, N.vec3(1))
      local distance = N.select(metric:equal(2), sum, N.select(metric:equal(3), longest, N.dot(way, way)))
      -- Inserts it into the sorted three.
      least:assign(N.min(least, N.max(N.vec3(0, least.xy), distance)))
    end)
    return N.select(metric:equal(0), N.sqrt(least), least)
  end)
end

local NOISE, FRACTAL, NEAREST, DISTANCES = { float = {}, vec3 = {} }, { float = {}, vec3 = {} }, {}, {}
for size = 2, 3 do
  for type, noises in pairs(NOISE) do
    noises[size] = gradientNoise(type, size)
    FRACTAL[type][size] = fractalNoise(type, size, noises[size])
  end
  NEAREST[size], DISTANCES[size] = nearestFeature(size), threeDistances(size)
end

--- A vec2 or a vec3, which is uv() unless given, and its size. With `size`, it is cut or filled out with zero.
local function pointOf(value, name, size)
  local operand, own = values.operand(value == nil and N.uv() or value, name .. "'s point")
  if own.isMatrix or own.size > 3 then
    errors.raise("%s's point must be vec2 or vec3, got %s", name, own.name)
  end
  size = size or math.max(own.size, 2)
  return values.convert(operand, "vec" .. size, name .. "'s point"), size
end

local function scalar(value, default, label)
  return values.expect(value == nil and default or value, "float", label)
end

--- Noise of any type, from the two that there are. A further channel is read far away.
local function ofType(type, point, far, noise)
  if type == "vec2" then
    return N.vec2(noise("float", point), noise("float", point + far))
  end
  return type == "vec4" and N.vec4(noise("vec3", point), noise("float", point + far)) or noise(type, point)
end

local FAR = { [2] = { 19, 73 }, [3] = { 19, 73, 29 } }

for _, type in ipairs({ "float", "vec3", "vec4" }) do
  local name = "mx_noise_" .. type
  registry.define(name, {
    doc = name .. "([p, amplitude, pivot]): MaterialX's gradient noise at a vec2 or vec3, from about -1 to 1.",
    example = ("N.%s(N.uv() * 8, 0.5, 0.5)"):format(name),
  }, function(value, amplitude, pivot)
    local point, size = pointOf(value, name)
    local noise = ofType(type, point, FAR[size], function(part, at)
      return NOISE[part][size](at)
    end)
    local gain = values.operand(amplitude or 1, name .. "'s amplitude")
    return noise * gain + values.operand(pivot or 0, name .. "'s pivot")
  end)
end

local octaveKind = kinds.range(0, MAX_OCTAVES)

local function defineFractal(name, result, size)
  registry.define(name, {
    doc = ("%s([p, octaves, lacunarity, diminish, amplitude]): a sum of MaterialX's %dD noise. "):format(name, size)
      .. "Unless given, there are 3 octaves, each 2 times as fine and 0.5 times as strong.",
    example = ("N.%s(N.uv() * 4, 4)"):format(name),
  }, function(value, octaves, lacunarity, diminish, amplitude)
    if type(octaves) == "number" then
      octaveKind.check(octaves, name .. "'s octaves")
    end
    local count = N.min(N.int(scalar(octaves, 3, name .. "'s octaves")), MAX_OCTAVES)
    lacunarity, diminish = scalar(lacunarity, 2, name .. "'s lacunarity"), scalar(diminish, 0.5, name .. "'s diminish")
    local noise = ofType(result, pointOf(value, name, size), { 19, 193, 17 }, function(part, at)
      return FRACTAL[part][size](at, count, lacunarity, diminish)
    end)
    return noise * values.operand(amplitude or 1, name .. "'s amplitude")
  end)
end

for _, type in ipairs({ "float", "vec2", "vec3", "vec4" }) do
  defineFractal("mx_fractal_noise_" .. type, type, 3)
end
defineFractal("mx_fractal_noise_float_2d", "float", 2)

local cellNoise = registry.define("mx_cell_noise_float", {
  doc = "mx_cell_noise_float([p]): MaterialX's random number from 0 to 1 for each unit square or cube.",
  example = "N.mx_cell_noise_float(N.uv() * 8)",
}, function(value)
  local point, size = pointOf(value, "mx_cell_noise_float")
  return unit(HASH[size](cellOf(point)))
end)

registry.define("mx_cell_noise_vec3", {
  doc = "mx_cell_noise_vec3([p]): three of MaterialX's random numbers for each unit square or cube.",
  example = "N.mx_cell_noise_vec3(N.uv() * 8)",
}, function(value)
  local point, size = pointOf(value, "mx_cell_noise_vec3")
  return randomIn(cellOf(point), size, 3)
end)

local function defineWorley(name, size)
  registry.define(name, {
    doc = ("%s([p, jitter, style]): the distance to the nearest of MaterialX's points in %dD. "):format(name, size)
      .. "With style 1, a random number for that point.",
    example = ("N.%s(N.uv() * 8)"):format(name),
  }, function(value, jitter, style)
    local point = pointOf(value, name, size)
    local way = NEAREST[size](point, scalar(jitter, 1, name .. "'s jitter"))
    return N.select(values.whole(style or 0, name .. "'s style"):equal(1), cellNoise(point + way), N.length(way))
  end)
end

defineWorley("mx_worley_noise_float", 3)
defineWorley("mx_worley_noise_float_2d", 2)
registry.alias("mx_worley_noise_float_3d", "mx_worley_noise_float")

for type, components in pairs({ vec2 = "xy", vec3 = "xyz" }) do
  local name = "mx_worley_noise_" .. type
  registry.define(name, {
    doc = ("%s([p, jitter, metric]): the distances to the %d nearest of MaterialX's points. "):format(
      name,
      #components
    ) .. "The metrics are 0, straight; 1, its square, unless given; 2, Manhattan; and 3, Chebyshev.",
    example = ("N.%s(N.uv() * 8)"):format(name),
  }, function(value, jitter, metric)
    local point, size = pointOf(value, name)
    jitter, metric = scalar(jitter, 1, name .. "'s jitter"), values.whole(metric or 1, name .. "'s metric")
    return DISTANCES[size](point, jitter, metric)[components]
  end)
end
