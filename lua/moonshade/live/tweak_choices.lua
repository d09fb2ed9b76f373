-- The values that a tweak may be held to.

local N = require("moonshade.nodes.core")
local color = require("moonshade.base.color")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local spelling = require("moonshade.base.spelling")

local choices = {}

---@class ms.Choice
---@field label string
---@field value any as the script wrote it
---@field scalars number[] what the node holds

local EXPECTED = "a list of values, or a table of them by name"

---@param given table
---@return ms.Choice[] with no scalars yet
function choices.read(given)
  local list, count = {}, 0
  for key in pairs(given) do
    count = count + 1
    if getmetatable(given) or type(key) ~= (#given > 0 and "number" or "string") then
      kinds.refuse("tweak's choices", EXPECTED, given)
    end
  end
  for i, value in ipairs(given) do
    local isList = type(value) == "table" and not getmetatable(value) and type(value[1]) == "number"
    list[i] = { label = isList and table.concat(value, ", ") or tostring(value), value = value }
  end
  for i, name in ipairs(#given == 0 and spelling.keys(given) or {}) do
    list[i] = { label = name, value = given[name] }
  end
  if count == 0 or count ~= #list then
    kinds.refuse("tweak's choices", EXPECTED, given)
  end
  return list
end

--- Whether they are strings, and not all colours. The node then holds the choice's place, from 0.
---@param list ms.Choice[]
---@return boolean
function choices.areWords(list)
  local areColors = true
  for _, choice in ipairs(list) do
    if type(choice.value) ~= "string" then
      return false
    end
    areColors = areColors and pcall(color.unpack, choice.value, "")
  end
  return not areColors
end

---@param list ms.Choice[]
---@param value any
---@param label string
function choices.refuse(list, value, label)
  local labels = {}
  for i, choice in ipairs(list) do
    labels[i] = choice.label
  end
  errors.raise("%s must be one of %s; got %s", label, table.concat(labels, ", "), errors.describe(value))
end

--- Raises if none has this value or label.
---@param list ms.Choice[]
---@param word any
---@param label string
---@return ms.Choice
function choices.find(list, word, label)
  for _, key in ipairs({ "value", "label" }) do
    for _, choice in ipairs(list) do
      if choice[key] == word then
        return choice
      end
    end
  end
  return choices.refuse(list, word, label) --[[@as any]]
end

--- Has a node's `.value` be the string that is chosen, and gives it `:is(string)`.
---@param tweak ms.Tweak
---@param current fun(tweak: ms.Tweak): ms.Choice
function choices.giveWords(tweak, current)
  local usual, label = tweak.node._members, ("the tweak '%s'"):format(tweak.name)
  local function scalarsOf(word)
    local scalars = choices.find(tweak.choices, word, label).scalars
    return #scalars == 1 and scalars[1] or scalars
  end
  local members = { get = {}, set = {}, methods = {} }
  function members.get.value()
    return current(tweak).value
  end
  function members.set.value(self, word)
    usual.set.value(self, scalarsOf(word))
  end
  function members.methods.is(self, word)
    local wanted = scalarsOf(word)
    return N.distance(self, type(wanted) == "table" and N.vec3(unpack(wanted)) or wanted):lessThan(1e-5)
  end
  for access, own in pairs(members) do
    setmetatable(own, { __index = usual[access] })
  end
  tweak.node._members = members
end

return choices
