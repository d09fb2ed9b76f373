-- Turns a panorama or cube map into a cube whose levels hold its light averaged over ever rougher GGX lobes: the first
-- sum of Karis, "Real Shading in Unreal Engine 4" (2013).

local N = require("moonshade.nodes.core")
local Texture = require("moonshade.resources.texture")
local cubeFaces = require("moonshade.render.cube_faces")
local formats = require("moonshade.resources.formats")
local maps = require("moonshade.nodes.environment_maps")
local stock = require("moonshade.resources.stock")
local textureTypes = require("moonshade.resources.texture_types")
local textures = require("moonshade.nodes.textures")
local uniforms = require("moonshade.nodes.uniforms")
local view = require("moonshade.nodes.view_block").nodes
local C = require("moonshade.native").C

local prefilter = {}

-- Sides of a face. The last level has to be large enough to hold diffuse light.
local SMALLEST, LARGEST, LAST_SIDE = 256, 1024, 8
-- For a texture that is known to have no small, bright lamps.
local SMALLEST_IF_SOFT, SAMPLE_SHARE_IF_SOFT = 128, 0.25
-- Leaves floats room for the weighted sum of a lobe's samples.
local BRIGHTEST = 1e30
local MAX_SAMPLES = 1024
-- Samples overlap a little, which hides the pattern that they lie in.
local LEVEL_BIAS = 0.5
-- How far a Gaussian is sampled, in standard deviations, and the variance that the samples' own texels then add, times
-- their count: a filtered texel's is a quarter of its area.
local BELL_REACH = 4
local SAMPLE_VARIANCE = math.pi * BELL_REACH ^ 2 * 4 ^ LEVEL_BIAS / 4
local GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))

local function finite(color)
  return N.vec4(N.clamp(N.select(color:equal(color), color, N.vec3(0)), 0, N.min(view.brightest, BRIGHTEST)), 1)
end

--- Four samples in a texel, so that a small sun keeps its energy.
local function averageOverTexel(sample)
  local point = cubeFaces.point
  local across, up = N.dFdx(point), N.dFdy(point)
  return N.Fn(function()
    local sum = N.vec3(0):toVar()
    N.Loop(4, function(i)
      local corner = N.vec2(i:bitAnd(1), i:shiftRight(1)) * 0.5 - 0.25
      sum:addAssign(sample(N.normalize(point + across * corner.x + up * corner.y)))
    end)
    return sum / 4
  end)()
end

local copiers = {}

local function newCopier(isCube)
  local black, level = stock.texture("black", isCube and textureTypes.cube or nil), N.uniform(0)
  local source = (isCube and N.cubeTexture or N.texture)(black):level(level)
  local color = isCube and source:sample(cubeFaces.point).rgb
    or averageOverTexel(function(direction)
      return source:sample(N.equirectUV(direction)).rgb
    end)
  return {
    list = cubeFaces.newList(finite(color), "an environment's copy"),
    source = source,
    level = level,
    stock = black,
  }
end

--- A cube has the range of what it is made from.
local function fit(cube, source, side, levels)
  local format = formats[source._format].largest == math.huge and "rgba32f" or "rgba16f"
  if cube._width ~= side or cube._format ~= format then
    Texture.allocate(cube, side, side, format, levels)
  end
end

local function naturalSideOf(texture)
  return texture.isCubeTexture and texture._width or texture._width / 4
end

--- The side of the cube that a texture is copied into.
---@param texture ms.Texture
---@return integer
function prefilter.sideFor(texture)
  local smallest = texture._isSoft and SMALLEST_IF_SOFT or SMALLEST
  return math.min(math.max(2 ^ math.floor(math.log(naturalSideOf(texture), 2) + 1e-9), smallest), LARGEST)
end

--- Draws a panorama or a script's cube map into a cube with plain mipmaps.
---@param frame ms.Frame
---@param texture ms.Texture
---@param cube ms.Texture
function prefilter.copy(frame, texture, cube)
  local isCube, naturalSide, side = texture.isCubeTexture or false, naturalSideOf(texture), prefilter.sideFor(texture)
  local copier = copiers[isCube]
  fit(cube, texture, side, 0)
  cube._isSoft = texture._isSoft
  copier.source.value, copier.level.value = texture, math.max(math.log(naturalSide / side, 2) - (isCube and 0 or 1), 0)
  cubeFaces.draw(frame, copier.list, cube, 0)
  copier.source.value = copier.stock
  C.ms_texture_touch(cube._handle)
end

