-- Positions and normals in each space, and the colours that an outputNode starts from.

require("moonshade.nodes.attributes")
require("moonshade.nodes.screen_inputs")

local builtin = require("moonshade.nodes.builtin")
local matrices = require("moonshade.nodes.matrices")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local values = require("moonshade.nodes.values")
local view = require("moonshade.nodes.view_block").nodes

local inputs = {}

local N, export, redefinable = registry.values, builtin.export, builtin.redefinable
local late, varying = primitives.late, primitives.varying

--- The same direction with length 1; zero stays zero, where normalize would give NaN.
---@param direction ms.Node
---@return ms.Node
function inputs.unit(direction)
  return direction * N.inversesqrt(N.max(N.dot(direction, direction), 1e-36))
end

registry.define("transformNormalToView", {
  doc = "transformNormalToView(normal): a normal in the object's space, as a unit normal in the view.",
  example = "N.transformNormalToView(N.normalLocal)",
}, function(value)
  return inputs.unit(matrices.normalToView(values.expect(value, "vec3", "transformNormalToView's argument")))
end)

--- What deforms a vertex redefines these three. They are computed for vertices, wherever they are read.
inputs.position, inputs.normal, inputs.tangent =
  redefinable(N.positionGeometry), redefinable(N.normalGeometry), redefinable(N.tangentGeometry.xyz)

--- The tangent's w, which a bone or an instance that mirrors turns over. For vertices only.
inputs.bitangentSign = redefinable(N.tangentGeometry.w)

--- From the geometry's space to the object's, as bones and instances turn and scale it. For vertices only.
inputs.placement = redefinable(N.mat3(1))

--- Whether that may be anything but the identity.
---@param builder ms.Builder
---@return boolean
function inputs.isPlaced(builder)
  local traits = builder.subject.traits
  return traits.skinned or traits.instanced or traits.batched or false
end

export(
  "positionLocal",
  "The position in the object's space, after all that moves vertices.",
  varying(inputs.position, "positionLocal")
)
export("normalLocal", "The normal in the object's space.", varying(inputs.normal, "normalLocal"))
export("tangentLocal", "The tangent in the object's space.", varying(inputs.tangent, "tangentLocal"))

local inWorld, inView = matrices.place(N.positionLocal)
export("positionWorld", "The position in the world.", redefinable(varying(inWorld, "positionWorld")))

export(
  "positionWorldDirection",
  "The unit direction from the object's origin, in the world.",
  inputs.unit(N.mat3(N.modelWorldMatrix) * N.positionLocal)
)

inputs.viewPosition = redefinable(inView)

export(
  "positionView",
  "The position in the view, where the camera looks along -z.",
  redefinable(varying(inputs.viewPosition, "positionView"))
)
export(
  "positionViewDirection",
  "The unit direction towards the camera, in the view.",
  inputs.unit(N.mix(-N.positionView, N.vec3(0, 0, 1), view.isOrthographic))
)
export(
  "modelViewProjection",
  "The position in clip space.",
  varying(view.projectionMatrix * N.positionView, "clipPosition")
)

--- 1, or -1 where the back of a surface is seen.
inputs.facing = late("float", function(builder)
  local side = builder.subject.options.side
  return side == "double" and builder.stage == "fragment" and N.faceDirection or N.float(side == "back" and -1 or 1)
end)

local smoothNormal = varying(N.transformNormalToView(N.normalLocal), "normalView")

--- The triangle's own unit normal in the view. For pixels only.
---@return ms.Node
function inputs.flatNormal()
  return inputs.unit(N.cross(N.dFdx(N.positionView), N.dFdy(N.positionView)))
end

local function isFlat(builder)
  return builder.stage == "fragment" and builder.subject.options.flatShading
end

export(
  "normalViewGeometry",
  "The geometry's unit normal in the view, whichever side is seen.",
  redefinable(late("vec3", function(builder)
    if isFlat(builder) then
      return inputs.flatNormal()
    end
    return builder.stage == "vertex" and smoothNormal or inputs.unit(smoothNormal)
  end))
)
export("normalWorldGeometry", "The same in the world.", N.normalViewGeometry * matrices.viewRotation)

--- Before any normal map. One from derivatives faces the camera already.
inputs.seenNormal = late("vec3", function(builder)
  return isFlat(builder) and N.normalViewGeometry or N.normalViewGeometry * inputs.facing
end)

--- What a normal map or a normalNode redefines.
inputs.shadingNormal = redefinable(inputs.seenNormal)

export(
  "normalView",
  "The unit normal in the view, on the side that is seen.",
  late("vec3", function(builder)
    -- A normal map may need derivatives, which a vertex lacks.
    return builder.stage == "vertex" and inputs.seenNormal or inputs.shadingNormal
  end)
)
export("normalWorld", "The unit normal in the world, on the side that is seen.", N.normalView * matrices.viewRotation)

export("diffuseColor", "The surface's colour and alpha before any light, for outputNode.", redefinable(N.vec4(1)))
export("output", "The shaded and fogged colour, for outputNode.", redefinable(N.vec4(0)))

return inputs
