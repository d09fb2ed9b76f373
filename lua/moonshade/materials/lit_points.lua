-- The material of a model's points that have normals: a PhysicalMaterial with a PointsMaterial's size.

local common = require("moonshade.materials.common")
local layered = require("moonshade.materials.layered")
local pointSize = require("moonshade.materials.point_size")

return common.define({ name = "LitPoints", lighting = layered.lighting }, { pointSize, unpack(layered.features) })
