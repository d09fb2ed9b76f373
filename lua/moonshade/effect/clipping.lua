-- Drops the pixels that clipping planes cut away. The planes and their number are data.

local N = require("moonshade.nodes.core")
local interface = require("moonshade.nodes.interface")
local layout = require("moonshade.effect.layout")
local objectData = require("moonshade.nodes.object_data")
local primitives = require("moonshade.nodes.primitives")
local view = require("moonshade.nodes.view_block").nodes

local clipping = {}

-- A hierarchy's depth is no bound on a shader's loop; scene/clipping_group.lua states this one.
local MAX_NESTED_GROUPS = 64

-- From the view, since a sprite has its shape only there.
local point = N.cameraWorldMatrix * N.vec4(N.positionView, 1)

--- The least and the greatest distance from a list's planes, on the side that is kept. Far apart, if it has none.
local distances = N.Fn(function(address)
  local range = N.vec2(1e30, -1e30):toVar("range")
  N.Loop(objectData.integers(address).x, function(i)
    local distance = N.dot(objectData.row(address + 1 + i), point)
    range:assign(N.vec2(N.min(range.x, distance), N.max(range.y, distance)))
  end)
  return range
end)

local ownPlanes = primitives.late("int", function(builder)
  return interface.value(builder, layout.PLANES, "int")
end)

--- Any one plane of a union cuts, but the planes of all the intersections must agree.
local clip = N.Fn(function(subject)
  local options, isShadow = subject.options, subject.mode.depthOnly
  local union, intersection = N.float(0):toVar("nearestCut"), N.float(-1e30):toVar("farthestCut")
  local function include(address, isIntersection)
    local range = distances(address)
    union:assign(N.select(isIntersection, union, N.min(union, range.x)))
    intersection:assign(N.select(isIntersection, N.max(intersection, range.y), intersection))
  end

  if subject.mode.clips then
    include(view.clippingPlanes, false)
  end
  if options.clippingPlanes and (options.clipShadows or not isShadow) then
    include(ownPlanes, options.clipIntersection or false)
  end
  if subject.traits.clipped then
    local address = primitives.varying(objectData.clipping, "clipping"):toVar("group")
    N.Loop(MAX_NESTED_GROUPS, function()
      local group = objectData.integers(address) -- its planes, clipIntersection, clipShadows, and the next group
      N.If(not isShadow or group.z:notEqual(0), function()
        include(group.x, group.y:notEqual(0))
      end)
      address:assign(group.w)
      N.If(address:lessThan(0), N.Break)
    end)
  end
  N.Discard(union:lessThan(0):Or(intersection:lessThan(0):And(intersection:greaterThan(-1e29))))
end)

---@param builder ms.Builder
function clipping.apply(builder)
  builder:lower(clip(builder.subject))
end

return clipping
