local N = require("moonshade.nodes")
local graph = require("support.graph")
local ms = require("moonshade")
local shell = require("support.shell")
local stage = require("support.stage")

local renderer = ms.renderer

local function run(count, body, options)
  local kernel = N.compute(count, body, options)
  renderer:compute(kernel)
  return kernel
end

local function jobNames()
  local names = {}
  for i, job in ipairs(renderer:profile()) do
    names[i] = job.name
  end
  return names
end

describe("a buffer", function()
  before_each(stage.reset)

  it("starts at zero, and shows no padding for any type", function()
    for type, size in pairs({ float = 1, vec3 = 3, ivec2 = 2, uvec3 = 3, mat2 = 4, mat3 = 9, mat4 = 16 }) do
      local from, to, list = N.instancedArray(3, type), N.instancedArray(3, type), {}
      for i = 1, size * 2 do
        list[i] = type == "ivec2" and -i or i
      end
      from:write(list, 1)
      run(3, function(i)
        to:element(i):assign(from:element(i))
      end)
      assert.same(list, to:read(1), type)
      assert.same({ 0, size }, { math.max(unpack(to:read(0, 1))), #to:read(0, 1) })
    end
  end)

  it("keeps every bit of a whole number", function()
    local signed, unsigned = { -2 ^ 31, 2 ^ 31 - 1, -1 }, { 2 ^ 32 - 1, 2 ^ 31, 16777217 }
    assert.same(signed, N.instancedArray(signed, "int"):read())
    assert.same(unsigned, N.instancedArray(unsigned, "uint"):read())
  end)

  it("holds structs, whose members are assigned one by one or together", function()
    local Inner = N.struct({ alive = "bool", age = "int" })
    local Body = N.struct({ at = "vec3", mass = "float", life = Inner })
    local bodies = N.instancedArray(3, Body)
    bodies:write({ { at = { 1, 2, 3 }, mass = 4, life = { alive = true, age = -5 } } })
    run(1, function()
      bodies:element(1):assign(bodies:element(0))
      bodies:element(1).at.y:addAssign(10)
      bodies:element(1).life.age = 7
    end)
    local list = bodies:read()
    assert.same({ 1, 12, 3, 4 }, { list[2].at.x, list[2].at.y, list[2].at.z, list[2].mass })
    assert.same({ { alive = true, age = 7 }, { alive = false, age = 0 } }, { list[2].life, list[3].life })
    stage.raises(function()
      bodies:write({ { mas = 1 } })
    end, "'mas'", "'mass'")
  end)

  it("gives zero outside, and ignores writes there, however far", function()
    local cells, seen = N.instancedArray({ 1, 2, 3, 4, 5, 6 }, "vec3"), N.instancedArray(5, "vec3")
    -- Times three, the last wraps round to a word inside.
    local indices = N.instancedArray({ -1, 2, 2 ^ 31 - 1, -2 ^ 31, 1431655766 }, "int")
    run(5, function(i)
      local far = cells:element(indices:element(i))
      seen:element(i):assign(far + N.atomicAdd(far.x, 1) + 1)
      far:assign(9)
    end)
    assert.same({ 1, 2, 3, 4, 5, 6 }, cells:read())
    assert.same({ 1, 1 }, { math.min(unpack(seen:read())), math.max(unpack(seen:read())) })
    assert.same({ 0, 0, 0, 0 }, stage.evaluate(N.vec4(cells:element(2), cells:element(-1).x)))
  end)

  it("may be empty", function()
    local none = N.instancedArray({}, "float")
    run(0, function(i)
      none:element(i):assign(1)
    end)
    renderer:sort(none)
    renderer:prefixSum(none)
    assert.same({}, none:read())
  end)

  it("refuses what does not fit, and keeps what it had", function()
    local cells = N.instancedArray({ 1, 2, 3, 4 }, "ivec2")
    for words, mistake in pairs({
      ["has 2"] = { 0, 0, 0, 0, 0, 0 },
      ["each ivec2 takes 2"] = { 0, 0, 0 },
      ["[2]"] = { 0, 0.5 },
    }) do
      stage.raises(function()
        cells:write(mistake)
      end, words)
    end
    stage.raises(function()
      cells:read(1, 2)
    end, "read's count")
    stage.raises(function()
      N.instancedArray(2 ^ 31 - 1, "mat4")
    end, "too large", "limit")
    assert.same({ 1, 2, 3, 4 }, cells:read())
  end)

  it("starts from `initial`", function()
    local squares = N.instancedArray(4, "float", {
      initial = function(i)
        return i * i
      end,
    })
    assert.same({ 0, 1, 4, 9 }, squares:read())
  end)

  it("cannot be used once it is disposed", function()
    local cells = N.instancedArray(1, "float", { name = "cells" })
    local kernel = run(1, function()
      cells:element(0):assign(1)
    end)
    local row = stage.row({ ms.BasicMaterial { colorNode = cells:element(0) } })
    row:draw()
    cells:dispose()
    stage.raises(function()
      renderer:compute(kernel)
    end, '"cells" was disposed')
    stage.raises(function()
      renderer:render(row.scene, row.camera)
    end, '"cells" was disposed')
  end)

  it("is freed when nothing holds it", function()
    jit.flush()
    local before = stage.collect().textures
    local function useOne()
      local keys = N.instancedArray({ 3, 1, 2 }, "float")
      renderer:sort(keys)
    end
    useOne()
    jit.flush() -- compiled code keeps the functions that it ran alive
    assert.equal(before, stage.collect().textures)
  end)
end)

describe("a kernel", function()
  before_each(stage.reset)

  it("reads memory on the line that uses it, also within a call and before the kernel", function()
    local cells, seen = N.instancedArray({ 1, 2 }, "float"), N.instancedArray(3, "float")
    local early = cells:element(0) * 1
    local total = N.Fn(function()
      local sum = N.toVar(0)
      N.Loop(2, function(i)
        sum:addAssign(cells:element(i))
      end)
      return sum
    end)
    local earlyTotal = total()
    run(1, function()
      local first = cells:element(0)
      first:assign(10)
      local between = total()
      first:assign(100)
      seen:element(0):assign(early)
      seen:element(1):assign(between + first)
      seen:element(2):assign(earlyTotal)
    end)
    assert.same({ 1, 112, 3 }, seen:read())
  end)

  it("assigns to swizzles, components and columns", function()
    local vectors, matrices = N.instancedArray(1, "vec4"), N.instancedArray(1, "mat2")
    run(1, function(i)
      vectors:element(0).wx = N.vec2(1, 2)
      vectors:element(0):element(i + 2):assign(3)
      matrices:element(0):element(i + 1).y = 4
    end)
    assert.same({ { 2, 0, 3, 1 }, { 0, 0, 0, 4 } }, { vectors:read(), matrices:read() })
  end)

  it("runs just as often as its count says, in any number of dimensions", function()
    local runs = N.instancedArray(200, "uint")
    local function total()
      local sum = 0
      for _, each in ipairs(runs:read()) do
        sum = sum + each
      end
      return sum
    end
    local kernel = run({ 3, 5, 7 }, function(at)
      runs:element(N.instanceIndex):addAssign(N.uint(N.instanceIndex:equal(at.x + at.y * 3 + at.z * 15)))
    end)
    assert.equal(105, total())
    kernel.count = { 3, 5, 1 }
    assert.equal(
      0,
      stage.growth("builds", function()
        renderer:compute({ kernel, kernel })
      end)
    )
    assert.equal(135, total())
  end)

  it("has more workgroups than a driver takes at once", function()
    local last = N.instancedArray(2, "uint")
    run(70000, function(i)
      N.atomicMax(last:element(0), N.workgroupId.x)
      N.atomicAdd(last:element(1), N.uint(i:equal(N.globalId.x)))
    end, { workgroupSize = 1 })
    assert.same({ 69999, 70000 }, last:read())
  end)

  it("can be made from a call, and sees each uniform as it is when it runs", function()
    local cells, gain = N.instancedArray(2, "float"), N.uniform(0)
    local kernel = N.Fn(function()
      cells:element(N.instanceIndex):assign(cells:element(N.instanceIndex) * 10 + gain)
    end)():compute(2)
    for digit = 1, 4 do
      gain.value = digit
      renderer:compute(kernel)
    end
    assert.same({ 1234, 1234 }, cells:read())
  end)

  it("follows contexts, and builds again when one changes", function()
    local cells = N.instancedArray({ 0, 0, 5 }, "float")
    local source = N.instancedArray({ 100 }, "float")
    local scaled = N.Fn(function()
      return (source:element(0) * N.fromContext("gain", 1)):toVar()
    end)
    local kernel = run(1, function()
      cells:element(0):assign(N.fromContext("gain", 1))
      cells:element(1):assign(N.context(scaled(), { gain = 7 }))
    end)
    renderer.contextNode.value.gain = 2
    renderer:compute(kernel)
    assert.same({ 2, 700 }, cells:read(0, 2))
    kernel.contextNode = N.context({ gain = 3 })
    renderer:compute(kernel)
    assert.same({ 3 }, cells:read(0, 1))
  end)

  it("shares its program with one for buffers of another length", function()
    local function fill(count)
      local cells = N.instancedArray(count, "vec2")
      run(count, function(i)
        cells:element(i):assign(N.vec2(i, 0.125))
      end)
    end
    fill(10)
    assert.equal(
      0,
      stage.growth("builds", function()
        fill(1000)
      end)
    )
  end)

  it("samples textures and stages, and knows a camera", function()
    local seen = N.instancedArray(3, "vec3")
    local drawn = N.rtt(N.vec4(N.uv().x, 2, 3, 1), { width = 2, height = 1, filter = "nearest" })
    run(1, function()
      seen:element(0):assign(N.texture(stage.solid(255, 0, 255), N.vec2(0.5)).rgb)
      seen:element(1):assign(drawn:sample(N.vec2(0.9, 0.5)).rgb)
      seen:element(2):assign(N.cameraPosition)
    end, { camera = stage.camera() })
    assert.same({ 1, 0, 1, 0.75, 2, 3, 0, 0, 10 }, seen:read())
  end)

  it("is a job in the profile, before the render that reads what it wrote", function()
    local cells = N.instancedArray(6, "float", { name = "cells" })
    local row = stage.row({ ms.BasicMaterial { colorNode = cells:element(0) } })
    row:draw()
    local kernel = run({ 3, 2 }, function()
      cells:element(0):assign(1)
    end, { name = "fill" })
    assert.equal("fill", table.remove(jobNames()))
    row:draw()
    local profile = renderer:profile()
    local job = profile[1]
    assert.same({ "fill", "compute", 3, 2, { "cells" } }, { job.name, job.kind, job.width, job.height, job.reads })
    assert.same({ "cells" }, profile[2].reads)
    renderer:compute(kernel)
    row:draw()
    assert.equal(#profile, #jobNames())
  end)

  it("names the line of a mistake", function()
    local cells = N.instancedArray(4, "float")
    stage.raises(function()
      cells:element(0):assign(1)
    end, "only in a kernel")
    stage.raises(function()
      renderer:compute(N.compute(1, function()
        cells:element(0):assign(N.viewportSharedTexture(N.vec2(0.5)).r)
      end))
    end, "a kernel")
    stage.raises(function()
      stage.evaluate(N.Fn(function()
        cells:element(0):assign(1)
        return 1
      end)())
    end, "only in a kernel")
    stage.raises(function()
      renderer:compute(N.compute(4, function(i)
        cells:element(i):assign(N.positionWorld.x)
      end, { name = "lost" }))
    end, "no object", '"lost"')
    stage.raises(function()
      N.compute(4, function() end, { workgroupSize = 2048 })
    end, "workgroupSize", "1024")
    stage.raises(function()
      renderer:compute(N.compute(1, function()
        for _ = 1, 17 do
          N.instancedArray(1, "float"):element(0):assign(1)
        end
      end))
    end, "buffers on this driver")
  end)

  it("is valid GLSL, and is built by `check` and printed by `glsl` though it never ran", function()
    local folder = shell.folder()
    finally(function()
      folder:remove()
    end)
    local script = [[local N = require "moonshade.nodes"
      local cells = N.instancedArray(4, "int")
      N.compute(4, function(i) N.atomicMin(cells:element(i), %s) end, { name = "unused" })
      return { output = N.vec4(cells:element(0)) }]]
    folder:write("good.lua", script:format("-1"))
    folder:write("bad.lua", script:format("N.int(N.uv().x)"))
    assert.matches('the kernel "unused": compute shader', folder:moonshade("glsl", "good.lua").stdout, 1, true)
    assert.matches("bad.lua:3: ", folder:moonshade("check", "bad.lua").stderr, 1, true)
    local cells, canvas = N.instancedArray(4, "vec3"), ms.StorageTexture { width = 1, height = 1, depth = 1 }
    graph.validatePrograms(renderer:compile(N.compute(4, function(i)
      local shared = N.workgroupArray("float", 4):element(i)
      N.atomicMax(shared, N.atomicAdd(cells:element(i).y, 1))
      N.workgroupBarrier()
      N.textureStore(canvas, N.uvec3(i), shared)
    end)))
  end)
end)

describe("atomics", function()
  it("lose nothing, for unsigned, signed and floating numbers", function()
    for type, start in pairs({ uint = 0, int = -500, float = -500 }) do
      local cells = N.instancedArray({ 0, 600, 100, 0 }, type):toAtomic()
      run(1000, function(i)
        local own = N[type](i) + start
        N.atomicAdd(cells:element(0), 2)
        N.atomicSub(cells:element(0), 1)
        N.atomicMin(cells:element(1), own)
        N.atomicMax(cells:element(2), own)
        N.atomicStore(cells:element(3), 4)
      end)
      assert.same({ 1000, start, start + 999, 4 }, cells:read(), type)
    end
  end)

  it("give each invocation a different earlier value", function()
    local counter, taken, bits = N.instancedArray(1, "uint"), N.instancedArray(100, "uint"), N.instancedArray(2, "uint")
    bits:write({ 0, 255 })
    run(100, function(i)
      taken:element(N.atomicAdd(counter:element(0), 1)):assign(1)
      N.atomicOr(bits:element(0), N.uint(1):shiftLeft(i % 4))
      N.atomicAnd(bits:element(1), N.atomicLoad(bits:element(1)):bitAnd(6))
    end)
    assert.equal(1, math.min(unpack(taken:read())))
    assert.same({ 15, 6 }, bits:read())
  end)
end)

describe("a workgroup", function()
  it("adds up its elements, though the count ends within it", function()
    local sums = N.instancedArray(2, "float")
    run(100, function(i)
      local shared, own = N.workgroupArray("float", 64), N.localId.x
      shared:element(own):assign(i + 1)
      N.Loop(6, function(level)
        local half = N.uint(32):shiftRight(level)
        N.workgroupBarrier()
        N.If(own:lessThan(half), function()
          shared:element(own):addAssign(shared:element(own + half))
        end)
      end)
      N.If(own:equal(0), function()
        sums:element(N.workgroupId.x):assign(shared:element(0))
      end)
    end)
    assert.same({ 2080, 5050 - 2080 }, sums:read())
  end)

  it("finds its arrays at zero", function()
    local most = N.instancedArray(1, "uint")
    run(640, function()
      local shared = N.workgroupArray("uint", 1000)
      N.atomicMax(most:element(0), N.atomicAdd(shared:element(999), 1))
    end)
    assert.same({ 63 }, most:read())
  end)

  it("cannot wait at a barrier that only some reach", function()
    local mistakes = {
      function(i)
        N.If(i:lessThan(3), N.workgroupBarrier)
      end,
      function(i)
        N.Loop(i, function()
          N.workgroupBarrier()
        end)
      end,
      function(i)
        N.If(i:equal(3), N.Return)
        N.workgroupBarrier()
      end,
      function(i)
        local goes = N.toVar(true)
        N.Loop(4, function()
          N.If(goes, N.workgroupBarrier)
          N.If(i:equal(3), function()
            goes:assign(false)
          end)
        end)
      end,
    }
    for _, body in ipairs(mistakes) do
      local _, problem = pcall(run, 64, body)
      local line, info = tonumber(problem:match("^.-:(%d+): all of a workgroup")), debug.getinfo(body, "S")
      assert(line and line > info.linedefined and line < info.lastlinedefined, problem)
    end
    run(64, function(i)
      N.Loop(i, function()
        N.If(i:equal(1), N.Break)
      end)
      N.If(N.workgroupId.x:lessThan(N.uniform(1)), N.workgroupBarrier)
    end)
  end)

  it("cannot have more memory than the driver gives it", function()
    stage.raises(function()
      N.workgroupArray("mat4", 100000)
    end, "on this driver")
  end)
end)
