-- Rays through the air: where one is within a box, how air scatters light, and N.RaymarchingBox.

local N = require("moonshade.nodes.core")
local errors = require("moonshade.base.errors")
local inputs = require("moonshade.nodes.inputs")
local kinds = require("moonshade.base.kinds")
local redefined = require("moonshade.nodes.redefined")
local registry = require("moonshade.nodes.registry")
local values = require("moonshade.nodes.values")
local view = require("moonshade.nodes.view_block").nodes

local rays = {}

rays.stepsKind = kinds.integer(1, 1024)

--- From the camera to a point of the view. Under an orthographic camera, it starts in the camera's plane.
---@param point ms.Node
---@return ms.Node
function rays.to(point)
  return N.vec3(point.xy * (1 - view.isOrthographic), point.z)
end

local toView = N.mat3(N.modelViewMatrix) * inputs.placement
local course = N.varying(N.inverse(toView) * rays.to(N.positionView))
local origin = N.varying(N.positionGeometry) - course

--- From the camera to the surface, in the geometry's space.
rays.course = course

--- Where this pixel's ray enters and leaves a box in the geometry's space, with the camera at 0 and the surface at 1.
--- Kay and Kajiya, "Ray Tracing Complex Scenes", 1986.
---@param low ms.Node|number
---@param high ms.Node|number
---@return ms.Node entry
---@return ms.Node exit
function rays.within(low, high)
  local slope = (N.step(0, course) * 2 - 1) / N.max(N.abs(course), 1e-12)
  local a, b = (low - origin) * slope, (high - origin) * slope
  local first, last = N.min(a, b), N.max(a, b)
  return N.max(N.max(first.x, first.y), N.max(first.z, 0)), N.min(N.min(last.x, last.y), last.z)
end

--- The share of scattered light for each steradian (Henyey and Greenstein, "Diffuse Radiation in the Galaxy", 1941).
---@param cosine ms.Node of the angle by which the light turns
---@param anisotropy ms.Node
---@return ms.Node
function rays.phase(cosine, anisotropy)
  local g = N.clamp(anisotropy, -0.99, 0.99)
  local spread = 1 + g * g - 2 * g * cosine
  return (1 - g * g) / (4 * math.pi * spread * N.sqrt(spread))
end

--- A graph as it is at a point of the view where there is no surface. Lights and shadows are looked up there.
---@param point ms.Node
---@param value ms.Node
---@return ms.Node
function rays.inAir(point, value)
  local world = (N.cameraWorldMatrix * N.vec4(point, 1)).xyz
  return redefined(value, { N.positionView, N.positionWorld, N.normalViewGeometry }, { point, world, N.vec3(0) })
end

registry.define("RaymarchingBox", {
  doc = "RaymarchingBox(steps, fn): in an Fn, calls fn{ positionRay, stepSize } along this pixel's ray through the "
    .. "geometry's unit box, from front to back.",
  example = "N.Fn(function() local sum = N.float(0):toVar() "
    .. "N.RaymarchingBox(8, function(ray) sum:addAssign(ray.stepSize) end) return sum end)()",
  receiver = false,
}, function(steps, visit)
  if type(steps) == "number" then
    rays.stepsKind.check(steps, "RaymarchingBox's steps")
  end
  if type(visit) ~= "function" then
    errors.raise("RaymarchingBox takes a number of steps and a function, got %s", errors.describe(visit))
  end
  local entry, exit = rays.within(-0.5, 0.5)
  local size = N.abs(course)
  local stride = 1 / (N.max(N.max(size.x, size.y), size.z) * N.float(values.node(steps, "RaymarchingBox's steps")))
  N.Loop(N.int(N.clamp(N.ceil((exit - entry) / stride), 0, 1024)), function(i)
    local from = entry + N.float(i) * stride
    local span = N.min(stride, exit - from)
    visit({ positionRay = origin + course * (from + span / 2), stepSize = span * N.length(course) })
  end)
end)

return rays
