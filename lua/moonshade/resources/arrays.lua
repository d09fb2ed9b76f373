-- Lists of numbers from scripts, as C arrays.

local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local kinds = require("moonshade.base.kinds")
local C = require("moonshade.native").C

local arrays = {}

-- By the names that LuaJIT prints, less "const" and "unsigned".
local ELEMENT_SIZES = { float = 4, double = 8, char = 1, short = 2, int = 4, int64_t = 8, uint64_t = 8 }
local QUALIFIERS = { ["const "] = "", ["volatile "] = "", ["signed "] = "", ["unsigned "] = "" }

-- LuaJIT takes a length as an int32_t. Given more, compiled code makes an array that is too short, with no error.
local MAX_LENGTH = 2 ^ 31 - 1

local ARRAY_TYPES = {}
for _, name in ipairs({ "float", "double", "uint32_t", "uint16_t", "uint8_t" }) do
  ARRAY_TYPES[name] = ffi.typeof(name .. "[?]")
end

---@param element "float"|"double"|"uint32_t"|"uint16_t"|"uint8_t"
---@param length integer
---@param label string
---@return ffi.cdata*
function arrays.new(element, length, label)
  local ok, array = false, nil
  if length <= MAX_LENGTH then
    ok, array = pcall(ARRAY_TYPES[element], length)
  end
  if not ok then
    errors.raise("%s: there is no memory for %.14g numbers", label, length)
  end
  return array --[[@as ffi.cdata*]]
end

--- The length of a list or an FFI array, and the index of its first number. A pointer has no length.
---@param list any
---@param label string
---@return integer length
---@return integer first
---@return string? element an FFI array's
function arrays.measure(list, label)
  if type(list) == "table" and getmetatable(list) == nil and (#list > 0 or next(list) == nil) then
    if list[0] ~= nil then
      errors.raise("%s has an entry [0], but lists count from 1", label)
    end
    return #list, 1
  end
  local declared = type(list) == "cdata" and tostring(list):match("^cdata<([%w_ ]+) %[[%d?]+%]>") or nil
  local element = declared and declared:gsub("%l+ ", QUALIFIERS)
  if not ELEMENT_SIZES[element] then
    kinds.refuse(label, "a flat list of numbers or an FFI array", list)
  end
  return ffi.sizeof(list) / ELEMENT_SIZES[element], 0, element
end

--- A checked copy. `range` gives the least and greatest numbers allowed, and how to say so.
---@param list any
---@param element "float"|"uint32_t"|"uint16_t"|"uint8_t"
---@param label string
---@param range { low: number, high: number, name: string, isWhole?: boolean }
---@return ffi.cdata* array
---@return integer length
function arrays.copy(list, element, label, range)
  local length, first, given = arrays.measure(list, label)
  local nanAt = (given == "float" or given == "double") and C.ms_numbers_find_nan(list, length, given == "double") or -1
  if nanAt >= 0 then
    kinds.refuse(("%s[%d]"):format(label, nanAt), range.name, 0 / 0)
  end
  local array, low, high, isWhole = arrays.new(element, length, label), range.low, range.high, range.isWhole
  for i = 0, length - 1 do
    local value = list[i + first]
    value = first == 0 and tonumber(value) or value
    if type(value) ~= "number" or not (value >= low and value <= high) or (isWhole and value % 1 ~= 0) then
      kinds.refuse(("%s[%d]"):format(label, i + first), range.name, value)
    end
    array[i] = value
  end
  return array, length
end

--- Of a field whose setter copies the list, and checks it then.
---@type ms.Kind
arrays.kind = { name = "a list of numbers, or an FFI array", type = "number[]|ffi.cdata*", check = kinds.any.check }

arrays.FINITE = { low = -3.4e38, high = 3.4e38, name = "a finite number" }

---@param array ffi.cdata*
---@param length integer
---@return number[]
function arrays.toList(array, length)
  local list = {}
  for i = 1, length do
    list[i] = array[i - 1]
  end
  return list
end

return arrays
