local run = require("support.live")

describe("a reload", function()
  it("follows every way of saving, and a burst ends on its last content", function()
    local stderr = run(function(live)
      live.flat("#000000")
      live.shows("0 0 0")
      for i = 1, 9 do
        if i % 3 == 1 then
          os.rename("scene.lua", "scene.lua~")
        elseif i % 3 == 2 then
          os.remove("scene.lua")
          live.holds(0.03, function() end)
        end
        live.flat(("#%d00000"):format(i))
        live.shows(i * 16 .. " 0 0")
      end
      live.write("new.tmp", 'return { output = require("moonshade.nodes").vec4(1) }')
      os.rename("new.tmp", "scene.lua")
      live.shows("255 255 255")
      for i = 1, 9 do
        live.flat(("#00%d000"):format(i))
      end
      live.shows("0 144 0")
    end)
    assert.equal("", stderr)
  end)

  it("does nothing for the same bytes, and waits for a file that is still being written", function()
    local stderr = run(function(live)
      live.flat("#ff0000")
      live.shows("255 0 0")
      local app = live.session.app
      live.flat("#ff0000")
      live.holds(0.3, function()
        live.equal(app, live.session.app)
      end)
      local file = assert(io.open("scene.lua", "wb"))
      file:write("return { output = ")
      file:flush()
      coroutine.yield()
      coroutine.yield()
      file:write('require("moonshade.nodes").vec4(0, 1, 0, 1) }')
      file:close()
      live.shows("0 255 0")
    end)
    assert.equal("", stderr)
  end)

  it("finds a module that was missing, in a folder that comes later, and one behind a link", function()
    run(function(live)
      live.script('return { output = N.vec4(N.color((require "look.color")), 1) }')
      live.reports("look/color%.lua")
      os.execute("mkdir look elsewhere && ln -s ../elsewhere/real.lua look/color.lua")
      live.write("elsewhere/real.lua", 'return "#ff0000"')
      live.shows("255 0 0")
      live.write("elsewhere/real.lua", 'return "#0000ff"')
      live.shows("0 0 255")
    end)
  end)

  it("keeps the old scene running after any failure, says so once, and recovers", function()
    local stderr = run(function(live)
      live.write("scene.lua", "return {{")
      live.reports("^scene%.lua:1:")
      local good = "return { output = N.vec4(0, 1, 0, 1), update = function() frames = (frames or 0) + 1 end }"
      live.script(good)
      live.shows("0 255 0")
      for pattern, text in pairs({
        ["scene%.lua:2: at the top"] = '\nerror("at the top")',
        ["scene%.lua:3: in update"] = '\n\nreturn { output = N.vec4(1), update = function() error("in update") end }',
        ["scene%.lua:2: in draw"] = 'return { draw = function() ms.renderer:render(N.vec4(1))\nerror("in draw") end }',
        ["scene%.lua:2:.*missing"] = "return { output = N.glslFn([[\nvec4 f() { return missing; }]])() }",
        ["no property 'nothing'"] = 'return { output = N.property("nothing", "vec4") }',
      }) do
        live.script(text)
        live.reports(pattern)
        local frames = _G.frames
        live.waitFor(function()
          live.equal("0 255 0", live.pixel())
          return _G.frames > frames + 2
        end)
      end
      live.script(good)
      live.shows("0 255 0")
    end)
    assert.equal(6, select(2, ("\n" .. stderr):gsub("\nscene%.lua:%d", "")))
  end)

  it("is all or nothing for the renderer, globals, modules and named effects", function()
    run(function(live)
      local ms = live.ms
      live.write("part.lua", "return 1")
      local function declaring(number)
        return ([[
          mine, part = %d, require "part"
          ms.Effect { name = "effect %d", techniques = { { passes = { { extends = "builtin-basic" } } } } }
          ms.renderer.toneMappingExposure, ms.renderer.contextNode.value.key = %d, %d
        ]]):format(number, number, number, number)
      end
      local function state()
        local renderer, names = ms.renderer, {}
        for name in pairs(ms.Effect.getAll()) do
          names[#names + 1] = name:match("^effect %d")
        end
        local key, part = renderer.contextNode.value.key, package.loaded.part
        return ("%s %s %s %s %s"):format(_G.mine, part, renderer.toneMappingExposure, key, table.concat(names))
      end
      live.flat("#ff0000", declaring(2))
      live.shows("255 0 0")
      rawset(_G, "typedIn", true)
      live.write("part.lua", "return 5")
      live.script(declaring(3) .. 'ms.renderer.toneMapping = "aces" ms.renderer:setSize(2, 2) error("late")')
      live.reports("late")
      live.equal("2 1 2 2 effect 2", state())
      live.equal("255 0 0", live.pixel())
      live.flat("#0000ff")
      live.waitFor(function()
        return live.pixel() == "0 0 255"
      end)
      live.equal("nil nil 1 nil ", state())
      live.equal(true, _G.typedIn)
    end)
  end)

  it("does not take a NULL pointer for a persisted table's default", function()
    local _, problem = pcall(require("moonshade.live.persist").get, "null", require("ffi").new("void *"))
    assert.matches("persist's default must be a table", problem)
  end)

  it("keeps the clock and ms.persist, until a reset", function()
    run(function(live)
      local clock = require("moonshade.live.clock")
      local counting = 'local kept = ms.persist("kept", { loads = 0 %s }) kept.loads = kept.loads + 1'
      live.flat("#ff0000", counting:format(""))
      live.shows("255 0 0")
      clock.seek(100)
      live.flat("#00ff00", counting:format(", added = 7"))
      live.shows("0 255 0")
      local kept = live.ms.persist("kept")
      live.equal("2 7 true", ("%d %d %s"):format(kept.loads, kept.added, clock.time >= 100))
      live.session.reset()
      live.waitFor(function()
        return clock.time < 100 and live.ms.persist("kept").loads == 1
      end)
    end)
  end)

  it("shows in a paused scene, which is otherwise not drawn", function()
    run(function(live)
      local frame = require("moonshade").renderer._frame
      live.flat("#ff0000")
      live.shows("255 0 0")
      require("moonshade.live.clock").pause()
      live.script("return { output = N.vec4(0, N.step(-1, N.uv().x), 0, 1) }")
      live.shows("0 255 0")
      coroutine.yield()
      local renders = frame.number
      live.holds(0.3, function()
        live.equal(renders, frame.number)
      end)
    end)
  end)

  it("links nothing when only numbers or colours change", function()
    run(function(live)
      local text = [[
        local ramp = N.Fn(function(x) return N.vec3(x * %s, 0, 0) end)
        local color = ramp(N.step(-1, N.uv().x)) + N.color("%s") * N.pow(N.uv().x - N.uv().x - 1, N.float(2))
        ms.renderer.outputColorSpace = "linear"
        local plane = ms.Mesh { geometry = ms.PlaneGeometry {}, material = ms.BasicMaterial { colorNode = color } }
        return { scene = ms.Scene { plane } }]]
      live.script(text:format(1, "#000000"))
      live.shows("255 0 0")
      local links = live.ms.renderer.info.links
      live.script(text:format(0.2, "#0000ff"))
      live.shows("51 0 255")
      live.equal(links, live.ms.renderer.info.links)
    end)
  end)

  it("lets a script declare C types again, and makes no new ones", function()
    run(function(live)
      local ffi = require("ffi")
      local text = [=[
        local ffi = require "ffi"
        ffi.cdef [[ typedef struct { int a; int b; } pair; /* ; */ enum { ONE = 1 }; int abs(int); %s ]]
        local Pair = ffi.metatype("pair", { __index = { sum = function(self) return self.a + self.b + %d end } })
        total, anonymous = Pair(1, 2):sum(), ffi.typeof("struct { float x; }")]=]
      live.flat("#ff0000", text:format("", 0))
      live.shows("255 0 0")
      live.flat("#00ff00", text:format("long labs(long);", 10))
      live.shows("0 255 0")
      live.equal(13, _G.total)
      local before = tonumber(ffi.typeof("struct { int $; }", "first"))
      for _ = 1, 20 do
        live.reload()
      end
      local step = tonumber(ffi.typeof("struct { int $; }", "second")) - before
      live.equal(2, step) -- the probe's own struct and field
      live.flat("#0000ff", 'require("ffi").cdef "enum { ONE = 2 };"')
      live.reports("^scene%.lua:1: .*redefine.*until moonshade restarts")
    end)
  end)

  it("keeps apart two nameless C types that are spelled alike", function()
    run(function(live)
      local text = [[
        local ffi = require "ffi"
        local Metres = ffi.metatype("struct { float x; }", { __index = { unit = "m" } })
        local Seconds = ffi.metatype("struct { float x; }", { __index = { unit = "s" } })
        units, secondsType = Metres().unit .. Seconds().unit, tonumber(Seconds)]]
      live.flat("#ff0000", text)
      live.shows("255 0 0")
      local first = _G.secondsType
      live.reload()
      live.equal("ms", _G.units)
      live.equal(first, _G.secondsType)
    end)
  end)

  it("follows files that dofile and loadfile read", function()
    run(function(live)
      live.write("red.lua", "return 1")
      live.write("green.lua", "return 0")
      live.script('return { output = N.vec4(dofile("red.lua"), loadfile("green.lua")(), 0, 1) }')
      live.shows("255 0 0")
      live.write("green.lua", "return 1")
      live.shows("255 255 0")
      live.write("red.lua", "return 0")
      live.shows("0 255 0")
    end)
  end)

  it("is tried again when a texture that the failed run read is mended", function()
    run(function(live)
      live.picture("map.tga", 255, 0, 0)
      live.script([[
        local map = ms.Texture { path = "map.tga" }
        assert(map.width == 2, "too narrow")
        return { output = N.texture(map) }]])
      live.reports("too narrow")
      live.write("map.tga", string.char(0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 24, 0, 0, 255, 0, 0, 255, 0))
      live.shows("0 255 0")
    end)
  end)

  it("follows a colour table and its domain", function()
    run(function(live)
      local text = "LUT_3D_SIZE 2\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1 1 1\n"
        .. "0 0 0\n0 1 0\n0 0 1\n0 1 1\n1 0 0\n1 1 0\n1 0 1\n1 1 1\n"
      live.write("look.cube", text)
      live.script('return { output = N.lut3D(N.vec3(1, 0, 0), ms.Texture { path = "look.cube" }) }')
      live.shows("0 255 0")
      live.write("look.cube", (text:gsub("MIN 0 0 0", "MIN 0 -1 0"):gsub("MAX 1 1 1", "MAX 1 0 1")))
      live.shows("0 255 255")
    end)
  end)

  it("leaves nothing behind", function()
    run(function(live)
      live.picture("map.tga", 255, 0, 0)
      live.script([[
        local material = ms.LambertMaterial { map = ms.Texture { path = "map.tga" }, emissiveNode = N.time * 0 }
        local scene = ms.Scene { ms.Mesh { geometry = ms.BoxGeometry {}, material = material }, ms.AmbientLight {} }
        local camera = ms.PerspectiveCamera { position = { 0, 0, 2 } }
        return { output = N.pass(scene, camera) + N.rtt(N.vec4(0, N.uv().x * 0, 0, 0)) }]])
      coroutine.yield()
      local function countsAfter(reloads)
        for _ = 1, reloads do
          live.reload()
        end
        collectgarbage()
        collectgarbage()
        local info = live.ms.renderer.info
        local counts = ("%d %d %d %d"):format(info.programs, info.textures, info.geometries, info.links)
        return counts, collectgarbage("count")
      end
      local early, earlyMemory = countsAfter(20)
      local late, lateMemory = countsAfter(100)
      live.equal(early, late)
      assert(lateMemory - earlyMemory < 100, lateMemory - earlyMemory)
    end)
  end)
end)

describe("an error in a running scene", function()
  it("stops that update alone, until it is replaced", function()
    local stderr = run(function(live)
      live.script([[
        calls = 0
        return { output = N.vec4(0, N.step(99, N.time), 1, 1), update = function()
          calls = calls + 1
          assert(calls < 3, "late")
        end }]])
      live.reports("^scene%.lua:4: late")
      require("moonshade.live.clock").seek(100)
      live.waitFor(function()
        return live.pixel() == "0 255 255"
      end)
      live.equal(3, _G.calls)
      live.session.app.definition.update = function() end
      live.shows("0 255 255")
    end)
    assert.equal(1, select(2, stderr:gsub("late", "")))
  end)

  it("that stops the drawing keeps the last picture, and clears when it is mended", function()
    local stderr = run(function(live)
      live.flat("#ff0000")
      live.shows("255 0 0")
      local N, app = require("moonshade.nodes"), live.session.app.definition
      app.output = N.property("nothing", "vec4")
      live.reports("no property 'nothing'")
      live.holds(0.6, function()
        live.equal("255 0 0", live.pixel())
      end)
      app.output = N.vec4(0, 0, 1, 1)
      live.shows("0 0 255")
    end)
    assert.equal(1, select(2, stderr:gsub("no property", "")))
  end)
end)
