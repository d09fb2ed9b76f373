-- The kinds of value that fields and arguments accept.

local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local spelling = require("moonshade.base.spelling")

local kinds = {}

---@class ms.Kind
---@field name string how messages and the reference describe it
---@field check fun(value: any, label: string): any returns the value to store, or raises
---@field copy? fun(value: any, owner: table, key: string): any what reading the field gives, if not the stored value
---@field choices? string[]
---@field type? string for editors, as LuaLS writes it; %s stands for the type of `inner`
---@field inner? ms.Kind the kind that it wraps
---@field options? table<string, ms.Option> those of a record
---@field hasAliases? boolean whether a record takes other keys too

---@alias ms.Option { kind: ms.Kind, default?: any, required?: boolean, doc?: string }

---@param label string
---@param expected string
---@param value any
function kinds.refuse(label, expected, value)
  errors.raise("%s must be %s, got %s", label, expected, errors.describe(value))
end

--- A kind whose values are stored as given.
---@param name string
---@param accepts fun(value: any): any
---@param editorType? string
---@return ms.Kind
function kinds.where(name, accepts, editorType)
  return {
    name = name,
    type = editorType,
    check = function(value, label)
      if not accepts(value) then
        kinds.refuse(label, name, value)
      end
      return value
    end,
  }
end

---@param luaType type
local function ofType(luaType)
  return kinds.where("a " .. luaType, function(value)
    return type(value) == luaType
  end, luaType)
end

kinds.boolean = ofType("boolean")
kinds.string = ofType("string")
kinds.table = ofType("table")
kinds.callback = ofType("function")

kinds.any = kinds.where("anything", function()
  return true
end, "any")

kinds.number = kinds.where("a finite number", function(value)
  return type(value) == "number" and value - value == 0
end, "number")

kinds.farDistance = kinds.where("a finite number, or math.huge", function(value)
  return type(value) == "number" and value > -math.huge
end, "number")

kinds.notNegative = kinds.where("a finite number, 0 or more", function(value)
  return type(value) == "number" and value >= 0 and value < math.huge
end, "number")

kinds.positive = kinds.where("a number above 0", function(value)
  return type(value) == "number" and value > 0 and value < math.huge
end, "number")

---@param low number
---@param high number
---@return ms.Kind
function kinds.range(low, high)
  return kinds.where(("a number from %.14g to %.14g"):format(low, high), function(value)
    return type(value) == "number" and value >= low and value <= high
  end, "number")
end

---@param low integer
---@param high integer
---@return ms.Kind
function kinds.integer(low, high)
  return kinds.where(("a whole number from %d to %d"):format(low, high), function(value)
    return type(value) == "number" and value >= low and value <= high and value % 1 == 0
  end, "number")
end

---@param choices string[]
---@return ms.Kind
function kinds.enum(choices)
  local valid = {}
  for _, choice in ipairs(choices) do
    valid[choice] = true
  end
  return {
    name = "one of " .. table.concat(choices, ", "),
    choices = choices,
    check = function(value, label)
      if not valid[value] then
        errors.raise("%s cannot be %s%s", label, errors.describe(value), spelling.hint(value, choices))
      end
      return value
    end,
  }
end

---@param Class ms.Class
---@return ms.Kind
function kinds.instance(Class)
  return kinds.where((Class.name:find("^[AEIO]") and "an " or "a ") .. Class.name, function(value)
    return class.isInstance(value, Class)
  end, "ms." .. Class.name)
end

--- The same kind, or nil.
---@param kind ms.Kind
---@return ms.Kind
function kinds.optional(kind)
  local check = kind.check
  return {
    name = kind.name .. ", or nil",
    type = "%s|nil",
    inner = kind,
    choices = kind.choices,
    copy = kind.copy,
    check = function(value, label)
      if value ~= nil then
        return (check(value, label))
      end
      return nil
    end,
  }
end

--- A list of one kind; the result is a new list.
---@param kind ms.Kind
---@return ms.Kind
function kinds.list(kind)
  local name = "a list, each " .. kind.name
  return {
    name = name,
    type = "(%s)[]",
    inner = kind,
    check = function(value, label)
      if type(value) ~= "table" or getmetatable(value) ~= nil or (#value == 0 and next(value) ~= nil) then
        kinds.refuse(label, name, value)
      end
      local list = {}
      for i = 1, table.maxn(value) do
        list[i] = kind.check(value[i], ("%s[%d]"):format(label, i))
      end
      return list
    end,
  }
end

--- A plain table of named options; the result is a new table with the defaults filled in.
---@param options table<string, ms.Option>
---@return ms.Kind
function kinds.record(options)
  local names = spelling.keys(options)
  local name = "a table with " .. table.concat(names, ", ")
  return {
    name = name,
    options = options,
    check = function(value, label)
      if type(value) ~= "table" or getmetatable(value) ~= nil then
        kinds.refuse(label, name, value)
      end
      for key in pairs(value) do
        if not options[key] then
          errors.raise("%s has no field '%s'%s", label, tostring(key), spelling.hint(key, names))
        end
      end
      local record = {}
      for _, key in ipairs(names) do
        local option = options[key]
        if value[key] == nil and not option.required then
          record[key] = option.default
        else
          record[key] = option.kind.check(value[key], label .. "." .. key)
        end
      end
      return record
    end,
  }
end

return kinds
