-- ms.InstancedMesh: one geometry drawn many times, from data that stays on the GPU until it is changed.

local Mesh = require("moonshade.scene.mesh")
local Object = require("moonshade.scene.object")
local SkinnedMesh = require("moonshade.scene.skinned_mesh")
local color = require("moonshade.base.color")
local counting = require("moonshade.scene.counting")
local header = require("moonshade.scene.header")
local morphing = require("moonshade.scene.morphing")
local placement = require("moonshade.scene.placement")
local repetition = require("moonshade.scene.repetition")
local spatial = require("moonshade.scene.spatial")
local traits = require("moonshade.scene.traits")
local C = require("moonshade.native").C

local InstancedMesh = {}

local WORDS, ROWS_EACH, WHITE = header.WORDS, C.MS_INSTANCE_ROWS, { 1, 1, 1 }

local function growColors(self, from)
  local colors = header.allocate(self, WORDS.colors, self._capacity, true)
  for index = from, self._capacity - 1 do
    placement.setColor(colors, index, WHITE)
  end
end

--- Gives the instances from `from` on their defaults.
local function startInstances(self, from)
  C.ms_object_repeat(self._handle, self._count or 0, self._rows[WORDS.instances])
  for index = from, self._capacity - 1 do
    C.ms_object_place(self._handle, index, placement.IDENTITY)
  end
  if self._rows[WORDS.colors] then
    growColors(self, from)
  end
  morphing.reset(self)
end

--- Instances beyond a lowered count keep their data, and show again when it is raised.
local function setCount(self, count)
  local before = repetition.reserve(self, count, ROWS_EACH)
  if self._capacity > before then
    local ok, refusal = pcall(startInstances, self, before)
    if not ok then
      self._capacity = before
      error(refusal, 0)
    end
  end
  self._count = count
  C.ms_object_repeat(self._handle, count, self._rows[WORDS.instances])
end

local indexOf = placement.indexOf

local methods = { setAttribute = repetition.setAttribute }

function methods._start(self)
  traits.set(self, "repeated", true)
  traits.set(self, "instanced", true)
  setCount(self, 1)
end

methods.setTransformAt, methods.setMatrixAt = placement.setTransformAt, placement.setMatrixAt

--- An instance's place, relative to the mesh.
---@param index integer from 1
---@return ms.Mat4
function methods.getMatrixAt(self, index)
  return spatial.matrixOf(C.ms_rows_read(self._rows[WORDS.instances]) + indexOf(self, index) * ROWS_EACH * 4)
end

local function colorsOf(self)
  if not self._rows[WORDS.colors] then
    growColors(self, 0)
    traits.set(self, "instanceColor", true)
  end
  return self._rows[WORDS.colors]
end

--- It multiplies the material's colour.
---@param index integer from 1
---@param value ms.ColorLike
function methods.setColorAt(self, index, value)
  index = indexOf(self, index)
  placement.setColor(colorsOf(self), index, value)
end

--- An instance's colour; white if none was set.
---@param index integer from 1
---@return ms.Color
function methods.getColorAt(self, index)
  local colors = self._rows[WORDS.colors]
  index = indexOf(self, index)
  return colors and placement.getColor(colors, index) or color.Color(WHITE)
end

--- Gives an instance morph weights of its own.
---@param index integer from 1
---@param weights number[] one for each morph target
function methods.setMorphAt(self, index, weights)
  morphing.setInstance(self, indexOf(self, index) + 1, weights)
end

function methods._finishClone(self, original)
  traits.set(self, "primitive", original._traits.primitive) -- a model's may be points or lines
  setCount(self, original._capacity) -- for the instances beyond a lowered count
  repetition.copyRows(self, original, WORDS.instances, ROWS_EACH)
  if original._rows[WORDS.colors] then
    colorsOf(self)
    repetition.copyRows(self, original, WORDS.colors, 1)
  end
  for index, weights in pairs(original._instanceWeights or {}) do
    morphing.setInstance(self, index, weights)
  end
  repetition.copyAttributes(self, original)
  setCount(self, original._count)
end

local definition = {
  parent = Mesh.Class,
  methods = methods,
  fields = {
    count = { kind = repetition.countKind, default = 1, set = setCount, doc = "How many instances are drawn." },
    countNode = counting.field,
  },
}

InstancedMesh.new = Object.define("InstancedMesh", SkinnedMesh.skinnable(definition))

return InstancedMesh
