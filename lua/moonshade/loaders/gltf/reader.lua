-- Reads a document's buffers, views and accessors into C arrays, and keeps count of the memory that they take.

local arrays = require("moonshade.resources.arrays")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local files = require("moonshade.loaders.gltf.files")
local limits = require("moonshade.loaders.gltf.limits")
local native = require("moonshade.native")
local C = native.C

---@class ms.GltfReader
---@field path string
---@field binary? ms.Span a GLB's own buffer
---@field fileBytes integer of the files that it has opened
---@field spent integer
---@field isOpened table<string, true> by path
---@field spans table<table, ms.Span> by buffer or view
---@field decoded table<table, ms.Array> by accessor
local Reader = {}
Reader.__index = Reader

local SCALAR = { rows = 1, columns = 1, size = 1 }
local ZEROS = { offset = 0, size = 0 }

--- Counts memory before it is taken, so that a small file cannot ask for an absurd amount.
---@param bytes number
---@param label string
function Reader:spend(bytes, label)
  local most = math.min(limits.FREE_BYTES + self.fileBytes * limits.EXPANSION, limits.DECODED_BYTES)
  self.spent = self.spent + bytes
  if self.spent > most then
    local format = "%s takes its data to %.0f MiB, and the limit for files of %.0f bytes is %.0f MiB"
    errors.raise(format, label, self.spent / 2 ^ 20, self.fileBytes, most / 2 ^ 20)
  end
end

---@param buffer table
---@return ms.Span
function Reader:buffer(buffer)
  if not self.spans[buffer] then
    local span, problem = buffer.index == 0 and self.binary or nil, buffer.label .. " has no data: it needs a uri"
    if buffer.uri then
      span, problem = files.resolve(buffer.uri, self.path, buffer.label)
    end
    if not span then
      errors.raise("%s", problem)
    end
    ---@cast span ms.Span
    if span.size < buffer.byteLength then
      local where = buffer.uri and span.path and (", %s,"):format(span.path) or ""
      errors.raise("%s%s is cut short: it has %d of its %.0f bytes", buffer.label, where, span.size, buffer.byteLength)
    elseif span.path and not self.isOpened[span.path] then
      self.isOpened[span.path], self.fileBytes = true, self.fileBytes + span.size
    end
    self.spans[buffer] = span
  end
  return self.spans[buffer]
end

--- The bytes that a view has in its buffer, which may be compressed.
---@param view table
---@return ms.Span
function Reader:stored(view)
  local range = view.extensions.EXT_meshopt_compression or view
  local buffer, last = self:buffer(range.buffer), range.byteOffset + range.byteLength
  if last > buffer.size then
    errors.raise("%s ends at byte %.0f, but %s has %d", view.label, last, range.buffer.label, buffer.size)
  end
  return files.part(buffer, range.byteOffset, range.byteLength)
end

local function sizeOfView(view)
  local packed = view.extensions.EXT_meshopt_compression
  return packed and packed.count * packed.byteStride or view.byteLength
end

--- The same, decompressed.
---@param view table
---@return ms.Span
function Reader:view(view)
  local packed = view.extensions.EXT_meshopt_compression
  if not packed then
    return self:stored(view)
  elseif not self.spans[view] then
    local stored, size = self:stored(view), sizeOfView(view)
    self:spend(size, view.label)
    local bytes = arrays.new("uint8_t", size, view.label)
    local stream = ffi.new("ms_meshopt_stream", packed.count, packed.byteStride, packed.mode, packed.filter)
    if
      not native.plugin("meshopt").ms_meshopt_decode(stream, files.bytesOf(stored, view.label), stored.size, bytes)
    then
      errors.raise("%s: %s", view.label, native.message())
    end
    self.spans[view] = { bytes = bytes, offset = 0, size = size }
  end
  return self.spans[view]
end

--- Where some elements lie: an accessor's own, or the indices or values that replace some of them.
---@class ms.GltfRun
---@field label string
---@field view? table
---@field offset integer
---@field count integer
---@field type table
---@field component table
---@field stride integer
---@field columnStride integer
---@field size integer from the first byte to the last

---@return ms.GltfRun
local function runOf(label, place, count, type, component, givenStride)
  local columnSize = type.rows * component.size
  -- A matrix's columns start on multiples of four bytes.
  local columnStride = type.columns > 1 and math.ceil(columnSize / 4) * 4 or columnSize
  local elementSize = columnStride * type.columns
  local stride = givenStride > 0 and givenStride or elementSize
  if stride < elementSize then
    errors.raise("%s has elements of %d bytes, but its view's byteStride is %d", label, elementSize, stride)
  end
  local run = { label = label, view = place.bufferView, offset = place.byteOffset, count = count, type = type }
  run.component, run.stride, run.columnStride = component, stride, columnStride
  run.size = count > 0 and (count - 1) * stride + elementSize or 0
  return run
end

