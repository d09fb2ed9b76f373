-- Curves in space: ms.CatmullRomCurve3, and the Bézier curves.

local Curve = require("moonshade.resources.curves.curve")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local vector = require("moonshade.base.vector")

local splines = {}

local function field(kind, default, doc)
  return { kind = kind, default = default, doc = doc, changed = Curve.changed }
end

--- Point i from 1. An open curve runs straight on past its ends.
local function controlPoint(points, i, isClosed)
  local count = #points
  if isClosed or i >= 1 and i <= count then
    return points[(i - 1) % count + 1]
  end
  return i < 1 and points[1] * 2 - points[2] or points[count] * 2 - points[count - 1]
end

--- The velocities at b and c. Yuksel, Schaefer and Keyser, "Parameterization and Applications of Catmull-Rom
--- Curves", 2011.
local function velocities(self, a, b, c, d)
  if self.curveType == "catmullrom" then
    return (c - a) * self.tension, (d - b) * self.tension
  end
  local power = self.curveType == "chordal" and 1 or 0.5
  local function interval(from, to, otherwise)
    local time = (to - from):length() ^ power
    return time < 1e-4 and otherwise or time
  end
  local during = interval(b, c, 1)
  local before, after = interval(a, b, during), interval(c, d, during)
  return c - b + ((b - a) / before - (c - a) / (before + during)) * during,
    c - b + ((d - c) / after - (d - b) / (during + after)) * during
end

local catmullRom = {}

function catmullRom._spans(self)
  local count = self._points and #self._points or 0
  if count < 2 then
    errors.raise("a CatmullRomCurve3 needs 2 points or more, and this one has %d", count)
  end
  return self.closed and count or count - 1
end

function catmullRom._at(self, t)
  local spans, points, isClosed = catmullRom._spans(self), self._points, self.closed
  local span = math.min(math.floor(t * spans), spans - 1)
  local from, to = controlPoint(points, span + 1, isClosed), controlPoint(points, span + 2, isClosed)
  local leaving, arriving =
    velocities(self, controlPoint(points, span, isClosed), from, to, controlPoint(points, span + 3, isClosed))
  local function coordinate(i)
    return Curve.bezier(t * spans - span, from[i], from[i] + leaving[i] / 3, to[i] - arriving[i] / 3, to[i])
  end
  return coordinate(1), coordinate(2), coordinate(3)
end

splines.newCatmullRom = Curve.define("CatmullRomCurve3", {
  methods = catmullRom,
  fields = {
    points = field(Curve.pointsKind(3), {}, "What it passes through. Reading it gives a copy."),
    closed = field(kinds.boolean, false, "Whether it returns to its first point."),
    curveType = field(kinds.enum({ "centripetal", "chordal", "catmullrom" }), "centripetal", "How it takes bends."),
    tension = field(kinds.number, 0.5, "How wide the bends of the type catmullrom are."),
  },
})

local function defineBezier(name, docs)
  local fields = {}
  for i, doc in ipairs(docs) do
    fields["v" .. i - 1] = field(vector.kind(3), vector.vec3(0), doc)
  end
  local function at(self, t)
    local a, b, c, d = self.v0, self.v1, self.v2, fields.v3 and self.v3 or {}
    local bezier = Curve.bezier
    return bezier(t, a[1], b[1], c[1], d[1]), bezier(t, a[2], b[2], c[2], d[2]), bezier(t, a[3], b[3], c[3], d[3])
  end
  return (Curve.define(name, { fields = fields, methods = { _at = at } }))
end

splines.newQuadratic = defineBezier("QuadraticBezierCurve3", { "Its start.", "Its control point.", "Its end." })
splines.newCubic =
  defineBezier("CubicBezierCurve3", { "Its start.", "Its first control point.", "Its second one.", "Its end." })

return splines
