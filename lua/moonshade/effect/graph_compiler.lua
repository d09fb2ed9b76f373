-- Makes the program of a pass that is written as a node graph.

local lowering = require("moonshade.effect.lowering")
local programs = require("moonshade.effect.programs")
local surface = require("moonshade.effect.surface")
local C = require("moonshade.native").C

---@type ms.Compiler
local compiler = {} --[[@as any]]

local function lowerSurface(builder, template, structure)
  -- An edit may move vertices or read the pixel's position, so edited text is fitted to a tile afterwards.
  builder.isTiled = builder.isTiled and not builder.subject.options.onBeforeCompile
  surface.lower(builder, template, structure)
end

--- After onBeforeCompile, the text is an author's GLSL.
local function edited(texts, subject)
  local given = programs.edit({ vertex = texts.vertex, fragment = texts.fragment }, subject)
  local isChanged = given.vertex ~= texts.vertex or given.fragment ~= texts.fragment
  texts = isChanged and require("moonshade.resources.glsl.zeroing").program(given) or texts
  return subject.mode.tiled and require("moonshade.effect.glsl.library").fitToTile(texts, subject) or texts
end

---@return ms.Program
local function programFor(builder, request, isEdited)
  local options = lowering.options(builder.subject)
  local structure = isEdited and 0 or C.ms_shader_key(builder.shader, options)
  local program = not isEdited and programs.find(structure --[[@as ffi.cdata*]], request)
  if program then
    return program
  end
  local texts = lowering.emit(builder, options)
  programs.buildCount = programs.buildCount + 1
  texts = isEdited and edited(texts, builder.subject) or texts
  return programs.obtain(texts, structure, request, function(stage)
    return require("moonshade.resources.glsl.listing").placesWithin(texts[stage], builder.shared.listings or {})
  end)
end

function compiler.compile(subject, template, structure, request)
  local builder, isEdited =
    lowering.run(subject, lowerSurface, template, structure), subject.options.onBeforeCompile ~= nil
  if subject.lines and subject.wantsStrokes and not subject.isStroked then
    builder:finish()
    builder = lowering.run(subject, lowerSurface, template, structure)
  end
  lowering.checkTextures(builder)
  local connect = isEdited and require("moonshade.effect.glsl.feeds").connect or nil
  return lowering.finish(builder, programFor(builder, request, isEdited), connect)
end

function compiler.key(subject, template, structure)
  local builder = lowering.run(subject, lowerSurface, template, structure)
  local key = lowering.key(builder)
  builder:finish()
  return key
end

function compiler.batches()
  return true
end

return compiler
