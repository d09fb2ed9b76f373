local shell = require("support.shell")

describe(":profile", function()
  it("lists the jobs of all the frame's renders, with each step of feedback and shared memory counted once", function()
    local folder = shell.folder()
    finally(function()
      folder:remove()
    end)
    folder:writeAll({
      input = ":profile\n",
      ["a.lua"] = [[
        local ms, N = require "moonshade", require "moonshade.nodes"
        local side, target = N.vec4(1), ms.RenderTarget { name = "side", width = 32, height = 32, format = "rgba8" }
        local grown = N.rtt(function(previous) return previous + 1 end, { name = "grown", steps = 3 })
        local function stage(name, node) return N.rtt(node * 2, { name = name }) end
        local output = stage("c", stage("b", stage("a", grown)))
        return { output = output, update = function() ms.renderer:render(side, target) end }]],
    })
    local result = folder:run({ "sh", "-c", '"$0" repl a.lua --size 16x16 < input', shell.launcher })
    assert.equal("", result.stderr)
    local rows = result.stdout:gsub("%d+%.%d%d", "T"):gsub(" +", " ")
    assert.matches("\n%S+ node 32x32 1 T T 4 KiB\ngrown x3 node 16x16 3 T T 2 KiB", rows)
    assert.matches("\nb node 16x16 1 T T 2 KiB a\n", rows)
    assert.matches("\ntotal 8 T T 11 KiB\n$", rows)
  end)

  it("lists the kernels that `update` runs", function()
    local folder = shell.folder()
    finally(function()
      folder:remove()
    end)
    folder:writeAll({
      input = ":step 3\n:play\n\n:profile\n",
      ["a.lua"] = [[
        local ms, N = require "moonshade", require "moonshade.nodes"
        local numbers = N.instancedArray(8, "float")
        local count = N.compute(8, function(i) numbers:element(i):addAssign(1) end)
        return { output = N.vec4(1), update = function() ms.renderer:compute({ count, count }) end }]],
    })
    local result = folder:run({ "sh", "-c", '"$0" repl a.lua --size 16x16 < input', shell.launcher })
    assert.equal("", result.stderr)
    assert.matches("\nkernel x2 +compute +8x1 ", result.stdout)
  end)
end)
