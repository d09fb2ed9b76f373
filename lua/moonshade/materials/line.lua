-- ms.LineMaterial: lines of any width, solid or dashed, with no lighting.

local common = require("moonshade.materials.common")

---@type ms.Feature
local stroke = {
  properties = {
    linewidth = { value = 1, isSwitch = true, offAt = 1, doc = "In points, or in the world's units under worldUnits." },
    worldUnits = { value = false, isSwitch = true, doc = "Its width is in the world, and so shrinks with distance." },
    dashed = { value = false, isSwitch = true, doc = "Whether it is drawn in dashes." },
    dashSize = { value = 1, doc = "The length of a dash, in the geometry's units." },
    gapSize = { value = 1, doc = "The length of a gap." },
    dashOffset = { value = 0, doc = "How far into the pattern the line starts." },
  },
  slotTypes = { width = "float" },
  -- With no width, it is left to the rasteriser's own lines, which cost far less.
  slots = function(slots, p, uses)
    slots.width = (uses.linewidth or uses.worldUnits or uses.dashed) and p.linewidth
  end,
}

return common.define({ name = "Line", shade = common.addGlow }, { common.color, common.glow, stroke })
