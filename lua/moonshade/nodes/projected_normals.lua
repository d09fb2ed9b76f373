-- Directions for looking up an environment that is not infinitely far away.

local N = require("moonshade.nodes.core")
local registry = require("moonshade.nodes.registry")
local values = require("moonshade.nodes.values")

-- Lagarde and Zanuttini 2012, "Local Image-based Lighting with Parallax-corrected Cubemaps".
registry.define("getParallaxCorrectNormal", {
  doc = "getParallaxCorrectNormal(direction, size, center): from a box's centre to where a ray in the world leaves it.",
  example = "N.getParallaxCorrectNormal(N.normalWorld, N.vec3(20), N.vec3(0))",
}, function(direction, size, center)
  direction = N.normalize(values.convert(direction, "vec3", "getParallaxCorrectNormal's argument 1"))
  size = values.convert(size, "vec3", "getParallaxCorrectNormal's argument 2")
  local start = N.positionWorld - values.convert(center, "vec3", "getParallaxCorrectNormal's argument 3")
  local heading = N.step(N.vec3(0), direction) * 2 - 1
  local toWalls = (size / 2 - start * heading) / N.max(N.abs(direction), 1e-12)
  return start + direction * N.min(toWalls.x, toWalls.y, toWalls.z)
end)

registry.define("getGroundProjectedNormal", {
  doc = "getGroundProjectedNormal(radius, height): the direction in a panorama, taken from that height, that lays its "
    .. "ground at y = 0 under a dome.",
  example = "N.getGroundProjectedNormal(100, 15)",
}, function(radius, height)
  radius = values.convert(radius, "float", "getGroundProjectedNormal's argument 1")
  height = values.convert(height, "float", "getGroundProjectedNormal's argument 2")
  local ray = N.normalize(N.positionWorld) -- a background is a sphere around the origin
  local eye = N.cameraPosition - N.vec3(0, height, 0)
  local along = N.dot(eye, ray)
  local toDome = N.sqrt(N.max(along * along + radius * radius - N.dot(eye, eye), 0)) - along
  local toGround = N.cameraPosition.y / N.max(-ray.y, 1e-12)
  return N.normalize(eye + ray * N.select(toGround:greaterThan(0), N.min(toGround, toDome), toDome))
end)
