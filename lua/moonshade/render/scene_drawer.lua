-- Draws a scene with its background into a framebuffer.

local Drawer = require("moonshade.render.drawer")
local links = require("moonshade.base.links")
local sceneState = require("moonshade.render.scene_state")
local settings = require("moonshade.render.settings")
local views = require("moonshade.render.views")

---@class ms.SceneDrawer
---@field objects ms.Drawer
---@field backdrop? ms.Drawer
---@field backdropSource? ms.Texture|ms.Node
---@field passContext? ms.Node
---@field isTiled? boolean
---@field writesNormals? boolean
---@field writesToneMask? boolean
local SceneDrawer = {}
SceneDrawer.__index = SceneDrawer

local BLACK = { 0, 0, 0 }

---@return ms.SceneDrawer
function SceneDrawer.new()
  return setmetatable({ objects = Drawer.new({ counts = true, resolves = true, clearsDepth = true }) }, SceneDrawer)
end

--- The view that the scene's objects are drawn under.
---@param scene ms.Object
---@return table<string, any>
function SceneDrawer:view(scene)
  local features = views.begin()
  links.building.scene = scene
  sceneState.addFeatures(features, scene)
  features.writesNormals, features.writesToneMask = self.writesNormals, self.writesToneMask
  features.environment, features.tiled = scene._environment ~= nil, self.isTiled
  features.keepsAlpha = settings.transparent
  return views.select(settings.contextNode, self.passContext)
end

---@param scene ms.Object
---@param camera ms.Camera
---@param framebuffer? ms.Framebuffer
function SceneDrawer:drawBackdrop(scene, camera, framebuffer)
  local source = scene._background
  if self.backdropSource ~= source then
    self.backdrop, self.backdropSource = require("moonshade.render.background").drawer(source), source
  end
  local backdrop = self.backdrop --[[@as ms.Drawer]]
  backdrop.scene, backdrop.camera, backdrop.framebuffer = scene, camera, framebuffer
  backdrop.view, backdrop.clearColor = self:view(scene), BLACK
  backdrop:draw()
end

---@param scene ms.Object
---@param camera ms.Camera
---@param framebuffer? ms.Framebuffer nil while compiling
function SceneDrawer:draw(scene, camera, framebuffer)
  local objects, source = self.objects, scene._background
  local isColor = not source or getmetatable(source).valueType
  if isColor then
    self.backdrop, self.backdropSource = nil, nil
  else
    self:drawBackdrop(scene, camera, framebuffer)
  end
  objects.root, objects.camera, objects.framebuffer, objects.view = scene, camera, framebuffer, self:view(scene)
  objects.clearColor = isColor and (source or BLACK) or nil
  objects.clearAlpha = not source and settings.transparent and 0 or 1
  objects.scene, objects.overrideMaterial, objects.layers = scene, scene._overrideMaterial, camera._layerMask
  objects:draw()
end

return SceneDrawer
