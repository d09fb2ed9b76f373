-- From a kernel to its program, through the same contexts, compiler and cache as a material.

local N = require("moonshade.nodes.core")
local errors = require("moonshade.base.errors")
local interface = require("moonshade.nodes.interface")
local invocation = require("moonshade.compute.invocation")
local lowering = require("moonshade.effect.lowering")
local native = require("moonshade.native")
local pipeline = require("moonshade.nodes.pipeline")
local programs = require("moonshade.effect.programs")
local tables = require("moonshade.base.tables")
local view = require("moonshade.nodes.view_block").nodes
local watch = require("moonshade.effect.watch")
local C = native.C

local build = {}

---@class ms.KernelBuild: ms.Compiled
---@field label string
---@field variant ffi.cdata*
---@field handle? ffi.cdata* the ms_kernel, once its program is linked
---@field explain? fun(log: string): string while it is not known to have linked
---@field storages ms.Storage[]
---@field readsView boolean whether it reads the view block
---@field readsCamera boolean and more of it than the clock
---@field isAlone boolean whether no other job has to run for it
---@field textures ms.Texture[] those that it writes
---@field rendererContext ms.Node|false
---@field kernelContext? ms.Node

-- Whatever reads one of these fails when it is lowered, and says why.
local ANY_ATTRIBUTE = setmetatable({}, {
  __index = function()
    return { location = C.MS_FIRST_VERTEX_LOCATION, size = 4 }
  end,
})

---@param kernel ms.Kernel
---@return ms.Subject
local function subjectOf(kernel, rendererContext)
  return {
    label = kernel.name == "" and "the kernel" or ('the kernel "%s"'):format(kernel.name),
    origin = kernel._origin,
    passIndex = 1,
    material = kernel,
    attributes = ANY_ATTRIBUTE,
    properties = {},
    options = { contextNode = kernel.contextNode, channels = {} },
    slots = {},
    traits = {},
    mode = { rendererContext = rendererContext, instrument = kernel._instrument },
  }
end

--- Invocations past the count leave at once, unless the others would wait for them. Then they run, and write nothing.
local function lowerKernel(builder, kernel, cooperates)
  local shader, gathered = builder.shader, { size = kernel._workgroupSize, storages = {}, barriers = {} }
  gathered.bufferCount, gathered.imageCount, gathered.workgroupWords = 0, 0, 0
  builder.stage, builder.shared[invocation] = "compute", gathered
  builder:define(N.instanceIndex, invocation.indices[kernel._dimensions])
  builder:define(interface.address, N.int(pipeline.dispatch.w))
  builder:lower(pipeline.dispatch)
  builder:lower(pipeline.firstWorkgroup)
  if cooperates then
    gathered.isActive = invocation.isCounted
  else
    C.ms_shader_region_begin(shader)
    C.ms_shader_if(shader, builder:lower(N.Not(invocation.isCounted)))
    C.ms_shader_discard(shader)
    C.ms_shader_end(shader)
    builder:addEffect(C.ms_shader_region_end(shader, 0))
  end
  builder:lower(kernel._body)
  local stranded = gathered.barriers[C.ms_shader_divergent_barrier(shader)]
  if stranded then
    builder:fail(
      stranded,
      "all of a workgroup must reach a workgroupBarrier, but this one is under an If, a Loop's count, a Break or a "
        .. "Return that may differ between its invocations"
    )
  end
  lowering.checkTextures(builder)
end

---@return ms.Program
local function programFor(builder, kernel, request)
  local options = lowering.options(builder.subject)
  options.workgroup_size = kernel._workgroupSize
  local structure = C.ms_shader_key(builder.shader, options)
  local found = programs.find(structure, request)
  if found then
    return found
  end
  local texts = lowering.emit(builder, options)
  programs.buildCount = programs.buildCount + 1
  return programs.obtain(texts, structure, request, function()
    return require("moonshade.resources.glsl.listing").placesWithin(texts.compute, builder.shared.listings or {})
  end)
end

---@param made ms.KernelBuild
local function summarise(made, builder)
  made.readsView, made.readsCamera, made.isAlone, made.textures = false, false, true, {}
  for member in pairs(builder.membersRead) do
    made.readsView = true
    made.readsCamera = made.readsCamera or not (member == view.time or member == view.deltaTime)
  end
  for _, need in ipairs(made.needs) do
    made.isAlone = made.isAlone and need.kind == "buffer"
  end
  for _, storage in ipairs(made.storages) do
    made.textures[#made.textures + 1] = storage.owner._textureType and storage.owner or nil
  end
end

---@return ms.KernelBuild
local function compile(kernel, rendererContext, inBackground)
  local subject = subjectOf(kernel, rendererContext)
  local builder = lowering.run(subject, lowerKernel, kernel, false)
  if builder.shared[invocation].cooperates then
    builder:finish()
    builder = lowering.run(subject, lowerKernel, kernel, true)
  end
  local parameters = { workgroupSize = table.concat(kernel._workgroupSize, "x") }
  local request = { label = subject.label, parameters = parameters, material = kernel, inBackground = inBackground }
  request.previous = kernel._build and tables.copy(parameters)
  local made = lowering.finish(builder, programFor(builder, kernel, request)) --[[@as ms.KernelBuild]]
  made.label, made.storages = subject.label, builder.shared[invocation].storages
  made.rendererContext, made.kernelContext = rendererContext, kernel.contextNode
  made.variant = native.own(C.ms_variant_new(made.program.handle, 0, made.rowCount, false))
  made.explain = made.program.explain
  summarise(made, builder)
  for used in pairs(made.contexts) do
    watch.add(used, made --[[@as any]])
  end
  return made
end

--- Whether the kernel has a build, and nothing that it was made from has changed.
---@param kernel ms.Kernel
---@param rendererContext ms.Node|false
---@return boolean
function build.isCurrent(kernel, rendererContext)
  local made = kernel._build
  if not made or made.rendererContext ~= rendererContext or made.kernelContext ~= kernel._contextNode then
    return false
  end
  for listing, code in pairs(made.listings) do
    if listing.code ~= code then
      return false
    end
  end
  return C.ms_variant_is_usable(made.variant)
end

--- The kernel's build under the renderer's context. A new program may be left to link in the background.
---@param kernel ms.Kernel
---@param rendererContext ms.Node|false
---@param inBackground boolean
---@return ms.KernelBuild
function build.begin(kernel, rendererContext, inBackground)
  if not build.isCurrent(kernel, rendererContext) then
    kernel._build = compile(kernel, rendererContext, inBackground)
  end
  return kernel._build
end

local function finish(made, kernel)
  if C.ms_program_settle(made.program.handle, true) == C.MS_LINK_FAILED then
    error(made.explain(native.message()), 0)
  end
  made.describe(made.variant)
  C.ms_variant_finish(made.variant)
  made.describe, made.explain, made.program.explain = nil, nil, nil
  made.handle = native.own(C.ms_kernel_new(made.variant, unpack(kernel._workgroupSize)))
  for _, storage in ipairs(made.storages) do
    local handle = storage.owner._handle or errors.raise("%s uses something that was disposed", made.label)
    C.ms_kernel_add_storage(made.handle, handle, storage.isWritten or false)
  end
end

--- The same, ready to run.
---@param kernel ms.Kernel
---@param rendererContext ms.Node|false
---@return ms.KernelBuild
function build.find(kernel, rendererContext)
  local made = build.begin(kernel, rendererContext, false)
  if not made.handle then
    kernel._build = nil -- until it is whole
    finish(made, kernel)
    kernel._build = made
  end
  return made
end

return build
