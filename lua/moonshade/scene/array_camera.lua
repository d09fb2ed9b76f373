-- ms.ArrayCamera: several cameras that draw one picture, each in its viewport.

local Camera = require("moonshade.scene.camera")
local Object = require("moonshade.scene.object")
local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local tables = require("moonshade.base.tables")

local CAMERAS = kinds.list(Camera.kind)

local function setCameras(self, cameras)
  for i, camera in ipairs(cameras) do
    if camera.isArrayCamera then
      errors.raise("an ArrayCamera's camera %d cannot be an ArrayCamera itself", i)
    end
  end
  for _, camera in ipairs(cameras) do
    if not camera.parent then
      self:add(camera)
    end
  end
  self._cameras = cameras
end

local methods = {}

function methods._finishClone(self, original, copies)
  local cameras = {}
  for i, camera in ipairs(original._cameras) do
    cameras[i] = copies[camera] or camera
  end
  self._cameras = cameras
end

local new = Object.define("ArrayCamera", {
  parent = Camera.PerspectiveClass,
  methods = methods,
  fields = {
    cameras = {
      kind = { name = CAMERAS.name, type = "ms.Camera[]", check = CAMERAS.check, copy = tables.copy },
      set = setCameras,
      doc = "Drawn in order, each in its viewport. One that has no parent becomes a child, and so moves with it.",
    },
  },
})

--- The list part is its cameras.
---@param fields? table
---@return ms.Camera
return function(fields)
  local named, cameras = {}, {}
  for key, value in pairs(class.arguments("ArrayCamera", fields)) do
    (type(key) == "number" and cameras or named)[key] = value
  end
  if named.cameras and next(cameras) then
    errors.raise("an ArrayCamera takes its cameras as a list or as `cameras`, but not both")
  end
  named.cameras = named.cameras or cameras
  return new(named)
end