--- The i-th of a kernel's samples, on a spiral about +z: a direction whose length is its weight, and the mip level
--- whose texels are as large as its solid angle (Krivanek and Colbert, "Real-time Shading with Filtered Importance
--- Sampling", 2008).
local function spiralSample(i, cosine, weight, solidAngle, side)
  local sine, turn = math.sqrt(1 - cosine * cosine) * weight, i * GOLDEN_ANGLE
  local level = 0.5 * math.log(solidAngle * 6 * side * side / (4 * math.pi), 2) + LEVEL_BIAS
  return { sine * math.cos(turn), sine * math.sin(turn), cosine * weight, math.max(level, 0) }
end

--- A GGX lobe seen head on, whose height is 1 / spread^2. The samples' density is 1 / spread^1.5, and their weights
--- make up the rest: drawn by the lobe itself, too few would fall in its tail, and a sun would show their pattern.
local function lobe(roughness, count, side)
  local alphaSquared, samples = math.min(roughness ^ 4, 0.9999), {}
  local atCentre, atHorizon = alphaSquared ^ -0.5, ((1 + alphaSquared) / 2) ^ -0.5
  local step = (atCentre - atHorizon) / count
  for i = 1, count do
    local spread = (atCentre - step * (i - 0.5)) ^ -2
    local cosine = 1 - 2 * (spread - alphaSquared) / (1 - alphaSquared)
    local solidAngle = 8 * math.pi * spread ^ 1.5 * step / (1 - alphaSquared)
    samples[i] = spiralSample(i, cosine, cosine / math.sqrt(spread), solidAngle, side)
  end
  return samples
end

--- A Gaussian of the angle. Its samples are evenly spread, since a sun shows far out in its tail.
local function bell(wantedSigma, count, side)
  local sigma = wantedSigma / math.sqrt(1 + SAMPLE_VARIANCE / count)
  local height, samples = 1 - math.cos(math.min(BELL_REACH * sigma, math.pi)), {}
  for i = 1, count do
    local cosine = 1 - height * (i - 0.5) / count
    local weight = math.exp(-0.5 * (math.acos(cosine) / sigma) ^ 2)
    samples[i] = spiralSample(i, cosine, weight, 2 * math.pi * height / count, side)
  end
  return samples
end

local STRAIGHT_AHEAD = { { 0, 0, 1, 0 } }

-- Large levels have narrow lobes, which few samples cover.
local SAMPLES_BY_SIDE = { [512] = 16, [256] = 24, [128] = 48, [64] = 128, [32] = 384, [16] = 1024, [8] = 1024 }

local function samplesFor(level, lastLevel, source)
  if level == 0 then
    return STRAIGHT_AHEAD
  end
  local side = source._width
  local count = SAMPLES_BY_SIDE[side / 2 ^ level] * (source._isSoft and SAMPLE_SHARE_IF_SOFT or 1)
  return lobe(maps.roughnessAt(level / lastLevel), count, side)
end

local convolver

local function newConvolver()
  local blank = {}
  for i = 1, MAX_SAMPLES do
    blank[i] = STRAIGHT_AHEAD[1]
  end
  local self = { slot = textures.newSlot(), samples = N.uniformArray(blank, "vec4"), count = uniforms.new(1, "int") }
  local sampler, normal = maps.sampler(self.slot), N.normalize(cubeFaces.point)
  local tangent = N.normalize(N.vec3(normal.z, 0, -normal.x)) -- no texel's centre is on a pole
  local frame = N.mat3(tangent, N.cross(normal, tangent), normal)
  local average = N.Fn(function()
    local sum = N.vec4(0):toVar()
    N.Loop(self.count, function(i)
      local sample = self.samples:element(i)
      sum:addAssign(N.vec4(maps.sample(sampler, frame * sample.xyz, sample.w), 1) * N.length(sample.xyz))
    end)
    return N.vec4(N.min(sum.rgb / sum.a, view.brightest), 1)
  end)
  self.list = cubeFaces.newList(average(), "an environment's prefilter")
  return self
end

--- Builds the program that copies this texture, or with none the one that averages. It comes before the others.
---@param frame ms.Frame
---@param job ms.Job
---@param copied ms.Texture|false
function prefilter.build(frame, job, copied)
  local isCube = copied and copied.isCubeTexture or false
  if copied then
    copiers[isCube] = copiers[isCube] or newCopier(isCube)
  else
    convolver = convolver or newConvolver()
  end
  local list = (copied and copiers[isCube] or convolver).list
  list:prepare(frame)
  list:provideNeeds(frame, job)
end

local function drawAverage(frame, source, samples, cube, level)
  convolver.samples.value, convolver.count.value = samples, #samples
  textures.fill(convolver.slot, source)
  cubeFaces.draw(frame, convolver.list, cube, level)
  textures.fill(convolver.slot, nil)
end

--- Fills each level of `cube` with `source` averaged over that level's lobe.
---@param frame ms.Frame
---@param source ms.Texture from `copy`
---@param cube ms.Texture
function prefilter.convolve(frame, source, cube)
  local side = source._width
  local lastLevel = math.floor(math.log(side / LAST_SIDE, 2) + 0.5)
  fit(cube, source, side, lastLevel + 1)
  for level = 0, lastLevel do
    drawAverage(frame, source, samplesFor(level, lastLevel, source), cube, level)
  end
end

--- Fills `cube` with `source` blurred. Each ninth of blurriness doubles the blur, from 1/64 of a radian.
---@param frame ms.Frame
---@param source ms.Texture from `copy`
---@param cube ms.Texture
---@param blurriness number from 0 to 1
function prefilter.blur(frame, source, cube, blurriness)
  local ninths = blurriness * 9
  local sigma = math.max(ninths < 1 and ninths or 2 ^ (ninths - 1), 0.01) / 64
  local side = math.min(math.max(2 ^ math.floor(math.log(8 / sigma, 2)), 32), SMALLEST)
  fit(cube, source, side, 1)
  -- Filtering between the result's texels adds a blur of its own.
  local drawnSigma = math.sqrt(math.max(sigma ^ 2 - (2 / side) ^ 2 / 6, sigma ^ 2 / 4))
  drawAverage(frame, source, bell(drawnSigma, math.min(2 ^ 21 / side ^ 2, MAX_SAMPLES), source._width), cube, 0)
end

return prefilter
