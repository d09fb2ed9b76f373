-- Geometries that follow a script's own line: a profile turned on a lathe, and a tube along a curve.

local Curve = require("moonshade.resources.curves.curve")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local parameter = require("moonshade.resources.shapes.parameter")
local splines = require("moonshade.resources.curves.splines")
local surface = require("moonshade.resources.shapes.surface")
local tables = require("moonshade.base.tables")
local vector = require("moonshade.base.vector")

local count, TURN = parameter.count, parameter.TURN

---@type table<string, ms.ShapeDefinition>
local swept = {}

local DIAMOND = { vector.vec2(0, -0.5), vector.vec2(0.5, 0), vector.vec2(0, 0.5) }

swept.Lathe = {
  doc = "A profile, turned about the Y axis.",
  parameters = {
    points = { kind = kinds.optional(Curve.pointsKind(2)), doc = "Distances from the axis and heights, going up" },
    segments = count(12, 1, "Cells around the axis"),
    phiStart = parameter.angle(0, "Where it starts around Y, from +Z towards +X"),
    phiLength = parameter.angle(TURN, "How far round Y it goes"),
  },
  prepare = function(lathe)
    if lathe.points and #lathe.points < 2 then
      errors.raise("LatheGeometry.points needs 2 points or more, and has %d", #lathe.points)
    end
    return tables.merged(lathe, { points = lathe.points or DIAMOND })
  end,
  vertexCount = function(lathe)
    return #lathe.points * (lathe.segments + 1)
  end,
  fill = function(result, lathe)
    local points, sweep = lathe.points, math.max(0, math.min(lathe.phiLength, TURN))
    result:grid(#points - 1, lathe.segments, function(s, t)
      local i = math.floor(s * (#points - 1) + 1.5)
      local point, slope = points[i], ((points[i + 1] or points[i]) - (points[i - 1] or points[i])):normalize()
      local x, z = math.sin(lathe.phiStart + sweep * t), math.cos(lathe.phiStart + sweep * t)
      return x * point[1], point[2], z * point[1], x * slope[2], -slope[1], z * slope[2], t, s
    end, { cell = { 0, 2, 1, 3, 1, 2 } })
  end,
}

swept.Tube = {
  doc = "A tube along a curve, with open ends.",
  parameters = {
    path = { kind = kinds.optional(Curve.kind), doc = "The curve, as that is when the geometry is built" },
    tubularSegments = count(64, 1, "Cells along the tube"),
    radius = parameter.length(1, "Radius of the tube"),
    radialSegments = count(8, 1, "Cells around the tube"),
    closed = { kind = kinds.boolean, default = false, doc = "Whether its end joins its start" },
  },
  prepare = function(tube)
    local path = tube.path or splines.newQuadratic({ v0 = { -1, -1, 0 }, v1 = { -1, 1, 0 }, v2 = { 1, 1, 0 } })
    return tables.merged(tube, { path = path })
  end,
  vertexCount = function(tube)
    return surface.gridSize(tube.tubularSegments, tube.radialSegments)
  end,
  fill = function(result, tube)
    local frames = Curve.frames(tube.path, tube.tubularSegments, tube.closed)
    frames[#frames] = frames[tube.closed and 1 or #frames]
    result:grid(tube.radialSegments, tube.tubularSegments, function(s, t, row)
      local frame = frames[row + 1]
      local normal = frame.binormal * math.sin(TURN * s) - frame.normal * math.cos(TURN * s)
      local point = frame.point + normal * tube.radius
      return point[1], point[2], point[3], normal[1], normal[2], normal[3], t, s
    end)
  end,
}

return swept
