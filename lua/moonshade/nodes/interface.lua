-- How a program gets its values and textures: their places in the material's table and their texture units.
-- Places go by order of use and not by identity, so that equal graphs with different values are one program.

local builtin = require("moonshade.nodes.builtin")
local pipeline = require("moonshade.nodes.pipeline")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local types = require("moonshade.nodes.types")
local values = require("moonshade.nodes.values")
local C = require("moonshade.native").C

local interface = {}

--- Where a value or texture is kept: in a uniform node's cell, or else in the pass that is drawn.
---@class ms.Source
---@field uniform? ffi.cdata*
---@field offset integer of its first scalar, or the index of its texture
---@field name? string

--- What one program reads, in the terms of ms_variant.
---@class ms.Interface
---@field rowCount integer
---@field openRows table<string, { row: integer, used: integer }[]>
---@field values { source: ms.Source, offset: integer, count: integer, scalar: integer, word: integer }[]
---@field textures { source: ms.Source, asData: boolean, sampler: ms.Node, transformRow?: integer }[]
---@field placed table<ms.Source, any>

-- The first rows reach the pixels as flat varyings, which is cheaper than a fetch for each; there are too few
-- varyings to do so for all.
local FORWARDED_ROWS = 4

local READERS = {}
READERS.float, READERS.int = pipeline.table(C.MS_UNIT_VALUES, "values")

--- The last four words of the drawn object's record: the addresses of its values and its data, its first vertex, and
--- its clipping planes or its past.
interface.object = pipeline.attribute("ivec4", 3, "object")

--- Of the values.
interface.address = builtin.redefinable(primitives.varying(primitives.swizzle(interface.object, "x"), "values"))

---@param builder ms.Builder
---@return ms.Interface
function interface.of(builder)
  builder.shared[interface] = builder.shared[interface]
    or { rowCount = 0, openRows = { float = {}, int = {} }, values = {}, textures = {}, placed = {} }
  return builder.shared[interface]
end

---@param row integer|ms.Node
---@param scalar "float"|"int"
---@return ms.Node
local function fetch(row, scalar)
  local fetched = READERS[scalar](interface.address + row)
  if type(row) == "number" and row < FORWARDED_ROWS then
    return primitives.varying(fetched, "values" .. row, true)
  end
  return fetched
end

local function takeRows(self, count)
  self.rowCount = self.rowCount + count
  return self.rowCount - count
end

--- Vectors share rows where they fit. Integers have rows of their own, since a float cannot carry their bits safely.
local function takeWords(self, size, scalar)
  local open = self.openRows[scalar]
  for i, candidate in ipairs(open) do
    if candidate.used + size <= 4 then
      candidate.used = candidate.used + size
      if candidate.used == 4 then
        table.remove(open, i)
      end
      return candidate.row, candidate.used - size
    end
  end
  local row = takeRows(self, 1)
  open[#open + 1] = size < 4 and { row = row, used = size } or nil
  return row, 0
end

local function copy(self, source, offset, count, scalar, word)
  local id = scalar == "float" and C.MS_SCALAR_FLOAT or C.MS_SCALAR_INT
  table.insert(
    self.values,
    { source = source, offset = source.offset + offset, count = count, scalar = id, word = word }
  )
end

---@param own ms.Type
local function scalarOf(own)
  return own.base == "float" and "float" or "int"
end

--- Gives each column of each element a row of its own, and returns the first.
local function placeInRows(self, source, own, length)
  local columns = length * own.count / own.size
  local first = takeRows(self, columns)
  for column = 0, columns - 1 do
    copy(self, source, column * own.size, own.size, scalarOf(own), (first + column) * 4)
  end
  return first
end

local function readWords(row, first, own)
  local words = primitives.swizzle(fetch(row, scalarOf(own)), ("xyzw"):sub(first + 1, first + own.size))
  return values.withBase(words, own.base)
end

local function readRows(row, own)
  if not own.isMatrix then
    return readWords(row, 0, own)
  end
  local columns = {}
  for column = 1, own.size do
    columns[column] = readWords(row + (column - 1), 0, own)
  end
  return primitives.construct(own.name, columns)
end

--- A single value.
---@param builder ms.Builder
---@param source ms.Source
---@param type string
---@return ms.Node
function interface.value(builder, source, type)
  local self, own = interface.of(builder), types.byName[type]
  if not self.placed[source] then
    local value
    if own.isMatrix then
      value = readRows(placeInRows(self, source, own, 1), own)
    else
      local row, first = takeWords(self, own.size, scalarOf(own))
      copy(self, source, 0, own.size, scalarOf(own), row * 4 + first)
      value = readWords(row, first, own)
    end
    self.placed[source] = source.name and primitives.named(value, source.name) or value
  end
  return self.placed[source]
end

--- One element of an array. An index out of range reads the nearest element, never a neighbour's values.
---@param builder ms.Builder
---@param source ms.Source
---@param type string an element's
---@param length integer
---@param index ms.Node
---@return ms.Node
function interface.element(builder, source, type, length, index)
  local self, own = interface.of(builder), types.byName[type]
  self.placed[source] = self.placed[source] or placeInRows(self, source, own, length)
  local rowsEach = own.count / own.size
  return readRows(registry.values.clamp(index, 0, length - 1) * rowsEach + self.placed[source], own)
end

local function textureEntry(builder, source, samplerType, asData)
  local self = interface.of(builder)
  self.placed[source] = self.placed[source] or {}
  local entries = self.placed[source]
  if not entries[asData] then
    local index = #self.textures
    local sampler = pipeline.sampler(samplerType, C.MS_FIRST_TEXTURE_UNIT + index, (source.name or "texture") .. index)
    entries[asData] = { source = source, asData = asData, sampler = sampler }
    table.insert(self.textures, entries[asData])
  end
  return entries[asData]
end

---@param builder ms.Builder
---@param source ms.Source
---@param samplerType string such as "sampler2D"
---@param asData boolean
---@return ms.Node
function interface.sampler(builder, source, samplerType, asData)
  return textureEntry(builder, source, samplerType, asData).sampler
end

--- Coordinates moved by a 2D texture's own tiling, offset and rotation.
---@param builder ms.Builder
---@param source ms.Source
---@param asData boolean
---@param uv ms.Node
---@return ms.Node
function interface.transformed(builder, source, asData, uv)
  local N, entry = registry.values, textureEntry(builder, source, "sampler2D", asData)
  entry.transformRow = entry.transformRow or takeRows(interface.of(builder), 2)
  local point = N.vec3(uv, 1)
  return N.vec2(
    N.dot(fetch(entry.transformRow, "float").xyz, point),
    N.dot(fetch(entry.transformRow + 1, "float").xyz, point)
  )
end

--- Tells a variant all that was placed.
---@param builder ms.Builder
---@param variant ffi.cdata*
function interface.describeTo(builder, variant)
  local self = interface.of(builder)
  for _, entry in ipairs(self.values) do
    C.ms_variant_add_values(variant, entry.source.uniform, entry.offset, entry.count, entry.scalar, entry.word)
  end
  for _, entry in ipairs(self.textures) do
    local transformWord = entry.transformRow and entry.transformRow * 4 or -1
    C.ms_variant_add_texture(variant, entry.source.uniform, entry.source.offset, entry.asData, transformWord)
  end
end

return interface
