-- A tweak's value as a person types and reads it.

local choices = require("moonshade.live.tweak_choices")
local color = require("moonshade.base.color")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local kinds = require("moonshade.base.kinds")

local tweakText = {}

local LARGEST = 3e38
local TRUTHS = { ["true"] = 1, on = 1, yes = 1, ["1"] = 1, ["false"] = 0, off = 0, no = 0, ["0"] = 0 }

local singles = ffi.new("float[2]")

--- Whether two numbers are one to the GPU.
---@param a number
---@param b number
---@return boolean
function tweakText.isSame(a, b)
  singles[0], singles[1] = a, b
  return singles[0] == singles[1]
end

--- With the fewest digits that the GPU cannot tell from it.
---@param number number
---@return string
function tweakText.ofNumber(number)
  for digits = 1, 9 do
    local rounded = tonumber(("%." .. digits .. "g"):format(number)) --[[@as number]]
    if tweakText.isSame(rounded, number) then
      return ("%.9g"):format(rounded == 0 and 0 or rounded)
    end
  end
  return tostring(number)
end

--- Nil for one that a code cannot hold.
---@param scalars number[] linear
---@return string?
function tweakText.hexOf(scalars)
  local fits = math.min(unpack(scalars)) >= 0 and math.max(unpack(scalars)) <= 1 + 1e-6
  return fits and color.Color(unpack(scalars)):getHexString() or nil
end

---@param tweak ms.Tweak
---@param scalars number[]
---@return string
function tweakText.format(tweak, scalars)
  local hex = tweak.format == "color" and tweakText.hexOf(scalars)
  if hex or tweak.format == "bool" then
    return hex and "#" .. hex or tostring(scalars[1] ~= 0)
  end
  local words = {}
  for i, scalar in ipairs(scalars) do
    words[i] = tweakText.ofNumber(scalar)
  end
  return table.concat(words, ", ")
end

--- Between commas or blanks, and perhaps in brackets. Nil if any word is no finite number.
---@param text string
---@return number[]?
local function numbersIn(text)
  local numbers = {}
  for word in (text:match("^[{(%[](.*)[%])}]$") or text):gmatch("[^%s,]+") do
    local number = tonumber(word)
    if not (number and math.abs(number) <= LARGEST) then
      return nil
    end
    numbers[#numbers + 1] = number
  end
  return numbers
end

---@param tweak ms.Tweak
---@param text string
---@param label string
---@return number[]
local function parsePlain(tweak, text, label)
  local numbers, count = numbersIn(text), #tweak.default
  if tweak.format == "bool" then
    return { TRUTHS[text:lower()] or kinds.refuse(label, "true or false", text) }
  elseif numbers and #numbers == count then
    return numbers
  elseif tweak.format == "color" then
    return { color.unpack((text:gsub("^0[xX]", "#"):gsub("^%x%x%x%x%x%x$", "#%0")), label) }
  end
  kinds.refuse(label, count == 1 and "a number" or count .. " numbers, with commas between them", text)
  return {}
end

--- Raises for a value that the tweak cannot take.
---@param tweak ms.Tweak
---@param text string
---@param label string
---@return number[] scalars
function tweakText.parse(tweak, text, label)
  text = text:match("^%s*(.-)%s*$")
  text = select(2, text:match("^([\"'])(.*)%1$")) or text
  if tweak.choices then
    local ok, scalars = pcall(parsePlain, tweak, text, label)
    for _, choice in ipairs(ok and not tweak.isWord and tweak.choices or {}) do
      if tweakText.format(tweak, choice.scalars) == tweakText.format(tweak, scalars) then
        return choice.scalars
      end
    end
    return choices.find(tweak.choices, text, label).scalars
  end
  local scalars = parsePlain(tweak, text, label)
  for i, scalar in ipairs(tweak.isBounded and scalars or {}) do
    if (scalar < tweak.min or scalar > tweak.max) and not tweakText.isSame(scalar, tweak.default[i]) then
      errors.raise("%s must be from %.14g to %.14g, got %s", label, tweak.min, tweak.max, text)
    end
  end
  return scalars
end

return tweakText
