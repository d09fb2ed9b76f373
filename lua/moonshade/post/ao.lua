-- N.ao: ambient occlusion from a depth texture, by Jimenez et al., "Practical Realtime Strategies for Accurate
-- Indirect Occlusion" (2016). Each pixel of a 4x4 tile looks in other directions, and a second stage averages them.

local N = require("moonshade.nodes.core")
local Surfaces = require("moonshade.post.surfaces")
local common = require("moonshade.post.common")
local registry = require("moonshade.nodes.registry")
local rtt = require("moonshade.render.jobs.rtt")
local stageTexture = require("moonshade.render.stage_texture")

local SLICES, MAX_SAMPLES = 3, 256

-- How far a point is lifted, as a share of its distance, so that rounding does not make a plane shade itself.
local LIFT = 0.0005

--- Raises the cosine of the horizon, measured from the eye's direction, to what shows at `uv`.
local function raiseHorizon(horizon, surfaces, here, uv, parameters)
  local texel = surfaces:snap(uv)
  local offset = surfaces:position(texel) - (here.position - here.toEye * (here.position.z * LIFT))
  local distance = N.max(N.length(offset), 1e-9)
  local isOnScreen = N.all(N.abs(texel - 0.5):lessThan(0.5))
  local isAbove = N.dot(offset, here.normal):greaterThan(0)
  local counts = isOnScreen:And(isAbove):And(N.abs(offset.z):lessThan(parameters.thickness))
  local nearness = N.saturate(1 - (distance / parameters.radius) ^ 2) * N.float(counts)
  horizon:assign(N.mix(horizon, N.max(horizon, N.dot(offset, here.toEye) / distance), nearness))
end

--- The light that arrives between the eye's direction and a horizon, weighted by the cosine (the paper's equation 7).
local function arc(horizon, tilt)
  return (N.cos(tilt) + 2 * horizon * N.sin(tilt) - N.cos(2 * horizon - tilt)) / 4
end

--- The light that gets past the horizons in one plane through the eye, and the light that would with none.
local function slice(surfaces, here, heading, jitter, parameters)
  local sideways = N.normalize(N.vec3(heading, 0) - here.toEye * N.dot(N.vec3(heading, 0), here.toEye))
  local normal = N.vec2(N.dot(here.normal, sideways), N.max(N.dot(here.normal, here.toEye), 1e-4))
  local tilt = N.atan(normal.x, normal.y)
  local reach = heading * N.vec2(0.5, -0.5) * parameters.radius / surfaces.lens:halfExtent(here.position.z)
  local steps = N.ceil(N.clamp(parameters.samples, 1, MAX_SAMPLES) / SLICES)
  local ahead, behind = N.sin(-tilt):toVar(), N.sin(tilt):toVar()
  N.Loop(N.int(steps), function(i)
    -- Near samples matter most, so they lie closer together.
    local offset = reach * ((i + jitter) / steps) ^ 2
    raiseHorizon(ahead, surfaces, here, here.uv + offset, parameters)
    raiseHorizon(behind, surfaces, here, here.uv - offset, parameters)
  end)
  local open = arc(N.acos(N.clamp(ahead, -1, 1)), tilt) + arc(-N.acos(N.clamp(behind, -1, 1)), tilt)
  return N.vec2(open, N.cos(tilt) + tilt * N.sin(tilt)) * N.length(normal)
end

local function visibility(surfaces, parameters)
  return N.Fn(function()
    local here, light = surfaces:here(), N.vec2(1e-6):toVar()
    local turn, jitter = Surfaces.DITHER.x, Surfaces.DITHER.y
    N.Loop(N.select(here.isBackground, N.int(0), N.int(SLICES)), function(i)
      local angle = (i + turn) * (math.pi / SLICES)
      light:addAssign(slice(surfaces, here, N.vec2(N.cos(angle), N.sin(angle)), jitter, parameters))
    end)
    return N.vec4(N.saturate(light.x / light.y), 0, 0, 1)
  end)()
end

local function red(texel)
  return texel.x
end

registry.define("ao", {
  doc = "ao(depth, normals, camera) or ao(pass): how much ambient light reaches each pixel, from 0 to 1, for "
    .. "builtinAOContext. It has radius, thickness, scale and samples. With nil for normals, the depth gives them.",
  example = "N.ao(N.pass(ms.Scene{}, ms.PerspectiveCamera{}))",
}, function(depth, normals, camera)
  local surfaces, resolution = Surfaces.new("ao", depth, normals, camera), { scale = 1 }
  local parameters =
    { radius = N.uniform(0.25), thickness = N.uniform(1), scale = N.uniform(1), samples = N.uniform(16) }
  local stage = { measure = stageTexture.scaled(stageTexture.frameSize, resolution), label = "ao", format = "rgba8" }
  local mean = surfaces:averageOverTile(rtt.new(visibility(surfaces, parameters), stage)).x
  local smooth = rtt.new(N.vec4(N.vec3(N.pow(N.max(mean, 1e-6), parameters.scale)), 1), stage)
  local find = assert(common.imageOf(smooth)).find
  local amount = stageTexture.node({ find = find, measure = stage.measure, finish = red, source = smooth }, "float")
  return common.result("ao", amount, parameters, resolution)
end)
