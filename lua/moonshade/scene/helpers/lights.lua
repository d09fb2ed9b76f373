-- Helpers that show where lights are, and where they shine.

local aiming = require("moonshade.scene.aiming")
local class = require("moonshade.base.class")
local color = require("moonshade.base.color")
local helper = require("moonshade.scene.helpers.helper")
local kinds = require("moonshade.base.kinds")
local quaternion = require("moonshade.base.quaternion")
local spatial = require("moonshade.scene.spatial")
local vector = require("moonshade.base.vector")

local lightHelpers = {}

local vec3 = vector.vec3

-- For a spot light whose light has no end.
local ENDLESS = 1000

local function define(name, fields, draw)
  local kind = kinds.where("a " .. name, function(value)
    local Class = class.of(value)
    return Class and Class.methods["is" .. name]
  end, "ms." .. name)
  fields.object = { kind = kinds.optional(kind), doc = "The light that it shows." }
  fields.color = { kind = kinds.optional(color.kind), doc = "Of its lines; the light's own by default." }
  lightHelpers["new" .. name] = helper.define(name .. "Helper", fields, function(self, pen, light)
    draw(self, pen, light, self.color or light.color)
  end, { fog = false })
end

--- A function from a space at the light, with +z towards its target, to the world; and how far off the target is.
local function spaceOf(light)
  local from, target = light:getWorldPosition(), light.target
  target = class.isDisposed(target) and vec3(0) or class.of(target) and target:getWorldPosition() or target
  local way = target - from
  local turn = quaternion.fromBasis(aiming.axes(way.x, way.y, way.z, spatial.UP))
  return function(x, y, z)
    return from + turn * vec3(x, y, z)
  end, way:length()
end

define("DirectionalLight", {
  size = { kind = kinds.notNegative, default = 1, doc = "Half the side of its square." },
}, function(self, pen, light, shade)
  local place, distance = spaceOf(light)
  local corners = helper.square(function(x, y)
    return place(x * self.size, y * self.size, 0)
  end)
  helper.loop(pen, corners, shade)
  pen(place(0, 0, 0), place(0, 0, distance), shade)
end)

define("PointLight", {
  sphereSize = { kind = kinds.notNegative, default = 1, doc = "From the light to the corners of its cage." },
}, function(self, pen, light, shade)
  local toWorld = light.matrixWorld
  for axis = 1, 3 do
    local corners = helper.square(function(x, y)
      local corner = vec3(0)
      corner[axis], corner[axis % 3 + 1] = (x + y) / 2, (x - y) / 2
      return toWorld * (corner * self.sphereSize)
    end)
    helper.loop(pen, corners, shade)
  end
end)

define("SpotLight", {}, function(_, pen, light, shade)
  local place, length, rim = spaceOf(light), light.distance > 0 and light.distance or ENDLESS, {}
  local radius = length * math.min(math.tan(light.angle), ENDLESS)
  for i = 1, 32 do
    rim[i] = place(radius * math.cos(i * math.pi / 16), radius * math.sin(i * math.pi / 16), length)
  end
  for _, tip in ipairs({ place(0, 0, length), rim[8], rim[16], rim[24], rim[32] }) do
    pen(place(0, 0, 0), tip, shade)
  end
  helper.loop(pen, rim, shade)
end)

return lightHelpers
