-- ms.BatchedMesh: many geometries on one material. Each member is culled and sorted by itself.

local Geometry = require("moonshade.resources.geometry")
local Mesh = require("moonshade.scene.mesh")
local Object = require("moonshade.scene.object")
local errors = require("moonshade.base.errors")
local header = require("moonshade.scene.header")
local kinds = require("moonshade.base.kinds")
local placement = require("moonshade.scene.placement")
local spatial = require("moonshade.scene.spatial")
local traits = require("moonshade.scene.traits")
local C = require("moonshade.native").C

local BatchedMesh = {}

local ROWS_EACH, COLOR_ROW, INDEX_ROW = C.MS_MEMBER_ROWS, 3, 4
local MAX_MEMBERS = 2 ^ 24

local function reserve(self, count)
  if count > self._capacity then
    local capacity = math.max(count, self._capacity * 2)
    self._memberRows = header.replace(self._memberRows, capacity * ROWS_EACH, true)
    self._capacity = capacity
    C.ms_object_set_member_rows(self._handle, self._memberRows)
  end
end

local indexOf = placement.indexOf

local function geometryOf(self, id)
  local geometry = self._geometries[id]
  if not geometry then
    errors.raise(
      "%s has no geometry %s: addGeometry has given %d ids",
      tostring(self),
      errors.describe(id),
      #self._geometries
    )
  end
  return Geometry.kind.check(geometry, "the geometry with that id")
end

local function show(self, index)
  local geometry = not self._hidden[index] and self._members[index]
  C.ms_object_set_member(self._handle, index - 1, geometry and geometry._handle or nil)
end

local methods = {}

function methods._start(self)
  self._geometries, self._members, self._hidden, self._count, self._capacity = {}, {}, {}, 0, 0
  traits.set(self, "batched", true)
  reserve(self, 16)
end

--- Adds a shape that instances can have.
---@param geometry ms.Geometry
---@return integer id
function methods.addGeometry(self, geometry)
  table.insert(self._geometries, Geometry.kind.check(geometry, "addGeometry's argument"))
  return #self._geometries
end

local function addMember(self, geometry)
  local index = self._count
  if index == MAX_MEMBERS then
    errors.raise("%s may have %d instances", tostring(self), MAX_MEMBERS)
  end
  reserve(self, index + 1)
  self._members[index + 1], self._count = geometry, index + 1
  show(self, index + 1)
  C.ms_object_place(self._handle, index, placement.IDENTITY)
  placement.setColor(self._memberRows, index * ROWS_EACH + COLOR_ROW, "white")
  C.ms_rows_set_integer(self._memberRows, (index * ROWS_EACH + INDEX_ROW) * 4, index)
  return index + 1
end

--- Adds an instance of a shape.
---@param id integer from addGeometry
---@return integer index
function methods.addInstance(self, id)
  return addMember(self, geometryOf(self, id))
end

--- Gives an instance another shape.
---@param index integer from 1
---@param id integer
function methods.setGeometryIdAt(self, index, id)
  self._members[indexOf(self, index) + 1] = geometryOf(self, id)
  show(self, index)
end

methods.setTransformAt, methods.setMatrixAt = placement.setTransformAt, placement.setMatrixAt

--- An instance's place, relative to the mesh.
---@param index integer from 1
---@return ms.Mat4
function methods.getMatrixAt(self, index)
  return spatial.matrixOf(C.ms_rows_read(self._memberRows) + indexOf(self, index) * ROWS_EACH * 4)
end

--- An instance's colour multiplies the material's.
---@param index integer from 1
---@param value ms.ColorLike
function methods.setColorAt(self, index, value)
  placement.setColor(self._memberRows, indexOf(self, index) * ROWS_EACH + COLOR_ROW, value)
end

--- An instance's colour.
---@param index integer from 1
---@return ms.Color
function methods.getColorAt(self, index)
  return placement.getColor(self._memberRows, indexOf(self, index) * ROWS_EACH + COLOR_ROW)
end

--- Shows or hides an instance.
---@param index integer from 1
---@param visible boolean
function methods.setVisibleAt(self, index, visible)
  self._hidden[indexOf(self, index) + 1] = not kinds.boolean.check(visible, "setVisibleAt's argument 2") or nil
  show(self, index)
end

--- Whether an instance is shown.
---@param index integer from 1
---@return boolean
function methods.getVisibleAt(self, index)
  return not self._hidden[indexOf(self, index) + 1]
end

function methods._finishClone(self, original)
  for id, geometry in ipairs(original._geometries) do
    self._geometries[id] = geometry
  end
  for index, geometry in ipairs(original._members) do
    self._hidden[index] = original._hidden[index]
    addMember(self, geometry)
    self:setMatrixAt(index, original:getMatrixAt(index))
    self:setColorAt(index, original:getColorAt(index))
  end
end

BatchedMesh.new = Object.define("BatchedMesh", {
  parent = Mesh.Class,
  methods = methods,
  fields = {
    geometry = { doc = "Always nil: its geometries come from addGeometry." },
    count = { doc = "How many instances have been added." },
  },
})

return BatchedMesh
