local N = require("moonshade.nodes")
local class = require("moonshade.base.class")
local ms = require("moonshade")
local stage = require("support.stage")

local RED, GREEN, BLUE, BLACK = { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { 0, 0, 0 }

--- A field gets the first of these that it accepts and that changes it.
local CANDIDATES = {
  true,
  false,
  0.6,
  3,
  40,
  "name",
  { 0.3, 0.6 },
  { 0.3, 0.6, 0.2 },
  { 0.1, 0.2, 0.3, 0.4 },
  { { normal = { 1, 0, 0 }, constant = 2 } },
  { mapSize = 64, bias = 0.1, camera = { left = -3 } },
  { ms.AnimationClip {} },
  ms.mat4(2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1),
  stage.solid(1, 2, 3),
  ms.SphereGeometry {},
  ms.Fog {},
  ms.BasicMaterial {},
  N.float(0.5),
}

local function described(value)
  if class.of(value) and (value.isLightShadow or value.isShadowCamera) then
    local fields = {}
    for name in pairs(class.of(value).fields) do
      fields[name] = described(value[name])
    end
    return fields
  elseif type(value) == "table" and not getmetatable(value) then
    local items = {}
    for key, item in pairs(value) do
      items[key] = described(item)
    end
    return items
  elseif type(value) == "table" and getmetatable(value).layersOf then
    return table.concat(value, " ")
  end
  return class.of(value) and ("%p"):format(value) or tostring(value)
end

local LEFT_OUT = { parent = true, lookAt = true, passes = true, states = true, defines = true, uniforms = true }

local OPPOSITES = { near = "far", far = "near", left = "right", right = "left", top = "bottom", bottom = "top" }

local function changeEveryField(object)
  local changes, taken = 0, {}
  for name, field in pairs(class.of(object).fields) do
    for _, list in ipairs(field.kind and not LEFT_OUT[name] and { field.kind.choices or {}, CANDIDATES } or {}) do
      for _, value in ipairs(list) do
        -- A camera whose opposite sides are equal cannot be read.
        local isFree = value ~= field.default and not (object.isCamera and value == taken[OPPOSITES[name]])
        if isFree and pcall(class.of(object).setters[name], object, value) then
          changes, taken[name] = changes + 1, value
          break
        end
      end
    end
  end
  return changes
end

local function fieldsOf(object)
  local values = {}
  for name in pairs(class.of(object).fields) do
    local isEnumerable = name ~= "stencil" and name ~= "blend" and name ~= "polygonOffset"
    values[name] = not LEFT_OUT[name] and isEnumerable and described(object[name]) or nil
  end
  return values
end

-- stylua: ignore
local CLASSES = {
  "Group", "Scene", "ClippingGroup", "Bone", "Mesh", "SkinnedMesh", "InstancedMesh", "BatchedMesh", "Sprite", "Line",
  "LineLoop", "LineSegments", "Points", "PerspectiveCamera", "OrthographicCamera", "AmbientLight", "HemisphereLight",
  "DirectionalLight", "PointLight", "SpotLight", "BasicMaterial", "PhongMaterial", "PhysicalMaterial", "SpriteMaterial",
  "PointsMaterial", "LineMaterial", "AnimationClip",
}

describe("a clone", function()
  before_each(stage.reset)

  for _, name in ipairs(CLASSES) do
    it(("of a %s has every field of its original"):format(name), function()
      local original = ms[name] {}
      assert.is_true(changeEveryField(original) >= 3)
      assert.same(fieldsOf(original), fieldsOf(original:clone()))
    end)
  end

  it("has a material instance of its own, which follows the same parent", function()
    local mesh = stage.quad({})
    local instance = mesh:getMaterialInstance()
    instance.color, instance.side, instance.maskNode = RED, "double", N.uv().x:lessThan(0.75)
    instance.clippingPlanes = { { normal = { 1, 0, 0 }, constant = 0.25 } }
    local copy = ms.Group({ mesh }):clone().children[1]
    local own = copy:getRenderMaterial()
    assert.is_true(own ~= instance and own.parent == mesh.material and own.owner == copy)
    copy.rotation.x, instance.color = math.pi, GREEN
    stage.near(RED, stage.colorAt(copy))
    stage.near(BLACK, stage.colorAt(copy, 0.4))
    stage.near(BLACK, stage.colorAt(copy, -0.4))
    mesh.material.map = stage.solid(128, 255, 255)
    stage.near({ 0.5, 0, 0 }, stage.colorAt(copy))
    own:dispose()
    copy.rotation.x = 0
    stage.near({ 0.5, 1, 1 }, stage.colorAt(copy))
    stage.near(GREEN, stage.colorAt(mesh))
  end)

  it("keeps the material instance of each slot, and of each kind of object", function()
    local shared = ms.BasicMaterial {}
    local box = ms.Mesh { geometry = ms.BoxGeometry {}, material = { shared, shared, shared, shared, shared } }
    local batch = ms.BatchedMesh { material = shared }
    batch:addInstance(batch:addGeometry(box.geometry))
    local crowd = ms.InstancedMesh { geometry = box.geometry, material = shared }
    for object, slot in pairs({ [box] = 5, [batch] = 1, [crowd] = 1, [ms.Sprite {}] = 1 }) do
      object:getMaterialInstance(slot).color = BLUE
      stage.near(BLUE, stage.colorAt(object:clone()))
    end
  end)

  it("keeps an instance's GLSL uniforms", function()
    local source = "uniform vec3 tint; void main() { gl_FragColor = vec4(tint, 1.0); }"
    local mesh = stage.quad(ms.ShaderMaterial { uniforms = { tint = RED }, fragmentShader = source })
    mesh:getMaterialInstance().uniforms.tint.value = GREEN
    stage.near(GREEN, stage.colorAt(mesh:clone()))
  end)

  it("draws nothing if its original has no material or no geometry", function()
    local mesh, sprite = stage.quad({}), ms.Sprite {}
    mesh.material, sprite.geometry = nil, nil
    stage.near(BLACK, stage.colorAt(ms.Group({ mesh, sprite }):clone()))
  end)

  it("keeps the instances beyond a lowered count", function()
    local geometry = ms.PlaneGeometry { morph = { position = { { 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0 } } } }
    local material = ms.BasicMaterial { colorNode = N.vec3(N.attribute("level", "float")) }
    local crowd = ms.InstancedMesh { geometry = geometry, material = material, count = 2 }
    crowd:setTransformAt(2, { position = { 0.5, 0, 0 } })
    crowd:setColorAt(2, GREEN)
    crowd:setMorphAt(2, { 1 })
    crowd:setAttribute("level", { 1, 0.5 })
    crowd.count = 1
    local copy = crowd:clone()
    stage.near(BLACK, stage.colorAt(copy, 1.5))
    copy.count = 2
    stage.near({ 0, 0.5, 0 }, stage.colorAt(copy, 1.5))
  end)

  it("has userData of its own, however deep", function()
    local bone, list = ms.Bone {}, {}
    for _ = 1, 100000 do
      list = { rest = list }
    end
    local skinned = ms.SkinnedMesh { bone, skeleton = ms.Skeleton { bones = { bone }, userData = { tag = 1 } } }
    assert.same({ tag = 1 }, skinned:clone().skeleton.userData)
    for _, name in ipairs({ "Group", "BasicMaterial", "AnimationClip" }) do
      local copy = ms[name]({ userData = { list = list } }):clone()
      assert.is_true(copy.userData.list ~= list and copy.userData.list.rest.rest ~= nil, name)
    end
  end)
end)
