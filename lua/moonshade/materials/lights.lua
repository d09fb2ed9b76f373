-- The scene's lights, as a shading model sees them. They are data, so that no change to them needs a new program.

local N = require("moonshade.nodes.core")
local lightList = require("moonshade.nodes.light_list")
local lightTable = require("moonshade.materials.light_table")
local primitives = require("moonshade.nodes.primitives")
local view = require("moonshade.nodes.view_block").nodes
local C = require("moonshade.native").C

local lights = {}

local HEADER = { "red", "green", "blue", "skyAxis", "skySwing", "tiles", "slices", "lastCell", "cellStride" }
local LAMP_ROWS, INDEX_MASK = 3, C.MS_MAX_LIGHTS - 1
local ONE_BITS, OCTAVE_BITS = 0x3F800000, 2 ^ 23

---@type ms.Need
local LIGHTS = { kind = "lights" }

--- The rows of runtime/light/set.h's light_header.
---@type table<string, ms.Node>
local header = {}
for i, name in ipairs(HEADER) do
  header[name] = lightTable.reals(N.int(i - 1))
end

--- The row of the list of lights that reach this pixel's cell of the view.
local function cellRow()
  local position, tiles, slices = N.positionView, header.tiles, header.slices
  local tile = position.xy / N.mix(-position.z, 1, view.isOrthographic) * tiles.xy + tiles.zw
  local logarithm = N.floatBitsToInt(slices.z - position.z)
  local cell = N.clamp(N.vec3(tile, N.float(logarithm) * slices.x + slices.y), 0, header.lastCell.xyz)
  return N.int(N.dot(N.floor(cell), header.cellStride.xyz) + header.cellStride.w)
end

-- A vertex may lie outside the view, so it goes through all the lights.
local list = lightTable.integers(primitives.late("int", function(builder)
  return builder.stage == "vertex" and N.int(header.cellStride.w) - 1 or cellRow()
end))

--- x ^ exponent, at most 100, to about 4 parts in 10,000. A float's bits are its logarithm but for a small bulge in
--- each octave, and here a fitted polynomial takes that out. llvmpipe's own pow costs as much as a whole highlight.
local function boundedPower(x, exponent)
  local octaves = N.float(N.floatBitsToInt(x) - ONE_BITS) * (1 / OCTAVE_BITS)
  local part = N.fract(octaves)
  local logarithm = octaves + (part - part * part) * (0.43877 + part * (-0.23924 + part * 0.08230))
  octaves = N.clamp(logarithm * exponent, -126, math.log(100, 2))
  part = N.fract(octaves)
  octaves = octaves - (part - part * part) * (0.30411 + part * 0.07924)
  return N.intBitsToFloat(N.int(octaves * OCTAVE_BITS) + ONE_BITS)
end

--- Lagarde and de Rousiers, "Moving Frostbite to Physically Based Rendering", 2014, equation 26.
local function distanceFalloff(squaredDistance, exponent, inverseSquaredRange)
  local window = N.max(1 - N.pow2(squaredDistance * inverseSquaredRange), 0)
  return boundedPower(squaredDistance, exponent) * N.pow2(window)
end

local function coneFalloff(direction, cone)
  local inside = N.saturate(N.dot(direction, cone.xyz) + cone.w)
  return inside * inside * (3 - 2 * inside)
end

--- Asked here, so that light_filters.lua is loaded only for a context that needs it.
local function isFiltered(builder)
  local context = builder.environment.values
  for key in pairs(context) do
    if type(key) == "table" and key.light then
      return true
    end
  end
  return context.getShadow
end

--- The first row of an entry's lamp, and its place.
local function lampOf(entry)
  local words = lightTable.integers(entry)
  local index = words.w:bitAnd(INDEX_MASK)
  return index * LAMP_ROWS + #HEADER, N.intBitsToFloat(N.ivec4(words.xyz, words.w - index))
end

local function broadLights()
  return require("moonshade.materials.broad_lights")
end

--- The rows at which the lists of ambient lights, probes and area lights start, and at which the last ends.
local broadLists = lightTable.integers(N.int(header.skyAxis.w))

