-- A scene as it is seen from one place. It has the lists, the lights and the history that go with that.

local DrawList = require("moonshade.render.draw_list")
local Resource = require("moonshade.graph.resource")
local SceneJob = require("moonshade.render.jobs.scene")
local lightFeatures = require("moonshade.scene.light_features")
local modes = require("moonshade.render.modes")
local sceneState = require("moonshade.render.scene_state")

--- Its owner aims its viewpoint and sets the first group of fields, then calls `survey` and `declare`.
---@class ms.View
---@field name string
---@field origin? ms.Origin
---@field passContext? ms.Node
---@field eyeContext? ms.Node
---@field outputs? ms.Output[]
---@field isTiled? boolean
---@field isFlat? boolean it shows an overlay
---@field keepsPast? boolean what it draws is remembered for a frame, for velocities
---@field isClear? boolean whether it is transparent where there is no background, whatever the renderer's setting
---@field leftOut? ms.Texture what samples this is not drawn
---@field mirrors? integer how many mirrors it is seen through
---
---@field viewpoint ms.Viewpoint
---@field scene ms.Object
---@field objects ms.DrawList
---@field job ms.SceneJob draws them, and reads what they need
---@field background? ms.BackgroundJob
---@field lights? ms.Lights
---@field behind? ms.Behind
---@field [string] any
local View = {}
View.__index = View

local BLACK = { 0, 0, 0 }

---@param name string
---@return ms.View
function View.new(name)
  local objects = DrawList.new({ counts = true, adapts = true })
  local self = setmetatable({ name = name, objects = objects, viewpoint = objects.viewpoint }, View)
  self.job = SceneJob.new(self, objects)
  return self
end

--- Takes over how another view shades, for a picture that is a part of that one.
---@param parent ms.View
function View:inherit(parent)
  self.passContext, self.eyeContext, self.isClear = parent.passContext, parent.eyeContext, parent.isClear
  self.leftOut, self.isCapture, self.mirrors = parent.leftOut, parent.isCapture, parent.mirrors
  self.isFlat = parent.isFlat
end

---@param frame ms.Frame
---@param scene ms.Object
---@return table<string, any>
function View:mode(frame, scene)
  local features, settings = modes.begin(), frame.settings
  if not self.isFlat then
    sceneState.addFeatures(features, scene, settings)
    lightFeatures.add(features, scene)
  end
  features.isFlat, features.scalesLines = self.isFlat, frame.pixelRatio ~= 1
  features.outputs, features.tiled, features.keepsPast = self.outputs, self.isTiled, self.keepsPast
  features.keepsAlpha = self.isClear or settings.transparent
  features.rendererContext, features.passContext = settings.contextNode, self.passContext
  features.eyeContext = self.eyeContext
  return modes.select()
end

--- Finds what it sees, and has the needs of that provided for.
---@param frame ms.Frame
---@param scene ms.Object
---@param width integer of the picture that its viewport is a part of
---@param height integer
function View:survey(frame, scene, width, height)
  local objects, job, source = self.objects, self.job, scene._background
  self.scene, self.isLit, self.seesBehind = scene, false, false
  objects.root, objects.mode, objects.overrideMaterial = scene, self:mode(frame, scene), scene._overrideMaterial
  objects.width, objects.height, objects.leftOut = width, height, self.leftOut
  job.name, job.origin = self.name, self.origin
  sceneState.fillUniforms(objects.uniforms, scene, frame.settings)
  if not source or getmetatable(source).valueType then
    self.background = nil
  else
    self.background = require("moonshade.render.jobs.background").survey(frame, self, source)
  end
  frame.graph:add(job)
  objects:prepare(frame)
  objects:provideNeeds(frame, job)
end

--- What of a target is cleared first: with "all", also what lies outside the viewport.
---@alias ms.Clearing boolean|"depth"|"all"

--- Adds the jobs that draw it into a target. A scene's own background is drawn whatever is cleared.
---@param frame ms.Frame
---@param target ms.Resource
---@param clear ms.Clearing
function View:declare(frame, target, clear)
  local job, background, source = self.job, self.background, self.scene._background
  local clearsAll = clear == "all" and not self.viewpoint:covers(target.width, target.height)
  job.clearsAll, job.clearsDepth, job.phases = clearsAll and not background, clear ~= false, nil
  job.clearColor = not background and (source or clear and clear ~= "depth" and BLACK) or nil
  job.clearAlpha = not source and self.objects.mode.keepsAlpha and 0 or 1
  if background then
    background.clearsAll = clearsAll
    frame.graph:write(background, target)
  end
  frame.graph:write(job, target)
  if self.seesBehind then
    self.behind:declare(frame, self, target)
  end
end

--- Has a job of this view leave out whatever samples the slot.
---@param job ms.Job
---@param slot ms.Source
function View:leaveOut(job, slot)
  self.unseen = self.unseen or Resource.ofTextures("", {})
  self.unseen.colors[1] = self.leftOut
  job:read(self.unseen, slot)
end

--- Fills the tables that all views share with its own data, just before its objects are drawn.
function View:sendData()
  if self.isLit then
    self.lights:send()
  end
end

return View
