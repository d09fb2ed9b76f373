-- The regular solids but the cube, and the geodesic spheres made by dividing their faces.

local parameter = require("moonshade.resources.shapes.parameter")
local vector = require("moonshade.base.vector")

local GOLDEN = (1 + math.sqrt(5)) / 2
local SHORT = 1 / GOLDEN

-- A face's letters are its corners, with "a" for the first.
-- stylua: ignore
local SOLIDS = {
  Tetrahedron = {
    corners = { { 1, 1, 1 }, { -1, -1, 1 }, { -1, 1, -1 }, { 1, -1, -1 } },
    faces = "cba adc bda cdb",
  },
  Octahedron = {
    corners = { { 1, 0, 0 }, { -1, 0, 0 }, { 0, 1, 0 }, { 0, -1, 0 }, { 0, 0, 1 }, { 0, 0, -1 } },
    faces = "ace aed adf afc bcf bfd bde bec",
  },
  -- A cube, and three rectangles at right angles.
  Dodecahedron = {
    corners = {
      { -1, -1, -1 }, { -1, -1, 1 }, { -1, 1, -1 }, { -1, 1, 1 },
      { 1, -1, -1 }, { 1, -1, 1 }, { 1, 1, -1 }, { 1, 1, 1 },
      { 0, -SHORT, -GOLDEN }, { 0, -SHORT, GOLDEN }, { 0, SHORT, -GOLDEN }, { 0, SHORT, GOLDEN },
      { -SHORT, -GOLDEN, 0 }, { -SHORT, GOLDEN, 0 }, { SHORT, -GOLDEN, 0 }, { SHORT, GOLDEN, 0 },
      { -GOLDEN, 0, -SHORT }, { GOLDEN, 0, -SHORT }, { -GOLDEN, 0, SHORT }, { GOLDEN, 0, SHORT },
    },
    faces = "dlhpn htrgp reikg iaqck ambsq gkcnp cqsdn sbjld eomai ljfth tfoer bmofj",
  },
  -- Three golden rectangles at right angles.
  Icosahedron = {
    corners = {
      { -1, GOLDEN, 0 }, { 1, GOLDEN, 0 }, { -1, -GOLDEN, 0 }, { 1, -GOLDEN, 0 },
      { 0, -1, GOLDEN }, { 0, 1, GOLDEN }, { 0, -1, -GOLDEN }, { 0, 1, -GOLDEN },
      { GOLDEN, 0, -1 }, { GOLDEN, 0, 1 }, { -GOLDEN, 0, -1 }, { -GOLDEN, 0, 1 },
    },
    faces = "alf afb abh ahk akl bfj fle lkc khg hbi dje dec dcg dgi dij ejf cel gck igh jib",
  },
}

--- The u of a direction in a panorama whose seam is at +X.
---@param direction ms.Vec3
---@return number
local function longitude(direction)
  return 0.5 + math.atan2(direction[3], -direction[1]) / parameter.TURN
end

--- A pole has every u and the seam has two, so a corner there takes the one that suits its triangle's middle.
---@param corner ms.Vec3
---@param middle number
---@return number
local function cornerU(corner, middle)
  if corner[3] ~= 0 or corner[1] < 0 then
    return longitude(corner)
  elseif corner[1] == 0 then
    return middle
  end
  return middle < 0.5 and 0 or 1
end

--- Adds the triangle between three unit vectors.
---@param result ms.Surface
---@param corners ms.Vec3[]
local function addTriangle(result, shape, corners)
  local outward = (corners[2] - corners[1]):cross(corners[3] - corners[1]):normalize()
  local middle = longitude(corners[1] + corners[2] + corners[3])
  local us = { cornerU(corners[1], middle), cornerU(corners[2], middle), cornerU(corners[3], middle) }
  -- A triangle across the seam runs on past u = 1, and not back through the whole texture.
  local crossesSeam = math.max(us[1], us[2], us[3]) - math.min(us[1], us[2], us[3]) > 0.8
  for i, corner in ipairs(corners) do
    local x, y, z, radius = corner[1], corner[2], corner[3], shape.radius
    local normal = shape.detail == 0 and outward or corner
    local u = crossesSeam and us[i] < 0.5 and us[i] + 1 or us[i]
    local v = 0.5 + math.asin(y) / math.pi
    result:vertex(x * radius, y * radius, z * radius, normal[1], normal[2], normal[3], u, v)
  end
end

--- The directions of evenly spaced points across a face, `row` steps from its first edge towards its third corner.
--- Whole weights keep a point on the seam or at a pole exactly there.
---@param face ms.Vec3[]
---@param steps integer
---@param row integer
---@return ms.Vec3[]
local function rowOfPoints(face, steps, row)
  local points = {}
  for along = 0, steps - row do
    points[along + 1] = (face[1] * (steps - row - along) + face[2] * along + face[3] * row):normalize()
  end
  return points
end

---@param result ms.Surface
---@param face ms.Vec3[]
local function addFace(result, shape, face)
  local steps = shape.detail + 1
  local lower = rowOfPoints(face, steps, 0)
  for row = 1, steps do
    local upper = rowOfPoints(face, steps, row)
    for i = 1, #upper do
      addTriangle(result, shape, { lower[i + 1], upper[i], lower[i] })
      if i < #upper then
        addTriangle(result, shape, { lower[i + 1], upper[i + 1], upper[i] })
      end
    end
    lower = upper
  end
end

---@type table<string, ms.ShapeDefinition>
local polyhedra = {}

for name, solid in pairs(SOLIDS) do
  local triangles = {}
  for face in solid.faces:gmatch("%a+") do
    for i = 3, #face do
      triangles[#triangles + 1] = { face:byte(1), face:byte(i - 1), face:byte(i) }
    end
  end
  local function corner(letter)
    return vector.vec3(solid.corners[letter - ("a"):byte() + 1])
  end
  polyhedra[name] = {
    doc = "A solid of flat faces or, with detail, a smooth sphere of even triangles.",
    parameters = {
      radius = parameter.length(1, "From the centre to each corner"),
      detail = parameter.count(0, 0, "Points added along each edge"),
    },
    vertexCount = function(shape)
      return #triangles * 3 * (shape.detail + 1) ^ 2
    end,
    fill = function(result, shape)
      for _, letters in ipairs(triangles) do
        addFace(result, shape, { corner(letters[1]), corner(letters[2]), corner(letters[3]) })
      end
    end,
  }
end

return polyhedra
