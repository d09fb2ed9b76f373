-- What a plane mirror shows: the scene from a view's reflected viewpoint, cut off at the plane.

local Framebuffer = require("moonshade.resources.framebuffer")
local Object = require("moonshade.scene.object")
local Resource = require("moonshade.graph.resource")
local View = require("moonshade.render.view")
local errors = require("moonshade.base.errors")
local gpu = require("moonshade.resources.gpu")
local stageTexture = require("moonshade.render.stage_texture")
local stock = require("moonshade.resources.stock")
local Texture = require("moonshade.resources.texture")
local C = require("moonshade.native").C

local mirror = {}

---@class ms.MirrorNeed: ms.Need
---@field id integer
---@field name string
---@field target ms.Object
---@field resolutionScale number
---@field blurs boolean
---@field readsLevels boolean a script samples its mip levels itself
---@field bounces boolean other mirrors show their reflections in it

-- Two mirrors that face each other would never end. One that is seen through this many is black.
local DEEPEST = 2

local BLACK = Resource.ofTextures("", { stock.texture("black") })
-- No view draws what samples its `leftOut`. This is that texture for a view that has no other.
local UNSEEN = Texture.bare({ _isDrawn = true })

local layouts = {}

local function layoutFor(format, blurs)
  layouts[format] = layouts[format] or {}
  layouts[format][blurs] = layouts[format][blurs]
    or Framebuffer.layout({ formats = { format }, depth = "depth_stencil", hasMipmaps = blurs })
  return layouts[format][blurs]
end

--- Returns whether the parent sees the mirror's front.
local function aim(view, parent, need, width, height)
  local plane, seen, viewport =
    Object.kind.check(need.target, "a reflector's target"), parent.objects, view.viewpoint.viewport
  local isFacing = C.ms_viewpoint_reflect(view.viewpoint.raw, parent.viewpoint.raw, plane._handle)
  view.viewpoint:scaleViewport(width / seen.width, height / seen.height)
  viewport[0] = width - viewport[0] - viewport[2]
  return isFacing
end

--- Returns the reflection, if there is one to see.
---@param parent ms.View
---@return ms.Resource?
local function declare(need, frame, parent)
  parent.reflections = parent.reflections or setmetatable({}, { __mode = "k" })
  local view = parent.reflections[need] or View.new(need.name)
  parent.reflections[need], view.target = view, view.target or Resource.new(need.name, "transient")
  if view.job.round == frame.graph.round then
    return view.target
  end
  local width, height = parent.objects.width, parent.objects.height
  if parent.isTiled then
    width, height = stageTexture.frameSize(frame)
  end
  width, height = stageTexture.scale(width, height, need.resolutionScale)
  if gpu.exceeds("max_size", math.max(width, height)) then
    local problem = "a reflector would be %dx%d, and this driver's limit is %d pixels a side"
    errors.raiseAt(need.origin, problem, width, height, gpu.info().max_size)
  elseif not aim(view, parent, need, width, height) and not frame.found then
    return nil
  end
  view:inherit(parent)
  view.mirrorId, view.mirrors, view.leftOut =
    need.id, need.bounces and (parent.mirrors or 0) + 1 or DEEPEST, parent.leftOut or UNSEEN
  view.name, view.origin = need.name, need.origin
  view:survey(frame, parent.scene, width, height)
  view.target:setSize(width, height, frame.settings.samples).layout =
    layoutFor(frame.settings:lightFormat(), need.blurs or need.readsLevels)
  view:declare(frame, view.target, "all")
  return view.target
end

---@param need ms.MirrorNeed
---@param frame ms.Frame
---@param reader ms.Job
function mirror.provide(need, frame, reader)
  local view = reader.view
  if reader.kind == "shadows" then
    reader:read(BLACK, need.slot)
  elseif reader.kind ~= "scene" then
    errors.raiseAt(need.origin, "a reflector is for the materials of a scene, and %s is none", reader.list.root._label)
  elseif view.mirrorId == need.id then
    view:leaveOut(reader, need.slot)
  else
    reader:read((view.mirrors or 0) < DEEPEST and declare(need, frame, view) or BLACK, need.slot)
  end
end

return mirror
