local shell = require("support.shell")

describe("moonshade exec", function()
  local folder

  before_each(function()
    folder = shell.folder()
  end)

  after_each(function()
    folder:remove()
  end)

  local function outputOf(file, ...)
    local result = folder:moonshade("exec", file, ...)
    assert.same({ 0, "" }, { result.status, result.stderr })
    return result.stdout
  end

  local function failureOf(text, file)
    file = file or "main.lua"
    folder:write(file, text)
    local result = folder:moonshade("exec", file)
    assert.equal(1, result.status)
    return result.stderr
  end

  it("passes on more words than a function can take", function()
    folder:write("main.lua", "local args = require('moonshade').args print(#args, args[9000])")
    local result = folder:run({ "sh", "-c", '"$0" exec main.lua -- $(seq 9000)', shell.launcher })
    assert.same({ 0, "9000\t9000\n", "" }, { result.status, result.stdout, result.stderr })
    folder:write("main.lua", "print(select('#', ...))")
    result = folder:run({ "sh", "-c", '"$0" exec main.lua -- $(seq 9000)', shell.launcher })
    assert.same({ 0, "7000\n" }, { result.status, result.stdout })
    assert.matches("ms.args has all", result.stderr, 1, true)
  end)

  it("passes on the words after --", function()
    folder:write("main.lua", "print(table.concat(require('moonshade').args, '|'), select('#', ...))")
    assert.equal("--help|two words|--|$HOME\t4\n", outputOf("main.lua", "--", "--help", "two words", "--", "$HOME"))
  end)

  for _, segments in ipairs({ 1, 300 }) do
    it(("draws shapes made, dropped and changed while the driver loads, then one of %d²"):format(segments), function()
      folder:write(
        "main.lua",
        [[
        local ms = require "moonshade"
        local dropped, plane = ms.BoxGeometry {}, ms.PlaneGeometry { width = 0.1 }
        local corner = ms.Geometry { position = { 0, 0, 0, 2, 0, 0, 0, 2, 0 } }
        dropped:dispose()
        plane.width = 1
        local late = ms.PlaneGeometry { widthSegments = tonumber((...)), heightSegments = tonumber((...)) }
        local scene = ms.Scene {}
        for i, geometry in ipairs { plane, corner, late } do
          local material = ms.BasicMaterial { color = ({ "red", "lime", "blue" })[i] }
          local place = { 2 * i - 4, i == 2 and -0.5 or 0, -1 }
          scene:add(ms.Mesh { geometry = geometry, material = material, position = place })
        end
        ms.renderer:setSize(60, 20)
        ms.renderer:render(scene, ms.OrthographicCamera { left = -3, right = 3, top = 1, bottom = -1 })
        for _, x in ipairs { 7, 20, 33, 50 } do
          io.write(("%02x%02x%02x "):format(ms.renderer:readPixel(x, 10)))
        end]]
      )
      assert.equal("ff0000 000000 00ff00 0000ff ", outputOf("main.lua", "--", segments))
    end)
  end

  it("keeps a script's own exit status", function()
    folder:write("main.lua", "io.write('bye') os.exit(7)")
    assert.same({ status = 7, stdout = "bye", stderr = "" }, folder:moonshade("exec", "main.lua"))
  end)

  it("counts lines rightly after a byte-order mark and a #! line, with any line ends", function()
    for _, ending in ipairs({ "\n", "\r\n", "\r" }) do
      local text = table.concat({ "\239\187\191#!/usr/bin/env moonshade", "", "error('here')" }, ending)
      assert.equal("my scenes/größe.lua:3: here\n", failureOf(text, "my scenes/größe.lua"))
    end
  end)

  it("finds modules beside the script first", function()
    folder:write("lib.lua", "return 'working directory'")
    folder:write("scenes?/lib.lua", "return 'beside'")
    folder:write("scenes?/parts/wheel/init.lua", "return 'nested'")
    folder:write("scenes?/main.lua", "print(require('lib'), (require('parts.wheel')))")
    assert.equal("beside\tnested\n", outputOf("scenes?/main.lua"))
  end)

  it("says in one line where it looked for a missing module", function()
    assert.matches(
      "^a/main%.lua:1: module 'gone' not found: [^\n]*a/gone%.lua[^\n]*\n$",
      failureOf("require 'gone'", "a/main.lua")
    )
  end)

  it("names what is not a script", function()
    assert.matches("^main%.lua: this is compiled Lua", failureOf(string.dump(function() end)))
    assert.matches("^main%.lua: this file is saved as UTF%-16", failureOf("\255\254p\0r\0"))
    assert.matches("^main%.lua: this is not a Lua script", failureOf("glTF\2\0\0\0"))
    assert.equal("gone.lua: No such file or directory\n", folder:moonshade("exec", "gone.lua").stderr)
    assert.equal(".: Is a directory\n", folder:moonshade("exec", ".").stderr)
  end)

  it("points out characters that only look like code", function()
    assert.matches("^main%.lua:2: .*non%-breaking space", failureOf("\nlocal\194\160x y = 1"))
    assert.matches("^main%.lua:1: .*non%-breaking space", failureOf("print\194\160'pasted'"))
  end)

  it("gives long file names in full", function()
    local file = ("a-long-folder-name/"):rep(6) .. "main.lua"
    assert.equal(file .. ":2: boom\n", failureOf("\nerror('boom')", file))
    assert.matches(file .. ":1: unexpected symbol", failureOf("local x = = 1", file), 1, true)
  end)

  it("follows a message with the scripts' frames, and no others", function()
    folder:write("lib.lua", "return function()\n  local size = nil + 1\nend")
    assert.equal(
      "lib.lua:2: attempt to perform arithmetic on a nil value\n  called from main.lua:3\n",
      failureOf("local make = require 'lib'\n\nmake()")
    )
  end)

  it("gives the script's line to an error that has none, or one inside the runtime", function()
    assert.equal("main.lua:2: 100%s\n", failureOf("\nerror('100%s', 0)"))
    assert.equal("main.lua:1: an error was raised with a table\n", failureOf("error({})"))
    assert.equal("main.lua:1: an error was raised with nil\n", failureOf("error()"))
    assert.matches(
      "^main%.lua:2: attempt to index[^\n]*\n$",
      failureOf("\nrequire('moonshade.base.spelling').nearest(nil, { 'a' })")
    )
  end)

  it("survives a stack overflow", function()
    -- Depending on how full the last frame leaves the stack, LuaJIT may call no message handler, and the line is lost.
    assert.matches("^main%.lua[:1]*: stack overflow\n$", failureOf("local function f() return 1 + f() end f()"))
  end)

  it("checks the names of keys", function()
    local text =
      "local input = require('moonshade').input\nassert(not input:isDown('lshift', 'é'))\ninput:isDown('spcae')"
    assert.matches("^main%.lua:3: .*did you mean 'space'", failureOf(text))
  end)

  describe("resolves a relative path", function()
    local HEAD =
      "local paths = require 'moonshade.base.paths'\nlocal function load(t) return (paths.resolve(t.path)) end\n"
    local LOADER = "local paths = require 'moonshade.base.paths'\n"

    before_each(function()
      for _, file in ipairs({ "scene/a.png", "scene/parts/a.png" }) do
        folder:write(file, "")
      end
    end)

    it("against the file that names it", function()
      folder:write("scene/parts/init.lua", HEAD .. "print(load{ path = 'a.png' })")
      folder:write("scene/main.lua", HEAD .. "require 'parts'\nprint(load{ path = 'a.png' }, load{ path = '/a.png' })")
      assert.equal("scene/parts/a.png\nscene/a.png\t/a.png\n", outputOf("scene/main.lua"))
    end)

    it("also in a tail call, whatever lies beside the caller", function()
      folder:write("scene/parts/init.lua", LOADER .. [[
        local parts = {}
        function parts.spelled() return paths.resolve("a.png") end
        function parts.computed(name) return paths.resolve(({ path = name .. ".png" }).path) end
        return parts]])
      folder:write("scene/main.lua", LOADER .. [[
        local parts = require "parts"
        print(parts.spelled())
        print(parts.computed("a"))
        print(paths.resolve(
          "a.png"))]])
      assert.equal("scene/parts/a.png\nscene/parts/a.png\nscene/a.png\n", outputOf("scene/main.lua"))
    end)
  end)
end)
