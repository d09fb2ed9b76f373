-- ms.Mesh, and the base of all else that is drawn: a geometry with one material, or one for each of its groups.

local Geometry = require("moonshade.resources.geometry")
local Material = require("moonshade.effect.material")
local Object = require("moonshade.scene.object")
local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local kinds = require("moonshade.base.kinds")
local polling = require("moonshade.base.polling")
local tables = require("moonshade.base.tables")
local traits = require("moonshade.scene.traits")
local C = require("moonshade.native").C

local Mesh = {}

---@class ms.Mesh: ms.Object
---@field _geometry? ms.Geometry
---@field _material? ms.Material|ms.Material[]
---@field _instances? table<integer, ms.Material> by slot
---@field _traits? table<string, any>

local ALL_INDICES = 2 ^ 32 - 1
local MATERIAL_LIST = kinds.list(Material.kind)
local onePart = ffi.new("ms_part[1]", { { first_index = 0, index_count = ALL_INDICES } })

local function hasList(self)
  return self._material ~= nil and getmetatable(self._material) == nil
end

local function renderMaterial(self, slot)
  return self._instances and self._instances[slot] or hasList(self) and self._material[slot] or self._material
end

local onGeometryChange

-- Few scripts give morph targets to a geometry that is in use, so until one does, its meshes need not be listed.
local allMeshesWatch = false

