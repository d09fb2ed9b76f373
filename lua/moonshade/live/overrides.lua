-- The values that `--set` gives to tweaks.

local spelling = require("moonshade.base.spelling")

local overrides = {
  --- As they were typed, by name.
  ---@type table<string, string>
  given = {},
}

--- The name of every tweak that has asked.
---@type table<string, true>
local asked = {}

---@param name string
---@return string?
function overrides.take(name)
  if next(overrides.given) then
    asked[name] = true
  end
  return overrides.given[name]
end

--- What is wrong, if a name has been no tweak's. Ask once the script has had its first frame.
---@return string?
function overrides.problem()
  for _, name in ipairs(spelling.keys(overrides.given)) do
    if not asked[name] then
      local names = table.concat(spelling.keys(asked), ", ")
      return ("--set: there is no tweak '%s' (the script has %s)"):format(name, names == "" and "none" or names)
    end
  end
end

function overrides.check()
  local problem = overrides.problem()
  if problem then
    error(problem, 0)
  end
end

return overrides
