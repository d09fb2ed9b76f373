-- A sound call of each name in `ms`, for random tests to start from. Its files are support.sample_files.

local N = require("moonshade.nodes")
local ms = require("moonshade")

local samples = { folder = os.getenv("PWD") .. "/" }

local PLAYED = require("support.shell").root .. "/tests/support/played.lua"

local function triangle()
  return { 0, 0, 0, 1, 0, 0, 0, 1, 0 }
end

local function picture()
  return { width = 1, height = 1, data = { 1, 2, 3, 4 } }
end

local function cube()
  local face = samples.folder .. "picture.tga"
  return { faces = { face, face, face, face, face, face } }
end

local function geometry()
  return {
    position = triangle(),
    index = { 0, 1, 2 },
    skinIndex = { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 },
    skinWeight = { 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0 },
    morph = { position = { triangle() } },
  }
end

local function drawable(fields)
  fields.geometry, fields.material = ms.Geometry(geometry()), ms.BasicMaterial {}
  return fields
end

local function effect()
  local pass = { states = { side = "double", blend = { src = "one" }, stencil = { ref = 1 } } }
  function pass.nodes(p)
    return { color = p.color * p.gain }
  end
  return {
    properties = {
      color = { value = { 1, 1, 1, 1 } },
      gain = { target = "color.w" },
      red = { type = "texture", value = "white" },
      float = { type = "float", count = 2 },
    },
    defines = { ON = false },
    combinations = { ON = { false, true } },
    techniques = { { name = "red", passes = { pass } } },
  }
end

local function shaders()
  return {
    vertexShader = "void main() { gl_Position = vec4(0, 0, 0, 1); }",
    fragmentShader = "uniform float gain; out vec4 color; void main() { color = vec4(gain); }",
    uniforms = { gain = 1 },
    defines = { ON = true },
  }
end

local function clip()
  return { name = "red", tracks = { { property = "position", times = { 0, 1 }, values = { 0, 0, 0, 1, 1, 1 } } } }
end

local function outline()
  return { points = { { 0, 0 }, { 9, 0 }, { 0, 9 } }, holes = { { { 1, 1 }, { 2, 1 }, { 1, 2 } } } }
end

local function course()
  return { points = { { 0, 0, 0 }, { 1, 1, 0 }, { 2, 0, 1 } } }
end

-- stylua: ignore
local ARGUMENTS = {
  vec2 = function() return 1, 2 end,
  vec3 = function() return 1, 2, 3 end,
  vec4 = function() return 1, 2, 3, 4 end,
  quat = function() return 0, 0, 0, 1 end,
  mat3 = function() end,
  mat4 = function() end,
  Color = function() return "teal" end,
  studioEnvironment = function() end,
  Texture = picture,
  StorageTexture = picture,
  CubeTexture = cube,
  RenderTarget = function() return { width = 2, height = 2 } end,
  Geometry = geometry,
  Effect = effect,
  Material = function()
    return { effect = ms.Effect(effect()), defines = { ON = true }, states = { depthTest = false } }
  end,
  ShaderMaterial = shaders,
  RawShaderMaterial = shaders,
  UniformsGroup = function() return { name = "Block", { name = "gain", value = 1 } } end,
  loadGLTF = function() return samples.folder .. "model.gltf" end,
  loadOBJ = function() return samples.folder .. "model.obj" end,
  loadEffect = function() return samples.folder .. "sign.effect" end,
  loadMaterial = function() return samples.folder .. "sign.mtl" end,
  Mesh = function() return drawable({ castShadow = true }) end,
  Line = function() return drawable({}) end,
  Points = function() return drawable({}) end,
  InstancedMesh = function() return drawable({ count = 2 }) end,
  BatchedMesh = function() return { material = ms.BasicMaterial {} } end,
  SkinnedMesh = function() return drawable({ skeleton = ms.Skeleton { bones = { ms.Bone {} } } }) end,
  Skeleton = function() return { bones = { ms.Bone {} } } end,
  ArrayCamera = function() return { cameras = { ms.PerspectiveCamera { viewport = { 0, 0, 0.5, 1 } } } } end,
  CubeCamera = function() return { size = 4, autoUpdate = true } end,
  Text = function() return { text = "fi א", maxWidth = 2, outline = { width = 0.1 } } end,
  TextGeometry = function() return { text = "l", bevelEnabled = true } end,
  Path = function() return { points = { { 0, 0 }, { 1, 0 } } } end,
  Shape = outline,
  ShapeGeometry = function() return { shape = ms.Shape(outline()) } end,
  ExtrudeGeometry = function() return { shape = { ms.Shape(outline()) }, bevelSize = 0.1 } end,
  CatmullRomCurve3 = course,
  TubeGeometry = function() return { path = ms.CatmullRomCurve3(course()), tubularSegments = 4 } end,
  EdgesGeometry = function() return { geometry = ms.Geometry(geometry()) } end,
  BoxHelper = function() return { object = ms.Mesh(drawable({})) } end,
  CameraHelper = function() return { object = ms.PerspectiveCamera {} } end,
  SpotLightHelper = function() return { object = ms.SpotLight {} } end,
  LOD = function() return { levels = { { ms.Mesh(drawable({})), 0 }, { object = ms.Group {}, distance = 9 } } } end,
  raycast = function() return { ms.Mesh(drawable({})) }, { 0.2, 0.2, 1 }, { 0, 0, -1 }, { all = true, far = 9 } end,
  AnimationClip = clip,
  AnimationMixer = function() return ms.Group {} end,
  tweak = function() return "gain", 1, { min = 0, max = 2, step = 0.5 } end,
  button = function() return "again", function() end, { group = "Look" } end,
  read = function() return PLAYED end,
  load = function() return PLAYED end,
  quit = function() require("moonshade.live.quitting").handler = function() end return 0 end,
  persist = function() return "gain", { x = 1 } end,
}

--- As a new list. What is not named above takes an empty table.
function samples.argumentsOf(name)
  return ARGUMENTS[name] and { ARGUMENTS[name]() } or { {} }
end

--- Values of the classes that have no constructor.
function samples.unconstructed()
  local light, builder = ms.DirectionalLight {}, nil
  ms.renderer:render(N.deferred("float", function(given)
    builder = given
    return 1
  end))
  local gamepad = require("moonshade.live.gamepad").new(1)
  local action = ms.AnimationMixer(ms.Group {}):clipAction(ms.AnimationClip(clip())):play()
  return {
    light.shadow,
    light.shadow.camera,
    ms.BasicMaterial({}).passes[1],
    action,
    builder,
    gamepad,
    N.uv(),
    ms.vec3(1),
  }
end

--- Makes the value take part in the scene's next frame, if it can.
function samples.show(value, scene)
  if value.isObject then
    scene:add(value)
  elseif value.isMaterial then
    scene:add(ms.Mesh { geometry = ms.Geometry(geometry()), material = value })
  elseif value.isGeometry then
    scene:add(ms.Mesh { geometry = value, material = ms.BasicMaterial {} })
  elseif value.isTexture then
    scene.background = value
  elseif value.isAnimationAction then
    value:getMixer():update(0.4)
  end
end

return samples
