-- Colour: brightness and hue, tone curves and the sRGB encoding. Colours are linear, with Rec. 709 primaries.

local N = require("moonshade.nodes.core")
local kinds = require("moonshade.base.kinds")
local registry = require("moonshade.nodes.registry")
local values = require("moonshade.nodes.values")

local colors = {}

--- Applies a function of rgb to a colour, and keeps any alpha.
local function onRGB(value, label, change)
  local color = values.operand(value, label)
  if color.type == "vec4" then
    return N.vec4(change(color.rgb), color.a)
  end
  return change(values.expect(color, "vec3", label))
end

local function rgbOf(value, label)
  local color = values.operand(value, label)
  return color.type == "vec4" and color.rgb or values.expect(color, "vec3", label)
end

local luminance = registry.define("luminance", {
  doc = "luminance(color [, weights]): how bright a colour is.",
  example = 'N.luminance(N.color("orange"))',
}, function(color, weights)
  weights = values.expect(weights or { 0.2126, 0.7152, 0.0722 }, "vec3", "luminance's weights")
  return N.dot(rgbOf(color, "luminance's colour"), weights)
end)

registry.alias("grayscale", "luminance")

registry.define("saturation", {
  doc = "saturation(color, amount): grey at 0, the colour at 1, and more vivid above.",
  example = 'N.saturation(N.color("orange"), 0.5)',
}, function(color, amount)
  local rgb = rgbOf(color, "saturation's colour")
  return N.max(N.mix(luminance(rgb), rgb, values.expect(amount or 1, "float", "saturation's amount")), 0)
end)

registry.define("hue", {
  doc = "hue(color, angle): the colour turned about the grey axis, in radians.",
  example = 'N.hue(N.color("orange"), N.time)',
}, function(color, value)
  local rgb, angle = rgbOf(color, "hue's colour"), values.expect(value or 1, "float", "hue's angle")
  local axis = N.vec3(1 / math.sqrt(3))
  local grey = axis * N.dot(axis, rgb)
  return N.max(grey + (rgb - grey) * N.cos(angle) + N.cross(axis, rgb) * N.sin(angle), 0)
end)

--- The polynomial with these coefficients, highest power first.
local function polynomial(x, coefficients)
  local sum = coefficients[1]
  for i = 2, #coefficients do
    sum = sum * x + coefficients[i]
  end
  return sum
end

local function rows(red, green, blue)
  return N.transpose(N.mat3(red, green, blue))
end

---@type table<string, fun(color: ms.Node): ms.Node>
local CURVES = {}

CURVES.linear = N.saturate

--- Reinhard et al., "Photographic Tone Reproduction for Digital Images", 2002.
function CURVES.reinhard(color)
  return N.saturate(color / (1 + color))
end

--- Hejl and Burgess-Dawson's fit of a film curve, which has a gamma of 2.2 built in.
function CURVES.cineon(color)
  local x = N.max(color - 0.004, 0)
  return (polynomial(x, { 6.2, 0.5, 0 }) / polynomial(x, { 6.2, 1.7, 0.06 })) ^ 2.2
end

--- Stephen Hill's fit of the ACES reference and output transforms, brightened as three.js has it.
function CURVES.aces(color)
  local toACES = rows({ 0.59719, 0.35458, 0.04823 }, { 0.07600, 0.90834, 0.01566 }, { 0.02840, 0.13383, 0.83777 })
  local back = rows({ 1.60475, -0.53108, -0.07367 }, { -0.10208, 1.10813, -0.00605 }, { -0.00327, -0.07276, 1.07602 })
  local x = toACES * (color / 0.6)
  local fitted = polynomial(x, { 1, 0.0245786, -0.000090537 }) / polynomial(x, { 0.983729, 0.4329510, 0.238081 })
  return N.saturate(back * fitted)
end

--- Troy Sobotka's AgX in Rec. 2020, with Benjamin Wrensch's polynomial for its contrast curve.
function CURVES.agx(color)
  local darkest, brightest = -12.47393, 4.026069 -- in stops
  local toWide = rows({ 0.6274, 0.3293, 0.0433 }, { 0.0691, 0.9195, 0.0113 }, { 0.0164, 0.0880, 0.8956 })
  local inset = rows(
    { 0.8566272, 0.0951212, 0.0482516 },
    { 0.1373190, 0.7612420, 0.1014390 },
    { 0.1118982, 0.0767994, 0.8113024 }
  )
  local outset = rows(
    { 1.1271006, -0.1106066, -0.0164939 },
    { -0.1413298, 1.1578237, -0.0164939 },
    { -0.1413298, -0.1106066, 1.2519364 }
  )
  local fromWide = rows({ 1.6605, -0.5876, -0.0728 }, { -0.1246, 1.1329, -0.0083 }, { -0.0182, -0.1006, 1.1187 })
  local stops = N.remapClamp(N.log2(N.max(inset * toWide * color, 1e-10)), darkest, brightest)
  local contrasted = polynomial(stops, { 15.5, -40.14, 31.96, -6.868, 0.4298, 0.1191, -0.00232 })
  return N.saturate(fromWide * N.max(outset * contrasted, 0) ^ 2.2)
