-- What the user has chosen of a model, on the command line or with the keys. It outlives reloads.

local errors = require("moonshade.base.errors")
local spelling = require("moonshade.base.spelling")

local choices = {}

---@alias ms.ViewerChoice "animation"|"camera"|"variant"

--- The command line's words: a name or a number for each choice, and the path of a panorama.
---@type { animation?: string, camera?: string, variant?: string, environment?: string }
choices.given = {}

--- From 1; 0 is the viewer's own choice.
---@type table<ms.ViewerChoice, integer>
local stepped = {}

---@param kind ms.ViewerChoice
---@param names string[]
---@return integer
local function givenIndex(kind, names)
  local given = choices.given[kind]
  for i, name in ipairs(names) do
    if name == given then
      return i
    end
  end
  local number = tonumber(given and given:match("^%d+$"))
  if given and #names == 0 then
    errors.raise("--%s %s: the model has no %ss", kind, given, kind)
  elseif given and not names[number] then
    errors.raise("the model has no %s '%s' among its %d%s", kind, given, #names, spelling.hint(given, names))
  end
  return number or 0
end

---@param kind ms.ViewerChoice
---@param names string[] those that the model has
---@return integer index from 1; 0 for the viewer's own choice
function choices.get(kind, names)
  return (stepped[kind] or givenIndex(kind, names)) % (#names + 1)
end

--- Goes on to the next, and after the last back to the viewer's own.
---@param kind ms.ViewerChoice
---@param names string[]
---@return string what is now chosen, in words
function choices.step(kind, names)
  stepped[kind] = (choices.get(kind, names) + 1) % (#names + 1)
  if stepped[kind] == 0 then
    return #names == 0 and ("The model has no %ss"):format(kind) or ("The usual %s"):format(kind)
  end
  return ("%s %d of %d: %s"):format(kind:gsub("^.", string.upper), stepped[kind], #names, names[stepped[kind]])
end

return choices
