-- Turns the frame's picture into light again, so that more can be drawn over it.

local N = require("moonshade.nodes.core")
local ScreenJob = require("moonshade.render.jobs.screen")
local modes = require("moonshade.render.modes")
local primitives = require("moonshade.nodes.primitives")
local screenInputs = require("moonshade.nodes.screen_inputs")
local textures = require("moonshade.nodes.textures")
local view = require("moonshade.nodes.view_block").nodes

local restore = {}

--- The texel of a picture that lies under this pixel, in a tile too.
---@param slot ms.Source
---@return ms.Node
function restore.texelOf(slot)
  return textures.ofSlot(slot):load(screenInputs.fragmentCoordinate.xy - view.tileOrigin)
end

local slot = textures.newSlot()
local PICTURE = restore.texelOf(slot)

local SHOWN = primitives.late("vec4", function(builder)
  local mode = builder.subject.mode
  local rgb = mode.encodesSRGB and N.sRGBToLinear(PICTURE.rgb) or PICTURE.rgb
  return mode.keepsAlpha and N.vec4(rgb * PICTURE.a, PICTURE.a) or N.vec4(rgb, 1)
end)

--- The picture has been tone-mapped once, and is spared that from here on.
---@return ms.ScreenJob
function restore.new()
  local job = ScreenJob.newInternal(SHOWN, "the frame so far", "copy")
  job.list.root.material.toneMapped = false
  return job
end

---@param job ms.ScreenJob
---@param frame ms.Frame
---@param picture ms.Resource
---@param light ms.Resource
---@param outputs? ms.Output[] that it has
function restore.declare(job, frame, picture, light, outputs)
  local features, settings = modes.begin(), frame.settings
  features.encodesSRGB, features.keepsAlpha = settings:encodesSRGB(), settings:keepsAlpha()
  features.tiled, features.outputs = frame.isTiled, outputs
  job.list.mode = modes.select()
  frame.graph:write(job, light)
  job:read(picture, slot, 1, false)
  job:discover(frame)
end

return restore
