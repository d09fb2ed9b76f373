-- The elements of buffers and of workgroups' arrays. An element is like a variable: each use reads it on that line.
-- An index is checked here, so that no driver sees one that is out of range.

local N = require("moonshade.nodes.core")
local composites = require("moonshade.nodes.composites")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local invocation = require("moonshade.compute.invocation")
local node = require("moonshade.nodes.node")
local primitives = require("moonshade.nodes.primitives")
local programs = require("moonshade.effect.programs")
local scope = require("moonshade.nodes.scope")
local types = require("moonshade.nodes.types")
local values = require("moonshade.nodes.values")
local variables = require("moonshade.nodes.variables")
local C = require("moonshade.native").C

local memory = {}

--- Words that shaders reach by index.
---@class ms.Memory
---@field layout ms.ElementLayout
---@field length ms.Node uint, in elements
---@field whole? ms.Memory the one whose words it shows as another type
---@field bind fun(self: any, builder: ms.Builder, isWritten: boolean): ms.Node a resource, or outside kernels a sampler

--- An element, or a member of one.
---@class ms.MemoryCell
---@field memory ms.Memory
---@field own ms.Type
---@field address ms.Node int: of its first word, or of the first element's if the index is out of range
---@field isInside ms.Node bool

-- As the reach of a call, this lies outside every block, so the call runs where it is written.
local OUTSIDE = 0.5

local function same(value)
  return value
end

--- By base, between a scalar or vector and its words.
memory.fromWords = {
  float = N.uintBitsToFloat,
  uint = same,
  int = function(words)
    return values.withBase(words, "int")
  end,
  bool = function(words)
    return values.withBase(words, "bool")
  end,
}

---@param value ms.Node
---@return ms.Node
function memory.toWords(value)
  return types.byName[value.type].base == "float" and N.floatBitsToUint(value) or values.withBase(value, "uint")
end

---@param block ms.Block
---@return ms.Call
local function outermostCall(block)
  local call = block.call
  while call.caller do
    call = call.caller --[[@as ms.Call]]
  end
  return call
end

--- Appends a statement that writes to its `cell` or elsewhere, or that waits for others to.
---@param what string
---@param statement ms.Statement
function memory.append(what, statement)
  if not scope.current() then
    errors.raise("%s works only in a kernel (see N.compute)", what)
  end
  local call = outermostCall(scope.require(what))
  call.precedesKernel, call.memoryWrites = true, call.memoryWrites or {}
  if statement.cell then
    call.memoryWrites[statement.cell.memory.whole or statement.cell.memory] = true
  end
  statement.what, statement._origin = what, errors.origin()
  scope.affect(OUTSIDE)
  scope.append(what, statement)
end

--- Opens an `if`, for the caller to end, in which this invocation may write. Returns whether one was needed.
---@param builder ms.Builder
---@param statement ms.Statement
---@param condition? ms.Node
---@return boolean
function memory.beginWrite(builder, statement, condition)
  local isActive = invocation.require(builder, statement, statement.what).isActive
  local test = condition and isActive and N.And(condition, isActive) or condition or isActive
  if test then
    C.ms_shader_if(builder.shader, builder:lower(test))
  end
  return test ~= nil
end

--- Only a kernel's memory can change under it, so for a material a read is a value like any other.
local function loadWord(builder, source, address)
  local shader, bound = builder.shader, builder:lower(source:bind(builder, false))
  if builder.stage == "compute" then
    return C.ms_shader_access(shader, C.MS_ACCESS_LOAD, bound, address, 0, 0)
  end
  local arguments = ffi.new("ms_value[2]", bound, address)
  return C.ms_shader_swizzle(
    shader,
    C.ms_shader_call(shader, C.MS_TYPE_UVEC4, "texelFetch", arguments, 2, false, 0),
    "x"
  )
end

local function lowerRead(builder, statement)
  builder.locals[statement.defines] = loadWord(builder, statement.memory, builder:lower(statement.address))
end

--- What was read outside any Fn was read before the kernel's first line.
local function lowerEarlyRead(builder, self)
  local address, read = builder:lower(self._inputs[1]), self._data
  if builder.stage ~= "compute" then
    return loadWord(builder, read.memory, address)
  end
  C.ms_shader_region_begin(builder.shader)
  local region = C.ms_shader_region_end(builder.shader, loadWord(builder, read.memory, address))
  if not read.isInCallback then
    builder:addEffect(region)
  end
  return region
