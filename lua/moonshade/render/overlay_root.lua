-- A render of an overlay. The frame's picture becomes light again, is drawn over, and is encoded with no tone mapping.

local Resource = require("moonshade.graph.resource")
local ScreenJob = require("moonshade.render.jobs.screen")
local View = require("moonshade.render.view")
local layouts = require("moonshade.render.layouts")
local restore = require("moonshade.render.jobs.restore")
local textures = require("moonshade.nodes.textures")

--- The fields down to `display` are for the render in hand.
---@class ms.OverlayRoot: ms.Root
---@field overlay ms.Object
---@field target? ms.Resource in place of the display
---@field display? ms.Display
---@field view ms.View
---@field light ms.Resource
---@field restoring ms.ScreenJob
---@field closing ms.ScreenJob
local OverlayRoot = { keepsFrame = true }
OverlayRoot.__index = OverlayRoot

-- In points, on either side of the frame. What is turned in depth stays whole.
local DEPTH = 1e6
local EVERY_LAYER = 2 ^ 32 - 1

local slot = textures.newSlot()
local LIGHT = restore.texelOf(slot)

local function new()
  local self = { view = View.new("overlay"), light = Resource.new("overlay", "transient"), plans = {} }
  self.restoring, self.closing = restore.new(), ScreenJob.newInternal(LIGHT, "overlay's closing pass", "node")
  self.view.isFlat, self.restoring.isUnfinished = true, true
  return setmetatable(self, OverlayRoot)
end

--- Kept on the overlay, so that its list lasts from frame to frame.
---@param frame ms.Frame which has been aimed
---@param overlay ms.Object
---@param target? ms.Resource
---@param display? ms.Display
---@return ms.OverlayRoot
function OverlayRoot.of(frame, overlay, target, display)
  overlay._overlayRoots = overlay._overlayRoots or setmetatable({}, { __mode = "k" })
  local self = overlay._overlayRoots[frame.destination] or new()
  overlay._overlayRoots[frame.destination], overlay._target = self, target
  self.overlay, self.target, self.display = overlay, target, display
  -- What is drawn into a texture must not depend on the screen that the window is on.
  frame.pixelRatio = target and 1 or frame.pixelRatio
  return self
end

--- The world has y down. The view has y up, as any has, so that what faces the camera stands upright.
---@param viewpoint ms.Viewpoint
local function aim(viewpoint, width, height, ratio)
  local raw, world, projection = viewpoint.raw, viewpoint.world, viewpoint.projection
  world[3], world[5], world[7] = width / ratio / 2, -1, height / ratio / 2
  projection[0], projection[5], projection[10] = 2 * ratio / width, 2 * ratio / height, -1 / DEPTH
  raw.near, raw.far, raw.layers = -DEPTH, DEPTH, EVERY_LAYER
  viewpoint:setViewport(0, 0, width, height)
end

---@param frame ms.Frame
function OverlayRoot:discover(frame)
  local view, target, display = self.view, self.target, self.display
  local size = target or frame.moment
  view.isTiled = frame.isTiled
  aim(view.viewpoint, size.width, size.height, frame.pixelRatio)
  view:survey(frame, self.overlay, size.width, size.height)
  if not display then
    ---@cast target -nil
    view:declare(frame, target, false)
    target.writer.isRoot = true
    return
  end
  local picture, light, closing = display.picture, self.light, self.closing
  light:setSize(picture.width, picture.height, frame.settings.samples).layout = layouts.scene(frame.settings)
  restore.declare(self.restoring, frame, picture, light)
  view:declare(frame, light, "depth")
  closing.list.mode = display:mode(nil, nil, "none")
  frame.graph:write(closing, picture)
  closing.isRoot = true
  closing:read(light, slot)
  closing:discover(frame)
end

---@param hasDrawn boolean
function OverlayRoot:finish(_, hasDrawn)
  if hasDrawn and self.display then
    self.display.latest.isWhole = false -- the scene's own picture lacks the overlay
  end
  self.overlay._target = nil
  self.overlay, self.target, self.display = nil, nil, nil
end

return OverlayRoot
