-- Blends a picture with its own past, which is found by its velocity and held to the colours that are around it in the
-- present (Karis, "High Quality Temporal Supersampling", 2014; Salvi, "An Excursion in Temporal Supersampling", 2016).

local N = require("moonshade.nodes.core")
local rtt = require("moonshade.render.jobs.rtt")

local temporal = {}

-- The least share of a new frame, at rest and at a pixel a frame. Each resampling blurs, so what moves forgets sooner.
local AT_REST, IN_MOTION = 1 / 16, 1 / 6

-- An infinite pixel would stay for ever.
local LARGEST = 65000

--- Catmull and Rom's cubic, from five bilinear samples: the four corners weigh next to nothing.
local function sharpSample(picture, uv)
  local place = uv * N.screenSize - 0.5
  local t, centre = N.fract(place), N.floor(place) + 0.5
  local before, after = -0.5 * t * (1 - t) * (1 - t), -0.5 * t * t * (1 - t)
  local inner = 1 - before - after
  local middle = centre + t * (0.5 + t * (2 - 1.5 * t)) / inner
  local sum, total = 0, 0
  for _, tap in ipairs({
    { middle.x, middle.y, inner.x * inner.y },
    { centre.x - 1, middle.y, before.x * inner.y },
    { centre.x + 2, middle.y, after.x * inner.y },
    { middle.x, centre.y - 1, inner.x * before.y },
    { middle.x, centre.y + 2, inner.x * after.y },
  }) do
    sum, total = sum + picture:sample(N.vec2(tap[1], tap[2]) / N.screenSize) * tap[3], total + tap[3]
  end
  return sum / total
end

--- Of the 3x3 pixels here: their range, mean and deviation, and where the nearest is, whose edge moves with it.
local function neighbourhood(picture, depth)
  local low, high, sum, squares, nearest = N.vec4(LARGEST), N.vec4(-LARGEST), 0, 0, nil
  for _, i in ipairs({ 4, 0, 1, 2, 3, 5, 6, 7, 8 }) do
    local uv = N.screenUV + N.vec2(i % 3 - 1, math.floor(i / 3) - 1) / N.screenSize
    local color = N.min(picture:sample(uv), LARGEST)
    low, high, sum, squares = N.min(low, color), N.max(high, color), sum + color, squares + color * color
    if i % 2 == 0 then
      local place = N.vec3(uv, depth:sample(uv).x)
      nearest = nearest and N.mix(nearest, place, N.float(place.z:lessThan(nearest.z))) or place
    end
  end
  local deviation = N.sqrt(N.max(squares / 9 - (sum / 9) * (sum / 9), 0))
  return { low = low, high = high, mean = sum / 9, deviation = deviation, nearest = assert(nearest).xy }
end

--- What is brighter than white counts for less, so that a highlight that one frame catches does not flash.
local function weightOf(color)
  return 1 / N.max(color.r, color.g, color.b, 1)
end

---@class ms.TemporalInputs
---@field name string
---@field sequence ms.Sequence
---@field depth ms.Node a texture
---@field velocity ms.Node a texture
---@field leastShare? ms.Node of a new frame, where the velocity does not tell how the picture moves

--- A texture with the mean of a picture's latest frames.
---@param picture ms.Node a texture
---@param inputs ms.TemporalInputs
---@return ms.Node
function temporal.blend(picture, inputs)
  local sequence = inputs.sequence
  local options = { measure = sequence.measure, label = inputs.name, converges = true }
  return rtt.newFeedback(function(previous)
    local present, around = N.min(picture:sample(N.screenUV), LARGEST), neighbourhood(picture, inputs.depth)
    local motion = inputs.velocity:sample(around.nearest).xy * N.vec2(0.5, -0.5)
    local uv, speed = N.screenUV - motion, N.saturate(N.length(motion * N.screenSize))
    local reach = around.deviation * N.mix(3, 1.25, speed)
    local low, high = N.max(around.low, around.mean - reach), N.min(around.high, around.mean + reach)
    local past = N.min(N.max(sharpSample(previous, uv), low), high)
    local isNew = N.float(N.any(N.abs(uv - 0.5):greaterThan(0.5)))
    local share = N.max(sequence.share, N.mix(AT_REST, IN_MOTION, speed), isNew, inputs.leastShare or 0)
    local new, old = share * weightOf(present), (1 - share) * weightOf(past)
    local settled = N.mix(previous, present, sequence.share)
    return N.select(sequence.isSettling, settled, N.mix(past, present, new / (new + old)))
  end, options)
end

return temporal
