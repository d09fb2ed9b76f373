-- The clock, the mouse and the pixel in hand.

local builtin = require("moonshade.nodes.builtin")
local pipeline = require("moonshade.nodes.pipeline")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local tiles = require("moonshade.nodes.tiles")
local view = require("moonshade.nodes.view_block").nodes

local screenInputs = {}

local N, export, late = registry.values, builtin.export, primitives.late

local function pixelsOnly(name, value)
  return late(value.type, function(builder, self)
    builder:requireFragment(self, name)
    return value
  end)
end

export("time", "Seconds on the scene's clock.", view.time)
export("deltaTime", "Seconds since the previous frame.", view.deltaTime)
export("mouse", "The mouse, in pixels from the top-left.", view.mouse)
export("screenSize", "The size of what is being drawn into, in pixels.", view.screenSize)

--- In pixels from the bottom-left of the frame, even while only a tile of it is drawn.
screenInputs.fragmentCoordinate = pixelsOnly("a screen position", late("vec4", tiles.fragmentCoordinate))

local pixel = screenInputs.fragmentCoordinate
export("screenCoordinate", "This pixel, in pixels from the top-left.", N.vec2(pixel.x, view.screenSize.y - pixel.y))
export("screenUV", "This pixel, from (0, 0) at the top-left to (1, 1).", N.screenCoordinate / view.screenSize)
export("frontFacing", "Whether this is the front of its triangle.", pixelsOnly("frontFacing", pipeline.frontFacing))
export("faceDirection", "1 on the front of a triangle, and -1 on the back.", N.float(N.frontFacing) * 2 - 1)

return screenInputs
