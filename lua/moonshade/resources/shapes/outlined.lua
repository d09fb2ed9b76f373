-- Geometries made from an ms.Shape: flat, or extruded.

local Path = require("moonshade.resources.curves.path")
local class = require("moonshade.base.class")
local extrusion = require("moonshade.resources.shapes.extrusion")
local kinds = require("moonshade.base.kinds")
local outlines = require("moonshade.resources.outlines")
local parameter = require("moonshade.resources.shapes.parameter")
local tables = require("moonshade.base.tables")

---@type table<string, ms.ShapeDefinition>
local outlined = {}

local LIST = kinds.list(Path.shapeKind)

local SHAPES = kinds.optional({
  name = "a Shape, or a list of them",
  type = "ms.Shape|ms.Shape[]",
  check = function(value, label)
    return (type(value) == "table" and not class.of(value) and LIST or Path.shapeKind).check(value, label)
  end,
})

local PARAMETERS = {
  shape = { kind = SHAPES, doc = "Its outline, as that is when the geometry is built" },
  curveSegments = parameter.count(12, 1, "Straight pieces for each curve of the outline, and half of those for an arc"),
}

--- Adds `parts`, the tidy outline of each shape.
local function withParts(defaultPoints)
  return function(given)
    local shape, parts = given.shape or Path.newShape({ points = defaultPoints }), {}
    for i, each in ipairs(class.of(shape) and { shape } or shape) do
      parts[i] = Path.ringsOf(each, given.curveSegments)
    end
    return tables.merged(given, { parts = parts })
  end
end

outlined.Shape = {
  doc = "The inside of an outline, in XY and facing +Z.",
  parameters = PARAMETERS,
  prepare = withParts({ { 0, 0.5 }, { -0.5, -0.5 }, { 0.5, -0.5 } }),
  vertexCount = function(flat)
    return extrusion.vertexCount(flat.parts, { steps = 0 }) / 6
  end,
  fill = function(result, flat)
    for _, rings in ipairs(flat.parts) do
      local before, points, corners = result.vertexCount - 1, outlines.fill(rings)
      for _, point in ipairs(points) do
        result:vertex(point[1], point[2], 0, 0, 0, 1, point[1], point[2])
      end
      for i = 1, #corners, 3 do
        result:triangle(before + corners[i], before + corners[i + 1], before + corners[i + 2])
      end
      if flat.shape and not class.of(flat.shape) then
        result:endGroup()
      end
    end
    result.data.index = result.data.index or {}
  end,
}

outlined.Extrude = {
  doc = "An outline in XY, drawn out along +Z or along a curve.",
  parameters = tables.merged(PARAMETERS, extrusion.parameters),
  prepare = withParts({ { 0.5, 0.5 }, { -0.5, 0.5 }, { -0.5, -0.5 }, { 0.5, -0.5 } }),
  vertexCount = function(solid)
    return extrusion.vertexCount(solid.parts, solid)
  end,
  fill = function(result, solid)
    extrusion.fill(result, solid.parts, solid)
  end,
}

return outlined
