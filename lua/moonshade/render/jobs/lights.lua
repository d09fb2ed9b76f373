-- A view's lights, for programs that read the table of them.

local Object = require("moonshade.scene.object")
local errors = require("moonshade.base.errors")
local native = require("moonshade.native")
local C = native.C

---@class ms.Lights
---@field set ffi.cdata* the ms_light_set
---@field findings ffi.cdata*
---@field atlas? ms.Resource where its shadow maps are
local Lights = {}
Lights.__index = Lights

--- Raises if a call on the set failed.
---@param succeeded boolean
function Lights:check(succeeded)
  if not succeeded then
    local culprit = Object.byId[self.findings.culprit]
    errors.raise("cannot draw %s: %s", culprit and tostring(culprit) or "the lights", native.message())
  end
end

--- The view's lights, which are gathered once for each survey of it.
---@param view ms.View
---@return ms.Lights
function Lights.of(view)
  if not view.lights then
    local set = native.own(C.ms_light_set_new())
    view.lights = setmetatable({ set = set, findings = C.ms_light_set_findings(set) }, Lights)
  end
  local self = view.lights --[[@as ms.Lights]]
  if not view.isLit then
    view.isLit, self.atlas = true, nil
    self:check(C.ms_light_set_gather(self.set, view.scene._handle, view.viewpoint.raw))
  end
  return self
end

--- Fills the table of lights.
function Lights:send()
  local atlas = self.atlas
  self:check(C.ms_light_set_send(self.set, atlas and atlas.width or 1, atlas and atlas.height or 1))
end

--- A need may have `fits(scene, set)`, if its program was built for particular lights. That says if these are they.
---@param need ms.Need
---@param frame ms.Frame
---@param reader ms.Job
function Lights.provide(need, frame, reader)
  local view = reader.view
  local self = view and Lights.of(view)
  if not self or not need.fits or need:fits(view.scene, self.set) then
    return
  end
  for i = 0, reader.list.findings.variant_count - 1 do
    local build = reader.list:buildAt(i)
    if build.needs[need] then
      C.ms_variant_outdate(build.variant)
    end
  end
  frame:revise()
end

return Lights
