-- A user's hands on a real window. To keep the pictures that each test ends on, set MOONSHADE_SCREENSHOTS to a folder.

local ffi = require("ffi")
local native = require("moonshade.native")
local shell = require("support.shell")
local xvfb = require("support.xvfb")

local WIDTH, HEIGHT = 600, 400

local HEAD = 'local ms, N = require "moonshade", require "moonshade.nodes"\n'

-- A cube whose faces show their normals: blue in front and green on top. $CAMERA and $MORE are for each test.
local CUBE = HEAD
  .. [[
  local material = ms.BasicMaterial { colorNode = N.abs(N.normalLocal) }
  local cube = ms.Mesh { geometry = ms.BoxGeometry { width = 2, height = 2, depth = 2 }, material = material }
  return { scene = ms.Scene { cube, background = "$BACKGROUND" }, camera = $CAMERA, $MORE }]]

local CAMERA = "ms.PerspectiveCamera { position = { 0, 0, 6 } }"
local RED, GREEN, BLUE, BLACK, WHITE = "255 0 0", "0 255 0", "0 0 255", "0 0 0", "255 255 255"

-- Places in the panel: its buttons, and the control of each of the first tweaks.
local PAUSE, RESET = { 350, 50 }, { 480, 50 }
local ROWS, NAME_X, CONTROL_X, CONTROL_END = { 107, 133, 159 }, 340, 425, 590

