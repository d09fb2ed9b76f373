-- A buffer: elements of one type on the GPU. Kernels read and write it as storage, and materials read it as a buffer
-- texture, which every stage of every driver has.

local N = require("moonshade.nodes.core")
local Resource = require("moonshade.graph.resource")
local arrays = require("moonshade.resources.arrays")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local gpu = require("moonshade.resources.gpu")
local interface = require("moonshade.nodes.interface")
local invocation = require("moonshade.compute.invocation")
local kinds = require("moonshade.base.kinds")
local layouts = require("moonshade.compute.layout")
local memory = require("moonshade.compute.memory")
local native = require("moonshade.native")
local node = require("moonshade.nodes.node")
local pipeline = require("moonshade.nodes.pipeline")
local primitives = require("moonshade.nodes.primitives")
local programs = require("moonshade.effect.programs")
local scope = require("moonshade.nodes.scope")
local textures = require("moonshade.nodes.textures")
local C = native.C

--- What lies behind a buffer's node, as its `_data`.
---@class ms.Buffer: ms.Memory
---@field count integer
---@field name? string
---@field origin? ms.Origin
---@field _handle? ffi.cdata* its buffer texture, until it is disposed
---@field cell ms.Source where materials find that
---@field need ms.Need
---@field helpers table<any, ms.Recipe> what sorts and sums have made for it
local Buffer = {}
Buffer.__index = Buffer

function Buffer:__tostring()
  return self.name and ('the buffer "%s"'):format(self.name) or "the buffer"
end

---@return ffi.cdata*
function Buffer:handle()
  if not self._handle then
    errors.raise("%s was disposed, and cannot be used again", tostring(self))
  end
  return self._handle
end

---@param builder ms.Builder
---@param isWritten boolean
---@return ms.Node
function Buffer:bind(builder, isWritten)
  self:handle()
  builder:need(self.need)
  local kernel = builder.shared[invocation]
  if not kernel then
    return interface.sampler(builder, self.cell, "usamplerBuffer", false)
  end
  local storages = kernel.storages
  if not storages[self] then
    if kernel.bufferCount == gpu.info().max_buffers then
      local problem = "a kernel may use %d buffers on this driver, and this one uses more (a struct can join several)"
      builder:fail(nil, problem, kernel.bufferCount)
    end
    storages[self] = { owner = self, node = pipeline.buffer(kernel.bufferCount, self.cell.name .. kernel.bufferCount) }
    storages[#storages + 1], kernel.bufferCount = storages[self], kernel.bufferCount + 1
  end
  storages[self].isWritten = storages[self].isWritten or isWritten
  return storages[self].node
end

---@param words ffi.cdata*
---@param first integer
---@param count integer
function Buffer:upload(words, first, count)
  local each = self.layout.words
  C.ms_buffer_write(self:handle(), first * each, count * each, words)
end

function Buffer:free()
  if self._handle then
    for _, helper in pairs(self.helpers) do
      for _, scratch in ipairs(helper.buffers) do
        scratch:free()
      end
    end
    C.ms_texture_dispose(self._handle)
    native.release(self._handle)
    self._handle, self.helpers = nil, {}
  end
end

--- The same words, as elements of another type.
---@param layout ms.ElementLayout of the same size
---@return ms.Memory
function Buffer:as(layout)
  local function bind(_, builder, isWritten)
    return self:bind(builder, isWritten)
  end
  return { layout = layout, length = self.length, bind = bind, whole = self }
end

---@param layout ms.ElementLayout
---@param count integer
---@param name? string
---@return ms.Buffer
function Buffer.new(layout, count, name)
  local words, most = math.max(count, 1) * layout.words, gpu.info().max_buffer_words
  if words > most then
    local problem = "a buffer of %d elements is too large: this driver's limit for a %s is %d"
    errors.raise(problem, count, layout.name, math.floor(most / layout.words))
  end
  local self = setmetatable({ layout = layout, count = count, name = name, helpers = {} }, Buffer)
  self._handle, self.origin = native.own(C.ms_texture_new()), errors.origin()
  local desc = ffi.new("ms_texture_desc", { kind = C.MS_TEXTURE_BUFFER, format = C.MS_FORMAT_R32UI, levels = 1 })
  desc.width, desc.height, desc.depth, desc.label = words, 1, 1, name
  native.check(gpu.withRoom(C.ms_texture_allocate, self._handle, desc))
  gpu.charge(words * 4)
  -- The length is a value, so that buffers of any length share their programs.
  self.length, self.cell = N.uniform(count, "uint"), textures.newCell(self --[[@as any]])
  self.cell.name = name or "buffer"
  self.need = { kind = "buffer", buffer = self, resource = Resource.new(name or "buffer", "imported") }
  return self
end

local MEMBERS = { get = {}, methods = {} }
local methods = MEMBERS.methods

function MEMBERS.get.count(self)
  return self._data.count
end

function MEMBERS.get.name(self)
  return self._data.name
end

function MEMBERS.get.isDisposed(self)
  return self._data._handle == nil
end

function methods.element(self, index)
  self._data:handle()
  return memory.element(self._data, index)
end

local RATE = kinds.enum({ "instance", "vertex" })

function methods.toAttribute(self, rate)
  self._data:handle()
  local isFlat = RATE.check(rate or "instance", "toAttribute's argument") == "instance"
  return scope.record(nil, memory.element, self._data, isFlat and N.instanceIndex or N.vertexIndex, function(value)
    return primitives.varying(value, self._data.name, isFlat)
  end)
end

--- Any buffer takes atomic operations, so this is only for three.js's sake.
function methods.toAtomic(self)
  return self
end

function methods.read(self, first, count)
  local buffer = self._data
  first = kinds.integer(0, buffer.count).check(first or 0, "read's first element")
  count = kinds.integer(0, buffer.count - first).check(count or buffer.count - first, "read's count")
  local each = buffer.layout.words
  local words = arrays.new("uint32_t", count * each, "read")
  native.check(C.ms_buffer_read(buffer:handle(), first * each, count * each, words))
  return layouts.decode(buffer.layout, words, count)
end

function methods.write(self, list, first)
  local buffer = self._data
  first = kinds.integer(0, buffer.count).check(first or 0, "write's first element")
  local words, count = layouts.encode(buffer.layout, list, "write's list")
  if first + count > buffer.count then
    errors.raise("cannot write %d elements from element %d: %s has %d", count, first, tostring(buffer), buffer.count)
  end
  buffer:upload(words, first, count)
  return self
end

function methods.dispose(self)
  if programs.isBuilding then
    errors.raise("a buffer cannot be disposed from a callback that the renderer is running")
  end
  self._data:free()
end

local function lowerWhole(builder, self)
  builder:fail(self, "a buffer is used whole (take one value with :element(i))")
end

--- What scripts hold.
---@return ms.Node
function Buffer:toNode()
  local made = node.new(self.layout.name .. "[]", lowerWhole, nil, self)
  made._members, made._origin = MEMBERS, self.origin
  return made
end

--- The buffer behind a node.
---@param value any
---@param label string
---@return ms.Buffer
function Buffer.of(value, label)
  if not (node.is(value) and value._members == MEMBERS) then
    kinds.refuse(label, "a buffer from N.instancedArray", value)
  end
  value._data:handle()
  return value._data
end

return Buffer
