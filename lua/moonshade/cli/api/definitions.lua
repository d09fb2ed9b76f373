-- `ms`, as a definition file for lua-language-server.

local catalogue = require("moonshade.cli.api.catalogue")
local class = require("moonshade.base.class")
local disk = require("moonshade.base.disk")
local scope = require("moonshade.live.repl.scope")
local spelling = require("moonshade.base.spelling")
local stubs = require("moonshade.cli.api.stubs")

local definitions = {}

-- The types that are no classes of base/class.lua, by the module whose annotations declare them.
local ANNOTATED = {
  ["base.components"] = "Value",
  ["base.vector"] = "Vector Vec2 Vec3 Vec4 VectorLike",
  ["base.quaternion"] = "Quat QuatConstructors",
  ["base.matrix"] = "Matrix Mat3 Mat4 Mat3Constructors Mat4Constructors",
  ["base.color"] = "Color ColorLike ColorConstructors",
  ["scene.layers"] = "Layers",
  ["scene.raycast"] = "Hit",
  ["render.debug.reading"] = "TracedValue",
  ["render.debug.surfaces"] = "Trace",
  ["loaders.gltf"] = "LoadedModel",
}

-- The exports that are neither classes nor annotated functions.
local VALUES = {
  args = "string[]",
  vec2 = "fun(x?: number|ms.VectorLike, y?: number): ms.Vec2",
  vec3 = "fun(x?: number|ms.VectorLike, y?: number, z?: number): ms.Vec3",
  vec4 = "fun(x?: number|ms.VectorLike, y?: number, z?: number, w?: number): ms.Vec4",
  quat = "ms.QuatConstructors",
  mat3 = "ms.Mat3Constructors",
  mat4 = "ms.Mat4Constructors",
  Color = "ms.ColorConstructors",
}

--- Those among them whose functions are annotated one by one, and a value that has the functions.
---@param ms table
local function bearers(ms)
  return { Quat = ms.quat(), Color = ms.Color(), QuatConstructors = ms.quat, ColorConstructors = ms.Color }
end

--- Adds the functions of a table, as members of the local of that name.
---@param file ms.Stubs
local function addFunctions(file, prefix, functions)
  for _, key in ipairs(spelling.keys(functions)) do
    file:addFunction(prefix .. key, functions[key])
  end
end

---@param file ms.Stubs
local function addAnnotated(file, ms)
  local withFunctions = bearers(ms)
  for _, module in ipairs(spelling.keys(ANNOTATED)) do
    local path = assert(package.searchpath("moonshade." .. module, package.path))
    local source = assert(disk.readText(path))
    for name in ANNOTATED[module]:gmatch("%S+") do
      local block = assert(source:match("\n(%-%-%-@%l+ ms%." .. name .. "%f[%W].-)\n[^-]"), name)
      local bearer = withFunctions[name]
      file:add({ stubs.widened(block), bearer and ("local %s = {}"):format(name) })
      if bearer then
        local methods = getmetatable(bearer).methods
        addFunctions(file, name .. (methods and ":" or "."), methods or bearer)
      end
    end
  end
end

--- The fields that it does not have from its parent.
---@param entry ms.ApiClass
local function ownFields(entry)
  local own = {}
  for name, field in pairs(entry.fields) do
    local inherited = entry.parent and entry.parent.fields[name]
    own[name] = not (inherited and inherited.doc == field.doc) and field or nil
  end
  return own
end