--- The light of one entry of a list.
local function sample(builder, entry, readsShadow)
  local row, place = lampOf(entry)
  local emission, cone, marks = lightTable.reals(row), lightTable.reals(row + 1), lightTable.integers(row + 2)
  local toLight, color = place.xyz - N.positionView, emission.rgb
  local squaredDistance = N.max(N.dot(toLight, toLight), 1e-12)
  local direction = toLight * N.inversesqrt(squaredDistance)
  if readsShadow then
    color = color * require("moonshade.materials.shadows").lightLeft(builder, marks, place.xyz)
  end
  if builder.subject.mode.spotMaps then
    color = color * require("moonshade.materials.light_textures").projected(builder, marks.z, direction, cone)
  end
  color = lightList.chosen(builder, marks.x, color)
  if isFiltered(builder) then
    color = require("moonshade.materials.light_filters").apply(builder, marks.x, color)
  end
  local falloff = distanceFalloff(squaredDistance, emission.w, place.w) * coneFalloff(direction, cone)
  return { direction = direction, color = color * falloff }
end

--- Emits the loops over the directional, point, spot and area lights, and calls `visit` in each. Call it inside an Fn.
--- `direction` is a unit vector in the view, towards the light. `color` has its falloff and shadow in it.
---@param builder ms.Builder
---@param visit fun(light: ms.LightSample)
---@param normal? ms.Node of a surface, whose horizon cuts area lights
function lights.each(builder, visit, normal)
  builder:need(LIGHTS)
  local function loop(from, below, readsShadow)
    N.Loop(from, below, function(entry)
      visit(sample(builder, entry, readsShadow))
      -- llvmpipe leaves a loop only at its foot, so the test at its head alone would cost one more whole turn.
      N.If((entry + 1):greaterThanEqual(below), function()
        N.Break()
      end)
    end)
  end
  local receives = builder.subject.traits.receiveShadow
  -- A branch that is not taken still costs on llvmpipe, so lights with no shadow get a loop of their own.
  -- A script's getShadow must run once for each light, and so has a single one.
  if receives and not builder.environment.values.getShadow then
    loop(list.x, list.y, true)
    loop(list.y, list.z, false)
  else
    loop(list.x, list.z, receives)
  end
  if builder.subject.mode.areaLights then
    broadLights().eachArea(builder, broadLists, visit, normal)
  end
end

--- How much the shadows of all lights together leave, from 0 to 1. Call it inside an Fn.
---@param builder ms.Builder
---@return ms.Node
function lights.unshadowed(builder)
  builder:need(LIGHTS)
  local left = N.float(1):toVar()
  N.Loop(list.x, list.y, function(entry)
    local row, place = lampOf(entry)
    local marks = lightTable.integers(row + 2)
    local shade = 1 - require("moonshade.materials.shadows").lightLeft(builder, marks, place.xyz)
    local cone = coneFalloff(N.normalize(place.xyz - N.positionView), lightTable.reals(row + 1))
    left:mulAssign(1 - lightList.chosen(builder, marks.x, shade * cone))
  end)
  return left
end

--- The irradiance of the ambient and hemisphere lights.
---@param builder ms.Builder
---@param normal ms.Node a unit vector in the view
---@return ms.Node
function lights.ambient(builder, normal)
  builder:need(LIGHTS)
  if builder.subject.options.lightsNode then
    return broadLights().ambient(builder, broadLists, normal)
  end
  local weights = N.vec4(normal, 1)
  return N.vec3(N.dot(header.red, weights), N.dot(header.green, weights), N.dot(header.blue, weights))
end

--- The irradiance of the ambient and hemisphere lights, and of the probes.
---@param builder ms.Builder
---@param normal ms.Node a unit vector in the view
---@return ms.Node
function lights.irradiance(builder, normal)
  local ambient = lights.ambient(builder, normal)
  return builder.subject.mode.lightProbes and ambient + broadLights().probes(builder, broadLists, normal) or ambient
end

--- The radiance of the ambient and hemisphere lights from a direction, as blurred by a roughness. For pixels only.
--- The hemisphere with the most contrast has a horizon, at least a pixel wide; the others are smooth.
---@param builder ms.Builder
---@param direction ms.Node a unit vector in the view
---@param roughness ms.Node
---@return ms.Node
function lights.radiance(builder, direction, roughness)
  if builder.subject.options.lightsNode then
    return lights.ambient(builder, direction) / math.pi
  end
  local height, alpha = N.dot(direction, header.skyAxis.xyz), N.pow2(roughness)
  local lobe = N.pow2(2 * alpha / (alpha + 1)) * N.max(1 - height * height, 0)
  local halfPixel = N.length(N.vec2(N.dFdx(height), N.dFdy(height))) / 2
  local spread = N.sqrt(N.pow2(height + halfPixel) + lobe) + N.sqrt(N.pow2(height - halfPixel) + lobe)
  local side = N.clamp(2 * height / N.max(spread, 2e-4), -1, 1)
  return (lights.ambient(builder, direction) + header.skySwing.rgb * (side - height)) / math.pi
end

return lights
