local shell = require("support.shell")

local SCENE = [[
local ms, N = require "moonshade", require "moonshade.nodes"
local edge = 0.75 - N.uv().x
local root = N.sqrt(edge)
local material = ms.BasicMaterial { colorNode = N.vec3(root, 0, 0) }
local wall = ms.Mesh { name = "wall", geometry = ms.PlaneGeometry { width = 2 }, material = material }
local camera = ms.OrthographicCamera { left = -1, right = 1, top = 1, bottom = -1, position = { 0, 0, 5 } }
return { scene = ms.Scene { wall, background = "#0000ff" }, camera = camera }
]]

describe("the debugger in the REPL", function()
  local function run(...)
    local folder = shell.folder()
    finally(function()
      folder:remove()
    end)
    folder:writeAll({ ["scene.lua"] = SCENE, input = table.concat({ ... }, "\n") })
    return folder:run({ "sh", "-c", 'exec "$0" repl scene.lua --size 16x16 <input', shell.launcher })
  end

  it("prints a pixel's lines, and the line that makes a NaN", function()
    local result = run(":trace 0 8", ":trace 0 0", ":nan")
    assert.equal("", result.stderr)
    assert.matches("wall.-scene.lua:2 +edge = float 0.71875\n +scene.lua:3 +root = float 0.8477", result.stdout)
    assert.matches("only the background.-scene.lua:3: makes a NaN or an infinity on [^\n]*wall", result.stdout)
  end)

  it("shows a node on a mesh in its scene, until show()", function()
    local pixels = { ":step", "ms.renderer:readPixel(0, 8)", "ms.renderer:readPixel(0, 0)" }
    local result = run("show(N.normalView.zzx, wall)", table.concat(pixels, "\n"), "show()", unpack(pixels))
    assert.matches("^255\t255\t0\t255\n0\t0\t255\t255\n237\t0\t0\t255\n", result.stdout)
  end)

  it("refuses a misspelt name in show, and a :trace with no pixel", function()
    local result = run("show(rooot)", "show(root, wal)", ":trace 3")
    assert.matches("what is shown is nil.-a geometry or a mesh.-:trace takes a pixel", result.stderr)
  end)
end)
