-- A render of a node.

local ScreenJob = require("moonshade.render.jobs.screen")
local values = require("moonshade.nodes.values")

---@class ms.NodeRoot: ms.Root
---@field job ms.ScreenJob
---@field target? ms.Resource
local NodeRoot = {}
NodeRoot.__index = NodeRoot

local OUTPUT = values.slotKind("vec4")

--- Kept on the node, so that its program and its plans last from frame to frame and go when it goes.
---@param output ms.Node
---@param destination table
---@param target ms.Resource
---@param mode table<string, any>
---@return ms.NodeRoot
function NodeRoot.of(output, destination, target, mode)
  if not output._roots then
    output._job = ScreenJob.new(OUTPUT.check(output, "the node to draw"), "output", "the output")
    output._roots = setmetatable({}, { __mode = "k" })
  end
  local self = output._roots[destination] or setmetatable({ job = output._job, plans = {} }, NodeRoot)
  output._roots[destination], self.target, self.job.list.mode = self, target, mode
  return self
end

---@param frame ms.Frame
function NodeRoot:discover(frame)
  frame.graph:write(self.job, self.target)
  self.job.isRoot = true
  self.job:discover(frame)
end

---@param frame ms.Frame
---@param hasDrawn boolean
function NodeRoot:finish(frame, hasDrawn)
  local latest = rawget(frame.destination, "latest")
  if hasDrawn and latest then
    latest.holder = nil -- the display's picture has no depth any more
  end
  self.target = nil
end

return NodeRoot
