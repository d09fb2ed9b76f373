-- ms.Overlay: objects that are laid out in points, and drawn over the frame.

local Object = require("moonshade.scene.object")
local kinds = require("moonshade.base.kinds")
local pins = require("moonshade.scene.pins")
local vector = require("moonshade.base.vector")

local Overlay = {}

Overlay.new, Overlay.Class = Object.define("Overlay", {
  methods = { _isTopmost = true },
  fields = {
    size = {
      type = "ms.Vec2",
      doc = "The width and height of the frame, in points.",
      get = function()
        return vector.vec2(pins.frameSize())
      end,
    },
  },
})

Overlay.kind = kinds.instance(Overlay.Class)

return Overlay
