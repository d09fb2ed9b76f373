-- ms.Sprite: a unit square that its material turns towards the camera.

local Geometry = require("moonshade.resources.geometry")
local Mesh = require("moonshade.scene.mesh")
local Object = require("moonshade.scene.object")
local counting = require("moonshade.scene.counting")
local header = require("moonshade.scene.header")
local perRun = require("moonshade.base.per_run")
local repetition = require("moonshade.scene.repetition")
local traits = require("moonshade.scene.traits")
local vector = require("moonshade.base.vector")
local C = require("moonshade.native").C

local Sprite = {}

local MIDDLE = vector.vec2(0.5)

local function square()
  if not perRun.square then
    perRun.square = Geometry.new({
      position = { -0.5, -0.5, 0, 0.5, -0.5, 0, 0.5, 0.5, 0, -0.5, 0.5, 0 },
      uv = { 0, 0, 1, 0, 1, 1, 0, 1 },
      index = { 0, 1, 2, 0, 2, 3 },
    })
    perRun.square._isShared = true
  end
  return perRun.square
end

local function sendCenter(self, center)
  C.ms_rows_set(header.of(self), header.WORDS.center, center.x)
  C.ms_rows_set(header.of(self), header.WORDS.center + 1, center.y)
end

local function setCount(self, count)
  repetition.reserve(self, count)
  self._count = count
  C.ms_object_repeat(self._handle, count, nil)
  traits.set(self, "repeated", count ~= 1)
end

local methods = { setAttribute = repetition.setAttribute, _finishClone = repetition.copyAttributes }

methods._defaultMaterial = "moonshade.materials.sprite"

function methods._start(self)
  traits.set(self, "sprite", true)
  sendCenter(self, MIDDLE)
  -- Its size on screen is its material's affair, so no bounds would be right.
  self.geometry, self.frustumCulled = square(), false
end

Sprite.new = Object.define("Sprite", {
  parent = Mesh.Drawable,
  methods = methods,
  fields = {
    center = {
      kind = vector.kind(2),
      default = MIDDLE,
      changed = sendCenter,
      doc = "The point that it hangs and turns by, from its bottom-left.",
    },
    count = {
      kind = repetition.countKind,
      default = 1,
      set = setCount,
      doc = "How many times it is drawn, each with its instanceIndex.",
    },
    countNode = counting.field,
  },
})

return Sprite
