-- What passes, rtt and the post stages share: their sizes, and the node that samples their result.

local N = require("moonshade.nodes.core")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local tables = require("moonshade.base.tables")
local textures = require("moonshade.nodes.textures")

local stageTexture = {}

stageTexture.scaleKind = kinds.range(1 / 4096, 8)

--- Gives a width and a height in pixels, each time that a stage is drawn.
---@alias ms.Measure fun(frame: ms.Frame): integer, integer

---@type ms.Measure
function stageTexture.frameSize(frame)
  if frame.isTiled and frame.tile.shrinksPasses then
    errors.warn("passes and refraction are drawn at %dx%d, and enlarged to the frame", frame.width, frame.height)
  end
  return frame.width, frame.height
end

---@param width integer
---@param height integer
---@param scale number
---@return integer, integer
function stageTexture.scale(width, height, scale)
  return math.max(math.floor(width * scale), 1), math.max(math.floor(height * scale), 1)
end

---@param measure ms.Measure
---@param holder { scale: number }
---@return ms.Measure
function stageTexture.scaled(measure, holder)
  return function(frame)
    local width, height = measure(frame)
    return stageTexture.scale(width, height, holder.scale)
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

--- Gives a kind of stage a field, which is kept in the table that `holderOf(node)` gives.
---@param members ms.Members
---@param label string such as "a pass's scale"; its last word is the field's name
---@param kind ms.Kind
---@param holderOf fun(node: ms.Node): table
---@param key? string in that table, if not the name
function stageTexture.addField(members, label, kind, holderOf, key)
  local name = label:match("%w+$")
  members.get[name] = function(self)
    return holderOf(self)[key or name]
  end
  members.set[name] = function(self, value)
    holderOf(self)[key or name] = kind.check(value, label)
  end
end

return stageTexture
