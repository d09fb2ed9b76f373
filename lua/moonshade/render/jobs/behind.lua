-- What lies behind a view's late surfaces: a copy of the opaque objects' depth, and of the colour before each layer.

local DepthCopy = require("moonshade.render.jobs.depth_copy")
local Framebuffer = require("moonshade.resources.framebuffer")
local N = require("moonshade.nodes.core")
local Resource = require("moonshade.graph.resource")
local SceneJob = require("moonshade.render.jobs.scene")
local ScreenJob = require("moonshade.render.jobs.screen")
local Texture = require("moonshade.resources.texture")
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
---@field depth ms.Resource
---@field wanted table<string, boolean> by the needs' `part`
---@field layers ms.BehindLayer[]
---@field private depthCopy ms.Job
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

--- A part of what is drawn after the opaque objects, and the copy of the colour that it reads.
---@class ms.BehindLayer
---@field job ms.SceneJob
---@field copy ms.ScreenJob
---@field color ms.Resource

local function new()
  local depth, depthCopy = Resource.new("depth behind", "transient", DEPTH), DepthCopy.new({ name = "depth behind" })
  return setmetatable({ depth = depth, depthCopy = depthCopy, wanted = {}, layers = {} }, Behind)
end

--- Has the job read the copies that `from` has taken for this layer.
---@param job ms.Job
---@param from? ms.Behind
---@param index? integer
local function readCopies(job, from, index)
  local layer = from and from.layers[index]
  local color, depth = layer and layer.color.writer and layer.color, from and from.depth.writer and from.depth
  job:read(color or NOTHING, backdrop.colorSlot)
  job:read(color or NOTHING, backdrop.levelsSlot)
  job:read(depth or NOTHING, backdrop.depthSlot, depth and "depth" or 1)
end

--- Adds a layer's jobs, and returns the one that draws it.
---@param self ms.Behind
---@param from? ms.Behind whose copies it reads
---@return ms.SceneJob
local function addLayer(self, frame, view, target, from, index)
  local layer, wanted = self.layers[index], self.wanted
  if not layer then
    local copy, color = ScreenJob.newInternal(COPIED, "behind", "copy"), Resource.new("behind", "transient")
    layer = { job = SceneJob.new(view, view.objects), copy = copy, color = color }
    self.layers[index] = layer
  end
  if from == self and (wanted.color or wanted.levels) then
    layer.color:setSize(target.width, target.height).layout = wanted.levels and WITH_LEVELS or SHARP
    frame.graph:write(layer.copy, layer.color)
    layer.copy:read(target, source, 1, target.writer)
    layer.copy:discover(frame)
  end
  local job = layer.job
  job.origin, job.firstItem, job.endItem = view.origin, nil, nil
  frame.graph:write(job, target)
  job:readLike(view.job)
  readCopies(job, from, index)
  return job
end

-- Each costs a copy of the picture. The nearest surfaces get them, and the rest share the first.
local MOST_LAYERS = 16
local MARKER = Texture.bare({ _isDrawn = true })
local starts = ffi.new("uint32_t[?]", MOST_LAYERS)

--- Fills `starts` for the layers after the first, from the last back, and returns how many those are.
local function findLayers(list)
  textures.fill(backdrop.colorSlot, MARKER)
  local count = C.ms_draw_list_find_layers(list.handle, MARKER._handle, starts, MOST_LAYERS - 1)
  textures.fill(backdrop.colorSlot, nil)
  return count
end

--- A pixel may look outside its tile, so tiles read the copies of a view of the whole frame. Nothing reads what that
--- view draws after them, and so it is not drawn.
---@return ms.Behind?
local function ofWholeFrame(self, frame, view)
  self.whole = self.whole or { view = View.new("whole frame"), target = Resource.new("whole frame", "transient") }
  local whole, target, width, height = self.whole.view, self.whole.target, frameSize(frame)
  if not (view.job.clearColor or view.background) then
    errors.warn("in tiles, what lies behind a surface leaves out what earlier renders drew into the frame")
  end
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
  local wanted, index = self.wanted, 1
  local phases = C.MS_PHASE_FAR_WALLS + C.MS_PHASE_TRANSPARENT
  view.job.phases = C.MS_PHASE_OPAQUE
  local from = not view.isTiled and self or ofWholeFrame(self, frame, view)
  if from == self and wanted.depth then
    frame.graph:write(self.depthCopy, self.depth:setSize(target.width, target.height))
    self.depthCopy:read(target, nil, "depth", target.writer)
  end
  if wanted.farWalls then
    local job = addLayer(self, frame, view, target, from, index)
    job.name, job.phases = view.name .. ", far walls", C.MS_PHASE_FAR_WALLS
    index, phases = 2, C.MS_PHASE_TRANSPARENT
  end
  local count = wanted.color and view.objects:isCurrent(frame) and findLayers(view.objects) or 0
  for i = count, 0, -1 do
    local job = addLayer(self, frame, view, target, from, index + count - i)
    job.name, job.phases = view.name .. ", late", phases
    job.firstItem, job.endItem = i < count and starts[i] or nil, i > 0 and starts[i - 1] or nil
  end
end

---@param need ms.Need
---@param reader ms.Job
function Behind.provide(need, _, reader)
  if reader.kind == "shadows" then
    readCopies(reader)
    return
  elseif reader.kind ~= "scene" then
    errors.raise(
      "nothing lies behind %s: the viewport's textures are for the materials of a scene",
      reader.list.root._label
    )
  end
  local view = reader.view
  view.behind = view.behind or new()
  local wanted = view.behind.wanted
  if not view.seesBehind then
    view.seesBehind, wanted.color, wanted.levels, wanted.depth, wanted.farWalls = true, false, false, false, false
  end
  wanted[need.part] = true
end

return Behind
