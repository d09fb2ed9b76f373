-- What is worth printing of one of moonshade's objects: the fields that are not as they would be anyway.

local class = require("moonshade.base.class")
local components = require("moonshade.base.components")
local liveTable = require("moonshade.effect.live_table")
local spelling = require("moonshade.base.spelling")
local strings = require("moonshade.base.strings")

local highlights = {}

local wordSet = strings.wordSet

-- By class: what repeats another field, is shown another way, or is too large to read.
local LEFT_OUT = {
  Object = wordSet("name children parent quaternion lookAt matrix matrixWorld layers"),
  Camera = wordSet("projectionMatrix matrixWorldInverse"),
  Material = wordSet("name effect effectAsset hash passes technique properties states"),
  Geometry = wordSet("name morph groups index position normal uv uv1 uv2 uv3 color tangent skinIndex skinWeight"),
  Texture = wordSet("name data faces"),
  Effect = wordSet("name shaders techniques"),
  Renderer = wordSet("contextNode info"),
}

-- The defaults of fields that declare none.
local USUAL = { position = "vec3(0, 0, 0)", rotation = "vec3(0, 0, 0)", scale = "vec3(1, 1, 1)", flipY = "true" }

local function isLeftOut(Class, name)
  for ancestor in pairs(Class.ancestors) do
    if LEFT_OUT[ancestor.name] and LEFT_OUT[ancestor.name][name] then
      return true
    end
  end
  return false
end

local function read(instance, name)
  return liveTable.plain(instance[name])
end

local function isDefault(instance, name, field, value)
  if value == nil or (type(value) == "table" and not getmetatable(value) and next(value) == nil) then
    return true
  elseif class.of(value) and (value.isLightShadow or value.isShadowCamera) then
    return #highlights.of(value) == 0
  elseif instance.isMaterial and name == "effectName" then
    return value:find("^builtin%-") ~= nil
  elseif instance.isMaterial then
    local isProperty, set = pcall(instance.getProperty, instance, name)
    if isProperty then
      return set == nil and instance.effectName ~= nil and instance.effectName:find("^builtin%-") ~= nil
    end
  end
  local default = field.default == nil and USUAL[name] or field.default
  local isPlain = type(value) ~= "table" or components.typeOf(value)
  return rawequal(value, default) or (isPlain and default ~= nil and tostring(value) == tostring(default))
end

local function outlineOf(effect)
  local techniques = {}
  for index, technique in ipairs(effect.techniques) do
    techniques[index] = { name = technique.name, passes = #technique.passes }
  end
  return techniques
end

--- As `{ name, value }`, by name. The renderer has few fields, and shows them all.
---@param instance table
---@return { [1]: string, [2]: any }[]
function highlights.of(instance)
  local Class, found = assert(class.of(instance)), {}
  for _, name in ipairs(spelling.keys(Class.fields)) do
    if not isLeftOut(Class, name) then
      local ok, value = pcall(read, instance, name)
      if ok and (not isDefault(instance, name, Class.fields[name], value) or instance.isRenderer) then
        found[#found + 1] = value ~= nil and { name, value } or nil
      end
    end
  end
  if instance.isGeometry then
    found[#found + 1] = { "attributes", spelling.keys(instance._arrays) }
  elseif instance.isEffect then
    found[#found + 1] = { "techniques", outlineOf(instance) }
  end
  return found
end

return highlights
