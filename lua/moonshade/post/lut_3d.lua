-- N.lut3D: grades colours by a 3D table.

local N = require("moonshade.nodes.core")
local common = require("moonshade.post.common")
local look = require("moonshade.post.look")
local node = require("moonshade.nodes.node")
local polling = require("moonshade.base.polling")
local registry = require("moonshade.nodes.registry")
local textureTypes = require("moonshade.resources.texture_types")
local textures = require("moonshade.nodes.textures")

local UNIT = { low = { 0, 0, 0 }, high = { 1, 1, 1 } }

--- One end of the colours that the table spans. It follows the file, which may be saved again.
local function bound(texture, side)
  local uniform = N.uniform((texture._domain or UNIT)[side])
  polling.set(uniform, "domains", function(own)
    own.value = (texture._domain or UNIT)[side]
  end)
  return uniform
end

registry.define("lut3D", {
  doc = "lut3D(color, table [, intensity]): the colour as a 3D texture maps it, such as one from a .cube file.",
  example = "N.lut3D(N.texture(picture), ms.Texture{ width = 2, height = 2, depth = 2 }, 0.5)",
}, function(input, given, third, fourth)
  local color, lookup = common.color(input, "lut3D's input"), node.is(given) and textures.lookupOf(given)
  local texture = textureTypes.volume.kind.check(lookup and lookup.image.texture or given, "lut3D's table")
  -- three.js passes a texture node, and then its size.
  local intensity = third
  if lookup or fourth ~= nil then
    intensity = fourth
  end
  local p = look.parameters("lut3D", { intensity = 1 }, { intensity = intensity })
  local low, high, entries = bound(texture, "low"), bound(texture, "high"), N.texture3D(texture)
  local size = N.vec3(entries:size())
  local place = (N.saturate((color.rgb - low) / (high - low)) * (size - 1) + 0.5) / size
  local graded = entries:sample(place):level(0).rgb
  return common.inline("lut3D", N.vec4(N.mix(color.rgb, graded, p.intensity), color.a), p)
end)
