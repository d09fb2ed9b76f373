-- A run of a kernel. It can be the root of a graph, which then holds whatever draws the textures that it samples.

local Camera = require("moonshade.scene.camera")
local DrawList = require("moonshade.render.draw_list")
local Job = require("moonshade.graph.job")
local Resource = require("moonshade.graph.resource")
local build = require("moonshade.compute.build")
local errors = require("moonshade.base.errors")
local native = require("moonshade.native")
local polling = require("moonshade.base.polling")
local programs = require("moonshade.effect.programs")
local watch = require("moonshade.effect.watch")
local C = native.C

---@class ms.KernelJob: ms.Job, ms.Root
---@field kernel ms.Kernel
---@field output ms.Resource stands for all that it writes
---@field build ms.KernelBuild
---@field isPure? boolean what it writes follows from what it reads, so it runs only when that has changed
---@field record? ms.JobRecord from its last graph, if that ran
---@field list ms.DrawList it is never drawn, and has the view block
local KernelJob = Job.kindOf("compute")

---@param kernel ms.Kernel
---@return ms.KernelJob
function KernelJob.of(kernel)
  if not kernel._job then
    local fields = { kernel = kernel, origin = kernel._origin, plans = {}, output = Resource.new("", "imported") }
    fields.list = DrawList.new({ root = { _label = "a kernel" } })
    kernel._job = Job.new(KernelJob, fields)
  end
  return kernel._job
end

--- The size is kept out of the resource, where a change would have the graph compiled again.
local function describe(self)
  local name, count = self.kernel._name, self.kernel._count
  self.name, self.width, self.height = name ~= "" and name or "kernel", count[1], count[2] * count[3]
end

--- Adds it to the frame's graph, with what it reads.
---@param frame ms.Frame
function KernelJob:declare(frame)
  local made = build.find(self.kernel, frame.settings.contextNode)
  self.build, self.record = made, nil
  describe(self)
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

---@param camera? ms.Camera
---@return ffi.cdata*? the ms_view, if the kernel reads any of it
local function describeView(self, frame, camera)
  if not self.build.readsView then
    return nil
  end
  local view, moment = self.list, frame.moment
  if not self.build.readsCamera then
    view.description.viewpoint = nil
    view.uniforms.time, view.uniforms.deltaTime = moment.time, moment.deltaTime
    return view.description
  end
  camera = self.kernel._camera or camera or moment.framingCamera
  if camera then
    view.viewpoint:look(Camera.kind.check(camera, "the camera"), moment.width, moment.height)
  end
  view.viewpoint:setViewport(0, 0, moment.width, moment.height)
  view.width, view.height, view.description.viewpoint = moment.width, moment.height, view.viewpoint.raw
  view:fillUniforms(frame, UNBOUNDED --[[@as any]])
  return view.description
end

--- What such a texture keeps of its texels in memory is out of date.
local function noteWrites(textures)
  for i = 1, #textures do
    textures[i]._isWritten, textures[i]._data, textures[i]._texels = true, nil, nil
  end
end

---@param frame ms.Frame
function KernelJob:run(frame)
  local made, count = self.build, self.kernel._count
  if self.isPure and not made.readsView and not C.ms_kernel_has_new_inputs(made.handle) then
    return
  elseif
    not C.ms_kernel_dispatch(made.handle, count[1], count[2], count[3], describeView(self, frame, frame.camera))
  then
    errors.raise("cannot run %s: %s", made.label, native.message())
  end
  noteWrites(made.textures)
end

--- Runs it with no graph, if its last one held nothing else and would be the same again. Returns the GPU's section.
---@param frame ms.Frame
---@return integer?
function KernelJob:runAlone(frame)
  local kernel, made = self.kernel, self.build
  if programs.isBuilding or not (self.record and made == kernel._build and made.isAlone) then
    return nil
  end
  polling.runTopic("uniforms")
  polling.runTopic("followed")
  watch.poll()
  if not build.isCurrent(kernel, frame.settings.contextNode) then
    return nil
  end
  describe(self)
  local count, view = kernel._count, describeView(self, frame, frame.moment.camera)
  local section = C.ms_kernel_dispatch_timed(made.handle, count[1], count[2], count[3], view, self.name)
  noteWrites(made.textures)
  return section ~= 0 and section or nil
end

return KernelJob
