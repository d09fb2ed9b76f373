-- The room that a model takes up while it plays, and the side from which it is best seen.

local pose = require("moonshade.scene.pose")
local sheet = require("moonshade.live.viewer.sheet")
local vec3 = require("moonshade.base.vector").vec3

local outline = {}

local SLICES = 48

-- Depths, as shares of a model's size.
local THIN, FLAT = 0.2, 1e-3

-- The cosine below which a sheet is seen too nearly edge on, and the share of front faces that makes a picture.
local GLANCING, LEAST_FRONT = 0.5, 0.1

-- An animation is tried at as many moments as keeps the vertices to pose within this.
local VERTEX_BUDGET, MOST_MOMENTS = 1e6, 16

local function eachPiece(root, visit)
  root:traverse(function(object)
    pose.eachPiece(object, visit)
  end)
end

local function momentsFor(root, duration)
  local vertices, moments = 1, { 0 }
  root:traverse(function(object)
    vertices = vertices + (object.geometry and object.geometry.vertexCount * (object.count or 1) or 0)
  end)
  local count = duration > 0 and math.min(math.floor(VERTEX_BUDGET / vertices), MOST_MOMENTS) or 0
  for i = 1, count do
    moments[i + 1] = duration * (i - 1e-3) / count -- short of the end, where it would start over
  end
  return moments
end

--- Widens each slice to the squared distances of a piece's vertices from the axis.
---@param piece ms.Piece
local function widen(squares, piece, center, height)
  local m, points, perUnit = piece.toWorld, piece.positions, height > 0 and SLICES / height or 0
  local dx, dy, dz = m[3] - center.x, m[7] - center.y + height / 2, m[11] - center.z
  for at = 0, piece.geometry.vertexCount * 3 - 1, 3 do
    local a, b, c = points[at], points[at + 1], points[at + 2]
    local x, z = m[0] * a + m[1] * b + m[2] * c + dx, m[8] * a + m[9] * b + m[10] * c + dz
    local slice = math.min(math.max(math.floor((m[4] * a + m[5] * b + m[6] * c + dy) * perUnit), 0), SLICES - 1) + 1
    local square = x * x + z * z
    if square < math.huge then -- and not NaN
      squares[slice] = math.max(squares[slice] or 0, square)
    end
  end
end

--- A three-quarter view, but for what is flat, which is seen more nearly face on.
---@param size ms.Vec3
---@return number turn
---@return number rise
local function viewpointFor(size)
  local function isThin(depth, a, b)
    return depth <= THIN * math.min(a, b)
  end
  if isThin(size.z, size.x, size.y) then
    return 0.15, 0.08
  elseif isThin(size.y, size.x, size.z) then
    return 0.35, 0.7
  end
  return isThin(size.x, size.y, size.z) and 1.2 or 0.5, 0.25
end

---@param measured ms.Outline
---@return ms.Vec3
local function towardsEye(measured)
  local level = math.cos(measured.rise)
  return vec3(level * math.sin(measured.turn), math.sin(measured.rise), level * math.cos(measured.turn))
end

--- A model may be thin along no axis of its bounds, and an open one may turn its back.
---@param measured ms.Outline
---@param facets ms.Facet[]
local function faceSurface(measured, facets)
  local normal, depth = sheet.fit(facets)
  local cosine = normal:dot(towardsEye(measured))
  if depth <= THIN * measured.radius and math.abs(cosine) < GLANCING then
    normal = cosine < 0 and -normal or normal
    measured.turn, measured.rise = math.atan2(normal.x, normal.z), math.asin(math.min(math.max(normal.y, -0.7), 0.7))
  end
  measured.showsBacks = measured.showsBacks
    or depth < FLAT * measured.radius
    or sheet.frontShare(facets, towardsEye(measured)) < LEAST_FRONT
end

--- Nil if the model has no size. It is left in the pose of time 0.
---@param root ms.Object
---@param duration number of its animation
---@param poseAt fun(time: number)
---@return ms.Outline?
function outline.measure(root, duration, poseAt)
  local moments, low, high = momentsFor(root, duration), nil, nil
  for _, time in ipairs(moments) do
    poseAt(time)
    local bounds = root:getBounds()
    low, high = bounds.min:min(low or bounds.min), bounds.max:max(high or bounds.max)
  end
  local center, size, squares = vec3((low + high) / 2), vec3(high - low), {}
  for i = #moments, 1, -1 do
    poseAt(moments[i])
    eachPiece(root, function(piece)
      widen(squares, piece, center, size.y)
    end)
  end
  local radius, rims = size:length() / 2, {}
  if not (radius > 0 and radius < math.huge) then
    return nil
  end
  for slice, square in pairs(squares) do
    for edge = slice - 1, slice do
      rims[#rims + 1] = { y = (edge / SLICES - 0.5) * size.y, radius = math.sqrt(square) }
    end
  end
  local turn, rise = viewpointFor(size)
  local measured = { center = center, radius = radius, rims = rims, turn = turn, rise = rise }
  measured.showsBacks = math.min(size.x, size.y, size.z) < FLAT * radius
  local facets = sheet.sample(root)
  if facets[1] then
    faceSurface(measured, facets)
  end
  return measured
end

return outline
