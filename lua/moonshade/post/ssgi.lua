-- N.ssgi: one bounce of diffuse light from what is on the screen. Rays leave as densely as the cosine, so the mean of
-- what they find is the irradiance over pi.

local N = require("moonshade.nodes.core")
local Sequence = require("moonshade.render.jobs.sequence")
local Surfaces = require("moonshade.post.surfaces")
local common = require("moonshade.post.common")
local registry = require("moonshade.nodes.registry")
local rtt = require("moonshade.render.jobs.rtt")
local screenRays = require("moonshade.post.screen_rays")
local stageTexture = require("moonshade.render.stage_texture")

local MAX_RAYS = 64

local function arriving(picture, surfaces, random, parameters)
  return N.Fn(function()
    local here, sum = surfaces:here(), N.vec4(0):toVar()
    local rays = N.ceil(N.clamp(parameters.sliceCount, 1, MAX_RAYS))
    N.Loop(N.select(here.isBackground, N.int(0), N.int(rays)), function(i)
      sum:addAssign(screenRays.trace(surfaces, picture, {
        origin = here.position,
        direction = screenRays.about(here.normal, N.sqrt(N.fract(random.x + i / rays)), (i + random.y) / rays),
        reach = parameters.radius,
        thickness = parameters.thickness,
        steps = parameters.stepCount,
        dither = random.z,
      }))
    end)
    return sum / rays
  end)()
end

registry.define("ssgi", {
  doc = "ssgi(pass): the light that surfaces scatter from what is on the screen, to be added. ssgi(node, depth, "
    .. "normals, camera) gives the light that arrives, with the open share of the sky as alpha. It has giIntensity, "
    .. "aoIntensity, radius, thickness, sliceCount, stepCount and resolutionScale.",
  example = "N.ssgi(N.pass(ms.Scene{}, ms.PerspectiveCamera{}))",
}, function(input, depth, normals, camera)
  local picture, measure = common.texture(input, "ssgi's input")
  local pass = depth and Surfaces.findPass(input) or not depth and Surfaces.passOf(input, "ssgi") or nil
  ---@cast pass ms.ScenePass
  local surfaces =
    Surfaces.new("ssgi", depth or pass:texture("depth"), normals or pass and pass:texture("normal"), camera)
  local parameters = { giIntensity = N.uniform(1), aoIntensity = N.uniform(1), radius = N.uniform(1e9) }
  parameters.thickness, parameters.sliceCount, parameters.stepCount = N.uniform(0.5), N.uniform(2), N.uniform(12)
  local resolution = { scale = 1 }
  local sequence = Sequence.new(stageTexture.scaled(measure, resolution))
  local found = screenRays.smoothed(
    arriving(picture, surfaces, screenRays.random(sequence), parameters),
    { name = "ssgi", surfaces = surfaces, sequence = sequence, pass = pass }
  )
  local light, open = found.rgb * parameters.giIntensity, N.pow(N.max(1 - found.a, 1e-6), parameters.aoIntensity)
  local shading = not depth and pass:texture("shading")
  local result = shading and N.vec4(light * pass:texture("albedo").rgb * ((1 - shading.y) * shading.z), 0)
    or N.vec4(light, open)
  local made = rtt.new(result, { measure = measure, label = "ssgi" })
  assert(common.imageOf(made)).pass = pass
  local methods = common.result("ssgi", made, parameters, resolution)._members.methods
  function methods.getGINode()
    return N.vec4(light, 1)
  end
  function methods.getAONode()
    return open
  end
  return made
end)
