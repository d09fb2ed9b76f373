-- A run of a kernel. It can be the root of a graph, which then holds whatever draws the textures that it samples.

local Camera = require("moonshade.scene.camera")
local DrawList = require("moonshade.render.draw_list")
local Job = require("moonshade.graph.job")
local Resource = require("moonshade.graph.resource")
local build = require("moonshade.compute.build")
local errors = require("moonshade.base.errors")
local native = require("moonshade.native")
local C = native.C

---@class ms.KernelJob: ms.Job, ms.Root
---@field kernel ms.Kernel
---@field output ms.Resource stands for all that it writes
---@field build ms.KernelBuild
---@field isPure? boolean what it writes follows from what it reads, so it runs only when that has changed
---@field view? ms.DrawList only for its view block
local KernelJob = Job.kindOf("compute")

---@param kernel ms.Kernel
---@return ms.KernelJob
function KernelJob.of(kernel)
  if not kernel._job then
    local fields = { kernel = kernel, origin = kernel._origin, plans = {}, output = Resource.new("", "imported") }
    kernel._job = Job.new(KernelJob, fields)
  end
  return kernel._job
end

--- Adds it to the frame's graph, with what it reads.
---@param frame ms.Frame
function KernelJob:declare(frame)
  local kernel = self.kernel
  local count, made = kernel._count, build.find(kernel, frame.settings.contextNode)
  self.name, self.build = kernel.name == "" and "kernel" or kernel.name, made
  -- The size is kept out of the resource, where a change would have the graph compiled again.
  self.width, self.height = count[1], count[2] * count[3]
  frame:noteBuild(made --[[@as any]])
  frame.graph:write(self, self.output)
  for _, need in ipairs(made.needs) do
    if need.kind then
      frame:provide(need, self)
    end
  end
end

---@param frame ms.Frame
function KernelJob:discover(frame)
  self:declare(frame)
  self.isRoot = true
end

-- In place of a framebuffer: a kernel's numbers have all the range of floats.
local UNBOUNDED = { formats = { "rgba32f" } }

---@return ffi.cdata* the ms_view
local function describeView(self, frame)
  self.view = self.view or DrawList.new({})
  local view, moment = self.view, frame.moment
  local camera = self.kernel._camera or frame.camera or moment.framingCamera
  if camera then
    view.viewpoint:look(Camera.kind.check(camera, "the camera"), frame.width, frame.height)
  end
  view.viewpoint:setViewport(0, 0, frame.width, frame.height)
  view.width, view.height = frame.width, frame.height
  view:fillUniforms(frame, UNBOUNDED --[[@as any]])
  return view.description
end

---@param frame ms.Frame
function KernelJob:run(frame)
  local made, count = self.build, self.kernel._count
  if self.isPure and not made.readsView and not C.ms_kernel_has_new_inputs(made.handle) then
    return
  end
  local view = made.readsView and describeView(self, frame) or nil
  if not C.ms_kernel_dispatch(made.handle, count[1], count[2], count[3], view) then
    errors.raise("cannot run %s: %s", made.label, native.message())
  end
  for _, storage in ipairs(made.storages) do
    local owner = storage.owner
    if owner._textureType then
      owner._isWritten, owner._data, owner._texels = true, nil, nil
    end
  end
end

return KernelJob
