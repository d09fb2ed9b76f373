-- The attachments that a scene is drawn into.

local Framebuffer = require("moonshade.resources.framebuffer")

local layouts = {}

local NO_OUTPUTS = {}
local known = setmetatable({}, { __mode = "k" })

local function newLayout(format, outputs, readsDepth)
  local layout = { formats = { format }, depth = "depth_stencil", readsDepth = readsDepth, unblended = 0 }
  for i = 2, #outputs do
    layout.formats[i] = outputs[i].format
    layout.unblended = layout.unblended + (outputs[i].blends and 0 or 2 ^ (i - 1))
  end
  return Framebuffer.layout(layout)
end

--- For light before tone mapping, with depth and any further outputs.
---@param settings ms.Settings
---@param outputs? ms.Output[]|false
---@param readsDepth? boolean
---@return ms.AttachmentLayout
function layouts.scene(settings, outputs, readsDepth)
  outputs = outputs or NO_OUTPUTS
  known[outputs] = known[outputs] or { [false] = {}, [true] = {} }
  local byFormat, format = known[outputs][readsDepth or false], settings:lightFormat()
  byFormat[format] = byFormat[format] or newLayout(format, outputs, readsDepth)
  return byFormat[format]
end

return layouts
