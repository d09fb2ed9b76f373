-- Helpers that show space and objects: a grid, axes, a box, a camera's view and a skeleton.

local Camera = require("moonshade.scene.camera")
local Object = require("moonshade.scene.object")
local bounds = require("moonshade.scene.bounds")
local color = require("moonshade.base.color")
local helper = require("moonshade.scene.helpers.helper")
local kinds = require("moonshade.base.kinds")
local vector = require("moonshade.base.vector")

local guides = {}

local Color, vec3 = color.Color, vector.vec3

local function tint(default, doc)
  return { kind = color.kind, default = Color(default), doc = doc }
end

guides.newGrid = helper.define("GridHelper", {
  size = { kind = kinds.notNegative, default = 10, doc = "Along X and along Z." },
  divisions = { kind = kinds.integer(1, 100000), default = 10, doc = "Cells along each side." },
  color1 = tint("#444444", "Of the two lines through the centre."),
  color2 = tint("#888888", "Of the others."),
}, function(self, pen)
  local half, divisions = self.size / 2, self.divisions
  for i = 0, divisions do
    local at, shade = half * (2 * i / divisions - 1), 2 * i == divisions and self.color1 or self.color2
    pen({ -half, 0, at }, { half, 0, at }, shade)
    pen({ at, 0, -half }, { at, 0, half }, shade)
  end
end)

guides.newAxes = helper.define("AxesHelper", {
  size = { kind = kinds.notNegative, default = 1, doc = "The length of each axis: X is red, Y green and Z blue." },
}, function(self, pen)
  pen(vec3(0), { self.size, 0, 0 }, Color(1, 0, 0), Color(1, 0.6, 0))
  pen(vec3(0), { 0, self.size, 0 }, Color(0, 1, 0), Color(0.6, 1, 0))
  pen(vec3(0), { 0, 0, self.size }, Color(0, 0, 1), Color(0, 0.6, 1))
end)

guides.newBox = helper.define("BoxHelper", {
  object = { kind = kinds.optional(Object.kind), doc = "Whose bounds in the world it shows." },
  color = tint("#ffff00", "Of its lines."),
}, function(self, pen, object)
  local box = bounds.of(object, self)
  local function side(z)
    return helper.square(function(x, y)
      return box.center + box.size * vec3(x, y, z) / 2
    end)
  end
  helper.box(pen, side(-1), side(1), self.color)
end)

local FRUSTUM, CONE, UP, AXIS, CROSS =
  Color("#ffaa00"), Color("#ff0000"), Color("#00aaff"), Color("#ffffff"), Color("#333333")

guides.newCamera = helper.define("CameraHelper", {
  object = { kind = kinds.optional(Camera.kind), doc = "The camera whose view it shows." },
}, function(_, pen, camera)
  local toView, toWorld = camera.projectionMatrix:inverse(), camera.matrixWorldInverse:inverse()
  local depth = camera.far < math.huge and camera.far or camera.near * 1e6
  local function near(x, y)
    return toWorld * (toView * vec3(x, y, -1))
  end
  local function far(x, y)
    local point = toView * vec3(x, y, -1)
    return toWorld * (camera.isPerspectiveCamera and point * depth / camera.near or vec3(point.x, point.y, -depth))
  end
  local eye = toWorld * vec3(0)
  helper.box(pen, helper.square(near), helper.square(far), FRUSTUM)
  for _, corner in ipairs(helper.square(near)) do
    pen(eye, corner, CONE)
  end
  helper.loop(pen, { near(0.7, 1.1), near(-0.7, 1.1), near(0, 2) }, UP)
  pen(near(0, 0), far(0, 0), AXIS)
  pen(eye, near(0, 0), CROSS)
  for _, plane in ipairs({ near, far }) do
    pen(plane(-1, 0), plane(1, 0), CROSS)
    pen(plane(0, -1), plane(0, 1), CROSS)
  end
end)

local TIP, BASE = Color(0, 0, 1), Color(0, 1, 0)

guides.newSkeleton = helper.define("SkeletonHelper", {
  object = { kind = kinds.optional(Object.kind), doc = "It shows the bones below this, and those of the skins there." },
}, function(_, pen, root)
  local isDrawn = {}
  local function draw(bone)
    if not isDrawn[bone] and bone._parent and bone._parent.isBone then
      isDrawn[bone] = true
      pen(bone:getWorldPosition(), bone._parent:getWorldPosition(), TIP, BASE)
    end
  end
  root:traverse(function(object)
    for _, bone in ipairs(object._skeleton and object._skeleton._bones or { object.isBone and object or nil }) do
      draw(bone)
    end
  end)
end, { depthTest = false, depthWrite = false, transparent = true })

return guides
