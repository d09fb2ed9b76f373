-- Some drivers end a shader's loops once they have turned a number of times in all, and say nothing.

local errors = require("moonshade.base.errors")
local gpu = require("moonshade.resources.gpu")

local turns = {}

-- Mesa unrolls loops that are this short, which then count for nothing.
local LONGEST_UNROLLED = 32

-- Fewer turns are not worth starting the GPU to ask about.
local FEW = 4096

--- What a loop counts for. The test that ends it is one more turn.
---@param count number
---@param inner number the turns of the loops in its body
---@return number
function turns.ofLoop(count, inner)
  return count > LONGEST_UNROLLED and count * (inner + 1) + 1 or math.max(count, 0) * inner
end

--- Whether this driver would stop before so many turns.
---@param count number
---@return boolean
function turns.areTooMany(count)
  local limit = count > FEW and gpu.info().quirks.loop_turns or 0
  return limit > 0 and count > limit + 1
end

---@param origin ms.Origin?
function turns.warn(origin)
  errors.blaming(
    origin,
    errors.warn,
    "this driver ends a shader's loops after %d turns in all, and these take more, so the picture is wrong",
    gpu.info().quirks.loop_turns
  )
end

return turns
