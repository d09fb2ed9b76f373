-- What kernels write, as materials see it.

local N = require("moonshade.nodes")
local ms = require("moonshade")
local stage = require("support.stage")

local renderer = ms.renderer

local SETTLING_FRAMES = 20
local BLACK, WHITE = { 0, 0, 0 }, { 1, 1, 1 }

local function setter(buffer)
  local value = N.uniform(0)
  local kernel = N.compute(1, function()
    buffer:element(0):assign(N[buffer:element(0).type](value))
  end)
  return function(number)
    value.value = number
    renderer:compute(kernel)
  end
end

describe("a buffer in a material", function()
  before_each(stage.reset)

  it("gives each instance its element, in both stages", function()
    local Dot = N.struct({ at = "vec3", color = "vec3" })
    local dots =
      N.instancedArray({ { at = { -1, 0, 0 }, color = { 1, 0, 0 } }, { at = { 1, 0, 0 }, color = WHITE } }, Dot)
    local material = ms.SpriteMaterial {}
    material.positionNode, material.colorNode = dots:toAttribute().at, dots:element(N.instanceIndex).color
    local scene = ms.Scene { ms.Sprite { count = 2, material = material } }
    stage.near({ 1, 0, 0 }, stage.colorAt(scene, -1))
    stage.near(WHITE, stage.colorAt(scene, 1))
    stage.near(BLACK, stage.colorAt(scene, 0))
  end)

  it("gives each vertex its element, and interpolates between them", function()
    local shades = N.instancedArray({ 0, 1, 0, 1 }, "float")
    local row = stage.row({ ms.BasicMaterial { colorNode = N.vec3(shades:toAttribute("vertex")) } })
    stage.near({ 0.25 }, row:color(1, 0.25), 0.02)
  end)

  it("stays apart from another buffer under the same program", function()
    local function showing(number)
      return ms.BasicMaterial { colorNode = N.vec3(N.instancedArray({ number }, "float"):element(0)) }
    end
    local row = stage.row({ showing(0.25), showing(0.75) })
    stage.near({ 0.25, 0.75 }, { row:color(1)[1], row:color(2)[1] })
  end)

  it("is seen by each draw as it was then, with nothing read back between", function()
    local cells, targets = N.instancedArray(1, "float"), {}
    local set, shown = setter(cells), N.vec4(cells:element(0))
    for i = 1, 12 do
      targets[i] = ms.RenderTarget { width = 64, height = 64, format = "rgba32f" }
      renderer:render(shown, targets[i])
    end
    for i, target in ipairs(targets) do
      if i % 3 == 0 then
        cells:write({ i })
      else
        set(i)
      end
      renderer:render(shown, target)
    end
    for i, target in ipairs(targets) do
      assert.equal(i, target:read()[1])
    end
  end)

  describe("moves a kept shadow", function()
    local function sceneWith(caster)
      caster.castShadow, caster.position.z, caster.material.side = true, 1, "double"
      local floor = stage.quad(ms.LambertMaterial {}, { scale = { 4, 4, 1 }, receiveShadow = true })
      local sun = ms.DirectionalLight { position = { -5, 0, 5 }, intensity = 4, castShadow = true }
      local scene = ms.Scene { floor, sun, caster }
      return function()
        local isShaded = stage.colorAt(scene, 1)[1] < 0.5
        for _ = 1, SETTLING_FRAMES do
          stage.colorAt(scene)
        end
        return isShaded
      end
    end

    it("when a kernel or a write changes it", function()
      local offset = N.instancedArray(1, "float")
      local isShaded = sceneWith(stage.quad({ positionNode = N.positionLocal + N.vec3(offset:element(0), 0, 0) }))
      assert.is_true(isShaded())
      assert.equal(0, renderer.info.shadowTriangles)
      setter(offset)(-1.5)
      assert.is_false(isShaded())
      offset:write({ 0 })
      assert.is_true(isShaded())
    end)

    it("when it is a countNode", function()
      local shown = N.instancedArray({ 1 }, "uint")
      local caster = ms.InstancedMesh { geometry = ms.PlaneGeometry {}, material = ms.BasicMaterial {} }
      caster.countNode = shown:element(0)
      local isShaded = sceneWith(caster)
      assert.is_true(isShaded())
      assert.equal(0, renderer.info.shadowTriangles)
      shown:write({ 0 })
      assert.is_false(isShaded())
    end)
  end)
end)

