local ms = require("moonshade")
local models = require("support.models")
local stage = require("support.stage")

local WHITE, BLACK = { 1, 1, 1 }, { 0, 0, 0 }

local function fourTimes(a, b, c, d)
  return { a, b, c, d, a, b, c, d, a, b, c, d, a, b, c, d }
end

--- A square with a joint for each weight. Only the last joint has moved, to `x`.
local function weighted(weights, x)
  local model, primitive = models.quad(models.unlit({}))
  local joints = {}
  for i = 1, #weights do
    joints[i] = model:add("nodes", { translation = { i == #weights and x or 0, 0, 0 } })
  end
  for first = 0, #weights - 1, 4 do
    primitive.attributes["JOINTS_" .. first / 4] =
      model:accessor(fourTimes(first, first + 1, first + 2, first + 3), "VEC4", "uint8_t")
    primitive.attributes["WEIGHTS_" .. first / 4] = model:accessor(fourTimes(unpack(weights, first + 1)), "VEC4")
  end
  model.json.nodes[1].skin = model:add("skins", { joints = joints })
  return model, primitive
end

local function evenWeights(count)
  local weights = {}
  for i = 1, count do
    weights[i] = 1
  end
  return weights
end

--- The left and right ends of what is drawn, in the world.
local function drawnSpan(root)
  local left, right = math.huge, -math.huge
  stage.colorAt(ms.Scene { root })
  for x = 0, stage.WIDTH - 1 do
    for y = 0, stage.HEIGHT - 1 do
      if stage.pixel(x, y)[1] > 0 then
        left, right = math.min(left, x), math.max(right, x + 1)
      end
    end
  end
  return { left / 16 - 2, right / 16 - 2 }
end

describe("a glTF skin", function()
  setup(models.open)
  teardown(models.close)
  before_each(stage.reset)

  it("moves a vertex by the joints of all its sets", function()
    for _, count in ipairs({ 8, 12, 16 }) do
      local root = models.load((weighted(evenWeights(count), count))).scene
      stage.near({ 0.5, 1.5 }, drawnSpan(root))
      stage.near({ 1, 0, 0 }, root:getBounds().center)
    end
  end)

  it("keeps the heaviest joints where there is no room for all, and says so", function()
    local weights, root = evenWeights(24), nil
    weights[24] = 15
    local warnings = models.warnings(function()
      root = models.load((weighted(weights, 2))).scene
    end)
    assert.matches("primitives%[0%] has room for 16 joints a vertex", warnings[1])
    stage.near({ 0.5, 1.5 }, drawnSpan(root))
  end)

  it("refuses a joint of a further set that it lacks", function()
    local model = weighted(evenWeights(8), 0)
    table.remove(model.json.skins[1].joints)
    assert.error_matches(function()
      models.load(model)
    end, "names joint 7, but skins[0] has 7", 1, true)
  end)

  it("moves points, lines and instances of each, and their clones by their own bones", function()
    for mode = 0, 4 do
      for _, hasInstances in ipairs({ false, true }) do
        local model, primitive = weighted({ 0, 0, 0, 1 }, 0.5)
        primitive.mode = mode
        model.json.nodes[5].scale = { 1, 0.5, 1 }
        local attributes = { TRANSLATION = model:accessor({ 0, 0, 0, -1, 0, 0 }, "VEC3") }
        model.json.nodes[1].extensions = hasInstances and { EXT_mesh_gpu_instancing = { attributes = attributes } }
          or nil
        local root, left = models.load(model).scene, hasInstances and -1 or 0
        local copy = root:clone()
        copy.children[5].position.x = 1
        stage.near({ left, 1 }, drawnSpan(root), 0.07)
        stage.near({ left + 0.5, 1.5 }, drawnSpan(copy), 0.07)
        stage.near(mode == 4 and WHITE or BLACK, stage.colorAt(ms.Scene { copy }, 1.3, -0.05))
        stage.near({ left + 0.5 }, copy:getBounds().min)
      end
    end
  end)

  it("shows a mesh whose own node has a scale of 0", function()
    local model = weighted({ 0, 0, 0, 1 }, 1)
    model.json.nodes[1].scale = { 0, 0, 0 }
    stage.near({ 0.5, 1.5 }, drawnSpan(models.load(model).scene))
  end)
end)
