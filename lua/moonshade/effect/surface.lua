-- From a pass's slots to a program's outputs: the steps that every graph material goes through.

local N = require("moonshade.nodes.core")
local attributes = require("moonshade.nodes.attributes")
local callbacks = require("moonshade.nodes.callbacks")
local closing = require("moonshade.effect.closing")
local discards = require("moonshade.effect.discards")
local gatherSlots = require("moonshade.effect.slots")
local inputs = require("moonshade.nodes.inputs")
local motion = require("moonshade.effect.motion")
local pipeline = require("moonshade.nodes.pipeline")
local spelling = require("moonshade.base.spelling")
local tables = require("moonshade.base.tables")
local tiles = require("moonshade.nodes.tiles")
local view = require("moonshade.nodes.view_block").nodes

local surface = {}

--- Returns the environments of the slots that define an input, in which it still has its earlier meaning.
local function defineInputs(builder, slots, model)
  local traits = builder.subject.traits
  local isDeformed = traits.morphs or traits.skinned or traits.repeated or traits.batched
  local deformation = isDeformed and require("moonshade.effect.deformation")
  local lettering = traits.text and require("moonshade.effect.lettering")
  if lettering then
    lettering.shape(builder)
  end
  if deformation then
    deformation.shape(builder)
  end
  -- A displacement map comes before an instance's matrix, which scales it.
  if model.prepare then
    model.prepare(builder, slots)
  end
  if deformation then
    deformation.place(builder)
  end
  if slots.position then
    builder:define(inputs.position, slots.position)
  end
  if lettering then
    lettering.place(builder)
  end
  local environments = { normalLocal = builder.environment }
  if slots.normalLocal then
    builder:define(inputs.shadingNormal, N.transformNormalToView(slots.normalLocal) * inputs.facing)
  end
  environments.normal = builder.environment
  -- A normal map bends the normal that normalLocal gave.
  if slots.normal then
    builder:define(inputs.shadingNormal, slots.normal)
  end
  return environments
end

local discardIf = discards.when

local function ownColor(builder, slots)
  local subject, color = builder.subject, slots.color or N.vec4(1)
  local given, beneath = subject.options.colorNode, subject.slots.color
  if given and given.type ~= "vec4" and beneath then
    -- A graph that restyles N.materialColor keeps the cut-outs of the material's map.
    builder:lower(color)
    color = builder.shared.materialColor and N.vec4(color.rgb, beneath.a) or color
  end
  return subject.options.vertexColors and color * N.vertexColor() or color
end

--- The colour before any light: rgb and alpha.
local function surfaceColor(builder, slots)
  local color = ownColor(builder, slots)
  color = builder.shared.ink and builder.shared.ink.tint(color) or color
  local alpha = color.a * (slots.opacity or 1)
  if slots.mask then
    builder:lower(discardIf(slots.mask:Not()))
  end
  if slots.alphaTest then
    builder:lower(discardIf(alpha:lessThanEqual(slots.alphaTest)))
  end
  if builder.subject.mode.depthOnly and builder.subject.options.alphaToCoverage then
    builder:lower(discardIf(alpha:lessThan(0.5))) -- a shadow map has one sample
  end
  if builder.subject.options.alphaHash then
    builder:lower(discardIf(alpha:lessThanEqual(require("moonshade.effect.stipple").threshold())))
  end
  return N.vec4(color.rgb * attributes.instanceColor, builder.subject.options.isOpaque and 1 or alpha)
end

--- Also returns the colour before any light.
local function finalColor(builder, slots, model)
  local subject, color, unlit = builder.subject, slots.fragment, nil
  if not color then
    unlit = surfaceColor(builder, slots)
    builder.shared.unclamped = model.shade and model.shade(builder, slots, unlit) or unlit
    color = N.min(N.max(builder.shared.unclamped, 0), view.brightest)
  end
  color = builder.shared.cover and N.vec4(color.rgb, color.a * builder.shared.cover) or color
  color = builder.shared.ink and builder.shared.ink.cover(color) or color
  color = closing.premultiplied(subject, closing.fogged(subject, color))
  if slots.output and unlit then
    builder:define(N.output, color)
    builder:define(N.diffuseColor, unlit)
    color = slots.output
  end
  color = subject.options.dithering and require("moonshade.effect.stipple").dithered(color) or color
  color = not slots.fragment and callbacks.ask(builder, "getOutput", "vec4", color) or color
  return subject.mode.finish and subject.mode.finish(color, subject.mode) or color, unlit or color
