-- Drawing a scene that a script gave straight to the renderer. It goes through a float picture in linear light and a
-- closing pass, unless it can do without.

local Framebuffer = require("moonshade.resources.framebuffer")
local N = require("moonshade.nodes.core")
local RenderTarget = require("moonshade.resources.render_target")
local SceneDrawer = require("moonshade.render.scene_drawer")
local display = require("moonshade.render.display")
local job = require("moonshade.render.job")
local screen = require("moonshade.render.screen")
local screenInputs = require("moonshade.nodes.screen_inputs")
local settings = require("moonshade.render.settings")
local surface = require("moonshade.effect.surface")
local tile = require("moonshade.render.tile")
local view = require("moonshade.nodes.view_block").nodes

local direct = {}

local TONE_MASK = 3

local linear = Framebuffer.new("rgba16f")
linear:addDepth()

local function texelOf(texture)
  return N.texture(texture):load(screenInputs.fragmentCoordinate.xy - view.tileOrigin)
end

local closing, toneMask

local function close(camera, hasToneMask)
  if not closing then
    closing = screen.drawer(texelOf(linear.colors[1]), "the frame's closing pass")
    closing.root.material._isInternal = true
  end
  closing.view = display.view(nil, hasToneMask and toneMask)
  closing.region, closing.framebuffer = camera, not job.compiled and display.ready() or nil
  closing:draw()
  closing.region = nil
end

--- Kept on the scene, so that its list lasts from frame to frame and goes when it goes.
---@param scene ms.Object
---@return ms.SceneDrawer
function direct.drawerOf(scene)
  scene._drawer = scene._drawer or SceneDrawer.new()
  return scene._drawer
end

local function readyLinear()
  local width, height = display.size()
  linear:setColor(1, settings.lightFormat())
  return linear:fit(width, height, settings.samples)
end

local function needsLinear(objects)
  local needs = objects.findings.blends
  for _, stage in ipairs(objects.stages) do
    needs = needs or stage.afterOpaque ~= nil
  end
  return needs
end

--- Eight bits clamp a colour as it is written, so they serve only where nothing is computed from it afterwards.
local function chooseFramebuffer(objects)
  return needsLinear(objects) and readyLinear() or display.readyForScene()
end

--- Returns whether the picture is in `linear`, and not yet in the frame.
local function drawForFrame(drawer, scene, camera)
  local background = scene._background
  local isPlain = settings.toneMapping == "none"
    and not (settings.transparent or settings.keepsLight)
    and (not background or getmetatable(background).valueType)
  drawer.writesToneMask = scene._hasSpared and settings.toneMapping ~= "none"
  if drawer.writesToneMask then
    toneMask = toneMask or texelOf(linear:setColor(TONE_MASK, "r8")).r
  end
  drawer.objects.chooseFramebuffer = isPlain and chooseFramebuffer or nil
  drawer:draw(scene, camera, not (job.compiled or isPlain) and readyLinear() or nil)
  return job.compiled or drawer.objects.framebuffer == linear
end

---@param scene ms.Object
---@param camera ms.Camera
---@param target? ms.RenderTarget in place of the frame
function direct.drawScene(scene, camera, target)
  local drawer = direct.drawerOf(scene)
  drawer.isTiled = tile.isOn and not target
  if target then
    target._framebuffer:addDepth()
    drawer.writesToneMask, drawer.objects.chooseFramebuffer = false, nil
    drawer:draw(scene, camera, RenderTarget.ready(target))
  elseif drawForFrame(drawer, scene, camera) then
    -- Only a scene that has shown a material with toneMapped = false pays for the mask of such pixels.
    if not scene._hasSpared and settings.toneMapping ~= "none" and drawer.objects.stages[surface.SPARED] then
      scene._hasSpared = true
      drawForFrame(drawer, scene, camera)
    end
    close(camera, drawer.writesToneMask)
  end
end

return direct