end

local function readWord(source, address)
  local block = scope.current()
  if not block then
    return node.new("uint", lowerEarlyRead, { address }, { memory = source, isInCallback = programs.isBuilding })
  end
  local word = scope.adopt(node.new("uint", variables.lowerLocal), block)
  local call, outermost = block.call, outermostCall(block)
  outermost.precedesKernel = outermost.precedesKernel or not programs.isBuilding
  while call do
    call.memoryReads = call.memoryReads or {}
    call.memoryReads[source.whole or source], call = true, call.caller
  end
  scope.append("a read", { lower = lowerRead, defines = word, memory = source, address = address, isRead = true })
  return word
end

local function offsetBy(address, words)
  return words == 0 and values.node(address, "an index") or address + words
end

local function read(element)
  local cell = element._data
  local own, columns = cell.own, {}
  for column = 1, own.count / own.size do
    local words = {}
    for row = 1, own.size do
      words[row] = readWord(cell.memory, offsetBy(cell.address, (column - 1) * own.size + row - 1))
    end
    local joined = own.size == 1 and words[1] or primitives.construct(types.vector("uint", own.size), words)
    columns[column] = memory.fromWords[own.base](N.select(cell.isInside, joined, N[joined.type](0)))
  end
  return own.isMatrix and primitives.construct(own.name, columns) or columns[1]
end

--- The address of each scalar that a place names, in order.
---@param place ms.Place
---@return ms.Node[]
function memory.addressesOf(place)
  local own, first, addresses = place.variable._data.own, place.variable._data.address, {}
  local count = own.count
  if place.index then
    count = own.isMatrix and own.size or 1
    first = first + place.index * count
  end
  for i = 1, place.components and #place.components or count do
    addresses[i] = offsetBy(first, (place.components and ("xyzw"):find(place.components:sub(i, i)) or i) - 1)
  end
  return addresses
end

local function lowerWrite(builder, statement)
  local cell, words = statement.cell, {}
  invocation.require(builder, statement, statement.what)
  for i, word in ipairs(statement.words) do
    words[i] = builder:lower(word)
  end
  local bound = builder:lower(cell.memory:bind(builder, true))
  memory.beginWrite(builder, statement, cell.isInside)
  for i, address in ipairs(statement.addresses) do
    C.ms_shader_access(builder.shader, C.MS_ACCESS_STORE, bound, builder:lower(address), words[i], 0)
  end
  C.ms_shader_end(builder.shader)
end

local function write(place, value)
  local own, words = types.byName[value.type], {}
  for column = 1, own.count / own.size do
    local vector = memory.toWords(own.isMatrix and value:element(column - 1) or value)
    for row = 1, own.size do
      words[#words + 1] = own.size == 1 and vector or vector:element(row - 1)
    end
  end
  local statement = { lower = lowerWrite, cell = place.variable._data, words = words }
  statement.addresses = memory.addressesOf(place)
  memory.append("writing to a buffer", statement)
end

local function lowerElement(builder, self)
  return builder:lower(read(self))
end

---@param layout ms.ElementLayout
local function elementAt(source, layout, address, isInside, finish)
  if layout.members then
    local members = {}
    for i, member in ipairs(layout.members) do
      members[i] = elementAt(source, member.layout, offsetBy(address, member.offset), isInside, finish)
    end
    local whole = (finish and composites.new or composites.ofPlaces)(layout.struct, members)
    whole._isVariable = not finish
    return whole
  end
  local cell = { memory = source, own = layout.own, address = address, isInside = isInside }
  local made = node.new(layout.name, lowerElement, { address, isInside }, cell)
  made._isVariable, made._place, made._read, made._write = true, { variable = made }, read, write
  return finish and finish(read(made)) or made
end

--- With `finish`, each scalar, vector or matrix of the element is read at once, and passed through it.
---@param source ms.Memory
---@param position any
---@param finish? fun(value: ms.Node): ms.Node
---@return ms.Node
function memory.element(source, position, finish)
  local index = values.whole(position, "element's index")
  local isInside = N.lessThan(N.uint(index), source.length)
  local address = N.select(isInside, index * source.layout.words, 0)
  return elementAt(source, source.layout, address, isInside, finish)
end

--- The place that a node names, if that is in memory.
---@param value any
---@return ms.Place?
function memory.placeOf(value)
  local place = node.is(value) and value._place
  return place and place.variable and place.variable._write == write and place or nil
end

return memory
