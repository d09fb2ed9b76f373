-- Makes any graph material draw a Text: each quad of the geometry becomes a glyph's box, and its ink cuts the pixels.
-- Outlines have quads of their own, which come first, so that none lies over a neighbouring letter.

local N = require("moonshade.nodes.core")
local attributes = require("moonshade.nodes.attributes")
local discards = require("moonshade.effect.discards")
local glyphs = require("moonshade.nodes.glyphs")
local inputs = require("moonshade.nodes.inputs")
local objectData = require("moonshade.nodes.object_data")
local primitives = require("moonshade.nodes.primitives")
local view = require("moonshade.nodes.view_block").nodes

local lettering = {}

local HEADER = glyphs.HEADER

-- A quad reaches this many pixels beyond the ink, so that it holds every sample of each pixel that has any.
local MARGIN = 1.25

local function headerRow(word)
  return objectData.row(objectData.address + math.floor(word / 4))
end

local size, outlineWidth = headerRow(HEADER.size).z, headerRow(HEADER.outlineWidth).w

local function flat(value, name)
  return primitives.varying(value, name, true)
end

--- A point of the text, in the view.
local function inView(builder, position)
  if not builder.subject.traits.billboard then
    return (N.modelViewMatrix * N.vec4(position, 1)).xyz
  end
  local world = N.modelWorldMatrix
  local scale = N.vec3(N.length(world:element(0).xyz), N.length(world:element(1).xyz), N.length(world:element(2).xyz))
  return (N.modelViewMatrix * N.vec4(0, 0, 0, 1)).xyz + position * scale
end

--- A pixel's extent along the text's axes, in ems, at a point.
local function footprintAt(builder, point)
  local function clipped(offset)
    return view.projectionMatrix * N.vec4(inView(builder, N.vec3((point + offset) * size, 0)), 1)
  end
  local here = clipped(N.vec2(0))
  local function pixelsAlong(axis)
    local step = clipped(axis) - here
    return (step.xy * here.w - here.xy * step.w) / N.max(here.w * here.w, 1e-20) * view.viewport.zw / 2
  end
  local x, y = pixelsAlong(N.vec2(1, 0)), pixelsAlong(N.vec2(0, 1))
  return N.vec2(N.length(y), N.length(x)) / N.max(N.abs(x.x * y.y - x.y * y.x), 1e-20)
end

--- The outline's alpha is such that the letter, drawn over it, leaves the two as opaque as one.
local function outlineAlpha(glyph, fill, pixel, opacity)
  local blur = (pixel.x + pixel.y) / 2
  local reach = N.select(glyph.isOutline:And(fill:lessThan(1)), glyph.width + blur, 0)
  local distance = glyphs.distance(glyph.address, glyph.groups, glyph.point, reach)
  local inside = N.select(fill:greaterThan(0.5), distance, -distance)
  local grown = N.max(N.clamp((glyph.width + inside) / blur + 0.5), fill)
  return (grown - fill) / N.max(1 - opacity * fill, 1e-4), grown
end

--- Gives the build its `ink`: `tint(color)` for its colour before lighting, and `cover(color)` for the one after.
local function defineInk(builder, glyph)
  local across, up = N.dFdx(glyph.point), N.dFdy(glyph.point)
  local pixel = N.max(N.sqrt(across * across + up * up), 1e-7)
  local fill, own = glyphs.coverage(glyph.address, glyph.groups, glyph.point, pixel), flat(glyph.color, "textColor")
  local isOutlined = builder.subject.traits.outlined
  local ink = {}
  builder.shared.ink = ink
  function ink.tint(color)
    local rgb = color.rgb * own.rgb
    return N.vec4(isOutlined and N.select(glyph.isOutline, own.rgb, rgb) or rgb, color.a)
  end
  function ink.cover(color)
    local opacity, alpha, covered = color.a * own.a, fill, fill
    if isOutlined then
      local rim, grown = outlineAlpha(glyph, fill, pixel, opacity)
      alpha, covered = N.select(glyph.isOutline, rim, fill), N.select(glyph.isOutline, grown, fill)
    end
    local shown = builder.subject.mode.depthOnly and N.step(0.5, covered) or alpha
    builder:lower(discards.when((shown * opacity):lessThan(1 / 1024)))
    return N.vec4(color.rgb, alpha * opacity)
  end
end

--- Redefines the vertex inputs. N.uv() runs across the whole box, and N.instanceIndex counts the glyphs.
---@param builder ms.Builder
function lettering.shape(builder)
  local traits, vertex = builder.subject.traits, assert(attributes.find(builder, "position"))
  local count, quad = objectData.word(HEADER.count), N.int(vertex.z)
  local isOutline = traits.outlined and quad:lessThan(count) or N.bool(false)
  local index = traits.outlined and N.select(isOutline, quad, quad - count) or quad
  local entry = objectData.word(HEADER.glyphs) + N.min(index, N.max(count - 1, 0))
  local origin, links = objectData.row(entry).xy, objectData.integers(entry)
  local bounds = objectData.row(links.z)
  local corner = N.mix(bounds.xy, bounds.zw, vertex.xy)
  local margin = N.min(footprintAt(builder, origin + corner) * MARGIN, 0.5) + N.select(isOutline, outlineWidth, 0)
  -- The spare quads have no area.
  local point = N.select(index:lessThan(count), corner + (vertex.xy * 2 - 1) * margin, N.vec2(0))
  local box = headerRow(HEADER.box)
  builder:define(N.positionGeometry, N.varying(N.vec3((origin + point) * size, 0), "textPosition"))
  builder:define(N.uv(), N.varying((origin + point - box.xy) / N.max(box.zw, 1e-6), "textUV"))
  builder:define(N.instanceIndex, flat(N.uint(index), "instanceIndex"))
  defineInk(builder, {
    point = N.varying(point, "glyphPoint"),
    address = flat(links.z, "glyphAddress"),
    groups = flat(links.w, "glyphGroups"),
    width = flat(outlineWidth, "outlineWidth"),
    isOutline = flat(N.int(isOutline), "isOutline"):equal(1),
    color = N.select(isOutline, headerRow(HEADER.outlineColor), headerRow(HEADER.color)),
  })
end

--- Follows positionNode, which therefore works on a billboard as on any text.
---@param builder ms.Builder
function lettering.place(builder)
  local states, subject = builder.states, builder.subject
  if subject.traits.billboard then
    builder:define(inputs.viewPosition, inView(builder, N.positionLocal))
    builder:define(N.normalViewGeometry, N.vec3(0, 0, 1))
  end
  states.transparent, states.forceSinglePass = true, true
  -- A letter has no back to cast its shadow, and a mirrored parent cannot turn a billboard away.
  if subject.traits.billboard or subject.mode.depthOnly and not subject.options.shadowSide then
    states.side = "double"
  end
  -- A letter and its outline lie in one plane.
  if subject.traits.outlined then
    states.depthWrite = false
  end
end

return lettering