end

--- The Khronos PBR Neutral tone mapper.
function CURVES.neutral(color)
  local reflectance, knee, desaturation = 0.04, 0.76, 0.15
  local toe = N.min(color.r, color.g, color.b, 2 * reflectance)
  local lowered = color - (toe - toe * toe / (4 * reflectance))
  -- Below the knee the two peaks are equal, and the colour passes unchanged.
  local peak = N.max(lowered.r, lowered.g, lowered.b, knee)
  local compressed = 1 - (1 - knee) ^ 2 / (peak + (1 - 2 * knee))
  return N.mix(compressed, lowered * (compressed / peak), 1 / (desaturation * (peak - compressed) + 1))
end

-- Every curve has ended long before this, and an infinity would leave most of them as no number.
local WHITE = 65504

colors.toneMappingKind = kinds.enum({ "none", "linear", "reinhard", "cineon", "aces", "agx", "neutral" })

registry.define("toneMapping", {
  doc = "toneMapping(name, exposure, color): a colour brought into 0 to 1 by one of the renderer's curves.",
  example = 'N.toneMapping("aces", 1, N.vec3(N.uv(), 0) * 8)',
  receiver = 3,
}, function(name, exposure, color)
  local curve = CURVES[colors.toneMappingKind.check(name, "toneMapping's curve")]
  local scale = values.expect(exposure or 1, "float", "toneMapping's exposure")
  return onRGB(color, "toneMapping's colour", function(rgb)
    return curve and curve(N.clamp(rgb * scale, 0, WHITE)) or rgb
  end)
end)

-- The transfer functions of IEC 61966-2-1.

registry.define("linearToSRGB", {
  doc = "linearToSRGB(color): a linear colour as sRGB stores it.",
  example = "N.linearToSRGB(N.vec3(0.5))",
}, function(color)
  return onRGB(color, "linearToSRGB's colour", function(rgb)
    return N.select(rgb:lessThanEqual(0.0031308), rgb * 12.92, N.max(rgb, 0) ^ (1 / 2.4) * 1.055 - 0.055)
  end)
end)

registry.define("sRGBToLinear", {
  doc = "sRGBToLinear(color): an sRGB colour as linear light.",
  example = "N.sRGBToLinear(N.vec3(0.5))",
}, function(color)
  return onRGB(color, "sRGBToLinear's colour", function(rgb)
    return N.select(rgb:lessThanEqual(0.04045), rgb / 12.92, (N.max(rgb + 0.055, 0) / 1.055) ^ 2.4)
  end)
end)

registry.alias("sRGBTransferOETF", "linearToSRGB")
registry.alias("sRGBTransferEOTF", "sRGBToLinear")

--- The blend modes of the W3C's "Compositing and Blending", with `top` laid over `base`.
local function defineBlend(name, doc, blend)
  registry.define(name, {
    doc = ("%s(base, top): %s"):format(name, doc),
    example = ("N.%s(N.vec3(N.uv(), 0.5), N.vec3(0.6))"):format(name),
  }, function(base, top)
    return blend(rgbOf(base, name .. "'s base"), rgbOf(top, name .. "'s top"))
  end)
end

local function screen(base, top)
  return base + top - base * top
end

defineBlend("blendScreen", "Brightens, like two projectors on one wall.", screen)
defineBlend("blendOverlay", "Multiplies where the base is dark, and screens where it is bright.", function(base, top)
  return N.select(base:lessThan(0.5), base * 2 * top, screen(base * 2 - 1, top))
end)
defineBlend("blendDodge", "Brightens the base by as much as the top is bright.", function(base, top)
  return N.min(base / N.max(1 - top, N.EPSILON), 1)
end)
defineBlend("blendBurn", "Darkens the base by as much as the top is dark.", function(base, top)
  return N.max(1 - (1 - base) / N.max(top, N.EPSILON), 0)
end)

return colors
