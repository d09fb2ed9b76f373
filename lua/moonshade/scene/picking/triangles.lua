-- Where a ray meets triangles.

local Search = require("moonshade.scene.picking.search")
local candidates = require("moonshade.scene.picking.candidates")
local pieces = require("moonshade.scene.picking.pieces")
local pose = require("moonshade.scene.pose")
local vector = require("moonshade.base.vector")

local vec3, vertexAt = vector.vec3, pieces.vertexAt

--- Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", 1997.
--- Returns the distance along the ray, two barycentric coordinates, and whether the front was hit.
local function meetTriangle(ray, p, a, b, c)
  local ux, uy, uz = p[b] - p[a], p[b + 1] - p[a + 1], p[b + 2] - p[a + 2]
  local vx, vy, vz = p[c] - p[a], p[c + 1] - p[a + 1], p[c + 2] - p[a + 2]
  local sx, sy, sz = ray[1] - p[a], ray[2] - p[a + 1], ray[3] - p[a + 2]
  local dx, dy, dz = ray[4], ray[5], ray[6]
  local hx, hy, hz = dy * vz - dz * vy, dz * vx - dx * vz, dx * vy - dy * vx
  local qx, qy, qz = sy * uz - sz * uy, sz * ux - sx * uz, sx * uy - sy * ux
  local determinant = ux * hx + uy * hy + uz * hz
  local u, v = (sx * hx + sy * hy + sz * hz) / determinant, (dx * qx + dy * qy + dz * qz) / determinant
  -- The slack closes the cracks that rounding would open along shared edges.
  if math.min(u, v, 1 - u - v) >= -1e-9 and determinant ~= 0 then
    return (vx * qx + vy * qy + vz * qz) / determinant, u, v, determinant > 0
  end
end

--- One component of an attribute, at a place in a triangle.
local function blend(values, size, component, corners, u, v)
  local a, b, c = corners[1] * size + component, corners[2] * size + component, corners[3] * size + component
  return values[a] * (1 - u - v) + values[b] * u + values[c] * v
end

--- The normal in the world, times `sign`, and the uv.
local function surfaceAt(piece, m, corners, u, v, sign)
  local all = piece.geometry._arrays
  local normals, uvs = all.normal.values, all.uv and all.uv.values
  local x, y, z
  if piece.isDeformed then
    local first = vertexAt(piece.positions, corners[1])
    x, y, z = (vertexAt(piece.positions, corners[2]) - first)
      :cross(vertexAt(piece.positions, corners[3]) - first)
      :unpack()
  else
    x, y, z =
      blend(normals, 3, 0, corners, u, v), blend(normals, 3, 1, corners, u, v), blend(normals, 3, 2, corners, u, v)
  end
  x, y, z = x * sign, y * sign, z * sign
  local normal = vec3(m[1] * x + m[4] * y + m[7] * z, m[2] * x + m[5] * y + m[8] * z, m[3] * x + m[6] * y + m[9] * z)
  local uv = uvs and vector.vec2(blend(uvs, 2, 0, corners, u, v), blend(uvs, 2, 1, corners, u, v))
  return { normal = normal:normalize(), uv = uv }
end

--- The places in the index of the corners of the triangle that starts at `i`.
local function cornersAt(part, i)
  if part.primitive == "triangle_fan" then
    return part.first, i + 1, i + 2
  elseif part.primitive == "triangle_strip" and (i - part.first) % 2 == 1 then
    return i + 1, i, i + 2
  end
  return i, i + 1, i + 2
end

local function test(search, piece, part, ray, place)
  local index, a, b, c = piece.geometry._arrays.index, cornersAt(part, place)
  if index then
    a, b, c = index.values[a], index.values[b], index.values[c]
  end
  local distance, u, v, isAnticlockwise = meetTriangle(ray, piece.positions, a * 3, b * 3, c * 3)
  if distance and distance >= search.near and distance <= search.far then
    local isFront = isAnticlockwise ~= pose.mirrors(search.object, piece, c)
    if part.side ~= (isFront and "back" or "front") then
      local hit = surfaceAt(piece, ray.fromWorld, { a, b, c }, u, v, isAnticlockwise and 1 or -1)
      hit.face = (part.primitive == "triangles" and math.floor(place / 3) or place) + 1
      hit.distance, hit.instance = distance, piece.instance
      Search.record(search, part, hit)
    end
  end
end

---@param search ms.Search
---@param piece ms.Piece
---@param part ms.DrawnPart
return function(search, piece, part)
  if not pieces.passesWide(search, piece) then
    local placed, ray = pieces.withRay(search, piece)
    candidates.each(search, placed, part, ray, test)
  end
end
