local json = require("cjson")
local ms = require("moonshade")
local models = require("support.models")
local stage = require("support.stage")

--- The model must show its square, after one warning that has these words.
local function loadWithWarning(model, words)
  local loaded
  local warnings = models.warnings(function()
    loaded = models.load(model)
  end)
  assert.equal(1, #warnings, words)
  assert.matches("model.glb: " .. words, warnings[1], 1, true)
  stage.near({ 1, 1, 1 }, stage.colorAt(ms.Scene { loaded.scene }))
  return loaded
end

local function square()
  return (models.quad(models.unlit({})))
end

describe("a faulty glTF camera or light", function()
  setup(models.open)
  teardown(models.close)
  before_each(stage.reset)

  it("becomes a default camera, and leaves the other cameras in their places", function()
    local function lens(fields)
      return { type = "perspective", perspective = fields }
    end
    local function box(xmag, zfar)
      return { type = "orthographic", orthographic = { xmag = xmag, ymag = 1, znear = 1, zfar = zfar } }
    end
    for words, camera in pairs({
      [".perspective has no 'yfov'"] = lens({ yfov = json.null }),
      [".perspective.yfov must be a number above 0"] = lens({ yfov = 0 }),
      [".perspective.znear must be a number from 0"] = lens({ yfov = 1, znear = -1 }),
      [".perspective.zfar must be above 2, got 2"] = lens({ yfov = 1, znear = 2, zfar = 2 }),
      [" has no 'perspective'"] = lens(nil),
      [".orthographic.xmag must not be 0"] = box(0, 9),
      [".orthographic.zfar must be above 1"] = box(1, 0),
      [".type must be one of"] = { type = "fisheye" },
      [" must be an object"] = 7,
    }) do
      local model = square()
      model:add("nodes", { camera = model:add("cameras", camera), translation = { 0, 0, 1 } })
      model:add("cameras", lens({ yfov = math.pi / 2 }))
      local loaded = loadWithWarning(model, "cameras[0]" .. words)
      stage.near({ 50, 90 }, { loaded.cameras[1].fov, loaded.cameras[2].fov })
      ms.renderer:render(ms.Scene { loaded.scene }, loaded.cameras[1])
      stage.near({ 1, 1, 1 }, stage.pixel(32, 8))
    end
  end)

  it("is left out if it is a light, and the other lights stay", function()
    for words, light in pairs({
      [".type must be one of"] = { type = "area" },
      [".color must be a list of 3"] = { type = "point", color = { 1, 1 } },
      [".range must be a number from 0"] = { type = "point", range = -1 },
      [".spot.outerConeAngle must be"] = { type = "spot", spot = { outerConeAngle = "wide" } },
    }) do
      local model = square()
      model.json.extensions = { KHR_lights_punctual = { lights = { light, { type = "point" } } } }
      for index = 0, 1 do
        model:add("nodes", { extensions = { KHR_lights_punctual = { light = index } } })
      end
      local children = loadWithWarning(model, "extensions.KHR_lights_punctual.lights[0]" .. words).scene.children
      assert.same({ "Group", 'PointLight "light_1"' }, { tostring(children[2]), tostring(children[3]) })
    end
  end)

  it("is left off a node that names one which is not there", function()
    local model = square()
    model.json.nodes[1].camera = 3
    loadWithWarning(model, "nodes[0].camera is 3, but the list of cameras has 0")
    model.json.nodes[1] = { mesh = 0, extensions = { KHR_lights_punctual = { light = 0 } } }
    loadWithWarning(model, "nodes[0].extensions.KHR_lights_punctual.light is 0")
    model.json.nodes[1], model.json.cameras = { mesh = 0 }, "none"
    loadWithWarning(model, "cameras must be a list")
  end)
end)
