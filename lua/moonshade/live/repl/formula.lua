-- A node, spelt out much as it was written. What has no spelling of its own is shown as its type: <vec3>.

local errors = require("moonshade.base.errors")
local node = require("moonshade.nodes.node")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")

local formula = {}

local MAX_DEPTH = 12

-- How tightly operators bind. The rest bind least.
local BINDING = { ["*"] = 3, ["/"] = 3, ["%"] = 3, ["+"] = 2, ["-"] = 2 }
local TIGHTEST = 4

---@class ms.Spelling
---@field names table<ms.Node, string> the inputs that N exports
---@field depth integer below which the rest is left out
---@field left integer how many more nodes may be spelt

local function namesOfInputs()
  local names = {}
  for name, entry in pairs(registry.entries) do
    if node.is(entry.value) and not (names[entry.value] and #names[entry.value] <= #name) then
      names[entry.value] = name
    end
  end
  if registry.entries.uv then
    names[registry.values.uv()] = "uv()"
  end
  return names
end

local function constant(type, components)
  local numbers = {}
  for index, component in ipairs(components) do
    numbers[index] = type:find("^b") and tostring(component ~= 0) or ("%.4g"):format(component)
  end
  return #numbers == 1 and numbers[1] or ("%s(%s)"):format(type, table.concat(numbers, ", "))
end

---@param value ms.Node
---@param spelling ms.Spelling
---@param depth integer
---@param binding integer of what it stands in
---@return string
local function spell(value, spelling, depth, binding)
  local form, detail = primitives.formOf(value)
  local function input(index, inner)
    return spell(value._inputs[index], spelling, depth + 1, inner or 0)
  end
  spelling.left = spelling.left - 1
  if spelling.names[value._original or value] then
    return spelling.names[value._original or value]
  elseif form == "constant" then
    return constant(value.type, detail)
  elseif value._members and (value._members.set or {}).value and not value.isContextNode then
    local held = node.member(value, "value")
    local maker = value.isTextureNode and "texture" or "uniform"
    return held == nil and "<" .. value.type .. ">" or ("%s(%s)"):format(maker, errors.describe(held))
  elseif not form then
    return "<" .. value.type .. ">"
  elseif depth > spelling.depth or spelling.left <= 0 then
    return "..."
  elseif form == "swizzle" then
    return input(1, TIGHTEST) .. "." .. detail
  elseif form == "operator" then
    local own = value._inputs[2] and (BINDING[detail] or 1) or TIGHTEST - 1
    local spelt = value._inputs[2] and ("%s %s %s"):format(input(1, own), detail, input(2, own + 1))
      or detail .. input(1, TIGHTEST)
    return own < binding and "(" .. spelt .. ")" or spelt
  elseif form == "construct" and #value._inputs == 1 and depth > 0 and value._inputs[1]._literal then
    return input(1, binding) -- a number that was widened to meet a vector
  end
  local arguments = {}
  for index = 1, #value._inputs do
    arguments[index] = input(index)
  end
  return ("%s(%s)"):format(form == "call" and detail.name or value.type, table.concat(arguments, ", "))
end

--- As in ": sin(uv().x) * 2", or empty if there is nothing to say. It goes as deep as there is room for.
---@param value ms.Node
---@param room integer characters
---@return string
function formula.of(value, room)
  local names = namesOfInputs()
  for depth = MAX_DEPTH, 0, -1 do
    local spelt = spell(value, { names = names, depth = depth, left = room }, 0, 0)
    if #spelt <= room then
      return spelt:find("^%b<>$") and "" or ": " .. spelt
    end
  end
  return ""
end

return formula
