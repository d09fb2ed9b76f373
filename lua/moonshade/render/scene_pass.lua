-- N.pass as a script has it: a node for each of its outputs, and its fields.

local Camera = require("moonshade.scene.camera")
local Histories = require("moonshade.graph.histories")
local Lens = require("moonshade.render.jobs.lens")
local N = require("moonshade.nodes.core")
local Object = require("moonshade.scene.object")
local context = require("moonshade.nodes.context")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local outputs = require("moonshade.effect.outputs")
local spelling = require("moonshade.base.spelling")
local stageTexture = require("moonshade.render.stage_texture")
local tables = require("moonshade.base.tables")
local textures = require("moonshade.nodes.textures")

---@class ms.ScenePass
---@field name string
---@field origin? ms.Origin
---@field scene ms.Object
---@field camera ms.Camera
---@field scale number
---@field contextNode? ms.Node
---@field transparent? boolean
---@field mrt? ms.Node
---@field eyes? ms.Eyes
---@field jitter? number[] in pixels. It takes the place of multisampling.
---@field shift? number[] a jitter that is the same in each frame
---@field jitteredIn? integer the number of the render that the jitter is for
---@field chooseRoots? fun(self: ms.ScenePass, roots: ms.Object[]) lists what it draws in place of its whole scene
---@field layering? ms.Layering
---@field measure ms.Measure
---@field lens ms.Lens
---@field needs table<string, ms.PassNeed>
---@field histories? ms.Histories once a previous frame has been named
---@field drawings table<table, ms.PassDrawing> by destination
local ScenePass = {}
ScenePass.__index = ScenePass

--- A node that samples one of its outputs, its "depth" or its "world position".
---@param name string
---@param finish? fun(texel: ms.Node): ms.Node
---@param type? string
---@param isPrevious? boolean as it was in the last frame
---@return ms.Node
function ScenePass:texture(name, finish, type, isPrevious)
  local key = (isPrevious and "previous " or "present ") .. name
  local need = self.needs[key]
    or { kind = "pass", pass = self, output = name, isPrevious = isPrevious, slot = textures.newSlot() }
  self.needs[key] = need
  self.histories = self.histories or isPrevious and Histories.new("pass " .. self.name) or nil
  local function find(builder)
    return builder:need(need).slot
  end
  local image = { find = find, finish = finish, measure = self.measure, pass = self }
  image.isUnfiltered = name == "depth" or name == "world position"
  return stageTexture.node(image, type)
end

local MEMBERS = stageTexture.members()
local methods = MEMBERS.methods --[[@as table]]

local function checkName(pass, name, label)
  name = kinds.string.check(name or "output", label)
  local known = tables.merged(outputs.BUILT_IN, pass.mrt and pass.mrt._outputs)
  known.depth = true
  if not known[name] then
    errors.raise("the pass has no output '%s'%s; setMRT adds others", name, spelling.hint(name, spelling.keys(known)))
  end
  return name
end

function methods.getTextureNode(self, name)
  return self._pass:texture(checkName(self._pass, name, "getTextureNode's argument"))
end

function methods.getPreviousTextureNode(self, name)
  return self._pass:texture(checkName(self._pass, name, "getPreviousTextureNode's argument"), nil, nil, true)
end

function methods.setMRT(self, mrt)
  self._pass.mrt = kinds.optional(outputs.kind).check(mrt, "setMRT's argument")
  return self
end

function methods.getMRT(self)
  return self._pass.mrt
end

local function xyz(texel)
  return texel.xyz
end

function methods.getNormalNode(self)
  return self._pass:texture("normal", xyz, "vec3")
end

function methods.getWorldPositionNode(self)
  return self._pass:texture("world position", xyz, "vec3")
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

--- Those of N.pass, to which other kinds of pass add their own.
ScenePass.OPTIONS = {
  name = { kind = kinds.string, default = "pass" },
  scale = { kind = stageTexture.scaleKind, default = 1 },
  contextNode = { kind = kinds.optional(context.mountKind) },
  transparent = { kind = kinds.boolean, default = false },
}

stageTexture.addField(MEMBERS, "a pass's scene", Object.kind, passOf)
stageTexture.addField(MEMBERS, "a pass's camera", Camera.kind, passOf)
for name, option in pairs(ScenePass.OPTIONS) do
  stageTexture.addField(MEMBERS, "a pass's " .. name, option.kind, passOf)
end

ScenePass.MEMBERS = MEMBERS

---@param scene any
---@param camera any
---@param options table checked
---@return ms.Node
function ScenePass.node(scene, camera, options)
  local self = setmetatable({ needs = {}, drawings = setmetatable({}, { __mode = "k" }) }, ScenePass)
  self.measure, self.lens = stageTexture.scaled(stageTexture.frameSize, self), Lens.new(self, "the pass's camera")
  self.origin = errors.origin()
  local made = self:texture("output")
  made._pass, made._members = self, MEMBERS
  made.scene, made.camera = scene, camera
  for name in pairs(ScenePass.OPTIONS) do
    self[name] = options[name]
  end
  return made
end

return ScenePass
