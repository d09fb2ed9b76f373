-- ms.ShadowMaterial: transparent but for the shadows that fall on it.

local N = require("moonshade.nodes.core")
local common = require("moonshade.materials.common")
local lights = require("moonshade.materials.lights")
local scope = require("moonshade.nodes.scope")
local tables = require("moonshade.base.tables")

local function shade(builder, _, color)
  if not builder.subject.traits.receiveShadow then
    return N.vec4(color.rgb, 0)
  end
  local left = N.Fn(function()
    return lights.unshadowed(builder)
  end)
  return N.vec4(color.rgb, color.a * (1 - scope.record(nil, left)))
end

---@type ms.Feature
local tint = {
  properties = tables.merged(common.color.properties, { color = { value = "black", doc = "The shadows' colour." } }),
  slots = common.color.slots,
}

return common.define({ name = "Shadow", shade = shade }, { tint }, { transparent = true })
