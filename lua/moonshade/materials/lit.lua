-- Sums a shading model's answers to each light, and lets a script's lightingModel replace parts of the model.

local N = require("moonshade.nodes.core")
local callbacks = require("moonshade.nodes.callbacks")
local errors = require("moonshade.base.errors")
local identity = require("moonshade.base.identity")
local kinds = require("moonshade.base.kinds")
local scope = require("moonshade.nodes.scope")
local spelling = require("moonshade.base.spelling")
local tables = require("moonshade.base.tables")
local values = require("moonshade.nodes.values")

local lit = {}

--- The point that is shaded. Directions are in view space.
---@class ms.Point
---@field color ms.Node
---@field alpha ms.Node a model may replace it
---@field normal ms.Node
---@field view ms.Node towards the camera
---@field irradiance ms.Node of ambient and hemisphere lights and the light map, before occlusion
---@field occlusion? ms.Node nil where nothing occludes
---@field diffuseShare? ms.Node how much of the diffuse light a backdrop leaves

---@alias ms.LightSample { direction: ms.Node, color: ms.Node, lobe?: ms.AreaLobe }

--- A shading model at one surface. Its parts give radiance.
---@class ms.Shading
---@field direct? fun(light: ms.LightSample): ms.Node from one light
---@field indirect ms.Node from all else
---@field finish? fun(sum: ms.Node): ms.Node before the emission is added

local PARTS = kinds.record({
  direct = { kind = kinds.callback },
  indirect = { kind = kinds.callback },
  finish = { kind = kinds.callback },
})

-- Equal functions give one table, so that materials which are given them share a build.
local modelsByParts = setmetatable({}, { __mode = "v" })

local function checkModel(given, label)
  local parts = PARTS.check(type(given) == "function" and { direct = given } or given, label)
  local key = identity.ofContents(parts)
  parts = modelsByParts[key] or parts
  modelsByParts[key] = parts
  return parts
end

---@type ms.Field
lit.option = {
  kind = kinds.optional({
    name = "a function, or " .. PARTS.name,
    type = "function|%s",
    inner = PARTS,
    check = checkModel,
  }),
  doc = "Functions in place of its own shading: direct(light, surface), indirect(surface) and finish(color, surface).",
}

--- The share of indirect light that arrives, after the context's getAO; nil where nothing occludes.
---@param builder ms.Builder
---@param slots table<string, ms.Node>
---@return ms.Node?
function lit.occlusion(builder, slots)
  if builder.environment.values.getAO then
    return callbacks.ask(builder, "getAO", "float", slots.ao or N.float(1)) or slots.ao
  end
  return slots.ao
end

--- The colour that scatters light.
---@param surface ms.Point
---@return ms.Node
function lit.diffuse(surface)
  return surface.diffuseShare and surface.color * surface.diffuseShare or surface.color
end

--- A matte surface, which scatters light evenly.
---@param surface ms.Point
---@return ms.Shading
function lit.lambert(surface)
  local reflectance = lit.diffuse(surface) / math.pi
  return {
    direct = function(light)
      return light.color * N.max(N.dot(surface.normal, light.direction), 0) * reflectance
    end,
    indirect = (surface.occlusion and surface.irradiance * surface.occlusion or surface.irradiance) * reflectance,
  }
end

--- A copy of the fields that raises for a name that it lacks.
local function strict(what, fields, fallback)
  local copy = tables.merged(fallback, fields)
  return setmetatable(copy, {
    __index = function(_, name)
      errors.raise("%s has no '%s'%s", what, tostring(name), spelling.hint(name, spelling.keys(copy)))
    end,
  })
end

local function runPart(parts, name, ...)
  local function convert(result)
    return values.convert(result, "vec3", ("what lightingModel's %s returns"):format(name))
  end
  local arguments = { ... }
  -- As an Fn of its own, it may use variables and branches.
  local call = N.Fn(function()
    return errors.blaming(callbacks.originOf(parts[name]), convert, parts[name](unpack(arguments)))
  end)
  return call()
end

