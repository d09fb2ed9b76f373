-- N.motionBlur. A pixel gathers along the fastest motion near it, so what moves spreads beyond its own outline (McGuire
-- et al., "A Reconstruction Filter for Plausible Motion Blur", 2012; Jimenez, "Next Generation Post Processing in Call
-- of Duty: Advanced Warfare", 2014).

local N = require("moonshade.nodes.core")
local Surfaces = require("moonshade.post.surfaces")
local common = require("moonshade.post.common")
local moment = require("moonshade.base.moment")
local registry = require("moonshade.nodes.registry")
local rtt = require("moonshade.render.jobs.rtt")
local values = require("moonshade.nodes.values")

-- The picture has this many tiles on its shorter side, and a blur reaches at most REACH of them to each side.
local TILES, REACH, MAX_SAMPLES = 24, 3, 256

-- Depths that differ by this share are clearly one behind the other.
local APART = 0.02

local function tileSide(size)
  return N.ceil(N.max(N.min(size.x, size.y) / TILES, 4))
end

local function tilesOf(measure, isWhole)
  return function(frame)
    local width, height = measure(frame)
    local side = math.ceil(math.max(math.min(width, height) / TILES, 4))
    return math.ceil(width / side), isWhole and height or math.ceil(height / side)
  end
end

--- The longest of the streaks that `streakAt` gives for 0 up to `count`.
local function longest(count, streakAt)
  return N.Fn(function()
    local best = N.vec2(0):toVar()
    N.Loop(N.int(count), function(i)
      local streak = streakAt(i)
      best:assign(N.select(N.lengthSq(streak):greaterThan(N.lengthSq(best)), streak, best))
    end)
    return N.vec4(best, 0, 1)
  end)()
end

--- For each tile, the longest streak that can reach it.
local function dominant(streaks, measure)
  local size, span = N.vec2(streaks:size()), 2 * REACH + 1
  local side, stage = tileSide(size), { measure = tilesOf(measure), label = "motionBlur", filter = "nearest" }
  local function along(source, axis)
    local first = N.floor(N.screenCoordinate) * N.mix(N.vec2(1), side, axis) + 0.5
    return longest(side, function(i)
      return source:sample((first + axis * i) / N.vec2(source:size())).xy
    end)
  end
  local rows = rtt.new(along(streaks, N.vec2(1, 0)), { measure = tilesOf(measure, true), label = "motionBlur" })
  local tiles = rtt.new(along(rows, N.vec2(0, 1)), stage)
  local spread = longest(span * span, function(i)
    local offset = N.vec2(i % span, N.floor((i + 0.5) / span)) - REACH
    local streak = tiles:sample(N.screenUV + offset / N.screenSize).xy
    return streak * N.float(N.all(((N.abs(offset) - 1) * side):lessThanEqual(N.abs(streak))))
  end)
  spread = rtt.new(spread, stage)
  return spread:sample(N.screenCoordinate / side / N.vec2(spread:size())).xy
end

--- A sample counts if it lies in front and reaches this pixel, or behind and this pixel's own motion uncovers it.
local function gather(picture, streaks, direction, samples)
  return N.Fn(function()
    local own, here, length = picture:sample(N.screenUV), streaks:sample(N.screenUV), N.length(direction)
    local pairCount =
      N.select(length:lessThan(0.5), 0, N.ceil(N.clamp(samples / 2, 1, N.min(length + 1, MAX_SAMPLES / 2))))
    local sum = N.vec4(0):toVar()
    N.Loop(N.int(pairCount), function(i)
      local along = (i + Surfaces.DITHER.x) / pairCount
      for sign = -1, 1, 2 do
        local uv = N.screenUV + direction * (sign * along) / N.screenSize
        local there = streaks:sample(uv)
        local isInOrder = N.saturate(1 + N.vec2(-1, 1) * ((there.z - here.z) / APART))
        local reaches = N.saturate(N.vec2(N.length(there.xy), N.length(here.xy)) - along * length + 0.75) * isInOrder
        sum:addAssign((picture:sample(uv) - own) * N.max(reaches.x, reaches.y))
      end
    end)
    return own + sum / N.max(2 * pairCount, 1)
  end)()
end

--- The nearest place around this pixel, and its depth. A smoothed edge has its colour, and so must move with it.
local function nearest(depth)
  local best = N.vec3(N.screenUV, depth.x)
  for i = 0, 3 do
    local uv = N.screenUV + N.vec2(i % 2 * 2 - 1, math.floor(i / 2) * 2 - 1) / N.screenSize
    local place = N.vec3(uv, depth:sample(uv).x)
    best = N.mix(best, place, N.float(place.z:lessThan(best.z)))
  end
  return best
end

registry.define("motionBlur", {
  doc = "motionBlur(pass) or motionBlur(node, velocity [, samples]): blurs what moves. It has shutter, the share of a "
    .. "frame's time that it shows (0.5), and samples (32). A velocity of your own is a streak in screenUV's units.",
  example = "N.motionBlur(N.pass(ms.Scene{}, ms.PerspectiveCamera{}))",
}, function(input, velocity, samples)
  local picture, measure = common.texture(input, "motionBlur's input")
  local pass = velocity and Surfaces.findPass(input) or not velocity and Surfaces.passOf(input, "motionBlur")
  local parameters = {
    shutter = N.uniform(velocity and 1 or 0.5),
    samples = common.parameter(samples, 32, "float", "motionBlur's samples"),
  }
  local image = common.imageOf(velocity)
  local motion = velocity and common.color(values.node(velocity, "motionBlur's velocity"), "motionBlur's velocity").xy
  ---@cast pass ms.ScenePass
  local place = pass and nearest(pass:texture("depth")) --[[@as ms.Node]]
  if not velocity or image and image.pass then
    motion = (motion or pass:texture("velocity"):sample(place.xy).xy) * N.vec2(0.5, -0.5)
  end
  -- Half of each pixel's streak, in pixels, and the logarithm of its distance.
  local half = motion * N.screenSize * (parameters.shutter / 2)
  half = half * N.min(REACH * tileSide(N.screenSize) / N.max(N.length(half), 1e-6), 1)
  local depth = pass and N.log(N.clamp(-pass.lens:viewZ(place.z), 1e-6, 1e18)) or 0
  local streaks = rtt.new(N.vec4(half, depth, 1), { measure = measure, label = "motionBlur", filter = "nearest" })
  local blurred = gather(picture, streaks, dominant(streaks, measure), parameters.samples)
  moment.showsMotion = moment.showsMotion or pass ~= nil
  return common.result("motionBlur", rtt.new(blurred, { measure = measure, label = "motionBlur" }), parameters)
end)
