-- What every object in a scene has: a transform, a place in the hierarchy, and how it is drawn.

local class = require("moonshade.base.class")
local hierarchy = require("moonshade.scene.hierarchy")
local kinds = require("moonshade.base.kinds")
local layersField = require("moonshade.scene.layers")
local lineage = require("moonshade.scene.lineage")
local liveVectors = require("moonshade.scene.live_vectors")
local native = require("moonshade.native")
local newTable = require("table.new")
local pins = require("moonshade.scene.pins")
local quaternion = require("moonshade.base.quaternion")
local spatial = require("moonshade.scene.spatial")
local steering = require("moonshade.scene.steering")
local tables = require("moonshade.base.tables")
local vector = require("moonshade.base.vector")
local C = native.C

local Object = {}

Object.byId, Object.kind, Object.worldMatrix = hierarchy.byId, hierarchy.kind, spatial.worldMatrix

local Class
local objectKind, search, setParent = hierarchy.kind.check, hierarchy.search, hierarchy.setParent

local methods = tables.merged(tables.merged(hierarchy.methods, spatial.methods), steering.methods)

local NOT_COPIED = { parent = true, lookAt = true, rotation = true, quaternion = true }

--- One object without its children. Its fields are assigned as a script would assign them.
local function copyOne(self)
  local Own = assert(class.of(self))
  local given = {}
  for name, field in pairs(Own.fields) do
    if field.kind and not NOT_COPIED[name] and rawget(self, "_" .. name) ~= nil then
      given[name] = tables.deepCopy(self[name])
    end
  end
  local copy = Object.new(Own, given)
  local transform = C.ms_object_transform(copy._handle)
  local block = transform.block
  transform[0] = C.ms_object_transform(self._handle)[0]
  transform.changed, transform.block, transform.settled_depth = true, block, 0
  lineage.noteCopy(copy, self)
  return copy
end

--- Lets each class, from the most general, copy what its fields do not hold.
local function finishClone(Own, copy, original, copies)
  local finish = Own.methods._finishClone
  if finish then
    finishClone(Own.parent, copy, original, copies)
    if finish ~= Own.parent.methods._finishClone then
      finish(copy, original, copies)
    end
  end
end

