-- The controls that tweaks and fields share. Each writes what the user has done into `scalars`, and tells whether
-- there was anything.

local color = require("moonshade.base.color")
local ffi = require("ffi")
local native = require("moonshade.native")
local UI = native.plugin("overlay")

local inputs = {}

local numbers, channels = ffi.new("double[4]"), ffi.new("float[3]")
local flag, chosen = ffi.new("bool[1]"), ffi.new("int32_t[1]")

--- What is typed may be no finite number, and is then ignored.
---@param control function
---@param id integer
---@param scalars number[]
---@param setting any
---@return boolean
local function editNumbers(control, id, scalars, setting)
  for i, scalar in ipairs(scalars) do
    numbers[i - 1] = scalar
  end
  local isChanged = control(id, numbers, #scalars, setting)
  for i = 1, #scalars do
    scalars[i] = numbers[i - 1] - numbers[i - 1] == 0 and numbers[i - 1] or scalars[i]
  end
  return isChanged
end

---@param id integer
---@param scalars number[]
---@param range ffi.cdata*
---@return boolean
function inputs.sliders(id, scalars, range)
  return editNumbers(UI.ms_overlay_sliders, id, scalars, range)
end

--- Larger numbers move faster.
---@param id integer
---@param scalars number[]
---@return boolean
function inputs.drags(id, scalars)
  local size = math.max(math.max(unpack(scalars)), -math.min(unpack(scalars)))
  return editNumbers(UI.ms_overlay_drags, id, scalars, size < math.huge and math.max(size, 2) / 200 or 1)
end

---@param id integer
---@param scalars number[]
---@return boolean
function inputs.checkbox(id, scalars)
  flag[0] = scalars[1] ~= 0
  local isChanged = UI.ms_overlay_checkbox(id, flag)
  scalars[1] = flag[0] and 1 or 0
  return isChanged
end

--- A colour is rounded to its code, so that keeping it changes nothing.
---@param id integer
---@param scalars number[] linear
---@return boolean
function inputs.color(id, scalars)
  for i = 1, 3 do
    channels[i - 1] = scalars[i] > 0 and color.toSRGB(math.min(scalars[i], 1)) or 0
  end
  local isChanged = UI.ms_overlay_color(id, channels)
  for i = 1, 3 do
    scalars[i] = color.toLinear(math.floor(channels[i - 1] * 255 + 0.5) / 255)
  end
  return isChanged
end

---@param id integer
---@param place? integer of the one that is chosen
---@param labels string[]
---@return integer? place of the one that the user has chosen instead
function inputs.choice(id, place, labels)
  chosen[0] = (place or 0) - 1
  local isChanged = UI.ms_overlay_choice(id, chosen, ffi.new("const char *[?]", #labels, labels), #labels)
  return labels[1] and isChanged and chosen[0] + 1 or nil -- naming `labels` here keeps them alive while C reads them
end

return inputs
