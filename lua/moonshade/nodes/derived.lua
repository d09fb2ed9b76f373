-- Rarer inputs and conversions that three.js's graphs name, each a short formula over the common ones.

local N = require("moonshade.nodes.core")
local builtin = require("moonshade.nodes.builtin")
local errors = require("moonshade.base.errors")
local inputs = require("moonshade.nodes.inputs")
local node = require("moonshade.nodes.node")
local pipeline = require("moonshade.nodes.pipeline")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local screenInputs = require("moonshade.nodes.screen_inputs")
local textures = require("moonshade.nodes.textures")
local values = require("moonshade.nodes.values")
local viewBlock = require("moonshade.nodes.view_block")
local view = viewBlock.nodes

local export = builtin.export

local function axisLength(column)
  return N.length(N.modelWorldMatrix:element(column).xyz)
end

export("modelScale", "The object's scale in the world.", N.vec3(axisLength(0), axisLength(1), axisLength(2)))
export("modelWorldMatrixInverse", "From the world to the object.", N.inverse(N.modelWorldMatrix))
export("modelViewPosition", "The object's position in the view.", (N.cameraViewMatrix * N.modelPosition).xyz)
export("cameraNormalMatrix", "Takes normals from the view to the world.", N.mat3(N.cameraWorldMatrix))
export("normalFlat", "The triangle's own unit normal in the view, towards the camera.", inputs.flatNormal())

local pixel = screenInputs.fragmentCoordinate
local inViewport = pixel.xy - view.viewport.xy

export("viewportSize", "The size of the camera's viewport, in pixels.", view.viewport.zw)
export(
  "viewportCoordinate",
  "This pixel, in pixels from the viewport's top-left.",
  N.vec2(inViewport.x, view.viewport.w - inViewport.y)
)
export("viewportUV", "This pixel, from (0, 0) at the viewport's top-left.", N.viewportCoordinate / N.viewportSize)
export("depth", "This pixel's depth, from 0 at the near plane to 1 at the far one.", pixel.z)

local pointCoordinate = pipeline.pointCoordinate

export(
  "pointUV",
  "The place within a point, from its bottom-left.",
  primitives.late("vec2", function(builder)
    return builder.stage == "fragment" and N.vec2(pointCoordinate.x, 1 - pointCoordinate.y) or N.vec2(0.5)
  end)
)

registry.define("directionToColor", {
  doc = "directionToColor(direction): from -1..1 to 0..1.",
  example = "N.directionToColor(N.normalView)",
}, function(direction)
  return values.operand(direction, "directionToColor's argument") * 0.5 + 0.5
end)

registry.define("colorToDirection", {
  doc = "colorToDirection(color): from 0..1 to -1..1.",
  example = "N.colorToDirection(N.texture(picture).rgb)",
}, function(color)
  return values.operand(color, "colorToDirection's argument") * 2 - 1
end)

local function depthConversion(name, first, doc, formula)
  registry.define(name, {
    doc = ("%s(%s, near, far): %s"):format(name, first, doc),
    example = ("N.%s(%s, 1, 10)"):format(name, first == "depth" and "0.5" or "-5"),
  }, function(value, near, far)
    local label = name .. "'s argument"
    return formula(
      values.expect(value, "float", label),
      values.expect(near, "float", label),
      N.min(values.expect(far, "float", label), viewBlock.FARTHEST)
    )
  end)
end

depthConversion("viewZToOrthographicDepth", "viewZ", "the share of the way to far.", function(z, near, far)
  return (-z - near) / (far - near)
end)
depthConversion("orthographicDepthToViewZ", "depth", "the view's z at that share.", function(depth, near, far)
  return -N.mix(near, far, depth)
end)
depthConversion("viewZToPerspectiveDepth", "viewZ", "what the depth buffer holds.", function(z, near, far)
  return (1 + near / z) / (1 - near / far)
end)
depthConversion("perspectiveDepthToViewZ", "depth", "the view's z at that depth.", function(depth, near, far)
  -- A very distant far plane is lost in rounding, which would leave 0 at a depth of 1.
  return -1 / N.max((1 - depth) / near + depth / far, 1 / N.max(near, far))
end)

local function textureNode(value, name)
  if node.is(value) and value.isTextureNode then
    return value
  elseif value == nil then
    errors.raise("%s needs a texture", name)
  end
  return textures.ofAnyType(value)
end

registry.define("textureSize", {
  doc = "textureSize(t [, level]): a texture's size in texels.",
  example = "N.textureSize(picture)",
}, function(texture, level)
  return textureNode(texture, "textureSize"):size(level)
end)

registry.define("textureLoad", {
  doc = "textureLoad(t, texel [, level]): one texel, unfiltered.",
  example = "N.textureLoad(picture, N.ivec2(0, 0))",
}, function(texture, texel, level)
  return textureNode(texture, "textureLoad"):load(texel, level)
end)

registry.alias("texelFetch", "textureLoad")
