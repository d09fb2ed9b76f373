-- Runs the node compiler for a pass: from its contexts to GLSL, and to what the renderer must know of the result.

local Builder = require("moonshade.nodes.builder")
local context = require("moonshade.nodes.context")
local ffi = require("ffi")
local gpu = require("moonshade.resources.gpu")
local interface = require("moonshade.nodes.interface")
local native = require("moonshade.native")
local C = native.C

local lowering = {}

---@type ms.Need
local COUNTS = { kind = "counts" }

--- Like pcall. Lowering branches too much for LuaJIT, which takes longer to trace it than to run it.
---@return boolean ok
---@return any problem
local function interpret(work, ...)
  local wasCompiling = jit.status()
  jit.off()
  local ok, problem = pcall(work, ...)
  if wasCompiling then
    jit.on()
  end
  return ok, problem
end

local function plainly(builder, work, ...)
  work(builder, ...)
end

--- Calls `work(builder, ...)` with a new builder, under the subject's contexts. The caller finishes the builder.
---@param subject ms.Subject
---@param work function
---@return ms.Builder
function lowering.run(subject, work, ...)
  local mounted, used = { material = subject.material }, {}
  context.merge(subject.mode.rendererContext, mounted, used)
  context.merge(subject.mode.passContext, mounted, used)
  context.merge(subject.mode.eyeContext, mounted, used)
  context.merge(subject.options.contextNode, mounted, used)
  local builder = Builder.new(subject, mounted)
  builder.contexts = used
  if subject.mode.isFlat then
    require("moonshade.effect.flat").apply(builder)
  end
  if subject.traits.counted then
    builder:need(COUNTS)
  end
  local ok, problem = interpret(subject.mode.instrument or plainly, builder, work, ...)
  if not ok then
    builder:finish()
    error(problem, 0)
  end
  return builder
end

local PRECISIONS = { lowp = C.MS_PRECISION_LOWP, mediump = C.MS_PRECISION_MEDIUMP, highp = C.MS_PRECISION_HIGHP }

--- The emitter's options for any driver.
---@param subject ms.Subject
---@param isLibrary? boolean
---@return any
function lowering.plainOptions(subject, isLibrary)
  local options = ffi.new("ms_emit_options") --[[@as any]]
  options.precision = PRECISIONS[subject.options.precision] or C.MS_PRECISION_UNSTATED
  options.is_library = isLibrary or false
  return options
end

--- Those for this driver, which it waits for.
---@param subject ms.Subject
---@param isLibrary? boolean
---@return any
function lowering.options(subject, isLibrary)
  local options, quirks = lowering.plainOptions(subject, isLibrary), gpu.info().quirks
  options.tables_as_images = quirks.compiles_texture_state
  options.first_buffer_image = quirks.has_slow_storage_blocks and C.MS_FIRST_BUFFER_IMAGE or 0
  -- Short sines exist only for the types that the graph has, and an edit may call for others.
  options.short_sines = quirks.has_slow_sines and not subject.options.onBeforeCompile
  return options
end

--- Equal for builders that print alike. It needs no driver.
---@param builder ms.Builder
---@return string
function lowering.key(builder)
  return tostring(C.ms_shader_key(builder.shader, lowering.plainOptions(builder.subject)))
end

---@param builder ms.Builder
---@param options any
---@return table<string, string> texts by stage
function lowering.emit(builder, options)
  local function textOf(stage)
    local pointer = C.ms_shader_source(builder.shader, stage, options)
    if pointer == nil then
      builder:fail(nil, "%s", native.message())
    end
    return ffi.string(pointer)
  end
  if builder.stage == "compute" then
    return { compute = textOf(C.MS_STAGE_COMPUTE) }
  end
  return { vertex = textOf(C.MS_STAGE_VERTEX), fragment = textOf(C.MS_STAGE_FRAGMENT) }
end

--- Raises if the graphs sample more textures than the driver allows.
---@param builder ms.Builder
function lowering.checkTextures(builder)
  local count = #interface.of(builder).textures
  if gpu.exceeds("max_textures", count) then
    local message = "a material may sample %d textures on this driver, and this one samples %d"
    builder:fail(nil, message, gpu.info().max_textures, count)
  end
end

--- Finishes the builder, and gives what a compiler returns.
---@param builder ms.Builder
---@param program ms.Program
---@param connect? function feeds.connect, where an author's GLSL may have uniforms that no node placed
---@return table
function lowering.finish(builder, program, connect)
  local subject, placed, listings = builder.subject, interface.of(builder), {}
  builder:finish()
  for listing in pairs(builder.shared.listings or {}) do
    listings[listing] = listing.code
  end
  return {
    program = program,
    rowCount = placed.rowCount,
    needs = builder.needs,
    states = builder.states,
    contexts = builder.contexts,
    listings = listings,
    isPrivate = builder.readsMaterial or subject.options.onBeforeCompile ~= nil,
    describe = function(variant)
      interface.describeTo(builder, variant)
      if connect then
        connect(variant, program, subject, #placed.textures)
      end
    end,
  }
end

return lowering
