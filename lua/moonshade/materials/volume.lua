-- ms.VolumeMaterial: smoke or mist that fills a box or a sphere, and scatters the light that reaches each point.

local N = require("moonshade.nodes.core")
local backdrop = require("moonshade.nodes.backdrop")
local callbacks = require("moonshade.nodes.callbacks")
local common = require("moonshade.materials.common")
local environment = require("moonshade.materials.environment")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local lights = require("moonshade.materials.lights")
local lit = require("moonshade.materials.lit")
local node = require("moonshade.nodes.node")
local primitives = require("moonshade.nodes.primitives")
local rays = require("moonshade.nodes.rays")
local scope = require("moonshade.nodes.scope")
local values = require("moonshade.nodes.values")

local DENSITY = values.slotKind("float")

local SCATTERING = kinds.optional({
  name = "a float node, or a function that gives one",
  type = "ms.Operand|function",
  check = function(value, label)
    return type(value) == "function" and value or DENSITY.check(value, label)
  end,
})

---@type ms.Feature
local medium = {
  properties = {
    color = { value = "white", doc = "The share of the light that it scatters, and does not absorb." },
    density = { value = 1, doc = "How much light it stops in a unit of length." },
    anisotropy = { value = 0, doc = "From -1 to 1: above 0, it scatters light forwards." },
    steps = { value = 25, doc = "The samples along each ray, up to 1024." },
  },
  options = {
    scatteringNode = { kind = SCATTERING, doc = "Multiplies the density: a node, or a function of { positionRay }." },
  },
  slots = function(slots, p)
    slots.color = p.color
  end,
}

--- Where the ray came into the shape, with the camera at 0 and this far wall at 1. All the vertices of a box, and of
--- no other shape, are equally far out along each axis.
local function entry()
  local half, point = N.varying(N.abs(N.positionGeometry)), N.varying(N.positionGeometry)
  local isBox = N.length(N.fwidth(half)):lessThan(0.05 * N.length(N.fwidth(point)))
  local chord = 2 * N.dot(point, rays.course) / N.lengthSq(rays.course)
  return N.saturate(N.select(isBox, (rays.within(-half, half)), 1 - chord))
end

local function densityOf(given)
  if type(given) ~= "function" then
    return node.is(given) and given or 1
  end
  return N.Fn(function()
    local density = given({ positionRay = N.positionWorld })
    return errors.blaming(callbacks.originOf(given), values.convert, density, "float", "what scatteringNode returns")
  end)()
end

--- From the ambient lights and the environment, above and below.
local function surroundings(builder)
  local up, around = N.cameraViewMatrix:element(1).xyz, environment.of(builder)
  local sum = lights.ambient(builder, N.vec3(0))
  return (around and sum + (around.irradiance(up) + around.irradiance(up:negate())) / 2 or sum) / math.pi
end

local function march(builder, color)
  local p, ray = builder.subject.p, rays.to(N.positionView)
  local from, steps = entry(), N.clamp(N.floor(p.steps), 1, 1024)
  local stride = N.max(N.min(backdrop.positionAt(N.viewportDepthTexture()).z / ray.z, 1) - from, 0) / steps
  local direction, ambient = N.normalize(ray), surroundings(builder)
  -- Interleaved gradient noise (Jimenez 2014) trades the steps' bands for grain.
  local offset = N.fract(52.9829189 * N.fract(N.dot(N.screenCoordinate, N.vec2(0.06711056, 0.00583715))))
  local density = N.max(p.density * densityOf(builder.subject.options.scatteringNode), 0)
  local direct = primitives.late("vec3", function()
    return lit.sum(builder, function(light)
      return light.color * rays.phase(N.dot(light.direction, direction), p.anisotropy)
    end)
  end)
  local sum, left = N.vec3(0):toVar(), N.float(1):toVar()
  N.Loop(N.int(steps), function(i)
    local point = (N.positionView - ray * (1 - from - (N.float(i) + offset) * stride)):toVar()
    local stopped = (left * (1 - N.exp(-rays.inAir(point, density) * stride * N.length(ray)))):toVar()
    N.If(stopped:greaterThan(0), function()
      sum:addAssign((rays.inAir(point, direct) + ambient) * stopped)
      left:subAssign(stopped)
    end)
  end)
  return N.vec4(color.rgb * sum / N.max(1 - left, 1e-6), (1 - left) * color.a)
end

local function shade(builder, _, color)
  return scope.record(
    nil,
    N.Fn(function()
      return march(builder, color)
    end)
  )
end

local STATES = { transparent = true, side = "back", depthTest = false, depthWrite = false }

return common.define({ name = "Volume", shade = shade }, { medium }, STATES)
