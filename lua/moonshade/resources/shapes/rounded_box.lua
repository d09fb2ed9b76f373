-- A box with rounded edges: the cells of a cube, of which the middle ones stay flat and the rest bend.

local flat = require("moonshade.resources.shapes.flat")
local parameter = require("moonshade.resources.shapes.parameter")
local surface = require("moonshade.resources.shapes.surface")
local vector = require("moonshade.base.vector")

local length = parameter.length

-- For each face of the cube, the axes that its u and v run along.
local UV_AXES = { { 3, 2 }, { 3, 2 }, { 1, 3 }, { 1, 3 }, { 1, 2 }, { 1, 2 } }

local function sign(x)
  return x < 0 and -1 or 1
end

local function cubeOf(cells)
  local cube = surface.new(0)
  flat.Box.fill(
    cube,
    { width = 1, height = 1, depth = 1, widthSegments = cells, heightSegments = cells, depthSegments = cells }
  )
  return cube.data
end

local function fill(result, box)
  local cells, size = 2 * box.segments + 1, { box.width, box.height, box.depth }
  local cube, gap = cubeOf(cells), 0.5 / cells
  local radius = math.min(box.radius, box.width / 2, box.height / 2, box.depth / 2)
  -- A texture spreads evenly over a face's flat part and its half of each bend.
  local function spread(u, axis)
    local straight, angle = size[axis] - 2 * radius, math.atan((math.abs(u - 0.5) - gap) / (0.5 - gap))
    return 0.5 + sign(u - 0.5) * (straight / 2 + radius * angle) / math.max(straight + radius * math.pi / 2, 1e-300)
  end
  for face, group in ipairs(cube.groups) do
    for i = group.start + 1, group.start + group.count do
      local vertex, normal, at = cube.index[i], vector.vec3(0), {}
      for axis = 1, 3 do
        local x = cube.position[3 * vertex + axis]
        normal[axis], at[axis] = x - sign(x) * gap, sign(x) * (size[axis] / 2 - radius)
      end
      local x, y, z = normal:normalize():unpack()
      local u, v = spread(cube.uv[2 * vertex + 1], UV_AXES[face][1]), spread(cube.uv[2 * vertex + 2], UV_AXES[face][2])
      result:vertex(at[1] + x * radius, at[2] + y * radius, at[3] + z * radius, x, y, z, u, v)
    end
  end
  result.data.groups = cube.groups
end

---@type ms.ShapeDefinition
local RoundedBox = {
  doc = "A box with rounded edges and corners.",
  parameters = {
    width = length(1, "Along X"),
    height = length(1, "Along Y"),
    depth = length(1, "Along Z"),
    segments = parameter.count(2, 1, "Cells across each half of a rounded edge"),
    radius = length(0.1, "Of the edges; at most half of the shortest side"),
  },
  vertexCount = function(box)
    return 36 * (2 * box.segments + 1) ^ 2
  end,
  fill = fill,
}

return { RoundedBox = RoundedBox }
