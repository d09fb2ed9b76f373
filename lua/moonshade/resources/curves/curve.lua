-- What all curves have. One sort differs from another in `_at(t)`, which gives x, y and z for t from 0 to 1.

local class = require("moonshade.base.class")
local kinds = require("moonshade.base.kinds")
local quaternion = require("moonshade.base.quaternion")
local vector = require("moonshade.base.vector")

local Curve = {}

---@class ms.Curve
---@field _lengths? number[] from the start, at even steps of t
---@field [string] any

local vec3 = vector.vec3
local DIVISIONS = kinds.integer(1, 8000000)

Curve.divisionsKind = DIVISIONS

--- To be called when a curve's course changes.
---@param self ms.Curve
function Curve.changed(self)
  self._lengths = nil
end

local function fraction(value, label)
  return math.max(0, math.min(1, kinds.number.check(value, label)))
end

local function lengthsOf(self)
  if not self._lengths then
    local steps, lengths, last = math.max(200, 8 * self:_spans()), { 0 }, vec3(self:_at(0))
    for i = 1, steps do
      local point = vec3(self:_at(i / steps))
      lengths[i + 1], last = lengths[i] + (point - last):length(), point
    end
    self._lengths = lengths
  end
  return self._lengths
end

--- Which step of a rising list holds a value, and how far through that step it is.
---@param sums number[]
---@param value number
---@return integer, number
function Curve.locate(sums, value)
  local low, high = 1, #sums
  while high - low > 1 do
    local middle = math.floor((low + high) / 2)
    if sums[middle] <= value then
      low = middle
    else
      high = middle
    end
  end
  return low, sums[high] > sums[low] and (value - sums[low]) / (sums[high] - sums[low]) or 0
end

--- The t at a fraction of the length.
local function along(self, u)
  local lengths = lengthsOf(self)
  local step, part = Curve.locate(lengths, u * lengths[#lengths])
  return (step - 1 + part) / (#lengths - 1)
end

local function tangent(self, t)
  local reach = 0.01 / math.max(100, self:_spans())
  return (vec3(self:_at(math.min(t + reach, 1))) - vec3(self:_at(math.max(t - reach, 0)))):normalize()
end

--- A path gives two components.
---@return any
local function public(self, x, y, z)
  return self.isPath and vector.vec2(x, y) or vec3(x, y, z)
end

local methods = {}

function methods._spans()
  return 1
end

--- The point at t, from 0 to 1.
---@param t number
---@return ms.Vec3
function methods.getPoint(self, t)
  return public(self, self:_at(fraction(t, "getPoint's t")))
end

--- The point at a fraction of its length.
---@param u number
---@return ms.Vec3
function methods.getPointAt(self, u)
  return public(self, self:_at(along(self, fraction(u, "getPointAt's fraction"))))
end

--- Its direction at t, from 0 to 1.
---@param t number
---@return ms.Vec3
function methods.getTangent(self, t)
  return public(self, tangent(self, fraction(t, "getTangent's t")):unpack())
end

--- Its direction at a fraction of its length.
---@param u number
---@return ms.Vec3
function methods.getTangentAt(self, u)
  return public(self, tangent(self, along(self, fraction(u, "getTangentAt's fraction"))):unpack())
end

--- How long it is.
---@return number
function methods.getLength(self)
  local lengths = lengthsOf(self)
  return lengths[#lengths]
end

local function sample(self, divisions, pointAt)
  local points = {}
  for i = 0, DIVISIONS.check(divisions, "the number of divisions") do
    points[i + 1] = pointAt(self, i / divisions)
  end
  return points
end

--- One point more than `divisions`, at even steps of t.
---@param divisions? integer 5 by default
---@return ms.Vec3[]
function methods.getPoints(self, divisions)
  return sample(self, divisions or 5, methods.getPoint)
end

--- One point more than `divisions`, evenly far apart.
---@param divisions? integer 5 by default
---@return ms.Vec3[]
function methods.getSpacedPoints(self, divisions)
  return sample(self, divisions or 5, methods.getPointAt)
end

--- Across the tangent, away from the axis that it follows least.
local function firstNormal(direction)
  local axis, least = vec3(0), 1
  for i = 2, 3 do
    least = math.abs(direction[i]) <= math.abs(direction[least]) and i or least
  end
  axis[least] = 1
  return direction:cross(direction:cross(axis)):normalize()
end

--- Evenly spaced cross-sections that twist as little as they can. Those of a closed curve share out the twist that
--- makes the ends meet. Hanson and Ma, "Parallel Transport Approach to Curve Framing", 1995.
---@param self ms.Curve
---@param segments integer
---@param isClosed? boolean
---@return { point: ms.Vec3, tangent: ms.Vec3, normal: ms.Vec3, binormal: ms.Vec3 }[]
function Curve.frames(self, segments, isClosed)
  local frames, quat = {}, quaternion.quat
  for i = 0, segments do
    local t, last = along(self, i / segments), frames[i]
    local direction = tangent(self, t)
    if direction:lengthSq() == 0 then
      direction = last and last.tangent or vec3(0, 0, 1)
    end
    local normal = last and quat.fromDirections(last.tangent, direction) * last.normal or firstNormal(direction)
    frames[i + 1] = { point = vec3(self:_at(t)), tangent = direction, normal = normal }
  end
  local first, last = frames[1], frames[segments + 1]
  local twist = math.atan2(first.tangent:dot(last.normal:cross(first.normal)), first.normal:dot(last.normal))
  for i, frame in ipairs(frames) do
    if isClosed then
      frame.normal = quat.fromAxisAngle(frame.tangent, twist * (i - 1) / segments) * frame.normal
    end
    frame.binormal = frame.tangent:cross(frame.normal)
  end
  return frames
end

--- One coordinate of a Bézier curve with three control points, or four.
---@return number
function Curve.bezier(t, a, b, c, d)
  local s = 1 - t
  if d then
    return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d)
  end
  return s * s * a + 2 * s * t * b + t * t * c
end

--- A list of points, which reads as a copy.
---@param size 2|3
---@return ms.Kind
function Curve.pointsKind(size)
  local kind = kinds.list(vector.kind(size))
  function kind.copy(points)
    return kind.check(points, "points")
  end
  return kind
end

Curve.Class = class.define("Curve", { methods = methods })
Curve.kind = kinds.instance(Curve.Class)

--- Declares a sort of curve, and returns its constructor and its class.
---@param name string
---@param definition { parent?: ms.Class, fields?: table<string, ms.Field>, methods?: table }
---@return fun(fields?: table): any
---@return ms.Class
function Curve.define(name, definition)
  definition.parent = definition.parent or Curve.Class
  local Class = class.define(name, definition)
  return function(fields)
    return class.assign(class.new(Class, {}), class.arguments(name, fields))
  end, Class
end

return Curve
