-- ms.PointsMaterial: squares that face the camera, with no lighting.

local common = require("moonshade.materials.common")
local pointSize = require("moonshade.materials.point_size")

return common.define({ name = "Points", shade = common.addGlow }, { common.color, common.glow, pointSize })
