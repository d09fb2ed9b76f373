-- N.ssr: reflections of what is on the screen. A rough surface sends each ray off a random facet of its own (Walter et
-- al., "Microfacet Models for Refraction through Rough Surfaces", 2007).

local N = require("moonshade.nodes.core")
local Sequence = require("moonshade.render.jobs.sequence")
local Surfaces = require("moonshade.post.surfaces")
local brdf = require("moonshade.materials.brdf")
local common = require("moonshade.post.common")
local kinds = require("moonshade.base.kinds")
local node = require("moonshade.nodes.node")
local registry = require("moonshade.nodes.registry")
local rtt = require("moonshade.render.jobs.rtt")
local screenRays = require("moonshade.post.screen_rays")
local stageTexture = require("moonshade.render.stage_texture")
local values = require("moonshade.nodes.values")

-- The steepest tenth of the facets gives most of the noise, and is left out.
local FACETS = 0.9

local FLOAT = values.slotKind("float")
local OPTIONS = kinds.record({
  metalnessNode = { kind = FLOAT },
  roughnessNode = { kind = FLOAT },
  camera = { kind = kinds.any },
})

local function reflection(picture, surfaces, roughness, random, parameters)
  return N.Fn(function()
    local here, found = surfaces:here(), N.vec4(0):toVar()
    N.If(here.isBackground:Not():And(roughness:lessThan(1)), function()
      local share = random.x * FACETS
      local facet = screenRays.about(here.normal, N.inverseSqrt(1 + roughness ^ 4 * share / (1 - share)), random.y)
      local direction = N.reflect(-here.toEye, facet)
      found:assign(screenRays.trace(surfaces, picture, {
        origin = here.position,
        direction = direction - here.normal * (2 * N.min(N.dot(direction, here.normal), 0)),
        reach = parameters.maxDistance,
        thickness = parameters.thickness,
        stride = 2 / N.clamp(parameters.quality, 0.01, 2),
        dither = random.z,
      }))
    end)
    return found
  end)()
end

--- The share of light that each pixel's material reflects. The roughest fade out, and with them all that have no gloss.
local function reflectance(pass, surfaces, roughness)
  local here, metalness = surfaces:here(), pass:texture("shading").y
  local albedo = brdf.albedo(N.clamp(N.dot(here.normal, here.toEye), 1e-3, 1), N.clamp(roughness, 0.01, 1))
  local headOn = N.mix(N.vec3(brdf.DIELECTRIC_F0), pass:texture("albedo").rgb, metalness)
  return brdf.reflected(albedo, headOn, 1) * (1 - N.smoothstep(0.7, 0.95, roughness))
end

registry.define("ssr", {
  doc = "ssr(pass) or ssr(node, depth, normals, metalness, roughness, camera): the light that surfaces reflect from "
    .. "what is on the screen, to be added. It has opacity, maxDistance, thickness, quality and resolutionScale.",
  example = "N.ssr(N.pass(ms.Scene{}, ms.PerspectiveCamera{}))",
}, function(input, depth, normals, metalness, roughness, camera)
  if type(metalness) == "table" and not node.is(metalness) then
    local options = OPTIONS.check(metalness, "ssr's options")
    metalness, roughness, camera = options.metalnessNode, options.roughnessNode, options.camera
  end
  local picture, measure = common.texture(input, "ssr's input")
  local pass = depth and metalness and Surfaces.findPass(input) or nil
  pass = pass or not (depth and metalness) and Surfaces.passOf(input, "ssr") or nil
  ---@cast pass ms.ScenePass
  local surfaces =
    Surfaces.new("ssr", depth or pass:texture("depth"), normals or pass and pass:texture("normal"), camera)
  local parameters =
    { opacity = N.uniform(1), maxDistance = N.uniform(1e9), thickness = N.uniform(0.2), quality = N.uniform(0.5) }
  roughness = roughness and common.color(roughness, "ssr's roughness").x
    or metalness and N.float(0)
    or pass:texture("shading").x
  local resolution = { scale = 1 }
  local sequence = Sequence.new(stageTexture.scaled(measure, resolution))
  local light = screenRays.smoothed(
    reflection(picture, surfaces, roughness, screenRays.random(sequence), parameters),
    { name = "ssr", surfaces = surfaces, sequence = sequence, pass = pass, blur = N.smoothstep(0.06, 0.15, roughness) }
  )
  local weight = metalness and common.color(metalness, "ssr's metalness").x or reflectance(pass, surfaces, roughness)
  local added = rtt.new(N.vec4(light.rgb * weight * parameters.opacity, 0), { measure = measure, label = "ssr" })
  assert(common.imageOf(added)).pass = pass
  return common.result("ssr", added, parameters, resolution)
end)
