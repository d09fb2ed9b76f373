-- The objects that the runtime hands to every caller alike, by name. A script can edit them, so each run of a script
-- starts with none (live/surroundings.lua), and each is made again when it is first wanted.

---@type table<string, any>
local perRun = {}

return perRun
