-- Draws one hierarchy through C's draw list, and answers the list's misses.

local Camera = require("moonshade.scene.camera")
local Material = require("moonshade.effect.material")
local Object = require("moonshade.scene.object")
local builds = require("moonshade.effect.builds")
local clearTable = require("table.clear")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local frame = require("moonshade.base.frame")
local job = require("moonshade.render.job")
local links = require("moonshade.base.links")
local native = require("moonshade.native")
local pacing = require("moonshade.render.pacing")
local sceneState = require("moonshade.render.scene_state")
local settings = require("moonshade.render.settings")
local texels = require("moonshade.resources.texels")
local tile = require("moonshade.render.tile")
local traits = require("moonshade.scene.traits")
local vertexLayout = require("moonshade.resources.vertex_layout")
local viewBlock = require("moonshade.nodes.view_block")
local C = native.C

--- One drawing of a hierarchy. Its owner keeps it from frame to frame, and changes its fields before each draw.
---@class ms.Drawer
---@field root ms.Object
---@field scene? ms.Object the scene that it draws or belongs to; nil for a node drawn over a frame
---@field camera ms.Camera
---@field view table<string, any>
---@field framebuffer? ms.Framebuffer nil while compiling
---@field chooseFramebuffer? fun(drawer: ms.Drawer): ms.Framebuffer of the job's size, once it is known what is drawn
---@field region? ms.Camera whose viewport it stays within, if not the camera's
---@field ownRange? { near: number, far: number } with this, its owner writes the projection and the viewport
---@field layers? integer the mask of those that it draws, if not only layer 0
---@field clearColor? number[] rgb; nil keeps what is there
---@field clearAlpha number
---@field clearsDepth boolean
---@field resolves boolean whether nothing more will be drawn before the framebuffer is read
---@field counts boolean whether renderer.info counts it
---@field drawsOnce? boolean what it draws is kept, so it is never hurried or held
---@field overrideMaterial? ms.Material
---@field stages table of ms.Stage, as a list and as a set
---@field needsLights boolean whether one of them does
---@field needsShadows boolean likewise
---@field lighting? ms.Lighting
---@field wholes? table<ms.Camera, table> for transmission in tiles: a drawing of the whole frame
---@field list ffi.cdata*
---@field findings ffi.cdata*
---@field description ffi.cdata* the ms_view
---@field projection ffi.cdata* the description's, named once, since each naming allocates
---@field viewport ffi.cdata* likewise
---@field clearValue ffi.cdata* likewise
---@field uniforms table<string, any> the view block
local Drawer = {}
Drawer.__index = Drawer

-- A callback that keeps changing what it is asked about would otherwise never let a frame finish.
local MAX_ROUNDS = 16

---@param fields table
---@return ms.Drawer
function Drawer.new(fields)
  local description, uniforms = ffi.new("ms_view"), viewBlock.new()
  description.uniforms = ffi.cast("ms_camera_uniforms *", uniforms.block)
  description.uniforms_size = ffi.sizeof(uniforms.block)
  fields.list, fields.description, fields.uniforms = native.own(C.ms_draw_list_new()), description, uniforms
  fields.projection, fields.viewport = description.projection, description.viewport
  fields.clearValue = description.clear_color
  fields.findings = C.ms_draw_list_findings(fields.list)
  fields.clearAlpha, fields.stages = 1, {}
  return setmetatable(fields, Drawer)
end

---@param width integer
---@param height integer
function Drawer:fillUniforms(width, height)
  local uniforms, range = self.uniforms, self.ownRange or self.camera
  for i = 0, 3 do
    uniforms.viewport[i] = self.viewport[i]
  end
  uniforms.screenSize[0], uniforms.screenSize[1] = width, height
  uniforms.mouse[0], uniforms.mouse[1] = frame.mouseX, frame.mouseY
  uniforms.time, uniforms.deltaTime, uniforms.exposure = frame.time, frame.deltaTime, settings.toneMappingExposure
  uniforms.near, uniforms.far = range.near, math.min(range.far, viewBlock.FARTHEST)
  uniforms.isOrthographic = self.projection[11] == 0 and 1 or 0
  local formats = self.framebuffer and self.framebuffer.formats
  uniforms.brightest = formats and formats[1] == "rgba32f" and math.huge or texels.HALF_MAX
  sceneState.fillUniforms(uniforms, self.root)
