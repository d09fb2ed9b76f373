-- The properties that a shader's uniforms call for. A struct or an array of samplers is one property for each leaf,
-- named as the driver names it, such as "lights[0].color".

local components = require("moonshade.base.components")
local errors = require("moonshade.base.errors")
local prelude = require("moonshade.effect.glsl.prelude")
local scan = require("moonshade.resources.glsl.scan")
local spelling = require("moonshade.base.spelling")
local storage = require("moonshade.nodes.storage")
local textureTypes = require("moonshade.resources.texture_types")

local declared = {}

local PROPERTY_TYPES = { bvec2 = "ivec2", bvec3 = "ivec3", bvec4 = "ivec4" }
local BOOLEANS = { ["true"] = 1, ["false"] = 0 }
local MAX_PARTS = 8192

--- The uniforms of both stages, less those that the renderer feeds.
---@param vertex ms.GlslStage
---@param fragment ms.GlslStage
---@param defines table<string, any>
---@return table<string, ms.GlslShape>
function declared.shapes(vertex, fragment, defines)
  local shapes = {}
  for _, stage in ipairs({ fragment, vertex }) do
    for name, shape in pairs(scan.uniforms(stage.code, defines)) do
      local fedAs = prelude.CAMERA[name] or prelude.OBJECT[name] and prelude.OBJECT[name].type
      shapes[name] = fedAs ~= shape.type and shape or nil
    end
  end
  return shapes
end

--- Whether a uniform is more than one property.
---@param shape ms.GlslShape
---@return boolean
function declared.isComposite(shape)
  return shape.members ~= nil or (shape.length ~= nil and shape.type:find("^sampler") ~= nil)
end

--- The name and shape of a member, or of an element counted from 1.
---@param name string
---@param shape ms.GlslShape
---@param key any
---@return string
---@return ms.GlslShape
function declared.partOf(name, shape, key)
  if not shape.length then
    if not shape.members[key] then
      errors.raise(
        "the uniform '%s' has no member '%s'%s",
        name,
        tostring(key),
        spelling.hint(key, spelling.keys(shape.members))
      )
    end
    return name .. "." .. key, shape.members[key]
  elseif type(key) ~= "number" or key < 1 or key > shape.length or key % 1 ~= 0 then
    errors.raise("the uniform '%s' has elements 1 to %d, and no element %s", name, shape.length, errors.describe(key))
  end
  return ("%s[%d]"):format(name, key - 1), { type = shape.type, members = shape.members }
end

local function addLeaves(leaves, name, shape, value)
  leaves.visits = leaves.visits + 1
  if leaves.visits > MAX_PARTS then
    errors.raise("a uniform may have %d members and elements in all", MAX_PARTS)
  elseif not declared.isComposite(shape) then
    leaves[#leaves + 1] = { name = name, shape = shape, value = value }
    return
  elseif value ~= nil and (type(value) ~= "table" or getmetatable(value)) then
    local expected = shape.length and "a list" or "a table of its members"
    errors.raise("the uniform '%s' must be %s, got %s", name, expected, errors.describe(value))
  end
  for key in pairs(value or {}) do
    declared.partOf(name, shape, key)
  end
  local keys = not shape.length and spelling.keys(shape.members)
  for i = 1, shape.length or #keys do
    local key = keys and keys[i] or i
    local partName, partShape = declared.partOf(name, shape, key)
    addLeaves(leaves, partName, partShape, (value or {})[key])
  end
end

--- Each property of one uniform, with its part of a value if that has one.
---@param name string
---@param shape ms.GlslShape
---@param value any
---@return { name: string, shape: ms.GlslShape, value: any }[]
function declared.leaves(name, shape, value)
  local leaves = { visits = 0 }
  addLeaves(leaves, name, shape, value)
  return leaves
end

local function regrouped(numbers, size)
  local groups = {}
  for first = 1, #numbers, size do
    groups[#groups + 1] = { unpack(numbers, first, first + size - 1) }
  end
  return groups
end

--- A value as its property takes it. As in WebGL, numbers and booleans stand for each other, and an array of vectors
--- may be a flat list.
---@param shape ms.GlslShape
---@param value any
---@return any
function declared.coerce(shape, value)
  local kind = type(value)
  if kind == "boolean" and shape.type ~= "bool" then
    return value and 1 or 0
  elseif kind == "number" and shape.type == "bool" then
    return value ~= 0
  elseif kind ~= "table" or getmetatable(value) or not (shape.length or shape.type:find("^bvec")) then
    return value
  end
  local format, list = storage.formats[PROPERTY_TYPES[shape.type] or shape.type], {}
  for i, item in ipairs(value) do
    list[i] = declared.coerce({ type = shape.type }, item)
  end
  local isFlat = shape.length and format and format.count > 1 and type(list[1]) == "number"
  return isFlat and regrouped(list, format.count) or list
end

--- The value of an initialiser that is made of plain numbers.
local function initialValue(shape, format)
  local numbers = {}
  for item in (shape.initial:match("^[%s%w]*%((.*)%)%s*$") or shape.initial):gmatch("[^,]+") do
    local word = item:match("^%s*(%S-)[fu]?%s*$")
    numbers[#numbers + 1] = BOOLEANS[word] or tonumber(word or "")
  end
  if #numbers == 1 and format.count <= 4 then
    for i = 2, format.count do
      numbers[i] = numbers[1]
    end
  end
  if #numbers ~= format.count or shape.length then
    errors.raise("a uniform's initial value must be plain numbers, not%s (give it a value from Lua)", shape.initial)
  end
  return format.count == 1 and numbers[1] or numbers
end

--- The declaration of one leaf's property; nil if no property can hold its type.
---@param shape ms.GlslShape
---@param value any
---@return table?
function declared.property(shape, value)
  local typeName = PROPERTY_TYPES[shape.type] or shape.type
  local format = storage.formats[typeName]
  if textureTypes.bySampler[typeName] then
    return { type = textureTypes.bySampler[typeName].name, value = value or "empty" }
  elseif not format then
    return nil
  elseif value == nil and shape.initial then
    value = initialValue(shape, format)
  end
  local isColor = type(value) == "string" or type(value) == "number" or components.typeOf(value) == "color"
  typeName = typeName == "vec3" and isColor and not shape.length and "color" or typeName
  return { type = typeName, count = shape.length, value = declared.coerce(shape, value) }
end

--- Adds a declaration for each of a pass's uniforms that has none.
---@param declarations table<string, table>
---@param shader ms.GlslShader
---@param defines table<string, any>
function declared.complete(declarations, shader, defines)
  for name, shape in pairs(declared.shapes(shader.vertex, shader.fragment, defines)) do
    for _, leaf in ipairs(declared.leaves(name, shape)) do
      declarations[leaf.name] = declarations[leaf.name] or declared.property(leaf.shape)
    end
  end
end

return declared
