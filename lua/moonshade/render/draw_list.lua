-- What is visible in one hierarchy from one viewpoint. C culls, sorts and draws it; this answers C's misses, and has
-- the needs of the visible programs provided for.

local Geometry = require("moonshade.resources.geometry")
local Material = require("moonshade.effect.material")
local Object = require("moonshade.scene.object")
local Viewpoint = require("moonshade.render.viewpoint")
local builds = require("moonshade.effect.builds")
local clearTable = require("table.clear")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local formats = require("moonshade.resources.formats")
local native = require("moonshade.native")
local traits = require("moonshade.scene.traits")
local vertexLayout = require("moonshade.resources.vertex_layout")
local viewBlock = require("moonshade.nodes.view_block")
local viewDependent = require("moonshade.scene.view_dependent")
local C = native.C

--- Its owner keeps it from frame to frame, and changes its fields before each preparation.
---@class ms.DrawList
---@field adapts? boolean objects such as LODs change for its viewpoint
---@field root ms.Object
---@field mode table<string, any>
---@field viewpoint ms.Viewpoint
---@field width integer of the picture that the viewport is a part of
---@field height integer
---@field overrideMaterial? ms.Material
---@field leftOut? ms.Texture what samples this is not drawn
---@field isBlocking? boolean what it draws is kept, so it always waits for its programs
---@field isStale? boolean a value has changed since it was prepared
---@field flags table<string, true> those that its programs' needs have
---@field handle ffi.cdata*
---@field findings ffi.cdata*
---@field description ffi.cdata* the ms_view
---@field uniforms table<string, any> the view block
---@field private revision integer the frame's, when it was prepared
---@field lastDrawn? integer the number of that render
---@field private needs ms.Need[]
local DrawList = {}
DrawList.__index = DrawList

-- A callback that keeps changing what it is asked about would otherwise never let a frame finish.
DrawList.MAX_ROUNDS = 16
DrawList.UNSETTLED = "the scene never settles: a callback changes a material each time that it is built"

---@param fields table
---@return ms.DrawList
function DrawList.new(fields)
  local description, uniforms = ffi.new("ms_view"), viewBlock.new()
  description.uniforms = ffi.cast("ms_camera_uniforms *", uniforms.block)
  description.uniforms_size = ffi.sizeof(uniforms.block)
  fields.viewpoint = Viewpoint.new()
  description.viewpoint, description.counts = fields.viewpoint.raw, fields.counts or false
  fields.handle, fields.description, fields.uniforms = native.own(C.ms_draw_list_new()), description, uniforms
  fields.findings = C.ms_draw_list_findings(fields.handle)
  fields.flags, fields.needs, fields.width, fields.height = {}, {}, 1, 1
  return setmetatable(fields, DrawList)
end

--- Raises the failure of the last call on its list, naming the object at fault.
function DrawList:fail()
  local message, culprit = native.message(), Object.byId[self.findings.culprit]
  local name = culprit and (culprit._label or tostring(culprit)) or "the scene"
  errors.raise("cannot draw %s: %s", name, message)
end

---@param object? ms.Object
---@param primitive integer
---@param done table<string, true> a batch misses once for each member
local function addStrokes(object, primitive, done)
  if object and object._geometry then
    Geometry.addStrokes(object._geometry, primitive)
  elseif object and object._geometries and not done[C.ms_object_id(object._handle) .. " " .. primitive] then
    done[C.ms_object_id(object._handle) .. " " .. primitive] = true
    for _, geometry in ipairs(object._geometries) do
      Geometry.addStrokes(geometry, primitive)
    end
  end
end

---@param self ms.DrawList
---@param overlaps boolean whether links may go on in the background while the next graphs are lowered
local function answerMisses(self, overlaps)
  -- Callbacks run while building, and the collector with them, so all is looked up first.
  local findings, materials, stroked, isAsync = self.findings, {}, {}, self.description.is_async
  for i = 0, findings.miss_count - 1 do
    materials[i] = Material.byId[findings.misses[i].material]
  end
  for i = 0, findings.miss_count - 1 do
    local miss = findings.misses[i]
    local selector, pass = miss.selector, not materials[i].isDisposed and materials[i]._passes[miss.pass + 1]
    if miss.wants_strokes > 0 then
      addStrokes(Object.byId[miss.object], miss.wants_strokes, stroked)
    elseif pass and miss.wants_motion then
      builds.survey(pass)
    elseif pass then
      local selection = { mode = self.mode, scene = self.root }
      selection.layout, selection.traits = vertexLayout.byId[selector.layout], traits.byId[selector.traits]
      local linksInBackground = isAsync or (overlaps and i < findings.miss_count - 1)
      builds.bind(pass, selector, selection, isAsync, linksInBackground)
    end
  end
end

--- Tells C how it is drawn in this frame.
---@param frame ms.Frame
function DrawList:describe(frame)
  local view = self.description
  view.mode, view.camera_relative = self.mode.id, self.mode.highPrecision
  view.is_flat = self.mode.isFlat
  view.finds_everything, view.notes_draws = frame.found ~= nil, frame.pacing.isLive
  view.is_async = frame.isAsync and not self.isBlocking
end

--- Finds what is visible, and builds the programs that it lacks.
---@param frame ms.Frame
function DrawList:prepare(frame)
  local view = self.description
  self:describe(frame)
  if self.adapts then
    viewDependent.adapt(self.root, self.viewpoint)
  end
  for round = 1, DrawList.MAX_ROUNDS do
    view.root = Object.kind.check(self.root, "the scene")._handle
    view.override_material = self.overrideMaterial and self.overrideMaterial._handle
    if not C.ms_draw_list_prepare(self.handle, view) then
      self:fail()
    elseif self.findings.miss_count == 0 then
      self.revision, self.isStale = frame.revision, false
      frame.isWaiting = frame.isWaiting or self.findings.waiting_count > 0
      return
    end
    frame:revise()
    answerMisses(self, round == 1)
  end
  errors.raise(DrawList.UNSETTLED)