describe("countNode", function()
  before_each(stage.reset)

  local function sprites(fields)
    fields.material = fields.material or ms.SpriteMaterial { positionNode = N.vec3(N.instanceIndex, 0, 0) }
    fields.position = fields.position or { -1.5, 0, 0 }
    return ms.Sprite(fields)
  end

  local function drawn(scene)
    local marks = ""
    for x = -1.5, 1.5 do
      marks = marks .. (stage.colorAt(scene, x)[1] > 0.5 and "#" or ".")
    end
    return marks
  end

  it("says how many are drawn, from none up to the count", function()
    local shown = N.instancedArray(1, "int")
    local set, dots = setter(shown), sprites({ count = 3, countNode = shown:element(0) })
    local scene = ms.Scene { dots }
    for count, marks in pairs({ [-5] = "....", [0] = "....", [2] = "##..", [2 ^ 30] = "###." }) do
      set(count)
      assert.equal(marks, drawn(scene))
    end
    set(3)
    dots.count = 1
    assert.equal("#...", drawn(scene))
    set(0)
    assert.equal("....", drawn(scene))
    dots.countNode = nil
    assert.equal("#...", drawn(scene))
  end)

  it("is each object's own, where they share a material, and is cloned", function()
    local shown = N.instancedArray({ 1, 2 }, "uint")
    local first = sprites({ count = 2, countNode = shown:element(0) })
    local second = first:clone()
    second.position.x = 0.5
    assert.equal("#.#.", drawn(ms.Scene { first, second }))
    second.countNode = shown:element(1)
    assert.equal("#.##", drawn(first.parent))
  end)
end)

describe("a StorageTexture", function()
  before_each(stage.reset)

  it("starts clear, and has texel (0, 0) at uv (0, 0), in every format", function()
    for _, format in ipairs({ "rgba8", "rgba16f", "rgba32f", "r8", "r16f", "r32f", "rg16f", "rg32f" }) do
      local canvas = ms.StorageTexture { width = 2, height = 2, format = format }
      renderer:compute(N.compute(2, function(i)
        N.textureStore(canvas, N.ivec2(N.int(i) * -7, 0), N.vec4(0.5))
      end))
      stage.near({ 0.5 }, stage.evaluate(N.texture(canvas, N.vec2(0.25))))
      stage.near({ 0 }, stage.evaluate(N.texture(canvas, N.vec2(0.25, 0.75))))
    end
  end)

  it("is sampled by the kernel that writes it as it was before", function()
    local data = {}
    for i = 1, 200 do
      data[i] = i
    end
    local canvas = ms.StorageTexture { width = 200, height = 1, format = "r32f", data = data }
    local shift = N.compute({ 200, 1 }, function(at)
      N.textureStore(canvas, at, N.texture(canvas):load(N.ivec2(at) - N.ivec2(1, 0)))
    end)
    renderer:compute({ shift, shift })
    assert.same(
      { 1, 1, 1, 2, 198 },
      { canvas.data[1], canvas.data[2], canvas.data[3], canvas.data[4], canvas.data[200] }
    )
  end)

  it("may have depth or layers", function()
    local volume = ms.StorageTexture { width = 1, height = 1, depth = 2 }
    local layers = ms.StorageTexture { width = 1, height = 1, layers = 2 }
    renderer:compute(N.compute({ 1, 1, 2 }, function(at)
      N.textureStore(volume, at, N.float(at.z))
      N.textureStore(layers, at, 1 - N.float(at.z))
    end))
    stage.near({ 0.5 }, stage.evaluate(N.texture3D(volume)))
    assert.same({ 255, 255, 255, 255, 0, 0, 0, 0 }, layers.data)
  end)

  it("is the only texture that a kernel writes", function()
    stage.raises(function()
      N.compute(1, function()
        N.textureStore(stage.solid(0, 0, 0), N.ivec2(0), 1)
      end)
    end, "a StorageTexture")
  end)
end)
