-- Draws a view's objects, or some phases of them.

local Job = require("moonshade.graph.job")
local C = require("moonshade.native").C

---@class ms.SceneJob: ms.Job, ms.PassSettings
---@field view ms.View
---@field list ms.DrawList
---@field clearsAll? boolean the whole target, of which the viewport is only a part
local SceneJob = Job.kindOf("scene")

---@param view ms.View
---@param list ms.DrawList
---@param Kind? table a class that builds on this one
---@return ms.SceneJob
function SceneJob.new(view, list, Kind)
  return Job.new(Kind or SceneJob, { view = view, list = list })
end

--- Only the rasteriser sees a jitter, so it outdates no list and no shadow.
---@param list ms.DrawList
---@param jitter? number[] in pixels
local function shift(list, jitter)
  local crop, viewport = list.uniforms.tileCrop, list.viewpoint.viewport
  for axis = 0, 1 do
    crop[axis], crop[axis + 2] = 1, jitter and 2 * jitter[axis + 1] / math.max(viewport[axis + 2], 1) or 0
  end
end

---@param frame ms.Frame
function SceneJob:run(frame)
  local framebuffer, view = self.target:ready(), self.view
  if self.clearsAll then
    C.ms_target_clear(framebuffer.handle)
  end
  if self.list == view.objects then
    view:sendData()
  end
  if self.list.mode.keepsPast then
    shift(self.list, view.jitter)
  end
  self.list:draw(frame, framebuffer, self)
end

return SceneJob
