-- Photographs real windows for the manual. Run it through scripts/screenshot.

package.path = "tests/?.lua;" .. package.path

local manual = require("support.manual")
local shell = require("support.shell")
local xvfb = require("support.xvfb")

local IMAGES = ... .. "/"
local WIDTH, HEIGHT = 800, 530

local SCENE = [[
local ms = require "moonshade"
local N = require "moonshade.nodes"

local stripes = ms.tweak("stripes", 6, { 1, 30 })
local warm, cool = ms.tweak("warm", "#ff7a30"), ms.tweak("cool", "#3060ff")
local wave = N.sin(N.positionLocal.y * stripes + N.time)
local paint = N.mix(warm, cool, N.smoothstep(-0.1, 0.1, wave))
local knot = ms.Mesh {
  geometry = ms.TorusKnotGeometry { tubularSegments = 200, radialSegments = 32 },
  material = ms.PhongMaterial { colorNode = paint, shininess = 80 },
}
return {
  scene = ms.Scene {
    background = "#262b3a",
    knot,
    ms.HemisphereLight { intensity = 1.2, groundColor = "#202030" },
    ms.DirectionalLight { intensity = 2, position = { 3, 5, 4 } },
  },
  camera = ms.PerspectiveCamera { fov = 30, position = { 1.7, -1, 12.5 } },
}
]]

--- Moves a slider, and saves a mistake.
local function photographError(folder)
  folder:write("scene.lua", SCENE)
  local display = xvfb.start(folder, WIDTH .. "x" .. HEIGHT)
  local process = display:open("scene.lua", WIDTH .. "x" .. HEIGHT)
  local function waitForDark(x, y)
    process:waitUntil(function()
      local red = display:color(x, y)
      return red > 0 and red < 30
    end, "the overlay")
  end
  waitForDark(WIDTH - 14, 40)
  display:drag(1, 650, 107, 690, 107)
  display:xdotool("mousemove", 0, 0)
  folder:write("scene.lua", (SCENE:gsub("N%.smoothstep", "N.smoothstpe")))
  waitForDark(14, HEIGHT - 40)
  os.execute("sleep 3") -- for the bars of the frames' times to fill
  display:save(IMAGES .. "live.png", WIDTH, HEIGHT)
end

--- Gives the display, a function that acts and then waits for a pixel to change, and one that saves a picture.
local function openWide(folder, script)
  local width, height = 1280, 630
  folder:write("scene.lua", script)
  local display = xvfb.start(folder, width .. "x" .. height)
  local process = display:open("scene.lua", width .. "x" .. height)
  local function after(x, y, action)
    local before = display:pixel(x, y)
    action()
    process:waitUntil(function()
      return display:pixel(x, y) ~= before
    end, ("a change at %d, %d"):format(x, y))
  end
  process:waitUntil(function()
    return display:color(width - 14, 40) > 0
  end, "the panel")
  os.execute("sleep 5") -- for the bars of the frames' times to fill
  local function save(name)
    os.execute("sleep 2")
    display:save(IMAGES .. name .. ".png", width, height)
  end
  return display, after, save
end

--- Takes the steps of docs/debugging.md.
local function photographBug(folder)
  local script = manual.samples("docs/debugging.md")[1].script
  local display, after, save = openWide(folder, script)
  local bandX, bandY = 822, 275
  display:xdotool("key", "F6")
  save("debug-bug")
  after(bandX, bandY, function()
    display:xdotool("key", "F3")
  end)
  display:xdotool("mousemove", bandX, bandY, "keydown", "ctrl", "click", 1, "keyup", "ctrl")
  os.execute("sleep 10") -- for the notice, which names another pixel, to go
  save("debug-trace")
  after(bandX, bandY, function()
    display:xdotool("key", "F3")
  end)
  after(800, 450, function()
    display:click(525, 82)
    display:xdotool("mousemove", 400, 430)
  end)
  save("debug-in-place")
  after(bandX, bandY, function()
    display:xdotool("mousemove", 700, 580)
    folder:write("scene.lua", (script:gsub("0%.6 %+ 0%.4", "0.5 + 0.5")))
  end)
  save("debug-mended")
end

local function photographProfiler(folder)
  local display, after, save = openWide(folder, manual.read("examples/neon.lua"))
  after(30, 112, function()
    display:xdotool("key", "F2")
  end)
  os.execute("sleep 2")
  display:click(200, 112)
  display:xdotool("mousemove", 270, 280)
  save("profiler")
end

for _, photograph in ipairs({ photographError, photographBug, photographProfiler }) do
  local folder = shell.folder(300)
  local ok, problem = pcall(photograph, folder)
  folder:remove()
  assert(ok, problem)
end
