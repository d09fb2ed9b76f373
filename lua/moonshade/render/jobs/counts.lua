-- Works out each countNode of a scene, before the jobs that draw it.

local KernelJob = require("moonshade.render.jobs.kernel")
local counting = require("moonshade.scene.counting")

local counts = {}

local function isWithin(object, root)
  while object and object ~= root do
    object = object._parent
  end
  return object ~= nil
end

--- Objects share their programs, so the need does not say whose it is.
---@param _ ms.Need
---@param frame ms.Frame
---@param reader ms.Job
function counts.provide(_, frame, reader)
  for object in pairs(counting.objects) do
    if not object.isDisposed and isWithin(object, reader.list.root) then
      local counter = object._counter
      local job = KernelJob.of(counter.kernel)
      if frame.graph:add(job) then
        if counter.most.value ~= object.count then
          counter.most.value = object.count
        end
        job.output.name, job.isPure = "countNode", true
        job:declare(frame)
      end
      reader:read(job.output)
    end
  end
end

return counts