---@return ms.Shading
local function withScriptParts(own, parts, surface, slots)
  local seen = strict("the surface", surface, { occlusion = N.float(1) })
  for name, slot in pairs(slots) do
    seen[name] = rawget(seen, name) or slot
  end
  local lighting = { direct = own.direct, indirect = own.indirect, finish = own.finish }
  if parts.direct then
    function lighting.direct(light)
      return runPart(parts, "direct", strict("a light", { direction = light.direction, color = light.color }), seen)
    end
  end
  if parts.indirect then
    lighting.indirect = runPart(parts, "indirect", seen)
  end
  if parts.finish then
    function lighting.finish(sum)
      return runPart(parts, "finish", sum, seen)
    end
  end
  return lighting
end

--- The sum of `direct` over the lights.
---@param builder ms.Builder
---@param direct fun(light: ms.LightSample): ms.Node
---@param normal? ms.Node of a surface, whose horizon cuts area lights
---@return ms.Node
function lit.sum(builder, direct, normal)
  local lights = require("moonshade.materials.lights")
  local loop = N.Fn(function()
    local sum = N.vec3(0):toVar("direct")
    lights.each(builder, function(light)
      sum:addAssign(direct(light))
    end, normal)
    return sum
  end)
  return scope.record(nil, loop)
end

---@return ms.Point
local function surfaceOf(builder, slots, color)
  local ambient = require("moonshade.materials.lights").irradiance(builder, N.normalView)
  return {
    color = color.rgb,
    alpha = color.a,
    normal = N.normalView,
    view = N.positionViewDirection,
    irradiance = slots.lightMap and ambient + slots.lightMap or ambient,
    occlusion = lit.occlusion(builder, slots),
    diffuseShare = slots.backdrop and 1 - (slots.backdropAlpha or N.float(1)),
  }
end

local function shade(builder, slots, color, model)
  local surface, parts = surfaceOf(builder, slots, color), builder.subject.options.lightingModel
  local lighting = model(surface, builder, slots)
  lighting = parts and withScriptParts(lighting, parts, surface, slots) or lighting
  local radiance = lighting.indirect
  radiance = lighting.direct and lit.sum(builder, lighting.direct, surface.normal) + radiance or radiance
  radiance = slots.backdrop and radiance + slots.backdrop * (slots.backdropAlpha or 1) or radiance
  radiance = lighting.finish and lighting.finish(radiance) or radiance
  return N.vec4(slots.emissive and radiance + slots.emissive or radiance, surface.alpha)
end

--- In a shadow map only a script's parts count, for what they discard. The one light is the one that draws the map.
local function shadeCaster(builder, slots, color)
  local view, parts = N.positionViewDirection, builder.subject.options.lightingModel
  if not parts then
    return color
  end
  local surface = { color = color.rgb, alpha = color.a, normal = N.normalView, view = view, irradiance = N.vec3(0) }
  local lighting = withScriptParts(lit.lambert(surface), parts, surface, slots)
  local radiance = lighting.indirect + lighting.direct({ direction = view, color = N.vec3(1) })
  return N.vec4(lighting.finish and lighting.finish(radiance) or radiance, color.a)
end

--- A model's `shade`. An unlit material that is given a lightingModel is lit as a matte surface of its colour.
---@param model? fun(surface: ms.Point, builder: ms.Builder, slots: table<string, ms.Node>): ms.Shading
---@param recolor? fun(builder: ms.Builder, slots: table<string, ms.Node>, color: ms.Node): ms.Node
---@return fun(builder: ms.Builder, slots: table<string, ms.Node>, color: ms.Node): ms.Node
function lit.shader(model, recolor)
  return function(builder, slots, color)
    if builder.subject.mode.depthOnly then
      return shadeCaster(builder, slots, color)
    end
    color = recolor and recolor(builder, slots, color) or color
    if model or builder.subject.options.lightingModel then
      return shade(builder, slots, color, model or lit.lambert)
    end
    return slots.backdrop and N.vec4(N.mix(color.rgb, slots.backdrop, slots.backdropAlpha or 1), color.a) or color
  end
end

return lit
