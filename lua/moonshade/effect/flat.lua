-- What an overlay changes about every material: it is drawn in its turn, with no depth. Its view is a mirror, since y
-- runs down.

local N = require("moonshade.nodes.core")
local matrices = require("moonshade.nodes.matrices")

local flat = {}

local OTHER_SIDE = { front = "back", back = "front", double = "double" }
local TURN_OVER = N.vec4(1, -1, 1, 1)

---@param builder ms.Builder
function flat.apply(builder)
  local states, subject = builder.states, builder.subject
  states.depthTest, states.depthWrite, states.drawsLate = false, false, true
  -- Text has y up in its own space, wherever it is.
  if subject.traits.upright then
    states.side = OTHER_SIDE[subject.options.side]
    for _, row in ipairs(matrices.worldRows) do
      builder:define(row, row * TURN_OVER)
    end
  end
end

return flat
