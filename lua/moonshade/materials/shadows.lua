-- Looks a surface up in a light's shadow maps. All maps lie in one atlas, so that their number is data.

local N = require("moonshade.nodes.core")
local inputs = require("moonshade.nodes.inputs")
local interface = require("moonshade.nodes.interface")
local lightTable = require("moonshade.materials.light_table")
local primitives = require("moonshade.nodes.primitives")
local textures = require("moonshade.nodes.textures")

local shadows = {}

local SHADOW_ROWS, MAP_ROWS = 2, 6
-- The default filter reaches this many texels from its middle.
local LIFT = 1.5
-- A cascade fades into the next over this last share of its depth.
local SEAM = 0.2

---@type ms.Need
local ATLAS = { kind = "shadows", slot = textures.newSlot("shadows") }

-- A normal map would roughen the shadow's edge, so surfaces are moved along the geometry's normal.
local normal = primitives.late("vec3", function(builder)
  local facesCamera = builder.stage == "fragment" and builder.subject.options.flatShading
  return facesCamera and N.normalViewGeometry or N.normalViewGeometry * inputs.facing
end)

--- The side of a cube that a direction in the world passes through: +x, -x, +y, -y, +z, -z.
local function cubeSide(direction)
  local size = N.abs(direction)
  local sides = N.vec3(0, 2, 4) + N.step(direction, N.vec3(0))
  local yOrZ = N.select(size.y:greaterThanEqual(size.z), sides.y, sides.z)
  return N.select(size.x:greaterThanEqual(N.max(size.y, size.z)), sides.x, yOrZ)
end

--- Which of a shadow's maps covers a position. In a seam, the fraction is the share of the next one.
local function mapNumber(row, position, lightPosition)
  local choice = lightTable.reals(row)
  local passed = N.clamp((-position.z / choice.xyz - 1) / SEAM + 1, 0, 1)
  local side = cubeSide((position - lightPosition) * N.mat3(N.cameraViewMatrix))
  return N.mix(N.dot(passed, N.vec3(1)), side, choice.w)
end

local function transform(map, position, component)
  return N.dot(lightTable.reals(map + component), N.vec4(position, 1))
end

--- The share of a square of taps that is lit; each tap blends four comparisons.
--- Reeves, Salesin and Cook, "Rendering Antialiased Shadows with Depth Maps", 1987.
local function filter(sampler, map, point, depth, taps)
  local place, grain = lightTable.reals(map + 4), lightTable.reals(map + 5)
  local spacing, lastTexel = 2 * grain.y * grain.z / taps, 1 - grain.z / 2
  local corner, sum = point - (taps - 1) / 2 * spacing, N.float(0):toVar()
  N.Loop(taps * taps, function(tap)
    local line = N.floor((N.float(tap) + 0.5) / taps)
    local within = N.clamp(corner + N.vec2(tap - line * taps, line) * spacing, -lastTexel, lastTexel)
    local coordinates = N.vec3(place.xy + within * place.zw, depth)
    sum:addAssign(primitives.call("float", { name = "textureLod" }, { sampler, coordinates, N.float(0) }))
  end)
  return sum / (taps * taps)
end

--- Whether the faces of a material that are lit are also those in the map.
---@param options table<string, any>
---@return boolean
function shadows.castsWithLitFaces(options)
  return options.side == "double" or options.shadowSide == "double" or options.shadowSide == options.side
end

--- In texels, how far a surface is moved so that it does not shade itself. One that is in the map itself
--- must clear the whole blur. For any other, that would only let light in where a caster touches it.
local function lift(builder, radius)
  return shadows.castsWithLitFaces(builder.subject.options) and N.max(radius, 1) * LIFT or LIFT
end

--- Takes from `left` what one map shades of a position, times a weight.
local function shade(builder, left, map, position, settings, weight, light)
  local bias, intensity, taps = settings.x, settings.z, settings.w
  local grain = lightTable.reals(map + 5)
  position = position + normal * (lift(builder, grain.y) * grain.x * transform(map, position, 3))
  local w = transform(map, position, 3)
  local point = N.vec2(transform(map, position, 0), transform(map, position, 1)) / w
  local depth = transform(map, position, 2) / w * 0.5 + 0.5 + bias
  local isCovered = w:greaterThan(0):And(N.max(N.abs(point.x), N.abs(point.y)):lessThanEqual(1))
  N.If(isCovered:And(depth:lessThanEqual(grain.w)), function()
    local sampler = interface.sampler(builder, ATLAS.slot, "sampler2DShadow", true)
    local function even()
      left:subAssign((1 - filter(sampler, map, point, N.min(depth, 1), taps)) * intensity * weight)
    end
    if not builder.subject.mode.softShadows then
      return even()
    end
    N.If(light.softness:greaterThan(0), function()
      local receiver = { position = position, normal = normal, bias = bias }
      local lit = require("moonshade.materials.soft_shadows")(sampler, map, receiver, light)
      left:subAssign((1 - lit) * intensity * weight)
    end):Else(even)
  end)
end

--- How much of a light its shadow leaves, from 0 to 1. Call it inside an Fn.
---@param builder ms.Builder
---@param marks ms.Node the lamp's last row in the table of lights
---@param lightPosition ms.Node in the view
---@return ms.Node
function shadows.lightLeft(builder, marks, lightPosition)
  builder:need(ATLAS)
  local row, light = marks.y, { position = lightPosition, softness = N.intBitsToFloat(marks.w) }
  local left = N.float(1):toVar()
  N.If(row:greaterThan(0), function()
    local settings = lightTable.reals(row + 1):toVar()
    local position = (N.positionView + normal * settings.y):toVar()
    local number = mapNumber(row, position, lightPosition):toVar()
    -- One turn, or two in a seam. As a loop, the lookup is in the shader only once.
    N.Loop(2, function(turn)
      local index = N.floor(number) + turn
      local map = row + SHADOW_ROWS + N.int(index) * MAP_ROWS
      shade(builder, left, map, position, settings, 1 - N.abs(number - index), light)
      N.If(index:greaterThanEqual(number), function()
        N.Break()
      end)
    end)
  end)
  return left
end

return shadows
