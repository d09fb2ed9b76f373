-- Draws lines as strokes with a width. Each vertex runs the material's graphs for both ends of its segment, so that
-- whatever moves vertices moves the stroke. Each pixel then finds how much of it the stroke covers.

local N = require("moonshade.nodes.core")
local discards = require("moonshade.effect.discards")
local objectData = require("moonshade.nodes.object_data")
local primitives = require("moonshade.nodes.primitives")
local replay = require("moonshade.effect.replay")
local screenInputs = require("moonshade.nodes.screen_inputs")
local segments = require("moonshade.nodes.segments")
local shape = require("moonshade.effect.stroke_shape")
local view = require("moonshade.nodes.view_block").nodes
local viewer = require("moonshade.nodes.viewer")

local strokes = {}

local OUT_OF_VIEW = N.vec4(0, 0, 2, 1)
-- The radius of a neighbour that is not there.
local NO_RADIUS = -1e30

local pixel = screenInputs.fragmentCoordinate.xy - view.viewport.xy - view.viewport.zw / 2

--- Keeps a share of the pixel's samples, which needs no blending and no order. Returns whether any is left.
---@type ms.Callee
local KEEP_SAMPLES = {
  name = "ms_keepSamples",
  declaration = {
    text = [[
bool ms_keepSamples(float share, int least) {
  int count = max(int(share * float(max(gl_NumSamples, 1)) + 0.5), least);
  gl_SampleMask[0] = bitfieldInsert(0, -1, 0, count);
  return count > 0;
}]],
  },
}

---@return ms.Node as an ms.StrokePoint has it
local function radiusOf(subject, slots)
  local half = N.max(slots.width or N.float(1), 0) / 2
  if subject.uses.worldUnits then
    return half * N.abs(N.cameraProjectionMatrix:element(1).y) * view.viewport.w / 2
  elseif subject.mode.depthOnly then
    return half * view.pixelRatio * view.viewerLens.w * viewer.texelsAPixel(N.positionView)
  end
  return half * view.pixelRatio * view.resolutionScale
end

---@return ms.StrokePoint
local function choose(condition, first, second)
  return {
    clip = N.select(condition, first.clip, second.clip),
    radius = N.select(condition, first.radius, second.radius),
  }
end

local function flat(value, name)
  return primitives.varying(value, name, true)
end

local function gapBetween(first, second)
  return N.distance(objectData.row(first).xyz, objectData.row(second).xyz)
end

--- Whether the segment before or after this one is nearer to the pixel, and so draws it. A tie goes to the later.
---@param pointAt fun(vertex: ms.Node, distance: ms.Node): ms.StrokePoint
local function isNeighbours(pointAt, neighbours, start, finish, distance, isInWorld)
  local function distanceFrom(capsule, vertex, name)
    local radii = N.select(vertex:greaterThanEqual(0):And(capsule.isSeen), capsule.radii, N.vec2(NO_RADIUS))
    return (shape.distance(pixel, flat(capsule.ends, name), flat(radii, name .. "Radii")))
  end
  local ends, distances = segments.ends, segments.distances
  local found = N.select(neighbours:lessThan(N.ivec2(0)), ends, neighbours)
  local before = pointAt(found.x, distances.x - gapBetween(found.x, ends.x))
  local after = pointAt(found.y, distances.y + gapBetween(found.y, ends.y))
  return distanceFrom(shape.capsule(before, start, isInWorld), neighbours.x, "segmentBefore"):lessThan(distance):Or(
    distanceFrom(shape.capsule(finish, after, isInWorld), neighbours.y, "segmentAfter"):lessThanEqual(distance)
  )
end

