-- The views that one camera draws into a target: itself, each camera of an ArrayCamera, or two eyes.

local Camera = require("moonshade.scene.camera")
local errors = require("moonshade.base.errors")
local View = require("moonshade.render.view")

--- Its owner sets the fields that its views have too.
---@class ms.ViewSet
---@field name string
---@field origin? ms.Origin
---@field passContext? ms.Node
---@field outputs? ms.Output[]
---@field isTiled? boolean
---@field isClear? boolean
---@field keepsPast? boolean it turns this on itself, once a program reads a velocity
---@field jitter? number[] how far the picture is moved, in pixels; only with `keepsPast`
---@field roots? ms.Object[] drawn among each other, in place of the scene
---@field eyes? ms.Eyes
---@field count integer
---@field [integer] ms.View
local ViewSet = {}
ViewSet.__index = ViewSet

---@class ms.Eyes
---@field eyeSeparation number
---@field left? ms.Node a context
---@field right? ms.Node
---@field only? "left"|"right" that eye alone has the whole viewport

---@param name string
---@return ms.ViewSet
function ViewSet.new(name)
  return setmetatable({ name = name, count = 0 }, ViewSet)
end

--- Both eyes look straight ahead, through the same window at the camera's focus (Bourke, "Calculating Stereo Pairs",
--- 1999).
local function moveToEye(viewpoint, camera, eyes, side)
  local world, projection, viewport = viewpoint.world, viewpoint.projection, viewpoint.viewport
  local offset = (side == "left" and -0.5 or 0.5) * eyes.eyeSeparation
  if not eyes.only then
    local half = math.floor(viewport[2] / 2)
    viewport[0], viewport[2] =
      viewport[0] + (side == "left" and 0 or half), side == "left" and half or viewport[2] - half
    projection[0], projection[8], projection[12] = projection[0] * 2, projection[8] * 2, projection[12] * 2
  end
  for row = 0, 8, 4 do
    world[row + 3] = world[row + 3] + world[row] * offset
  end
  projection[8] = projection[8] - (camera.isPerspectiveCamera and offset * projection[0] / camera.focus or 0)
end

local function surveyRoot(self, frame, scene, camera, width, height, side)
  self.count = self.count + 1
  local view = self[self.count] or View.new(self.name)
  self[self.count] = view
  view.name, view.origin, view.passContext, view.outputs = self.name, self.origin, self.passContext, self.outputs
  view.isTiled, view.isClear, view.eyeContext = self.isTiled, self.isClear, side and self.eyes[side]
  view.keepsPast, view.jitter = self.keepsPast, self.jitter
  view.viewpoint:look(Camera.kind.check(camera, "the camera"), width, height)
  if side then
    moveToEye(view.viewpoint, camera, self.eyes, side)
  end
  view:survey(frame, scene, width, height)
  return view
end

local function surveyNext(self, frame, scene, camera, width, height, side)
  local roots = self.roots
  if roots then
    self.nothing = self.nothing or require("moonshade.scene.scene").newGroup()
  end
  for i = 1, roots and math.max(#roots, 1) or 1 do
    surveyRoot(self, frame, roots and (roots[i] or self.nothing) or scene, camera, width, height, side).goesOver = i > 1
  end
end

---@param frame ms.Frame
---@param scene ms.Object
---@param camera ms.Camera
---@param width integer
---@param height integer
function ViewSet:survey(frame, scene, camera, width, height)
  local cameras, eyes = camera._cameras, self.eyes
  if cameras and not cameras[1] then
    errors.raise("cannot draw through %s: it has no cameras", tostring(camera))
  end
  self.count = 0
  for i = 1, cameras and #cameras or 1 do
    local each = cameras and cameras[i] or camera
    surveyNext(self, frame, scene, each, width, height, eyes and (eyes.only or "left"))
    if eyes and not eyes.only then
      surveyNext(self, frame, scene, each, width, height, "right")
    end
  end
  if not self.keepsPast and self:has("velocity") then
    self.keepsPast = true
    frame:revise()
  end
end

--- Whether a program in any of the views has a need with this flag.
---@param flag string
---@return boolean
function ViewSet:has(flag)
  for i = 1, self.count do
    if self[i].objects.flags[flag] then
      return true
    end
  end
  return false
end

---@param frame ms.Frame
---@param target ms.Resource
---@param clear ms.Clearing
function ViewSet:declare(frame, target, clear)
  for i = 1, self.count do
    self[i]:declare(frame, target, not self[i].goesOver and (i > 1 and clear == "all" or clear))
  end
end

return ViewSet
