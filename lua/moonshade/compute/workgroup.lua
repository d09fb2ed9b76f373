-- What the invocations of one workgroup share: arrays, and barriers.

local N = require("moonshade.nodes.core")
local errors = require("moonshade.base.errors")
local gpu = require("moonshade.resources.gpu")
local invocation = require("moonshade.compute.invocation")
local kinds = require("moonshade.base.kinds")
local layouts = require("moonshade.compute.layout")
local memory = require("moonshade.compute.memory")
local node = require("moonshade.nodes.node")
local pipeline = require("moonshade.nodes.pipeline")
local registry = require("moonshade.nodes.registry")
local C = require("moonshade.native").C

local function addBarrier(builder)
  return C.ms_shader_access(builder.shader, C.MS_ACCESS_BARRIER, 0, 0, 0, 0)
end

--- A driver leaves anything at all in it, so the invocations share out the clearing before the kernel's first line.
local function clear(builder, kernel, array, words)
  local shader, invocations = builder.shader, kernel.size[1] * kernel.size[2] * kernel.size[3]
  local zero, turns = builder:lower(N.int(0)), builder:lower(N.int(math.ceil(words / invocations)))
  C.ms_shader_region_begin(shader)
  local turn = C.ms_shader_loop(shader, zero, turns)
  local index = node.new("int", function()
    return turn
  end) * invocations + N.int(N.invocationLocalIndex)
  C.ms_shader_if(shader, builder:lower(index:lessThan(words)))
  C.ms_shader_access(shader, C.MS_ACCESS_STORE, builder:lower(array), builder:lower(index), builder:lower(N.uint(0)), 0)
  C.ms_shader_end(shader)
  C.ms_shader_end(shader)
  addBarrier(builder)
  builder:addEffect(C.ms_shader_region_end(shader, 0))
end

local function bind(self, builder)
  local kernel = invocation.require(builder, self, "a workgroupArray")
  if not builder.shared[self] then
    local total, most = kernel.workgroupWords + self.words, gpu.info().max_workgroup_words
    if total > most then
      builder:fail(self, "workgroupArrays may hold %d numbers in all on this driver, and these hold %d", most, total)
    end
    builder.shared[self] = pipeline.workgroupArray(self.words, "workgroup" .. kernel.workgroupWords)
    kernel.workgroupWords, kernel.cooperates = total, true
    clear(builder, kernel, builder.shared[self], self.words)
  end
  return builder.shared[self]
end

local MEMBERS = { get = {}, methods = {} }

function MEMBERS.get.count(self)
  return self._data.count
end

function MEMBERS.methods.element(self, index)
  return memory.element(self._data, index)
end

function MEMBERS.methods.toAtomic(self)
  return self
end

local function lowerWhole(builder, self)
  builder:fail(self._data, "a workgroupArray is used whole (take one value with :element(i))")
end

local COUNT = kinds.integer(1, 2 ^ 31 - 1)

registry.define("workgroupArray", {
  doc = "workgroupArray(type, count): in a kernel, elements that one workgroup shares. They start at zero.",
  example = 'N.compute(64, function() N.workgroupArray("float", 64):element(N.localId.x):assign(1) end)',
}, function(type, count)
  local array = { layout = layouts.of(type, "workgroupArray's type"), bind = bind, _origin = errors.origin() }
  array.count = COUNT.check(count, "workgroupArray's count")
  array.words, array.length = count * array.layout.words, N.uint(count)
  local most = gpu.info().max_workgroup_words
  if array.words > most then
    errors.raise("a workgroupArray may hold %d numbers on this driver, and this one holds %d", most, array.words)
  end
  local made = node.new(array.layout.name .. "[]", lowerWhole, nil, array)
  made._members = MEMBERS
  return made
end)

local function lowerBarrier(builder, statement)
  local kernel = invocation.require(builder, statement, statement.what)
  kernel.barriers[addBarrier(builder)], kernel.cooperates = statement, true
end

registry.define("workgroupBarrier", {
  doc = "workgroupBarrier(): waits until all of this workgroup have come here, and can see what the others wrote.",
  example = "N.compute(64, function() N.workgroupBarrier() end)",
}, function()
  memory.append("workgroupBarrier", { lower = lowerBarrier })
end)
