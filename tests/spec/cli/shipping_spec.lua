-- What a script may ask of its program: the window's settings, more kinds of input, and quitting.

local shell = require("support.shell")
local xvfb = require("support.xvfb")

local HEAD = [[
  local ms, N = require "moonshade", require "moonshade.nodes"
  local app = { output = N.vec4(0, 1, 0, 1), window = { title = "Comet", size = { 600, 400 } } }
]]

-- SDL's own ways to make a gamepad and a drop, which X cannot.
local DEVICES = [[
  local ffi = require "ffi"
  ffi.cdef [=[
    int SDL_JoystickAttachVirtual(int type, int axes, int buttons, int hats);
    void *SDL_JoystickOpen(int index);
    int SDL_JoystickSetVirtualAxis(void *joystick, int axis, int16_t value);
    int SDL_JoystickSetVirtualButton(void *joystick, int button, uint8_t value);
    int SDL_JoystickDetachVirtual(int index);
    char *SDL_strdup(const char *text);
    typedef struct { uint32_t type, time; char *file; char rest[64]; } drop;
    int SDL_PushEvent(drop *event);
  ]=]
  local sdl, frames, index, stick = ffi.C, 0
  function app.update()
    frames = frames + 1
    if frames == 5 then
      index = sdl.SDL_JoystickAttachVirtual(1, 6, 15, 0)
      stick = sdl.SDL_JoystickOpen(index)
    elseif frames == 10 then
      sdl.SDL_JoystickSetVirtualAxis(stick, 0, -32768)
      sdl.SDL_JoystickSetVirtualButton(stick, 1, 1)
    elseif frames == 15 then
      print(ms.input:gamepadAxis "leftx", ms.input:isGamepadDown "b")
      sdl.SDL_JoystickDetachVirtual(index)
    elseif frames == 20 then
      print(ms.input:gamepadAxis "leftx", ms.input:isGamepadDown "b")
      sdl.SDL_PushEvent(ffi.new("drop", 0x1000, 0, sdl.SDL_strdup("dropped.txt")))
    end
  end
  function app.gamepadpressed(_, button) print("pressed", button) end
  function app.filedropped(file) print(file:getFilename(), file:read()) ms.quit(4) end
  return app]]

describe("a program for others", function()
  local folder

  local function open(...)
    local display = xvfb.start(folder)
    local process = folder:start({ "DISPLAY=" .. display.name, ... })
    local window = process:waitUntil(function()
      local search = { "DISPLAY=" .. display.name, "xdotool", "search", "--onlyvisible", "--name", "^Comet$" }
      return folder:run(search).stdout:match("%d+")
    end, "a window")
    display:xdotool("windowmove", window, 0, 0, "windowfocus", window)
    return display, process, window
  end

  before_each(function()
    folder = shell.folder()
  end)

  after_each(function()
    folder:remove()
  end)

  it("sets its window, hears typing and a captured mouse, and may refuse to close", function()
    folder:write("game/main.lua", HEAD .. [[
      local asked, moved = 0, 0
      function app.resize(width, height) print(width .. "x" .. height) end
      function app.textinput(text) io.write(text, "|\n") ms.input.relative = true end
      function app.mousemoved(_, _, dx) moved = moved + dx if moved > 900 then print "far" end end
      function app.quit() asked = asked + 1 print("asked " .. asked) return asked == 1 end
      return app]])
    local display, process, window = open(shell.launcher, "game")
    process:waitForOutput("600x400")
    display:xdotool("type", "A b")
    process:waitForOutput("A|\n |\nb|\n")
    process:waitUntil(function()
      display:xdotool("mousemove_relative", 200, 0)
      return process:stdout():find("far")
    end, "movement past the screen's edge")
    display:askToClose(window)
    process:waitForOutput("asked 1")
    display:askToClose(window)
    assert.same({ 0, "" }, { process:waitForExit(), process:stderr() })
    assert.matches("asked 2\n$", process:stdout())
  end)

  it("hears a gamepad and a dropped file", function()
    folder:writeAll({ ["main.lua"] = HEAD .. DEVICES, ["dropped.txt"] = "hello" })
    local display = "DISPLAY=" .. xvfb.start(folder).name
    local result =
      folder:run({ display, "SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS=1", shell.launcher, ".", "--size", "8x8" })
    local heard = "pressed\tb\n-1\ttrue\n0\tfalse\ndropped.txt\thello\t5\n"
    assert.same({ 4, heard, "" }, { result.status, result.stdout, result.stderr })
  end)

  it("opens from a bundle with no panel, and leaves the window's keys to the script", function()
    folder:write("game/main.lua", HEAD .. 'ms.tweak("gain", 1) app.keypressed = print return app')
    assert.equal(0, folder:moonshade("bundle", "game", "-o", "comet").status)
    local display, process = open("comet/comet")
    display:xdotool("key", "F1", "F5")
    process:waitForOutput("f1.*f5")
    process:waitUntil(function()
      return display:pixel(300, 200) == "0 255 0"
    end, "a picture")
    for _, x in ipairs({ 30, 100, 500, 570 }) do
      assert.equal("0 255 0", display:pixel(x, 30))
    end
  end)

  it("ends an export, or a plain script, with the status that it gives", function()
    folder:write("a.lua", HEAD .. "function app.update(_, t) if t > 0 then ms.quit(5) end end return app")
    assert.equal(5, folder:moonshade("render", "a.lua", "-o", "%d.png", "--frames", 9, "--size", "2x2").status)
    assert.equal(2, select(2, folder:list():gsub("png", "")))
    folder:write("b.lua", HEAD .. "ms.quit(6)")
    assert.equal(6, folder:moonshade("exec", "b.lua").status)
  end)
end)
