-- Lua libraries that only one feature needs, so that moonshade may be installed without them.

local errors = require("moonshade.base.errors")

local optional = {}

---@param name string
---@param package string Debian's
---@param feature string what needs it
---@return any
function optional.require(name, package, feature)
  local ok, loaded = pcall(require, name)
  if not ok then
    local cause = tostring(loaded):match("^[^\n]*"):gsub("^.-%.lua:%d+: ", ""):gsub(":$", "")
    errors.raise("%s needs the Lua library %s (Debian's %s): %s", feature, name, package, cause)
  end
  return loaded
end

return optional
