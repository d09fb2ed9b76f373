-- A labelled 3D plot of a CSV file: the simulated flight of a weather balloon. Point at a sample to read it, and edit
-- the file to see the plot follow.

local N = require("moonshade.nodes")
local ms = require("moonshade")

local INK, FAINT = "#d8e0f0", "#39435c"
local COLD, WARM = ms.Color("#40a0ff"), ms.Color("#ff7030")
local STEP = 10 -- between ticks

local names, rows = nil, {}
for line in ms.read("data/balloon.csv"):gmatch("[^\n]+") do
  local row = {}
  for field in line:gmatch("[^,]+") do
    row[#row + 1] = names and assert(tonumber(field), "not a number: " .. field) or field
  end
  rows[#rows + 1], names = names and row, names or row
end

local function append(list, ...)
  for _, value in ipairs({ ... }) do
    list[#list + 1] = value
  end
end

-- East is x, up is y, and north is -z.
local path, ground, colors, drops = {}, {}, {}, {}
for _, row in ipairs(rows) do
  local _, east, north, height, temperature = unpack(row)
  append(path, east, height, -north)
  append(ground, east, 0, -north)
  append(drops, east, height, -north, east, 0, -north)
  append(colors, COLD:lerp(WARM, (temperature + 57) / 72):unpack())
end

local function line(Kind, position, look)
  return Kind { geometry = ms.Geometry { position = position }, material = ms.LineMaterial(look) }
end

local flight = ms.Geometry { position = path, color = colors }
local dots = ms.PointsMaterial { size = 9, sizeAttenuation = false, vertexColors = true }
dots.maskNode = N.pointUV:distance(0.5):lessThan(0.5)
local samples = ms.Points { geometry = flight, material = dots }

local scene = ms.Scene {
  background = "#10141f",
  samples,
  ms.Line { geometry = flight, material = ms.LineMaterial { linewidth = 3, vertexColors = true } },
  line(ms.Line, ground, { color = "#8090b0", linewidth = 2, dashed = true, dashSize = 0.9, gapSize = 0.7 }),
  line(ms.LineSegments, drops, { color = "#8090b0", transparent = true, opacity = 0.12 }),
}

local function label(text, size, ...)
  scene:add(
    ms.Text { text = text, size = size, color = INK, position = { ... }, anchor = { 0.5, 0.5 }, billboard = true }
  )
end

local far = samples:getBounds()
local width, height, depth = unpack(ms.vec3(far.max.x, far.max.y, -far.min.z) / STEP)
width, height, depth = math.ceil(width) * STEP, math.ceil(height) * STEP, math.ceil(depth) * STEP

local grid = {}
for x = 0, width, STEP do
  append(grid, x, 0, 0, x, 0, -depth, x, 0, -depth, x, height, -depth)
  label(tostring(x), 1.8, x, -1, 2)
end
for z = 0, depth, STEP do
  append(grid, 0, 0, -z, width, 0, -z, 0, 0, -z, 0, height, -z)
  label(tostring(z), 1.8, width + 3, -0.5, -z)
end
for y = STEP, height, STEP do
  append(grid, 0, y, 0, 0, y, -depth, 0, y, -depth, width, y, -depth)
  label(tostring(y), 1.8, -2, y, 1)
end
scene:add(line(ms.LineSegments, grid, { color = FAINT }))
label(names[2], 2, width / 2, -3, 7)
label(names[3], 2, width + 13, -1, -depth / 2)
label(names[4], 2, -9, height / 2, 4)

local camera = ms.PerspectiveCamera { fov = 30, position = { width * 1.25, height * 1.7, 82 } }
camera:lookAt(width * 0.4, height * 0.33, -depth / 2)

local ring = ms.Mesh { geometry = ms.RingGeometry { innerRadius = 8, outerRadius = 10 } }
local reading = ms.Text { size = 18, position = { 20, -16, 0 }, outline = { width = 3, color = "#10141f" } }
local tip = ms.Group { ring, reading }
local title = ms.Text { text = "A balloon's flight", size = 30, color = INK, position = { 28, 20, 0 } }

local chosen = math.ceil(#rows * 0.73)

local function update()
  local hit = ms.renderer:raycast(samples, camera, ms.input.mouse.x, ms.input.mouse.y)
  chosen = hit and hit.index or chosen
  local row = rows[chosen]
  local at = camera:project({ row[2], row[4], -row[3] }) / ms.renderer.pixelRatio
  tip.position:set(at.x, at.y, 0)
  reading.text = ("Minute %d\n%.1f km up, %.1f °C"):format(row[1], row[4], row[5])
end

return { scene = scene, camera = camera, overlay = ms.Overlay { title, tip }, update = update }
