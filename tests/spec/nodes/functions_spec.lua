local N = require("moonshade.nodes")
local bit = require("bit")
local graph = require("support.graph")
local ms = require("moonshade")
local stage = require("support.stage")

local function sign(x)
  return x > 0 and 1 or x < 0 and -1 or 0
end

local function trunc(x)
  return x - math.fmod(x, 1)
end

local function clamp(x, low, high)
  return math.min(math.max(x, low or 0), high or 1)
end

local function smoothstep(low, high, x)
  local t = clamp((x - low) / (high - low))
  return t * t * (3 - 2 * t)
end

--- Each row is a function's name, its arguments and its result. Arguments are given once as constants, which the
--- compiler folds, and once as uniforms, which it cannot.
local function check(rows, scalar)
  local cases = {}
  for _, row in ipairs(rows) do
    local constants, uniforms = {}, {}
    for i, argument in ipairs(row[2]) do
      constants[i] = type(argument) == "number" and N[scalar or "float"](argument) or argument
      uniforms[i] = N.uniform(constants[i])
    end
    table.insert(cases, { (N[row[1]](unpack(constants))), row[3], name = row[1] .. " of constants" })
    table.insert(cases, { (N[row[1]](unpack(uniforms))), row[3], name = row[1] .. " of uniforms" })
  end
  graph.expect(cases)
end

