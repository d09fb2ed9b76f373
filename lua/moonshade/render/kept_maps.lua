-- Brings a view's atlas of shadow maps up to date. C says what of each map must be drawn again (runtime/shadow).

local DrawList = require("moonshade.render.draw_list")
local Resource = require("moonshade.graph.resource")
local ffi = require("ffi")
local native = require("moonshade.native")
local viewBlock = require("moonshade.nodes.view_block")
local C = native.C

---@class ms.KeptMaps
---@field survey ms.DrawList of all casters, which is never drawn
---@field chosen ms.DrawList those of them that are being drawn into one map
---@field private handle ffi.cdata*
---@field private still ms.Resource the second atlas, which has memory only once a caster has moved
---@field private target? ffi.cdata* that the maps were drawn into
local KeptMaps = {}
KeptMaps.__index = KeptMaps

local CLEARING, ON_TOP = { clearsDepth = true }, {}

assert(#viewBlock.places <= C.MS_MAX_VIEW_MEMBERS)
local MEMBERS = ffi.new("ms_view_member[?]", #viewBlock.places, viewBlock.places)

---@param layout ms.AttachmentLayout the atlas's
---@return ms.KeptMaps
function KeptMaps.new(layout)
  local survey = DrawList.new({})
  survey.description.required_flags = C.MS_OBJECT_CASTS_SHADOW
  -- A projection of zeros has no planes to cull by.
  ffi.fill(survey.viewpoint.projection, 16 * 8)
  return setmetatable({
    survey = survey,
    chosen = DrawList.new({}),
    handle = native.own(C.ms_kept_maps_new(MEMBERS, #viewBlock.places)),
    still = Resource.new("still shadows", "kept", layout),
  }, KeptMaps)
end

local function drawCasters(self, frame, index, choice, framebuffer, settings)
  C.ms_kept_maps_select(self.handle, index, choice, self.survey.handle, self.chosen.handle)
  self.chosen:submit(frame, framebuffer, settings)
end

--- The viewpoint of the chosen casters is aimed at the map.
---@param atlas ms.Framebuffer
local function drawMap(self, frame, index, atlas)
  local plan = C.ms_kept_maps_plan(self.handle, index, self.chosen.description)
  if plan == C.MS_MAP_DRAW_ALL then
    drawCasters(self, frame, index, C.MS_CASTERS_ALL, atlas, CLEARING)
  else
    local still = self.still:setSize(atlas.width, atlas.height):ready()
    if plan == C.MS_MAP_DRAW_STILL then
      drawCasters(self, frame, index, C.MS_CASTERS_STILL, still, CLEARING)
    end
    C.ms_target_copy_depth(still.handle, atlas.handle, self.chosen.viewpoint.viewport)
    drawCasters(self, frame, index, C.MS_CASTERS_MOVING, atlas, ON_TOP)
  end
  C.ms_kept_maps_finish(self.handle, index, plan)
end

---@param frame ms.Frame
---@param lights ms.Lights whose shadows have been placed
---@param atlas ms.Framebuffer
function KeptMaps:update(frame, lights, atlas)
  local handle, survey, chosen = self.handle, self.survey, self.chosen
  if not rawequal(self.target, atlas.handle) then
    C.ms_kept_maps_forget(handle)
    self.still:free()
    self.target = atlas.handle
  end
  survey:refresh(frame)
  survey:fillUniforms(frame, atlas)
  C.ms_kept_maps_update(handle, survey.handle, survey.description, lights.set)
  chosen.mode, chosen.width, chosen.height = survey.mode, atlas.width, atlas.height
  chosen:describe(frame)
  for i = 0, lights.findings.map_count - 1 do
    if not C.ms_kept_maps_is_current(handle, i) and C.ms_light_set_aim(lights.set, i, chosen.viewpoint.raw) then
      drawMap(self, frame, i, atlas)
    end
  end
end

return KeptMaps
