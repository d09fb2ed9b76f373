local N = require("moonshade.nodes")
local jobs = require("support.jobs")
local ms = require("moonshade")
local stage = require("support.stage")

local near, pixel, quad, renderer = stage.near, stage.pixel, stage.quad, ms.renderer

describe("a frame's jobs", function()
  before_each(stage.reset)

  it("run once each, after what they read, and only if they are read", function()
    local source = N.rtt(N.vec4(0.1), { name = "source", width = 8, height = 4 })
    local left, right = N.rtt(source * 2, { name = "left" }), N.rtt(source * 3, { name = "right" })
    N.rtt(left, { name = "unread" })
    renderer:render(left + right)
    near({ 0.5 }, pixel(3, 3))
    assert.equal("source, left, right, output", jobs.names())
    local first, last = jobs.named("source")[1], jobs.named("output")[1]
    assert.same({ "node", 8, 4, 1, {} }, { first.kind, first.width, first.height, first.drawCalls, first.reads })
    assert.same({ "left", "right" }, last.reads)
    assert.is_true(first.cpuMs >= 0 and first.gpuMs >= 0)
  end)

  it("leave out what only a hidden object samples", function()
    local screen = quad({ colorNode = N.rtt(N.vec4(1), { name = "film" }) })
    local scene = ms.Scene { screen }
    near({ 1 }, stage.colorAt(scene))
    screen.position.x = 50
    stage.colorAt(scene)
    assert.equal("scene", jobs.names())
  end)

  it("share the memory of a long chain", function()
    local chain = N.vec4(0)
    for _ = 1, 20 do
      chain = N.rtt(chain + 1 / 32)
    end
    renderer:render(N.vec4(0))
    local before = stage.collect().textures
    renderer:render(chain)
    near({ 20 / 32 }, pixel(0, 0))
    assert.is_true(renderer.info.textures - before <= 2)
  end)

  it("keep a history for each destination", function()
    local count = N.rtt(function(previous)
      return previous + 1
    end)
    local scene = ms.Scene {}
    local pass = N.pass(scene, stage.camera())
    scene.background = pass:getPreviousTextureNode().rgb + 1
    local a, b, both = stage.probe(), stage.probe(), N.vec4(count.r, pass.r, 0, 0)
    stage.evaluate(both, a)
    near({ 1, 1 }, stage.evaluate(both, b))
    stage.evaluate(both, a)
    near({ 3, 3 }, stage.evaluate(both, a))
    near({ 2, 2 }, stage.evaluate(both, b))
  end)

  it("refuse a circle by its passes' names, and draw again once it is broken", function()
    local one, other = ms.Scene {}, ms.Scene {}
    stage.raises(function()
      local a, b = N.pass(one, stage.camera(), { name = "hen" }), N.pass(other, stage.camera(), { name = "egg" })
      one:add(quad({ colorNode = b }))
      other:add(quad({ colorNode = a }))
      renderer:render(a)
    end, '"hen" needs "egg" needs "hen"')
    other.children[1].material.colorNode = N.vec4(0, 1, 0, 1)
    near({ 0, 1, 0 }, stage.colorAt(one))
  end)

  it("are checked for circles by `moonshade check`", function()
    local folder = require("support.shell").folder()
    folder:write(
      "loop.lua",
      [[local ms, N = require "moonshade", require "moonshade.nodes"
      local scene = ms.Scene {}
      local picture = N.pass(scene, ms.PerspectiveCamera {}, { name = "loop" })
      scene.background = N.rtt(picture, { name = "echo" })
      return { output = picture }]]
    )
    local result = folder:moonshade("check", "loop.lua")
    folder:remove()
    assert.equal(1, result.status)
    assert.matches('^loop.lua:3: .*"echo"', result.stderr)
  end)
end)
