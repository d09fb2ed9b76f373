-- A node drawn over a picture with the camera, lights and shadows of a pass.

local Camera = require("moonshade.scene.camera")
local Framebuffer = require("moonshade.resources.framebuffer")
local Object = require("moonshade.scene.object")
local Resource = require("moonshade.graph.resource")
local ScreenJob = require("moonshade.render.jobs.screen")
local View = require("moonshade.render.view")
local modes = require("moonshade.render.modes")
local stageTexture = require("moonshade.render.stage_texture")
local textures = require("moonshade.nodes.textures")

local litScreen = {}

local LAYOUT = Framebuffer.layout({ formats = { "rgba16f" } })

---@class ms.LitScreenNeed: ms.Need
---@field pass ms.ScenePass
---@field view ms.View whose one object covers the picture
---@field target ms.Resource
---@field measure ms.Measure

--- The texture that the node is drawn into.
---@param source ms.Node
---@param pass ms.ScenePass
---@param name string
---@param measure ms.Measure
---@return ms.Node
function litScreen.node(source, pass, name, measure)
  local view, mesh = View.new(name), ScreenJob.newList(source, name).root
  mesh.receiveShadow = true
  mesh.layers:enableAll()
  view.objects.root, view.job.name, view.job.clearColor, view.job.clearAlpha = mesh, name, { 0, 0, 0 }, 0
  local need = { kind = "lit_screen", slot = textures.newSlot(), pass = pass, view = view, measure = measure }
  need.target = Resource.new(name, "transient", LAYOUT)
  local function find(builder)
    return builder:need(need).slot
  end
  return stageTexture.node({ find = find, measure = measure })
end

---@param need ms.LitScreenNeed
---@param frame ms.Frame
---@param reader ms.Job
function litScreen.provide(need, frame, reader)
  local view, pass = need.view, need.pass
  if frame.graph:add(view.job) then
    local list, width, height = view.objects, need.measure(frame)
    view.scene, view.isLit = Object.kind.check(pass.scene, "the pass's scene"), false
    view.viewpoint:look(Camera.kind.check(pass.camera, "the pass's camera"), width, height)
    modes.begin().highPrecision = frame.settings.highPrecision
    list.mode, list.width, list.height = modes.select(), width, height
    list:prepare(frame)
    list:provideNeeds(frame, view.job)
    frame.graph:write(view.job, need.target:setSize(width, height))
  end
  reader:read(need.target, need.slot)
end

return litScreen
