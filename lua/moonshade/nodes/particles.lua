-- What crowds of small things need: a random value for each, and a way to face the camera.

local N = require("moonshade.nodes.core")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local perRun = require("moonshade.base.per_run")
local registry = require("moonshade.nodes.registry")
local values = require("moonshade.nodes.values")

require("moonshade.nodes.noise")

registry.define("range", {
  doc = "range(min, max): a random value between two numbers, vectors or colours, for each instance. "
    .. "Each call and each component has values of its own, which are the same in every run.",
  example = "N.range(N.vec3(-1), N.vec3(1))",
}, function(min, max)
  local low, lowType = values.operand(min, "range's min")
  local high, highType = values.operand(max, "range's max")
  if lowType.isMatrix or highType.isMatrix then
    errors.raise("range takes numbers, vectors or colours, got %s and %s", lowType.name, highType.name)
  end
  local size, parts = math.max(lowType.size, highType.size), {}
  for i = 1, size do
    perRun.rangeCount = (perRun.rangeCount or 0) + 1
    parts[i] = N.hash(N.uvec2(N.instanceIndex, perRun.rangeCount * 0x9e3779 % 2 ^ 31))
  end
  local type = size > 1 and "vec" .. size or "float"
  return N.mix(
    values.expect(low, type, "range's min"),
    values.expect(high, type, "range's max"),
    N[type](unpack(parts))
  )
end)

local BILLBOARD = kinds.record({
  position = { kind = values.slotKind("vec3") },
  horizontal = { kind = kinds.boolean, default = true },
  vertical = { kind = kinds.boolean, default = false },
  horizontalRotation = { kind = kinds.boolean, default = false },
})

--- The object's three axes in the view, as they are turned.
local function turnedAxes(options, centre)
  local axes = N.mat3(N.modelViewMatrix)
  local x, y, z = axes:element(0), axes:element(1), axes:element(2)
  if options.horizontalRotation then
    local up = N.cameraViewMatrix:element(1).xyz
    local right = N.normalize(N.cross(centre, up))
    return right * N.length(x), up * N.length(y), N.cross(right, up) * N.length(z)
  end
  local right, up = N.vec3(N.length(x), 0, 0), N.vec3(0, N.length(y), 0)
  return options.horizontal and right or x, options.vertical and up or y, N.vec3(0, 0, 1)
end

registry.define("billboarding", {
  doc = "billboarding([{position, horizontal, vertical, horizontalRotation}]): a vertexNode that turns the geometry to "
    .. "the camera, about its own place or a position in the world. It stays upright unless `vertical` is true. "
    .. "With horizontalRotation it turns about the world's y, towards where the camera is.",
  example = "N.billboarding{ vertical = true }",
}, function(given)
  local options = BILLBOARD.check(given or {}, "billboarding's options")
  local centre = options.position and (N.cameraViewMatrix * N.vec3(options.position)).xyz
    or N.positionView - N.mat3(N.modelViewMatrix) * N.positionGeometry
  return N.cameraProjectionMatrix * (centre + N.mat3(turnedAxes(options, centre)) * N.positionGeometry)
end)
