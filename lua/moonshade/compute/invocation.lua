-- Which invocation of a kernel this is, and what a build of a kernel gathers.

local N = require("moonshade.nodes.core")
local builtin = require("moonshade.nodes.builtin")
local pipeline = require("moonshade.nodes.pipeline")
local primitives = require("moonshade.nodes.primitives")

local invocation = {}

--- What the nodes of one kernel have asked for so far.
---@class ms.KernelInterface
---@field size integer[] of a workgroup
---@field storages ms.Storage[] as a list, and by buffer or texture
---@field bufferCount integer
---@field imageCount integer
---@field workgroupWords integer
---@field barriers table<integer, ms.Statement> by their value in the shader compiler
---@field cooperates? boolean whether it has a barrier or a workgroup's array
---@field isActive? ms.Node whether this invocation may write, if those past the count run too

---@alias ms.Storage { owner: any, node: ms.Node, isWritten?: boolean }

--- Raises unless a kernel is being built.
---@param builder ms.Builder
---@param culprit { _origin?: ms.Origin }?
---@param what string
---@return ms.KernelInterface
function invocation.require(builder, culprit, what)
  return builder.shared[invocation] or builder:fail(culprit, "%s works only in a kernel (see N.compute)", what)
end

local function export(name, doc, value)
  return builtin.export(
    name,
    doc,
    primitives.late(value.type, function(builder)
      invocation.require(builder, nil, "N." .. name)
      return value
    end),
    ("N.compute(4, function() return N.%s end)"):format(name)
  )
end

local size = primitives.late("uvec3", function(builder)
  return primitives.constant("uvec3", builder.shared[invocation].size)
end)

local workgroup, within = pipeline.workgroupID + pipeline.firstWorkgroup, pipeline.localID

export("workgroupId", "In a kernel, which workgroup this is, as a uvec3.", workgroup)
export("localId", "In a kernel, this invocation's place in its workgroup, as a uvec3.", within)
export("globalId", "In a kernel, this invocation's place among all, as a uvec3.", workgroup * size + within)
export(
  "invocationLocalIndex",
  "In a kernel, which of its workgroup's invocations this is, from 0.",
  (within.z * size.y + within.y) * size.x + within.x
)

local count, place = pipeline.dispatch.xyz, N.globalId

--- What a kernel's body is given, by its number of dimensions.
invocation.places = { place.x, place.xy, place }

--- What N.instanceIndex means, likewise.
invocation.indices = { place.x, place.y * count.x + place.x, (place.z * count.y + place.y) * count.x + place.x }

--- The last workgroup along each axis may reach past the count.
invocation.isCounted = N.all(N.lessThan(place, count))

return invocation
