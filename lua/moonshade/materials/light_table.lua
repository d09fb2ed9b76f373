-- Reads the table of lights, whose rows runtime/light/send.c describes.

local pipeline = require("moonshade.nodes.pipeline")
local C = require("moonshade.native").C

local reals, integers = pipeline.table(C.MS_UNIT_LIGHTS, "lights")

return { reals = reals, integers = integers }
