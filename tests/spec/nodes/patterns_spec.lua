local N = require("moonshade.nodes")
local ms = require("moonshade")
local stage = require("support.stage")

--- Every value of a node over a picture of this size, from the top-left.
local function over(node, width, height)
  return N.rtt(node, { width = width, height = height, format = "r32f" }):read()
end

local function gives(expected, node, tolerance)
  stage.near(expected, { unpack(stage.evaluate(N.vec4(node)), 1, #expected) }, tolerance or 1e-5)
end

describe("patterns", function()
  before_each(stage.reset)

  it("follow their formulas", function()
    gives({ 1, 0 }, N.vec2(N.shapeCircle({ 0.85, 0.85 }), N.shapeCircle({ 0.86, 0.86 })))
    gives({ 1.5, 0.5 }, N.spherizeUV({ 1, 0.5 }, 16))
    gives({ 0, math.sqrt(1 / 3), 1 }, N.vec3(N.pcurve(0, 2, 1), N.pcurve(0.5, 2, 1), N.pcurve(1, 2, 1)))
    gives({ 52.9829189 * (3 * 0.06711056 + 7 * 0.00583715) % 1 }, N.interleavedGradientNoise({ 3, 7 }), 1e-4)
  end)

  it("walk a sprite sheet from its top-left, and round again", function()
    for frame, corner in pairs({ [0] = { 0, 1 }, [2.9] = { 2, 1 }, [3] = { 0, 0 }, [7] = { 1, 1 }, [-1] = { 2, 0 } }) do
      gives({ corner[1] / 3, corner[2] / 2 }, N.spritesheetUV({ 3, 2 }, N.vec2(0), N.uniform(frame)))
    end
  end)

  it("dither with each of 256 thresholds once, and repeat", function()
    local ranks = over(N.round(N.bayer16(N.screenCoordinate - 16).r * 255), 16, 16)
    assert.same({ 255, 127, 223, 63, 191 }, { ranks[1], ranks[2], ranks[3], ranks[17], ranks[18] })
    table.sort(ranks)
    for i, rank in ipairs(ranks) do
      assert.equal(i - 1, rank)
    end
  end)

  it("convert hues both ways", function()
    gives({ 0.8, 0.6, 0.4 }, N.hsvToRgb({ 1 / 12 - 1, 0.5, 0.8 }))
    gives({ 0.75, 1, 2 }, N.rgbToHsv({ 1, 0, 2 }))
    gives({ 0, 0, 0.5, 0 }, N.vec4(N.rgbToHsv(N.vec3(0.5)), N.length(N.rgbToHsv(N.vec3(0)))))
    local color = N.mx_cell_noise_vec3(N.screenCoordinate)
    assert.is_true(math.max(unpack(over(N.distance(color:rgbToHsv():hsvToRgb(), color), 16, 16))) < 1e-5)
  end)

  it("filter a texture through a B-spline, and blur it through its mipmaps", function()
    local texture = ms.Texture({ width = 4, height = 1, format = "r32f", data = { 0, 6, 0, 0 } })
    local function at(u, strength)
      return N.textureBicubic(N.texture(texture, { u, 0.5 }), strength).r
    end
    gives({ 4, 1, 1.5 }, N.vec3(at(1.5 / 4), at(2.5 / 4), at(1.5 / 4, 1)), 0.05)
  end)
end)

describe("noise", function()
  before_each(stage.reset)

  -- From three.js's formulas, in doubles.
  it("curls and wisps with three.js's values", function()
    for _, case in ipairs({
      { { 0.3, -1.7, 2.45 }, { 0.2680, 1.0783, -4.7125, 0.3516 } },
      { { -5.15, 0.62, -0.9 }, { -1.7052, -0.4640, 2.7712, 0.3859 } },
      { { 7.77, 3.1, 0.05 }, { 3.8992, -1.8580, -1.2452, 0.3235 } },
    }) do
      local point = N.uniform(ms.vec3(unpack(case[1])))
      gives(case[2], N.vec4(N.curlNoise(point), N.triNoise3D(point, 2, 3)), 2e-3)
    end
  end)

  it("of MaterialX hashes cells with lookup3", function()
    local bit = require("bit")
    local words = { 0xdeadbeef + 21 - 3, 0xdeadbeef + 21 + 5, 0xdeadbeef + 21 }
    for round, bits in ipairs({ 14, 11, 25, 16, 4, 14, 24 }) do
      local to, from = (round + 1) % 3 + 1, round % 3 + 1
      words[to] = bit.tobit(bit.bxor(words[to], words[from]) - bit.rol(words[from], bits))
    end
    gives({ words[3] % 2 ^ 32 / 2 ^ 32 }, N.mx_cell_noise_float({ -2.5, 5.5 }))
  end)

  it("of MaterialX is zero on the lattice, and sums its octaves", function()
    local point = N.vec3(0.3, -1.2, 4.6)
    local sum = N.mx_noise_vec3(point) + N.mx_noise_vec3(point * 3) * 0.25
    gives({ 0.5, 0.5 }, N.vec2(N.mx_noise_float({ 2, -3 }, 4, 0.5), N.mx_noise_float({ 2, -3, 1 }, 4, 0.5)))
    gives({ 0, 0, 0, 1 }, N.vec4(N.mx_fractal_noise_vec3(point, 2, 3, 0.25, 2) - sum * 2, N.step(0.1, N.length(sum))))
  end)

  it("of MaterialX measures the way to the nearest points by each metric", function()
    local point = N.vec2(0.6, 0.7)
    gives({ 0.05, 0.65, 0.85 }, N.mx_worley_noise_vec3(point, 0))
    gives({ 0.3, 0.9 }, N.mx_worley_noise_vec2(point, 0, 2))
    gives({ 0.2, 0.8, 0.9 }, N.mx_worley_noise_vec3(point, 0, 3))
    gives({ 0.05 ^ 0.5, 0.3 ^ 0.5 }, N.vec2(N.mx_worley_noise_float_2d(point, 0), N.mx_worley_noise_float(point, 0)))
    gives({ 0 }, N.mx_worley_noise_float_2d(point, 0, 1) - N.mx_cell_noise_float(point))
  end)
end)

describe("a range", function()
  before_each(stage.reset)

  it("gives each instance, component and call its own value between the ends", function()
    local count, random, other = 32, N.range({ 0.25, 0.25 }, 0.75), N.range(0.25, 0.75)
    local place = N.positionGeometry + N.vec3(N.float(N.instanceIndex) + 0.5, 0, 0)
    local material = ms.BasicMaterial({ colorNode = N.vec3(random, other), positionNode = place })
    local mesh = ms.InstancedMesh({ geometry = ms.PlaneGeometry({}), material = material, count = count })
    local camera = ms.OrthographicCamera({ left = 0, right = count, top = 0.5, bottom = -0.5, position = { 0, 0, 1 } })
    local target = ms.RenderTarget({ width = count, height = 1, format = "rgba32f" })
    ms.renderer:render(ms.Scene({ mesh }), camera, target)
    local seen, sum = {}, 0
    for i, value in ipairs(target:read()) do
      if i % 4 ~= 0 then
        assert.is_true(value >= 0.25 and value < 0.75 and not seen[value])
        seen[value], sum = true, sum + value
      end
    end
    assert.near(0.5, sum / count / 3, 0.06)
  end)
end)

describe("billboarding", function()
  before_each(stage.reset)

  --- How many pixels a unit square covers that is seen from this place, 16 to the unit.
  local function area(options, eye, fields)
    local material = ms.BasicMaterial({ vertexNode = N.billboarding(options) })
    local mesh = ms.Mesh({ geometry = ms.PlaneGeometry({}), material = material, scale = fields and fields.scale })
    local camera = ms.OrthographicCamera({ left = -2, right = 2, top = 2, bottom = -2, position = eye })
    camera:lookAt({ 0, 0, 0 })
    local target, sum = ms.RenderTarget({ width = 64, height = 64, format = "r32f" }), 0
    ms.renderer:render(ms.Scene({ mesh }), camera, target)
    for _, value in ipairs(target:read()) do
      sum = sum + value
    end
    return sum
  end

  it("turns to the camera, upright unless told, at the object's scale", function()
    local above = { 2, 2 * math.sqrt(3), 0 }
    assert.same({ 256, 128, 256 }, { area(nil, { 4, 0, 0 }), area({}, above), area({ vertical = true }, above) })
    assert.equal(128, area({ horizontalRotation = true }, above))
    assert.equal(512, area({}, { 0, 0, -4 }, { scale = { 2, 1, 1 } }))
    assert.equal(128, area({ position = { 0, 2, 0 } }, { 4, 0, 0 }))
  end)
end)

describe("an input that is followed", function()
  before_each(stage.reset)

  it("gives another object's place as it moves, and keeps it once that is disposed", function()
    local child = ms.Group({ position = { 1, 0, 0 } })
    local parent = ms.Group({ child, scale = 2 })
    local position, corner = N.objectPosition(child), N.objectWorldMatrix(child) * N.vec4(0, 1, 0, 1)
    gives({ 2, 0, 0 }, position)
    parent.rotation.z, parent.position.z = math.pi / 2, 5
    gives({ 0, 2, 5 }, position)
    child:dispose()
    gives({ -2, 2, 5, 1 }, corner)
  end)

  it("counts frames", function()
    local first = stage.evaluate(N.vec4(N.frameId))[1]
    gives({ first + 1 }, N.frameId)
  end)
end)
