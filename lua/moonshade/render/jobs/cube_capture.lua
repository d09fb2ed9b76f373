-- What a cube camera sees: six views, and a job that gathers their pictures into its cube map.

local Job = require("moonshade.graph.job")
local N = require("moonshade.nodes.core")
local Resource = require("moonshade.graph.resource")
local View = require("moonshade.render.view")
local cubeFaces = require("moonshade.render.cube_faces")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local layouts = require("moonshade.render.layouts")
local textures = require("moonshade.nodes.textures")
local C = require("moonshade.native").C

---@class ms.CaptureJob: ms.Job
---@field camera ms.Object
---@field views ms.View[]
---@field cube ms.Resource
local CaptureJob = Job.kindOf("copy")

local faceSlot = textures.newSlot()
local copier

---@param camera ms.Object a CubeCamera
---@return ms.CaptureJob
function CaptureJob.new(camera)
  local self = Job.new(CaptureJob, { name = "cube camera", camera = camera, views = {}, origin = errors.origin() })
  self.cube = Resource.ofTextures(self.name, { camera.texture })
  for face, side in ipairs({ "+x", "-x", "+y", "-y", "+z", "-z" }) do
    local view = View.new("cube camera " .. side)
    view.target, view.origin, view.isCapture = Resource.new(view.name, "transient"), self.origin, true
    view.leftOut, self.views[face] = camera.texture, view
  end
  return self
end

--- Scripts' cube maps are left-handed, which no camera can draw. So each face is drawn with left and right exchanged,
--- and is turned back as it is gathered. The camera's own rotation does not count: the map is looked up in the world.
---@param viewpoint ms.Viewpoint
local function aim(viewpoint, camera, basis)
  local raw, world, projection, near, far =
    viewpoint.raw, viewpoint.world, viewpoint.projection, camera.near, camera.far
  C.ms_viewpoint_place(raw, camera._handle)
  for row = 0, 2 do
    local sign = row == 0 and -1 or 1
    world[row * 4], world[row * 4 + 1] = -sign * basis[row + 1], sign * basis[row + 4]
    world[row * 4 + 2] = -sign * basis[row + 7]
  end
  local ratio = near / far
  ffi.fill(projection, 16 * 8)
  projection[0], projection[5], projection[11] = 1, 1, -1
  projection[10], projection[14] = (ratio + 1) / (ratio - 1), 2 * near / (ratio - 1)
  raw.near, raw.far, raw.layers = near, far, camera._layerMask or 1
  viewpoint:setViewport(0, 0, camera.size, camera.size)
end

---@param frame ms.Frame
---@param scene ms.Object
function CaptureJob:declare(frame, scene)
  local camera, size = self.camera, self.camera.size
  if not frame.graph:add(self) then
    return
  elseif camera.near >= camera.far then
    errors.raiseAt(self.origin, "%s sees nothing: its near must be less than its far", tostring(camera))
  end
  frame.graph:write(self, self.cube:setSize(size, size))
  copier = copier
    or cubeFaces.newList(textures.ofSlot(faceSlot):sample(N.vec2(1 - N.uv().x, N.uv().y)), "a cube camera")
  copier:prepare(frame)
  copier:provideNeeds(frame, self)
  for face, view in ipairs(self.views) do
    aim(view.viewpoint, camera, cubeFaces.BASES[face])
    view:survey(frame, scene, size, size)
    view.target:setSize(size, size, frame.settings.samples).layout = layouts.scene(frame.settings)
    view:declare(frame, view.target, true)
    self:read(view.target)
  end
end

---@param frame ms.Frame
function CaptureJob:run(frame)
  local cube = self.cube.colors[1]
  for face, view in ipairs(self.views) do
    textures.fill(faceSlot, view.target:texture(1))
    cubeFaces.drawFace(frame, copier, cube, 0, face)
  end
  textures.fill(faceSlot, nil)
  C.ms_texture_touch(cube._handle)
end

--- For a camera with autoUpdate. Within a capture, other cube maps show what they last captured, so that two cameras
--- can see each other's objects.
---@param need { job: ms.CaptureJob }
---@param frame ms.Frame
---@param reader ms.Job
---@return ms.Resource?
function CaptureJob.provide(need, frame, reader)
  local self, view = need.job, reader.view
  local scene = self.camera ---@type any
  while scene._parent do
    scene = scene._parent
  end
  scene = scene == self.camera and view and view.scene or scene
  if view and view.isCapture or scene == self.camera then
    return nil
  end
  self:declare(frame, scene)
  reader:read(self.cube)
  return self.cube
end

return CaptureJob
