-- Parents and children.

local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local kinds = require("moonshade.base.kinds")
local native = require("moonshade.native")
local C = native.C

local hierarchy = {}

--- C has the order of the children; `_held` keeps them alive. It is a list and not a set, since a set that is nearly
--- full is rebuilt for every few children that come and go.
---@class ms.Object
---@field _handle ffi.cdata*
---@field _parent? ms.Object
---@field _held? ms.Object[]
---@field _childCount? integer in place of `#_held`: LuaJIT before 2023 may keep a length that another path has changed
---@field _placeHeld? integer in its parent's list
---@field _childList? ms.Object[] until the children change
---@field [string] any

--- C reports objects by id, which counts from 0.
---@type table<integer, ms.Object>
hierarchy.byId = setmetatable({}, { __mode = "v" })

---@param value any
---@return boolean
function hierarchy.isObject(value)
  local Own = class.of(value)
  return Own ~= nil and Own.methods.isObject == true
end

hierarchy.kind = kinds.where("an object, such as a Mesh or a Group", hierarchy.isObject, "ms.Object")

local objectKind = hierarchy.kind.check

--- Told of each object that is given a parent or a name.
---@type fun(object: ms.Object)?
hierarchy.onChange = nil

---@param object ms.Object
function hierarchy.noteChange(object)
  if hierarchy.onChange then
    hierarchy.onChange(object)
  end
end

---@param self ms.Object
---@param parent ms.Object?
local function setParent(self, parent)
  if parent and self._isTopmost then
    errors.raise("cannot add %s to %s: an overlay is drawn by itself, over the frame", tostring(self), tostring(parent))
  elseif not C.ms_object_set_parent(self._handle, parent and parent._handle) then
    errors.raise("cannot add %s to %s: %s", tostring(self), tostring(parent), native.message())
  end
  local old = rawget(self, "_parent")
  if old then
    local held, place, count = old._held, self._placeHeld, old._childCount
    ---@cast place -nil
    local last = held[count]
    held[place], last._placeHeld = last, place
    held[count], old._childCount = nil, count - 1
    rawset(old, "_childList", nil)
  end
  if parent then
    local held, count = rawget(parent, "_held") or {}, (rawget(parent, "_childCount") or 0) + 1
    held[count] = self
    rawset(self, "_placeHeld", count)
    rawset(parent, "_childCount", count)
    rawset(rawset(parent, "_held", held), "_childList", nil)
  end
  rawset(self, "_parent", parent)
  hierarchy.noteChange(self)
end

---@param self ms.Object
---@return ms.Object[]
local function listChildren(self)
  local count, list = self._childCount or 0, {}
  if count > 0 then
    local ids = ffi.new("uint32_t[?]", count)
    C.ms_object_list_children(self._handle, ids)
    for i = 1, count do
      list[i] = hierarchy.byId[ids[i - 1]]
    end
  end
  return list
end

--- Kept, so that indexing it in a loop is cheap. Later changes to the hierarchy leave it alone.
local function childrenOf(self)
  if not self._childList or #self._childList ~= (self._childCount or 0) then
    self._childList = listChildren(self)
  end
  return self._childList
end

--- Visits the object and then all below it, until `visit` returns something, which it returns.
local function search(self, visit)
  local pending = { self }
  while #pending > 0 do
    local object = table.remove(pending)
    local found = object._handle and visit(object)
    if found then
      return found
    end
    local children = listChildren(object)
    for i = #children, 1, -1 do
      pending[#pending + 1] = children[i]
    end
  end
end

hierarchy.setParent, hierarchy.childrenOf, hierarchy.search = setParent, childrenOf, search

--- Those of every object.
local methods = {}
hierarchy.methods = methods

--- Makes the objects its children, taking them from any other parent.
---@param ... ms.Object
---@return ms.Object
function methods.add(self, ...)
  for i = 1, select("#", ...) do
    setParent(objectKind((select(i, ...)), "what is added"), self)
  end
  return self
end

--- An object that is not a child is passed over.
---@param ... ms.Object
---@return ms.Object
function methods.remove(self, ...)
  for i = 1, select("#", ...) do
    local child = select(i, ...)
    if not class.isDisposed(child) and objectKind(child, "what is removed")._parent == self then
      setParent(child, nil)
    end
  end
  return self
end

--- Leaves it with no parent.
---@return ms.Object
function methods.removeFromParent(self)
  setParent(self, nil)
  return self
end

--- Removes all of its children.
---@return ms.Object
function methods.clear(self)
  for _, child in ipairs(listChildren(self)) do
    setParent(child, nil)
  end
  return self
end

--- Calls the function with it and with all below it.
---@param visit fun(object: ms.Object)
function methods.traverse(self, visit)
  kinds.callback.check(visit, "traverse's argument")
  search(self, function(object)
    visit(object)
  end)
end

--- The first of that name, among itself and all below it.
---@param name string
---@return ms.Object?
function methods.getObjectByName(self, name)
  kinds.string.check(name, "getObjectByName's argument")
  return search(self, function(object)
    return object.name == name and object
  end) or nil
end

return hierarchy
