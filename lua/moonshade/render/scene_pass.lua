-- A scene drawn into textures, once a frame, before whatever samples them.

local Camera = require("moonshade.scene.camera")
local Framebuffer = require("moonshade.resources.framebuffer")
local Lens = require("moonshade.render.lens")
local N = require("moonshade.nodes.core")
local Object = require("moonshade.scene.object")
local SceneDrawer = require("moonshade.render.scene_drawer")
local context = require("moonshade.nodes.context")
local errors = require("moonshade.base.errors")
local job = require("moonshade.render.job")
local kinds = require("moonshade.base.kinds")
local settings = require("moonshade.render.settings")
local stageTexture = require("moonshade.render.stage_texture")
local stock = require("moonshade.resources.stock")
local textures = require("moonshade.nodes.textures")

local NORMALS = 2

---@class ms.ScenePass: ms.Stage
---@field scene ms.Object
---@field camera ms.Camera
---@field scale number
---@field measure ms.Measure
---@field drawer ms.SceneDrawer
---@field history ms.History
---@field cells table<"output"|"depth"|"normal", ms.Source> the textures that were asked for
---@field lens ms.Lens
---@field guard ms.Stage refuses a material of the scene that samples what is being drawn
local ScenePass = {}
ScenePass.__index = ScenePass

local function refill(cell, texture)
  if cell then
    textures.fill(cell, texture)
  end
end

---@return ms.Framebuffer
function ScenePass:ready()
  local framebuffer, cells = self.history:next(), self.cells
  local width, height = self.measure()
  framebuffer:setColor(1, settings.lightFormat())
  framebuffer:addDepth(cells.depth ~= nil)
  if cells.normal then
    framebuffer:setColor(NORMALS, "rgba16f")
  end
  framebuffer:fit(width, height, settings.samples)
  refill(cells.output, framebuffer.colors[1])
  refill(cells.normal, framebuffer.colors[NORMALS])
  refill(cells.depth, framebuffer.depth)
  return framebuffer
end

function ScenePass:run()
  local camera = Camera.kind.check(self.camera, "the pass's camera")
  job.camera = job.camera or camera
  self.drawer.writesNormals = self.cells.normal ~= nil
  self.drawer:draw(Object.kind.check(self.scene, "the pass's scene"), camera, not job.compiled and self:ready() or nil)
end

---@param cell ms.Source
---@param guard? ms.Stage
---@param finish? fun(texel: ms.Node): ms.Node
---@return ms.Image
function ScenePass:image(cell, guard, finish)
  local function find(builder)
    builder:addStage(self)
    builder:addStage(guard or self)
    return cell
  end
  return { find = find, finish = finish, measure = self.measure, pass = self }
end

--- The pass produces only the textures that were asked for.
---@param name "output"|"depth"|"normal"
---@param finish? fun(texel: ms.Node): ms.Node
---@param type? string
---@return ms.Node
function ScenePass:texture(name, finish, type)
  if not self.cells[name] then
    -- A callback may ask in the middle of a frame, after the pass was drawn without it.
    self.cells[name], self.lastJob = textures.newCell(stock.texture("empty")), nil
  end
  local image = self:image(self.cells[name], self.guard, finish)
  image.isUnfiltered = name == "depth"
  return stageTexture.node(image, type)
end

local MEMBERS = stageTexture.members()
local methods = MEMBERS.methods --[[@as table]]

local OUTPUTS = kinds.enum({ "output", "depth", "normal" })

function methods.getTextureNode(self, name)
  return self._pass:texture(OUTPUTS.check(name or "output", "getTextureNode's argument"))
end

local KEPT = kinds.enum({ "output" })

function methods.getPreviousTextureNode(self, name)
  local pass = self._pass
  KEPT.check(name or "output", "getPreviousTextureNode's argument")
  return stageTexture.node(pass:image(pass.history:keep()))
end

function methods.getNormalNode(self)
  return self._pass:texture("normal", function(texel)
    return texel.xyz
  end, "vec3")
end

function methods.getDepthNode(self)
  return self._pass:texture("depth", function(texel)
    return texel.x
  end, "float")
end

function methods.getViewZNode(self)
  local pass = self._pass
  return pass:texture("depth", function(texel)
    return pass.lens:viewZ(texel.x)
  end, "float")
end

function methods.getLinearDepthNode(self)
  local lens = self._pass.lens
  return self._pass:texture("depth", function(texel)
    return N.remap(-lens:viewZ(texel.x), lens.range.x, lens.range.y)
  end, "float")
end

local function passOf(self)
  return self._pass
end

local function field(name, kind, holder, key)
  MEMBERS.get[name] = function(self)
    return holder(self)[key or name]
  end
  MEMBERS.set[name] = function(self, value)
    holder(self)[key or name] = kind.check(value, "a pass's " .. name)
  end
end

field("scene", Object.kind, passOf)
field("camera", Camera.kind, passOf)
field("scale", stageTexture.scaleKind, passOf)
field("contextNode", kinds.optional(context.mountKind), function(self)
  return self._pass.drawer
end, "passContext")

local OPTIONS = kinds.record({
  scale = { kind = stageTexture.scaleKind, default = 1 },
  contextNode = { kind = context.mountKind },
})

local function refuseOwnScene(guard, drawer)
  if drawer.framebuffer and drawer.framebuffer == guard.history.present then
    errors.raise("a pass samples what it is drawing: within its scene, use its getPreviousTextureNode()")
  end
end

local function newFramebuffer()
  return Framebuffer.new("rgba16f")
end

---@param scene any
---@param camera any
---@param given? table
---@return ms.Node
function ScenePass.node(scene, camera, given)
  local self = setmetatable({ drawer = SceneDrawer.new(), cells = {} }, ScenePass)
  self.measure, self.lens = stageTexture.scaled(stageTexture.frameSize, self), Lens.new(self, "the pass's camera")
  self.history = stageTexture.newHistory(self.measure, newFramebuffer)
  self.guard = { beforeDraw = refuseOwnScene, history = self.history }
  local made, options = self:texture("output"), OPTIONS.check(given or {}, "pass's options")
  made._pass, made._members = self, MEMBERS
  made.scene, made.camera, made.scale, made.contextNode = scene, camera, options.scale, options.contextNode
  return made
end

return ScenePass
