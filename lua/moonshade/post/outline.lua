-- N.outline: a line around chosen objects. They are drawn once more by themselves, and that shape is widened.

local Color = require("moonshade.base.color")
local N = require("moonshade.nodes.core")
local Object = require("moonshade.scene.object")
local ScenePass = require("moonshade.render.scene_pass")
local Surfaces = require("moonshade.post.surfaces")
local class = require("moonshade.base.class")
local common = require("moonshade.post.common")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local node = require("moonshade.nodes.node")
local registry = require("moonshade.nodes.registry")
local rtt = require("moonshade.render.jobs.rtt")
local stageTexture = require("moonshade.render.stage_texture")
local tables = require("moonshade.base.tables")

local MAX_REACH = 64
-- A chosen surface is hidden where the scene is nearer by this share of its distance.
local NEARER = 0.002

local LIST = kinds.list(Object.kind)

--- The script's own list, so that it can add to it.
local OBJECTS = {
  name = LIST.name,
  check = function(value, label)
    LIST.check(value, label)
    return value
  end,
}

local OPTIONS = kinds.record({
  objects = { kind = OBJECTS },
  selectedObjects = { kind = OBJECTS },
  edgeThickness = { kind = kinds.any },
  edgeGlow = { kind = kinds.any },
  edgeStrength = { kind = kinds.any },
  visibleEdgeColor = { kind = kinds.any },
  hiddenEdgeColor = { kind = kinds.any },
  downSampleRatio = { kind = kinds.positive },
})

local function isShownIn(object, scene)
  while object and object.visible and object ~= scene do
    object = object.parent
  end
  return object == scene
end

local UNSHADED = N.context({
  getOutput = function()
    return N.vec4(1)
  end,
})