end

---@param width integer
---@param height integer
function Drawer:describeCamera(width, height)
  local viewport, left, top, across, down = self.viewport, Camera.region(self.region or self.camera, width, height)
  Camera.writeProjection(self.camera, math.max(across, 1) / math.max(down, 1), self.projection)
  viewport[0], viewport[1], viewport[2], viewport[3] = left, height - top - down, across, down
end

--- Fills in the ms_view from its fields.
function Drawer:describe()
  local view, framebuffer, camera = self.description, self.framebuffer, self.camera
  local width, height = framebuffer and framebuffer.width or job.width, framebuffer and framebuffer.height or job.height
  if self.view.tiled then
    width, height = frame.width, frame.height
  end
  if not self.ownRange then
    self:describeCamera(width, height)
  end
  view.root, view.camera = Object.kind.check(self.root, "the scene")._handle, camera._handle
  view.override_material = self.overrideMaterial and self.overrideMaterial._handle
  view.selector, view.layers, view.camera_relative = self.view.id, self.layers or 1, self.view.highPrecision
  view.finds_everything, view.target = job.compiled ~= nil, framebuffer and framebuffer.handle
  view.is_hurried, view.notes_draws = pacing.isHurried and not (self.drawsOnce or job.compiled), pacing.isLive
  view.clears_color, view.clears_depth = self.clearColor ~= nil, self.clearsDepth or false
  view.resolves, view.counts = self.resolves or false, self.counts or false
  self:fillUniforms(width, height)
  local clear, color, most = self.clearValue, self.clearColor, self.uniforms.brightest
  if color then
    clear[0], clear[1], clear[2] = math.min(color[1], most), math.min(color[2], most), math.min(color[3], most)
    clear[3] = self.clearAlpha
  end
end

--- Raises the failure of the last call on its list, naming the object at fault.
function Drawer:fail()
  local message, culprit = native.message(), Object.byId[self.findings.culprit]
  local name = culprit and (culprit._label or tostring(culprit)) or "the scene"
  errors.raise("cannot draw %s: %s", name, message)
end

---@param overlaps boolean whether links may go on in the background while the next graphs are lowered
function Drawer:answerMisses(overlaps)
  -- Callbacks run while building, and the collector with them, so all is looked up first.
  local findings, materials = self.findings, {}
  local isHurried = self.description.is_hurried
  links.building.scene = self.root
  for i = 0, findings.miss_count - 1 do
    materials[i] = Material.byId[findings.misses[i].material]
  end
  for i = 0, findings.miss_count - 1 do
    local miss = findings.misses[i]
    local selector = miss.selector
    if miss.wants_motion and not materials[i].isDisposed then
      builds.survey(materials[i]._passes[miss.pass + 1])
    elseif not materials[i].isDisposed then
      local selection =
        { view = self.view, layout = vertexLayout.byId[selector.layout], traits = traits.byId[selector.traits] }
      local linksInBackground = isHurried or (overlaps and i < findings.miss_count - 1)
      builds.bind(materials[i]._passes[miss.pass + 1], selector, selection, isHurried, linksInBackground)
    end
  end
end

--- Prepares the list until nothing misses.
function Drawer:prepare()
  for round = 1, MAX_ROUNDS do
    self:describe()
    if not C.ms_draw_list_prepare(self.list, self.description) then
      self:fail()
    elseif self.findings.miss_count == 0 then
      return
    end
    self:answerMisses(round == 1)
  end
  errors.raise("the scene never settles: a callback changes a material each time that it is built")
end

