-- Points as squares that face the camera, with a size on the screen.

require("moonshade.nodes.derived")

local N = require("moonshade.nodes.core")
local view = require("moonshade.nodes.view_block").nodes
local viewer = require("moonshade.nodes.viewer")

---@type ms.Feature
return {
  properties = {
    size = { value = 1, doc = "In points; with sizeAttenuation, as at a depth of half the frame's height." },
    sizeAttenuation = { value = true, doc = "Whether points shrink with distance, under a perspective camera." },
  },
  slotTypes = { size = "float" },
  slots = function(slots, p)
    slots.size = p.size
  end,
  prepare = function(builder, slots)
    local subject = builder.subject
    local shrinks = N.float(subject.p.sizeAttenuation) * (1 - viewer.isOrthographic)
    local attenuated = viewer.height / (2 * viewer.depthOf(N.positionView))
    slots.size = slots.size * N.select(shrinks:greaterThan(0), attenuated, view.pixelRatio)
    -- With no coordinates of its own, each point shows the whole texture.
    if subject.traits.primitive == "points" and not subject.attributes.uv then
      builder:define(N.uv(), N.pointUV)
    end
  end,
}
