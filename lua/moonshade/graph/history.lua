-- Two resources that take turns, so that a job can read what it drew in the frame before.

local Resource = require("moonshade.graph.resource")

---@class ms.History
---@field present ms.Resource
---@field previous ms.Resource no job writes it, so reading it orders nothing
local History = {}
History.__index = History

---@param name string
---@return ms.History
function History.new(name)
  local self = setmetatable({}, History)
  self.present, self.previous = Resource.new(name, "kept"), Resource.new("the previous " .. name, "kept")
  self.present.history, self.previous.history = self, self
  return self
end

--- At a new size, the previous picture is transparent black.
---@param layout ms.AttachmentLayout
---@param width integer
---@param height integer
---@param samples? integer
function History:describe(layout, width, height, samples)
  self.present:setSize(width, height, samples).layout = layout
  self.previous:setSize(width, height, samples).layout = layout
end

--- Makes what was last drawn the previous picture.
function History:advance()
  local present, previous = self.present, self.previous
  if present.isWritten then
    present.own, previous.own = previous.own, present.own
    present.ownLayout, previous.ownLayout = previous.ownLayout, present.ownLayout
    present.isWritten = false
  end
end

return History