--- A pass of the chosen objects alone, which follows the other's camera and size.
local function shapesOf(pass, selection)
  local options = { name = "outline", scale = 1, transparent = true, contextNode = UNSHADED }
  local shapes = ScenePass.node(pass.scene, pass.camera, options)
  function shapes._pass.chooseRoots(own, roots)
    own.scene, own.camera, own.scale, own.eyes = pass.scene, pass.camera, pass.scale, pass.eyes
    for _, object in ipairs(selection.objects) do
      if not class.isDisposed(object) and isShownIn(Object.kind.check(object, "an outline's object"), pass.scene) then
        roots[#roots + 1] = object
      end
    end
  end
  return shapes
end

--- How much of this pixel the objects cover: in x where they show, and in y where they are hidden.
local function cover(pass, shapes)
  local seen, chosen, opacity = 0, 1, 1e-3
  for i = 0, 8 do
    local uv = N.screenUV + N.vec2(i % 3 - 1, math.floor(i / 3) - 1) / N.screenSize
    seen, chosen = N.max(seen, pass:texture("depth"):sample(uv).x), N.min(chosen, shapes:getDepthNode():sample(uv))
    opacity = N.max(opacity, shapes:sample(uv).a) -- a material in GLSL keeps its own
  end
  local front, own = pass.lens:viewZ(seen), pass.lens:viewZ(chosen)
  local isHidden = N.float(chosen:lessThan(1):And((front - own):greaterThan(N.abs(own) * NEARER)))
  return N.vec4(N.vec2(1 - isHidden, isHidden) * N.saturate(shapes.a / opacity), 0, 1)
end

--- The distance to each kind of cover, as far as `reach`. Rows and then columns give that of the plane.
local function nearest(source, axis, reach, distanceOf)
  return N.Fn(function()
    local least = N.vec2(2 * MAX_REACH):toVar()
    N.Loop(N.int(2 * reach + 1), function(i)
      local texel = source:sample(N.screenUV + axis * (i - reach) / N.screenSize).xy
      least:assign(N.min(least, distanceOf(texel, N.abs(i - reach))))
    end)
    return N.vec4(least, 0, 1)
  end)()
end

--- A distance is whole pixels, plus the share of the last that the cover leaves open, which smooths the line.
local function edgesOf(pass, shapes, parameters)
  local stage, width =
    { measure = pass.measure, label = "outline", filter = "nearest" }, N.max(parameters.edgeThickness, 0)
  local halo = 4 * width * N.float(parameters.edgeGlow:greaterThan(0))
  local covered, reach = rtt.new(cover(pass, shapes), stage), N.min(N.ceil(width + halo) + 1, MAX_REACH)
  local rows = nearest(covered, N.vec2(1, 0), reach, function(share, steps)
    return steps + 1 - share + N.step(share, N.vec2(0)) * (2 * MAX_REACH)
  end)
  local distance = nearest(rtt.new(rows, stage), N.vec2(0, 1), reach, function(across, steps)
    local open = N.fract(across)
    return N.sqrt((across - open) * (across - open) + steps * steps) + open
  end).xy
  local glow = N.saturate(1 - distance / N.clamp(width + halo, 1e-3, MAX_REACH)) ^ 2 * parameters.edgeGlow
  local edges = N.max(N.saturate(width + 1 - distance), glow) * (1 - N.saturate(covered.x + covered.y))
  return rtt.new(N.vec4(edges.x, N.max(edges.y - edges.x, 0), 0, 0), { measure = pass.measure, label = "outline" })
end

local function optionsOf(given)
  given = class.of(given) and { given } or kinds.table.check(given or {}, "outline's options")
  local named = tables.copy(given)
  for i = 1, #given do
    named[i] = nil
  end
  local options = OPTIONS.check(named, "outline's options")
  local list = given[1] ~= nil and LIST.check({ unpack(given) }, "outline's objects")
  options.objects = options.objects or options.selectedObjects or not next(named) and given or list or {}
  return options
end

registry.define("outline", {
  doc = "outline(pass, { objects, edgeThickness, edgeGlow, edgeStrength, visibleEdgeColor, hiddenEdgeColor }): the "
    .. "picture with a line around the objects. outline(scene, camera, options) gives the lines alone, as visibleEdge "
    .. "and hiddenEdge.",
  example = "N.outline(N.pass(ms.Scene{}, ms.PerspectiveCamera{}), { objects = {} })",
}, function(input, second, third)
  local isAlone = class.isInstance(input, Object.Class)
  if third ~= nil and not isAlone then
    errors.raise("outline takes (pass, options) or (scene, camera, options)")
  end
  local options = optionsOf(third or not isAlone and second or nil)
  local pass =
    Surfaces.passOf(isAlone and ScenePass.node(input, second, { name = "outline", scale = 1 }) or input, "outline")
  local parameters = {}
  for name, default in pairs({ edgeThickness = 2, edgeGlow = 0, edgeStrength = 1 }) do
    parameters[name] = common.parameter(options[name], default, "float", "outline's " .. name)
  end
  for name, default in pairs({ visibleEdgeColor = "white", hiddenEdgeColor = "#404040" }) do
    local color = options[name] or default
    parameters[name] = node.is(color) and common.color(color, "outline's " .. name).rgb
      or N.uniform(Color.kind.check(color, "outline's " .. name))
  end
  local edges = edgesOf(pass, shapesOf(pass, options), parameters)
  local made = edges
  if not isAlone then
    local color = edges.x * parameters.visibleEdgeColor + edges.y * parameters.hiddenEdgeColor
    local share = N.saturate((edges.x + edges.y) * N.min(parameters.edgeStrength, 1))
    local beneath = common.color(input, "outline's input") * (1 - share)
    made = rtt.new(
      beneath + N.vec4(color * parameters.edgeStrength, share),
      { measure = stageTexture.frameSize, label = "outline" }
    )
  end
  assert(common.imageOf(made)).pass = pass
  local members = assert(common.result("outline", made, parameters)._members)
  for name, edge in pairs({ visibleEdge = edges.x, hiddenEdge = edges.y }) do
    members.get[name] = function()
      return edge
    end
  end
  for _, name in ipairs({ "objects", "selectedObjects" }) do
    stageTexture.addField(members, "an outline's " .. name, OBJECTS, function()
      return options
    end, "objects")
  end
  return made
end)
