-- The methods that move a geometry's own vertices. Each function returns its matrix.

local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local matrix = require("moonshade.base.matrix")
local vector = require("moonshade.base.vector")

local transforms = {}

local vec3 = vector.vec3
local X, Y, Z, ZERO = vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1), vec3(0, 0, 0)

local function affine(x, y, z, origin)
  return matrix.mat4(x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, origin.x, origin.y, origin.z, 1)
end

local function triple(name, x, y, z)
  return vector.kind(3, { splat = name == "scale" }).check(y == nil and x or { x, y, z }, name .. "'s argument")
end

local function turn(angle)
  kinds.number.check(angle, "the angle")
  return math.cos(angle), math.sin(angle)
end

--- Moves its vertices.
---@param x number|ms.VectorLike
---@param y? number
---@param z? number
function transforms.translate(_, x, y, z)
  return affine(X, Y, Z, triple("translate", x, y, z))
end

--- Scales its vertices about the origin.
---@param x number|ms.VectorLike
---@param y? number
---@param z? number
function transforms.scale(_, x, y, z)
  local by = triple("scale", x, y, z)
  return affine(X * by.x, Y * by.y, Z * by.z, ZERO)
end

--- Turns its vertices about X, by radians.
---@param angle number
function transforms.rotateX(_, angle)
  local cosine, sine = turn(angle)
  return affine(X, vec3(0, cosine, sine), vec3(0, -sine, cosine), ZERO)
end

--- Turns its vertices about Y, by radians.
---@param angle number
function transforms.rotateY(_, angle)
  local cosine, sine = turn(angle)
  return affine(vec3(cosine, 0, -sine), Y, vec3(sine, 0, cosine), ZERO)
end

--- Turns its vertices about Z, by radians.
---@param angle number
function transforms.rotateZ(_, angle)
  local cosine, sine = turn(angle)
  return affine(vec3(cosine, sine, 0), vec3(-sine, cosine, 0), Z, ZERO)
end

--- Transforms its vertices by a matrix that has no perspective.
function transforms.applyMatrix4(_, given)
  local m = matrix.kind(4).check(given, "applyMatrix4's argument")
  if math.max(math.abs(m[4]), math.abs(m[8]), math.abs(m[12]), math.abs(m[16] - 1)) > 1e-5 then
    errors.raise(
      "applyMatrix4's matrix must have 0, 0, 0, 1 as its last row; got %g, %g, %g, %g",
      m[4],
      m[8],
      m[12],
      m[16]
    )
  end
  return m
end

--- Moves the middle of its bounding box to the origin.
function transforms.center(_)
  return nil -- a shape is centred anew each time that it is built
end

return transforms
