-- ms.PerspectiveCamera and ms.OrthographicCamera.

local Object = require("moonshade.scene.object")
local arrays = require("moonshade.resources.arrays")
local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local moment = require("moonshade.base.moment")
local kinds = require("moonshade.base.kinds")
local matrix = require("moonshade.base.matrix")
local tables = require("moonshade.base.tables")
local vector = require("moonshade.base.vector")

local Camera = {}

---@class ms.Camera: ms.Object

--- The part of a frame that the camera draws, in pixels: x, y, width and height from the top-left.
---@param self ms.Camera
---@param width integer
---@param height integer
---@return integer, integer, integer, integer
function Camera.region(self, width, height)
  local viewport = self._viewport
  if not viewport then
    return 0, 0, width, height
  end
  -- Edges are rounded, not sizes, so that neighbouring viewports meet exactly.
  local left, top = math.floor(viewport[1] * width + 0.5), math.floor(viewport[2] * height + 0.5)
  local right = math.floor((viewport[1] + viewport[3]) * width + 0.5)
  local bottom = math.floor((viewport[2] + viewport[4]) * height + 0.5)
  return left, top, right - left, bottom - top
end

local function checkExtent(self, low, high)
  if self[low] == self[high] then
    errors.raise("%s sees nothing: its %s and %s are both %.14g", tostring(self), low, high, self[low])
  end
end

--- Writes the projection's 16 numbers, column by column from index 0.
---@param self ms.Camera
---@param aspect number of what it draws into
---@param out ffi.cdata*
function Camera.writeProjection(self, aspect, out)
  local near, far, zoom = self.near, self.far, self.zoom
  checkExtent(self, "near", "far")
  ffi.fill(out, 16 * 8)
  if self.isPerspectiveCamera then
    out[5] = zoom / math.tan(math.rad(self.fov) / 2)
    out[0] = out[5] / (self._aspect or aspect)
    local ratio = near / far -- written so, `far` may be infinite
    out[10], out[11], out[14] = (ratio + 1) / (ratio - 1), -1, 2 * near / (ratio - 1)
  else
    checkExtent(self, "left", "right")
    checkExtent(self, "bottom", "top")
    out[0], out[5], out[10] = 2 * zoom / (self.right - self.left), 2 * zoom / (self.top - self.bottom), 2 / (near - far)
    out[12], out[13] = -out[0] * (self.right + self.left) / 2, -out[5] * (self.top + self.bottom) / 2
    out[14], out[15] = (far + near) / (near - far), 1
  end
end

local function frameAspect(self)
  local _, _, width, height = Camera.region(self, moment.width, moment.height)
  return math.max(width, 1) / math.max(height, 1)
end

local function projectionMatrix(self)
  local numbers = ffi.new("double[16]")
  Camera.writeProjection(self, frameAspect(self), numbers)
  return matrix.mat4(arrays.toList(numbers, 16))
end

--- From the view to the world. A camera's scale does not count, and a mirrored one has its x turned back.
local function placement(self)
  local m = Object.worldMatrix(self)
  for first = 1, 9, 4 do
    m[first], m[first + 1], m[first + 2] = vector.vec3(m[first], m[first + 1], m[first + 2]):normalize():unpack()
  end
  if m:determinant() < 0 then
    m[1], m[2], m[3] = -m[1], -m[2], -m[3]
  end
  return m
end

local function viewMatrix(self)
  return placement(self):inverse()
end

--- The point in view space at a position in frame pixels, and a depth from -1 to 1.
local function toView(self, x, y, depth)
  local left, top, width, height = Camera.region(self, moment.width, moment.height)
  local across, up = (x - left) / math.max(width, 1) * 2 - 1, 1 - (y - top) / math.max(height, 1) * 2
  return projectionMatrix(self):inverse() * vector.vec3(across, up, depth)
end

local methods = {}

function methods._finishClone(self, original)
  self._aim = tables.deepCopy(original._aim)
end

--- Where a point of the world shows: x and y in frame pixels from the top-left, and z from -1 (near) to 1 (far).
---@param point ms.VectorLike
---@return ms.Vec3
function methods.project(self, point)
  local left, top, width, height = Camera.region(self, moment.width, moment.height)
  local clip = projectionMatrix(self) * viewMatrix(self) * vector.vec3(vector.unpack3(point, "project's point"))
  return vector.vec3(left + (clip.x + 1) / 2 * width, top + (1 - clip.y) / 2 * height, clip.z)
