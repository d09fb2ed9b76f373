-- Draws a node over a whole framebuffer, as an ordinary mesh with an ordinary material.

local Camera = require("moonshade.scene.camera")
local Drawer = require("moonshade.render.drawer")
local Effect = require("moonshade.effect.effect")
local Geometry = require("moonshade.resources.geometry")
local Material = require("moonshade.effect.material")
local Mesh = require("moonshade.scene.mesh")
local N = require("moonshade.nodes.core")
local frame = require("moonshade.base.frame")
local job = require("moonshade.render.job")

local screen = {}

local function nodes()
  return { vertex = N.vec4(N.positionGeometry.xy, 0, 1) }
end

local effect =
  Effect.new({ techniques = { { passes = { { nodes = nodes, states = { depthTest = false, blending = "none" } } } } } })

local camera = Camera.newOrthographic({ position = { 0, 0, 1 } })

local triangle

--- A drawer of the node, to which its owner gives a view and a framebuffer.
---@param node ms.Node
---@param label string
---@return ms.Drawer
function screen.drawer(node, label)
  -- One triangle that overhangs the frame has no seam down the middle, where two would shade pixels twice.
  triangle = triangle or Geometry.new({ position = { -1, -1, 0, 3, -1, 0, -1, 3, 0 }, uv = { 0, 0, 2, 0, 0, 2 } })
  local material = Material.new({ effect = effect, fragmentNode = node })
  local mesh = Mesh.new({ geometry = triangle, material = material, frustumCulled = false })
  material._label, mesh._label = label, label
  return Drawer.new({ root = mesh, camera = camera, resolves = true })
end

---@class ms.CameraDrawer: ms.Drawer
local CameraDrawer = setmetatable({}, Drawer)
CameraDrawer.__index = CameraDrawer

function CameraDrawer:describe()
  self.camera = Camera.kind.check(job.camera or frame.framingCamera or camera, "the camera")
  Drawer.describe(self)
end

--- The node covers its framebuffer, whatever that one's shape and the camera's viewport.
---@param width integer
---@param height integer
function CameraDrawer:describeCamera(width, height)
  local viewport = self.viewport
  Drawer.describeCamera(self, job.width, job.height)
  viewport[0], viewport[1], viewport[2], viewport[3] = 0, 0, width, height
end

--- The same for a script's node, in which camera nodes mean the job's camera.
---@param node ms.Node
---@param label string
---@return ms.Drawer
function screen.cameraDrawer(node, label)
  return setmetatable(screen.drawer(node, label), CameraDrawer)
end

return screen
