-- What ssr and ssgi share: following a ray through a depth texture in even steps on the screen (McGuire and Mara,
-- "Efficient GPU Screen-Space Ray Tracing", 2014), and taking the noise out of what such rays find.

local N = require("moonshade.nodes.core")
local Surfaces = require("moonshade.post.surfaces")
local rtt = require("moonshade.render.jobs.rtt")
local temporal = require("moonshade.post.temporal")

local screenRays = {}

local HALVINGS, MAX_STEPS = 6, 1024

-- What a ray finds fades within this share of the picture from its edge, beyond which nothing is known.
local BORDER = 0.03

--- The place on the screen, and a distance that is linear there: the inverse one in perspective.
local function project(lens, point)
  local divisor = N.mix(-point.z, 1, lens.range.z)
  local uv = (point.xy / divisor - lens.frustum.zw) / lens.frustum.xy * N.vec2(0.5, -0.5) + 0.5
  return N.vec3(uv, N.mix(1 / divisor, -point.z, lens.range.z))
end

--- The ray's start on the screen, and its run from there to its end, the near plane or the screen's edge.
local function segment(lens, origin, direction, reach)
  local toNear = (-lens.range.x - origin.z) / N.max(direction.z, 1e-9)
  local start = project(lens, origin)
  local run = project(lens, origin + direction * N.min(reach, toNear, lens.range.y, 1e9)) - start
  local toEdges = N.abs(N.step(0, run.xy) - start.xy) / N.max(N.abs(run.xy), 1e-9)
  return start, run * N.min(toEdges.x, toEdges.y, 1)
end

--- Steps on until the ray may have crossed a surface, and gives whether it has. The last step's surface counts too, or
--- the ray would step over the rim of it.
local function advance(march, steps, placeOf, rayAt, thickness)
  local crosses = N.bool(false):toVar()
  N.Loop(N.int(steps + 1 - march.step), function()
    march.last:assign(march.along)
    march.lastSeen:assign(march.seen)
    march.wasBehind:assign(march.isBehind)
    march.along:assign(placeOf(march.step))
    march.step:addAssign(1)
    local _, distance, seen = rayAt(march.along)
    march.seen:assign(seen)
    march.isBehind:assign(distance:greaterThan(seen))
    local isNear = march.wasBehind:Not():Or(distance:lessThan(seen + thickness))
    crosses:assign(distance:greaterThan(N.min(seen, march.lastSeen)):And(isNear))
    N.If(crosses, function()
      N.Break()
    end)
  end)
  return crosses
end

--- Halves the last step towards the crossing.
local function refine(march, rayAt)
  local before, after = march.last:toVar(), march.along:toVar()
  N.Loop(HALVINGS, function()
    local middle = ((before + after) / 2):toVar()
    local _, distance, seen = rayAt(middle)
    local isPast = distance:greaterThan(N.min(seen, N.select(march.wasBehind, 1e30, march.lastSeen))):toVar()
    after:assign(N.select(isPast, middle, after))
    before:assign(N.select(isPast, before, middle))
  end)
  return after
end

---@class ms.ScreenRay
---@field origin ms.Node in view space
---@field direction ms.Node
---@field reach ms.Node in world units
---@field thickness ms.Node of what the picture shows
---@field dither ms.Node from 0 to 1
---@field stride? ms.Node in pixels
---@field steps? ms.Node in place of a stride: so many, which lie closer together near the origin

--- For use within an Fn. Gives the colour that the ray meets, with an alpha of 1, or else zero.
---@param surfaces ms.Surfaces
---@param picture ms.Node
---@param ray ms.ScreenRay
---@return ms.Node
function screenRays.trace(surfaces, picture, ray)
  local lens = surfaces.lens
  local start, run = segment(lens, ray.origin, ray.direction, ray.reach)
  start, run = start:toVar(), run:toVar()
  local pixels = N.max(N.length(run.xy * surfaces.size), 1e-6)
  local steps, least = N.clamp(N.ceil(ray.steps or pixels / ray.stride), 1, MAX_STEPS), N.min(1 / pixels, 1)
  local function rayAt(along)
    local place = start + run * along
    local distance = N.select(lens.range.z:greaterThan(0), place.z, 1 / place.z)
    return place.xy, distance, -lens:viewZ(surfaces.depth:sample(place.xy).x)
  end
  local march = { step = N.float(0):toVar(), last = N.float(0):toVar(), along = N.float(0):toVar() }
  march.lastSeen, march.seen = N.float(1e30):toVar(), N.float(1e30):toVar()
  march.wasBehind, march.isBehind = N.bool(false):toVar(), N.bool(false):toVar()
  local function placeOf(step)
    local share = N.min((step + ray.dither) / steps, 1)
    return N.mix(least, 1, ray.steps and share * share or share)
  end
  local found = N.vec4(0):toVar()
  -- Neighbouring rays cross surfaces at different steps. With the loops apart, they still refine them together.
  N.Loop(N.int(steps + 1), function()
    N.If(advance(march, steps, placeOf, rayAt, ray.thickness):Not(), function()
      N.Break()
    end)
    local uv, reached, there = rayAt(refine(march, rayAt))
    uv = surfaces:snap(uv)
    local faces = N.dot(surfaces:normal(uv), ray.direction):lessThan(0)
    local isThere = surfaces.depth:sample(uv).x:lessThan(1):And(N.abs(reached - there):lessThan(ray.thickness))
    N.If(faces:And(isThere), function()
      local margin = N.saturate((0.5 - N.abs(uv - 0.5)) / BORDER)
      found:assign(N.vec4(N.min(picture:sample(uv).rgb, 65000), 1) * (margin.x * margin.y))
      N.Break()
    end)
  end)
  return found
end

--- Three numbers from 0 to 1 that differ from pixel to pixel and from frame to frame.
---@param sequence ms.Sequence
---@return ms.Node
function screenRays.random(sequence)
  return N.fract(Surfaces.DITHER + sequence.offset)
end

--- A direction about a normal, from the cosine of its angle to that and the share of a turn around it.
---@return ms.Node
function screenRays.about(normal, cosine, turn)
  local helper = N.select(N.abs(normal.x):lessThan(0.9), N.vec3(1, 0, 0), N.vec3(0, 1, 0))
  local tangent, angle = N.normalize(N.cross(normal, helper)), turn * (2 * math.pi)
  local sideways = tangent * N.cos(angle) + N.cross(normal, tangent) * N.sin(angle)
  return normal * cosine + sideways * N.sqrt(N.saturate(1 - cosine * cosine))
end

--- What rays found, averaged over neighbours and, if there is a pass for the velocity, over frames.
---@param found ms.Node
---@param stage { name: string, surfaces: ms.Surfaces, sequence: ms.Sequence, pass?: ms.ScenePass, blur?: ms.Node }
---@return ms.Node
function screenRays.smoothed(found, stage)
  local options, surfaces = { measure = stage.sequence.measure, label = stage.name }, stage.surfaces
  local mean = surfaces:averageOverTile(rtt.new(found, options), stage.blur)
  local averaged = rtt.new(mean * N.float(surfaces:here().isBackground:Not()), options)
  return not stage.pass and averaged
    or temporal.blend(averaged, {
      name = stage.name,
      sequence = stage.sequence,
      depth = surfaces.depth,
      velocity = stage.pass:texture("velocity"),
      leastShare = stage.blur and (1 - stage.blur) / 2,
    })
end

return screenRays