--- The keys of a constructor's table.
---@param file ms.Stubs
---@param entry ms.ApiClass
local function addKeys(file, entry)
  local name = "ms." .. entry.name
  local lines = file:keys(ownFields(entry), name)
  local parent = entry.parent and (": ms.%sFields"):format(entry.parent.name) or ""
  table.insert(lines, 1, ("---@class %sFields%s"):format(name, parent))
  if not entry.parent then
    -- Any other name in a geometry is an attribute.
    lines[#lines + 1] = stubs.closing(entry.fields.vertexCount and entry.fields.position.kind.type)
  end
  file:add(lines)
end

---@param file ms.Stubs
---@param entry ms.ApiClass
---@param classes table<string, ms.ApiClass>
local function addInstance(file, entry, classes)
  local name, fields = "ms." .. entry.name, ownFields(entry)
  local lines = { ("---@class %s%s"):format(name, entry.parent and ": ms." .. entry.parent.name or "") }
  for _, key in ipairs(spelling.keys(fields)) do
    local field = fields[key]
    local editorType = field.kind and file:typeOf(field.kind, name .. "." .. key) or field.type or "any"
    lines[#lines + 1] = not entry.methods[key] and stubs.field(key, editorType, field.doc) or nil
  end
  if not entry.parent then
    lines[#lines + 1] = stubs.field("isDisposed?", "boolean")
    for _, other in ipairs(spelling.keys(classes)) do
      local isKin = catalogue.rootOf(classes[other]) == entry
      lines[#lines + 1] = isKin and stubs.field("is" .. other .. "?", "boolean") or nil
    end
    lines[#lines + 1] = entry.hasOtherFields and stubs.closing("any") or nil
  end
  lines[#lines + 1] = ("local %s = {}"):format(entry.name)
  file:add(lines)
  for _, key in ipairs(spelling.keys(entry.methods)) do
    if not (entry.parent and entry.parent.methods[key] == entry.methods[key]) then
      file:addFunction(entry.name .. ":" .. key, entry.methods[key])
    end
  end
end

--- The type of what a constructor takes.
---@param file ms.Stubs
---@param entry ms.ApiClass
---@param construction ms.Construction
---@return string
local function argumentOf(file, entry, construction)
  local name = "ms." .. entry.name
  if construction.kind then
    return file:typeOf(construction.kind, name .. "Definition")
  elseif not next(construction) then
    return name .. "Fields?"
  end
  local lines = file:keys(construction.options or {}, name)
  table.insert(lines, 1, ("---@class %sTable: %sFields"):format(name, name))
  lines[#lines + 1] = construction.item and stubs.field("[integer]", file:typeOf(construction.item, name .. ".item"))
  lines[#lines + 1] = construction.isOpen and stubs.closing("any") or nil
  file:add(lines)
  return name .. "Table?"
end

---@param file ms.Stubs
---@param entry ms.ApiClass
---@return string editorType
local function exportOf(file, entry, value)
  if class.of(value) then
    return "ms." .. entry.name
  end
  local call = ("fun(given: %s): ms.%s"):format(argumentOf(file, entry, entry.construction), entry.name)
  if type(value) == "function" then
    return call
  end
  local name = entry.name .. "Constructors"
  file:add({ "---@class ms." .. name, "---@overload " .. call, ("local %s = {}"):format(name) })
  addFunctions(file, name .. ".", value)
  return "ms." .. name
end

---@return string
function definitions.text()
  local ms, classes, file = scope.module("ms"), catalogue.classes(), stubs.new("moonshade")
  local exports, objects = { "---@class moonshade" }, {}
  addAnnotated(file, ms)
  for _, name in ipairs(spelling.keys(classes)) do
    local entry = classes[name]
    addKeys(file, entry)
    addInstance(file, entry, classes)
    exports[#exports + 1] = entry.export and stubs.field(entry.export, exportOf(file, entry, ms[entry.export]))
    objects[#objects + 1] = catalogue.rootOf(entry) == classes.Object and "ms." .. name or nil
  end
  file:add({ "---@class ms.AnyObject: " .. table.concat(objects, ", ") })
  local functions = {}
  for _, name in ipairs(catalogue.otherExports(classes)) do
    exports[#exports + 1] = VALUES[name] and stubs.field(name, VALUES[name])
    functions[name] = not VALUES[name] and ms[name] or nil
  end
  exports[#exports + 1] = "local ms = {}"
  file:add(exports)
  addFunctions(file, "ms.", functions)
  file:add({ "return ms" })
  return file:text()
end

return definitions
