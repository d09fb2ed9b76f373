-- A render of a scene. Into the frame, it goes through a float picture in linear light and a closing job, unless it can
-- do without.

local DepthCopy = require("moonshade.render.jobs.depth_copy")
local ScreenJob = require("moonshade.render.jobs.screen")
local ViewSet = require("moonshade.render.view_set")
local identity = require("moonshade.base.identity")
local layouts = require("moonshade.render.layouts")
local outputs = require("moonshade.effect.outputs")
local restoring = require("moonshade.render.jobs.restore")
local textures = require("moonshade.nodes.textures")

--- The fields down to `clear` are for the render in hand.
---@class ms.SceneRoot: ms.Root
---@field scene ms.Object
---@field camera ms.Camera
---@field target? ms.Resource in place of the display
---@field display? ms.Display
---@field clear ms.Clearing
---@field views ms.ViewSet
---@field cameraId integer
---@field lastUsed integer
---@field holder? ms.Resource the display's that the views draw into
local SceneRoot = {}
SceneRoot.__index = SceneRoot

-- How many cameras a scene keeps views for, in each destination. A script may make a camera for each frame.
local MOST_ROOTS = 8
-- A root that has waited for this many renders is taken to be done with.
local IDLE = 16

local function findRoot(roots, cameraId, number)
  local oldest = roots[1]
  for _, root in ipairs(roots) do
    if root.cameraId == cameraId then
      return root
    end
    oldest = root.lastUsed < oldest.lastUsed and root or oldest
  end
  if oldest and (#roots == MOST_ROOTS or number - oldest.lastUsed > IDLE) then
    return oldest
  end
  roots[#roots + 1] = setmetatable({ views = ViewSet.new("scene"), plans = {} }, SceneRoot)
  return roots[#roots]
end

--- Kept on the scene, so that its lists and shadows last from frame to frame, and go with it or with the destination.
---@param frame ms.Frame which has been aimed
---@param scene ms.Object
---@param clear ms.Clearing
---@return ms.SceneRoot
function SceneRoot.of(frame, scene, clear)
  scene._roots = scene._roots or setmetatable({}, { __mode = "k" })
  local roots, cameraId = scene._roots[frame.destination] or {}, identity.of(frame.camera)
  local self = findRoot(roots, cameraId, frame.number)
  scene._roots[frame.destination], self.cameraId, self.lastUsed = roots, cameraId, frame.number
  self.scene, self.camera, self.clear = scene, frame.camera, clear
  return self
end

local lightSlot, maskSlot = textures.newSlot(), textures.newSlot()

local LIGHT, TONE_MASK = restoring.texelOf(lightSlot), restoring.texelOf(maskSlot).r

--- Tone-maps and encodes each view's part of the light into the picture.
local function close(self, frame, light)
  local display = self.display
  local isMasked = light == display.maskedLight
  for i = 1, self.views.count do
    local each = self.views[i]
    each.closing = each.closing or ScreenJob.newInternal(LIGHT, "closing pass", "node")
    local job = each.closing
    job.seenFrom, job.list.mode = each.viewpoint, display:mode(nil, isMasked and TONE_MASK)
    frame.graph:write(job, display.picture)
    job:read(light, lightSlot)
    if isMasked then
      job:read(light, maskSlot, 2)
    end
    job:discover(frame)
  end
end

--- Has `light` start as what the frame shows. Returns what is left for the views to clear.
---@return ms.Clearing
local function restore(self, frame, light)
  local latest, settings = self.display.latest, frame.settings
  local holder = latest.holder
  local held = holder and holder.framebuffer
  if
    not held
    or held.width ~= light.width
    or held.height ~= light.height
    or held.samples ~= math.max(light.samples, 1)
  then
    holder = nil
  end
  local isAlike = latest.toneMapping == settings.toneMapping and latest.exposure == settings.toneMappingExposure
  if not (holder == light and latest.isWhole and isAlike) then
    self.restoring = self.restoring or restoring.new()
    restoring.declare(self.restoring, frame, self.display.picture, light, self.views.outputs)
  end
  if holder and holder ~= light and not self.clear then
    self.depthRestore = self.depthRestore or DepthCopy.new({ name = "the depth so far", isPerTile = true })
    frame.graph:write(self.depthRestore, light)
    self.depthRestore:read(holder, nil, "depth", false)
  end
  return not holder and "depth" or self.clear
end

--- Eight bits clamp a colour as it is written, so they serve only where nothing is computed from it afterwards.
local function needsLight(self, settings)
  local needs = settings.toneMapping ~= "none" or settings.transparent or settings.keepsLight or self.clear ~= true
  for i = 1, self.views.count do
    local each = self.views[i]
    needs = needs or each.objects.findings.blends or each.seesBehind or each.background ~= nil
  end
  return needs
end

--- Only a scene that has shown a material with toneMapped = false pays for the mask of such pixels, and one that is
--- drawn over pixels that have been tone-mapped already.
local function needsMask(self, settings)
  local latest = self.display.latest
  local goesOn = latest.holder == self.display.light and latest.isWhole and latest.toneMapping == settings.toneMapping
  goesOn = goesOn and latest.exposure == settings.toneMappingExposure
  return settings.toneMapping ~= "none" and (self.scene._hasSpared or self.clear ~= true and not goesOn)
end

local function discoverForDisplay(self, frame)
  local display, views, settings = self.display, self.views, frame.settings
  views.isTiled, views.outputs = frame.isTiled, needsMask(self, settings) and outputs.WITH_TONE_MASK or nil
  views:survey(frame, self.scene, self.camera, frame.moment.width, frame.moment.height)
  if not self.scene._hasSpared and settings.toneMapping ~= "none" and views:has("spared") then
    self.scene._hasSpared = true
    frame:revise()
  end
  if not (needsLight(self, settings) or frame.found) then
    self.holder = display.direct
    views:declare(frame, display.direct, true)
    return display.direct
  end
  local light = views.outputs and display.maskedLight or display.light
  self.holder, light.layout = light, layouts.scene(settings, views.outputs)
  views:declare(frame, light, self.clear == true or restore(self, frame, light))
  close(self, frame, light)
  return display.picture
end

---@param frame ms.Frame
function SceneRoot:discover(frame)
  local target, views = self.target, self.views
  if target then
    views.isTiled, views.outputs = false, nil
    views:survey(frame, self.scene, self.camera, target.width, target.height)
    views:declare(frame, target, self.clear)
  else
    target = discoverForDisplay(self, frame)
  end
  if target.writer then
    target.writer.isRoot = true
  end
end

---@param frame ms.Frame
---@param hasDrawn boolean
function SceneRoot:finish(frame, hasDrawn)
  if hasDrawn and self.display then
    local latest, settings, first = self.display.latest, frame.settings, self.views[1]
    local covers = self.views.count == 1 and first.viewpoint:covers(frame.moment.width, frame.moment.height)
    latest.holder, latest.isWhole = self.holder, covers or self.clear ~= true
    latest.toneMapping, latest.exposure = settings.toneMapping, settings.toneMappingExposure
  end
  self.scene, self.camera, self.target, self.display = nil, nil, nil, nil
end

return SceneRoot
