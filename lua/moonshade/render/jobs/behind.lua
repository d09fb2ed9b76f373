-- What lies behind a view's late surfaces: copies of its colour and its depth, taken once the opaque objects are drawn.

local Framebuffer = require("moonshade.resources.framebuffer")
local Job = require("moonshade.graph.job")
local N = require("moonshade.nodes.core")
local Resource = require("moonshade.graph.resource")
local SceneJob = require("moonshade.render.jobs.scene")
local ScreenJob = require("moonshade.render.jobs.screen")
local View = require("moonshade.render.view")
local backdrop = require("moonshade.nodes.backdrop")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local frameSize = require("moonshade.render.stage_texture").frameSize
local layouts = require("moonshade.render.layouts")
local stock = require("moonshade.resources.stock")
local textures = require("moonshade.nodes.textures")
local C = require("moonshade.native").C

---@class ms.Behind
---@field color ms.Resource
---@field depth ms.Resource
---@field wanted table<string, boolean> by the needs' `part`
---@field private copies ms.ScreenJob[] of the colour: after the opaque objects, and after the far walls
---@field private depthCopy ms.Job
---@field private farWalls ms.SceneJob
---@field private late ms.SceneJob
---@field private whole? { view: ms.View, target: ms.Resource }
local Behind = {}
Behind.__index = Behind

local SHARP = Framebuffer.layout({ formats = { "rgba16f" } })
local WITH_LEVELS = Framebuffer.layout({ formats = { "rgba16f" }, hasMipmaps = true })
local DEPTH = Framebuffer.layout({ formats = {}, depth = "depth_stencil", readsDepth = true })
local NOTHING = Resource.ofTextures("", { stock.texture("empty") })

local source = textures.newSlot()
-- An infinite pixel would spread through the mip levels.
local LARGEST_HALF = 65000
local COPIED = N.min(textures.ofSlot(source):sample(N.uv()):level(0), LARGEST_HALF)

local DepthCopy = Job.kindOf("copy")
local area = ffi.new("int32_t[4]")

function DepthCopy:run()
  area[2], area[3] = self.target.width, self.target.height
  C.ms_target_copy_depth(self.inputs[1].resource:ready().handle, self.target:ready().handle, area)
end

local function new(view)
  return setmetatable({
    color = Resource.new("behind", "transient"),
    depth = Resource.new("depth behind", "transient", DEPTH),
    wanted = {},
    copies = { ScreenJob.newInternal(COPIED, "behind", "copy"), ScreenJob.newInternal(COPIED, "behind", "copy") },
    depthCopy = Job.new(DepthCopy, { name = "depth behind" }),
    farWalls = SceneJob.new(view, view.objects),
    late = SceneJob.new(view, view.objects),
  }, Behind)
end

local function copyColor(self, frame, job, target)
  frame.graph:write(job, self.color:setSize(target.width, target.height))
  job:read(target, source, 1, target.writer)
  job:discover(frame)
end

--- Adds a job that draws later phases, which reads the copies as they are now.
---@param from? ms.Behind
local function goOn(frame, view, job, target, from, phases)
  job.name, job.origin, job.phases =
    view.name .. (phases == C.MS_PHASE_FAR_WALLS and ", far walls" or ", late"), view.origin, phases
  frame.graph:write(job, target)
  job:readLike(view.job)
  local color, depth = from and from.color.writer and from.color, from and from.depth.writer and from.depth
  job:read(color or NOTHING, backdrop.colorSlot, 1, color and color.writer)
  job:read(depth or NOTHING, backdrop.depthSlot, depth and "depth" or 1, depth and depth.writer)
end

--- A pixel may look outside its tile, so tiles read the copies of a view of the whole frame. Nothing reads what that
--- view draws after them, and so it is not drawn.
---@return ms.Behind?
local function ofWholeFrame(self, frame, view)
  self.whole = self.whole or { view = View.new("whole frame"), target = Resource.new("whole frame", "transient") }
  local whole, target, width, height = self.whole.view, self.whole.target, frameSize(frame)
  whole:inherit(view)
  whole.viewpoint:copy(view.viewpoint)
  whole.viewpoint:scaleViewport(width / view.objects.width, height / view.objects.height)
  whole:survey(frame, view.scene, width, height)
  target:setSize(width, height, frame.settings.samples).layout = layouts.scene(frame.settings)
  whole:declare(frame, target, "all")
  return whole.seesBehind and whole.behind or nil
end

--- Leaves the view's first job the opaque objects, and adds the copies and the jobs that draw the rest.
---@param frame ms.Frame
---@param view ms.View
---@param target ms.Resource
function Behind:declare(frame, view, target)
  local wanted, rest = self.wanted, C.MS_PHASE_FAR_WALLS + C.MS_PHASE_TRANSPARENT
  view.job.phases = C.MS_PHASE_OPAQUE
  if view.isTiled then
    goOn(frame, view, self.late, target, ofWholeFrame(self, frame, view), rest)
    return
  end
  self.color.layout = wanted.levels and WITH_LEVELS or SHARP
  if wanted.color or wanted.levels then
    copyColor(self, frame, self.copies[1], target)
  end
  if wanted.depth then
    frame.graph:write(self.depthCopy, self.depth:setSize(target.width, target.height))
    self.depthCopy:read(target, nil, "depth", target.writer)
  end
  if wanted.farWalls then
    goOn(frame, view, self.farWalls, target, self, C.MS_PHASE_FAR_WALLS)
    copyColor(self, frame, self.copies[2], target)
  end
  goOn(frame, view, self.late, target, self, wanted.farWalls and C.MS_PHASE_TRANSPARENT or rest)
end

---@param need ms.Need
---@param reader ms.Job
function Behind.provide(need, _, reader)
  if reader.kind == "shadows" then
    reader:read(NOTHING, backdrop.colorSlot)
    reader:read(NOTHING, backdrop.depthSlot)
    return
  elseif reader.kind ~= "scene" then
    errors.raise(
      "nothing lies behind %s: the viewport's textures are for the materials of a scene",
      reader.list.root._label
    )
  end
  local view = reader.view
  view.behind = view.behind or new(view)
  local wanted = view.behind.wanted
  if not view.seesBehind then
    view.seesBehind, wanted.color, wanted.levels, wanted.depth, wanted.farWalls = true, false, false, false, false
  end
  wanted[need.part] = true
end

return Behind
