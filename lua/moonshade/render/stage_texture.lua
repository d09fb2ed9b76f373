-- What passes, rtt and the post stages share: the node that samples their result, and the frame before it.

local Framebuffer = require("moonshade.resources.framebuffer")
local N = require("moonshade.nodes.core")
local errors = require("moonshade.base.errors")
local frame = require("moonshade.base.frame")
local job = require("moonshade.render.job")
local kinds = require("moonshade.base.kinds")
local pacing = require("moonshade.render.pacing")
local stock = require("moonshade.resources.stock")
local tables = require("moonshade.base.tables")
local textures = require("moonshade.nodes.textures")
local tile = require("moonshade.render.tile")

local stageTexture = {}

stageTexture.scaleKind = kinds.range(1 / 4096, 8)

--- Gives a width and a height in pixels, each time that a stage is drawn.
---@alias ms.Measure fun(): integer, integer

---@type ms.Measure
function stageTexture.frameSize()
  if tile.shrinksStages and job.width == tile.stageWidth then
    errors.warn("passes and refraction are drawn at %dx%d, and enlarged to the frame", job.width, job.height)
  end
  return job.width, job.height
end

---@param measure ms.Measure
---@param holder { scale: number }
---@return ms.Measure
function stageTexture.scaled(measure, holder)
  return function()
    local width, height = measure()
    return math.max(math.floor(width * holder.scale), 1), math.max(math.floor(height * holder.scale), 1)
  end
end

--- A node that samples a stage's image from the top-left, at this pixel unless it is told where.
---@param image ms.Image
---@param type? string what the image's `finish` gives
---@return ms.Node
function stageTexture.node(image, type)
  image.isTopDown = true
  return textures.sample({ image = image, uv = N.screenUV }, type)
end

--- Members for one kind of stage, to which it adds its own.
---@return ms.Members
function stageTexture.members()
  local shared = textures.members
  return { get = tables.copy(shared.get), set = tables.copy(shared.set), methods = tables.copy(shared.methods) }
end

--- A framebuffer, and once the previous frame is asked for, a second with which it takes turns.
---@class ms.History: ms.Stage
---@field present ms.Framebuffer
---@field previous? ms.Framebuffer
---@field previousCell? ms.Source
---@field newFramebuffer fun(): ms.Framebuffer
---@field measure ms.Measure
---@field drawnJob? integer in which `present` was drawn; nil once that picture has become the previous
local History = {}
History.__index = History

---@param measure ms.Measure
---@param newFramebuffer fun(): ms.Framebuffer
---@return ms.History
function stageTexture.newHistory(measure, newFramebuffer)
  return setmetatable({ measure = measure, newFramebuffer = newFramebuffer, present = newFramebuffer() }, History)
end

---@return ms.Source cell that holds the previous frame
function History:keep()
  if not self.previous then
    self.previous, self.previousCell = self.newFramebuffer(), textures.newCell(stock.texture("empty"))
  end
  return self.previousCell
end

--- Makes what an earlier job drew the previous frame. At a new size, that frame is transparent black.
--- A frame that is repeated or only rehearsed starts from the same previous one again.
function History:run()
  if job.compiled or not self.previous then
    return
  elseif self.drawnJob and self.drawnJob ~= job.number and not (frame.isRepeat or pacing.isHeld) then
    self.present, self.previous, self.drawnJob = self.previous, self.present, nil
  end
  local width, height = self.measure()
  self.previous:fit(width, height, self.previous.samples)
  textures.fill(self.previousCell, self.previous.colors[1])
end

--- The framebuffer for this job, which has yet to be fitted.
---@return ms.Framebuffer
function History:next()
  self:run()
  self.drawnJob = job.number
  return self.present
end

---@param options { format: string, filter: string, wrap: string|string[] }
---@return ms.Framebuffer
function stageTexture.newFramebuffer(options)
  local framebuffer = Framebuffer.new(options.format)
  framebuffer.colors[1].filter, framebuffer.colors[1].wrap = options.filter, options.wrap
  return framebuffer
end

return stageTexture
