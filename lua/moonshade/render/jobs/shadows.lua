-- Draws the casters into a view's atlas of shadow maps, with their own materials cut down to positions and discards.

local Framebuffer = require("moonshade.resources.framebuffer")
local Job = require("moonshade.graph.job")
local KeptMaps = require("moonshade.render.kept_maps")
local Lights = require("moonshade.render.jobs.lights")
local Resource = require("moonshade.graph.resource")
local bit = require("bit")
local gpu = require("moonshade.resources.gpu")
local modes = require("moonshade.render.modes")
local shadows = require("moonshade.materials.shadows")
local C = require("moonshade.native").C

---@class ms.ShadowJob: ms.Job
---@field view ms.View
---@field list ms.DrawList of the casters
---@field maps ms.KeptMaps
---@field atlas ms.Resource
---@field lastFilled integer the render in which the maps last took up a fair share of it
local ShadowJob = Job.kindOf("shadows")

-- A solid casts with the faces that are turned from the light, where it is dark anyway, so it cannot speckle itself.
local CASTING_SIDES = { front = "back", back = "front", double = "double" }
-- One that casts with its lit faces is pushed back by as much as it slopes within the filter's reach.
local SLOPE_OFFSET = { factor = 2, units = 8 }

-- An atlas that is far too large is kept for this many renders, in case its maps come back.
local PATIENCE = 240

local LAYOUT = Framebuffer.layout({ formats = {}, depth = "depth", compares = true })

--- What programs sample where there are no maps.
local NO_MAPS = Resource.new("", "kept", LAYOUT):setSize(3, 3)

--- Marks the builds that draw points or wide lines, whose size is in no bounds.
---@type ms.Need
local POINTS = { flag = "points" }

---@param builder ms.Builder
local function depthOnly(builder)
  local subject, states = builder.subject, builder.states
  local options = subject.options
  states.side = states.side or options.shadowSide or CASTING_SIDES[options.side]
  states.polygonOffset = shadows.castsWithLitFaces(options) and SLOPE_OFFSET
  states.transparent, states.drawsLate, states.blending, states.blend = false, false, "none", false
  states.depthTest, states.depthWrite, states.depthFunc, states.colorWrite = true, true, "less_equal", true
  states.stencil, states.alphaToCoverage, states.isSkipped = false, false, subject.passIndex > 1
  if subject.traits.primitive == "points" or options.drawsPoints or subject.isStroked then
    builder:need(POINTS)
  end
end

--- For a driver that would compile shaders again, no side becomes a power of two.
local function unevenSide(side)
  local info = gpu.info()
  local isAvoided = info.quirks.compiles_texture_state and bit.band(side, side - 1) == 0
  return isAvoided and math.min(side + 8, info.max_size) or side
end

local function fitAtlas(self, width, height, number)
  local atlas = self.atlas
  -- A size for which there was no memory is not held on to.
  if not (atlas.own and atlas.own.handle) then
    atlas:setSize(1, 1)
  end
  if width > atlas.width or height > atlas.height then
    atlas:setSize(unevenSide(math.max(width, atlas.width)), unevenSide(math.max(height, atlas.height)))
    self.lastFilled = number
  elseif width * height * 4 >= atlas.width * atlas.height then
    self.lastFilled = number
  elseif number - self.lastFilled > PATIENCE then
    atlas:setSize(unevenSide(width), unevenSide(height))
  end
end

local function new(view)
  local maps, atlas = KeptMaps.new(LAYOUT), Resource.new("shadows", "kept", LAYOUT)
  return Job.new(
    ShadowJob,
    { name = "shadows", view = view, list = maps.survey, maps = maps, atlas = atlas, lastFilled = 0 }
  )
end

--- Points, lines and some sprites have their size in the picture, which their shadows must follow.
---@param view ms.View
---@param frame ms.Frame
local function describeViewer(uniforms, view, frame)
  local viewpoint = view.viewpoint
  local world, plane, lens = viewpoint.world, uniforms.viewerPlane, uniforms.viewerLens
  plane[0], plane[1], plane[2] = -world[2], -world[6], -world[10]
  plane[3] = world[2] * world[3] + world[6] * world[7] + world[10] * world[11]
  local height, projection = math.max(viewpoint.viewport[3], 1), viewpoint.projection
  lens[0], lens[1], lens[2] = projection[11] == 0 and 1 or 0, height, 2 / (projection[5] * height)
  lens[3] = view.objects.height / frame.wholeHeight
end

--- Builds the programs of all casters, even with no light to cast them yet: adding one must link nothing.
---@param self ms.ShadowJob
---@param frame ms.Frame
local function survey(self, frame)
  local view, casters, features = self.view, self.list, modes.begin()
  local seen = view.objects.mode
  features.highPrecision, features.depthOnly = seen.highPrecision, depthOnly
  features.rendererContext, features.passContext = seen.rendererContext, seen.passContext
  features.eyeContext, features.scalesLines = seen.eyeContext, seen.scalesLines
  casters.root, casters.mode, casters.viewpoint.raw.layers = view.scene, modes.select(), view.viewpoint.raw.layers
  describeViewer(casters.uniforms, view, frame)
  describeViewer(self.maps.chosen.uniforms, view, frame)
  frame.graph:add(self)
  casters:prepare(frame)
  casters:provideNeeds(frame, self)
end

---@param frame ms.Frame
function ShadowJob:run(frame)
  self.maps:update(frame, self.view.lights, self.atlas:ready())
end

--- Returns the atlas, if anything casts into it.
---@param view ms.View
---@param frame ms.Frame
local function declare(view, frame)
  local lights = Lights.of(view)
  if lights.findings.caster_count == 0 and not frame.found then
    return nil
  end
  view.shadows = view.shadows or new(view)
  local self, findings, revision = view.shadows, lights.findings, frame.revision
  survey(self, frame)
  if frame.revision ~= revision then
    return nil -- a callback may have disposed of a light, and the frame will be discovered again
  end
  lights:check(C.ms_light_set_place_shadows(lights.set, self.list.flags.points or false, gpu.info().max_size))
  if findings.atlas_height > 0 then
    fitAtlas(self, findings.atlas_width, findings.atlas_height, frame.number)
    frame.graph:write(self, self.atlas)
    lights.atlas = self.atlas
  end
  return lights.atlas
end

---@param need ms.Need
---@param frame ms.Frame
---@param reader ms.Job
function ShadowJob.provide(need, frame, reader)
  reader:read(reader.kind == "scene" and declare(reader.view, frame) or NO_MAPS, need.slot, "depth")
end

return ShadowJob