--- What must happen before a program draws. A build lists those that its graph asked for; all members are optional.
---@class ms.Stage
---@field run? fun(self: ms.Stage) once in a job, such as drawing a pass
---@field beforeDraw? fun(self: ms.Stage, drawer: ms.Drawer): boolean? for each drawing; true if it changed a uniform
---@field afterOpaque? fun(self: ms.Stage, drawer: ms.Drawer) between the opaque and the transparent objects
---@field afterFarWalls? fun(self: ms.Stage, drawer: ms.Drawer) after the back faces of double-sided glass
---@field needsLights? boolean the program reads the table of lights
---@field needsShadows? boolean and the shadow maps
---@field suitsLights? fun(self: ms.Stage, scene: ms.Object, set: ffi.cdata*): boolean false outdates its build
---@field lastJob? integer

--- Lists the stages of the visible materials, each once.
function Drawer:gatherStages()
  local findings, compiled, stages = self.findings, job.compiled, self.stages
  clearTable(stages)
  self.needsLights, self.needsShadows = false, false
  for i = 0, findings.variant_count - 1 do
    local build = builds.byId[C.ms_draw_list_variant(self.list, i)]
    for _, stage in ipairs(build.stages) do
      if not stages[stage] then
        stages[stage], stages[#stages + 1] = true, stage
        self.needsLights = self.needsLights or stage.needsLights
        self.needsShadows = self.needsShadows or stage.needsShadows
      end
    end
    if compiled and not compiled[build] then
      compiled[build], compiled[#compiled + 1] = true, build
    end
  end
end

--- Returns whether the list must be prepared again. Other scenes are drawn first, since they use the same tables.
function Drawer:runStages()
  local bindCount, changed = builds.bindCount, false
  for _, stage in ipairs(self.stages) do
    if stage.run and job.claim(stage) then
      changed = true
      stage:run()
    end
  end
  for _, stage in ipairs(self.stages) do
    changed = stage.beforeDraw and stage:beforeDraw(self) or changed
  end
  -- The lights come last, since any other drawing replaces their table.
  if self.needsLights then
    changed = self.lighting:prepare(self) or changed
  end
  return changed or builds.bindCount ~= bindCount
end

--- Draws some phases of the prepared list.
---@param phases integer a sum of MS_PHASE_ flags
function Drawer:submit(phases)
  local isFirstPhase = bit.band(phases, C.MS_PHASE_OPAQUE) ~= 0
  if isFirstPhase and self.findings.waiting_count > 0 then
    pacing.catchUp(self)
  end
  local description = self.view.tiled and tile.crop(self) or self.description
  if (self.drawsOnce or not pacing.isHeld) and not C.ms_draw_list_submit(self.list, description, phases) then
    self:fail()
  end
end

--- If any stage has the hook, draws the phases that are pending and calls it. Returns those still pending.
---@param hook string
---@param pending integer
---@return integer
function Drawer:pauseFor(hook, pending)
  for _, stage in ipairs(self.stages) do
    if stage[hook] then
      if pending ~= 0 then
        self:submit(pending)
        pending = 0
      end
      stage[hook](stage, self)
    end
  end
  return pending
end

function Drawer:submitAll()
  local pending = self:pauseFor("afterOpaque", C.MS_PHASE_OPAQUE)
  pending = self:pauseFor("afterFarWalls", pending + C.MS_PHASE_FAR_WALLS)
  self:submit(pending + C.MS_PHASE_TRANSPARENT)
end

--- Builds what the visible materials lack, and runs their stages.
function Drawer:getReady()
  self:prepare()
  self:gatherStages()
  if self.needsLights then
    self.lighting = self.lighting or require("moonshade.render.lighting").new(self)
    if self.lighting:outdateBuilds(self) then
      self:prepare()
      self:gatherStages()
    end
  end
  if self.chooseFramebuffer and not job.compiled then
    self.framebuffer = self:chooseFramebuffer()
    self.description.target = self.framebuffer.handle
  end
  if self:runStages() then
    self:prepare()
  end
end

--- In a job that compiles, it only builds.
function Drawer:draw()
  self:getReady()
  if not job.compiled then
    self:submitAll()
  end
end

return Drawer
