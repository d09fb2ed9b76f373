local N = require("moonshade.nodes")
local ms = require("moonshade")
local stage = require("support.stage")

local renderer = ms.renderer

--- A wall that fills the view, 4 away.
local function wall(fields)
  local mesh = ms.Mesh { geometry = ms.PlaneGeometry { width = 99, height = 99 }, material = ms.BasicMaterial(fields) }
  return ms.Scene { mesh }, ms.PerspectiveCamera { near = 2, far = 10, position = { 0, 0, 4 } }
end

describe("a pass", function()
  before_each(stage.reset)

  after_each(function()
    renderer.logarithmicDepthBuffer = false
  end)

  it("is sampled from the top-left, and keeps values above 1", function()
    local scenePass = N.pass(wall({ colorNode = N.vec3(N.screenUV, 5) }))
    renderer:render(scenePass:sample(N.vec2(0.25, 0.75)) * N.vec4(1, 1, 0.1, 1))
    stage.near({ 0.25, 0.75, 0.5 }, stage.pixel(50, 2))
    renderer:render(scenePass)
    stage.near({ 48.5 / 64, 2.5 / 16 }, stage.pixel(48, 2))
  end)

  for _, samples in ipairs({ 1, 4 }) do
    it(("gives normals, depth, view z and linear depth with %d samples"):format(samples), function()
      renderer.samples = samples
      local scene, camera = wall()
      local scenePass = N.pass(scene, camera)
      local depths = N.vec3(scenePass:getDepthNode(), scenePass:getViewZNode(), scenePass:getLinearDepthNode())
      stage.near({ 0.625, -4, 0.25 }, stage.evaluate(depths))
      scene.children[1].rotation.y = 0.3
      stage.near({ math.sin(0.3), 0, math.cos(0.3) }, stage.evaluate(scenePass:getNormalNode()))
    end)
  end

  it("gives the same view z under a logarithmic depth buffer", function()
    local scenePass = N.pass(wall())
    local depths = N.vec2(scenePass:getDepthNode(), scenePass:getViewZNode())
    stage.evaluate(depths)
    renderer.logarithmicDepthBuffer = true
    stage.near({ math.log(2) / math.log(5), -4 }, stage.evaluate(depths))
  end)

  it("gives view z for an orthographic camera whose near plane is 0", function()
    local scene = wall()
    local viewZ = N.pass(scene, ms.OrthographicCamera { near = 0, far = 10, position = { 0, 0, 4 } }):getViewZNode()
    stage.near({ -4 }, stage.evaluate(viewZ))
    scene.children[1].visible = false
    stage.near({ -10 }, stage.evaluate(viewZ))
  end)

  it("has smooth edges when the renderer takes several samples", function()
    local row = stage.row({ ms.BasicMaterial {} })
    row.meshes[1].position.x = 0.5 + 10.5 / 64
    renderer.samples = 4
    renderer:render(N.pass(row.scene, row.camera))
    stage.near({ 0.5 }, stage.pixel(10, 8))
  end)

  it("follows its scale and the size of what is drawn into", function()
    local scene, camera = wall()
    local scenePass = N.pass(scene, camera, { scale = 0.5 })
    local size, target = N.vec2(scenePass:size()), ms.RenderTarget { width = 20, height = 10 }
    renderer:render(size, target)
    stage.near({ 10, 5 }, target:read())
    scenePass.scale = 2
    target:setSize(7, 3)
    renderer:render(size, target)
    stage.near({ 14, 6 }, target:read())
  end)

  it("follows a new scene, camera and context", function()
    local scenePass = N.pass(wall({ colorNode = N.fromContext("tint", N.vec3(1, 0, 0)) }))
    stage.near({ 1, 0, 0 }, stage.evaluate(scenePass))
    scenePass.contextNode = N.context({ tint = N.vec3(0, 1, 0) })
    stage.near({ 0, 1, 0 }, stage.evaluate(scenePass))
    scenePass.camera = ms.PerspectiveCamera { position = { 0, 0, -1 } }
    stage.near({ 0, 0, 0 }, stage.evaluate(scenePass))
    scenePass.scene = ms.Scene { background = "blue" }
    stage.near({ 0, 0, 1 }, stage.evaluate(scenePass))
  end)

  it("is drawn once however many stages sample it", function()
    local scenePass = N.pass(wall())
    renderer:render(N.rtt(scenePass) + N.rtt(scenePass:getDepthNode()) + scenePass)
    assert.equal(1, renderer.info.drawCalls)
  end)

  it("gives a texture that a callback first asks for after it was drawn", function()
    local scenePass = N.pass(wall())
    local late = N.deferred("vec3", function()
      return scenePass:getNormalNode()
    end)
    stage.near({ 1, 1, 2 }, stage.evaluate(N.rtt(scenePass) + N.rtt(late)))
  end)

  it("keeps its previous frame, which starts black", function()
    local scene, camera = wall({ color = "red" })
    local previous = N.pass(scene, camera):getPreviousTextureNode()
    local target = stage.probe()
    stage.near({ 0, 0, 0, 0 }, stage.evaluate(previous, target))
    scene.children[1].material.color = "blue"
    stage.near({ 1, 0, 0 }, stage.evaluate(previous, target))
    stage.near({ 0, 0, 1 }, stage.evaluate(previous, target))
  end)

  it("feeds its previous frame back into its own scene, and starts again at a new size", function()
    renderer.samples = 4
    local scene, camera = wall()
    local scenePass = N.pass(scene, camera)
    scene.children[1].material.colorNode = scenePass:getPreviousTextureNode().rgb + 0.125
    for frame = 1, 4 do
      renderer:render(scenePass)
      stage.near({ frame / 8 }, stage.pixel(3, 3))
    end
    renderer:setSize(20, 20)
    renderer:render(scenePass)
    stage.near({ 1 / 8 }, stage.pixel(3, 3))
  end)

  it("refuses a scene that samples what is being drawn, and recovers", function()
    local scene, camera = wall({ color = "red" })
    local scenePass
    stage.raises(function()
      scenePass = N.pass(scene, camera)
      scene.children[1].material.colorNode = scenePass
      renderer:render(scenePass)
    end, "getPreviousTextureNode")
    scene.children[1].material.colorNode = nil
    stage.near({ 1, 0, 0 }, stage.evaluate(scenePass))
  end)

  it("refuses bad arguments at the script's line", function()
    local scene, camera = wall()
    stage.raises(function()
      N.pass(scene)
    end, "camera")
    stage.raises(function()
      N.pass(scene, camera, { scale = 0 })
    end, "scale")
    stage.raises(function()
      N.pass(scene, camera):getTextureNode("normals")
    end, "normal")
    stage.raises(function()
      N.pass(scene, camera).getDepthNode()
    end, "colon")
  end)
end)

