-- Gives an outline depth: two lids, and walls that may be bevelled.

local Curve = require("moonshade.resources.curves.curve")
local kinds = require("moonshade.base.kinds")
local outlines = require("moonshade.resources.outlines")
local parameter = require("moonshade.resources.shapes.parameter")

local extrusion = {}

---@type table<string, ms.ShapeParameter>
extrusion.parameters = {
  depth = parameter.length(1, "How far it reaches along +Z, without the bevels"),
  steps = parameter.count(1, 1, "Cells along the depth"),
  bevelEnabled = { kind = kinds.boolean, default = true, doc = "Whether the edges of the lids are rounded" },
  bevelThickness = parameter.length(0.2, "How far each bevel reaches beyond the depth"),
  bevelSize = {
    kind = kinds.optional(kinds.number),
    doc = "How far the walls stand out from the lids; by default 0.1 less than bevelThickness",
  },
  bevelOffset = { kind = kinds.number, default = 0, doc = "How far the lids stand out from the outline" },
  bevelSegments = parameter.count(3, 0, "Cells across each bevel"),
  extrudePath = { kind = kinds.optional(Curve.kind), doc = "A curve to follow, in place of depth and bevels" },
}

local function bevelSegments(options)
  return options.bevelEnabled and not options.extrudePath and options.bevelSegments or 0
end

--- The cross-sections from back to front. Each lies at `z` or in a `frame`, and is the outline grown by `spread`.
local function layersOf(options)
  local layers, bevels, steps, path = {}, bevelSegments(options), options.steps, options.extrudePath
  local size, offset = options.bevelSize or options.bevelThickness - 0.1, options.bevelOffset
  local frames = path and Curve.frames(path, steps, path.closed)
  local spread = options.bevelEnabled and not path and size + offset or 0
  for i = 1, bevels do
    layers[i] = {}
  end
  for i = 0, steps do
    layers[bevels + i + 1] = { z = options.depth * i / steps, spread = spread, frame = frames and frames[i + 1] }
  end
  for i = bevels - 1, 0, -1 do
    local angle = i / bevels * math.pi / 2
    local rise, grown = options.bevelThickness * math.cos(angle), size * math.sin(angle) + offset
    layers[i + 1] = { z = -rise, spread = grown }
    layers[2 * bevels + steps + 1 - i] = { z = options.depth + rise, spread = grown }
  end
  return layers
end

local function direction(from, to)
  local x, y = to[1] - from[1], to[2] - from[2]
  local length = math.max(math.sqrt(x * x + y * y), 1e-300)
  return x / length, y / length
end

--- How a corner moves when its edges move out by 1. A sharp one goes no farther than a square one, or it would spike.
local function mitre(before, corner, after)
  local ax, ay = direction(before, corner)
  local bx, by = direction(corner, after)
  local x, y = -ay - by, ax + bx
  local length = math.sqrt(x * x + y * y)
  if length < 1e-9 then
    x, y, length = ax, ay, 1
  end
  local scale = math.min(2 / length, math.sqrt(2)) / length
  return x * scale, y * scale
end

local function grown(ring, spread)
  local result, count = {}, #ring
  for i, corner in ipairs(ring) do
    local x, y = mitre(ring[(i - 2) % count + 1], corner, ring[i % count + 1])
    result[i] = { corner[1] + x * spread, corner[2] + y * spread }
  end
  return result
end

local function placed(points, layer)
  local result, frame = {}, layer.frame
  for i, point in ipairs(points) do
    result[i] = frame and frame.point + frame.normal * point[1] + frame.binormal * point[2]
      or { point[1], point[2], layer.z }
  end
  return result
end

--- A flat triangle. A lid's uv is its x and y; a wall's is its coordinate on the axis `across`, and 1 - z.
---@param result ms.Surface
local function addTriangle(result, a, b, c, across)
  local ux, uy, uz, vx, vy, vz = b[1] - a[1], b[2] - a[2], b[3] - a[3], c[1] - a[1], c[2] - a[2], c[3] - a[3]
  local x, y, z = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
  local length = math.sqrt(x * x + y * y + z * z)
  if length == 0 then
    z, length = 1, 1
  end
  for i = 1, 3 do
    local p = i == 1 and a or i == 2 and b or c
    result:vertex(p[1], p[2], p[3], x / length, y / length, z / length, p[across or 1], across and 1 - p[3] or p[2])
  end
end

local function addLids(result, rings, back, front)
  local lid = {}
  for i, ring in ipairs(rings) do
    lid[i] = grown(ring, back.spread)
  end
  local points, corners = outlines.fill(lid)
  for _, layer in ipairs({ back, front }) do
    local at, turn = placed(points, layer), layer == back and -1 or 1
    for i = 2, #corners, 3 do
      addTriangle(result, at[corners[i - turn]], at[corners[i]], at[corners[i + turn]])
    end
  end
end

local function addWalls(result, ring, layers)
  local sections = {}
  for i, layer in ipairs(layers) do
    sections[i] = placed(grown(ring, layer.spread), layer)
  end
  for from = #ring, 1, -1 do
    local to = (from - 2) % #ring + 1
    for i = 2, #sections do
      local a, b, c, d = sections[i - 1][from], sections[i - 1][to], sections[i][to], sections[i][from]
      local across = math.abs(a[2] - b[2]) < math.abs(a[1] - b[1]) and 1 or 2
      addTriangle(result, a, b, d, across)
      addTriangle(result, b, c, d, across)
    end
  end
end

--- How many vertices there will be, to within a few for each hole.
---@param parts ms.Ring[][] tidy outlines
---@param options table the values of `extrusion.parameters`
---@return number
function extrusion.vertexCount(parts, options)
  local corners = 0
  for _, rings in ipairs(parts) do
    for _, ring in ipairs(rings) do
      corners = corners + #ring
    end
  end
  return 6 * math.max(corners, 1) * (1 + options.steps + 2 * bevelSegments(options))
end

--- Each part has two groups: its lids take the first material, and its walls the second.
---@param result ms.Surface
---@param parts ms.Ring[][] tidy outlines
---@param options table the values of `extrusion.parameters`
function extrusion.fill(result, parts, options)
  local layers, groups = layersOf(options), {}
  for _, rings in ipairs(parts) do
    local start = result.vertexCount
    addLids(result, rings, layers[1], layers[#layers])
    local middle = result.vertexCount
    for _, ring in ipairs(rings) do
      addWalls(result, ring, layers)
    end
    groups[#groups + 1] = { start = start, count = middle - start, material = 1 }
    groups[#groups + 1] = { start = middle, count = result.vertexCount - middle, material = 2 }
  end
  result.data.groups = groups[1] and groups
end

return extrusion
