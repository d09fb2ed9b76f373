-- An object's `layers`: a list of numbers from 0 to 31, which also has the methods of three.js's Layers.

local bit = require("bit")
local kinds = require("moonshade.base.kinds")
local tables = require("moonshade.base.tables")
local C = require("moonshade.native").C

---@class ms.Layers
---@field [integer] integer
---@field set fun(self: ms.Layers, layer: integer)
---@field enable fun(self: ms.Layers, layer: integer)
---@field disable fun(self: ms.Layers, layer: integer)
---@field toggle fun(self: ms.Layers, layer: integer)
---@field enableAll fun(self: ms.Layers)
---@field disableAll fun(self: ms.Layers)
---@field isEnabled fun(self: ms.Layers, layer: integer): boolean
---@field test fun(self: ms.Layers, other: ms.Layers|integer[]): boolean

local LAYER = kinds.integer(0, 31)
local LIST = kinds.list(LAYER)

local methods = {}

--- The object that a list was read from, which its metatable remembers.
---@return any
local function ownerIfAny(list)
  local metatable = type(list) == "table" and getmetatable(list)
  return metatable and metatable.layersOf
end

local function bitOf(layer)
  return bit.lshift(1, LAYER.check(layer, "a layer"))
end

local function maskOf(list)
  local mask = 0
  for _, layer in ipairs(list) do
    mask = bit.bor(mask, bitOf(layer))
  end
  return mask
end

local function fill(list, mask)
  local count = 0
  for layer = 0, 31 do
    list[layer + 1] = nil
    if bit.band(mask, bitOf(layer)) ~= 0 then
      count = count + 1
      list[count] = layer
    end
  end
  return list
end

---@return table
local function ownerOf(list)
  local owner = ownerIfAny(list)
  if not owner then
    kinds.refuse("what a method of layers is called on", "an object's layers (use a colon)", list)
  end
  return owner
end

local function changing(combine)
  return function(self, layer)
    local owner = ownerOf(self)
    owner.layers = fill(self, combine(owner._layerMask or 1, layer))
  end
end

methods.set = changing(function(_, layer)
  return bitOf(layer)
end)
methods.enable = changing(function(mask, layer)
  return bit.bor(mask, bitOf(layer))
end)
methods.disable = changing(function(mask, layer)
  return bit.band(mask, bit.bnot(bitOf(layer)))
end)
methods.toggle = changing(function(mask, layer)
  return bit.bxor(mask, bitOf(layer))
end)
methods.enableAll = changing(function()
  return -1
end)
methods.disableAll = changing(function()
  return 0
end)

function methods.isEnabled(self, layer)
  return bit.band(ownerOf(self)._layerMask or 1, bitOf(layer)) ~= 0
end

--- Whether the two share a layer.
function methods.test(self, other)
  return bit.band(ownerOf(self)._layerMask or 1, maskOf(kinds.table.check(other, "test's argument"))) ~= 0
end

---@type ms.Field
return {
  default = { 0 },
  doc = "A camera sees the objects that share a layer with it.",
  kind = {
    name = "a layer from 0 to 31, or a list of them",
    type = "ms.Layers|number|number[]",
    check = function(value, label)
      return LIST.check(
        type(value) == "number" and { value } or ownerIfAny(value) and tables.copy(value) or value,
        label
      )
    end,
    copy = function(list, owner)
      return setmetatable(tables.copy(list), { __index = methods, layersOf = owner })
    end,
  },
  changed = function(self, list)
    self._layerMask = maskOf(list) % 2 ^ 32
    C.ms_object_set_layers(self._handle, self._layerMask)
  end,
}
