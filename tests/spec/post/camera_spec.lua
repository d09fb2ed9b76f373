local shell = require("support.shell")

local HEAD = [[local ms, N = require "moonshade", require "moonshade.nodes"
ms.renderer.outputColorSpace = "linear"
local camera = ms.PerspectiveCamera{ position = { 10, 20, 30 }, near = 5, far = 200, fov = 90 }
local scene = ms.Scene{}
local place = N.vec4(N.cameraPosition / 255, 1)
local across = (N.cameraProjectionMatrixInverse * N.vec4(1, 0, 0, 0)).x
local aspect = N.vec4(N.vec3(N.cameraNear, N.cameraFar, across) / 255, 1)
]]

describe("camera nodes outside a scene", function()
  local folder

  before_each(function()
    folder = shell.folder()
  end)

  after_each(function()
    folder:remove()
  end)

  --- The last pixel of the last frame.
  local function corner(body, ...)
    folder:write("scene.lua", HEAD .. body)
    local result = folder:moonshade("render", "scene.lua", "-o", "-", "--size", "64x16", ...)
    assert.equal("", result.stderr)
    return { result.stdout:byte(-4, -2) }
  end

  for name, body in pairs({
    ["in output"] = "return { camera = camera, output = place }",
    ["in an rtt"] = "return { camera = camera, output = N.rtt(place) }",
    ["in feedback"] = "return { camera = camera, output = N.rtt(function(last) return last + place end) }",
    ["in a stage's input"] = "return { camera = camera, output = N.gaussianBlur(place) }",
    ["in a node that draw renders"] = "return { camera = camera, draw = function() ms.renderer:render(place) end }",
    ["in a node that update renders"] = [[local target = ms.RenderTarget{ width = 1, height = 1 }
      return { camera = camera, output = N.texture(target.texture),
        update = function() ms.renderer:render(place, target) end }]],
    ["in an rtt that a scene samples"] = "scene.background = N.rtt(place) return { scene = scene, camera = camera }",
    ["beside a pass with another"] = [[return { camera = camera,
      output = N.pass(scene, ms.PerspectiveCamera{}) + place }]],
    ["when only a pass has it"] = "return { scene = scene, output = N.rtt(N.pass(scene, camera) + place) }",
    ["after update replaces it"] = [[local app = { camera = ms.PerspectiveCamera{}, output = place }
      function app.update() app.camera = camera end
      return app]],
  }) do
    it("mean the script's camera " .. name, function()
      assert.same({ 10, 20, 30 }, corner(body))
    end)
  end

  it("keep a pass's camera in every tile", function()
    assert.same({ 10, 20, 30 }, corner("return { output = N.pass(scene, camera) + place }", "--tile", "16"))
  end)

  it("have the frame's aspect in a texture of any shape", function()
    local body = "return { camera = camera, output = N.rtt(aspect, { width = 4, height = 4 }) }"
    assert.same({ 5, 200, 4 }, corner(body))
  end)

  it("have the aspect of the camera's viewport, and still cover the frame", function()
    local body = "camera.viewport = { 0, 0, 0.5, 1 } return { camera = camera, output = aspect }"
    assert.same({ 5, 200, 2 }, corner(body))
  end)

  it("follow the turntable", function()
    local body = [[camera.position = { 0, 0, -40 } camera:lookAt(0, 0, 0)
      return { camera = camera, output = place }]]
    assert.same({ 0, 0, 40 }, corner(body, "--frames", "2", "--turntable"))
  end)

  it("mean the script's camera in a node that the REPL shows", function()
    folder:write("scene.lua", HEAD .. "return { scene = scene, camera = camera }")
    local lines = "show(place)\nms.renderer:readPixel(0, 0)\n"
    local result = folder:run({ "sh", "-c", 'printf %s "$1" | "$0" repl scene.lua --size 2x2', shell.launcher, lines })
    assert.equal("10\t20\t30\t255\n", result.stdout)
  end)
end)
