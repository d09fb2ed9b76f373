-- N.godrays: the light of one lamp that the air scatters towards the camera, which its shadows cut into shafts.

local N = require("moonshade.nodes.core")
local Object = require("moonshade.scene.object")
local Surfaces = require("moonshade.post.surfaces")
local common = require("moonshade.post.common")
local errors = require("moonshade.base.errors")
local lit = require("moonshade.materials.lit")
local litScreen = require("moonshade.render.jobs.lit_screen")
local primitives = require("moonshade.nodes.primitives")
local rays = require("moonshade.nodes.rays")
local registry = require("moonshade.nodes.registry")
local rtt = require("moonshade.render.jobs.rtt")
local stageTexture = require("moonshade.render.stage_texture")

require("moonshade.nodes.lighting_contexts")

local DEFAULTS = { density = 0.05, anisotropy = 0.4, maxDistance = 50, raymarchSteps = 32 }

--- The context marks the one light by turning its sign.
local function lightFrom(light, direction, anisotropy)
  local sum = primitives.late("vec3", function(builder)
    return lit.sum(builder, function(each)
      return N.max(-each.color, 0) * rays.phase(N.dot(each.direction, direction), anisotropy)
    end)
  end, true, { direction })
  return N.builtinShadowContext(N.float(-1), light, sum)
end

--- The light along this pixel's ray, and in w the depth at which that ends.
local function march(pass, light, p, depth)
  local last = pass.lens:position(N.screenUV, -depth)
  local ray = rays.to(last)
  local direction, steps = N.normalize(ray), N.clamp(N.floor(p.raymarchSteps), 1, 1024)
  local thickness = N.max(p.density, 0) * N.length(ray) / steps
  return N.Fn(function()
    local sum = N.vec3(0):toVar()
    N.Loop(N.int(steps), function(i)
      local point = (last - ray * (1 - (N.float(i) + Surfaces.DITHER.x) / steps)):toVar()
      sum:addAssign(rays.inAir(point, lightFrom(light, direction, p.anisotropy)) * N.exp(-thickness * N.float(i)))
    end)
    return N.vec4(N.min(sum * (1 - N.exp(-thickness)), 6e4), N.min(depth, 6e4))
  end)()
end

--- The mean over a tile of the dither, of the rays that end about as far away as this pixel's.
local function smoothed(noisy, depth)
  return N.Fn(function()
    local sum, size = N.vec4(0):toVar(), N.vec2(noisy:size())
    N.Loop(16, function(i)
      local texel = noisy:sample((N.floor(N.screenUV * size) + N.vec2(i % 4, i:shiftRight(2)) - 1.5) / size)
      local gap = N.pow2((texel.w - depth) / (0.1 * depth + 1e-6))
      sum:addAssign(N.vec4(texel.rgb, 1) / (1 + N.min(gap * gap, 1e12)))
    end)
    return N.vec4(sum.rgb / sum.w, 0)
  end)()
end

registry.define("godrays", {
  doc = "godrays(pass, light): shafts of one light in the air, to be added to the picture. Its members are density, "
    .. "anisotropy, maxDistance, raymarchSteps and resolutionScale.",
  example = "N.godrays(N.pass(ms.Scene{}, ms.PerspectiveCamera{}), ms.DirectionalLight{ castShadow = true })",
}, function(input, second, third)
  local pass, light = Surfaces.passOf(input, "godrays"), Object.kind.check(third or second, "godrays's light")
  if not (light.isDirectionalLight or light.isPointLight or light.isSpotLight) then
    errors.raise("godrays needs a directional, point or spot light, got %s", tostring(light))
  elseif third and second ~= pass.camera then
    errors.raise("in godrays(depth, camera, light), the camera must be that of the depth's pass")
  end
  local parameters, resolution = {}, { scale = 0.5 }
  for name, default in pairs(DEFAULTS) do
    parameters[name] = common.parameter(nil, default, "float", "godrays's " .. name)
  end
  local depth = N.min(-pass.lens:viewZ(pass:texture("depth").x), parameters.maxDistance)
  local measure = stageTexture.scaled(pass.measure, resolution)
  local noisy = litScreen.node(march(pass, light, parameters, depth), pass, "godrays", measure)
  local made = rtt.new(smoothed(noisy, depth), { measure = pass.measure, label = "godrays" })
  assert(common.imageOf(made)).pass = pass
  return common.result("godrays", made, parameters, resolution)
end)
