-- Makes the program of a pass that is written as a node graph.

local Builder = require("moonshade.nodes.builder")
local context = require("moonshade.nodes.context")
local ffi = require("ffi")
local gpu = require("moonshade.resources.gpu")
local interface = require("moonshade.nodes.interface")
local native = require("moonshade.native")
local programs = require("moonshade.effect.programs")
local surface = require("moonshade.effect.surface")
local C = native.C

---@type ms.Compiler
local compiler = {} --[[@as any]]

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

---@return ms.Builder
local function lower(subject, template, structure)
  local mounted, used = { material = subject.material }, {}
  context.merge(subject.view.rendererContext, mounted, used)
  context.merge(subject.view.passContext, mounted, used)
  context.merge(structure.options.contextNode, mounted, used)
  local builder = Builder.new(subject, mounted)
  builder.contexts = used
  local ok, problem = interpret(surface.lower, builder, template, structure)
  if not ok then
    builder:finish()
    error(problem, 0)
  end
  return builder
end

local function emit(builder, stage)
  local pointer, precision = C.ms_shader_source(builder.shader, stage), builder.subject.options.precision
  if pointer == nil then
    builder:fail(nil, "%s", native.message())
  end
  local text = ffi.string(pointer)
  return precision and text:gsub("\n", ("\nprecision %s float;\n"):format(precision), 1) or text
end

---@return ms.Program
local function programFor(builder, request)
  local options = builder.subject.options
  local isAsEmitted = not (options.onBeforeCompile or options.precision or builder.subject.view.tiled)
  local structure = isAsEmitted and C.ms_shader_key(builder.shader) or 0
  local program = isAsEmitted and programs.find(structure --[[@as ffi.cdata*]], request)
  if program then
    return program
  end
  local texts = { vertex = emit(builder, C.MS_STAGE_VERTEX), fragment = emit(builder, C.MS_STAGE_FRAGMENT) }
  programs.buildCount = programs.buildCount + 1
  if options.onBeforeCompile then
    local edited = programs.edit({ vertex = texts.vertex, fragment = texts.fragment }, builder.subject)
    local isChanged = edited.vertex ~= texts.vertex or edited.fragment ~= texts.fragment
    texts = isChanged and require("moonshade.resources.glsl.zeroing").program(edited) or texts
  end
  texts = builder.subject.view.tiled and require("moonshade.effect.glsl.tiled").edit(texts) or texts
  return programs.obtain(texts, structure, request, function(stage)
    return require("moonshade.resources.glsl.listing").placesWithin(texts[stage], builder.shared.listings or {})
  end)
end

function compiler.compile(subject, template, structure, request)
  local builder = lower(subject, template, structure)
  local placed = interface.of(builder)
  if gpu.exceeds("max_textures", #placed.textures) then
    builder:fail(
      nil,
      "a material may sample %d textures on this driver, and this one samples %d",
      gpu.info().max_textures,
      #placed.textures
    )
  end
  local program, isEdited, listings = programFor(builder, request), subject.options.onBeforeCompile ~= nil, {}
  builder:finish()
  for listing in pairs(builder.shared.listings or {}) do
    listings[listing] = listing.code
  end
  return {
    program = program,
    rowCount = placed.rowCount,
    stages = builder.stages,
    states = builder.states,
    contexts = builder.contexts,
    listings = listings,
    isPrivate = builder.readsMaterial or isEdited,
    describe = function(variant)
      interface.describeTo(builder, variant)
      if isEdited then
        require("moonshade.effect.glsl.feeds").connect(variant, program, subject, #placed.textures)
      end
    end,
  }
end

function compiler.key(subject, template, structure)
  local builder = lower(subject, template, structure)
  local key = tostring(C.ms_shader_key(builder.shader)) .. (subject.options.precision or "")
  builder:finish()
  return key
end

function compiler.batches()
  return true
end

return compiler
