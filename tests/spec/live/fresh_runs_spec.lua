local run = require("support.live")
local shell = require("support.shell")

describe("each run of a script", function()
  it("draws an export's random numbers, and a failed one takes none from the running scene", function()
    local folder = shell.folder()
    folder:write(
      "scene.lua",
      [[assert(not (io.open("broken") and math.random()), "broken")
      print(math.random(1e6))
      local function update(dt) if dt > 0 then print(math.random(1e6)) end end
      return { output = require("moonshade.nodes").vec4(1), update = update }]]
    )
    local exported = folder:moonshade("render", "scene.lua", "-o", "%d.png", "--frames", "3", "--size", "2x2").stdout
    local lines = ':pause\nmath.randomseed(7) print("from here")\n:reload\n:step\n'
      .. 'local _ = io.open("broken", "w"):close()\n:reload\n:step\n'
    local result = folder:run({ "sh", "-c", 'printf %s "$1" | "$0" repl scene.lua --size 2x2', shell.launcher, lines })
    folder:remove()
    assert.matches("^%d+\n%d+\n%d+\n$", exported)
    assert.matches("broken", result.stderr)
    assert.equal(exported, result.stdout:match("from here\n(.*)"))
  end)

  it("loses every edit that the last one made to what is shared", function()
    local stderr = run(function(live)
      live.flat("#ff0000")
      live.shows("255 0 0")
      local phong = "ms.Effect{ name = 'builtin-phong', userData = 1,"
        .. " techniques = { { passes = { { extends = 'builtin-basic' } } } } }"
      local white = 'ms.Material{ effect = ms.Effect{ properties = { mask = { type = "texture", value = "white" } },'
        .. " techniques = { { passes = { { nodes = function() return {} end } } } } } }.mask"
      for edit, probe in pairs({
        ["ms.studioEnvironment().filter = 'nearest'"] = "ms.studioEnvironment().filter",
        ["ms.studioEnvironment().width = 2"] = "ms.studioEnvironment().width",
        ["ms.studioEnvironment().data[0] = 9"] = "ms.studioEnvironment().data[0]",
        ["ms.Sprite{}.geometry:scale(2, 2, 2)"] = "ms.Sprite{}.geometry.position[1]",
        [white .. ".colorSpace = 'srgb'"] = white .. ".colorSpace",
        ["ms.programs.capacity = 3"] = "ms.programs.capacity",
        ["ms.Effect.remove('builtin-toon')"] = "ms.Effect.get('builtin-toon')",
        [phong] = "ms.Effect.get('builtin-phong').userData",
        ["table.insert(ms.args, 'x')"] = "#ms.args",
        ["ms.own = 1"] = "rawget(ms, 'own')",
        ["N.sin = N.cos"] = "N.sin == N.cos",
        ["math.tau = 6"] = "math.tau",
        ["package.path = package.path .. ';x'"] = "#package.path",
        ["setmetatable(_G, {})"] = "getmetatable(_G)",
      }) do
        local function seen(before)
          live.script(("%s; return { scene = ms.Scene{}, seen = tostring(%s) }"):format(before, probe))
          live.reload()
          return edit .. " gives " .. live.session.app.definition.seen
        end
        local usual = seen("local _")
        assert(usual ~= seen(edit), usual)
        live.equal(usual, seen("local _"))
      end
    end)
    assert.equal("", stderr)
  end)

  it("has the studio as it was painted, and a failed one leaves the running scene's alone", function()
    run(function(live)
      local show = "return { output = N.pmremTexture(ms.studioEnvironment(), N.vec3(0, -1, 0), 1) }"
      local blacken = "ms.studioEnvironment().data = require('ffi').new('float[?]', 256 * 128 * 4) "
      live.script(show)
      live.waitFor(function()
        return live.session.app
      end)
      local lit = live.pixel()
      assert(lit ~= "0 0 0")
      live.script(blacken .. "error('stop')")
      live.reload()
      live.equal(lit, live.pixel())
      live.script(blacken .. show)
      live.shows("0 0 0")
      live.script(show)
      live.shows(lit)
    end)
  end)

  it("in one check is on its own", function()
    local folder = shell.folder()
    folder:write(
      "a.lua",
      [[local ms = require "moonshade"
      print(math.random(1e6), ms.renderer.toneMapping, seen, ms.persist("a").seen)
      ms.renderer.toneMapping, seen, ms.persist("a").seen = "aces", true, true
      return { scene = ms.Scene{} }]]
    )
    assert.matches("^(%d+\tnone\tnil\tnil\n)%1$", folder:moonshade("check", "a.lua", "a.lua").stdout)
    folder:remove()
  end)
end)

describe("the loop", function()
  it("recovers when its working directory is deleted, or moved away, and made again", function()
    run(function(live)
      local pipe = io.popen("pwd")
      local here = pipe:read("*l")
      pipe:close()
      live.flat("#ff0000")
      live.shows("255 0 0")
      for green, removal in ipairs({ "rm -r '%s'", "mv '%s' ../moved" }) do
        os.execute(removal:format(here))
        live.holds(0.6, function() end)
        os.execute(("mkdir '%s'"):format(here))
        live.write(
          here .. "/scene.lua",
          ('return { output = require("moonshade.nodes").vec4(0, %d, 1, 1) }'):format(green - 1)
        )
        live.shows(("0 %d 255"):format((green - 1) * 255))
      end
    end)
  end)

  it("recovers when a module's folder is deleted and made again", function()
    run(function(live)
      live.script('return { output = N.vec4(N.color((require "look.color")), 1) }')
      for color, pixel in pairs({ red = "255 0 0", blue = "0 0 255" }) do
        os.execute("mkdir look")
        live.write("look/color.lua", ("return %q"):format(color))
        live.shows(pixel)
        os.execute("rm -r look")
        live.reports("look/color%.lua")
      end
    end)
  end)
end)
