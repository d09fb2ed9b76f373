-- A row of the panel for each tweak and button.

local actions = require("moonshade.live.window.actions")
local ffi = require("ffi")
local inputs = require("moonshade.live.window.inputs")
local native = require("moonshade.native")
local session = require("moonshade.live.session")
local sheet = require("moonshade.live.window.sheet")
local tweaks = require("moonshade.live.tweaks")
local C, UI = native.C, native.plugin("overlay")

local rows = {}

-- A longer one may be cut short.
local SHORT_NAME = 10

-- Past this many on either side of the point, numbers get exponents.
local MOST_DIGITS = 7

local range = ffi.new("ms_overlay_range")

-- Past the ids of the tweaks.
local KEEP_ID = 2 ^ 20

---@type table<string, boolean>
local isFolded = {}

--- Enough to show each step, or else a thousandth of the range; a vector's sliders have room for less.
---@param tweak ms.Tweak
---@return integer
local function decimalsOf(tweak)
  if tweak.step then
    return #(("%.10f"):format(tweak.step):match("%.(%d-)0*$"))
  end
  local parts = #tweak.default > 1 and 100 or 1000
  local decimals = math.ceil(math.log10(parts / (tweak.max - tweak.min)) - 1e-9)
  return math.abs(decimals) <= MOST_DIGITS and math.max(decimals, 0) or -1
end

--- Each shows a control with these scalars, and tells whether the user changed them.
---@alias ms.TweakControl fun(id: integer, scalars: number[], tweak: ms.Tweak): boolean

---@type ms.TweakControl
local function sliders(id, scalars, tweak)
  range.min, range.max, range.decimals, range.clamps = tweak.min, tweak.max, decimalsOf(tweak), tweak.isBounded
  local before = { unpack(scalars) }
  if not inputs.sliders(id, scalars, range) then
    return false
  end
  for i, number in ipairs(scalars) do
    if tweak.step and number ~= before[i] then
      number = tweak.min + math.floor((number - tweak.min) / tweak.step + 0.5) * tweak.step
      scalars[i] = tweak.isBounded and math.min(number, tweak.max) or number
    end
  end
  return true
end

---@type ms.TweakControl
local function menu(id, scalars, tweak)
  local labels, current, place = {}, tweaks.choiceOf(tweak), nil
  for i, choice in ipairs(tweak.choices) do
    labels[i], place = choice.label, choice == current and i or place
  end
  local choice = tweak.choices[inputs.choice(id, place, labels)]
  table.move(choice and choice.scalars or scalars, 1, #scalars, 1, scalars)
  return choice ~= nil
end

---@type table<string, ms.TweakControl>
local CONTROLS = { bool = inputs.checkbox, color = inputs.color }

---@param id integer
---@param tweak ms.Tweak
local function layOutTweak(id, tweak)
  local isChanged, scalars = tweaks.isChanged(tweak), tweaks.read(tweak)
  local isPutBack = UI.ms_overlay_name(tweak.name, isChanged and C.MS_TONE_ACCENT or C.MS_TONE_PLAIN)
  if isChanged or #tweak.name > SHORT_NAME then
    UI.ms_overlay_hint(isChanged and tweak.name .. "\nClick for the script's value." or tweak.name)
  end
  if (tweak.choices and menu or CONTROLS[tweak.format] or sliders)(id, scalars, tweak) or isPutBack then
    tweaks.write(tweak, isPutBack and tweak.default or scalars)
    session.invalidate()
  end
end

---@param group? string
local function layOutGroup(group)
  for id, tweak in ipairs(tweaks.list()) do
    if tweak.group == group then
      layOutTweak(id, tweak)
    end
  end
  for place, button in ipairs(tweaks.buttons()) do
    if button.group == group and UI.ms_overlay_wide_button(KEEP_ID + place, button.name) then
      session.setProblem("callback", nil)
      session.attempt("callback", button.action)
      session.invalidate()
    end
  end
end

--- Those with no group come first, and then the groups in the order in which they were first named.
function rows.layOut()
  layOutGroup(nil)
  local isListed = {}
  for _, list in ipairs({ tweaks.list(), tweaks.buttons() }) do
    for _, control in ipairs(list) do
      local group = control.group
      if group and not isListed[group] then
        isListed[group], isFolded[group] = true, sheet.fold(group, not isFolded[group]) == not isFolded[group]
        if not isFolded[group] then
          layOutGroup(group)
        end
      end
    end
  end
  local count = #tweaks.changed()
  if count > 0 then
    if UI.ms_overlay_wide_button(KEEP_ID, count == 1 and "Keep 1 change" or ("Keep %d changes"):format(count)) then
      actions.keep()
    end
    UI.ms_overlay_hint("Writes the changed values into the script.")
  end
end

return rows
