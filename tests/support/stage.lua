-- Draws with the real renderer and reads pixels back. Frames are small and linear, so 0.5 reads back as 0.5.

local N = require("moonshade.nodes")
local ms = require("moonshade")

local stage = { WIDTH = 64, HEIGHT = 16 }

local renderer = ms.renderer

--- For before_each: every setting of the renderer goes back to a known value.
function stage.reset()
  renderer:setSize(stage.WIDTH, stage.HEIGHT)
  renderer.samples, renderer.toneMapping, renderer.toneMappingExposure = 1, "none", 1
  renderer.outputColorSpace, renderer.transparent, renderer.highPrecision = "linear", false, false
  renderer.contextNode = N.context()
  ms.programs.onMiss = nil
end

--- r, g, b and a from 0 to 1, at a pixel from the top-left.
function stage.pixel(x, y)
  local r, g, b, a = renderer:readPixel(x, y)
  return { r / 255, g / 255, b / 255, a / 255 }
end

local function listed(numbers)
  return getmetatable(numbers) and tostring(numbers) or table.concat(numbers, " ")
end

--- Compares as many numbers as are expected.
function stage.near(expected, actual, tolerance)
  for i, value in ipairs(expected) do
    local isNear = math.abs(actual[i] - value) <= (tolerance or 0.01) -- false for NaN
    if not isNear then
      error(("expected %s, got %s"):format(listed(expected), listed(actual)), 2)
    end
  end
end

--- The whole frame, as a string to compare.
function stage.snapshot()
  local bytes = {}
  for y = 0, renderer.height - 1 do
    for x = 0, renderer.width - 1 do
      bytes[#bytes + 1] = string.char(renderer:readPixel(x, y))
    end
  end
  return table.concat(bytes)
end

--- How much a counter of renderer.info grows while `body` runs.
function stage.growth(counter, body)
  local before = renderer.info[counter]
  body()
  return renderer.info[counter] - before
end

--- `body` must raise on one of its own lines, with every word given in the message.
function stage.raises(body, ...)
  local ok, message = pcall(body)
  assert(not ok, "expected an error")
  local where = debug.getinfo(body, "S")
  local file, line = tostring(message):match("^(.-):(%d+): ")
  line = tonumber(line)
  if file ~= where.source:sub(2) or line < where.linedefined or line > where.lastlinedefined then
    error("the error names another line: " .. tostring(message), 2)
  end
  for _, word in ipairs({ ... }) do
    if not message:find(word, 1, true) then
      error(("no '%s' in: %s"):format(word, message), 2)
    end
  end
end

function stage.solid(r, g, b, a)
  return ms.Texture { width = 1, height = 1, data = { r, g, b, a or 255 }, colorSpace = "linear" }
end

--- The raw value of a node at the middle of a float target, as four numbers.
function stage.evaluate(node, probe)
  local target = probe or stage.probe()
  renderer:render(node, target)
  local value = target:read()
  if not probe then
    target:dispose()
  end
  return value
end

--- A target for `evaluate`, where feedback has to go on from one call to the next.
function stage.probe()
  return ms.RenderTarget { width = 1, height = 1, format = "rgba32f" }
end

--- A camera that sees x from -2 to 2 and y from -0.5 to 0.5, so that a unit is a quarter of the frame's width.
function stage.camera()
  return ms.OrthographicCamera { left = -2, right = 2, top = 0.5, bottom = -0.5, far = 100, position = { 0, 0, 10 } }
end

--- A unit quad. `look` is a material, or the fields of a basic one.
function stage.quad(look, fields)
  fields = fields or {}
  fields.geometry = fields.geometry or ms.PlaneGeometry {}
  fields.material = getmetatable(look) and look or ms.BasicMaterial(look)
  return ms.Mesh(fields)
end

--- Draws through stage.camera, and gives the colour at a point of the world: by default the origin.
function stage.colorAt(scene, x, y)
  local camera = stage.camera()
  renderer:render(scene, camera)
  local at = camera:project({ x or 0, y or 0, 0 })
  return stage.pixel(at.x, at.y)
end

--- Runs the collector until all that is unreachable has been freed, on the GPU too.
function stage.collect()
  for _ = 1, 4 do
    collectgarbage()
  end
  return renderer.info
end

local Row = {}
Row.__index = Row

function Row:draw()
  renderer:render(self.scene, self.camera)
end

--- Draws, and gives the i-th quad's colour at (u, v) on it: by default its middle.
function Row:color(i, u, v)
  self:draw()
  return stage.pixel((i - 1 + (u or 0.5)) / #self.meshes * renderer.width, (1 - (v or 0.5)) * renderer.height)
end

--- One unit quad for each material, side by side across the frame.
function stage.row(materials)
  local row = { scene = ms.Scene {}, quad = ms.PlaneGeometry {}, meshes = {} }
  row.camera = ms.OrthographicCamera { left = 0, right = #materials, top = 0.5, bottom = -0.5, far = 10 }
  row.camera.position.z = 5
  for i, material in ipairs(materials) do
    row.meshes[i] = ms.Mesh { geometry = row.quad, material = material, position = { i - 0.5, 0, 0 } }
    row.scene:add(row.meshes[i])
  end
  return setmetatable(row, Row)
end

return stage
