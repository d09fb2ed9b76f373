-- An object's position, rotation, scale and quaternion, as views of its transform in C.
-- Each is a typed reference to the whole transform, so that a write is a store and a flag once it is compiled.

local components = require("moonshade.base.components")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local quaternion = require("moonshade.base.quaternion")
local spelling = require("moonshade.base.spelling")
local vector = require("moonshade.base.vector")
local C = require("moonshade.native").C

local liveVectors = {}

local EULER, QUATERNION = C.MS_ORIENTATION_EULER, C.MS_ORIENTATION_QUATERNION
local OFFSETS = { 0, 1, 2, 3, x = 0, y = 1, z = 2, w = 3 }

local number = components.number

--- The field's numbers, up to date. Only an orientation can be out of date: when the other one was written last.
local function numbersOf(transform, field, otherOrientation)
  if transform.orientation == otherOrientation then
    C.ms_transform_sync(transform)
  end
  return transform[field]
end

local touchFlags = C.ms_touch_flags()

local function noteChange(transform, orientation)
  transform.changed, touchFlags[transform.block] = true, true
  if transform.settled_depth ~= 0 then
    C.ms_transform_unsettle(transform)
  end
  if orientation then
    transform.orientation = orientation
  end
end

--- Assigns a whole field, from one value or from its components.
local function setterOf(field, size, orientation)
  return function(transform, x, y, z, w)
    if y == nil and size == 3 then
      x, y, z = vector.unpack3(x, field, field == "scale")
    elseif y == nil then
      x, y, z, w = vector.unpack4(x, field)
    elseif size == 3 and w ~= nil then
      errors.raise("%s takes 3 numbers, got 4", field)
    end
    x, y, z, w = number(x, field), number(y, field), number(z, field), size < 4 or number(w, field)
    local numbers = transform[field]
    numbers[0], numbers[1], numbers[2] = x, y, z
    if size == 4 then
      numbers[3] = w
    end
    noteChange(transform, orientation)
  end
end

local function define(field, size, orientation)
  local other = orientation and EULER + QUATERNION - orientation or 0
  local behaviour = size == 4 and quaternion.behaviour() or vector.behaviour(3)
  local members, metatable, set = behaviour.methods, behaviour.operators, setterOf(field, size, orientation)
  -- Busted remembers a C type by its text, so the text names the field.
  local Struct = ffi.typeof(("struct { ms_transform _transform; /* %s */ }"):format(field))
  local Pointer = ffi.typeof(("$ * /* %s */"):format(field), Struct)

  ---@cast members table<string, any>
  members.valueType, members.isNode = size == 4 and "quat" or "vec3", false
  function members.set(self, x, y, z, w)
    if not ffi.istype(Struct, self) then
      components.refuseSelf(members.valueType)
    end
    set(self._transform, x, y, z, w)
    return self
  end
  members.copy = members.set

  function metatable.__index(self, key)
    local offset = OFFSETS[key]
    if offset and offset < size then
      return numbersOf(self._transform, field, other)[offset]
    elseif members[key] == nil and type(key) ~= "number" then
      errors.raise("%s has no '%s'%s", field, tostring(key), spelling.hint(key, spelling.keys(members)))
    end
    return members[key]
  end

  function metatable.__newindex(self, key, value)
    local offset, transform = OFFSETS[key], self._transform
    if not offset or offset >= size then
      errors.raise(
        "%s has no component '%s' (it has %s)",
        field,
        tostring(key),
        size == 4 and "x, y, z and w" or "x, y and z"
      )
    elseif type(value) ~= "number" then
      number(value, ("%s.%s"):format(field, key))
    end
    numbersOf(transform, field, other)[offset] = value
    noteChange(transform, orientation)
  end

  function metatable.__len()
    return size
  end

  ffi.metatype(Struct, metatable)
  liveVectors[field] = {
    set = set,
    --- It holds a reference, so it stays safe to use after its object is gone.
    new = function(transform)
      C.ms_transform_retain(transform)
      return ffi.gc(ffi.cast(Pointer, transform)[0], C.ms_transform_drop)
    end,
  }
end

define("position", 3)
define("scale", 3)
define("rotation", 3, EULER)
define("quaternion", 4, QUATERNION)

return liveVectors
