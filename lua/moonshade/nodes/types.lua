-- The value types of the node language, which are GLSL's.

local C = require("moonshade.native").C

local types = {}

---@alias ms.Base "float"|"int"|"uint"|"bool"

---@class ms.Type
---@field name string
---@field base ms.Base
---@field size integer components of a vector; rows and columns of a matrix
---@field count integer scalars in all
---@field isMatrix boolean
---@field id integer the shader compiler's name for it

--- Composites, textures, lists of uniforms and the results of functions that return nothing have no entry.
---@type table<string, ms.Type>
types.byName = {}

local VECTOR_PREFIXES = { float = "vec", int = "ivec", uint = "uvec", bool = "bvec" }
local vectorNames = {}

local function declare(name, base, size, isMatrix)
  local count = isMatrix and size * size or size
  local id = C["MS_TYPE_" .. name:upper()]
  types.byName[name] = { name = name, base = base, size = size, count = count, isMatrix = isMatrix, id = id }
end

for base, prefix in pairs(VECTOR_PREFIXES) do
  vectorNames[base] = { base, prefix .. 2, prefix .. 3, prefix .. 4 }
  for size, name in ipairs(vectorNames[base]) do
    declare(name, base, size, false)
  end
end
for size = 2, 4 do
  declare("mat" .. size, "float", size, true)
end

---@param base ms.Base
---@param size integer 1 for a scalar
---@return string
function types.vector(base, size)
  return vectorNames[base][size]
end

--- A struct, an array, or a call's several results. The shader compiler knows only arrays of plain values: one with
--- `members` lowers to a list of theirs, and an array of structs has an array for each member.
---@class ms.Composite
---@field name string
---@field members? { name: string, type: string }[]
---@field element? string of an array
---@field length? integer
---@field id? integer

---@type table<string, ms.Composite>
types.composites = {}

--- The shader compiler's name for any node type.
---@param name string
---@return integer
function types.id(name)
  local known = types.byName[name] or types.composites[name]
  return known and known.id or name == "void" and C.MS_TYPE_VOID or C.MS_TYPE_OPAQUE
end

return types
