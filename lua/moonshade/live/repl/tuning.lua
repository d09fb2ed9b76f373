-- The REPL's commands for tweaks and buttons.

local errors = require("moonshade.base.errors")
local session = require("moonshade.live.session")
local spelling = require("moonshade.base.spelling")
local text = require("moonshade.live.repl.text")
local tweakText = require("moonshade.live.tweak_text")
local tweaks = require("moonshade.live.tweaks")

local tuning = {}

---@param controls { name: string }[]
---@return string[]
local function namesOf(controls)
  local names = {}
  for i, control in ipairs(controls) do
    names[i] = control.name
  end
  return names
end

---@param what string
---@param name string
---@param controls { name: string }[]
local function refuseName(what, name, controls)
  local hint = controls[1] and spelling.hint(name, namesOf(controls)) or " (the script has none)"
  errors.raise("there is no %s '%s'%s", what, name, hint)
end

---@param list ms.Tweak[]
local function print(list)
  local rows = {}
  for i, tweak in ipairs(list) do
    local labels = {}
    for place, choice in ipairs(tweak.choices or {}) do
      labels[place] = choice.label
    end
    local allowed = labels[1] and (" (of %s)"):format(table.concat(labels, ", "))
      or tweak.isBounded and (" (%.14g to %.14g)"):format(tweak.min, tweak.max)
      or ""
    local was = tweaks.isChanged(tweak) and "; the script has " .. tweaks.describe(tweak, tweak.default) or ""
    rows[i] = { tweak.name, tweaks.describe(tweak) .. allowed .. was }
  end
  io.stdout:write(rows[1] and text.glossary(rows) or "The script has no tweaks.", "\n")
end

--- A name may have blanks in it, so the longest that fits is meant.
---@param argument string
---@return ms.Tweak?
---@return string? rest
local function tweakAtStart(argument)
  local found, rest
  for _, tweak in ipairs(tweaks.list()) do
    for _, spelt in ipairs({ tweak.name, '"' .. tweak.name .. '"', "'" .. tweak.name .. "'" }) do
      local after = argument:sub(1, #spelt) == spelt and argument:sub(#spelt + 1)
      if after and (after == "" or after:find("^[%s=]")) and (not found or #tweak.name > #found.name) then
        found, rest = tweak, after:gsub("^%s*=?", "")
      end
    end
  end
  return found, rest
end

---@param argument string
function tuning.set(argument)
  local tweak, rest = tweakAtStart(argument)
  if argument == "" or rest == "" then
    print(tweak and { tweak } or tweaks.list())
  elseif tweak and rest then
    tweaks.write(tweak, tweakText.parse(tweak, rest, tweak.name))
    session.invalidate()
  else
    refuseName("tweak", argument:match("^[^%s=]*"), tweaks.list())
  end
end

---@param argument string
function tuning.press(argument)
  local name = select(2, argument:match("^([\"'])(.*)%1$")) or argument
  local button = tweaks.buttons()[name]
  if not button then
    refuseName("button", name, tweaks.buttons())
  end
  session.invalidate()
  button.action()
end

function tuning.keep()
  local summary, left, hasWritten = require("moonshade.live.keep").write()
  for _, sentence in ipairs(left) do
    io.stderr:write(sentence, "\n")
  end
  io.stdout:write(summary, ".\n")
  if hasWritten then
    session.reload()
  end
end

return tuning