describe("the window", function()
  local folder, display, process, window
  local screenshots = 0

  local function writeCube(fields)
    local defaults = { BACKGROUND = "black", CAMERA = CAMERA, MORE = "" }
    folder:write("scene.lua", (CUBE:gsub("%$(%u+)", setmetatable(fields or {}, { __index = defaults }))))
  end

  local function open(dpi)
    display = xvfb.start(folder)
    display:setDotsPerInch(dpi or 96)
    process, window = display:open("scene.lua", WIDTH .. "x" .. HEIGHT)
  end

  local function waitForPixel(x, y, expected)
    process:waitUntil(function()
      return display:pixel(x, y) == expected
    end, ("%s at %d, %d"):format(expected, x, y))
  end

  local function waitForMiddle(expected)
    waitForPixel(WIDTH / 2, HEIGHT / 2, expected)
  end

  --- The overlay's boxes are dark, but never as dark as black.
  local function waitForBox(x, y)
    process:waitUntil(function()
      local red, green, blue = display:color(x, y)
      return math.max(red, green, blue) < 60 and math.min(red, green, blue) > 10
    end, ("a box at %d, %d"):format(x, y))
  end

  local function waitForErrors(pattern)
    process:waitUntil(function()
      return process:stderr():find(pattern)
    end, pattern)
  end

  --- The clock's time, which the script of `withClock` prints when asked.
  local function timeNow()
    local count = select(2, process:stdout():gsub("time ", ""))
    display:xdotool("mousemove", 20, 200, "click", 1)
    return tonumber(process:waitForOutput(("time .-"):rep(count) .. "time (%S+)\n"))
  end

  local function withClock(more)
    folder:write("scene.lua", HEAD .. [[
      local now = 0
      return {
        output = N.vec4(0, 1, 0, 1),
        update = function(_, t) now = t end,
        mousepressed = function() print("time " .. now) end,]] .. (more or "") .. "}")
  end

  before_each(function()
    folder = shell.folder()
  end)

  after_each(function()
    local kept = os.getenv("MOONSHADE_SCREENSHOTS")
    screenshots = screenshots + 1
    if kept then
      display:save(("%s/window-%02d.png"):format(kept, screenshots), WIDTH, HEIGHT)
    end
    folder:remove()
  end)

  describe("moves the camera", function()
    --- A quarter of a turn.
    local function turnToSide()
      waitForMiddle(BLUE)
      display:drag(1, 50, 200, 50 + HEIGHT / 4, 200)
      waitForMiddle(RED)
    end

    it("by orbiting, panning and zooming, and back again", function()
      writeCube()
      open()
      turnToSide()
      display:drag(1, 50, 100, 50, 100 + HEIGHT / 4)
      waitForMiddle(GREEN)
      display:drag(3, 250, 100, 50, 100)
      waitForMiddle(BLACK)
      waitForPixel(100, 200, GREEN)
      display:xdotool("mousemove", 100, 200, "click", "--repeat", 2, "--delay", 1, 1)
      waitForMiddle(GREEN)
      display:xdotool("key", "F4")
      waitForMiddle(BLUE)
      assert.equal(BLACK, display:pixel(300, 60))
      display:xdotool("click", "--repeat", 5, "--delay", 1, 4)
      waitForPixel(300, 60, BLUE)
      assert.equal("", process:stderr())
    end)

    it("and keeps it through reloads, until the script's own is edited or there is a reset", function()
      writeCube()
      open()
      turnToSide()
      writeCube({ BACKGROUND = "white" })
      waitForPixel(0, 0, WHITE)
      waitForMiddle(RED)
      display:xdotool("key", "F8")
      turnToSide()
      writeCube({ CAMERA = "ms.PerspectiveCamera { position = { 0, 6, 0 }, lookAt = { 0, 0, 0 } }" })
      waitForMiddle(GREEN)
    end)

    it("and takes two quick drags for no double click", function()
      writeCube({ MORE = 'keypressed = function() cube.parent.background = "white" end' })
      open()
      waitForMiddle(BLUE)
      local words = {}
      local thereAndBack = "mousemove 230 200 mousedown 1 mousemove 250 200 mousemove 230 200 mouseup 1 "
      for word in thereAndBack:rep(2):gmatch("%S+") do
        words[#words + 1] = word
      end
      display:xdotool(unpack(words))
      display:xdotool("key", "w")
      waitForPixel(0, 0, WHITE)
      assert.same({ BLUE, BLUE }, { display:pixel(225, 200), display:pixel(375, 200) })
    end)

    it("that frames a scene with none, through a resize and a reload", function()
      writeCube({ CAMERA = "nil" })
      open()
      turnToSide()
      display:xdotool("key", "F6", "windowsize", window, 400, 400)
      waitForPixel(WIDTH / 2 + 60, 200, BLACK)
      waitForPixel(200, 200, RED)
      writeCube({ CAMERA = "nil", BACKGROUND = "white" })
      waitForPixel(0, 0, WHITE)
      waitForPixel(200, 200, RED)
    end)

    for name, more in pairs({
      ["says controls = false"] = "controls = false,",
      ["handles the mouse"] = "mousemoved = function() end,",
      ["polls its buttons"] = "update = function() ms.input:isMouseDown() end,",
    }) do
      it("unless the script " .. name, function()
        writeCube({ MORE = more .. 'keypressed = function() cube.parent.background = "white" end' })
        open()
        waitForMiddle(BLUE)
        display:drag(1, 50, 200, 50 + HEIGHT / 4, 200)
        display:xdotool("key", "w")
        waitForPixel(0, 0, WHITE)
        assert.equal(BLUE, display:pixel(WIDTH / 2, HEIGHT / 2))
      end)
    end
  end)

  describe("has tweaks", function()
    local function writeTweaks(red, ending)
      folder:write("scene.lua", HEAD .. ([[
        local red = ms.tweak("rougé ##%%s", %s, { 0, 1 })
        local isGreen = ms.tweak("rougé ##%%n", false)
        local blue = ms.tweak("tint", "#000000").b
        %s
        return {
          output = N.vec4(red, N.select(isGreen, 1, 0), blue, 1),
          mousepressed = function() print("pressed") end,
          keypressed = print,
        }]]):format(red, ending or ""))
    end

    local function slideToEnd()
      waitForBox(WIDTH - 14, 40)
      display:drag(1, CONTROL_X, ROWS[1], CONTROL_END, ROWS[1])
      waitForPixel(0, 0, RED)
    end

    it("with a slider, a checkbox and a colour, whose events the script does not get", function()
      writeTweaks(0)
      open()
      slideToEnd()
      display:click(CONTROL_X, ROWS[2])
      waitForPixel(0, 0, "255 255 0")
      display:click(CONTROL_X + 80, ROWS[3])
      display:xdotool("key", "ctrl+a", "type", "#000080\n")
      waitForPixel(0, 0, "255 255 128")
      display:click(NAME_X, ROWS[1])
      waitForPixel(0, 0, "0 255 128")
      assert.same({ "", "" }, { process:stdout(), process:stderr() })
    end)

    it("whose names may be of any length", function()
      folder:write("scene.lua", HEAD .. 'return { output = N.vec4(ms.tweak(("name"):rep(1e4), 0), 1, 0, 1) }')
      open()
      waitForBox(WIDTH - 14, 40)
      display:xdotool("mousemove", NAME_X, ROWS[1])
      process:waitUntil(function()
        return display:pixel(NAME_X + 40, 360) ~= GREEN
      end, "a hint")
    end)

    it("that outlive good and bad reloads, but not an edit or a reset", function()
      writeTweaks(0)
      open()
      display:xdotool("key", "F6")
      slideToEnd()
      writeTweaks(0.5, "error('half way')")
      waitForErrors("half way")
      display:click(CONTROL_X, ROWS[2])
      waitForPixel(0, 0, "255 255 0")
      writeTweaks(0, "blue = blue + 1")
      waitForPixel(0, 0, WHITE)
      writeTweaks(0.5)
      waitForPixel(0, 0, "188 255 0")
      display:click(unpack(RESET))
      waitForPixel(0, 0, "188 0 0")
      folder:write("scene.lua", HEAD .. "return { output = N.vec4(0, 0, 1, 1) }")
      waitForPixel(WIDTH - 14, 40, BLUE)
    end)
  end)

  it("shows a broken shader over the last good picture, until it is mended", function()
    local function writeShader(color)
      folder:write("paint.frag", ("// Peinture à l'eau\nvoid main() {\n\tgl_FragColor = vec4(%s);\n}\n"):format(color))
    end
    writeShader("1, 0, 0, 1")
    folder:write("scene.lua", HEAD .. [[
      local material = ms.ShaderMaterial {
        vertexShader = "void main() { gl_Position = vec4(position, 1); }",
        fragmentShader = { path = "paint.frag" },
      }
      local geometry = ms.PlaneGeometry { width = 2, height = 2 }
      return { scene = ms.Scene { ms.Mesh { geometry = geometry, material = material } } }]])
    open()
    waitForPixel(14, HEIGHT - 40, RED)
    writeShader("0, 1, 0, opaque")
    waitForErrors("^paint%.frag:3: ")
    waitForBox(14, HEIGHT - 40)
    assert.equal(RED, display:pixel(0, 0))
    writeShader("0, 1, 0, 1")
    waitForPixel(14, HEIGHT - 40, GREEN)
    writeShader("0, 1, 0, opaque")
    waitForBox(14, HEIGHT - 40)
  end)

  it("shows why the first load failed, however long or odd the message", function()
    folder:write("scene.lua", '\239\187\191-- é\r\nerror(("%s%n\\255## "):rep(1e5))\r\n')
    open()
    waitForBox(14, HEIGHT - 40)
    folder:write("scene.lua", HEAD .. "return { output = N.vec4(0, 1, 0, 1) }")
    waitForPixel(14, HEIGHT - 40, GREEN)
  end)

  it("pauses and steps by key and by button", function()
    withClock()
    open()
    waitForMiddle(GREEN)
    display:xdotool("key", "space")
    local paused = timeNow()
    assert.equal(paused, timeNow())
    display:xdotool("key", "F7", "key", "period")
    process:waitUntil(function()
      return math.abs(timeNow() - paused - 2 / 60) < 1e-6
    end, "two steps")
    display:xdotool("key", "F1")
    waitForBox(WIDTH - 14, 40)
    display:click(unpack(PAUSE))
    process:waitUntil(function()
      return timeNow() > paused + 0.1
    end, "the clock to run")
  end)

  it("leaves the space bar to a script that listens to keys, and keeps the function keys", function()
    withClock("keypressed = print, keyreleased = print")
    open()
    waitForMiddle(GREEN)
    display:xdotool("key", "F4", "key", "space")
    process:waitForOutput("^space\tspace\tfalse\nspace\tspace\n")
    local before = timeNow()
    process:waitUntil(function()
      return timeNow() > before
    end, "the clock to run")
  end)

  it("saves screenshots without the overlay, and over no other file", function()
    withClock()
    folder:write("scene-001.png", "mine")
    open()
    waitForMiddle(GREEN)
    display:xdotool("key", "F6", "key", "F1")
    waitForBox(WIDTH - 14, 40)
    display:xdotool("key", "F12")
    waitForErrors("^moonshade: saved scene%-002%.png\n$")
    waitForBox(14, 28)
    local image = ffi.new("ms_image")
    native.check(native.C.ms_image_load(folder.path .. "/scene-002.png", image))
    local pixels = ffi.string(image.pixels, image.width * image.height * 4)
    native.C.ms_image_free(image)
    assert.is_true(pixels == ("\0\255\0\255"):rep(WIDTH * HEIGHT))
    assert.equal("mine", folder:read("scene-001.png"))
    waitForPixel(14, 28, GREEN) -- the notice goes, though the clock is paused
  end)

  it("lists the programs and leaves onMiss to the script", function()
    folder:write("scene.lua", HEAD .. [[
      ms.programs.onMiss = function(_, reason) print(reason) end
      local material = ms.BasicMaterial { name = "façade", color = "#00ff00" }
      local mesh = ms.Mesh { geometry = ms.PlaneGeometry { width = 9, height = 9 }, material = material }
      return {
        scene = ms.Scene { mesh },
        camera = ms.PerspectiveCamera { position = { 0, 0, 1 } },
        keypressed = function() material.colorNode = N.vec3(0, 0, 1) end,
      }]])
    open()
    waitForMiddle(GREEN)
    display:xdotool("key", "F1")
    waitForBox(WIDTH - 14, 40)
    assert.equal(GREEN, display:pixel(315, 320))
    display:click(400, 241)
    display:xdotool("key", "b")
    waitForMiddle(BLUE)
    process:waitForOutput("changed\n")
    waitForBox(315, 320)
  end)

  it("draws nothing while it is paused or hidden, and mends itself when it is shown again", function()
    withClock('draw = function() print("drawn") ms.renderer:render(N.vec4(0, 1, 0, 1)) end')
    open()
    local function waitForStillness()
      process:waitUntil(function()
        local before = process:stdout()
        os.execute("sleep 0.5")
        return process:stdout() == before
      end, "an end to drawing")
    end
    waitForMiddle(GREEN)
    display:xdotool("key", "F6", "key", "F1")
    waitForStillness()
    display:xdotool("windowunmap", window)
    waitForMiddle(BLACK)
    display:xdotool("windowmap", "--sync", window, "windowfocus", window)
    waitForMiddle(GREEN)
    local paused = timeNow()
    display:xdotool("key", "F6")
    process:waitUntil(function()
      return timeNow() > paused
    end, "the clock to run")
    display:xdotool("windowunmap", window)
    waitForStillness()
  end)

  it("draws the panel twice as large on a dense display", function()
    withClock()
    open(192)
    waitForMiddle(GREEN)
    display:xdotool("key", "F1")
    waitForBox(48, 80)
    assert.equal(GREEN, display:pixel(WIDTH - 14, 80))
  end)

  it("survives being a pixel large with all its boxes showing", function()
    folder:write("scene.lua", HEAD .. [[
      local color = ms.tweak("a", { 0, 1, 0 })
      return { output = N.vec4(color, 1), resize = print, keypressed = function() error("no") end }]])
    open()
    waitForBox(WIDTH - 14, 40)
    display:xdotool("key", "x", "key", "F12")
    for _, side in ipairs({ 40, 1 }) do
      display:xdotool("windowsize", window, side, side)
      process:waitForOutput(("\n%d\t%d\n"):format(side, side))
    end
    display:xdotool("windowsize", window, WIDTH, HEIGHT)
    waitForPixel(WIDTH - 1, HEIGHT - 1, GREEN)
  end)
end)
