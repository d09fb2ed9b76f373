local pictures = require("support.pictures")
local shell = require("support.shell")

local GAME = [[
  local ms, N = require "moonshade", require "moonshade.nodes"
  print(require("cjson").encode(ms.args), package.searchpath("argparse", package.path))
  return { output = N.vec4(N.color(ms.read "data/color.txt"), 1), overlay = ms.Overlay { ms.Text { text = "Hi" } } }]]

describe("moonshade bundle", function()
  local folder

  local function bundle(...)
    local result = folder:moonshade("bundle", ...)
    return result.status, result.stderr
  end

  before_each(function()
    folder = shell.folder()
    folder:writeAll({ ["game/main.lua"] = GAME, ["game/data/color.txt"] = "#00ff00", ["game/.env"] = "secret" })
  end)

  after_each(function()
    folder:remove()
  end)

  it("writes a program that runs elsewhere on its own libraries and fonts, with their licences", function()
    assert.same({ 0, "" }, { bundle("game", "-o", "comet/") })
    folder:run({ "sh", "-c", "rm -r game && mv comet 'a: b'" })
    local words =
      { "LD_DEBUG=libs", "FC_DEBUG=1024", "a: b/comet", "render", "-o", "a.png", "--size", "8x8", "--", "x" }
    local result = folder:run(words)
    assert.equal(0, result.status)
    assert.equal(folder:run({ "pwd", "-P" }).stdout:sub(1, -2), result.stdout:match('%["x"%]\t(.-)/a: b/bundled'))
    assert.matches("a: b/bundled/fonts/fonts.conf", result.stdout, 1, true)
    assert.is_table(pictures.read(folder.path .. "/a.png"))
    for _, library in ipairs({ "libluajit", "libSDL2", "libharfbuzz", "cjson" }) do
      assert.matches("/bundled/", result.stderr:match("calling init: ([^\n]*)" .. library))
    end
    assert.matches("zlib", folder:read("a: b/licences/libsdl2-2.0-0.txt"))
    assert.matches("Bitstream", folder:read("a: b/licences/fonts-dejavu-core.txt"))
    assert.is_nil(folder:read("a: b/bundled/scene/.env"))
  end)

  it("replaces only what it wrote, and does not take itself in", function()
    assert.equal(0, (bundle("game", "-o", "game/out")))
    folder:write("game/out/saved.txt", "level 9")
    folder:run({ "mv", "game/main.lua", "game/scene.lua" })
    assert.equal(0, (bundle("game", "-o", "game/out")))
    assert.equal("level 9", folder:read("game/out/saved.txt"))
    assert.equal("data\nscene.lua\n", folder:run({ "ls", "game/out/bundled/scene" }).stdout)
  end)

  it("refuses a folder that it did not make", function()
    local status, problem = bundle("game", "-o", "game/data")
    assert.same({ 1, "color.txt\n" }, { status, folder:run({ "ls", "-A", "game/data" }).stdout })
    assert.matches("game/data is there already, and is not a bundle", problem)
  end)

  it("refuses a scene that is broken, or that reads what it would lack", function()
    folder:writeAll({ ["game/main.lua"] = GAME:gsub("data/color", "../color"), ["color.txt"] = "red" })
    assert.matches("reads game/../color.txt, which is hidden or outside", select(2, bundle("game", "-o", "out")))
    folder:write("game/main.lua", "return nil + 1")
    assert.matches("^game/main.lua:1:", select(2, bundle("game", "-o", "out")))
    assert.matches("no main.lua or scene.lua", select(2, bundle("game/data", "-o", "out")))
    assert.equal("color.txt game", folder:list())
  end)
end)