--- The share of the pixel that lies along a dash. Dashes end square, and so does a dashed line.
local function dashCover(p, ends, neighbours)
  local dash, gap = N.max(p.dashSize, 0), N.max(p.gapSize, 0)
  local period, along = N.max(dash + gap, 1e-20), N.lineDistance
  local step = N.length(N.vec2(N.dFdx(along), N.dFdy(along)))
  local inside = dash / 2 - N.abs(N.mod(along + p.dashOffset + gap / 2, period) - period / 2)
  local sharp = N.saturate(0.5 + inside / N.max(step, period * 1e-6))
  -- Dashes too fine to tell apart are their average.
  local cover = N.select(gap:greaterThan(0), N.mix(sharp, dash / period, N.saturate(2 * step / period - 1)), 1)
  local direction = shape.axis(ends)
  local within = N.vec2(N.dot(pixel - ends.xy, direction), N.dot(ends.zw - pixel, direction))
  local uncut = N.max(N.saturate(within + 0.5), flat(N.step(0, N.vec2(neighbours)), "isJoined"))
  return cover * uncut.x * uncut.y
end

--- Whether two vertices that the geometry has in one place may be drawn apart.
local function movesVertices(subject, slots)
  return slots.position or slots.vertex or subject.traits.morphs or subject.traits.skinned
end

--- Drops the pixels outside the stroke. If the material blends, `builder.shared.cover` is left to multiply its alpha.
---@param builder ms.Builder
---@param slots table<string, ms.Node>
---@param clip ms.Node where the material puts a vertex
---@return ms.Node clip where this corner of the strip goes
function strokes.apply(builder, slots, clip)
  local subject, states, environment = builder.subject, builder.states, builder.environment
  local options, isInWorld, isDashed = subject.options, subject.uses.worldUnits, subject.uses.dashed
  states.primitive, states.side, states.wireframe = "wide_" .. subject.lines, "double", false

  builder:lowerIn("vertex", clip) -- first, since its varyingProperty is the one that counts
  local own = { clip = clip, radius = radiusOf(subject, slots) }
  local function pointAt(vertex, distance)
    local there =
      replay.environment(builder, environment, { [segments.vertex] = vertex, [segments.distance] = distance })
    return { clip = replay.under(there, own.clip), radius = replay.under(there, own.radius) }
  end
  local isEnd, vertices, distances = segments.isEnd, segments.ends, segments.distances
  local other = pointAt(N.select(isEnd, vertices.x, vertices.y), N.select(isEnd, distances.x, distances.y))
  local start, finish = choose(isEnd, other, own), choose(isEnd, own, other)
  local capsule = shape.capsule(start, finish, isInWorld)

  local ends = flat(capsule.ends, "segment")
  local distance, radius = shape.distance(pixel, ends, flat(capsule.radii, "segmentRadii"))
  local cover, isDrawn = N.saturate(N.min(0.5 - distance, 2 * radius)), capsule.isSeen
  local isHairline = radius:greaterThan(0):And((distance + radius):lessThanEqual(0.5))
  local blends = not (options.isOpaque or options.alphaToCoverage or subject.mode.depthOnly)
  -- Elsewhere it does no harm that segments overlap.
  if blends or isDashed or options.alphaToCoverage then
    local neighbours = movesVertices(subject, slots) and segments.neighbours or segments.longNeighbours
    local share = isDashed and dashCover(subject.p, ends, neighbours) or N.float(1)
    share = share * N.float(isNeighbours(pointAt, neighbours, start, finish, distance, isInWorld):Not())
    cover, isHairline = cover * share, isHairline:And(share:greaterThan(0.5))
    isDrawn = isDrawn:And(neighbours.x:notEqual(segments.LEFT_OUT))
  end
  if blends or options.alphaToCoverage and not subject.mode.depthOnly then
    builder.shared.cover = replay.under(environment, cover)
    builder:lower(discards.when(cover:lessThanEqual(0)))
  else
    builder:lower(discards.when(primitives.call("bool", KEEP_SAMPLES, { cover, N.int(isHairline) }):Not()))
  end
  return N.select(isDrawn, shape.corner(own, other, capsule, isInWorld), OUT_OF_VIEW)
end

return strokes
