-- Samples spot lights' maps and probes' sources. Which texture is in which slot is data.

local N = require("moonshade.nodes.core")
local interface = require("moonshade.nodes.interface")
local maps = require("moonshade.nodes.environment_maps")
local primitives = require("moonshade.nodes.primitives")
local textures = require("moonshade.nodes.textures")

local lightTextures = {}

---@class ms.LightTexture: ms.Need
---@field feature "spotMaps"|"lightProbes"
---@field number integer
---@field texture? ms.Texture

local spots, probes = {}, {}

--- The picture that a lamp projects, or white. Its top is towards the world's +y. Call it inside an Fn.
---@param builder ms.Builder
---@param slot ms.Node
---@param direction ms.Node towards the lamp
---@param cone ms.Node the lamp's second row
---@return ms.Node
function lightTextures.projected(builder, slot, direction, cone)
  local color = N.vec3(1):toVar()
  for i = 1, builder.subject.mode.spotMaps do
    spots[i] = spots[i]
      or { kind = "light_textures", feature = "spotMaps", number = i, slot = textures.newSlot("spotMap") }
    builder:need(spots[i])
    N.If(slot:equal(i), function()
      local toView, steepness = N.mat3(N.cameraViewMatrix), N.length(cone.xyz)
      local axis, cosine = cone.xyz / steepness, -cone.w / steepness
      local across = N.cross(toView * N.vec3(0, 1, 0), axis)
      local right = N.normalize(N.select(N.length(across):greaterThan(1e-4), across, toView * N.vec3(1, 0, 0)))
      local slopes = N.vec2(N.dot(direction, right), N.dot(direction, N.cross(axis, right)))
        / N.max(N.dot(direction, axis), 1e-6)
      local uv = 0.5 - slopes * (0.5 * cosine * N.inversesqrt(N.max(1 - cosine * cosine, 1e-8)))
      local sampler = interface.sampler(builder, spots[i].slot, "sampler2D", false)
      color:assign(primitives.call("vec4", { name = "textureLod" }, { sampler, uv, N.float(0) }).rgb)
    end)
  end
  return color
end

--- The irradiance from the source of the probe with this number.
---@param number integer
---@param normal ms.Node in the view
---@return ms.Node
function lightTextures.irradiance(number, normal)
  if not probes[number] then
    local reader = maps.newReader("prefiltered") --[[@as any]]
    reader.kind, reader.feature, reader.number = "light_textures", "lightProbes", number
    probes[number] = reader
  end
  return probes[number]:roughest(normal * N.mat3(N.cameraViewMatrix)) * math.pi
end

return lightTextures
