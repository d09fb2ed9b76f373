-- Two resources that take turns, so that a job can read what it drew in the frame before.

local Resource = require("moonshade.graph.resource")
local moment = require("moonshade.base.moment")
local C = require("moonshade.native").C

---@class ms.History
---@field present ms.Resource
---@field previous ms.Resource only a job that starts the history writes it, so reading it orders nothing else
---@field source? ms.History from before a reload, whose pictures it takes before it is next used
---@field converges? boolean it advances while a picture settles, though those renders are repeats
---@field stepCount integer how many frames have used it
---@field isNew? boolean whether this frame is its first, which takes all its steps even if it is a repeat
local History = {}
History.__index = History

---@param name string
---@return ms.History
function History.new(name)
  local self = setmetatable({ stepCount = 0 }, History)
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
  if width ~= self.present.width or height ~= self.present.height then
    self.present.isWritten, self.previous.isWritten = false, false
  end
  self.present:setSize(width, height, samples).layout = layout
  self.previous:setSize(width, height, samples).layout = layout
end

---@param self ms.History
---@return ms.History? source
local function fittingSource(self)
  local own, other = self.present, self.source and self.source.present
  if other and other.layout and other.layout.formats[1] == own.layout.formats[1] then
    return other.width == own.width and other.height == own.height and self.source or nil
  end
end

--- Whether it has no picture, and will inherit none.
---@return boolean
function History:isEmpty()
  local holder = fittingSource(self) or self
  return not (holder.present.isWritten or holder.previous.isWritten)
end

--- Where the attachments differ, only the first is known to mean the same.
---@param from ms.Resource
---@param to ms.Resource
local function copy(from, to)
  local isAlike = from.layout == to.layout
  for attachment = 1, isAlike and #to.layout.formats or 1 do
    C.ms_texture_copy(from:texture(attachment)._handle, to:texture(attachment)._handle)
  end
  if isAlike and to.layout.readsDepth then
    C.ms_texture_copy(from:texture("depth")._handle, to:texture("depth")._handle)
  end
  to.isWritten = from.isWritten
end

local SIDES = { "present", "previous" }

---@param self ms.History
local function takeSource(self)
  local source = fittingSource(self)
  if source then
    for _, side in ipairs(SIDES) do
      copy(source[side], self[side])
    end
  end
  self.source = nil
end

--- The side that was drawn last, if either has been.
---@return ms.Resource?
function History:newest()
  takeSource(self)
  return self.present.isWritten and self.present or self.previous.isWritten and self.previous or nil
end

--- Makes what was last drawn the previous picture.
function History:advance()
  local present, previous = self.present, self.previous
  if present.isWritten then
    present.own, previous.own = previous.own, present.own
    present.ownLayout, previous.ownLayout = previous.ownLayout, present.ownLayout
    present.isWritten, previous.isWritten = false, true
  end
end

--- Called before each frame that uses it.
---@param isRepeat boolean the last step is drawn again
function History:begin(isRepeat)
  takeSource(self)
  self.isNew, self.stepCount = not self.present.isWritten, self.stepCount + 1
  if not isRepeat or self.converges and moment.settling then
    self:advance()
  end
end

return History
