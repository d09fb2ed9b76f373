-- N.compute: a body that runs once for each of many places.

local N = require("moonshade.nodes.core")
local class = require("moonshade.base.class")
local context = require("moonshade.nodes.context")
local errors = require("moonshade.base.errors")
local invocation = require("moonshade.compute.invocation")
local kinds = require("moonshade.base.kinds")
local node = require("moonshade.nodes.node")
local perRun = require("moonshade.base.per_run")
local registry = require("moonshade.nodes.registry")
local scope = require("moonshade.nodes.scope")

local Kernel = {}

---@class ms.Kernel
---@field _body ms.Node
---@field _dimensions integer
---@field _count integer[] three, whatever its dimensions
---@field _workgroupSize integer[] likewise
---@field _origin? ms.Origin
---@field _build? ms.KernelBuild the latest
---@field _isInternal? boolean the runtime made it
---@field [string] any

--- Whoever wants to know of the kernels that a run of a script makes puts a list in `perRun.kernels`.
---@param kernel ms.Kernel
---@return ms.Kernel
function Kernel.announce(kernel)
  if perRun.kernels then
    table.insert(perRun.kernels, kernel)
  end
  return kernel
end

-- Every driver allows these.
local MAX_INVOCATIONS, MAX_DEPTH = 1024, 64
local DEFAULT_SIZES = { { 64, 1, 1 }, { 8, 8, 1 }, { 4, 4, 4 } }
local MAX_COUNT = 2 ^ 31 - 1
local COUNT, SIZE = kinds.integer(0, MAX_COUNT), kinds.integer(1, MAX_INVOCATIONS)

--- A number or a list of up to three, as three numbers and how many were given.
local function readAxes(value, kind, label)
  if type(value) ~= "table" then
    return kind.check(value, label), 1, 1, 1
  elseif node.is(value) or #value < 1 or #value > 3 then
    kinds.refuse(label, "a number, or a list of up to three", value)
  end
  local given = #value
  local y, z = given < 2 and 1 or value[2], given < 3 and 1 or value[3]
  return kind.check(value[1], label), kind.check(y, label), kind.check(z, label), given
end

local function setCount(self, count)
  local x, y, z, dimensions = readAxes(count, COUNT, "a kernel's count")
  if dimensions ~= (self._dimensions or dimensions) then
    errors.raise("this kernel's count must have %d numbers, like its first, and has %d", self._dimensions, dimensions)
  elseif x * y * z > MAX_COUNT then
    errors.raise("a kernel's count may be %d in all, and this one's is %.14g", MAX_COUNT, x * y * z)
  end
  self._dimensions, self._count[1], self._count[2], self._count[3] = dimensions, x, y, z
end

local function workgroupSizeOf(given, dimensions)
  local x, y, z = readAxes(given or DEFAULT_SIZES[dimensions], SIZE, "a kernel's workgroupSize")
  if x * y * z > MAX_INVOCATIONS or z > MAX_DEPTH then
    local problem = "a workgroup may have %d invocations, %d along z, and this workgroupSize is %dx%dx%d"
    errors.raise(problem, MAX_INVOCATIONS, MAX_DEPTH, x, y, z)
  elseif (dimensions < 2 and y > 1) or (dimensions < 3 and z > 1) then
    errors.raise("a kernel's workgroupSize cannot have more dimensions than its count, which has %d", dimensions)
  end
  return { x, y, z }
end

local function axesOf(key)
  return function(self)
    return self._dimensions == 1 and self[key][1] or { unpack(self[key], 1, self._dimensions) }
  end
end

local Class = class.define("Kernel", {
  fields = {
    name = { kind = kinds.string, default = "", doc = "In messages and profiles." },
    count = {
      kind = { name = "a number, or a list of two or three", type = "integer|integer[]", check = kinds.any.check },
      get = axesOf("_count"),
      set = setCount,
      doc = "How many times its body runs. Setting it needs no new program.",
    },
    workgroupSize = { type = "integer|integer[]", get = axesOf("_workgroupSize"), doc = "Given at creation." },
    contextNode = {
      kind = kinds.optional(context.mountKind),
      doc = "A context that it is built under, over the renderer's.",
    },
    camera = {
      kind = kinds.optional(kinds.where("a Camera", function(value)
        return class.of(value) and value.isCamera
      end, "ms.Camera")),
      doc = "What camera nodes mean in it, if not the camera that the script returned.",
    },
  },
})

Kernel.kind = kinds.instance(Class)

local OWN_OPTIONS = { workgroupSize = true }

---@param count any
---@param body ms.Node|function
---@param options? table
---@return ms.Kernel
function Kernel.new(count, body, options)
  if options ~= nil and (type(options) ~= "table" or getmetatable(options)) then
    kinds.refuse("compute's last argument", "a table of options", options)
  end
  -- three.js takes the workgroup's size there.
  options = options and options[1] and { workgroupSize = options } or options or {}
  local self = class.new(Class, { _count = {}, _origin = errors.origin() })
  setCount(self, count)
  self._workgroupSize = workgroupSizeOf(options.workgroupSize, self._dimensions)
  class.assign(self, options, OWN_OPTIONS)
  self._body = node.is(body) and body or N.Fn(body)(invocation.places[self._dimensions])
  return self
end

--- One of the runtime's own.
---@param name string
---@param count integer
---@param body function
---@return ms.Kernel
function Kernel.newInternal(name, count, body)
  local self = scope.record(nil, Kernel.new, count, body, { name = name })
  self._isInternal = true
  return self
end

registry.define("compute", {
  doc = "compute(count, body [, { name, workgroupSize }]): a kernel for renderer:compute, which runs body(i) for each "
    .. "i below the count, or below { x, y [, z] }. A call of an Fn has it as a method: call:compute(count).",
  example = 'N.compute(4, function(i) N.instancedArray(4, "float"):element(i):assign(i) end)',
}, function(count, body, options)
  if scope.current() then
    errors.raise("a kernel cannot be made inside an Fn or another kernel")
  elseif node.is(count) and type(body) ~= "function" then
    count, body = body, count
  else
    kinds.callback.check(body, "compute's body")
  end
  return Kernel.announce(Kernel.new(count, body, options))
end)

return Kernel
