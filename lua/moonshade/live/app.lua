-- Runs what a scene script returned, a frame at a time. The window and the commands decide when.

local class = require("moonshade.base.class")
local definition = require("moonshade.live.definition")
local moment = require("moonshade.base.moment")
local framing = require("moonshade.live.framing")
local renderer = require("moonshade.render.renderer")
local script = require("moonshade.live.script")

local app = {}

-- What lies under an overlay where a script draws nothing else.
local NOTHING = require("moonshade.nodes.core").vec4(0)

---@class ms.App
---@field definition table what the script returned; read afresh each time, since the script may change it
---@field isUpdated? boolean the frame to come has had its `update` already
---@field isDrawn? boolean and its drawing
---@field private width? integer
---@field private height? integer
---@field private framed? { scene: any, camera: any }
local App = {}
App.__index = App

---@param checked table as a script returns it
---@return ms.App
function app.of(checked)
  return setmetatable({ definition = checked }, App)
end

--- Runs the script, which sees the renderer as the caller has set it up.
---@param source ms.Script
---@return ms.App
function app.start(source)
  moment.camera, moment.framingCamera, moment.id = nil, nil, moment.id or 0
  local returned = script.run(source)
  return app.of(definition.check(returned, script.returnOrigin(source)))
end

--- Calls one of the script's callbacks, if it has that one.
---@param name string
function App:call(name, ...)
  local callback = self.definition[name]
  if callback then
    moment.camera = self.definition.camera
    callback(...)
  end
end

--- Holds the frame at this size. The script hears of the first size, and of each change.
---@param width integer
---@param height integer
function App:setSize(width, height)
  if renderer.width ~= width or renderer.height ~= height then
    renderer:setSize(width, height)
  end
  if self.width ~= width or self.height ~= height then
    self.width, self.height, self.framed = width, height, nil
    -- What the script does about a new size is no repeat, though the clock stands still.
    local wasRepeat = moment.isRepeat
    moment.isRepeat = false
    self:call("resize", width, height)
    moment.isRepeat = wasRepeat
  end
end

---@param deltaTime number
---@param time number
function App:update(deltaTime, time)
  moment.time, moment.deltaTime, moment.id = time, deltaTime, (moment.id or 0) + (deltaTime > 0 and 1 or 0)
  self:call("update", deltaTime, time)
end

--- The script's camera, or one that frames the scene as it was when first drawn at this size.
---@return any
function App:getCamera()
  local scene, camera = self.definition.scene, self.definition.camera
  if camera or not scene then
    return camera
  end
  if not self.framed or self.framed.scene ~= scene then
    self.framed = { scene = scene, camera = framing.cameraFor(scene, renderer.width / renderer.height) }
  end
  return self.framed.camera
end

--- What a frame shows when the script does not draw it itself, as arguments for `renderer:render`.
---@return any sceneOrNode
---@return any? camera
function App:getSubject()
  if self.definition.output or not self.definition.scene then
    return self.definition.output or NOTHING
  end
  return self.definition.scene, self:getCamera()
end

--- Has camera nodes outside a scene mean this script's camera.
function App:lendCamera()
  local own = self.definition
  moment.camera, moment.framingCamera = own.camera, own.output and self:getCamera() or nil
end

--- The script's overlay, if it has one.
---@return any?
function App:getOverlay()
  local overlay = self.definition.overlay
  return class.of(overlay) and overlay.isOverlay and overlay or nil
end

--- All of the frame but the overlay.
---@param owner? ms.App whose camera an `output` has, if not its own
function App:drawPicture(owner)
  local lender = self.definition.output and owner or self
  lender:lendCamera()
  if self.definition.draw then
    self:call("draw")
    return
  end
  local subject, camera = self:getSubject()
  if camera and self:getOverlay() and (camera._viewport or camera._cameras) then
    renderer:render(NOTHING) -- the rest of the frame would keep the last overlay
  end
  renderer:render(subject, camera)
end

function App:drawOverlay()
  local overlay = self:getOverlay()
  if overlay then
    renderer._frame.continues = true
    renderer:render(overlay)
  end
end

---@param owner? ms.App whose camera an `output` has, if not its own
function App:draw(owner)
  self:drawPicture(owner)
  self:drawOverlay()
end

return app
