-- An object's own matrix, and moving and turning it from where it is.

local ffi = require("ffi")
local kinds = require("moonshade.base.kinds")
local matrix = require("moonshade.base.matrix")
local quaternion = require("moonshade.base.quaternion")
local spatial = require("moonshade.scene.spatial")
local vector = require("moonshade.base.vector")
local C = require("moonshade.native").C

local steering = {}

local MATRIX, rows = matrix.kind(4), ffi.new("double[12]")
local X, Y, Z = vector.vec3(1, 0, 0), vector.vec3(0, 1, 0), vector.vec3(0, 0, 1)

local function getMatrix(self)
  C.ms_transform_compose(C.ms_object_transform(self._handle), rows)
  return spatial.matrixOf(rows)
end

local function isRigidButForScale(m)
  local axes = {}
  for i = 1, 3 do
    axes[i] = vector.vec3(m[4 * i - 3], m[4 * i - 2], m[4 * i - 1]):normalize()
  end
  local shear = math.abs(axes[1]:dot(axes[2])) + math.abs(axes[2]:dot(axes[3])) + math.abs(axes[3]:dot(axes[1]))
  return shear < 1e-2 and math.abs(m[4]) + math.abs(m[8]) + math.abs(m[12]) + math.abs(m[16] - 1) < 1e-6
end

local function setMatrix(self, m)
  if not isRigidButForScale(m) then
    kinds.refuse("an object's matrix", "a position, a turn and a scale (geometry:applyMatrix4 can shear)", m)
  end
  self.position, self.quaternion, self.scale = m:decompose()
end

---@type ms.Field
steering.matrix = {
  kind = MATRIX,
  order = -1,
  get = getMatrix,
  set = setMatrix,
  doc = "Its position, turn and scale as one. Reading it gives a copy.",
}

local methods = {}
steering.methods = methods

local function turnOf(axis, angle)
  return quaternion.quat.fromAxisAngle(axis, kinds.number.check(angle, "the angle"))
end

--- Turns it about an axis of its own space.
---@param axis ms.VectorLike
---@param angle number in radians
---@return ms.Object
function methods.rotateOnAxis(self, axis, angle)
  self.quaternion = (self.quaternion * turnOf(axis, angle)):normalize()
  return self
end

--- Turns it about a direction of the world.
---@param axis ms.VectorLike
---@param angle number in radians
---@return ms.Object
function methods.rotateOnWorldAxis(self, axis, angle)
  local direction = vector.vec3(vector.unpack3(axis, "the axis"))
  return methods.rotateOnAxis(self, self:getWorldQuaternion():inverse() * direction, angle)
end

--- Moves it along an axis of its own space, by a distance in its parent's.
---@param axis ms.VectorLike
---@param distance number
---@return ms.Object
function methods.translateOnAxis(self, axis, distance)
  local step = vector.vec3(vector.unpack3(axis, "the axis")) * kinds.number.check(distance, "the distance")
  self.position = self.position + self.quaternion * step
  return self
end

for name, axis in pairs({ X = X, Y = Y, Z = Z }) do
  --- Turns it about that axis of its own.
  ---@param angle number in radians
  ---@return ms.Object
  methods["rotate" .. name] = function(self, angle)
    return methods.rotateOnAxis(self, axis, angle)
  end
  --- Moves it along that axis of its own.
  ---@param distance number
  ---@return ms.Object
  methods["translate" .. name] = function(self, distance)
    return methods.translateOnAxis(self, axis, distance)
  end
end

--- Turns it further, in its parent's space.
---@param turn ms.Quat
---@return ms.Object
function methods.applyQuaternion(self, turn)
  self.quaternion = quaternion.kind.check(turn, "applyQuaternion's argument") * self.quaternion
  return self
end

--- Takes it through a matrix, in its parent's space.
---@param m ms.Mat4
---@return ms.Object
function methods.applyMatrix4(self, m)
  setMatrix(self, MATRIX.check(m, "applyMatrix4's argument") * getMatrix(self))
  return self
end

--- Its scale in the world.
---@return ms.Vec3
function methods.getWorldScale(self)
  return (select(3, spatial.worldMatrix(self):decompose()))
end

return steering
