-- ms.TextGeometry: the outlines of a text's glyphs, extruded.

local class = require("moonshade.base.class")
local extrusion = require("moonshade.resources.shapes.extrusion")
local fonts = require("moonshade.resources.fonts")
local kinds = require("moonshade.base.kinds")
local outlines = require("moonshade.resources.outlines")
local parameter = require("moonshade.resources.shapes.parameter")
local shapeGeometry = require("moonshade.resources.shape_geometry")
local tables = require("moonshade.base.tables")

local function isStraight(curve)
  local from, control, to = curve.from, curve.control, curve.to
  return math.abs((control[0] - from[0]) * (to[1] - from[1]) - (control[1] - from[1]) * (to[0] - from[0])) < 1e-7
end

--- A glyph's tidy outline, in ems.
local function ringsOf(glyph, segments)
  local contours = {}
  for i = 0, glyph.curve_count - 1 do
    local curve = glyph.curves[i]
    contours[#contours + 1] = curve.starts_contour and {} or nil
    local ring, steps = contours[#contours], isStraight(curve) and 1 or segments
    for step = 1, steps do
      local t, point = step / steps, {}
      for axis = 0, 1 do
        point[axis + 1] = (1 - t) ^ 2 * curve.from[axis]
          + 2 * (1 - t) * t * curve.control[axis]
          + t ^ 2 * curve.to[axis]
      end
      ring[#ring + 1] = point
    end
  end
  return outlines.union(contours)
end

local function placedRings(rings, placed, size)
  local result = {}
  for i, ring in ipairs(rings) do
    result[i] = {}
    for k, point in ipairs(ring) do
      result[i][k] = { (point[1] + placed.x) * size, (point[2] + placed.y) * size }
    end
  end
  return result
end

local function prepare(given)
  local layout, parts, byGlyph, size = fonts.layOut(fonts.find(given.font), given), {}, {}, given.size
  for i = 0, layout.glyph_count - 1 do
    local number = layout.glyphs[i].glyph
    byGlyph[number] = byGlyph[number] or ringsOf(fonts.glyph(number), given.curveSegments)
    parts[i + 1] = placedRings(byGlyph[number], layout.glyphs[i], size)
  end
  return tables.merged(given, {
    parts = parts,
    depth = given.depth or size / 5,
    bevelThickness = given.bevelThickness or size / 50,
    bevelSize = given.bevelSize or size / 75,
  })
end

local function ofSize(kind, doc)
  return { kind = kinds.optional(kind), doc = doc }
end

local parameters = tables.assign(tables.merged(extrusion.parameters, fonts.options), {
  curveSegments = parameter.count(4, 1, "Straight pieces for each curve of a glyph"),
  depth = ofSize(kinds.notNegative, "How far it reaches along +Z; by default a fifth of the size"),
  bevelEnabled = tables.merged(extrusion.parameters.bevelEnabled, { default = false }),
  bevelThickness = ofSize(kinds.notNegative, "How far each bevel reaches beyond the depth; by default size / 50"),
  bevelSize = ofSize(kinds.number, "How far the walls stand out from the lids; by default size / 75"),
})

local new = shapeGeometry.constructor("Text", {
  doc = "Solid letters in XY, placed as a Text places them.",
  parameters = parameters,
  prepare = prepare,
  vertexCount = function(solid)
    return extrusion.vertexCount(solid.parts, solid)
  end,
  fill = function(result, solid)
    extrusion.fill(result, solid.parts, solid)
  end,
})

-- An overlay has y down, and turns these over.
class.named.TextGeometry.methods._isUpright = true

return new
