-- The Lua files of a run, as it read them.

local perRun = require("moonshade.base.per_run")

local texts = {}

--- The bytes, by the name that an origin has.
---@return table<string, string>
function texts.all()
  perRun.texts = perRun.texts or {}
  return perRun.texts
end

return texts
