local pictures = require("support.pictures")
local shell = require("support.shell")

local BADGE = [[local ms = require "moonshade"
  ms.renderer.pixelRatio = 2
  local overlay = ms.Overlay{ ms.Mesh{ geometry = ms.PlaneGeometry{ width = 4, height = 4 },
    material = ms.BasicMaterial{ transparent = true, opacity = 0.5 } } }
]]

describe("a script's overlay", function()
  local folder

  before_each(function()
    folder = shell.folder()
  end)

  after_each(function()
    folder:remove()
  end)

  --- The red of the top row of the last of three frames.
  local function topRow(ending, ...)
    folder:write("scene.lua", BADGE .. ending)
    local result = folder:moonshade("render", "scene.lua", "-o", "f%d.png", "--frames", 3, "--size", "8x8", ...)
    assert.equal(0, result.status, result.stderr)
    local bytes, row = pictures.read(folder.path .. "/f2.png").bytes, {}
    for x = 1, 8 do
      row[x] = bytes:byte(x * 4 - 3) > 0 and (bytes:byte(x * 4 - 3) < 200 and "+" or "#") or "."
    end
    return table.concat(row)
  end

  it("is drawn once over its scene, its own drawing or nothing", function()
    assert.equal("++++....", topRow("return { scene = ms.Scene{}, overlay = overlay }"))
    assert.equal("++++....", topRow("return { overlay = overlay }"))
    local camera = "ms.PerspectiveCamera{ viewport = { 0.75, 0, 0.25, 1 } }"
    assert.equal("++++....", topRow("return { scene = ms.Scene{}, overlay = overlay, camera = " .. camera .. " }"))
    local draw = "function() ms.renderer:render(ms.Scene{}, ms.PerspectiveCamera{}) end"
    assert.equal("++++....", topRow("return { overlay = overlay, draw = " .. draw .. " }"))
  end)

  it("follows --pixel-ratio, whatever the script says", function()
    assert.equal("++++++..", topRow("return { overlay = overlay }", "--pixel-ratio", 3))
    local result = folder:moonshade("render", "scene.lua", "-o", "out.png", "--pixel-ratio", "0")
    assert.equal(2, result.status)
    assert.matches("--pixel-ratio must be", result.stderr, 1, true)
  end)

  it("must be an Overlay", function()
    folder:write("scene.lua", BADGE .. "return { scene = ms.Scene{}, overlay = ms.Scene{} }")
    assert.matches("scene.lua:5: the returned overlay", folder:moonshade("check", "scene.lua").stderr, 1, true)
  end)
end)
