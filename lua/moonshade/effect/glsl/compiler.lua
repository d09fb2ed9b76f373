-- Makes the program of a pass that is written in GLSL.

local assemble = require("moonshade.effect.glsl.assemble")
local errors = require("moonshade.base.errors")
local feeds = require("moonshade.effect.glsl.feeds")
local library = require("moonshade.effect.glsl.library")
local listing = require("moonshade.resources.glsl.listing")
local loops = require("moonshade.resources.glsl.loops")
local lowering = require("moonshade.effect.lowering")
local programs = require("moonshade.effect.programs")
local source = require("moonshade.resources.glsl.source")
local stage = require("moonshade.effect.glsl.stage")
local strings = require("moonshade.base.strings")
local zeroing = require("moonshade.resources.glsl.zeroing")

---@type ms.Compiler
local compiler = {} --[[@as any]]

local KINDS = { "vertex", "fragment" }

--- The pass's own stages, or those that its material gives in their place.
---@param template ms.PassTemplate
---@param options table<string, any>
---@return ms.GlslShader
local function shaderOf(template, options)
  local own = template.shader --[[@as ms.GlslShader]]
  return {
    vertex = options.vertexShader or own.vertex,
    fragment = options.fragmentShader or own.fragment,
    isRaw = own.isRaw,
  }
end

--- onBeforeCompile sees the author's text, before its includes are resolved.
local function edited(shader, subject)
  local texts = programs.edit({ vertex = shader.vertex.source.text, fragment = shader.fragment.source.text }, subject)
  for _, kind in ipairs(KINDS) do
    local old = shader[kind]
    if texts[kind] ~= old.source.text then
      local origin = old.source.file and source.locate(old.source, 1) or old.source.origin
      local changed = source.fromText(texts[kind], ("the %s shader after onBeforeCompile"):format(kind), origin)
      shader[kind] = stage.new(changed, old.dialect, old.entry)
    end
  end
  return shader
end

---@param builder ms.Builder the library's
---@param assembled ms.AssembledGlsl
---@return ms.Program
local function programFor(builder, assembled, request)
  local codes, tokens = zeroing.program(assembled.codes)
  local functions, heads, texts = lowering.emit(builder, lowering.options(builder.subject, true)), {}, {}
  for _, kind in ipairs(KINDS) do
    loops.check(tokens[kind], assembled.places[kind])
    heads[kind] = assembled.headers[kind] .. functions[kind] .. "\n"
    texts[kind] = heads[kind] .. codes[kind]
  end
  return programs.obtain(texts, 0, request, function(kind)
    local places = listing.placesWithin(heads[kind], builder.shared.listings or {})
    local lineCount = strings.lineAt(heads[kind], #heads[kind])
    for line, place in pairs(assembled.places[kind]) do
      places[lineCount + line] = place
    end
    return places
  end)
end

function compiler.compile(subject, template, structure, request)
  local shader = shaderOf(template, subject.options)
  local vertex, fragment = shader.vertex, shader.fragment
  if subject.traits.batched then
    errors.raiseAt(subject.origin, "%s is in GLSL, and cannot draw a BatchedMesh", subject.label)
  elseif subject.options.onBeforeCompile then
    shader = edited(shader, subject)
  end
  local assembled = assemble.program(shader, subject, structure.defines)
  local builder = lowering.run(subject, library.lower, assembled.codes)
  lowering.checkTextures(builder)
  local build = lowering.finish(builder, programFor(builder, assembled, request), feeds.connect)
  build.listings[vertex], build.listings[fragment] = vertex.code, fragment.code
  return build
end

function compiler.key(subject, template, structure)
  local assembled = assemble.program(shaderOf(template, subject.options), subject, structure.defines)
  local builder = lowering.run(subject, library.lower, assembled.codes)
  local key, headers, codes = lowering.key(builder), assembled.headers, assembled.codes
  builder:finish()
  return table.concat({ key, headers.vertex, codes.vertex, headers.fragment, codes.fragment })
end

function compiler.batches(pass)
  local shader = shaderOf(pass._template, pass._material._options)
  return next(pass._layout.properties) == nil and not assemble.drawsSingly(shader)
end

return compiler