--- Tells C what the mesh draws. A group that has no material is left out.
---@param self ms.Mesh
local function updateParts(self)
  local geometry, groups = self._geometry, self._geometry and self._geometry._groups
  if not ((geometry or self._members) and self._material) then
    C.ms_object_set_parts(self._handle, nil, nil, 0)
  elseif not (hasList(self) and groups) then
    onePart[0].material = renderMaterial(self, 1)._handle
    C.ms_object_set_parts(self._handle, geometry and geometry._handle, onePart, 1)
  else
    local parts, count = ffi.new("ms_part[?]", #groups), 0
    for index, group in ipairs(groups) do
      local slot = group.material or index
      if self._material[slot] then
        parts[count], count = { renderMaterial(self, slot)._handle, group.start, group.count }, count + 1
      end
    end
    C.ms_object_set_parts(self._handle, assert(geometry)._handle, parts, count)
  end
  if geometry and (hasList(self) or allMeshesWatch) and not class.isDisposed(geometry) then
    Geometry.watch(geometry, self, onGeometryChange)
  end
end

--- A list's parts wait for the next render, since a script may go on to change every slot.
local function setInstance(self, slot, instance)
  self._instances = self._instances or {}
  self._instances[slot] = instance
  if hasList(self) then
    self._hasNewParts = true
  else
    updateParts(self)
  end
end

local function dropInstance(instance)
  local owner, slot = instance._owner, instance._slot
  if owner._instances and owner._instances[slot] == instance then
    setInstance(owner, slot, nil)
  end
end

--- Scripts read a list of materials as a copy, and what they write into that is taken over before it is used.
local function takeOverSlot(self, slot)
  local listed, held = self._listedMaterials, self._material
  if not listed or listed[slot] == held[slot] then
    return
  elseif listed[slot] and held[slot] then
    held[slot] = Material.kind.check(listed[slot], ("%s.material[%d]"):format(class.of(self).name, slot))
    setInstance(self, slot, nil)
  else
    self.material = listed
    self._listedMaterials = listed
  end
end

local function takeOverList(self)
  for slot = 1, self._listedMaterials and math.max(#self._listedMaterials, #self._material) or 0 do
    takeOverSlot(self, slot)
  end
end

local function pollList(self)
  takeOverList(self)
  if self._hasNewParts then
    self._hasNewParts = nil
    updateParts(self)
  end
end

local function updateMorphs(self)
  if self._targets or (self._geometry and self._geometry._targets) then
    require("moonshade.scene.morphing").reset(self)
  end
end

function onGeometryChange(self)
  if hasList(self) then
    updateParts(self)
  end
  if self._geometry and self._geometry._targets ~= self._targets then
    updateMorphs(self)
  end
end

function Geometry.beforeNewTargets()
  if not allMeshesWatch then
    allMeshesWatch = true
    for _, object in pairs(Object.byId) do
      if object._geometry and not class.isDisposed(object._geometry) then
        Geometry.watch(object._geometry, object, onGeometryChange)
      end
    end
  end
end

local function geometryChanged(self, geometry)
  if geometry then
    geometry._isInUse = true
  end
  if self.isMesh and (self._traits or geometry and geometry._isUpright) then
    traits.set(self, "upright", geometry and geometry._isUpright)
  end
  updateParts(self)
  updateMorphs(self)
end

local methods = { _defaultMaterial = "moonshade.materials.basic" }

--- As in three.js, one that is given no material gets a white one of its own.
function methods._finish(self)
  if not self._material then
    self.material = require(self._defaultMaterial)()
  end
end

--- The material that the mesh was given, which other meshes may share.
---@param slot? integer
---@return ms.Material
function methods.getSharedMaterial(self, slot)
  takeOverSlot(self, slot or 1)
  local count = hasList(self) and #self._material or self._material and 1 or 0
  local material = hasList(self) and self._material[slot or 1] or (slot or 1) == 1 and self._material
  if not material or getmetatable(material) == nil then
    errors.raise(
      "%s has no material slot %s: it has %d, counted from 1",
      tostring(self),
      errors.describe(slot or 1),
      count
    )
  end
  return material --[[@as ms.Material]]
end

--- A material of this mesh alone, made once, that follows the shared one in all that it does not set.
---@param slot? integer
---@return ms.Material
function methods.getMaterialInstance(self, slot)
  takeOverSlot(self, slot or 1)
  local instance = self._instances and self._instances[slot or 1]
  if not instance then
    local parent = Material.kind.check(methods.getSharedMaterial(self, slot), "the mesh's material")
    instance = Material.instance(parent, self, dropInstance)
    instance._slot = slot or 1
    setInstance(self, slot or 1, instance)
  end
  return instance
end

--- The instance if there is one, and else the shared material.
---@param slot? integer
---@return ms.Material
function methods.getRenderMaterial(self, slot)
  takeOverSlot(self, slot or 1)
  return self._instances and self._instances[slot or 1] or methods.getSharedMaterial(self, slot)
end

--- A copy has material instances of its own, and no default where the original has nothing.
function methods._finishClone(self, original)
  if self._geometry ~= original._geometry then
    self.geometry = nil
  end
  if not original._material then
    self.material = nil
  end
  takeOverList(original)
  for slot, instance in pairs(original._instances or {}) do
    Material.copy(methods.getMaterialInstance(self, slot), instance)
  end
end

local MATERIALS = kinds.optional({
  name = "a material, or a list of them",
  type = "ms.Material|ms.Material[]",
  check = function(value, label)
    local isList = type(value) == "table" and getmetatable(value) == nil and #value > 0
    return (isList and MATERIAL_LIST or Material.kind).check(value, label)
  end,
})

local function materialChanged(self, material)
  -- Even a nil takes room in a table, and most meshes have neither.
  if self._instances or self._listedMaterials or hasList(self) then
    self._instances, self._listedMaterials = nil, hasList(self) and tables.copy(material) or nil
    polling.set(self, "materials", self._listedMaterials and pollList)
  end
  updateParts(self)
end

local WEIGHTS = kinds.list(kinds.number)

--- The list stays the script's own, so that it can write into it.
local OWN_WEIGHTS = kinds.optional({
  name = WEIGHTS.name,
  type = "number[]",
  check = function(weights, label)
    return WEIGHTS.check(weights, label) and weights
  end,
})

local function setWeights(self, weights)
  local count = self._targets and self._targets.count
  if weights and count and #weights > count then
    errors.raise("%s has %d morph targets, and was given %d weights", tostring(self), count, #weights)
  end
  self._morphTargetInfluences = weights
end

--- What meshes, lines, points and sprites have in common.
Mesh.Drawable = class.define("Drawable", {
  parent = Object.Class,
  methods = methods,
  fields = {
    geometry = { kind = kinds.optional(Geometry.kind), changed = geometryChanged, doc = "Its shape." },
    material = {
      kind = MATERIALS,
      doc = "How it looks. Assigning it drops the mesh's material instances.",
      changed = materialChanged,
      get = function(self)
        return self._listedMaterials or self._material
      end,
    },
    morphTargetInfluences = {
      kind = OWN_WEIGHTS,
      set = setWeights,
      doc = "A weight for each of the geometry's morph targets. Writing into the list works.",
      get = function(self)
        return require("moonshade.scene.morphing").weightsOf(self)
      end,
    },
    morphTargetDictionary = { kind = kinds.optional(kinds.table), doc = "Its morph targets' places from 1, by name." },
    receiveShadow = {
      kind = kinds.boolean,
      default = false,
      doc = "Whether shadows fall on it.",
      changed = function(self, receives)
        traits.set(self, "receiveShadow", receives)
      end,
    },
  },
})

Mesh.new, Mesh.Class = Object.define("Mesh", { parent = Mesh.Drawable })

Mesh.kind = kinds.where("a mesh, line, points or sprite", function(value)
  return class.isInstance(value, Mesh.Drawable)
end)

return Mesh
