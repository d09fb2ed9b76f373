-- Draws the casters into the atlas of shadow maps, with their own materials cut down to positions and discards.

local Camera = require("moonshade.scene.camera")
local Drawer = require("moonshade.render.drawer")
local Texture = require("moonshade.resources.texture")
local bit = require("bit")
local ffi = require("ffi")
local gpu = require("moonshade.resources.gpu")
local job = require("moonshade.render.job")
local native = require("moonshade.native")
local shadows = require("moonshade.materials.shadows")
local views = require("moonshade.render.views")
local C = native.C

--- The shadows of one drawer.
---@class ms.ShadowMaps
---@field casters ms.Drawer
local ShadowMaps = {}
ShadowMaps.__index = ShadowMaps

-- A solid casts with the faces that are turned from the light, where it is dark anyway, so it cannot speckle itself.
local CASTING_SIDES = { front = "back", back = "front", double = "double" }
-- One that casts with its lit faces is pushed back by as much as it slopes within the filter's reach.
local SLOPE_OFFSET = { factor = 2, units = 8 }

-- An atlas that is far too large is kept for this many jobs, in case its maps come back.
local PATIENCE = 240
local MAX_SIZE = gpu.info().max_size

--- Marks the builds that draw points, whose size is in no bounds.
---@type ms.Stage
local POINTS = {}

---@param builder ms.Builder for GLSL, only its subject, states and stages
local function depthOnly(builder)
  local subject, states = builder.subject, builder.states
  local options = subject.options
  states.side = states.side or options.shadowSide or CASTING_SIDES[options.side]
  states.polygonOffset = shadows.castsWithLitFaces(options) and SLOPE_OFFSET
  states.transparent, states.drawsLate, states.blending, states.blend = false, false, "none", false
  states.depthTest, states.depthWrite, states.depthFunc, states.colorWrite = true, true, "less_equal", true
  states.stencil, states.alphaToCoverage, states.isSkipped = false, false, subject.passIndex > 1
  if subject.traits.primitive == "points" or options.drawsPoints then
    table.insert(builder.stages, POINTS)
  end
end

--- In the shape of an ms.Framebuffer. All drawers share it, since each uses its maps as soon as they are drawn.
local atlas = { width = shadows.atlas.width, height = shadows.atlas.height, lastFilled = 0 }

--- For a driver that would compile shaders again, no side becomes a power of two.
local function unevenSide(side)
  return gpu.info().quirks.compiles_texture_state and bit.band(side, side - 1) == 0 and math.min(side + 8, MAX_SIZE)
    or side
end

local function resizeAtlas(width, height)
  width, height = unevenSide(width), unevenSide(height)
  Texture.allocate(shadows.atlas, width, height, "depth", 1)
  if atlas.handle then
    native.release(atlas.handle)
  end
  atlas.handle, atlas.width, atlas.height = nil, width, height
end

local function fitAtlas(width, height)
  if width > atlas.width or height > atlas.height then
    resizeAtlas(math.max(width, atlas.width), math.max(height, atlas.height))
    atlas.lastFilled = job.number
  elseif width * height * 4 >= atlas.width * atlas.height then
    atlas.lastFilled = job.number
  elseif job.number - atlas.lastFilled > PATIENCE then
    resizeAtlas(width, height)
  end
  atlas.handle = atlas.handle
    or native.own(C.ms_target_new(ffi.new("ms_target_desc", { depth = shadows.atlas._handle })))
end

---@return ms.ShadowMaps
function ShadowMaps.new()
  local casters = Drawer.new({
    camera = Camera.newOrthographic(),
    clearsDepth = true,
    framebuffer = atlas,
    ownRange = ffi.new("ms_depth_range"),
  })
  casters.description.required_flags = C.MS_OBJECT_CASTS_SHADOW
  return setmetatable({ casters = casters }, ShadowMaps)
end

--- Points and some sprites have their size in the picture, which their shadows must follow.
local function describeViewer(uniforms, drawer)
  local world, plane, lens = drawer.uniforms.cameraWorldMatrix, uniforms.viewerPlane, uniforms.viewerLens
  plane[0], plane[1], plane[2] = -world[8], -world[9], -world[10]
  plane[3] = world[8] * world[12] + world[9] * world[13] + world[10] * world[14]
  local height = math.max(drawer.viewport[3], 1)
  lens[0], lens[1], lens[2] = drawer.uniforms.isOrthographic, height, 2 / (drawer.projection[5] * height)
end

--- Builds the programs of all casters and runs their stages, even with no light to cast them yet: adding one must
--- link nothing.
---@param drawer ms.Drawer
function ShadowMaps:survey(drawer)
  local casters, features = self.casters, views.begin()
  features.highPrecision, features.depthOnly = drawer.view.highPrecision, depthOnly
  casters.view = views.select(drawer.view.rendererContext, drawer.view.passContext)
  casters.root, casters.scene, casters.layers = drawer.root, drawer.scene, drawer.layers
  describeViewer(casters.uniforms, drawer)
  -- A projection of zeros has no planes to cull by.
  ffi.fill(casters.projection, 16 * 8)
  casters:getReady()
end

---@param set ffi.cdata* the ms_light_set
---@param count integer
function ShadowMaps:drawMaps(set, count)
  local casters = self.casters
  for i = 0, count - 1 do
    if C.ms_light_set_aim(set, i, casters.camera._handle, casters.projection, casters.viewport, casters.ownRange) then
      casters:prepare()
      casters:submit(C.MS_PHASE_ALL)
    end
  end
end

--- Returns the size of the atlas.
---@param drawer ms.Drawer
---@param lighting ms.Lighting
---@return integer width, integer height
function ShadowMaps:draw(drawer, lighting)
  self:survey(drawer)
  -- A callback that ran meanwhile may have changed the scene.
  lighting:gather(drawer)
  lighting:check(C.ms_light_set_place_shadows(lighting.set, self.casters.stages[POINTS] or false, MAX_SIZE))
  local findings = lighting.findings
  if findings.atlas_height > 0 and not job.compiled then
    fitAtlas(findings.atlas_width, findings.atlas_height)
    self:drawMaps(lighting.set, findings.map_count)
  end
  return atlas.width, atlas.height
end

return ShadowMaps
