-- The window's tools, under real clicks.

local shell = require("support.shell")
local xvfb = require("support.xvfb")

local SIZE = "900x500"
local HEAD = 'local ms, N = require "moonshade", require "moonshade.nodes"\n'
local RED, GREEN, BLUE, WHITE = "255 0 0", "0 255 0", "0 0 255", "255 255 255"

-- A pixel between the pane and the panel, and the panel's columns.
local FREE, NAME_X, CONTROL_X = { 580, 250 }, 660, 730

describe("the window's tools", function()
  local folder, display, process

  local function waitForPixel(x, y, expected)
    process:waitUntil(function()
      return display:pixel(x, y) == expected
    end, ("%s at %d, %d"):format(expected, x, y))
  end

  local function waitForPicture(expected)
    waitForPixel(FREE[1], FREE[2], expected)
  end

  local function waitForErrors(pattern)
    process:waitUntil(function()
      return process:stderr():find(pattern)
    end, pattern)
  end

  local function open(script, picture)
    folder:write("scene.lua", HEAD .. script)
    display = xvfb.start(folder, SIZE)
    process = display:open("scene.lua", SIZE)
    waitForPicture(picture)
  end

  before_each(function()
    folder = shell.folder()
  end)

  after_each(function()
    local kept = os.getenv("MOONSHADE_SCREENSHOTS")
    if kept then
      display:save(("%s/tools-%d.png"):format(kept, os.time()), 900, 500)
    end
    folder:remove()
  end)

  it("choose from a menu, press a button, fold a group and keep", function()
    local script = [[
      local tint = ms.tweak("tint", "red", { choices = { "red", "lime" } })
      ms.button("say ##%s", function() print("said") end, { group = "More" })
      return { output = N.vec4(tint, 1) }]]
    open(script, RED)
    display:click(CONTROL_X, 155)
    process:waitForOutput("said\n")
    display:click(NAME_X, 131)
    display:click(CONTROL_X, 107)
    display:click(CONTROL_X, 155)
    waitForPicture(GREEN)
    display:click(CONTROL_X, 155)
    waitForErrors("Kept tint in scene.lua")
    assert.equal(HEAD .. script:gsub('"red",', '"lime",', 1), folder:read("scene.lua"))
    assert.equal("said\n", process:stdout())
  end)

  it("edit an object's field in the scene's tree", function()
    open(
      [[
      local plane = ms.PlaneGeometry { width = 9, height = 9 }
      local wall = ms.Mesh { geometry = plane, material = ms.BasicMaterial { color = "red" } }
      local camera = ms.PerspectiveCamera { position = { 0, 0, 2 } }
      return { scene = ms.Scene { wall, background = "blue" }, camera = camera }]],
      RED
    )
    display:click(NAME_X, 210)
    display:click(NAME_X, 255)
    display:click(727, 282)
    waitForPicture(BLUE)
    assert.equal("", process:stderr())
  end)

  it("show each job's own target in the profiler, though they share memory, and its values", function()
    open(
      [[
      local first = N.rtt(N.vec4(8, 0, 0, 1))
      local second = N.rtt(N.vec4(0, first.r, 0, 1))
      local third = N.rtt(N.vec4(0, 0, second.g, 1))
      return { output = N.vec4(N.vec3(third.b), 1) }]],
      WHITE
    )
    display:xdotool("key", "F6", "key", "F2")
    for place, color in ipairs({ RED, GREEN, BLUE }) do
      waitForPixel(55, 72 + 40 * place, color)
    end
    display:click(200, 152)
    waitForPixel(280, 200, GREEN)
    display:xdotool("mousemove", 280, 200)
    waitForPixel(121, 367, GREEN) -- the swatch of the texel that was read
    display:click(500, 58)
    display:click(434, 30)
    waitForPixel(228, 189, BLUE)
    display:xdotool("key", "Escape")
    waitForPixel(228, 189, WHITE)
    assert.equal("", process:stderr())
  end)

  describe("trace a pixel", function()
    -- Where the first value's swatch is, and how far below it the next line's.
    local SWATCH_X, FIRST_VALUE, NEXT_LINE = 73, 120, 40

    local SCRIPT = [[
      local warm = N.vec3(N.uv().x:ceil(), %d, 0)
      local cool = warm.zzx
      return { output = N.vec4(cool, 1) }]]

    local function trace()
      display:xdotool("mousemove", FREE[1], FREE[2], "keydown", "ctrl", "click", 1, "keyup", "ctrl")
    end

    it("with each line's value, drawn in place under the mouse, and anew when the file is saved", function()
      open(SCRIPT:format(0), BLUE)
      trace()
      waitForPixel(SWATCH_X, FIRST_VALUE, RED)
      waitForPixel(SWATCH_X, FIRST_VALUE + NEXT_LINE, BLUE)
      display:xdotool("mousemove", 200, FIRST_VALUE - 20)
      waitForPicture(RED)
      folder:write("scene.lua", HEAD .. SCRIPT:format(1))
      waitForPixel(SWATCH_X, FIRST_VALUE, "255 255 0")
      waitForPicture("255 255 0")
      display:xdotool("key", "Escape")
      waitForPicture(BLUE)
      assert.equal("", process:stderr())
    end)

    it("through the turns of a loop", function()
      open(
        [[
        return { output = N.Fn(function() local sum = N.toVar(N.vec3(0)) N.Loop(2, function(i)
          local step = N.vec3(1 - N.float(i), i, 0)
          sum:addAssign(step) end) return N.vec4(sum, 1) end)() }]],
        "255 255 0"
      )
      trace()
      local function waitForSwatch(color)
        process:waitUntil(function()
          for y = FIRST_VALUE, 300, 6 do
            if display:pixel(SWATCH_X, y) == color then
              return true
            end
          end
        end, "a swatch of " .. color)
      end
      waitForSwatch(RED)
      display:click(525, 82)
      waitForSwatch(GREEN)
    end)

    it("that is the first NaN, which a key finds and paints", function()
      open(
        [[
        local signed = 0.5 - N.uv().x
        local root = N.sqrt(signed)
        return { output = N.vec4(root * 0, 0, 1, 1) }]],
        BLUE
      )
      display:xdotool("key", "F3")
      waitForErrors("scene.lua:3 makes the first NaN")
      waitForPixel(895, 495, "255 0 255")
      assert.equal(BLUE, display:pixel(5, 495))
      display:xdotool("key", "F3")
      waitForPixel(895, 495, BLUE)
    end)
  end)
end)
