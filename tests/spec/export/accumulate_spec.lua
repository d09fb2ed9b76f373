local pictures = require("support.pictures")
local shell = require("support.shell")
local stage = require("support.stage")

local HEAD = [[local ms, N = require "moonshade", require "moonshade.nodes"
ms.renderer.outputColorSpace = "linear"
local camera = ms.PerspectiveCamera{ fov = 90, position = { 0, 0, 1 } }
local quad = ms.Mesh{ geometry = ms.PlaneGeometry{}, material = ms.BasicMaterial{} }
local scene = ms.Scene{ quad }
local pass, output, update = N.pass(scene, camera)
]]
local TAIL = "\nreturn { scene = scene, camera = camera, output = output, update = update }"

describe("--accumulate", function()
  local folder

  before_each(function()
    folder = shell.folder()
  end)

  after_each(function()
    folder:remove()
  end)

  local function run(body, options)
    folder:write("scene.lua", HEAD .. body .. TAIL)
    local words = { shell.launcher, "render", "scene.lua", "-o", "out.png", "--size", "32x32" }
    for word in options:gmatch("%S+") do
      table.insert(words, word)
    end
    return folder:run(words)
  end

  local function export(body, options)
    local result = run(body, options or "")
    assert.same({ 0, "" }, { result.status, result.stderr })
    return pictures.read(folder.path .. "/out.png"), result.stdout
  end

  local function row(picture, from, to)
    local reds = {}
    for x = from, to do
      reds[#reds + 1] = picture.at(x, 16)[1] / 255
    end
    return reds
  end

  local function distance(one, other)
    local sum = 0
    for i = 1, #one.bytes, 4 do
      sum = sum + math.abs(one.bytes:byte(i) - other.bytes:byte(i))
    end
    return sum
  end

  it("gives a pixel's true coverage, in tiles too", function()
    local body = "quad.position.x = 0.3 / 16"
    local whole = export(body, "--accumulate 20")
    stage.near({ 0, 0.7, 1 }, row(whole, 7, 9))
    assert.equal(whole.bytes, export(body, "--accumulate 20 --tile 16").bytes)
  end)

  it("smooths a picture that is one node", function()
    local body = "output = N.vec4(N.vec3(N.step(8.25 / 32, N.screenUV.x) * N.step(N.uv().x, 10.75 / 32)), 1)"
    stage.near({ 0, 0.75, 1, 0.75, 0 }, row(export(body, "--accumulate 16"), 7, 11))
  end)

  it("smooths a Shadertoy shader", function()
    folder:write("toy.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(step(8.5, p.x)); }")
    local words = { shell.launcher, "render", "toy.glsl", "-o", "out.png", "--size", "32x32", "--accumulate", "16" }
    assert.equal(0, folder:run(words).status)
    stage.near({ 0, 0.5, 1 }, row(pictures.read(folder.path .. "/out.png"), 7, 9))
  end)

  it("averages light before tone mapping, and spares what is spared", function()
    local body = 'ms.renderer.toneMapping = "reinhard" quad.position.x = 1 / 32 quad.material.color = { 6, 6, 6 } '
    stage.near({ 3 / 4, 6 / 7 }, row(export(body, "--accumulate 16"), 8, 9))
    local clear = export(body, "--accumulate 16 --transparent")
    stage.near({ 255 * 6 / 7, 255, 0 }, { clear.at(16, 16)[1], clear.at(16, 16)[4], clear.at(2, 2)[4] }, 1)
    stage.near({ 0.5, 1 }, row(export(body .. "quad.material.toneMapped = false", "--accumulate 16"), 8, 9))
  end)

  it("keeps a transparent edge's colour", function()
    stage.near({ 255, 255, 255, 128 }, export("quad.position.x = 1 / 32", "--accumulate 16 --transparent").at(8, 16), 1)
  end)

  it("opens the shutter about the frame's time, and never before 0", function()
    local body = "update = print"
    assert.equal("0.875\t0.875\n0.25\t1.125\n", select(2, export(body, "--accumulate 2 --time 1 --fps 1")))
    assert.equal("0.25\t0.25\n0.5\t0.75\n", select(2, export(body, "--accumulate 2 --fps 1 --shutter 1")))
    assert.equal("1\t1\n", select(2, export(body, "--accumulate 4 --time 1 --shutter 0")))
  end)

  it("advances feedback once a frame, as does a still that converges", function()
    local count = "N.rtt(function(previous) return previous + 0.1 end)"
    stage.near({ 0.1 }, row(export("output = " .. count, "--accumulate 8"), 0, 0))
    stage.near({ 0.1 }, row(export("output = N.traa(pass) + " .. count), 0, 0))
  end)

  it("is what a still of traa converges on", function()
    local body = "quad.rotation.z = 0.3 "
    local truth = export(body, "--accumulate 128")
    assert.is_true(distance(truth, export(body .. "output = N.traa(pass)")) < distance(truth, export(body)) * 0.6)
  end)

  it("is what motionBlur comes close to", function()
    local body, options = "update = function(_, t) quad.position.x = t - 1 end ", "--time 1 --fps 1"
    local truth = export(body, options .. " --accumulate 64")
    stage.near({ 0.31, 0.44, 0.56, 0.69 }, row(truth, 6, 9), 0.03)
    local blurred = export(body .. "output = N.motionBlur(pass)", options)
    assert.is_true(distance(truth, blurred) < distance(truth, export(body, options)) / 3)
  end)

  it("is sharp at the focus, and elsewhere what dof comes close to", function()
    stage.near({ 0, 1 }, row(export("camera.aperture, camera.focus = 0.75, 1", "--accumulate 16"), 7, 8))
    local body = "camera.aperture, camera.focus = 0.75, 2 "
    local truth = export(body, "--accumulate 128")
    stage.near(
      { 0, 0.39, 0.61, 1 },
      { row(truth, 3, 3)[1], row(truth, 7, 7)[1], row(truth, 8, 8)[1], row(truth, 12, 12)[1] },
      0.05
    )
    local blurred = export(body .. "output = N.dof(pass, nil, 2, 1, 2)")
    assert.is_true(distance(truth, blurred) < distance(truth, export(body)) * 0.7)
  end)

  it("refuses a shutter by itself, or one out of range", function()
    assert.matches("--shutter needs --accumulate", run("", "--shutter 0.5").stderr, 1, true)
    assert.matches("from 0 to 1; got '2'", run("", "--accumulate 4 --shutter 2").stderr, 1, true)
  end)
end)
