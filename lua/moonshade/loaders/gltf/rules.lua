-- Rules that check a JSON value and convert it. A breach names the value's place, as in `nodes[3].mesh`.

local complaints = require("moonshade.loaders.complaints")
local errors = require("moonshade.base.errors")

local rules = {}

---@class ms.JsonRule
---@field read fun(value: any, into?: table): any
---@field default? any shared by all that lack the value, so never written into
---@field isRequired? boolean

-- Just under the greatest float.
local FARTHEST = 3.4e38

-- The keys that lead to the value being read, and the lists that `rules.reference` looks in.
local keys, depth, targets = {}, 0, {}

-- cjson reads null as a userdata.
local function present(value)
  if type(value) ~= "userdata" then
    return value
  end
end

--- Where the value being read is.
---@return string
local function place()
  local parts = {}
  for i = 1, depth do
    parts[i] = type(keys[i]) == "number" and ("[%d]"):format(keys[i]) or (i > 1 and "." or "") .. keys[i]
  end
  return table.concat(parts)
end

local function refuse(expected, value)
  local found = type(value) == "table" and #value == 0 and (next(value) and "an object" or "an empty list")
  errors.raise(
    "%s must be %s, got %s",
    place(),
    expected,
    found or present(value) == nil and "null" or errors.describe(value)
  )
end

local function readAt(key, rule, value, into)
  depth = depth + 1
  keys[depth] = key
  local result = rule.read(value, into)
  depth = depth - 1
  return result
end

---@param expected string
---@param accepts fun(value: any): any
---@return ms.JsonRule
local function where(expected, accepts)
  return {
    read = function(value)
      if not accepts(value) then
        refuse(expected, value)
      end
      return value
    end,
  }
end

local function isNumber(value)
  return type(value) == "number" and math.abs(value) <= 3.5e38
end

local function isList(value)
  return type(value) == "table" and (#value > 0 or next(value) == nil)
end

rules.number = where("a finite number", isNumber)

rules.positive = where("a number above 0", function(value)
  return isNumber(value) and value > 0
end)

rules.length = where("a number from 0", function(value)
  return isNumber(value) and value >= 0
end)

--- Of something that may be endless. Exporters write the greatest double for that, and it is read as absent.
---@param rule ms.JsonRule
---@return ms.JsonRule
function rules.orEndless(rule)
  return {
    read = function(value)
      local isEndless = type(value) == "number" and value > FARTHEST
      return not isEndless and rule.read(value) or nil
    end,
  }
end

rules.string = where("a string", function(value)
  return type(value) == "string"
end)

rules.boolean = where("true or false", function(value)
  return type(value) == "boolean"
end)

--- A name is no reason to refuse a model.
rules.name = {
  read = function(value)
    return type(value) == "string" and value ~= "" and value or nil
  end,
}

--- A copy of any JSON, without its nulls.
---@param value any
---@return any
function rules.copy(value)
  if type(value) ~= "table" then
    return present(value)
  end
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = rules.copy(item)
  end
  return copy
end

rules.extras = {
  read = function(value)
    return type(value) == "table" and rules.copy(value) or nil
  end,
}

---@param low integer
---@param high integer
---@return ms.JsonRule
function rules.integer(low, high)
  return where(("a whole number from %d to %.0f"):format(low, high), function(value)
    return type(value) == "number" and value >= low and value <= high and value % 1 == 0
  end)
end

--- Gives the meaning of a code.
---@param meanings table<string|integer, any>
---@return ms.JsonRule
function rules.oneOf(meanings)
  return {
    read = function(value)
      if meanings[value] == nil then
        local codes = {}
        for code in pairs(meanings) do
          codes[#codes + 1] = code
        end
        table.sort(codes)
        refuse("one of " .. table.concat(codes, ", "), value)
      end
      return meanings[value]
    end,
  }
end

---@param rule ms.JsonRule
---@param length? integer
---@return ms.JsonRule
function rules.list(rule, length)
  return {
    read = function(value, into)
      if not isList(value) or #value ~= (length or #value) then
        refuse(length and "a list of " .. length or "a list", value)
      end
      local list = into or {}
      for i, item in ipairs(value) do
        list[i] = readAt(i - 1, rule, item, list[i])
      end
      return list
    end,
  }
end

---@param size integer
---@return ms.JsonRule
function rules.vector(size)
  return rules.list(rules.number, size)
end

local function checkObject(value)
  if type(value) ~= "table" or #value > 0 then
    refuse("an object", value)
  end
end

--- An object with any keys.
---@param rule ms.JsonRule
---@return ms.JsonRule
function rules.dictionary(rule)
  return {
    read = function(value)
      checkObject(value)
      local dictionary = {}
      for key, item in pairs(value) do
        dictionary[key] = readAt(key, rule, item)
      end
      return dictionary
    end,
  }
end

--- Other keys are left out.
---@param fields table<string, ms.JsonRule>
---@return ms.JsonRule
function rules.object(fields)
  local names = {}
  for name in pairs(fields) do
    names[#names + 1] = name
  end
  table.sort(names)
  return {
    read = function(value, into)
      checkObject(value)
      local object = into or {}
      for _, name in ipairs(names) do
        local rule = fields[name]
        if present(value[name]) ~= nil then
          object[name] = readAt(name, rule, value[name], object[name])
        elseif rule.isRequired then
          errors.raise("%s has no '%s'", depth > 0 and place() or "it", name)
        else
          object[name] = rule.default
        end
      end
      return object
    end,
  }
end

--- Gives the item that an index names, which may not have been read yet.
---@param listName string
---@return ms.JsonRule
function rules.reference(listName)
  local index = rules.integer(0, 2 ^ 53)
  return {
    read = function(value)
      local list = targets[listName]
      return list[index.read(value) + 1]
        or errors.raise("%s is %.0f, but the list of %s has %d, counted from 0", place(), value, listName, #list)
    end,
  }
end

---@param rule ms.JsonRule
---@return ms.JsonRule
function rules.required(rule)
  return { read = rule.read, isRequired = true }
end

---@param rule ms.JsonRule
---@param default any
---@return ms.JsonRule
function rules.default(rule, default)
  return { read = rule.read, default = default }
end

--- A breach does not refuse the document. It gives the item, or else a new table, with the message as its `fault`.
---@param rule ms.JsonRule
---@return ms.JsonRule
function rules.tolerant(rule)
  return {
    read = function(value, into)
      local outerDepth = depth
      local ok, result = pcall(rule.read, value, into)
      if ok then
        return result
      elseif type(result) ~= "string" then
        error(result, 0)
      end
      depth, into = outerDepth, into or {}
      into.fault = complaints.causeOf(result)
      return into
    end,
    default = rule.default,
  }
end

--- Tables for the items of a list, made ahead so that references can give them. Each knows its `index` and `label`.
---@param name string
---@param list any
---@return table[]
function rules.placeholders(name, list)
  local items = {}
  for i = 1, type(list) == "table" and #list or 0 do
    items[i] = { index = i - 1, label = ("%s[%d]"):format(name, i - 1) }
  end
  return items
end

--- Reads a whole document into `into`, which holds the lists of placeholders where the document has them.
---@param rule ms.JsonRule
---@param json any
---@param into table
---@param lists table<string, table[]> by the names that references use
---@return table
function rules.apply(rule, json, into, lists)
  depth, targets = 0, lists
  local result = rule.read(json, into)
  targets = {}
  return result
end

return rules
