-- ms.PhysicalMaterial: StandardMaterial with glTF's extensions.

local common = require("moonshade.materials.common")
local layered = require("moonshade.materials.layered")

return common.define({ name = "Physical", lighting = layered.lighting }, layered.features)