end

--- The point of the world that `project` takes to this one.
---@param point ms.VectorLike
---@return ms.Vec3
function methods.unproject(self, point)
  return placement(self) * toView(self, vector.unpack3(point, "unproject's point"))
end

--- The ray through a position in frame pixels from the top-left.
---@param x number
---@param y number
---@return { origin: ms.Vec3, direction: ms.Vec3 }
function methods.ray(self, x, y)
  local onNearPlane = toView(self, kinds.number.check(x, "ray's x"), kinds.number.check(y, "ray's y"), -1)
  local origin, direction = vector.vec3(0), onNearPlane
  if self.isOrthographicCamera then
    -- With a negative `near` it also sees what lies behind it.
    origin, direction = vector.vec3(onNearPlane.x, onNearPlane.y, math.max(onNearPlane.z, 0)), vector.vec3(0, 0, -1)
  end
  local toWorld = placement(self)
  return { origin = toWorld * origin, direction = toWorld:transformDirection(direction):normalize() }
end

local FRACTIONS = vector.kind(4)

local VIEWPORT = kinds.optional({
  name = "{x, y, width, height} as fractions of the frame",
  type = "ms.Vec4|ms.VectorLike",
  copy = FRACTIONS.copy,
  check = function(value, label)
    local viewport = FRACTIONS.check(value, label)
    local x, y, width, height = unpack(viewport)
    if not (x >= 0 and y >= 0 and width >= 0 and height >= 0 and x + width <= 1.0001 and y + height <= 1.0001) then
      errors.raise("%s must lie within the frame, in fractions from 0 to 1; got %s", label, tostring(viewport))
    end
    return viewport
  end,
})

local Base = class.define("Camera", {
  parent = Object.Class,
  methods = methods,
  fields = {
    zoom = { kind = kinds.positive, default = 1, doc = "Magnifies the picture." },
    viewport = { kind = VIEWPORT, doc = "The part of the frame that it draws, from the top-left. The rest is kept." },
    projectionMatrix = { get = projectionMatrix, doc = "For the renderer's frame." },
    matrixWorldInverse = { get = viewMatrix, doc = "From the world to its view, with no scale." },
  },
})

Camera.kind = kinds.instance(Base)

local function number(kind, default, doc)
  return { kind = kind, default = default, doc = doc }
end

local ANGLE = kinds.where("degrees above 0 and below 180", function(value)
  return type(value) == "number" and value > 0 and value < 180
end, "number")

local DISTANCE = kinds.where("a number above 0, or math.huge", function(value)
  return type(value) == "number" and value > 0
end, "number")

Camera.distanceKind = DISTANCE

Camera.newPerspective, Camera.PerspectiveClass = Object.define("PerspectiveCamera", {
  parent = Base,
  fields = {
    fov = number(ANGLE, 50, "From the bottom of the picture to the top, in degrees."),
    near = number(kinds.positive, 0.1, "Nothing nearer is drawn."),
    far = number(DISTANCE, 2000, "Nothing farther is drawn."),
    focus = number(kinds.positive, 10, "The distance that is sharp, and at which a stereo pass's eyes see the same."),
    aperture = number(kinds.notNegative, 0, "The diameter of its lens in world units, for `render --accumulate`."),
    aspect = {
      kind = kinds.optional(kinds.positive),
      doc = "Width over height. It follows what is drawn into, unless it is set.",
      get = function(self)
        return self._aspect or frameAspect(self)
      end,
    },
  },
})

Camera.newOrthographic = Object.define("OrthographicCamera", {
  parent = Base,
  fields = {
    left = number(kinds.number, -1, "The left edge of what it sees."),
    right = number(kinds.number, 1, "The right edge."),
    top = number(kinds.number, 1, "The top edge."),
    bottom = number(kinds.number, -1, "The bottom edge."),
    near = number(kinds.number, 0.1, "Nothing nearer is drawn."),
    far = number(kinds.number, 2000, "Nothing farther is drawn."),
  },
})

return Camera
