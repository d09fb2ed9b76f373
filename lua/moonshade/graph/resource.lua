-- A resource is what one job draws and others read: colour textures and perhaps a depth texture, all of one size.

local Framebuffer = require("moonshade.resources.framebuffer")

---@class ms.Resource
---@field name string
---@field life ms.Life
---@field layout? ms.AttachmentLayout of any but an imported one
---@field width integer
---@field height integer
---@field samples integer
---@field framebuffer? ms.Framebuffer a transient one has this only while its plan runs
---@field colors? ms.Texture[] in place of a framebuffer
---@field own? ms.Framebuffer what it has in place of a shared one
---@field ownLayout? ms.AttachmentLayout
---@field history? ms.History of which it is one side
---@field writer? ms.Job the latest in the graph that is being made
---@field isWritten? boolean since its history last advanced
local Resource = {}
Resource.__index = Resource

--- A transient resource shares its memory with others, and means nothing outside a frame. A kept one has memory of its
--- own, made when it is first drawn. An imported one is given its framebuffer by its owner.
---@alias ms.Life "transient"|"kept"|"imported"

---@param name string
---@param life ms.Life
---@param layout? ms.AttachmentLayout
---@return ms.Resource
function Resource.new(name, life, layout)
  return setmetatable({ name = name, life = life, layout = layout, width = 1, height = 1, samples = 1 }, Resource)
end

--- Textures that no job of this frame need draw.
---@param name string
---@param colors ms.Texture[]
---@return ms.Resource
function Resource.ofTextures(name, colors)
  local self = Resource.new(name, "imported")
  self.colors = colors
  return self
end

---@param width integer
---@param height integer
---@param samples? integer
---@return ms.Resource self
function Resource:setSize(width, height, samples)
  self.width, self.height, self.samples = width, height, samples or 1
  return self
end

--- Frees the memory that it has of its own, until it is next made ready.
function Resource:free()
  if self.own then
    self.own:free()
  end
  self.own, self.ownLayout, self.framebuffer = nil, nil, nil
end

--- Gives it a framebuffer that no other resource has.
function Resource:takeOwn()
  if self.ownLayout ~= self.layout then
    self:free()
    self.own, self.ownLayout = Framebuffer.ofLayout(self.layout, self.name), self.layout
  end
  self.framebuffer = self.own
end

--- Its framebuffer, at its size. What had to be made anew is transparent black.
---@return ms.Framebuffer
function Resource:ready()
  if self.life == "kept" then
    self:takeOwn()
  end
  return self.framebuffer:fit(self.width, self.height, self.samples)
end

---@param attachment integer|"depth" colours count from 1
---@return ms.Texture
function Resource:texture(attachment)
  if self.colors then
    return self.colors[attachment]
  end
  local framebuffer = self:ready()
  return attachment == "depth" and framebuffer.depth or framebuffer.colors[attachment]
end

return Resource
