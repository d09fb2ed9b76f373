-- ms.Path, which is drawn in the plane as with a pen, and ms.Shape, which is the inside of one less its holes.

local Curve = require("moonshade.resources.curves.curve")
local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local outlines = require("moonshade.resources.outlines")
local vector = require("moonshade.base.vector")

local Path = {}

---@class ms.Path: ms.Curve

--- One stroke of the pen.
---@class ms.Stroke
---@field at fun(t: number): number, number
---@field detail integer it is cut into this many times the divisions; a straight one has 0

local TURN, MAX_POINTS = 2 * math.pi, 8000000
local POINTS, NONE = Curve.pointsKind(2), {}

local function numbers(method, names, ...)
  local i = 0
  for name in names:gmatch("%S+") do
    i = i + 1
    kinds.number.check(select(i, ...) or nil, ("%s's %s"):format(method, name))
  end
end

local function add(self, detail, at)
  self._strokes = self._strokes or {}
  table.insert(self._strokes, { at = at, detail = detail })
  self._x, self._y = at(1)
  self._sums = nil
  Curve.changed(self)
  return self
end

local function pen(self)
  return self._x or 0, self._y or 0
end

local function line(self, x, y)
  local x0, y0 = pen(self)
  return add(self, 0, function(t)
    return x0 * (1 - t) + x * t, y0 * (1 - t) + y * t
  end)
end

local function bezier(self, x1, y1, x2, y2, x3, y3)
  local x0, y0 = pen(self)
  return add(self, 1, function(t)
    return Curve.bezier(t, x0, x1, x2, x3), Curve.bezier(t, y0, y1, y2, y3)
  end)
end

local methods = {}

--- Puts the pen at a point. A path is one line, so an outline in several parts takes a list of shapes.
---@param x number
---@param y number
---@return ms.Path
function methods.moveTo(self, x, y)
  numbers("moveTo", "x y", x, y)
  self._x, self._y = x, y
  return self
end

--- Draws a straight line.
---@param x number
---@param y number
---@return ms.Path
function methods.lineTo(self, x, y)
  numbers("lineTo", "x y", x, y)
  return line(self, x, y)
end

--- Draws a curve to x, y with one control point.
---@param x1 number
---@param y1 number
---@param x number
---@param y number
---@return ms.Path
function methods.quadraticCurveTo(self, x1, y1, x, y)
  numbers("quadraticCurveTo", "x1 y1 x y", x1, y1, x, y)
  return bezier(self, x1, y1, x, y)
end

--- Draws a curve to x, y with two control points.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param x number
---@param y number
---@return ms.Path
function methods.bezierCurveTo(self, x1, y1, x2, y2, x, y)
  numbers("bezierCurveTo", "x1 y1 x2 y2 x y", x1, y1, x2, y2, x, y)
  return bezier(self, x1, y1, x2, y2, x, y)
end

--- Angles that are whole turns apart give the whole ellipse.
local function sweepOf(from, to, isClockwise)
  local sweep = (isClockwise and from - to or to - from) % TURN
  if sweep < 1e-12 and math.abs(to - from) > 1e-12 then
    sweep = TURN
  end
  return isClockwise and -sweep or sweep
end

--- Draws part of an ellipse about x, y, after a line to its start. Angles are in radians from +x.
---@param x number
---@param y number
---@param xRadius number
---@param yRadius number
---@param from? number 0 by default
---@param to? number a whole turn by default
---@param clockwise? boolean
---@param rotation? number of the ellipse's axes
---@return ms.Path
function methods.absellipse(self, x, y, xRadius, yRadius, from, to, clockwise, rotation)
  from, to, rotation = from or 0, to or TURN, rotation or 0
  numbers("an arc", "x y radius radius start end rotation", x, y, xRadius, yRadius, from, to, rotation)
  local sweep = sweepOf(from, to, kinds.boolean.check(clockwise or false, "an arc's clockwise"))
  local sine, cosine = math.sin(rotation), math.cos(rotation)
  local function at(t)
    local angle = from + (t == 1 and math.abs(sweep) == TURN and 0 or sweep * t)
    local u, v = xRadius * math.cos(angle), yRadius * math.sin(angle)
    return x + u * cosine - v * sine, y + u * sine + v * cosine
  end
  if self._strokes then
    line(self, at(0))
  end
  return add(self, 2, at)
end

