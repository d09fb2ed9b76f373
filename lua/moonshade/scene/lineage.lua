-- Finds a clip's targets below a root: by name, as themselves, or as the clones that were made of them.

local hierarchy = require("moonshade.scene.hierarchy")
local C = require("moonshade.native").C

local lineage = {}

--- Stands for one object without keeping it alive.
---@class ms.Mark
---@field id integer the object's
---@field source? ms.Mark that of the object that it was copied from

---@param object ms.Object
---@return ms.Mark
function lineage.markOf(object)
  object._mark = object._mark or { id = C.ms_object_id(object._handle) }
  return object._mark
end

---@param copy ms.Object
---@param original ms.Object
function lineage.noteCopy(copy, original)
  lineage.markOf(copy).source = lineage.markOf(original)
end

--- The objects at and below a root.
---@class ms.Index
---@field root ms.Object
---@field members table<ms.Object, true>
---@field found table<ms.Mark|string, ms.Object|false> the first of a name, or nearest copy; false if it takes a search
---@field distances table<ms.Mark, integer> of those copies, in generations
---@field added ms.Object[] that have been given a member as their parent since

-- Many clips are played on one large root in a row, so its index is kept until the collector next runs.
---@type { index?: ms.Index }
local kept = setmetatable({}, { __mode = "v" })

local SMALLEST_KEPT, LONGEST_CLIMB = 64, 16

local function noteChange(object)
  local index = kept.index
  if index and index.members[object] then
    kept.index = nil
  elseif index and index.members[object._parent] then
    table.insert(index.added, object)
  end
end

--- Returns how many objects it entered. Those that come late may lie before or after their rivals.
local function enter(index, top, isLate)
  local found, distances, count = index.found, index.distances, 0
  hierarchy.search(top, function(object)
    index.members[object], count = true, count + 1
    if found[object.name] == nil or isLate then
      found[object.name] = found[object.name] == nil and object
    end
    local mark, distance = object._mark, 0
    while mark and distance < (distances[mark] or math.huge) + (isLate and 1 or 0) do
      found[mark], distances[mark] = distance ~= distances[mark] and object, distance
      mark, distance = mark.source, distance + 1
    end
  end)
  return count
end

---@return ms.Index
local function newIndex(root)
  local index = { root = root, members = {}, found = {}, distances = {}, added = {} }
  if enter(index, root, false) >= SMALLEST_KEPT then
    kept.index, hierarchy.onChange = index, noteChange
  end
  return index
end

---@return ms.Index?
local function keptIndex(root)
  local index = kept.index
  if not (index and index.root == root) then
    return nil
  end
  for _, object in ipairs(index.added) do
    if index.members[object._parent] and not index.members[object] then
      enter(index, object, true)
    end
  end
  index.added = {}
  return index
end

---@return ms.Object?
local function objectOf(mark)
  local object = hierarchy.byId[mark.id]
  return object and object._mark == mark and object or nil
end

local function isJustBelow(object, root)
  for _ = 1, LONGEST_CLIMB do
    if not object or object == root then
      break
    end
    object = object._parent
  end
  return object == root
end

--- A function that finds the marked object at or below `root`, or else its nearest copy, or else the first of the name.
--- It is valid until an object is moved or renamed.
---@param root ms.Object
---@return fun(mark?: ms.Mark, name: string): ms.Object?
function lineage.finder(root)
  local index = keptIndex(root)
  local function lookUp(key)
    if not index or index.found[key] == false then
      index = newIndex(root)
    end
    return index.found[key]
  end
  return function(mark, name)
    local own = mark and objectOf(mark)
    if isJustBelow(own, root) then
      return own
    end
    index = index or newIndex(root)
    return index.members[own] and own or lookUp(mark) or name ~= "" and lookUp(name) or nil
  end
end

return lineage