end

local function writePixel(builder, slots, model)
  local subject = builder.subject
  local depth = slots.depth or not slots.vertex and subject.mode.logarithmicDepth and closing.logarithmicDepth(subject)
  if depth then
    builder:assign("fragment", pipeline.fragmentDepth, depth)
  end
  closing.writeOutputs(builder, finalColor(builder, slots, model))
end

local function placeVertex(builder, slots)
  local subject = builder.subject
  local hasSize = slots.size or subject.traits.primitive == "points" or subject.options.drawsPoints
  local clip = slots.vertex or N.modelViewProjection
  builder.shared.placing = { clip = clip, environment = builder.environment }
  if subject.isStroked then
    clip = require("moonshade.effect.strokes").apply(builder, slots, clip)
  end
  builder:assign("vertex", pipeline.position, tiles.cropped(builder, clip))
  if hasSize then
    local size = N.max(slots.size or N.float(1), 1)
    if subject.mode.depthOnly then
      size = N.max(size * require("moonshade.nodes.viewer").texelsAPixel(N.positionView), 1)
    end
    builder:assign("vertex", pipeline.pointSize, size)
  end
  -- A vertex graph goes straight to clip space, which leaves no position to clip by or take a depth from.
  if subject.options.clippingPlanes or (not slots.vertex and (subject.mode.clips or subject.traits.clipped)) then
    require("moonshade.effect.clipping").apply(builder)
  end
end

--- The names of the slots that a script has filled, and that count. A fragment graph takes the place of the others.
local function scriptsSlots(subject, slots, model)
  local names = {}
  for _, name in ipairs(spelling.keys(slots)) do
    local isBuiltIn = model.slots and slots[name] == subject.slots[name]
    local counts = not slots.fragment or name == "fragment" or name == "depth"
    names[#names + 1] = counts and not isBuiltIn and name or nil
  end
  return names
end

local function keepColor(builder, state)
  discards.keep(builder, (finalColor(builder, state.slots, state.model)))
end

local function slotKeeper(name)
  return function(builder, state)
    local outer = builder.environment
    builder.environment = state.environments[name] or outer
    discards.keep(builder, state.slots[name])
    builder.environment = outer
  end
end

--- A shadow map needs only what a material discards.
local function cutOut(builder, state, steps)
  local options, slots = builder.subject.options, state.slots
  if not slots.fragment and (slots.mask or slots.alphaTest or options.alphaHash or options.alphaToCoverage) then
    surfaceColor(builder, slots)
  end
  if builder.shared.ink then
    builder.shared.ink.cover(N.vec4(1))
  end
  local context = builder.environment.values
  if slots.output or options.lightingModel or context.getOutput or context.getUV then
    steps[#steps + 1] = keepColor
  end
end

--- Lowers a pass into the builder's shader.
---@param builder ms.Builder
---@param template ms.PassTemplate
---@param structure ms.Structure
function surface.lower(builder, template, structure)
  local subject = builder.subject
  local given, model = gatherSlots(subject, template, structure), template.model
  local names = scriptsSlots(subject, given, model)
  subject.isStroked = subject.lines and (given.width or subject.mode.scalesLines or subject.wantsStrokes) and true
  for _, name in ipairs(names) do
    builder.unread[given[name]] = true
  end
  local function start(anyBuilder)
    local slots = tables.copy(given)
    anyBuilder.shared.slots = slots
    return { slots = slots, model = model, environments = defineInputs(anyBuilder, slots, model) }
  end
  local state, steps = start(builder), {}
  subject.strays = motion.graphStrays(given, model)
  placeVertex(builder, state.slots)
  if subject.mode.depthOnly then
    subject.mode.depthOnly(builder)
    cutOut(builder, state, steps)
  else
    writePixel(builder, state.slots, model)
  end
  for _, name in ipairs(names) do
    if builder.unread[given[name]] and state.slots[name] and name ~= "output" then
      table.insert(steps, 1, slotKeeper(name)) -- before keepColor, which defines more inputs
    end
  end
  if #steps > 0 then
    discards.salvage(builder, start, state, steps)
  end
end

return surface
