-- How much of a pixel a glyph covers, worked out from its curves, so that it is sharp at any size.

local N = require("moonshade.nodes.core")
local objectData = require("moonshade.nodes.object_data")

local glyphs = {}

--- A glyph's rows are its bounds and then groups of curves, which a pixel mostly skips whole. A group is its bounds and
--- then two rows a curve: the ends, and the control point. No curve turns back along either axis.
glyphs.GROUP_CURVES = 6
glyphs.GROUP_ROWS = 1 + 2 * glyphs.GROUP_CURVES

--- The words of a text's header. `glyphs` links to a row for each: its x and y, its address and its number of groups.
--- Lengths are in ems, but for the size, and the box is its left, bottom, width and height.
glyphs.HEADER = { glyphs = 8, count = 9, size = 10, outlineWidth = 11, color = 12, outlineColor = 16, box = 20 }

local row = objectData.row

--- Calls `visit(from, control, to)` for the curves whose bounds `matter`.
local function eachCurve(address, groupCount, matter, visit)
  N.Loop(groupCount, function(group)
    local first = address + 1 + group * glyphs.GROUP_ROWS
    local bounds = row(first)
    N.If(matter(bounds.xy, bounds.zw), function()
      N.Loop(glyphs.GROUP_CURVES, function(curve)
        local ends = row(first + 1 + curve * 2)
        N.If(matter(N.min(ends.xy, ends.zw), N.max(ends.xy, ends.zw)), function()
          visit(ends.xy, row(first + 2 + curve * 2).xy, ends.zw)
        end)
      end)
    end)
  end)
end

--- The integral of x dy along a curve, both held to the unit square. By Green's theorem, a contour's sum is its area
--- there.
local function sweptArea(from, control, to)
  local b, a = control - from, from - control * 2 + to
  local entry, exit = N.clamp(from), N.clamp(to)
  -- The t at which x and y have gone so far, in the form of the quadratic formula that holds for straight curves.
  local function reaching(point)
    local way = N.clamp(point, N.min(from, to), N.max(from, to)) - from
    return N.abs(way) / N.max(N.abs(b) + N.sqrt(N.max(b * b + a * way, 0)), 1e-20)
  end
  local enters, exits = reaching(entry), reaching(exit)
  local first, last = N.min(N.max(enters.x, enters.y), exits.y), N.min(N.max(exits.x, enters.y), exits.y)
  local p, q = N.clamp(from + (b * 2 + a * first) * first), N.clamp(from + (b * 2 + a * last) * last)
  local span = last - first
  local bulge = (b.x * a.y - b.y * a.x) * span * span * span / 3
  return entry.x * (p.y - entry.y) + (p.x + q.x) / 2 * (q.y - p.y) + bulge + exit.x * (exit.y - q.y)
end

--- The share of a box around `point` that the glyph covers.
glyphs.coverage = N.Fn(function(address, groupCount, point, box)
  local least, scale, sum = (point - box / 2):toVar("least"), (1 / box):toVar("scale"), N.float(0):toVar("area")
  local function matter(low, high)
    return high.y:greaterThan(least.y):And(low.y:lessThan(least.y + box.y)):And(high.x:greaterThan(least.x))
  end
  eachCurve(address, groupCount, matter, function(from, control, to)
    sum:addAssign(sweptArea((from - least) * scale, (control - least) * scale, (to - least) * scale))
  end)
  return N.min(N.abs(sum), 1)
end)

--- From the origin, by Gauss-Newton steps that start at the nearest point of the chord.
local function distanceTo(from, control, to)
  local b, a, chord = control - from, from - control * 2 + to, to - from
  local t = N.clamp(-N.dot(from, chord) / N.max(N.dot(chord, chord), 1e-20))
  local point = from + (b * 2 + a * t) * t
  local least = N.min(N.dot(point, point), N.min(N.dot(from, from), N.dot(to, to)))
  for _ = 1, 3 do
    local tangent = (b + a * t) * 2
    local bend = N.dot(tangent, tangent) + N.max(N.dot(point, a) * 2, 0)
    t = N.clamp(t - N.dot(point, tangent) / N.max(bend, 1e-20))
    point = from + (b * 2 + a * t) * t
    least = N.min(least, N.dot(point, point))
  end
  return N.sqrt(least)
end

--- How far `point` is from the glyph's contours, up to `reach`.
glyphs.distance = N.Fn(function(address, groupCount, point, reach)
  local nearest = reach:toVar("nearest")
  local function matter(low, high)
    return N.length(N.max(N.max(low - point, point - high), 0)):lessThan(nearest)
  end
  eachCurve(address, groupCount, matter, function(from, control, to)
    nearest:assign(N.min(nearest, distanceTo(from - point, control - point, to - point)))
  end)
  return nearest
end)

return glyphs
