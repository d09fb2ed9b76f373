-- Where a segment of a wide line lies on the screen, and the strip that is drawn around it.

local N = require("moonshade.nodes.core")
local segments = require("moonshade.nodes.segments")
local view = require("moonshade.nodes.view_block").nodes

local shape = {}

--- A vertex of a line.
---@class ms.StrokePoint
---@field clip ms.Node vec4
---@field radius ms.Node in pixels; for a width in the world, times the clip position's w

--- The part of a segment that lies in front of the camera.
---@class ms.Capsule
---@field ends ms.Node vec4: both, in pixels from the middle of the viewport
---@field radii ms.Node vec2, in pixels
---@field isSeen ms.Node bool

-- Segments are cut at this many times the viewport's size, beyond which floats would lose parts of a pixel.
local GUARD = 32
local TINY = 1e-20

local halfViewport = view.viewport.zw / 2

local function guardDistances(clip)
  return N.vec4(clip.xy, -clip.xy) + clip.w * GUARD
end

--- How much of the way from one point to another lies outside some planes, given the distances of both from them.
local function shareOutside(from, to)
  return N.max(-from, 0) / N.max(to - from, TINY)
end

local function shareCut(from, to)
  local sides = shareOutside(guardDistances(from), guardDistances(to))
  return N.max(shareOutside(from.z + from.w, to.z + to.w), sides.x, sides.y, sides.z, sides.w)
end

--- An end that is not cut has the very same numbers in both segments that it belongs to.
local function cutEnd(from, to, isInWorld)
  local share = shareCut(from.clip, to.clip)
  local clip = from.clip + (to.clip - from.clip) * share
  local radius, depth = from.radius + (to.radius - from.radius) * share, N.max(clip.w, TINY)
  return clip.xy / depth * halfViewport, isInWorld and radius / depth or radius, share
end

---@param first ms.StrokePoint
---@param second ms.StrokePoint
---@param isInWorld? boolean
---@return ms.Capsule
function shape.capsule(first, second, isInWorld)
  local start, startRadius, startShare = cutEnd(first, second, isInWorld)
  local finish, endRadius, endShare = cutEnd(second, first, isInWorld)
  return {
    ends = N.vec4(start, finish),
    radii = N.vec2(startRadius, endRadius),
    isSeen = (startShare + endShare):lessThan(1),
  }
end

--- The unit direction from a capsule's start to its end, and its length.
---@param ends ms.Node
---@return ms.Node direction
---@return ms.Node length
function shape.axis(ends)
  local span = ends.zw - ends.xy
  local length = N.length(span)
  return N.select(length:greaterThan(1e-6), span / length, N.vec2(1, 0)), length
end

--- The strip is a hexagon: half of a square that stands on its corner at each end, and a trapezium between. Its corners
--- are offset from the uncut ends in clip space, where that is linear on both sides of the camera. So the rasteriser
--- cuts it, and everything that is interpolated along it, in the right place.
---@param own ms.StrokePoint the end that this corner belongs to
---@param other ms.StrokePoint
---@param capsule ms.Capsule
---@param isInWorld? boolean
---@return ms.Node vec4
function shape.corner(own, other, capsule, isInWorld)
  local direction, length = shape.axis(capsule.ends)
  local corner, w = segments.corner, own.clip.w
  local isTip = corner:lessThan(2):Or(corner:greaterThan(5))
  local outwards = N.select(segments.isEnd, direction, -direction)
  local sideways = N.vec2(-direction.y, direction.x) * N.float(1 - corner % 2 * 2)
  local radius = own.radius
  if not isInWorld then
    local isCut = N.min(own.clip.z + w, other.clip.z + other.clip.w):lessThan(0)
    radius = N.select(isCut, N.max(radius, other.radius), radius) * w
  end
  -- A short segment's larger end may reach round its smaller one.
  local farRadius = N.select(segments.isEnd, capsule.radii.x, capsule.radii.y)
  local reach = (radius + w) * math.sqrt(2)
  reach = N.select(w:greaterThan(0), N.max(reach, ((farRadius + 1) * math.sqrt(2) - length) * w), reach)
  return N.vec4(own.clip.xy + N.select(isTip, outwards, sideways) * reach / halfViewport, own.clip.zw)
end

--- How far a pixel lies outside a capsule, whose radius may change along it; and that radius at the nearest place.
---@param pixel ms.Node vec2
---@param ends ms.Node
---@param radii ms.Node
---@return ms.Node distance
---@return ms.Node radius
function shape.distance(pixel, ends, radii)
  local direction, length = shape.axis(ends)
  local offset, growth = pixel - ends.xy, radii.y - radii.x
  local across = N.abs(offset.x * direction.y - offset.y * direction.x)
  -- The nearest circle is further towards the larger end, by the tangent of the cone's half angle.
  local lean = (across + 1e-6) * growth * N.inversesqrt(N.max(length * length - growth * growth, TINY))
  local share = N.saturate((N.dot(offset, direction) + lean) / N.max(length, TINY))
  local first, last = N.vec3(ends.xy, radii.x), N.vec3(ends.zw, radii.y)
  local circle = N.select(share:lessThan(1), first + (last - first) * share, last)
  return N.distance(pixel, circle.xy) - circle.z, circle.z
end

return shape
