-- Laying textures over a surface: its tangent frame, normal and bump maps, matcaps and triplanar projection.

local N = require("moonshade.nodes.core")
local builtin = require("moonshade.nodes.builtin")
local inputs = require("moonshade.nodes.inputs")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local tangentFrame = require("moonshade.nodes.tangent_frame")
local textures = require("moonshade.nodes.textures")
local values = require("moonshade.nodes.values")

local mapping = {}

local export, late, unit = builtin.export, primitives.late, inputs.unit

local AS_DATA = { [textures.AS_DATA] = true }

local function asData(value)
  return N.context(value, AS_DATA)
end

local ownFrame = tangentFrame.of()
local viewRotation = N.mat3(N.cameraViewMatrix)

export("tangentView", "The direction in the view in which u grows, from tangents or else from uv.", ownFrame.tangent)
export("bitangentView", "The direction in the view in which v grows.", ownFrame.bitangent)
export("tangentWorld", "tangentView, in the world.", N.tangentView * viewRotation)
export("bitangentWorld", "bitangentView, in the world.", N.bitangentView * viewRotation)
export(
  "bitangentLocal",
  "The bitangent in the object's space, from the geometry's tangents.",
  unit(N.cross(N.normalLocal, N.tangentLocal) * primitives.varying(inputs.bitangentSign, "bitangentSign"))
)
export(
  "bitangentGeometry",
  "The bitangent as the geometry has it.",
  unit(N.cross(N.normalGeometry, N.tangentGeometry.xyz) * N.tangentGeometry.w)
)
export("TBNViewMatrix", "From tangent space to the view.", N.mat3(N.tangentView, N.bitangentView, N.normalView))
export(
  "parallaxDirection",
  "The direction towards the camera, in tangent space.",
  N.positionViewDirection * N.TBNViewMatrix
)

registry.define("parallaxUV", {
  doc = "parallaxUV(uv, depth): the coordinates that are seen at a depth below the surface.",
  example = "N.parallaxUV(N.uv(), 0.1)",
}, function(uv, depth)
  local shift = N.parallaxDirection.xy * values.expect(depth, "float", "parallaxUV's depth")
  return values.expect(uv, "vec2", "parallaxUV's coordinates") - shift
end)

export(
  "reflectView",
  "The direction in the view that the surface mirrors.",
  N.reflect(-N.positionViewDirection, N.normalView)
)
export("reflectVector", "The direction in the world that the surface mirrors.", textures.reflection())

mapping.normalMap = registry.define("normalMap", {
  doc = "normalMap(color [, scale]): a tangent-space normal map's colour as a normal in the view, for normalNode.",
  example = "N.normalMap(N.texture(picture), N.vec2(1, -1))",
}, function(color, scale)
  color = values.convert(color, "vec3", "normalMap's colour")
  local bent, frame = asData(color) * 2 - 1, tangentFrame.of(color)
  local tilt = scale ~= nil and bent.xy * values.convert(scale, "vec2", "normalMap's scale") or bent.xy
  return unit(asData(frame.tangent) * tilt.x + asData(frame.bitangent) * tilt.y + N.normalView * bent.z)
end)

--- The height's change towards the next pixel. Textures are sampled again there, which is smoother than a derivative
--- that four pixels share; a height that has none falls back on that derivative.
local function slope(height, derivative)
  return late("float", function(builder)
    local outer, hasTexture = builder.environment.values, false
    local function getUV(texture, scriptBuilder)
      hasTexture = true
      local asksOuter = outer.getUV and (outer.forceUVContext or not texture.uvNode)
      local uv = asksOuter and outer.getUV(texture, scriptBuilder) or texture.uvNode
      local image = texture._data.image
      uv = uv or textures.defaultCoordinates(builder, image, image.find(builder))
      return uv + derivative(uv)
    end
    local moved = N.context(height, { getUV = getUV, forceUVContext = true })
    builder:lower(moved)
    return hasTexture and moved - height or derivative(height)
  end, true, { height })
end

-- Mikkelsen 2010, "Bump Mapping Unparametrized Surfaces on the GPU", with heights measured in pixels.
mapping.bumpMap = registry.define("bumpMap", {
  doc = "bumpMap(height [, scale]): the normal in the view, tilted by a height's slope on screen, for normalNode.",
  example = "N.bumpMap(N.texture(picture), 2)",
}, function(value, scale)
  local height = asData(values.convert(value, "float", "bumpMap's height"))
  local alongX, alongY = unit(N.dFdx(N.positionView)), unit(N.dFdy(N.positionView))
  local acrossX, acrossY = N.cross(alongY, N.normalView), N.cross(N.normalView, alongX)
  local area = N.dot(alongX, acrossX) * N.faceDirection
  local gradient = acrossX * slope(height, N.dFdx) + acrossY * slope(height, N.dFdy)
  local strength = values.expect(scale == nil and 1 or scale, "float", "bumpMap's scale")
  return unit(N.normalView * N.abs(area) - gradient * (strength * N.sign(area)))
end)

local view = N.positionViewDirection
local right = unit(N.vec3(view.z, 0, -view.x))

-- It stays just inside the disc, whose rim is often blended with the picture's background.
export(
  "matcapUV",
  "Where a picture of a ball has this surface's normal.",
  N.vec2(N.dot(right, N.normalView), N.dot(N.cross(view, right), N.normalView)) * 0.495 + 0.5
)

local function triplanar(x, y, z, scale, position, normal)
  local at = values.expect(position or N.positionLocal, "vec3", "triplanarTexture's position")
    * values.expect(scale or 1, "float", "triplanarTexture's scale")
  local weights = N.abs(values.expect(normal or N.normalLocal, "vec3", "triplanarTexture's normal"))
  local sum = N.texture(x, at.yz) * weights.x
    + N.texture(y or x, at.zx) * weights.y
    + N.texture(z or x, at.xy) * weights.z
  return sum / N.max(weights.x + weights.y + weights.z, 1e-18)
end

for _, name in ipairs({ "triplanarTexture", "triplanarTextures" }) do
  registry.define(name, {
    doc = name
      .. "(x [, y, z, scale, position, normal]): textures projected along three axes, and blended by the normal.",
    example = ("N.%s(N.texture(picture), nil, nil, 2)"):format(name),
  }, triplanar)
end

return mapping
