-- ms.LineMaterial: lines one pixel wide, with no lighting.

local common = require("moonshade.materials.common")

return common.define(
  { name = "Line", shade = common.addGlow, fields = { linewidth = common.LINE_WIDTH } },
  { common.color, common.glow }
)
