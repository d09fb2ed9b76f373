-- An object's `pin`: the place in the frame that its position counts from, while it is in an overlay.

local kinds = require("moonshade.base.kinds")
local moment = require("moonshade.base.moment")
local pixelRatio = require("moonshade.base.pixel_ratio")
local polling = require("moonshade.base.polling")
local vector = require("moonshade.base.vector")
local C = require("moonshade.native").C

local pins = {}

--- In points.
---@return number width, number height
function pins.frameSize()
  local ratio = pixelRatio.get()
  return moment.width / ratio, moment.height / ratio
end

---@param object ms.Object
local function place(object)
  if not rawget(object, "_handle") then
    return
  end
  local pin, top = object._pin, object
  while top._parent do
    top = top._parent --[[@as ms.Object]]
  end
  if pin and top._isTopmost then
    local width, height = pins.frameSize()
    local target = top._target
    C.ms_object_set_shift(
      object._handle,
      pin[1] * (target and target.width or width),
      pin[2] * (target and target.height or height)
    )
  else
    C.ms_object_set_shift(object._handle, 0, 0)
  end
end

--- Each render does this. Whatever else reads where an overlay's objects are does it first.
function pins.refresh()
  polling.runTopic("pins")
end

---@type ms.Field
pins.field = {
  kind = kinds.optional(vector.kind(2)),
  doc = "In an overlay: the fraction of the frame, from the top-left, that its position counts from.",
  changed = function(self, pin)
    polling.set(self, "pins", pin and place)
    place(self)
  end,
}

return pins
