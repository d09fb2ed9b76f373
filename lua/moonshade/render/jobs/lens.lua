-- A camera's projection as uniforms, for turning a depth texture back into places.

local Camera = require("moonshade.scene.camera")
local N = require("moonshade.nodes.core")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local primitives = require("moonshade.nodes.primitives")
local viewBlock = require("moonshade.nodes.view_block")

require("moonshade.nodes.derived")

---@class ms.Lens: ms.Need
---@field owner { camera: ms.Camera, origin?: ms.Origin }
---@field label string
---@field uniforms { range: ms.Node, frustum: ms.Node }
---@field range ms.Node near, far, 1 if it is orthographic, and 1 if depth is logarithmic
---@field frustum ms.Node half the frame's width and height, and their centre, at a distance of 1 in perspective
local Lens = {}
Lens.__index = Lens

---@param owner { camera: ms.Camera }
---@param label string names the camera in a message
---@return ms.Lens
function Lens.new(owner, label)
  local self = setmetatable({ kind = "lens", owner = owner, label = label, uniforms = {} }, Lens)
  for _, name in ipairs({ "range", "frustum" }) do
    self.uniforms[name] = N.uniform({ 1, 2, 0, 0 })
    self[name] = primitives.late("vec4", function(builder)
      builder:need(self)
      return self.uniforms[name]
    end)
  end
  return self
end

local projection, four = ffi.new("double[16]"), {}

local function set(uniform, x, y, z, w)
  four[1], four[2], four[3], four[4] = x, y, z, w
  uniform.value = four
end

--- An ArrayCamera's depths are those of its cameras, which must agree on what a depth means.
local function cameraOf(self)
  local camera = Camera.kind.check(self.owner.camera, self.label)
  local cameras = camera._cameras
  local first = cameras and cameras[1] or camera
  for i = 2, cameras and #cameras or 0 do
    local other = cameras[i]
    if
      other.near ~= first.near
      or other.far ~= first.far
      or other.isOrthographicCamera ~= first.isOrthographicCamera
    then
      local problem = "a depth is a distance only if the cameras of an ArrayCamera have one type, near and far"
      errors.raiseAt(self.owner.origin or errors.origin(), problem)
    end
  end
  return first
end

---@param self ms.Lens
---@param frame ms.Frame
---@param reader ms.Job
function Lens.provide(self, frame, reader)
  reader.list.isStale = true
  local camera = cameraOf(self)
  local isOrthographic = camera.isOrthographicCamera
  local isLogarithmic = frame.settings.logarithmicDepthBuffer and not isOrthographic
  local far = math.min(camera.far, viewBlock.FARTHEST)
  set(self.uniforms.range, camera.near, far, isOrthographic and 1 or 0, isLogarithmic and 1 or 0)
  local left, top, width, height = Camera.region(camera, frame.width, frame.height)
  width, height = math.max(width, 1), math.max(height, 1)
  Camera.writeProjection(camera, width / height, projection)
  -- The middle of the frame, in the clip space of the viewport.
  local x, y = (frame.width - 2 * left) / width - 1, 1 - (frame.height - 2 * top) / height
  local across, up = 1 / projection[0], 1 / projection[5]
  set(
    self.uniforms.frustum,
    across * frame.width / width,
    up * frame.height / height,
    (x - projection[12]) * across,
    (y - projection[13]) * up
  )
end

--- The z in view space, which is negative, of a value from a depth texture.
---@param depth ms.Node
---@return ms.Node
function Lens:viewZ(depth)
  local near, far = self.range.x, self.range.y
  local perspective, logarithmic =
    -N.perspectiveDepthToViewZ(depth, near, far), N.exp2(N.mix(N.log2(near), N.log2(far), depth))
  local distance = N.select(self.range.w:greaterThan(0), logarithmic, perspective)
  return N.uniformFlow(-N.select(self.range.z:greaterThan(0), N.mix(near, far, depth), distance))
end

--- Half the width and height of what is seen at this z.
---@param viewZ ms.Node
---@return ms.Node
function Lens:halfExtent(viewZ)
  return self.frustum.xy * N.mix(-viewZ, 1, self.range.z)
end

--- The point in view space that shows at `uv`, from the top-left.
---@param uv ms.Node
---@param viewZ ms.Node
---@return ms.Node
function Lens:position(uv, viewZ)
  return N.vec3(
    ((uv - 0.5) * N.vec2(2, -2) * self.frustum.xy + self.frustum.zw) * N.mix(-viewZ, 1, self.range.z),
    viewZ
  )
end

return Lens