describe("node functions", function()
  before_each(stage.reset)

  it("agree with Lua's math", function()
    local rows = {}
    for name in ("sin cos tan asin acos atan sinh cosh tanh exp abs floor ceil"):gmatch("%S+") do
      rows[#rows + 1] = { name, { { 0.3, -0.7 } }, { math[name](0.3), math[name](-0.7) } }
    end
    check(rows)
    check({
      { "radians", { 30 }, math.rad(30) },
      { "degrees", { 2 }, math.deg(2) },
      { "atan", { -1, -2 }, math.atan2(-1, -2) },
      { "asinh", { math.sinh(0.4) }, 0.4 },
      { "acosh", { math.cosh(0.9) }, 0.9 },
      { "atanh", { math.tanh(0.4) }, 0.4 },
      { "log", { 5 }, math.log(5) },
      { "log2", { 5 }, math.log(5) / math.log(2) },
      { "exp2", { 2.5 }, 2 ^ 2.5 },
      { "sqrt", { 5 }, math.sqrt(5) },
      { "inversesqrt", { 5 }, 5 ^ -0.5 },
      { "cbrt", { { -8, 27 } }, { -2, 3 } },
      { "pow", { 1.5, 2.5 }, 1.5 ^ 2.5 },
      { "pow2", { -3 }, 9 },
      { "pow3", { -3 }, -27 },
      { "pow4", { -3 }, 81 },
      { "reciprocal", { 8 }, 1 / 8 },
      { "fma", { 2, 3, 4 }, 2 * 3 + 4 },
    })
  end)

  it("round, limit and blend", function()
    check({
      { "sign", { { -2, 0, 3 } }, { sign(-2), sign(0), sign(3) } },
      { "trunc", { { -2.7, 2.7 } }, { trunc(-2.7), trunc(2.7) } },
      { "round", { { -2.7, 2.4 } }, { -3, 2 } },
      { "roundEven", { { 2.5, 3.5, -0.5 } }, { 2, 4, 0 } },
      { "fract", { { -2.25, 2.25 } }, { -2.25 % 1, 2.25 % 1 } },
      { "min", { { 1, 5 }, 3, 2 }, { 1, 2 } },
      { "max", { 3, { 1, 5 } }, { 3, 5 } },
      { "clamp", { { -1, 0.5, 9 } }, { clamp(-1), clamp(0.5), clamp(9) } },
      { "clamp", { 7, { 1, 8 }, { 2, 9 } }, { 2, 8 } },
      { "saturate", { { -1, 9 } }, { 0, 1 } },
      { "mix", { 2, { 4, 10 }, 0.25 }, { 2.5, 4 } },
      { "step", { 2, { 1, 2, 3 } }, { 0, 1, 1 } },
      { "smoothstep", { 1, 3, { 0, 1.5, 4 } }, { 0, smoothstep(1, 3, 1.5), 1 } },
      { "smoothstep", { 3, 1, 1.5 }, smoothstep(3, 1, 1.5) },
      { "oneMinus", { 0.3 }, 0.7 },
      { "difference", { 2, 5 }, 3 },
      { "remap", { 6, 2, 4, 10, 20 }, 30 },
      { "remapClamp", { 6, 2, 4, 10, 20 }, 20 },
      { "posterize", { 0.7, 4 }, 0.5 },
      { "isnan", { { 0 / 0, 1 } }, { true, false } },
      { "isinf", { { -math.huge, 1 } }, { true, false } },
    })
  end)

  it("do geometry", function()
    local c, s = math.cos(0.5), math.sin(0.5)
    check({
      { "length", { { 3, 4 } }, 5 },
      { "lengthSq", { { 3, 4 } }, 25 },
      { "distance", { { 1, 1 }, { 4, 5 } }, 5 },
      { "dot", { { 1, 2, 3 }, { 4, 5, 6 } }, 32 },
      { "cross", { { 1, 2, 3 }, { 4, 5, 6 } }, { -3, 6, -3 } },
      { "normalize", { { 3, -4 } }, { 0.6, -0.8 } },
      { "faceforward", { { 0, 1 }, { 0, 1 }, { 0, 1 } }, { 0, -1 } },
      { "reflect", { { 1, -1 }, { 0, 1 } }, { 1, 1 } },
      { "refract", { { 0.6, -0.8 }, { 0, 1 }, 0.5 }, { 0.3, -math.sqrt(1 - 0.09) } },
      { "rotate", { { 1, 0 }, 0.5 }, { c, s } },
      { "rotate", { { 1, 0, 0 }, { math.pi / 2, 0, 0.5 } }, { c, 0, s } },
      { "rotateUV", { { 1.5, 0.5 }, 0.5 }, { 0.5 + c, 0.5 + s } },
      { "equirectUV", { { 0, 0, 1 } }, { 0.75, 0.5 } },
      { "transformDirection", { { 1, 0, 0 }, N.mat4(0, 0, 0, 7, 2, 0, 0, 7, 0, 0, 0, 7, 0, 0, 0, 1) }, { 0, 1, 0 } },
    })
  end)

  it("work on matrices", function()
    for _, make in ipairs({ N.mat2, N.uniform }) do
      local m = make(N.mat2(1, 2, 3, 4))
      graph.expect({
        { m:element(0), { 1, 3 } },
        { m * N.vec2(1, 10), { 21, 43 } },
        { N.vec2(1, 10) * m, { 31, 42 } },
        { (m * m):element(1), { 10, 22 } },
        { (m * 2 - m + m):element(1), { 4, 8 } },
        { m:transpose():element(0), { 1, 2 } },
        { m:inverse():element(0), { -2, 1.5 } },
        { m:determinant(), -2 },
        { m:matrixCompMult(m):element(1), { 4, 16 } },
        { N.outerProduct(m:element(0), N.vec2(2, 5)):element(1), { 5, 15 } },
        { N.mat3(m):element(2), { 0, 0, 1 } },
        { N.mat4(N.int(m:determinant())) * N.vec3(1, 2, 3), { -2, -4, -6, -2 } },
      })
    end
  end)

  it("make waves and patterns, and change colours", function()
    check({
      { "oscSine", { { 0, 0.25, 0.5 } }, { 0, 0.5, 1 } },
      { "oscTriangle", { { 0, 0.125, 1.75 } }, { 0, 0.25, 0.5 } },
      { "oscSawtooth", { 1.25 }, 0.25 },
      { "oscSquare", { { 0.25, 0.75 } }, { 0, 1 } },
      { "checker", { { 0.75, 0.25 } }, 1 },
      { "checker", { { -0.25, -0.25 } }, 0 },
      { "luminance", { { 1, 0.5, 0 } }, 0.2126 + 0.7152 / 2 },
      { "hue", { { 1, 0, 0 }, math.pi * 2 / 3 }, { 0, 1, 0 } },
      { "saturation", { { 0, 1, 0 }, 0 }, { 0.7152, 0.7152, 0.7152 } },
      { "linearToSRGB", { { 0.5, 0.001, 1, 0.25 } }, { 1.055 * 0.5 ^ (1 / 2.4) - 0.055, 0.01292, 1, 0.25 } },
      { "sRGBToLinear", { 0.5 }, (0.555 / 1.055) ^ 2.4 },
      { "blendScreen", { 0.5, 0.5 }, 0.75 },
      { "blendOverlay", { { 0.25, 0.75, 0 }, 0.25 }, { 0.125, 0.625, 0 } },
      { "blendDodge", { 0.25, 0.5 }, 0.5 },
      { "blendBurn", { 0.75, 0.5 }, 0.5 },
    })
    graph.expect({ { N.vec4(1, 3, 0, 0.5):toneMapping("reinhard", 2), { 2 / 3, 6 / 7, 0, 0.5 } } })
  end)

  it("work on bits", function()
    check({
      { "bitAnd", { 12, 10 }, bit.band(12, 10) },
      { "bitOr", { 12, 10 }, bit.bor(12, 10) },
      { "bitXor", { 12, -10 }, bit.bxor(12, -10) },
      { "bitNot", { 12 }, bit.bnot(12) },
      { "shiftLeft", { 3, 4 }, bit.lshift(3, 4) },
      { "shiftRight", { -64, 4 }, bit.arshift(-64, 4) },
      { "bitCount", { 0xf3 }, 6 },
      { "findLSB", { 0x28 }, 3 },
      { "findMSB", { 0x28 }, 5 },
      { "bitfieldReverse", { 0x30000000 }, 12 },
      { "bitfieldExtract", { 0x530, 4, 8 }, 0x53 },
      { "bitfieldInsert", { 0xfff, 2, 4, 4 }, 0xf2f },
      { "intBitsToFloat", { 0x40400000 }, 3 },
      { "uintBitsToFloat", { 0x40400000 }, 3 },
    }, "int")
    local v = N.uniform({ 0, 1, 0.2, 1 })
    graph.expect({
      { N.floatBitsToInt(v.y):equal(0x3f800000), true },
      { N.floatBitsToUint(-v.y):equal(0xbf800000), true },
      { N.packUnorm4x8(v):equal(0xff33ff00), true },
      { v:packUnorm4x8():unpackUnorm4x8(), { 0, 1, 0.2, 1 } },
      { (-v):packSnorm4x8():unpackSnorm4x8(), { 0, -1, -25 / 127, -1 } },
      { v.yz:packUnorm2x16():unpackUnorm2x16(), { 1, 0.2 } },
      { (-v.yz):packSnorm2x16():unpackSnorm2x16(), { -1, -0.2 } },
      { (v.yz * 5):packHalf2x16():unpackHalf2x16(), { 5, 1 } },
    })
  end)

  it("return both results where GLSL has an out parameter", function()
    local x, most = N.uniform(-6.5), N.uniform(0xffffffff, "uint")
    local high, low = N.umulExtended(most, 4)
    graph.expect({
      { N.vec2(N.modf(x)), { -0.5, -6 } },
      { N.vec2(N.frexp(x)), { math.frexp(-6.5) } },
      { N.vec4(N.frexp(N.vec2(x, 1))), { -6.5 / 8, 0.5, 3, 1 } },
      { N.ldexp(N.vec2(x, 1), 3), { -52, 8 } },
      { N.vec2(N.uaddCarry(most, 3)), { 2, 1 } },
      { N.ivec2(N.usubBorrow(2, most)), { 3, 1 } },
      { N.ivec2(high, low), { 3, -4 } },
      { N.vec2(N.imulExtended(N.int(x), 2)), { -1, -12 } },
    })
  end)

  it("take derivatives towards the right and the top", function()
    local height = N.screenCoordinate.x * 3 + N.screenCoordinate.y * 2
    local cases = {}
    for _, kind in ipairs({ "", "Fine", "Coarse" }) do
      local all = N.vec3(N["dFdx" .. kind](height), N["dFdy" .. kind](height), N["fwidth" .. kind](height))
      cases[#cases + 1] = { all, { 3, -2, 5 } }
    end
    graph.expect(cases)
  end)

  it("are methods of their first argument, and a few of their last", function()
    local t = N.uniform(0.25)
    graph.expect({
      { t:max(1), 1 },
      { t:mix(2, 6), 3 },
      { t:step(0.5), 0 },
      { t:smoothstep(0, 0.5), 0.5 },
      { t:add(1, 2):toInt():toIVec2():toVec3(), { 3, 3, 0 } },
    })
  end)
end)

describe("node operators", function()
  before_each(stage.reset)

  it("compute as Lua does, with a number on either side", function()
    local function all(a, b)
      return { a + b, a - b, a * b, a / b, a % b, -a, a ^ 3, a ^ -2, a ^ 0, b ^ a, a % -b }
    end
    local cases, expected = {}, all(-1.75, 1.5)
    for _, pair in ipairs({ { N.uniform(-1.75), 1.5 }, { -1.75, N.uniform(1.5) }, { N.float(-1.75), N.float(1.5) } }) do
      for i, node in ipairs(all(unpack(pair))) do
        cases[#cases + 1] = { node, expected[i] }
      end
    end
    graph.expect(cases)
  end)

  it("keep a float's remainder in its range, however a driver's division rounds", function()
    local x, y = N.uniform({ 0, 0, 0 }), N.uniform(0)
    local target = ms.RenderTarget { width = 1, height = 1, format = "rgba32f" }
    for _, slip in ipairs({ "1.0", "0.9999998", "1.0000002" }) do
      local material = ms.BasicMaterial { outputNode = N.vec4(x % y, 1) }
      function material.onBeforeCompile(shader)
        local sloppy = ("\n#define mod(x, y) ((x) - (y) * floor((x) * (%s / (y))))\n"):format(slip)
        shader.fragment = shader.fragment:gsub("\n", sloppy, 1)
      end
      local row = stage.row({ material })
      local function remainders(dividends, divisor)
        x.value, y.value = dividends, divisor
        ms.renderer:render(row.scene, row.camera, target)
        return target:read()
      end
      for _, divisor in ipairs({ 41, -47, 0.75, 3 }) do
        stage.near({ 0, 0, 0 }, remainders({ divisor, -3 * divisor, 1000 * divisor }, divisor), 0)
        stage.near({ 100 % divisor, -100 % divisor, 0 }, remainders({ 100, -100, 0 }, divisor), 0)
        local edges = remainders({ -1e-9, 1e-9, 3e30 }, divisor)
        for i = 1, 3 do
          assert(edges[i] / divisor >= 0 and edges[i] / divisor < 1, edges[i])
        end
      end
    end
    local folded = stage.evaluate(N.vec4(N.float(41) % 41, N.float(-1e-9) % 1, N.float(-7) % 3, N.float(7) % -3))
    stage.near({ 0, 0, 2, -2 }, folded, 0)
    stage.near({ 2 ^ -30, 0, 0 }, stage.evaluate(N.vec4(N.uniform({ 2 ^ -30, 41, 82 }) % 41, 1)), 0)
  end)

  it("compare and combine, by component too", function()
    local yes, no, both = N.bool(true), N.bool(false), N.uniform({ 1, 0 }):greaterThan(0.5)
    check({
      { "lessThan", { { 1, 2, 3 }, 2 }, { true, false, false } },
      { "lessThanEqual", { { 1, 2, 3 }, 2 }, { true, true, false } },
      { "greaterThan", { 2, { 1, 2, 3 } }, { true, false, false } },
      { "greaterThanEqual", { 2, 2 }, true },
      { "equal", { { 1, 2 }, 2 }, { false, true } },
      { "notEqual", { 1, 2 }, true },
      { "And", { yes, yes, no }, false },
      { "Or", { no, yes }, true },
      { "Xor", { yes, yes }, false },
      { "Not", { no }, true },
      { "select", { no, 1, { 2, 3 } }, { 2, 3 } },
    })
    graph.expect({
      { N.vec2(both:any(), both:all()), { true, false } },
      { both:Not(), { false, true } },
      { both:And(true), { true, false } },
      { both:Or(both.yx), { true, true } },
      { both:select(5, N.vec2(7, 8)), { 5, 8 } },
    })
  end)

  it("divide integers towards zero, and leave the matching remainder", function()
    check({
      { "div", { -7, 2 }, -3 },
      { "mod", { -7, 2 }, math.fmod(-7, 2) },
      { "mod", { 7, -2 }, math.fmod(7, -2) },
      { "mod", { N.ivec2(7, 8), 3 }, { 1, 2 } },
      { "mod", { 7, N.ivec2(2, 4) }, { 1, 3 } },
      { "mod", { N.uint(0xffffffff), N.uint(7) }, 0xffffffff % 7 },
    }, "int")
  end)

  it("give a whole number the other operand's type, and otherwise widen", function()
    local i, u = N.uniform(7, "int"), N.uniform(7, "uint")
    local types = {}
    for k, node in ipairs({ i / 2, 2 * u, i * 0.5, i * 3e9, i + u, N.time + i, N.bool(true) + 1, i:shiftLeft(u) }) do
      types[k] = node.type
    end
    assert.same({ "int", "uint", "float", "float", "uint", "float", "float", "int" }, types)
    graph.expect({
      { i / 2, 3 },
      { 0.5 * i, 3.5 },
      { u + -1, 6 },
      { (u * 4000000000):equal(7 * 4000000000 % 2 ^ 32), true },
      { (i + 16777217):equal(16777224), true },
      { i:bitAnd(0xfffffffe), 6 },
      { N.shiftLeft(1, N.uvec2(u, 1)), { 128, 2 } },
      { N.min(i, 2.5), 2.5 },
      { N.select(i:equal(7), i, 2) / 2, 3 },
    })
  end)

  it("keep numbers that GLSL has no way to write", function()
    local one = N.uniform(1)
    graph.expect({
      { N.vec3(math.huge, -math.huge, 1e300) * one, { math.huge, -math.huge, math.huge } },
      { N.isnan(N.vec2(0 / 0, 1)), { true, false } },
      { N.float(1) / 0, math.huge },
      { one * 3e38 / 1e38, 3 },
      { one + 1e-60, 1 },
      { one - -2, 3 },
      { N.int(-2 ^ 31) * N.int(one), -2 ^ 31 },
      { N.uint(2 ^ 32 - 1) * N.uint(one), 2 ^ 32 },
    })
    graph.validate(N.vec4(N.int(1) / N.int(0), N.int(0 / 0), N.uint(1e30), N.int(1):shiftLeft(N.int(40))))
  end)
end)

describe("sines and cosines on the GPU", function()
  it("are exact to a few last bits, for small and large angles and every size of vector", function()
    local target = ms.RenderTarget { width = 512, height = 1, format = "rgba32f" }
    local angle = (N.floor(N.screenCoordinate.x) - 256) ^ 3 / 4096
    ms.renderer:render(
      N.vec4(N.sin(angle), N.cos(N.vec2(angle)).y, N.sin(N.vec3(angle)).z, N.cos(N.vec4(angle)).w),
      target
    )
    local found = target:read()
    -- Hardware promises less than the series that llvmpipe is given.
    local tolerance = ms.renderer.driver:find("llvmpipe") and 4e-7 or 1e-3
    for x = 0, 511 do
      local exact = (x - 256) ^ 3 / 4096
      for i, wave in ipairs({ math.sin, math.cos, math.sin, math.cos }) do
        assert.is_near(wave(exact), found[x * 4 + i], tolerance)
      end
    end
    assert.same({ 0, 1 }, { found[256 * 4 + 1], found[256 * 4 + 2] })
  end)
end)
