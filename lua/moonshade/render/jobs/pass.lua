-- A scene drawn into textures, once a frame, before whatever samples them. It writes only the outputs that are read.

local Camera = require("moonshade.scene.camera")
local Framebuffer = require("moonshade.resources.framebuffer")
local Object = require("moonshade.scene.object")
local Resource = require("moonshade.graph.resource")
local ScreenJob = require("moonshade.render.jobs.screen")
local ViewSet = require("moonshade.render.view_set")
local clearTable = require("table.clear")
local errors = require("moonshade.base.errors")
local layouts = require("moonshade.render.layouts")
local modes = require("moonshade.render.modes")
local outputs = require("moonshade.effect.outputs")
local spelling = require("moonshade.base.spelling")
local textures = require("moonshade.nodes.textures")

--- A pass as one destination has it.
---@class ms.PassDrawing
---@field pass ms.ScenePass
---@field views ms.ViewSet
---@field target ms.Resource
---@field history? ms.History once its previous frame has been read
---@field wanted table<string, true> the outputs that have been read so far in this round
---@field late table<string, integer> those that were read after it was discovered, with the render's number
---@field places table<string, integer> of the outputs that it writes, among the attachments
---@field positions? ms.Resource
---@field reads table each need so far in this round, followed by its reader
---@field readCount integer
---@field keepsOn? boolean its previous frame is read in this round
---@field round? integer
---@field isDiscovered? boolean in this round
local Drawing = {}
Drawing.__index = Drawing

-- It is read like an output, but is worked out from the depth.
local POSITION = "world position"

local function newDrawing(pass)
  local fields = { pass = pass, views = ViewSet.new(pass.name), wanted = {}, late = {}, places = { output = 1 } }
  fields.target = Resource.new(pass.name, "transient")
  return setmetatable(fields, Drawing)
end

--- Whether it writes just the outputs that are wanted.
local function fitsWanted(self)
  for name in pairs(self.places) do
    if not self.wanted[name] and name ~= "output" then
      return false
    end
  end
  for name in pairs(self.wanted) do
    if not self.places[name] and name ~= "depth" then
      return false
    end
  end
  return self.mrt == self.pass.mrt
end

