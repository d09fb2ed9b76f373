local N = require("moonshade.nodes")
local ms = require("moonshade")
local stage = require("support.stage")

local renderer = ms.renderer

local function here()
  return debug.getinfo(2, "l").currentline
end

--- The values of the entries with this name.
local function named(trace, name)
  local found = {}
  for _, entry in ipairs(trace.values) do
    found[#found + 1] = entry.name == name and entry.value or nil
  end
  return found
end

-- A render does not keep what it drew alive.
local shown

local function draw(subject)
  shown = { subject, not subject.isNode and stage.camera() or nil }
  renderer:render(unpack(shown))
  return subject
end

--- One quad, which covers x from 24 to 39.
local function drawQuad(look)
  return draw(ms.Scene { stage.quad(look), ms.AmbientLight {} })
end

describe("a trace", function()
  before_each(stage.reset)

  it("gives a lit material's lines in order, with names, types and unclamped values", function()
    local line = here()
    local uv = N.uv()
    local wave, isRight = uv.x * -100, uv.x:greaterThan(0.5)
    local turn = N.mat2(N.vec2(wave, 2), N.vec2(3, 4))
    local count = N.int(-7) * N.int(isRight)
    local material = ms.StandardMaterial { colorNode = N.vec3(turn * uv, count) }
    local scene = drawQuad(material)
    local trace, names = renderer:trace(35, 0), {}
    assert.equal(scene.children[1], trace.object)
    assert.equal(material, trace.material)
    for _, entry in ipairs(trace.values) do
      names[#names + 1] = entry.name and ("%d %s %s"):format(entry.line - line, entry.type, entry.name)
      assert.matches("trace_spec%.lua$", entry.file)
    end
    assert.same({ "1 vec2 uv", "2 float wave", "2 bool isRight", "3 mat2 turn", "4 int count" }, names)
    stage.near({ 11.5 / 16, 15.5 / 16 }, named(trace, "uv")[1], 1e-5)
    stage.near({ -71.875, 2, 3, 4 }, named(trace, "turn")[1], 1e-3)
    assert.same({ { true }, { -7 } }, { named(trace, "isRight"), named(trace, "count") })
    assert.is_true(trace.light[1] < 0 and trace.color[1] == 0)
    assert.is_nil(renderer:trace(2, 2))
  end)

  it("names a statement of several lines, a call and a struct's members, and nothing inside a table", function()
    local Pair = N.struct { low = "float", high = "float" }
    local twice = N.Fn(function(x)
      return x * 2
    end)
    -- stylua: ignore
    local long = N.uv().x
      * 0
      + 3
    local doubled = twice(long + 1)
    local pair = Pair { low = long, high = doubled }
    local quad = stage.quad { colorNode = N.vec3(pair.low, pair.high, 0) }
    draw(ms.Scene { quad })
    local trace = renderer:trace(30, 8)
    assert.same({ { 3 }, { 8 }, { 8 } }, { named(trace, "long"), named(trace, "doubled"), named(trace, "pair.high") })
    assert.same({}, named(trace, "quad"))
  end)

  it("stops listing a loop after 256 turns, and goes on after it", function()
    draw(N.Fn(function()
      local total = N.float(0):toVar()
      N.Loop(5000, function()
        local before = total + 0
        total:assign(before + 1)
      end)
      local after = total * 2
      return N.vec4(after)
    end)())
    local trace = renderer:trace(1, 1)
    assert.same({ 256, 255, true }, { #named(trace, "before"), named(trace, "before")[256], trace.truncated })
    assert.same({ 10000 }, named(trace, "after"))
  end)

  it("gives vertex-stage nodes as they are interpolated", function()
    local shift = N.Fn(function()
      local sum = N.float(0):toVar()
      N.Loop(N.uniform(100, "int"), function(i)
        local term = N.positionGeometry.x * N.float(i)
        sum:addAssign(term)
      end)
      local all = sum / 4950
      return all * 1e-9
    end)
    drawQuad { positionNode = N.positionLocal + shift() }
    local trace, x = renderer:trace(35, 8), 11.5 / 16 - 0.5
    stage.near({ 0, x, 2 * x }, named(trace, "term"), 1e-4)
    stage.near({ x }, named(trace, "all"), 1e-4)
    assert.same({ 64, true, "vertex" }, { #named(trace, "term"), trace.truncated, trace.values[1].stage })
  end)

  it("finds the surface that is seen: past a discard and an occluder, and through a blend", function()
    local function at(z, look)
      return stage.quad(look, { position = { 0, 0, z } })
    end
    local cut = at(3, { maskNode = N.uv().x:greaterThan(0.5) })
    local glass, wall, hidden = at(2, { transparent = true, opacity = 0.5 }), at(1, {}), at(0, {})
    local occluder = at(1.5, { colorWrite = false, depthWrite = false })
    occluder.renderOrder = 1
    draw(ms.Scene { wall, cut, glass, hidden, occluder })
    assert.equal(cut, renderer:trace(38, 8).object)
    local trace = renderer:trace(25, 8)
    assert.is_true(trace.object == glass and trace.behind.object == wall and not trace.behind.behind)
  end)

  it("tells one of thousands of meshes from the others, and each material of a batch", function()
    local scene, geometry = ms.Scene {}, ms.PlaneGeometry { width = 1 / 16 }
    local tint = N.materialColor.r * 1
    for i = 0, 2047 do
      local position = { (i % 64 + 0.5) / 16 - 2, 0, -math.floor(i / 64) }
      local material = ms.BasicMaterial { color = { i, 0, 0 }, colorNode = N.vec3(tint) }
      scene:add(ms.Mesh { geometry = geometry, material = material, position = position })
    end
    draw(scene)
    local trace = renderer:trace(41, 3)
    assert.is_true(trace.object == scene.children[42] and trace.material == scene.children[42].material)
    assert.same({ 41 }, named(trace, "tint"))
  end)

  it("follows the nearest of an object's instances", function()
    local which = N.float(N.instanceIndex) * 10
    local material = ms.BasicMaterial { colorNode = N.vec3(which) }
    material.positionNode = N.positionLocal - N.vec3(0, 0, N.abs(N.float(N.instanceIndex) - 2))
    draw(ms.Scene { ms.InstancedMesh { geometry = ms.PlaneGeometry {}, material = material, count = 5 } })
    local trace = renderer:trace(30, 8)
    assert.same({ 2, { 20 } }, { trace.instance, named(trace, "which") })
  end)

  it("takes the last of a thousand fragments that one object blends into a pixel", function()
    local which = N.float(N.instanceIndex) * 1
    local material = ms.BasicMaterial { colorNode = N.vec3(which), transparent = true, depthWrite = false }
    draw(ms.Scene { ms.InstancedMesh { geometry = ms.PlaneGeometry {}, material = material, count = 1000 } })
    assert.same({ 999 }, named(renderer:trace(30, 8), "which"))
  end)

  it("follows a skin", function()
    local geometry, bone, joints, weights = ms.PlaneGeometry {}, ms.Bone {}, {}, {}
    for i = 1, 16 do
      joints[i], weights[i] = 0, i % 4 == 1 and 1 or 0
    end
    geometry:setAttribute("skinIndex", joints, 4)
    geometry:setAttribute("skinWeight", weights, 4)
    local x = N.positionWorld.x
    local mesh = ms.SkinnedMesh { geometry = geometry, material = ms.BasicMaterial { colorNode = N.vec3(x) }, bone }
    local scene = ms.Scene { mesh }
    mesh:bind(ms.Skeleton { bones = { bone } })
    bone.position.x = 1
    draw(scene)
    stage.near({ 19.5 / 16 }, named(renderer:trace(51, 8), "x"), 1e-4)
  end)

  it("follows an output to where it samples an rtt and a pass, through the runtime's own stages", function()
    local across = N.uv().x
    local scene = ms.Scene { stage.quad { colorNode = N.vec3(across) } }
    local picture = N.pass(scene, stage.camera(), { name = "picture" })
    local halved = picture:sample(N.screenUV + N.vec2(0.5, 0)) * 0.5
    draw(N.gaussianBlur(N.rtt(halved, { name = "half" })) + 0)
    local trace = renderer:trace(3, 8)
    while trace.name ~= "half" do
      trace = trace.passes[1]
    end
    stage.near({ 11.5 / 32 }, named(trace, "halved")[1], 1e-3)
    local inner = trace.passes[1]
    assert.same({ "picture", 35, 8 }, { inner.name, inner.x, inner.y })
    assert.equal(scene.children[1], inner.object)
    stage.near({ 11.5 / 16 }, { renderer:probe(across, 3, 8) }, 1e-5)
  end)

  it("follows a mirror", function()
    local reflection = N.reflector()
    local mirror = stage.quad { colorNode = reflection.rgb }
    local behindCamera = stage.quad({ side = "double" }, { position = { 0.25, 0, 12 } })
    mirror:add(reflection.target)
    draw(ms.Scene { mirror, behindCamera })
    assert.equal(behindCamera, renderer:trace(37, 8).passes[1].object)
    assert.same({}, renderer:trace(25, 8).passes)
  end)

  it("sees what lies behind glass, under tone mapping and with several samples", function()
    renderer.samples, renderer.toneMapping = 4, "aces"
    local seen = N.viewportSharedTexture().rgb
    local glass = stage.quad({ colorNode = seen, transparent = true }, { position = { 0, 0, 1 } })
    draw(ms.Scene { glass, stage.quad { color = { 2, 0.5, 0 } } })
    stage.near({ 2, 0.5, 0 }, named(renderer:trace(30, 8), "seen")[1])
  end)

  it("gives the inputs and the output of an author's GLSL", function()
    drawQuad(ms.ShaderMaterial {
      uniforms = { gain = { value = 4 } },
      vertexShader = "varying vec2 vUv; void main() { vUv = uv;"
        .. "gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1); }",
      fragmentShader = "varying vec2 vUv; uniform float gain; void main() { gl_FragColor = vec4(vUv * gain, -1, 1); }",
    })
    local trace = renderer:trace(35, 0)
    stage.near({ 11.5 / 16, 15.5 / 16 }, named(trace, "vUv")[1], 1e-4)
    assert.same({ 4 }, named(trace, "gain"))
    stage.near({ 11.5 / 4, 15.5 / 4, -1, 1 }, named(trace, "output")[1], 1e-4)
  end)

  it("changes neither the picture, feedback nor the counts, and links nothing for another pixel", function()
    local step = N.uniform(0.125)
    local count = N.rtt(function(previous)
      local grown = previous + step
      return grown
    end, { format = "rgba32f", steps = 2 })
    draw(count * N.screenUV.x)
    local before, jobs, calls = stage.snapshot(), #renderer:profile(), renderer.info.drawCalls
    stage.near({ 0.25 }, named(renderer:trace(1, 1).passes[1], "grown")[1])
    step.value = 0.25
    assert.equal(
      0,
      stage.growth("links", function()
        renderer:trace(40, 9)
      end)
    )
    renderer:findNaN()
    assert.same({ before, jobs, calls }, { stage.snapshot(), #renderer:profile(), renderer.info.drawCalls })
    renderer:render(count)
    stage.near({ 0.75 }, stage.pixel(1, 1))
  end)

  it("looks through each render that the frame shows", function()
    local back = draw(ms.Scene { stage.quad({}, { scale = { 4, 1, 1 } }) })
    local front, camera = ms.Scene { stage.quad {} }, stage.camera()
    renderer:render(front, camera, { clear = "depth" })
    assert.equal(front.children[1], renderer:trace(30, 8).object)
    assert.equal(back.children[1], renderer:trace(3, 8).object)
  end)

  it("refuses a pixel outside the frame", function()
    drawQuad {}
    stage.raises(function()
      renderer:trace(64, 0)
    end, "no pixel (64, 0)")
  end)

  it("of a kernel gives one invocation, and leaves what the kernel writes as it was", function()
    local numbers = N.instancedArray({ 1, 2, 3, 4 }, "float")
    local image = ms.StorageTexture { width = 4, height = 1, format = "rgba32f" }
    local kernel = N.compute(4, function(i)
      numbers:element(i):mulAssign(10)
      local stored = numbers:element(i) + 0.5
      N.workgroupBarrier()
      N.textureStore(image, N.ivec2(i, 0), N.vec4(stored))
    end)
    assert.same({ 30.5 }, named(renderer:trace(kernel, 2), "stored"))
    assert.same({ 1, 2, 3, 4 }, numbers:read())
    assert.same({ 0, 0, 0, 0 }, stage.evaluate(N.texture(image)))
    renderer:compute(kernel)
    assert.same({ 400.5 }, named(renderer:trace(kernel, 3), "stored"))
    stage.raises(function()
      renderer:trace(kernel, 4)
    end, "invocation", "3")
  end)
end)

describe("a probe", function()
  before_each(stage.reset)

  it("computes a node that the material lacks on the surface under the pixel", function()
    local scene = ms.Scene { stage.quad({}, { position = { 0, 0, 2 } }) }
    local picture = N.pass(scene, stage.camera())
    for _, subject in ipairs({ scene, picture * 0.5 }) do
      draw(subject)
      stage.near({ 3.5 / 16, 0.5 / 16, 2 }, { renderer:probe(N.positionWorld, 35, 7) }, 1e-4)
      assert.same({ 1 }, { renderer:probe(N.frontFacing, 35, 7) })
    end
    stage.near({ 3 }, { renderer:probe(picture.r * 3, 35, 7) })
    draw(scene)
    assert.same({}, { renderer:probe(N.positionWorld, 1, 1) })
  end)
end)

describe("findNaN", function()
  before_each(stage.reset)

  it("names the line that made the first, in either stage, and behind a blended surface", function()
    local line = here()
    local root = N.sqrt(N.uv().x - 0.25)
    for _, graph in ipairs({ root * 2, N.varying(root) }) do
      local scene = drawQuad(ms.StandardMaterial { colorNode = N.vec3(graph) })
      scene:add(stage.quad({ transparent = true, opacity = 0.5 }, { position = { 0, 0, 1 } }))
      local found = renderer:findNaN()
      assert.is_true(found.line == line + 1 and found.object == scene.children[1] and found.x >= 24)
    end
  end)

  it("finds an infinity in a turn that a trace leaves out", function()
    local line = here()
    draw(N.Fn(function()
      local total = N.float(0):toVar()
      N.Loop(1000, function(i)
        total:addAssign(1 / N.float(i - 900))
      end)
      return N.vec4(total)
    end)())
    assert.equal(line + 4, renderer:findNaN().line)
  end)

  it("passes over a side of a select that is not taken, a hidden surface, and a written infinity", function()
    local x = N.uv().x - 0.5
    local safe = N.select(x:greaterThan(0), N.sqrt(x), 0) + N.min(N.float(math.huge), x)
    local hidden = stage.quad({ colorNode = N.vec3(N.sqrt(x - 9)) }, { position = { 0, 0, -1 } })
    draw(ms.Scene { hidden, stage.quad { colorNode = N.vec3(safe) } })
    assert.is_nil(renderer:findNaN())
  end)
end)

describe("painting", function()
  before_each(stage.reset)

  it("shows a traced value over its object alone, and NaNs in magenta", function()
    local across = N.uv().x
    local material = ms.BasicMaterial { colorNode = N.vec3(0, N.sqrt(across - 0.25) * 0 + 1, 0) }
    local cover = stage.quad({ color = "#0000ff" }, { position = { 0.85, 0, 1 } })
    local scene = draw(ms.Scene { stage.quad(material), stage.quad(material, { position = { -1.5, 0, 0 } }), cover })
    assert.is_true(renderer:_debug():paint(renderer:trace(35, 8).values[2]))
    stage.near({ 11.5 / 16, 11.5 / 16, 11.5 / 16 }, stage.pixel(35, 8))
    stage.near({ 0, 1, 0 }, stage.pixel(12, 8))
    stage.near({ 0, 0, 1 }, stage.pixel(39, 8))
    draw(scene)
    renderer:_debug():paintNaNs()
    stage.near({ 1, 0, 1 }, stage.pixel(25, 8))
    stage.near({ 0, 1, 0 }, stage.pixel(35, 8))
    renderer:_debug():paint({ node = N.normalView.zzx, object = cover })
    stage.near({ 1, 1, 0 }, stage.pixel(45, 8))
  end)
end)
