-- A shadow that is sharp where its caster is near (Fernando 2005, "Percentage-Closer Soft Shadows"). The atlas only
-- answers comparisons, so the casters' median distance is found by halving. Taps lie in the receiver's plane, which
-- therefore does not shade itself.

local N = require("moonshade.nodes.core")
local lightTable = require("moonshade.materials.light_table")
local primitives = require("moonshade.nodes.primitives")

local SEARCH_TAPS, HALVINGS, FILTER_TAPS = 16, 6, 48
local GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
-- The widest blur's radius, in clip space. runtime/light/map.c leaves room for it.
local WIDEST = 1 / 8

--- The share of the light that one map leaves. Call it inside an Fn.
---@param sampler ms.Node
---@param map ms.Node its first row in the table of lights
---@param receiver { position: ms.Node, normal: ms.Node, bias: ms.Node }
---@param light { position: ms.Node, softness: ms.Node }
---@return ms.Node
return function(sampler, map, receiver, light)
  local place, grain = lightTable.reals(map + 4), lightTable.reals(map + 5)
  local function toClip(vector, w)
    local function component(row)
      return N.dot(lightTable.reals(map + row), N.vec4(vector, w))
    end
    return N.vec4(component(0), component(1), component(2), component(3)):toVar()
  end
  local toLight, normal = light.position - receiver.position, receiver.normal
  local direction = N.normalize(toLight)
  local function inPlane(offset)
    return toClip(offset - direction * (N.dot(offset, normal) / N.max(N.dot(direction, normal), 0.1)), 0)
  end
  local across =
    N.normalize(N.cross(direction, N.select(N.abs(direction.x):lessThan(0.7), N.vec3(1, 0, 0), N.vec3(0, 1, 0))))
  local center, rising = toClip(receiver.position, 1), toClip(direction, 0)
  local right, up = inPlane(across), inPlane(N.cross(direction, across))

  --- The shaded share of a disc. With a `crowding` of 0.5 its taps are even, and with more they favour the middle.
  local function shaded(taps, radius, height, crowding)
    local sum = N.float(0):toVar()
    N.Loop(taps, function(tap)
      local angle, reach = N.float(tap) * GOLDEN_ANGLE, ((N.float(tap) + 0.5) / taps) ^ crowding * radius
      local clip = center + rising * height + (right * N.cos(angle) + up * N.sin(angle)) * reach
      local point, lastTexel = clip.xyz / N.max(clip.w, 1e-9), 1 - grain.z / 2
      local depth = N.min(point.z * 0.5 + 0.5 + receiver.bias, 1)
      local coordinates = N.vec3(place.xy + N.clamp(point.xy, -lastTexel, lastTexel) * place.zw, depth)
      sum:addAssign(1 - primitives.call("float", { name = "textureLod" }, { sampler, coordinates, N.float(0) }))
    end)
    return sum / taps
  end

  local texel, spread = grain.x * center.w, light.softness / 2
  local widest = N.min(texel / grain.z * WIDEST, N.length(toLight) * spread):toVar()
  local blocked, radius = shaded(SEARCH_TAPS, widest, 0, 1):toVar(), (texel * grain.y):toVar()
  N.If(blocked:greaterThan(0), function()
    -- The root of the radius over the widest, so that steps are finest at contact.
    local root, step = N.float(0.5):toVar(), N.float(0.25):toVar()
    N.Loop(HALVINGS, function()
      local beyond = shaded(SEARCH_TAPS, widest, root * root * widest / spread, 1)
      root:addAssign(N.select(beyond:greaterThan(blocked / 2), step, -step))
      step:mulAssign(0.5)
    end)
    radius:assign(N.max(radius, root * root * widest))
  end)
  return 1 - shaded(FILTER_TAPS, radius, 0, 0.5)
end
