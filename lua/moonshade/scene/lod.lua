-- ms.LOD: shows one of its levels of detail, by how far away it is seen from.

local Camera = require("moonshade.scene.camera")
local Object = require("moonshade.scene.object")
local kinds = require("moonshade.base.kinds")
local tables = require("moonshade.base.tables")
local viewDependent = require("moonshade.scene.view_dependent")
local C = require("moonshade.native").C

local RECORD = kinds.record({
  object = { kind = Object.kind, required = true, doc = "What shows. It becomes a child." },
  distance = { kind = kinds.notNegative, default = 0, doc = "From which it shows." },
  hysteresis = { kind = kinds.range(0, 1), default = 0, doc = "Once shown, it stays to this fraction nearer." },
})

local LEVEL = {
  name = "{object, distance}",
  type = "%s|table",
  inner = RECORD,
  check = function(level, label)
    local isList = type(level) == "table" and #level > 0
    return RECORD.check(isList and { object = level[1], distance = level[2], hysteresis = level[3] } or level, label)
  end,
}

local NONE = {}

--- A level whose object has been taken away or disposed does not count.
local function isPresent(self, level)
  return rawget(level.object, "_parent") == self
end

local function levelAt(self, distance, shown)
  local found
  for i, level in ipairs(self._ladder or NONE) do
    local from = level.distance * (shown and shown >= i and 1 - level.hysteresis or 1)
    if isPresent(self, level) and (not found or distance >= from) then
      found = i
    end
  end
  return found
end

local function distanceFrom(self, x, y, z, zoom)
  local rows = C.ms_object_world(self._handle)
  return math.sqrt((rows[3] - x) ^ 2 + (rows[7] - y) ^ 2 + (rows[11] - z) ^ 2) / (zoom or 1)
end

local function show(self, chosen)
  self._current = chosen
  for _, level in ipairs(self._ladder or NONE) do
    local isShown = chosen ~= nil and level.object == self._ladder[chosen].object
    if isPresent(self, level) and level.object.visible ~= isShown then
      level.object.visible = isShown
    end
  end
end

--- Each view remembers its own level, so that a second camera does not undo the hysteresis of the first.
local function adapt(self, viewpoint)
  local world, byView = viewpoint.world, self._byView
  byView[viewpoint] =
    levelAt(self, distanceFrom(self, world[3], world[7], world[11], viewpoint.zoom), byView[viewpoint])
  show(self, byView[viewpoint])
end

local methods = {}

function methods._start(self)
  self._byView = setmetatable({}, { __mode = "k" })
  viewDependent.set(self, adapt)
end

--- Adds a child that shows from a distance on.
---@param object ms.Object
---@param distance? number 0 by default
---@param hysteresis? number once shown, it stays to this fraction nearer
---@return ms.Object
function methods.addLevel(self, object, distance, hysteresis)
  local level = RECORD.check({ object = object, distance = distance, hysteresis = hysteresis }, "a level")
  self:add(object)
  self._ladder = self._ladder or {}
  local place = #self._ladder + 1
  while place > 1 and self._ladder[place - 1].distance > level.distance do
    place = place - 1
  end
  table.insert(self._ladder, place, level)
  return self
end

--- The place from 1 in `levels` of the one that was last shown.
---@return integer
function methods.getCurrentLevel(self)
  return self._current or 1
end

--- The object that shows at a distance.
---@param distance number
---@return ms.Object?
function methods.getObjectForDistance(self, distance)
  local index = levelAt(self, kinds.number.check(distance, "the distance"))
  return index and self._ladder[index].object
end

--- Shows the level for a camera. Only one whose autoUpdate is off needs this.
---@param camera ms.Camera
function methods.update(self, camera)
  local eye = Camera.kind.check(camera, "update's camera"):getWorldPosition()
  show(self, levelAt(self, distanceFrom(self, eye[1], eye[2], eye[3], camera.zoom), self._current))
end

function methods._shownFrom(self, eye, camera)
  local shown = {}
  local chosen = levelAt(self, distanceFrom(self, eye[1], eye[2], eye[3], camera and camera.zoom), self._current)
  for _, level in ipairs(self.autoUpdate and chosen and self._ladder or NONE) do
    shown[level.object] = level.object == self._ladder[chosen].object
  end
  return shown
end

--- The levels are not in `_levels`, which a copy would be assigned, and so take the children of the original.
function methods._finishClone(self, original, copies)
  self._ladder = {}
  for _, level in ipairs(original._ladder or NONE) do
    if isPresent(original, level) then
      table.insert(self._ladder, tables.merged(level, { object = copies[level.object] }))
    end
  end
end

local function getLevels(self)
  local levels = {}
  for i, level in ipairs(self._ladder or NONE) do
    levels[i] = tables.copy(level)
  end
  return levels
end

local function setLevels(self, levels)
  for _, level in ipairs(self._ladder or NONE) do
    if isPresent(self, level) then
      level.object.parent, level.object.visible = nil, true
    end
  end
  self._ladder = nil
  for _, level in ipairs(levels) do
    methods.addLevel(self, level.object, level.distance, level.hysteresis)
  end
end

return (
  Object.define("LOD", {
    methods = methods,
    fields = {
      levels = {
        kind = kinds.list(LEVEL),
        get = getLevels,
        set = setLevels,
        doc = "From near to far. Reading it gives a copy.",
      },
      autoUpdate = {
        kind = kinds.boolean,
        default = true,
        doc = "Whether each view chooses the level that it draws.",
        changed = function(self, isOn)
          viewDependent.set(self, isOn and adapt or nil)
        end,
      },
    },
  })
)