--- A copy with copies of all below it. Geometries and materials are shared.
---@return ms.Object
function methods.clone(self)
  local copies, originals = {}, {}
  search(self, function(object)
    copies[object], originals[#originals + 1] = copyOne(object), object
    if object ~= self then
      setParent(copies[object], copies[object._parent])
    end
  end)
  for _, original in ipairs(originals) do
    finishClone(class.of(original), copies[original], original, copies)
  end
  return copies[self]
end

--- Takes it out of the scene and frees it. Its children are left with no parent.
function methods.dispose(self)
  methods.clear(self)
  setParent(self, nil)
  C.ms_object_dispose(self._handle)
  native.release(self._handle)
  if self._header or self._memberRows then
    for _, rows in pairs(tables.merged(self._rows, { header = self._header, members = self._memberRows })) do
      native.release(rows)
    end
  end
  local description = tostring(self)
  for key in pairs(self) do
    rawset(self, key, nil)
  end
  class.markDisposed(self, description)
end

--- The live vector checks what it is given, as the kind `like` would.
local function liveField(name, like, order, doc)
  local live, slot = liveVectors[name], "_" .. name
  return {
    kind = { name = like.name, type = like.type, check = kinds.any.check },
    order = order,
    doc = doc,
    get = function(self)
      local made = rawget(self, slot)
      if not made then
        made = live.new(C.ms_object_transform(self._handle))
        rawset(self, slot, made)
      end
      return made
    end,
    set = function(self, value)
      live.set(C.ms_object_transform(self._handle), value)
    end,
  }
end

--- A boolean that C has as a flag, which is on when the field is not at its default.
---@param flag integer
---@param default boolean
---@param doc string
---@return ms.Field
local function flagField(flag, default, doc)
  return {
    kind = kinds.boolean,
    default = default,
    doc = doc,
    changed = function(self, value)
      C.ms_object_set_flag(self._handle, flag, value ~= default)
    end,
  }
end

local CLIPS = kinds.list(kinds.where("an AnimationClip", function(value)
  return class.of(value) ~= nil and value.isAnimationClip
end, "ms.AnimationClip"))

Class = class.define("Object", {
  methods = methods,
  fields = {
    name = {
      kind = kinds.string,
      default = "",
      changed = hierarchy.noteChange,
      doc = "For getObjectByName and messages.",
    },
    userData = {
      kind = kinds.any,
      doc = "Free for the script; it starts as an empty table.",
      get = function(self)
        if self._userData == nil then
          self._userData = {}
        end
        return self._userData
      end,
    },
    position = liveField("position", vector.kind(3), 0, "Relative to its parent."),
    rotation = liveField("rotation", vector.kind(3), 0, "Euler angles in radians, in XYZ order."),
    quaternion = liveField("quaternion", quaternion.kind, 1, "The same turn as `rotation`."),
    scale = liveField("scale", vector.kind(3, { splat = true }), 0, "Along each of its axes, or one number for all."),
    up = { kind = vector.kind(3), default = spatial.UP, doc = "The direction that lookAt keeps upward." },
    lookAt = {
      kind = { name = "a point or an object", type = "ms.VectorLike|ms.Object", check = kinds.any.check },
      order = 2,
      set = methods.lookAt,
      doc = "Assigning a point turns the object towards it, once.",
      get = function()
        return Class.methods.lookAt
      end,
    },
    visible = flagField(C.MS_OBJECT_HIDDEN, true, "Whether it and all below it are drawn."),
    frustumCulled = {
      kind = kinds.boolean,
      default = true,
      doc = "Whether it is skipped while out of view. If a shader may move it anywhere, that takes assigning true.",
      changed = function(self, isCulled)
        C.ms_object_set_flag(self._handle, C.MS_OBJECT_NEVER_CULLED, not isCulled)
        C.ms_object_set_flag(self._handle, C.MS_OBJECT_KEEPS_TO_BOUNDS, isCulled)
      end,
    },
    castShadow = flagField(C.MS_OBJECT_CASTS_SHADOW, false, "Whether it casts shadows."),
    receiveShadow = { kind = kinds.boolean, default = false, doc = "Whether shadows fall on it." },
    renderOrder = {
      kind = kinds.number,
      default = 0,
      doc = "Lower orders are drawn first, among the opaque and among the transparent.",
      changed = function(self, order)
        C.ms_object_set_render_order(self._handle, order)
      end,
    },
    layers = layersField,
    pin = pins.field,
    animations = {
      kind = CLIPS,
      doc = "Clips that a mixer on this object finds by name.",
      get = function(self)
        self._animations = self._animations or {}
        return self._animations
      end,
    },
    parent = { kind = kinds.optional(Object.kind), order = 1, set = setParent, doc = "The object that it moves with." },
    children = {
      type = "ms.AnyObject[]",
      get = hierarchy.childrenOf,
      doc = "Those that move with it, in the order in which they were added.",
    },
    matrix = steering.matrix,
    matrixWorld = { type = "ms.Mat4", get = Object.worldMatrix, doc = "From its space to the world's." },
  },
})

Object.Class = Class

-- Room for a mesh in a scene, with two live vectors.
local USUAL_KEYS = 8

local function fill(self, fields, childCount)
  class.assign(self, fields)
  for i = 1, childCount do
    setParent(fields[i], self)
  end
  if self._finish then
    self:_finish()
  end
end

--- Makes an object of any class from a constructor's table.
---@param Own ms.Class
---@param fields? table
---@return any
function Object.new(Own, fields)
  fields = class.arguments(Own.name, fields)
  local self = newTable(0, USUAL_KEYS)
  self._handle = native.own(C.ms_object_new())
  class.new(Own, self)
  Object.byId[C.ms_object_id(self._handle)] = self
  if Own.methods._start then
    self:_start()
  end
  local count = table.maxn(fields)
  for i = 1, count do
    objectKind(fields[i], ("%s's child %d"):format(Own.name, i))
  end
  -- One that is refused must not stay in the scene.
  local ok, problem = pcall(fill, self, fields, count)
  if not ok then
    methods.dispose(self)
    error(problem, 0)
  end
  return self
end

local rawget = rawget

--- What scripts' hot loops read. It is one function for every class, which the compiler can then treat as a constant.
local function index(self, key)
  local found = key == "rotation" and rawget(self, "_rotation")
    or key == "position" and rawget(self, "_position")
    or key == "scale" and rawget(self, "_scale")
    or key == "quaternion" and rawget(self, "_quaternion")
    or key == "material" and (rawget(self, "_listedMaterials") or rawget(self, "_material"))
  return found or (getmetatable(self).indexChecked(self, key))
end

--- Declares a kind of object, and returns its constructor and its class. Three private methods are optional:
--- `_start` and `_finish` run before and after its fields are assigned, and `_finishClone(original, copies)` after a
--- whole tree is copied and its parent class's has run.
---@param name string
---@param definition { parent?: ms.Class, fields?: table<string, ms.Field>, methods?: table }
---@return fun(fields?: table): any
---@return ms.Class
function Object.define(name, definition)
  definition.parent = definition.parent or Class
  local Own = class.define(name, definition)
  Own.metatable.indexChecked, Own.metatable.__index = Own.metatable.__index, index
  return function(fields)
    return Object.new(Own, fields)
  end, Own
end

return Object
