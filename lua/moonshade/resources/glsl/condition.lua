-- The integer arithmetic of #if, as section 3.3 of the GLSL 4.50 specification has it.

local bit = require("bit")

local condition = {}

local function flag(truth)
  return truth and 1 or 0
end

local function quotient(a, b)
  return (math.modf(a / b))
end

-- stylua: ignore
local UNARY = {
  ["+"] = function(a) return a end,
  ["-"] = function(a) return -a end,
  ["!"] = function(a) return flag(a == 0) end,
  ["~"] = bit.bnot,
}

-- How tightly each binds, and what it gives.
-- stylua: ignore
local BINARY = {
  ["||"] = { 1, function(a, b) return flag(a ~= 0 or b ~= 0) end },
  ["&&"] = { 2, function(a, b) return flag(a ~= 0 and b ~= 0) end },
  ["|"] = { 3, bit.bor },
  ["^"] = { 4, bit.bxor },
  ["&"] = { 5, bit.band },
  ["=="] = { 6, function(a, b) return flag(a == b) end },
  ["!="] = { 6, function(a, b) return flag(a ~= b) end },
  ["<"] = { 7, function(a, b) return flag(a < b) end },
  [">"] = { 7, function(a, b) return flag(a > b) end },
  ["<="] = { 7, function(a, b) return flag(a <= b) end },
  [">="] = { 7, function(a, b) return flag(a >= b) end },
  ["<<"] = { 8, bit.lshift },
  [">>"] = { 8, bit.arshift },
  ["+"] = { 9, function(a, b) return a + b end },
  ["-"] = { 9, function(a, b) return a - b end },
  ["*"] = { 10, function(a, b) return a * b end },
  ["/"] = { 10, quotient },
  ["%"] = { 10, math.fmod },
}

local MAX_TOKENS = 4096

local function literal(text)
  text = text:gsub("[uU]$", "")
  return text:find("^0[xX]%x+$") and tonumber(text)
    or text:find("^%d+$") and tonumber(text, text:find("^0") and 8 or 10)
end

--- Whether it holds, once its macros are expanded; nil if it is malformed. Any other name counts as 0.
---@param tokens ms.GlslToken[]
---@param macros table<string, any> for `defined`
---@return boolean?
function condition.holds(tokens, macros)
  local index, isSound = 0, #tokens <= MAX_TOKENS
  local expression ---@type fun(tightness: integer): number

  local function take()
    index = index + 1
    return tokens[index] and tokens[index].text or ""
  end

  local function closed(value)
    isSound = take() == ")" and isSound
    return value
  end

  local function operand()
    local text = take()
    if UNARY[text] then
      return UNARY[text](operand())
    elseif text == "(" then
      return closed(expression(1))
    elseif text == "defined" then
      local name = take()
      return name == "(" and closed(flag(macros[take()])) or flag(macros[name])
    end
    local value = text:find("^[%a_]") and 0 or literal(text)
    isSound = value and isSound
    return value or 0
  end

  function expression(tightness)
    local value = operand()
    while true do
      local operator = BINARY[tokens[index + 1] and tokens[index + 1].text]
      if not operator or operator[1] < tightness then
        return value
      end
      take()
      value = operator[2](value, expression(operator[1] + 1))
    end
  end

  local value = isSound and expression(1)
  if isSound and index == #tokens then
    return value ~= 0
  end
  return nil
end

return condition
