-- Closed outlines in the plane, and the triangles that fill them.

local ffi = require("ffi")
local native = require("moonshade.native")
local C = native.C

local outlines = {}

--- Points as {x, y}; the last joins the first. In a tidy outline the inside is on the right of each ring.
---@alias ms.Ring number[][]

--- The rings' points and then their crossings, the corners as places in that list, and the sizes of a border's rings.
---@param rings ms.Ring[]
---@return number[][] points, integer[] corners, integer[] sizes
local function tessellate(rings, rule, wantsBorder)
  local points, ringSizes = {}, ffi.new("uint32_t[?]", #rings)
  for i, ring in ipairs(rings) do
    ringSizes[i - 1] = #ring
    table.move(ring, 1, #ring, #points + 1, points)
  end
  local numbers, filling = ffi.new("double[?]", 2 * #points), ffi.new("ms_filling")
  for i, point in ipairs(points) do
    numbers[2 * i - 2], numbers[2 * i - 1] = point[1], point[2]
  end
  local outline = ffi.new("ms_outline", { ring_count = #rings, rule = rule, wants_border = wantsBorder })
  outline.points, outline.ring_sizes = numbers, ringSizes
  native.check(C.ms_outline_fill(outline, filling))
  local corners, sizes, given = {}, {}, #points
  for i = 1, tonumber(filling.crossing_count) do
    points[given + i] = { filling.crossings[i - 1].x, filling.crossings[i - 1].y }
  end
  for i = 1, tonumber(filling.corner_count) do
    corners[i] = filling.corners[i - 1] + 1
  end
  for i = 1, tonumber(filling.ring_count) do
    sizes[i] = filling.ring_sizes[i - 1]
  end
  C.ms_filling_free(filling)
  return points, corners, sizes
end

local function reversed(ring)
  local result = {}
  for i = 1, #ring do
    result[i] = ring[#ring + 1 - i]
  end
  return result
end

local function border(rings, rule)
  local points, corners, sizes = tessellate(rings, rule, true)
  local result, last = {}, 0
  for i, size in ipairs(sizes) do
    result[i], last = {}, last + size
    for k = 1, size do
      result[i][k] = points[corners[last + 1 - k]]
    end
  end
  return result
end

--- Without the points that repeat the one before, as the ends of a curve do to within rounding.
local function distinct(ring)
  local function isSame(a, b)
    local size = math.max(math.abs(a[1]), math.abs(a[2]))
    return math.abs(a[1] - b[1]) + math.abs(a[2] - b[2]) <= 1e-10 * size
  end
  local result, count = { ring[1] }, math.min(#ring, 1)
  for i = 2, #ring do
    if not isSame(ring[i], result[count]) then
      count = count + 1
      result[count] = ring[i]
    end
  end
  if count > 1 and isSame(result[count], result[1]) then
    result[count] = nil
  end
  return result
end

local function isClockwise(ring)
  local area, first = 0, ring[1]
  for i = 3, #ring do
    local a, b = ring[i - 1], ring[i]
    area = area + (a[1] - first[1]) * (b[2] - first[2]) - (b[1] - first[1]) * (a[2] - first[2])
  end
  return area < 0
end

--- Anticlockwise triangles, as places from 1 in a list of the rings' points and then of any crossings.
---@param rings ms.Ring[] tidy ones
---@return number[][] points, integer[] corners
function outlines.fill(rings)
  local points, corners = tessellate(rings, C.MS_OUTLINE_CLOCKWISE, false)
  return points, corners
end

--- The tidy outline of all that some contours go round, as a font's glyphs are filled.
---@param contours ms.Ring[]
---@return ms.Ring[]
function outlines.union(contours)
  local rings = border(contours, C.MS_OUTLINE_NONZERO)
  for i, ring in ipairs(rings) do
    rings[i] = distinct(ring)
  end
  return rings
end

--- The tidy outline of a ring less its holes, whichever way each runs. Where none cross, their points keep their order.
---@param given ms.Ring[] the outer one first
---@return ms.Ring[]
function outlines.withHoles(given)
  local rings, count = {}, 0
  for i, ring in ipairs(given) do
    ring = distinct(ring)
    if #ring >= 3 then
      rings[#rings + 1], count = isClockwise(ring) == (i == 1) and ring or reversed(ring), count + #ring
    elseif i == 1 then
      return {}
    end
  end
  local points, corners = outlines.fill(rings)
  if #points == count and #corners == 3 * (count + 2 * #rings - 4) then
    return rings
  end
  local parts = outlines.union({ rings[1] })
  for i = 2, #rings do
    for _, ring in ipairs(outlines.union({ rings[i] })) do
      parts[#parts + 1] = reversed(ring)
    end
  end
  return outlines.union(border(parts, C.MS_OUTLINE_CLOCKWISE))
end

return outlines
