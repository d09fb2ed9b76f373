-- The traits of a kind of object, such as being drawn as lines. They select programs, and C knows them by number.

local errors = require("moonshade.base.errors")
local identity = require("moonshade.base.identity")
local tables = require("moonshade.base.tables")
local C = require("moonshade.native").C

local traits = {}

local CLIPPED, TWO_HANDED = C.MS_TRAIT_CLIPPED, C.MS_TRAIT_TWO_HANDED

--- A plain mesh has none.
---@type table<integer, table<string, any>>
traits.byId = { [0] = { id = 0 }, [CLIPPED] = { id = CLIPPED, clipped = true } }

local byKey, count = { [""] = traits.byId[0] }, 0

local function changed(base, name, value)
  local copy = tables.copy(base)
  copy[name] = value
  return copy
end

local function addFlagged(base, name, flag)
  local flagged = changed(base, name, true)
  flagged.id = base.id + flag
  traits.byId[flagged.id] = flagged
  return flagged
end

local function intern(wanted)
  wanted.id = nil
  local key = identity.ofContents(wanted)
  if not byKey[key] then
    if count == TWO_HANDED - 1 then
      errors.raise("there may be %d different kinds of object in all", count)
    end
    count = count + 1
    byKey[key], wanted.id = wanted, count
    traits.byId[count] = wanted
    -- The draw list finds out which objects are below a clipping group, or mirrored in part, and adds to their number.
    addFlagged(wanted, "clipped", CLIPPED)
    if wanted.instanced or wanted.skinned then
      addFlagged(addFlagged(wanted, "twoHanded", TWO_HANDED), "clipped", CLIPPED)
    end
  end
  return byKey[key]
end

-- By the traits before, the name and the value, so that making many alike objects builds no keys.
local steps = {}

--- Changes one of an object's traits. Nil and false are no trait.
---@param object ms.Object
---@param name string
---@param value any
function traits.set(object, name, value)
  local before = object._traits or traits.byId[0]
  if before[name] == (value or nil) then
    return
  end
  steps[before] = steps[before] or {}
  steps[before][name] = steps[before][name] or {}
  local byValue, key = steps[before][name], value or false
  byValue[key] = byValue[key] or intern(changed(before, name, value or nil))
  object._traits = byValue[key]
  C.ms_object_set_traits(object._handle, object._traits.id)
end

--- The traits that the object is drawn with in a hierarchy.
---@param object ms.Object
---@param root ms.Object
---@return table<string, any>
function traits.within(object, root)
  local id = object._traits and object._traits.id or 0
  while object ~= root and object._parent do
    object = object._parent --[[@as ms.Object]]
    if object._clippingPlanes and object.enabled then
      return traits.byId[id + CLIPPED]
    end
  end
  return traits.byId[id]
end

return traits
