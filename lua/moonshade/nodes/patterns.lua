-- Shapes, curves, dithering and maps of coordinates, with three.js's formulas.

local N = require("moonshade.nodes.core")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local values = require("moonshade.nodes.values")

local expect = values.expect

registry.define("shapeCircle", {
  doc = "shapeCircle([uv]): 1 within the circle that fills the unit square, and 0 outside. "
    .. "Its edge is smooth under alphaToCoverage.",
  example = "N.shapeCircle()",
}, function(uv)
  local offset = expect(uv or N.uv(), "vec2", "shapeCircle's coordinates") * 2 - 1
  local square = N.dot(offset, offset)
  return primitives.late("float", function(builder)
    if builder.stage == "fragment" and builder.subject.options.alphaToCoverage then
      local pixel = N.max(N.fwidth(square), 1e-6)
      return 1 - N.smoothstep(1 - pixel, 1 + pixel, square)
    end
    return N.step(square, 1)
  end, false, { square })
end)

registry.define("spritesheetUV", {
  doc = "spritesheetUV(count [, uv, frame]): the coordinates within one picture of a sheet of count.x by count.y. "
    .. "Frames count from 0 at the top-left, row by row, and repeat.",
  example = "N.texture(picture, N.spritesheetUV({ 4, 2 }, N.uv(), N.time * 12))",
}, function(count, uv, frame)
  count = expect(count, "vec2", "spritesheetUV's count")
  -- The middle of a frame's span is safe from a division that rounds down.
  local middle = N.floor(expect(frame or 0, "float", "spritesheetUV's frame") % (count.x * count.y)) + 0.5
  local corner = N.vec2(N.floor(middle % count.x), count.y - 1 - N.floor(middle / count.x))
  return (expect(uv or N.uv(), "vec2", "spritesheetUV's coordinates") + corner) / count
end)

registry.define("spherizeUV", {
  doc = "spherizeUV(uv, strength [, center]): coordinates that bulge about a point, by default (0.5, 0.5).",
  example = "N.spherizeUV(N.uv(), 4)",
}, function(uv, strength, center)
  uv = expect(uv, "vec2", "spherizeUV's coordinates")
  local offset = uv - expect(center or 0.5, "vec2", "spherizeUV's center")
  return uv + offset * N.dot(offset, offset) ^ 2 * expect(strength, "vec2", "spherizeUV's strength")
end)

registry.define("pcurve", {
  doc = "pcurve(x, a, b): a curve from (0, 0) to (1, 1), whose ends the powers a and b shape.",
  example = "N.pcurve(N.uv().x, 3, 2)",
}, function(x, a, b)
  x, a = expect(x, "float", "pcurve's argument 1"), expect(a, "float", "pcurve's argument 2")
  local rising = N.pow(x, a)
  return N.pow(rising / (rising + N.pow(1 - x, expect(b, "float", "pcurve's argument 3"))), 1 / a)
end)

-- Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare", 2014.
registry.define("interleavedGradientNoise", {
  doc = "interleavedGradientNoise(pixel): noise from 0 to 1 that is spread evenly over any few neighbouring pixels.",
  example = "N.interleavedGradientNoise(N.screenCoordinate)",
}, function(pixel)
  pixel = expect(pixel, "vec2", "interleavedGradientNoise's pixel")
  return N.fract(52.9829189 * N.fract(N.dot(pixel, N.vec2(0.06711056, 0.00583715))))
end)

-- Bayer, "An Optimum Method for Two-Level Rendition of Continuous-Tone Pictures", 1973. Each bit of the position gives
-- two of the threshold, the finest first. The rows are in the order of three.js's texture.
registry.define("bayer16", {
  doc = "bayer16(pixel): the thresholds of a 16 by 16 ordered dither, from 0 to 1, as an opaque grey.",
  example = "N.bayer16(N.screenCoordinate)",
}, function(pixel)
  local position = N.ivec2(N.floor(expect(pixel, "vec2", "bayer16's pixel")))
  local row, rank = position.y:bitNot(), N.int(0)
  local crossed = position.x:bitXor(row)
  for bit = 0, 3 do
    rank = rank * 4 + crossed:shiftRight(bit):bitAnd(1) * 2 + row:shiftRight(bit):bitAnd(1)
  end
  return N.vec4(N.vec3(N.float(rank) / 255), 1)
end)

-- Both are the hexcone of Smith, "Color Gamut Transform Pairs", 1978.

registry.define("hsvToRgb", {
  doc = "hsvToRgb(hsv): a colour from its hue, saturation and value. The hue repeats at each whole number.",
  example = "N.hsvToRgb(N.vec3(N.uv(), 1))",
}, function(hsv)
  hsv = expect(hsv, "vec3", "hsvToRgb's argument")
  local sixthsFromPrimary = N.abs(N.fract(hsv.x - N.vec3(0, 1, 2) / 3 + 0.5) - 0.5) * 6
  return hsv.z * (1 - hsv.y * N.saturate(sixthsFromPrimary - 1))
end)

registry.define("rgbToHsv", {
  doc = "rgbToHsv(color): its hue from 0 to 1, its saturation and its value. A grey has hue 0.",
  example = "N.rgbToHsv(N.texture(picture).rgb)",
}, function(color)
  color = values.convert(color, "vec3", "rgbToHsv's argument")
  local value = N.max(N.max(color.r, color.g), color.b)
  local chroma = value - N.min(N.min(color.r, color.g), color.b)
  local sixths = (color.gbr - color.brg) / N.max(chroma, 1e-30) + N.vec3(0, 2, 4)
  local hue = N.select(color.r:equal(value), sixths.r, N.select(color.g:equal(value), sixths.g, sixths.b))
  return N.vec3(N.fract(hue / 6), N.select(value:greaterThan(0), chroma / value, 0), value)
end)

registry.alias("mx_hsvtorgb", "hsvToRgb")
registry.alias("mx_rgbtohsv", "rgbToHsv")