end

--- Prepares it again, if anything has changed since this frame did.
---@param frame ms.Frame
function DrawList:refresh(frame)
  if self.isStale or not self:isCurrent(frame) then
    self:prepare(frame)
  end
end

--- Whether what it found may still be looked at. Building anything moves the bindings that it points to.
---@param frame ms.Frame
---@return boolean
function DrawList:isCurrent(frame)
  return self.revision == frame.revision
end

--- The build of one of the programs that have needs, from 0 up to the findings' variant_count.
---@param index integer
---@return ms.Build
function DrawList:buildAt(index)
  return builds.byId[C.ms_draw_list_variant(self.handle, index)]
end

local visits = 0

--- Has the frame provide for each need of the visible programs, once.
---@param frame ms.Frame
---@param job ms.Job that draws the list, and reads what is provided
function DrawList:provideNeeds(frame, job)
  local needs, count = self.needs, 0
  visits = visits + 1
  clearTable(self.flags)
  for i = 0, self.findings.variant_count - 1 do
    local build = self:buildAt(i)
    frame:noteBuild(build)
    for _, need in ipairs(build.needs) do
      if need.flag then
        self.flags[need.flag] = true
      elseif need.visit ~= visits then
        count = count + 1
        needs[count], need.visit = need, visits
      end
    end
  end
  frame:provideLiveTextures(self, job)
  for i = 1, count do
    local need = needs[i]
    needs[i] = nil
    frame:provide(need, job)
  end
end

---@param frame ms.Frame
---@param framebuffer ms.Framebuffer
function DrawList:fillUniforms(frame, framebuffer)
  local uniforms, viewpoint, moment = self.uniforms, self.viewpoint, frame.moment
  for i = 0, 3 do
    uniforms.viewport[i] = viewpoint.viewport[i]
  end
  uniforms.screenSize[0], uniforms.screenSize[1] = self.width, self.height
  uniforms.mouse[0], uniforms.mouse[1] = moment.mouseX, moment.mouseY
  uniforms.time, uniforms.deltaTime = moment.time, moment.deltaTime
  uniforms.pixelRatio, uniforms.resolutionScale = frame.pixelRatio, self.height / frame.wholeHeight
  uniforms.exposure = frame.settings.toneMappingExposure
  uniforms.near, uniforms.far = viewpoint.raw.near, math.min(viewpoint.raw.far, viewBlock.FARTHEST)
  uniforms.isOrthographic = viewpoint.projection[11] == 0 and 1 or 0
  uniforms.brightest = formats[framebuffer.formats[1] or "rgba16f"].largest
end

--- A list that is drawn again, in another phase, for another tile or while paused, keeps the past that it had.
---@param self ms.DrawList
---@param frame ms.Frame
local function describePast(self, frame)
  local view = self.description
  view.keeps_past, view.keeps_past_values = self.mode.keepsPast, self.flags.pastValues or false
  view.begins_frame = self.lastDrawn ~= frame.number and not (frame.moment.isRepeat or frame.tile.repeats)
  self.lastDrawn = frame.number
end

--- How a list's render pass begins and ends, and what it draws. All are optional.
---@class ms.PassSettings
---@field clearColor? number[] rgb; nil keeps what is there
---@field clearAlpha? number
---@field clearsDepth? boolean
---@field isUnfinished? boolean more will be drawn before the framebuffer is read
---@field phases? integer a sum of MS_PHASE_ flags; by default, all
---@field firstItem? integer in drawing order, from 0
---@field endItem? integer the first that is not drawn
---@field pixel? integer[] x and y from the bottom-left: the only one that is cleared and drawn

local pass = ffi.new("ms_render_pass")
local passViewport, passColor = pass.viewport, pass.clear_color

--- Draws the list in a render pass of its own.
---@param frame ms.Frame
---@param framebuffer ms.Framebuffer
---@param settings ms.PassSettings
function DrawList:draw(frame, framebuffer, settings)
  self:refresh(frame)
  self:submit(frame, framebuffer, settings)
end

--- The same, with the items that it has.
---@param frame ms.Frame
---@param framebuffer ms.Framebuffer
---@param settings ms.PassSettings
function DrawList:submit(frame, framebuffer, settings)
  self:fillUniforms(frame, framebuffer)
  describePast(self, frame)
  local color, most = settings.clearColor, self.uniforms.brightest
  for i = 0, 3 do
    passViewport[i] = self.viewpoint.viewport[i]
    passColor[i] = color and (i < 3 and math.min(color[i + 1], most) or settings.clearAlpha or 1) or 0
  end
  if self.mode.tiled then
    frame.tile:crop(passViewport, self.uniforms)
  end
  pass.target, pass.resolves = framebuffer.handle, not settings.isUnfinished
  pass.line_width = self.mode.depthOnly and 1 or frame.pixelRatio
  pass.clears_color, pass.clears_depth = color ~= nil, settings.clearsDepth or false
  self.description.first_item, self.description.end_item = settings.firstItem or 0, settings.endItem or 0
  local pixel = settings.pixel
  pass.is_one_pixel, pass.pixel_x, pass.pixel_y = pixel ~= nil, pixel and pixel[1] or 0, pixel and pixel[2] or 0
  self.description.left_out = self.leftOut and self.leftOut._handle
  C.ms_render_pass_begin(pass)
  if not C.ms_draw_list_submit(self.handle, self.description, settings.phases or C.MS_PHASE_ALL) then
    self:fail()
  end
  C.ms_render_pass_end()
end

return DrawList
