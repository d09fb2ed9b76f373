-- What InstancedMesh and Sprite share: a number of instances, and attributes with one value for each.

local arrays = require("moonshade.resources.arrays")
local errors = require("moonshade.base.errors")
local header = require("moonshade.scene.header")
local kinds = require("moonshade.base.kinds")
local objectData = require("moonshade.nodes.object_data")
local traits = require("moonshade.scene.traits")
local C = require("moonshade.native").C

local repetition = {}

repetition.countKind = kinds.integer(0, 2 ^ 24)

local WORDS = header.WORDS

--- Makes room for `count` instances, and returns for how many there was room before.
---@param self ms.Mesh
---@param count integer
---@param matrixRows? integer for each instance, if it has a matrix
---@return integer
function repetition.reserve(self, count, matrixRows)
  local before = self._capacity or 0
  if count > before or not self._capacity then
    local capacity = math.max(count, math.floor(before * 1.5), 1)
    for index in ipairs(self._attributes or {}) do
      header.allocate(self, WORDS.attributes + index - 1, capacity, true)
    end
    -- Last, since C must be told of new matrices, and would not be after a refusal.
    if matrixRows then
      header.allocate(self, WORDS.instances, capacity * matrixRows, true)
    end
    self._capacity = capacity
  end
  return before
end

--- A list of vectors as a flat list.
local function flattened(list, label)
  if type(list) ~= "table" or type(list[1]) ~= "table" then
    return list
  end
  local flat, size = {}, #list[1]
  for i, item in ipairs(list) do
    if type(item) ~= "table" or #item ~= size then
      kinds.refuse(("%s[%d]"):format(label, i), ("%d numbers, like the first"):format(size), item)
    end
    for component = 1, size do
      flat[#flat + 1] = item[component]
    end
  end
  return flat
end

local function slotFor(self, name)
  self._attributes = self._attributes or {}
  for index, attribute in ipairs(self._attributes) do
    if attribute.name == name then
      return index
    end
  end
  if #self._attributes == objectData.MAX_ATTRIBUTES then
    errors.raise("%s may have %d attributes of its instances", tostring(self), objectData.MAX_ATTRIBUTES)
  end
  local index = #self._attributes + 1
  header.allocate(self, WORDS.attributes + index - 1, self._capacity)
  self._attributes[index] = { name = name }
  return index
end

--- Gives each instance a value, which N.attribute(name, type) reads: a flat list, or a list of vectors.
---@param self ms.Mesh
---@param name string
---@param list any
function repetition.setAttribute(self, name, list)
  local label, count = ("the attribute '%s'"):format(kinds.string.check(name, "an attribute's name")), self.count
  local values, length = arrays.copy(flattened(list, label), "float", label, arrays.FINITE)
  local size = length / count
  if size ~= 1 and size ~= 2 and size ~= 3 and size ~= 4 then
    errors.raise(
      "%s has %d numbers, but %s has %d instances, which take 1 to 4 each",
      label,
      length,
      tostring(self),
      count
    )
  end
  repetition.reserve(self, count)
  local index = slotFor(self, name)
  C.ms_rows_set_vectors(self._rows[WORDS.attributes + index - 1], 0, 1, values, size, count)
  if self._attributes[index].size ~= size then
    self._attributes[index].size = size
    traits.set(self, "attribute " .. name, ("%d %d"):format(index - 1, size))
  end
end

--- Gives a clone its own copy of the original's rows under one word of the header.
---@param copy ms.Mesh
---@param original ms.Mesh
---@param word integer
---@param rowsEach integer
function repetition.copyRows(copy, original, word, rowsEach)
  local count = math.min(copy._capacity, original._capacity) * rowsEach
  C.ms_rows_set_vectors(copy._rows[word], 0, 1, C.ms_rows_read(original._rows[word]), 4, count)
end

---@param copy ms.Mesh
---@param original ms.Mesh
function repetition.copyAttributes(copy, original)
  for index, attribute in ipairs(original._attributes or {}) do
    repetition.reserve(copy, original._capacity)
    slotFor(copy, attribute.name)
    copy._attributes[index].size = attribute.size
    traits.set(copy, "attribute " .. attribute.name, original._traits["attribute " .. attribute.name])
    repetition.copyRows(copy, original, WORDS.attributes + index - 1, 1)
  end
end

return repetition
