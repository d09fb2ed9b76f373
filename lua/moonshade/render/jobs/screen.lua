-- A node drawn over a whole target, as an ordinary mesh with an ordinary material.

local Camera = require("moonshade.scene.camera")
local DrawList = require("moonshade.render.draw_list")
local Effect = require("moonshade.effect.effect")
local Geometry = require("moonshade.resources.geometry")
local Job = require("moonshade.graph.job")
local Material = require("moonshade.effect.material")
local Mesh = require("moonshade.scene.mesh")
local N = require("moonshade.nodes.core")
local modes = require("moonshade.render.modes")
local C = require("moonshade.native").C

---@class ms.ScreenJob: ms.Job, ms.PassSettings
---@field list ms.DrawList
---@field clearsAll? boolean the whole target, of which the viewport is only a part
---@field seenFrom? ms.Viewpoint whose camera it has and whose viewport it covers, in place of the frame's
local ScreenJob = Job.kindOf("node")

local function nodes()
  return { vertex = N.vec4(N.positionGeometry.xy, 0, 1) }
end

local effect =
  Effect.new({ techniques = { { passes = { { nodes = nodes, states = { depthTest = false, blending = "none" } } } } } })

local NO_CAMERA = Camera.newOrthographic({ position = { 0, 0, 1 } })

local triangle

--- A list that draws the node over its viewport.
---@param node ms.Node
---@param label string
---@return ms.DrawList
function ScreenJob.newList(node, label)
  -- One triangle that overhangs the frame has no seam down the middle, where two would shade pixels twice.
  triangle = triangle or Geometry.new({ position = { -1, -1, 0, 3, -1, 0, -1, 3, 0 }, uv = { 0, 0, 2, 0, 0, 2 } })
  local material = Material.new({ effect = effect, fragmentNode = node })
  local mesh = Mesh.new({ geometry = triangle, material = material, frustumCulled = false })
  material._label, mesh._label = label, label
  return DrawList.new({ root = mesh, mode = modes.PLAIN })
end

--- Its owner gives its list a mode, has the graph write its target with it, and calls `discover`.
---@param node ms.Node
---@param name string
---@param label? string in messages
---@return ms.ScreenJob
function ScreenJob.new(node, name, label)
  return Job.new(ScreenJob, { name = name, list = ScreenJob.newList(node, label or name) })
end

--- One that the renderer adds by itself, of which ms.programs.onMiss hears nothing.
---@param node ms.Node
---@param name string
---@param kind string
---@return ms.ScreenJob
function ScreenJob.newInternal(node, name, kind)
  local self = ScreenJob.new(node, name, "the " .. name)
  self.kind, self.list.root.material._isInternal = kind, true
  return self
end

---@param self ms.ScreenJob
---@param frame ms.Frame
local function aim(self, frame)
  local list, viewpoint = self.list, self.list.viewpoint
  local size = list.mode.tiled and frame.moment or self.target
  list.width, list.height = size.width, size.height
  if self.seenFrom then
    viewpoint:follow(self.seenFrom)
    return
  end
  local camera = frame.camera or frame.moment.framingCamera or NO_CAMERA
  viewpoint:look(Camera.kind.check(camera, "the camera"), frame.width, frame.height)
  viewpoint:setViewport(0, 0, size.width, size.height)
  viewpoint.raw.layers = 1
end

ScreenJob.aim = aim

---@param frame ms.Frame
function ScreenJob:discover(frame)
  self.list:prepare(frame)
  self.list:provideNeeds(frame, self)
end

--- Only now is the frame's camera known, which may be that of a pass.
---@param frame ms.Frame
function ScreenJob:run(frame)
  aim(self, frame)
  self.list.isStale = true
  if self.clearsAll then
    C.ms_target_clear(self.target:ready().handle)
  end
  self.list:draw(frame, self.target:ready(), self)
end

return ScreenJob