--- Draws part of a circle about x, y, after a line to its start. Angles are in radians from +x.
---@param x number
---@param y number
---@param radius number
---@param from? number 0 by default
---@param to? number a whole turn by default
---@param clockwise? boolean
---@return ms.Path
function methods.absarc(self, x, y, radius, from, to, clockwise)
  return methods.absellipse(self, x, y, radius, radius, from, to, clockwise)
end

--- The same as absarc, with a centre that counts from the pen.
---@param x number
---@param y number
---@param radius number
---@param from? number
---@param to? number
---@param clockwise? boolean
---@return ms.Path
function methods.arc(self, x, y, radius, from, to, clockwise)
  numbers("arc", "x y", x, y)
  local x0, y0 = pen(self)
  return methods.absarc(self, x0 + x, y0 + y, radius, from, to, clockwise)
end

--- Draws a line back to its start.
---@return ms.Path
function methods.closePath(self)
  return self._strokes and line(self, self._strokes[1].at(0)) or self
end

local function flatten(strokes, divisions)
  local total, points, count = 0, {}, 0
  for _, stroke in ipairs(strokes) do
    total = total + math.max(stroke.detail * divisions, 1)
  end
  if total > MAX_POINTS then
    errors.raise("this path would have %.14g points, and the limit is %d", total, MAX_POINTS)
  end
  for _, stroke in ipairs(strokes) do
    local steps = math.max(stroke.detail * divisions, 1)
    for i = 0, steps do
      local x, y = stroke.at(i / steps)
      if count == 0 or points[count][1] ~= x or points[count][2] ~= y then
        count = count + 1
        points[count] = vector.vec2(x, y)
      end
    end
  end
  return points
end

--- Its corners, with each curve cut into `divisions` and each arc into twice as many.
---@param divisions? integer 12 by default
---@return ms.Vec2[]
function methods.getPoints(self, divisions)
  return flatten(self._strokes or NONE, Curve.divisionsKind.check(divisions or 12, "the number of divisions"))
end

function methods._spans(self)
  return #(self._strokes or NONE)
end

--- Each stroke takes a share of t that is as its length.
function methods._at(self, t)
  if not self._strokes then
    return self._x or 0, self._y or 0, 0
  elseif not self._sums then
    local sums = { 0 }
    for i, stroke in ipairs(self._strokes) do
      local points = flatten({ stroke }, 100)
      sums[i + 1] = sums[i]
      for k = 2, #points do
        sums[i + 1] = sums[i + 1] + (points[k] - points[k - 1]):length()
      end
    end
    self._sums = sums
  end
  local index, part = Curve.locate(self._sums, t * self._sums[#self._sums])
  local x, y = self._strokes[index].at(part)
  return x, y, 0
end

local function setPoints(self, points)
  self._strokes, self._sums, self._lengths = nil, nil, nil
  self._x, self._y = unpack(points[1] or NONE)
  for i = 2, #points do
    line(self, points[i][1], points[i][2])
  end
end

local PathClass
Path.new, PathClass = Curve.define("Path", {
  methods = methods,
  fields = {
    points = {
      kind = POINTS,
      set = setPoints,
      get = methods.getPoints,
      doc = "Assigning it starts again, with straight lines through these. Reading it gives getPoints().",
    },
  },
})

local HOLES = kinds.list({
  name = "a Path or a list of points",
  type = "ms.Path|ms.VectorLike[]",
  check = function(hole, label)
    return class.isInstance(hole, PathClass) and hole or Path.new({ points = POINTS.check(hole, label) })
  end,
})

local function holesOf(self)
  self._holes = self._holes or {}
  return self._holes
end

local ShapeClass
Path.newShape, ShapeClass = Curve.define("Shape", {
  parent = PathClass,
  fields = { holes = { kind = HOLES, get = holesOf, doc = "What is cut out of it. Adding to the list works." } },
})

Path.shapeKind = kinds.instance(ShapeClass)

--- A shape's tidy outline.
---@param shape ms.Curve
---@param divisions integer
---@return ms.Ring[]
function Path.ringsOf(shape, divisions)
  local rings = { shape:getPoints(divisions) }
  for i, hole in ipairs(HOLES.check(holesOf(shape), "Shape.holes")) do
    rings[i + 1] = hole:getPoints(divisions)
  end
  return outlines.withHoles(rings)
end

return Path
