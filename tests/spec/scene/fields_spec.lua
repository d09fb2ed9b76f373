-- Setting a field after the first frame equals giving it at creation, for every field that a class declares.

local N = require("moonshade.nodes")
local arrays = require("moonshade.resources.arrays")
local class = require("moonshade.base.class")
local ms = require("moonshade")
local stage = require("support.stage")

local function checker()
  local data = { 255, 40, 0, 255, 0, 200, 90, 128, 90, 0, 255, 255, 250, 250, 250, 60 }
  return { width = 2, height = 2, data = data, wrap = "repeat", tiling = 1.5, rotation = 0.2 }
end

--- The fields that each part of the scene is made with, before the one under test is added.
local function recipe()
  return {
    Texture = checker(),
    BoxGeometry = { width = 3 },
    BasicMaterial = { opacity = 0.8 },
    Mesh = { rotation = { 0.4, 0.3, 0 } },
    Group = {},
    Scene = { background = { 0.1, 0.2, 0.3 } },
    PerspectiveCamera = { position = { 0, 0, 3 } },
    OrthographicCamera = { position = { 0, 0, 3 }, left = -3, right = 3 },
  }
end

local function make(fields, cameraName)
  local parts = {}
  local function part(name, defaults)
    for key, value in pairs(fields[name]) do
      defaults[key] = value
    end
    parts[name] = ms[name](defaults)
    return parts[name]
  end
  local material = part("BasicMaterial", { map = part("Texture", {}) })
  local mesh = part("Mesh", { geometry = part("BoxGeometry", {}), material = material })
  local scene = part("Scene", { part("Group", { mesh }), stage.quad({}, { position = { 1, 0, -1 } }) })
  local camera = part(cameraName, {})
  return parts,
    function()
      ms.renderer:render(scene, stage.camera())
      ms.renderer:render(scene, camera)
      return stage.snapshot()
    end
end

--- A field is tried with the first of these that it accepts and that changes it, unless it is listed below.
local CANDIDATES = {
  true,
  false,
  { 0.3, 0.6 },
  { 0.3, 0.6, 0.2 },
  0.6,
  3,
  "name",
  ms.Texture(checker()),
  ms.SphereGeometry {},
  ms.Fog { near = 1, far = 4 },
  ms.BasicMaterial { color = "orange" },
}

local function editShader(shader)
  shader.fragment = shader.fragment:gsub("}%s*$", "if (gl_FragCoord.x < 30.0) discard; }")
end

local SPECIAL = {
  matrix = ms.mat4.compose({ 0, 0, 3 }, { 0.4, 0.3, 0 }, { 1, 2, 1 }), -- agrees with the recipes, whose fields win
  animations = { ms.AnimationClip {} },
  quaternion = { 0, 0, 0.6, 0.8 },
  viewport = { 0.25, 0, 0.5, 1 },
  layers = 2,
  fogNode = N.fog("red", 0.5),
  morphTargetInfluences = { 0.5 },
  groups = { { 0, 6 } },
  states = { side = "back" },
  defines = {},
  properties = { progress = 1 },
  customProgramCacheKey = tostring,
  clippingPlanes = { { normal = { 1, 0, 0 }, constant = 0 } },
  near = 2.6,
  far = 2.9,
  data = ("\200\100\50\255"):rep(4),
  blend = { src = "one", dst = "one" },
  stencil = { func = "never" },
  polygonOffset = { factor = 1, units = 1e7 },
  depthFunc = "greater",
  primitive = "points",
  contextNode = N.replaceDefaultUV(function()
    return N.vec2(0.3)
  end),
  onBeforeCompile = editShader,
  lightsNode = N.lights {},
  maskNode = N.uv().x:lessThan(0.5),
  mrtNode = N.mrt { glow = N.vec4(1) },
  positionNode = N.positionLocal * 0.5,
  vertexNode = N.vec4(N.positionLocal, 1),
}

-- These cannot change alone, or a later assignment means something else; they have specs of their own.
local LEFT_OUT = {
  Texture = { width = true, height = true, depth = true, layers = true, format = true, path = true },
  BasicMaterial = { effect = true, effectAsset = true, effectName = true, technique = true, lightingModel = true },
}

local function attributeFor(name)
  local box = ms.BoxGeometry {}
  local list = {}
  for i = 1, box[name] and #box[name] or box.vertexCount * (name:find("^uv") and 2 or 4) do
    list[i] = name == "index" and i % 24 or math.sin(i * i)
  end
  return list
end

local function accepted(className, name, value)
  local fields = recipe()
  fields[className][name] = value
  return (pcall(make, fields, className:match(".*Camera") or "PerspectiveCamera"))
end

local function valueFor(className, name, field, present)
  if SPECIAL[name] then
    return SPECIAL[name]
  elseif field.kind == arrays.kind then
    return attributeFor(name)
  elseif name == "morph" then
    return { position = { attributeFor("position") } }
  end
  local choices = field.kind.choices or {}
  for _, list in ipairs({ choices, CANDIDATES }) do
    for _, value in ipairs(list) do
      if value ~= present and pcall(field.kind.check, value, name) and accepted(className, name, value) then
        return value
      end
    end
  end
  error(("%s.%s accepts none of the candidates: give it a value in SPECIAL"):format(className, name))
end

describe("setting a field later equals giving it at creation", function()
  before_each(stage.reset)

  for className in pairs(recipe()) do
    it("for every field of a " .. className, function()
      local cameraName, changes = className:match(".*Camera") or "PerspectiveCamera", 0
      local sample = make(recipe(), cameraName)[className]
      for name, field in pairs(class.of(sample).fields) do
        if field.kind and name ~= "parent" and not (LEFT_OUT[className] or {})[name] then
          local value = valueFor(className, name, field, sample[name])
          local parts, draw = make(recipe(), cameraName)
          local before, fields = draw(), recipe()
          parts[className][name], fields[className][name] = value, value
          local later, given = draw(), select(2, make(fields, cameraName))()
          assert(later == given, name .. " gives another picture when it is set later")
          changes = changes + (later ~= before and 1 or 0)
        end
      end
      assert.is_true(changes >= 4)
    end)
  end
end)
