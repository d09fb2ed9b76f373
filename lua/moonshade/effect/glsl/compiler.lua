-- Makes the program of a pass that is written in GLSL.

local assemble = require("moonshade.effect.glsl.assemble")
local errors = require("moonshade.base.errors")
local feeds = require("moonshade.effect.glsl.feeds")
local loops = require("moonshade.resources.glsl.loops")
local programs = require("moonshade.effect.programs")
local source = require("moonshade.resources.glsl.source")
local stage = require("moonshade.effect.glsl.stage")
local surface = require("moonshade.effect.surface")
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

function compiler.compile(subject, template, structure, request)
  local shader, states = shaderOf(template, subject.options), {}
  local mayBeSpared = subject.options.toneMapped == false or shader.fragment.dialect.mayEncode
  local stages = { not subject.view.depthOnly and mayBeSpared and surface.SPARED or nil }
  local listings = { [shader.vertex] = shader.vertex.code, [shader.fragment] = shader.fragment.code }
  if subject.traits.batched then
    errors.raiseAt(subject.origin, "%s is in GLSL, and cannot draw a BatchedMesh", subject.label)
  elseif subject.options.onBeforeCompile then
    shader = edited(shader, subject)
  end
  if subject.view.depthOnly then
    subject.view.depthOnly({ subject = subject, states = states, stages = stages })
  end
  local assembled, places = assemble.program(shader, subject, structure.defines)
  local texts, tokens = zeroing.program(assembled)
  for _, kind in ipairs(KINDS) do
    loops.check(tokens[kind], places[kind])
  end
  texts = subject.view.tiled and require("moonshade.effect.glsl.tiled").edit(texts) or texts
  local program = programs.obtain(texts, 0, request, function(kind)
    return places[kind]
  end)
  return {
    program = program,
    rowCount = 0,
    stages = stages,
    states = states,
    contexts = {},
    listings = listings,
    isPrivate = subject.options.onBeforeCompile ~= nil,
    describe = function(variant)
      feeds.connect(variant, program, subject, 0)
    end,
  }
end

function compiler.key(subject, template, structure)
  local texts = assemble.program(shaderOf(template, subject.options), subject, structure.defines)
  return texts.vertex .. texts.fragment
end

function compiler.batches(pass)
  local shader = shaderOf(pass._template, pass._material._options)
  return next(pass._layout.properties) == nil and not assemble.drawsSingly(shader)
end

return compiler