describe("rtt", function()
  before_each(stage.reset)

  it("holds its node upright, to be sampled from the top-left", function()
    renderer:render(N.rtt(N.uv()):sample(N.vec2(0.25, 0.25)))
    stage.near({ 0.25, 0.75 }, stage.pixel(0, 0))
  end)

  it("takes a size, a format, a filter and a wrap", function()
    local options = { width = 2, height = 1, format = "rgba32f", filter = "nearest", wrap = "repeat" }
    local texture = N.rtt(N.screenUV.x + 100000, options)
    stage.near({ 100000.25 }, stage.evaluate(texture:sample(N.vec2(1.45, 0.5))))
    texture.scale = 3
    stage.near({ 6, 3 }, stage.evaluate(N.vec2(texture:size())))
  end)

  it("is drawn under each context that it is sampled in", function()
    local texture = N.rtt(N.fromContext("gain", 1))
    stage.near({ 1, 2 }, stage.evaluate(N.vec2(texture.r, texture:context({ gain = 2 }).r)))
  end)

  it("sees a context's value that is false", function()
    local texture = N.rtt(N.float(N.fromContext("isLit", true)))
    stage.near({ 1, 0 }, stage.evaluate(N.vec2(texture.r, texture:context({ isLit = false }).r)))
  end)

  it("steps once a frame from its own previous frame, also through another stage", function()
    local counter = N.rtt(function(previous)
      return N.rtt(previous) + N.fromContext("step", 1)
    end)
    local twice = counter + counter:sample(N.vec2(0.1))
    renderer:compile(twice)
    local target = stage.probe()
    for frame = 1, 3 do
      stage.near({ 2 * frame }, stage.evaluate(twice, target))
    end
    stage.near({ 13 }, stage.evaluate(counter:context({ step = 10 }), target))
  end)

  it("refuses a function that returns nothing", function()
    stage.raises(function()
      N.rtt(function() end)
    end, "rtt's function")
  end)
end)