---@return ms.GltfRun own
---@return ms.GltfRun? indices
---@return ms.GltfRun? values
local function runsOf(accessor)
  local label, sparse, type, component = accessor.label, accessor.sparse, accessor.type, accessor.componentType
  local stride = accessor.bufferView and accessor.bufferView.byteStride or 0
  local own = runOf(label, accessor, accessor.count, type, component, stride)
  if not sparse then
    return own
  elseif sparse.count > accessor.count then
    errors.raise("%s replaces %d elements, but has only %d", label, sparse.count, accessor.count)
  end
  return own,
    runOf(label .. ".sparse.indices", sparse.indices, sparse.count, SCALAR, sparse.indices.componentType, 0),
    runOf(label .. ".sparse.values", sparse.values, sparse.count, type, component, 0)
end

--- Checks that every accessor lies within data that is there, before any is decoded.
---@param accessors table[]
function Reader:survey(accessors)
  for _, accessor in ipairs(accessors) do
    for _, run in ipairs({ runsOf(accessor) }) do
      if run.view and self:stored(run.view) and run.offset + run.size > sizeOfView(run.view) then
        local format = "%s needs %.0f bytes for its %d elements, but %s has %.0f"
        errors.raise(format, run.label, run.offset + run.size, run.count, run.view.label, sizeOfView(run.view))
      end
    end
  end
  for _, accessor in ipairs(accessors) do
    local bytes = accessor.count * accessor.type.size * 4
    if bytes >= limits.ACCESSOR_BYTES then
      local format = "%s takes %.0f MiB once decoded, and one accessor must take less than %d GiB"
      errors.raise(format, accessor.label, bytes / 2 ^ 20, limits.ACCESSOR_BYTES / 2 ^ 30)
    end
    self:spend(bytes, accessor.label)
  end
end

---@param run ms.GltfRun
---@param element "float"|"uint32_t"
---@return ffi.cdata*
function Reader:numbers(run, element)
  local span = run.view and files.part(self:view(run.view), run.offset, run.size) or ZEROS
  local numbers, type = arrays.new(element, run.count * run.type.size, run.label), run.type
  local accessor = ffi.new(
    "ms_accessor",
    files.forC(span),
    run.count,
    run.stride,
    type.rows,
    type.columns,
    run.columnStride,
    run.component.code
  )
  native.check((element == "float" and C.ms_accessor_read_floats or C.ms_accessor_read_indices)(accessor, numbers))
  return numbers
end

---@param accessor table
---@param element "float"|"uint32_t"
---@return ms.Array
function Reader:decode(accessor, element)
  local own, sparseIndices, sparseValues = runsOf(accessor)
  local values, size = self:numbers(own, element), accessor.type.size
  if sparseIndices and sparseValues then
    local indices, replacements = self:numbers(sparseIndices, "uint32_t"), self:numbers(sparseValues, element)
    for i = 0, sparseIndices.count - 1 do
      if indices[i] >= own.count then
        errors.raise("%s replaces element %.0f, but has %d, counted from 0", own.label, indices[i], own.count)
      end
      ffi.copy(values + indices[i] * size, replacements + i * size, size * 4)
    end
  end
  return { values = values, length = own.count * size }
end

--- Takes normalised whole numbers to fractions, and what is not a finite number to zero.
---@param array ms.Array
---@param accessor table
---@return ms.Array array
function Reader:finish(array, accessor)
  local values, one, faults = array.values, accessor.componentType.one, 0
  C.ms_floats_clean_nans(values, array.length)
  if one and accessor.normalized then
    for i = 0, array.length - 1 do
      values[i] = math.max(values[i] / one, -1)
    end
  end
  for i = 0, one and -1 or array.length - 1 do
    if not (math.abs(values[i]) <= arrays.FINITE.high) then -- luacheck: ignore 581 (NaN fails either comparison)
      -- The greatest floats are valid, and lie just outside what the rest of the runtime takes.
      if math.abs(values[i]) < math.huge then
        values[i] = values[i] > 0 and arrays.FINITE.high or arrays.FINITE.low
      else
        values[i], faults = 0, faults + 1
      end
    end
  end
  if faults > 0 then
    errors.warn("%s: some of its numbers are infinite or not numbers, and are read as 0", self.path)
  end
  return array
end

--- Refuses an accessor whose type is not among those named.
---@param accessor table
---@param types string such as "VEC3 or VEC4"
---@param role string
function Reader.expect(accessor, types, role)
  if not types:find(accessor.type.name, 1, true) then
    errors.raise("%s must be %s, but %s is %s", role, types, accessor.label, accessor.type.name)
  end
end

--- All who ask share the array, so none may write into it.
---@param accessor table
---@return ms.Array
function Reader:floats(accessor)
  self.decoded[accessor] = self.decoded[accessor] or self:finish(self:decode(accessor, "float"), accessor)
  return self.decoded[accessor]
end

--- An array of the caller's own.
---@param accessor table
---@param role string
---@return ms.Array
function Reader:indices(accessor, role)
  Reader.expect(accessor, "SCALAR", role)
  if not accessor.componentType.isIndex then
    errors.raise("%s must be unsigned whole numbers, which those of %s are not", role, accessor.label)
  end
  return self:decode(accessor, "uint32_t")
end

---@param path string
---@param binary? ms.Span
---@param size integer of the model's own file
---@return ms.GltfReader
function Reader.new(path, binary, size)
  local self = { path = path, binary = binary, fileBytes = size, spent = 0, spans = {}, decoded = {} }
  self.isOpened = { [path] = true }
  return setmetatable(self, Reader)
end

return Reader
