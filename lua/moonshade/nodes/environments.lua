-- All that can give one node two meanings: the context, and the inputs that were redefined. Equal ones are one table,
-- however they came about, so that a node is lowered once for each meaning that it really has.

local bit = require("bit")
local tables = require("moonshade.base.tables")

--- The values lowered so far; under `consulted`, the inputs that each looked up, as a mask.
---@alias ms.Memo { consulted: table<ms.Node, integer>, [ms.Node]: integer }

---@alias ms.Definitions table<ms.Node, { node: ms.Node, environment: ms.Environment }>

---@class ms.Environment
---@field values table the context, which must not be changed
---@field definitions ms.Definitions looking one up notes that the value being lowered depends on it
---@field defined ms.Definitions the same, with no such effect
---@field root ms.Environment the same, under the mounts alone
---@field family table<table, ms.Environment> those with the same definitions, by their values
---@field derived table<any, ms.Environment> by what asked for each
---@field reads table<string, ms.Node> the context's values as nodes
---@field vertex ms.Memo
---@field fragment ms.Memo
---@field compute ms.Memo

--- The environments of one build.
---@class ms.Environments
---@field consulted integer the inputs looked up while lowering the present node, as a mask
---@field bits table<ms.Node, integer> each input's place in such a mask
---@field bitCount integer
---@field ids table<any, integer> for the keys and values of contexts
---@field idCount integer
---@field contexts table<string, table> by their contents
---@field mounted table
local Environments = {}
Environments.__index = Environments

local NAN = {}

---@return ms.Memo
function Environments.newMemo()
  return { consulted = {} }
end

local function newEnvironment(values, defined, definitions, root)
  local made = { values = values, defined = defined, definitions = definitions, derived = {}, reads = {} }
  made.vertex, made.fragment, made.compute = Environments.newMemo(), Environments.newMemo(), Environments.newMemo()
  made.root, made.family = root or made, root and root.family or {}
  made.family[values] = made
  return made
end

---@param mounted table the context that the mounts give
---@return ms.Environments
function Environments.new(mounted)
  local self = { consulted = 0, bits = {}, bitCount = 0, ids = {}, idCount = 0, contexts = {}, mounted = mounted }
  return setmetatable(self, Environments)
end

--- A new environment under the mounts alone.
---@param defined ms.Definitions
---@return ms.Environment
function Environments:root(defined)
  local function consult(_, input)
    if not self.bits[input] then
      -- Past 32 inputs, bits are shared, which only makes a mask more cautious.
      self.bits[input], self.bitCount = bit.lshift(1, self.bitCount), self.bitCount + 1
    end
    self.consulted = bit.bor(self.consulted, self.bits[input])
    return defined[input]
  end
  return newEnvironment(self.mounted, defined, setmetatable({}, { __index = consult }))
end

--- Whether the inputs in a mask mean the same in both.
---@param a ms.Environment
---@param b ms.Environment
---@param mask integer
---@return boolean
function Environments:agree(a, b, mask)
  for input, flag in pairs(self.bits) do
    if bit.band(mask, flag) ~= 0 and a.defined[input] ~= b.defined[input] then
      return false
    end
  end
  return true
end

local function idOf(self, value)
  value = type(value) == "number" and value ~= value and NAN or value
  if not self.ids[value] then
    self.idCount = self.idCount + 1
    self.ids[value] = self.idCount
  end
  return self.ids[value]
end

local function contentsOf(self, values)
  local parts = {}
  for key, value in pairs(values) do
    parts[#parts + 1] = idOf(self, key) .. "=" .. idOf(self, value)
  end
  table.sort(parts)
  return table.concat(parts, " ")
end

--- The environment that has another's definitions, and a context with these contents.
---@param other ms.Environment
---@param values table
---@return ms.Environment
function Environments:withValues(other, values)
  if not next(self.contexts) then
    self.contexts[contentsOf(self, self.mounted)] = self.mounted
  end
  local contents = contentsOf(self, values)
  if not self.contexts[contents] then
    self.contexts[contents] = tables.copy(values)
  end
  local own = self.contexts[contents]
  return other.family[own] or newEnvironment(own, other.defined, other.definitions, other.root)
end

return Environments