local function chooseOutputs(self)
  local pass, names = self.pass, { "output" }
  for _, name in ipairs(spelling.keys(self.wanted)) do
    names[#names + 1] = name ~= "output" and name ~= "depth" and name or nil
  end
  local list = errors.blaming(pass.origin, outputs.list, names, pass.mrt, pass.layering)
  self.places, self.mrt = {}, pass.mrt
  for place, name in ipairs(names) do
    self.places[name] = place
  end
  self.views.outputs, self.views.keepsPast = list, list and list.readsVelocity
end

local depthSlot = textures.newSlot()
local POSITIONS = Framebuffer.layout({ formats = { "rgba32f" }, filter = "nearest" })

--- Each view turns its own part of the depth back into places.
local function declarePositions(self, frame, target)
  local N = require("moonshade.nodes.core")
  self.positions = self.positions or Resource.new(self.pass.name .. " positions", "transient", POSITIONS)
  for i = 1, self.views.count do
    local view = self.views[i]
    if not view.positionsJob then
      local depth = textures.ofSlot(depthSlot):load(require("moonshade.nodes.screen_inputs").fragmentCoordinate.xy).x
      local position = N.cameraWorldMatrix * N.vec4(require("moonshade.nodes.backdrop").positionAt(depth), 1)
      view.positionsJob = ScreenJob.newInternal(position, self.positions.name, "node")
      view.positionsJob.seenFrom = view.viewpoint
    end
    local job = view.positionsJob
    modes.begin().logarithmicDepth = frame.settings.logarithmicDepthBuffer
    job.list.mode, job.clearsAll = modes.select(), i == 1 and not view.viewpoint:covers(target.width, target.height)
    frame.graph:write(job, self.positions:setSize(target.width, target.height))
    job:read(target, depthSlot, "depth")
    job:discover(frame)
  end
end

---@param frame ms.Frame
function Drawing:discover(frame)
  local pass, views, wanted = self.pass, self.views, self.wanted
  for name, number in pairs(self.late) do
    self.late[name], wanted[name] = frame.number - number < 2 and number or nil, true
  end
  local readsPositions = wanted[POSITION]
  if readsPositions then
    wanted[POSITION], wanted.depth = nil, true
  end
  if not fitsWanted(self) then
    chooseOutputs(self)
  end
  self.isDiscovered, self.readsDepth, self.readsPositions = true, wanted.depth or false, readsPositions
  if pass.chooseRoots then
    views.roots = views.roots or {}
    clearTable(views.roots)
    pass:chooseRoots(views.roots)
  end
  local camera, width, height = Camera.kind.check(pass.camera, "the pass's camera"), pass.measure(frame)
  frame.camera = frame.camera or camera
  views.name, views.origin, views.passContext = pass.name, pass.origin, pass.contextNode
  views.isClear, views.eyes = pass.transparent, pass.eyes
  views.jitter = pass.jitteredIn == frame.number and pass.jitter or pass.shift
  views.keepsPast = views.keepsPast or views.jitter ~= nil
  views:survey(frame, Object.kind.check(pass.scene, "the pass's scene"), camera, width, height)
  local target, layout = self.target, layouts.scene(frame.settings, views.outputs, self.readsDepth)
  target:setSize(width, height, views.jitter and 1 or frame.settings.samples).layout = layout
  views:declare(frame, target, "all")
  if self.history then
    self.history:describe(layout, width, height, target.samples)
    if target.writer then
      target.writer.isRoot = self.keepsOn
    end
  end
  if readsPositions then
    declarePositions(self, frame, target)
  end
  for i = 1, self.readCount do
    self:connect(self.reads[i * 2 - 1], self.reads[i * 2])
    self.reads[i * 2 - 1], self.reads[i * 2] = false, false
  end
end

--- Has the job read the output that the need is for. Returns false if the pass does not write that yet.
---@param need ms.PassNeed
---@param reader ms.Job
---@return boolean
function Drawing:connect(need, reader)
  local name = need.output
  if name == POSITION and self.readsPositions then
    reader:read(self.positions, need.slot)
  elseif self.places[name] or name == "depth" and self.readsDepth then
    reader:read(need.isPrevious and self.history.previous or self.target, need.slot, self.places[name] or "depth")
  else
    return false
  end
  return true
end

--- One output of a pass, as the programs that sample it need it.
---@class ms.PassNeed: ms.Need
---@field pass ms.ScenePass
---@field output string
---@field isPrevious? boolean

--- The scene is surveyed last, when the jobs that read from it have all said what they read. One that says so later
--- still has the frame discovered again.
---@param need ms.PassNeed
---@param frame ms.Frame
---@param reader ms.Job
function Drawing.provide(need, frame, reader)
  local pass = need.pass
  local self = pass.drawings[frame.destination] or newDrawing(pass)
  pass.drawings[frame.destination] = self
  if self.round ~= frame.graph.round then
    self.round, self.isDiscovered, self.keepsOn = frame.graph.round, false, false
    self.reads, self.readCount = self.reads or {}, 0
    clearTable(self.wanted)
    frame:defer(self, true)
  end
  if need.isPrevious and not self.history then
    self.history = pass.histories:of(frame.destination, pass.name)
    self.target = self.history.present
    frame:revise()
  end
  -- What is read a frame later must be drawn, though nothing reads it now.
  self.keepsOn = self.keepsOn or need.isPrevious or false
  if not self.isDiscovered then
    self.wanted[need.output], self.readCount = true, self.readCount + 1
    self.reads[self.readCount * 2 - 1], self.reads[self.readCount * 2] = need, reader
    return
  end
  self.late[need.output] = frame.number
  if not self:connect(need, reader) then
    frame:revise()
  elseif self.keepsOn and self.target.writer then
    self.target.writer.isRoot = true
  end
end

return Drawing
