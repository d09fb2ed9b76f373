-- A row of the panel for each tweak.

local color = require("moonshade.base.color")
local ffi = require("ffi")
local native = require("moonshade.native")
local session = require("moonshade.live.session")
local tweaks = require("moonshade.live.tweaks")
local C, UI = native.C, native.plugin("overlay")

local rows = {}

-- A longer one may be cut short.
local SHORT_NAME = 10

-- Past this many on either side of the point, numbers get exponents.
local MOST_DIGITS = 7

local numbers, channels, flag = ffi.new("double[4]"), ffi.new("float[3]"), ffi.new("bool[1]")
local range = ffi.new("ms_overlay_range")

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
  for i, scalar in ipairs(scalars) do
    numbers[i - 1] = scalar
  end
  if not UI.ms_overlay_sliders(id, numbers, #scalars, range) then
    return false
  end
  for i, scalar in ipairs(scalars) do
    local number = numbers[i - 1]
    if tweak.step and number ~= scalar then
      number = tweak.min + math.floor((number - tweak.min) / tweak.step + 0.5) * tweak.step
      number = tweak.isBounded and math.min(number, tweak.max) or number
    end
    scalars[i] = number - number == 0 and number or scalar
  end
  return true
end

---@type table<string, ms.TweakControl>
local CONTROLS = {
  bool = function(id, scalars)
    flag[0] = scalars[1] ~= 0
    local changed = UI.ms_overlay_checkbox(id, flag)
    scalars[1] = flag[0] and 1 or 0
    return changed
  end,
  color = function(id, scalars)
    for i = 1, 3 do
      channels[i - 1] = scalars[i] > 0 and color.toSRGB(math.min(scalars[i], 1)) or 0
    end
    local changed = UI.ms_overlay_color(id, channels)
    for i = 1, 3 do
      scalars[i] = color.toLinear(channels[i - 1])
    end
    return changed
  end,
}

---@param list ms.Tweaks
function rows.layOut(list)
  for id, tweak in ipairs(list) do
    local isChanged, scalars = tweaks.isChanged(tweak), tweaks.read(tweak)
    local isPutBack = UI.ms_overlay_name(tweak.name, isChanged and C.MS_TONE_ACCENT or C.MS_TONE_PLAIN)
    if isChanged or #tweak.name > SHORT_NAME then
      UI.ms_overlay_hint(isChanged and tweak.name .. "\nClick for the script's value." or tweak.name)
    end
    if (CONTROLS[tweak.format] or sliders)(id, scalars, tweak) or isPutBack then
      tweaks.write(tweak, isPutBack and tweak.default or scalars)
      session.invalidate()
    end
  end
end

return rows
