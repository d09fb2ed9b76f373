-- #iUniform's controls in the window, which are tweaks.

local color = require("moonshade.base.color")

local sliders = {}

---@alias ms.ToySlider { uniform: ms.ToyUniform, node: any }

---@param uniform ms.ToyUniform
local function isWhole(uniform)
  return uniform.type:find("^i") ~= nil
end

--- A shader's colours are as displayed, and a tweak's are linear.
---@param uniform ms.ToyUniform
local function startOf(uniform)
  local value = uniform.value
  if uniform.isColor then
    return color.Color(color.toLinear(value[1]), color.toLinear(value[2]), color.toLinear(value[3]))
  end
  return #value > 1 and value or value[1]
end

--- Files that declare the same name share its control.
---@param files ms.ToyFile[]
---@param tweak function ms.tweak
---@return ms.ToySlider[]
function sliders.declare(files, tweak)
  local declared, isKnown = {}, {}
  for _, file in ipairs(files) do
    for _, uniform in ipairs(file.inputs.uniforms) do
      if not isKnown[uniform.name] then
        local range =
          { min = uniform.range[1], max = uniform.range[2], step = uniform.step or isWhole(uniform) and 1 or nil }
        local node = tweak(uniform.name, startOf(uniform), range)
        declared[#declared + 1], isKnown[uniform.name] = { uniform = uniform, node = node }, true
      end
    end
  end
  return declared
end

--- Writes each control's value under its uniform's name.
---@param declared ms.ToySlider[]
---@param values table<string, any>
---@return table<string, any> values
function sliders.read(declared, values)
  for _, slider in ipairs(declared) do
    local uniform, value, numbers = slider.uniform, slider.node.value, {}
    for i = 1, #uniform.value do
      local number = type(value) == "number" and value or value[i]
      numbers[i] = uniform.isColor and color.toSRGB(number) or isWhole(uniform) and math.floor(number + 0.5) or number
    end
    values[uniform.name] = #numbers > 1 and numbers or numbers[1]
  end
  return values
end

return sliders
