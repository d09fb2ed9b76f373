-- moonshade: `local ms = require "moonshade"`. Each name loads its module when it is first used.

local Effect = require("moonshade.effect.effect")
local errors = require("moonshade.base.errors")
local spelling = require("moonshade.base.spelling")

--- By name: the module, and the member of it unless it is the module itself.
local EXPORTS = {
  vec2 = { "base.vector", "vec2" },
  vec3 = { "base.vector", "vec3" },
  vec4 = { "base.vector", "vec4" },
  quat = { "base.quaternion", "quat" },
  mat3 = { "base.matrix", "mat3" },
  mat4 = { "base.matrix", "mat4" },
  Color = { "base.color", "Color" },

  Texture = { "resources.texture", "new" },
  CubeTexture = { "resources.texture", "newCube" },
  StorageTexture = { "resources.storage_texture", "new" },
  studioEnvironment = { "resources.studio", "environment" },
  RenderTarget = { "resources.render_target", "new" },
  Geometry = { "resources.geometry", "new" },
  Path = { "resources.curves.path", "new" },
  Shape = { "resources.curves.path", "newShape" },
  CatmullRomCurve3 = { "resources.curves.splines", "newCatmullRom" },
  QuadraticBezierCurve3 = { "resources.curves.splines", "newQuadratic" },
  CubicBezierCurve3 = { "resources.curves.splines", "newCubic" },

  Effect = { "effect.effect", "public" },
  Material = { "effect.material", "new" },
  ShaderMaterial = { "effect.shader_material", "new" },
  RawShaderMaterial = { "effect.shader_material", "newRaw" },
  UniformsGroup = { "effect.uniforms_group", "new" },
  loadGLTF = { "loaders.gltf", "load" },
  loadEffect = { "loaders.cocos.effect", "load" },
  loadOBJ = { "loaders.obj", "load" },
  loadMaterial = { "loaders.cocos.material", "load" },
  programs = { "effect.programs", "public" },

  Scene = { "scene.scene", "new" },
  Group = { "scene.scene", "newGroup" },
  Overlay = { "scene.overlay", "new" },
  Mesh = { "scene.mesh", "new" },
  InstancedMesh = { "scene.instanced_mesh", "new" },
  BatchedMesh = { "scene.batched_mesh", "new" },
  SkinnedMesh = { "scene.skinned_mesh", "new" },
  Skeleton = { "scene.skinned_mesh", "newSkeleton" },
  Bone = { "scene.skinned_mesh", "newBone" },
  Sprite = { "scene.sprite", "new" },
  Text = { "scene.text", "new" },
  TextGeometry = { "resources.shapes.text" },
  Line = { "scene.lines", "newLine" },
  LineLoop = { "scene.lines", "newLoop" },
  LineSegments = { "scene.lines", "newSegments" },
  Points = { "scene.lines", "newPoints" },
  ClippingGroup = { "scene.clipping_group", "new" },
  Fog = { "scene.fog", "new" },
  FogExp2 = { "scene.fog", "newExp2" },
  PerspectiveCamera = { "scene.camera", "newPerspective" },
  OrthographicCamera = { "scene.camera", "newOrthographic" },
  ArrayCamera = { "scene.array_camera" },
  CubeCamera = { "render.cube_camera" },
  AmbientLight = { "scene.lights", "newAmbient" },
  HemisphereLight = { "scene.lights", "newHemisphere" },
  DirectionalLight = { "scene.lights", "newDirectional" },
  PointLight = { "scene.lights", "newPoint" },
  SpotLight = { "scene.lights", "newSpot" },
  RectAreaLight = { "scene.lights", "newRectArea" },
  LightProbe = { "scene.lights", "newProbe" },
  LOD = { "scene.lod" },
  raycast = { "scene.raycast", "along" },

  GridHelper = { "scene.helpers.guides", "newGrid" },
  AxesHelper = { "scene.helpers.guides", "newAxes" },
  BoxHelper = { "scene.helpers.guides", "newBox" },
  CameraHelper = { "scene.helpers.guides", "newCamera" },
  SkeletonHelper = { "scene.helpers.guides", "newSkeleton" },
  DirectionalLightHelper = { "scene.helpers.lights", "newDirectionalLight" },
  PointLightHelper = { "scene.helpers.lights", "newPointLight" },
  SpotLightHelper = { "scene.helpers.lights", "newSpotLight" },

  AnimationClip = { "scene.animation.clip", "new" },
  AnimationMixer = { "scene.animation.mixer", "new" },

  renderer = { "render.renderer" },

  args = { "live.args" },
  input = { "live.input" },
  tweak = { "live.tweaks", "declare" },
  button = { "live.tweaks", "button" },
  persist = { "live.persist", "get" },
  read = { "live.read" },
  quit = { "live.quitting", "request" },
  load = { "live.player", "load" },
}

-- stylua: ignore
local SHAPES = {
  "Box", "Sphere", "Plane", "Circle", "Ring", "Cylinder", "Cone", "Torus", "TorusKnot", "Icosahedron", "Capsule",
  "Tetrahedron", "Octahedron", "Dodecahedron", "RoundedBox", "Lathe", "Tube", "Shape", "Extrude", "Edges", "Wireframe",
}

function Effect.precompiler(effect, geometry)
  require("moonshade.render.precompile")(effect, geometry)
end

for _, name in ipairs(require("moonshade.materials.catalogue")) do
  EXPORTS[name .. "Material"] = { "materials." .. name:lower() }
end

for _, name in ipairs(SHAPES) do
  EXPORTS[name .. "Geometry"] = { "resources.shape_geometry", "constructor", name }
end

local ms = require("moonshade.base.public").ms

--- Monotonic seconds.
---@return number
function ms.clock()
  return require("moonshade.native").C.ms_clock()
end

return setmetatable(ms, {
  exports = EXPORTS,
  __index = function(_, name)
    if not EXPORTS[name] then
      errors.raise("there is no ms.%s%s", tostring(name), spelling.hint(name, spelling.keys(EXPORTS)))
    end
    local module, member, argument = unpack(EXPORTS[name])
    local value = require("moonshade." .. module)
    value = member and value[member] or value
    ms[name] = argument and value(argument) or value
    return ms[name]
  end,
})
