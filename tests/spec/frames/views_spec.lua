local N = require("moonshade.nodes")
local jobs = require("support.jobs")
local ms = require("moonshade")
local stage = require("support.stage")

local near, pixel, quad, renderer = stage.near, stage.pixel, stage.quad, ms.renderer

--- The middle of the red pixels of a part of the middle row.
local function redAt(from, below)
  local sum, weight = 0, 0
  for x = from, below - 1 do
    sum, weight = sum + (x + 0.5) * pixel(x, 8)[1], weight + pixel(x, 8)[1]
  end
  return sum / weight
end

describe("two eyes", function()
  before_each(stage.reset)

  it("agree at the focus, and see nearer things crossed", function()
    local dot, camera = quad({ color = "red" }), ms.PerspectiveCamera { fov = 90, focus = 4 }
    local pass = N.stereoPass(ms.Scene { dot }, camera, { eyeSeparation = 2 })
    dot.position.z = -4
    renderer:render(pass)
    near({ 16, 48 }, { redAt(0, 32), redAt(32, 64) })
    dot.position.z = -2
    renderer:render(pass)
    near({ 18, 46 }, { redAt(0, 32), redAt(32, 64) })
    pass.eyeSeparation = 0
    renderer:render(pass)
    near({ 16, 48 }, { redAt(0, 32), redAt(32, 64) })
  end)

  it("mount their contexts over the pass's, in mirrors too", function()
    local reflection = N.reflector()
    local look = { colorNode = N.vec3(N.fromContext("eye", 0), N.fromContext("both", 0), 0), side = "double" }
    local scene = ms.Scene {
      quad({ colorNode = reflection.rgb }, { reflection.target, position = { 0, 0, -1 }, scale = 9 }),
      quad(look, { position = { 0, 0, 1 }, scale = 9 }),
    }
    local options = { contextNode = N.context { eye = 0.25, both = 0.5 }, left = N.context { eye = 1 } }
    renderer:render(N.stereoPass(scene, ms.PerspectiveCamera {}, options))
    near({ 1, 0.5 }, pixel(16, 8))
    near({ 0.25, 0.5 }, pixel(48, 8))
  end)

  it("are red and cyan in an anaglyph", function()
    local scene, lit = ms.Scene { background = N.vec3(N.fromContext("light", 0)) }, N.context { light = 1 }
    local pass = N.anaglyphPass(scene, ms.PerspectiveCamera {}, { left = lit })
    near({ 1.13, 0, 0, 1 }, stage.evaluate(pass))
    pass.left, pass.right = nil, lit
    near({ 0, 1.09, 1.04, 1 }, stage.evaluate(pass))
    assert.equal(1, #jobs.named("pass, left eye"))
  end)

  it("refuse what is no context", function()
    stage.raises(function()
      N.stereoPass(ms.Scene {}, ms.PerspectiveCamera {}, { left = { ink = 1 } })
    end, "left")
  end)
end)

describe("an ArrayCamera", function()
  before_each(stage.reset)

  local function pair()
    local left, right = stage.camera(), stage.camera()
    left.viewport, right.viewport, right.position.x = { 0, 0, 0.5, 1 }, { 0.5, 0, 0.5, 1 }, 10
    local scene = ms.Scene { quad({ color = "red" }), quad({ color = "blue" }, { position = { 10, 0, 0 } }) }
    return scene, ms.ArrayCamera { left, right }
  end

  for _, toneMapping in ipairs({ "none", "linear" }) do
    it("draws each camera in its viewport, and carries them along, with tone mapping " .. toneMapping, function()
      local scene, array = pair()
      renderer.toneMapping, renderer.samples = toneMapping, 4
      renderer:render(scene, array:clone())
      near({ 1, 0, 0 }, pixel(16, 8))
      near({ 0, 0, 1 }, pixel(48, 8))
      array.position.x = 10
      renderer:render(scene, array)
      near({ 0, 0, 1 }, pixel(16, 8))
      near({ 0, 0, 0 }, pixel(48, 8))
    end)
  end

  it("gives a pass distances by its cameras' range, if they have the same", function()
    local scene, array = pair()
    stage.raises(function()
      local distance = N.vec4(N.pass(scene, array):getViewZNode() / -20)
      renderer:render(distance)
      near({ 0.5, 0.5 }, { pixel(16, 8)[1], pixel(48, 8)[1] })
      array.cameras[2].far = 20
      renderer:render(distance)
    end, "one type, near and far")
  end)

  it("picks through the camera whose viewport is under the pointer", function()
    local scene, array = pair()
    assert.equal(scene.children[1], renderer:raycast(scene, array, 16, 8).object)
    assert.equal(scene.children[2], renderer:raycast(scene, array, 48, 8).object)
  end)

  it("refuses what is no camera, and to draw with none", function()
    stage.raises(function()
      ms.ArrayCamera { ms.Group {} }
    end, "camera")
    stage.raises(function()
      renderer:render(ms.Scene {}, ms.ArrayCamera {})
    end, "no cameras")
  end)
end)
