-- Where a view is seen from: an ms_viewpoint, with its arrays named once, since each naming allocates.

local Camera = require("moonshade.scene.camera")
local ffi = require("ffi")
local moment = require("moonshade.base.moment")
local C = require("moonshade.native").C

---@class ms.Viewpoint
---@field raw ffi.cdata*
---@field world ffi.cdata* three rows of four
---@field zoom? number its camera's
---@field projection ffi.cdata*
---@field viewport ffi.cdata* x, y, width and height, from the bottom-left
local Viewpoint = {}
Viewpoint.__index = Viewpoint

local Struct = ffi.typeof("ms_viewpoint")
local SIZE = ffi.sizeof(Struct) --[[@as integer]]

--- It starts at the origin, and sees layer 0.
---@return ms.Viewpoint
function Viewpoint.new()
  local raw = Struct({ world = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0 }, near = 0.1, far = 1, layers = 1 })
  for i = 0, 15, 5 do
    raw.projection[i] = 1
  end
  return setmetatable({ raw = raw, world = raw.world, projection = raw.projection, viewport = raw.viewport }, Viewpoint)
end

---@param x integer
---@param y integer
---@param width integer
---@param height integer
function Viewpoint:setViewport(x, y, width, height)
  local viewport = self.viewport
  viewport[0], viewport[1], viewport[2], viewport[3] = x, y, width, height
end

--- Looks from another point of the lens, through the same window at the focus, and at another point of each pixel.
local function takeSample(self, camera, sample)
  local world, projection = self.world, self.projection
  for axis = 0, 1 do
    local shift = 2 * sample.pixel[axis + 1] / math.max(self.viewport[axis + 2], 1)
    if camera.isPerspectiveCamera then
      local offset = sample.lens[axis + 1] * camera.aperture / 2
      for row = 0, 8, 4 do
        world[row + 3] = world[row + 3] + world[row + axis] * offset
      end
      projection[8 + axis] = projection[8 + axis] - shift - offset * projection[5 * axis] / camera.focus
    else
      projection[12 + axis] = projection[12 + axis] + shift
    end
  end
end

--- Takes a camera's place and projection, for its part of a picture of this size.
---@param camera ms.Camera
---@param width integer
---@param height integer
function Viewpoint:look(camera, width, height)
  local raw, left, top, across, down = self.raw, Camera.region(camera, width, height)
  Camera.writeProjection(camera, math.max(across, 1) / math.max(down, 1), self.projection)
  C.ms_viewpoint_place(raw, camera._handle)
  raw.near, raw.far, raw.layers = camera.near, camera.far, camera._layerMask or 1
  self.zoom = camera.zoom
  self:setViewport(left, height - top - down, across, down)
  if moment.sample then
    takeSample(self, camera, moment.sample)
  end
end

--- For a picture that is larger or smaller by these factors.
---@param across number
---@param up number
function Viewpoint:scaleViewport(across, up)
  local viewport = self.viewport
  local left, bottom = math.floor(viewport[0] * across + 0.5), math.floor(viewport[1] * up + 0.5)
  local right, top = (viewport[0] + viewport[2]) * across, (viewport[1] + viewport[3]) * up
  self:setViewport(left, bottom, math.floor(right + 0.5) - left, math.floor(top + 0.5) - bottom)
end

---@param other ms.Viewpoint
function Viewpoint:copy(other)
  ffi.copy(self.raw, other.raw, SIZE)
end

--- Takes another's place, for drawing something of the renderer's own that no layer hides and no mirror cuts.
---@param other ms.Viewpoint
function Viewpoint:follow(other)
  self:copy(other)
  self.raw.layers, self.raw.is_clipped = 1, false
end

---@param width integer
---@param height integer
---@return boolean
function Viewpoint:covers(width, height)
  return self.viewport[2] == width and self.viewport[3] == height
end

return Viewpoint
