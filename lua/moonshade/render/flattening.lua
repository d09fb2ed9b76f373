-- The picture as a window shows it. That has no alpha, so a transparent one is laid over black.

local Framebuffer = require("moonshade.resources.framebuffer")
local N = require("moonshade.nodes.core")
local NodeRoot = require("moonshade.render.node_root")
local Resource = require("moonshade.graph.resource")
local modes = require("moonshade.render.modes")

local flattening = {}

local LAYOUT = Framebuffer.layout({ formats = { "rgba8" } })

local function newFlat(picture)
  local color = N.texture(picture:texture(1))
  return { node = N.vec4(color.rgb * color.a, 1), target = Resource.new("window", "kept", LAYOUT) }
end

--- The ms_target to show.
---@param frame ms.Frame
---@param display ms.Display
---@return ffi.cdata*
function flattening.target(frame, display)
  local picture, target = display.picture, display:target()
  if not frame.settings:keepsAlpha() then
    return target
  end
  local flat, records = display.flat or newFlat(picture), frame.records
  display.flat = flat
  frame:aim(flat, picture.width, picture.height)
  local root = NodeRoot.of(flat.node, flat, flat.target:setSize(picture.width, picture.height), modes.PLAIN)
  root.job.list.root.material._isInternal = true
  frame:draw(root)
  frame.records = records -- it is no render of the script's
  return flat.target:ready().handle
end

return flattening
