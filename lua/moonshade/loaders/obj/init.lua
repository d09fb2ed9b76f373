-- ms.loadOBJ.

local Geometry = require("moonshade.resources.geometry")
local Mesh = require("moonshade.scene.mesh")
local Scene = require("moonshade.scene.scene")
local arrays = require("moonshade.resources.arrays")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local kinds = require("moonshade.base.kinds")
local materials = require("moonshade.loaders.obj.materials")
local native = require("moonshade.native")
local paths = require("moonshade.base.paths")
local tables = require("moonshade.base.tables")
local tangents = require("moonshade.loaders.tangents")
local watched = require("moonshade.base.watched")

local obj = {}

--- Reloads share it, so its arrays never change.
---@class ms.ObjShape
---@field name string
---@field corners integer
---@field arrays table<string, ms.Array>
---@field groups { start: integer, count: integer }[]
---@field materials ms.ObjName[] one for each group
---@field withTangents? table<string, table<string, ms.Array>> its arrays with tangents, by the way that maps lie

local function copied(pointer, element, length, path)
  if pointer == nil then
    return nil
  end
  local values = arrays.new(element, length, path)
  ffi.copy(values, pointer, length * 4)
  return { values = values, length = length }
end

---@return ms.ObjName
local function nameOf(name, path)
  return { text = ffi.string(name.text), origin = { file = path, line = name.line } }
end

---@return ms.ObjShape
local function shapeOf(shape, path)
  local count, groups, names = shape.vertex_count, {}, {}
  for i = 1, shape.group_count do
    local group = shape.groups[i - 1]
    groups[i], names[i] = { start = group.start, count = group.count }, nameOf(group.material, path)
  end
  local all = {
    position = copied(shape.positions, "float", count * 3, path),
    normal = copied(shape.normals, "float", count * 3, path),
    uv = copied(shape.uvs, "float", count * 2, path),
    color = copied(shape.colors, "float", count * 3, path),
    index = copied(shape.indices, "uint32_t", shape.index_count, path),
  }
  return { name = ffi.string(shape.name), corners = shape.corners, arrays = all, groups = groups, materials = names }
end

---@return { shapes: ms.ObjShape[], libraries: ms.ObjName[] }
local function parse(path)
  watched.note(path)
  local library = native.plugin("obj")
  local read = ffi.gc(native.check(library.ms_obj_load(path)), library.ms_obj_free)
  local parsed = { shapes = {}, libraries = {} }
  for i = 1, read.shape_count do
    parsed.shapes[i] = shapeOf(read.shapes[i - 1], path)
  end
  for i = 1, read.library_count do
    local name = nameOf(read.libraries[i - 1], path)
    parsed.libraries[#parsed.libraries + 1] = name.text ~= "" and name or nil
  end
  if read.unread.line > 0 then
    local keyword = ffi.string(read.unread.text)
    errors.warn("%s:%d: %s is passed over: only faces, lines and points are read", path, read.unread.line, keyword)
  end
  library.ms_obj_free(ffi.gc(read, nil))
  return parsed
end

--- How the materials' normal maps lie; nil if there are none, or if they disagree, when each finds its own frame.
---@return ms.MapCoordinates?
local function sharedCoordinates(list)
  local shared
  for _, material in ipairs(list) do
    local tiling = material.normalMap and material.normalMap.tiling
    local own = tiling and { attribute = "uv", matrix = { tiling.x, 0, 0, tiling.y } }
    if own and shared and not tangents.agree(own, shared) then
      return nil
    end
    shared = shared or own
  end
  return shared
end

--- The shape's arrays, with tangents if its materials need them.
---@param shape ms.ObjShape
---@param list ms.Material[]
---@return table<string, ms.Array>
local function arraysFor(shape, list)
  local coordinates = shape.corners == 3 and shape.arrays.uv and sharedCoordinates(list)
  if not coordinates then
    return shape.arrays
  end
  local key = table.concat(coordinates.matrix, " ")
  if not (shape.withTangents and shape.withTangents[key]) then
    local all = tables.copy(shape.arrays)
    tangents.add(all, {}, coordinates)
    shape.withTangents = { [key] = all }
  end
  return shape.withTangents[key]
end

---@param shape ms.ObjShape
---@param library ms.ObjMaterials
---@return ms.Object
local function objectOf(shape, library)
  local geometry, list = Geometry.bare(Geometry.Class), {}
  for i, name in ipairs(shape.materials) do
    list[i] = library:get(name, shape.corners, shape.arrays.color ~= nil)
  end
  Geometry.adopt(geometry, tables.copy(arraysFor(shape, list)))
  geometry.groups = #list > 1 and shape.groups or nil
  local fields = { name = shape.name, geometry = geometry, material = #list > 1 and list or list[1] }
  if shape.corners == 3 then
    return Mesh.new(fields)
  end
  local lines = require("moonshade.scene.lines")
  return (shape.corners == 2 and lines.newSegments or lines.newPoints)(fields)
end

local function setVariant(_, name)
  if name ~= nil then
    errors.raise("an OBJ model has no variants")
  end
end

--- Reads an .obj file, with its materials.
---@param path string
---@return ms.LoadedModel
function obj.load(path)
  path = paths.resolve(kinds.string.check(path, "loadOBJ's path"))
  local parsed = watched.reuse("obj " .. path, parse, path)
  local library, scene = materials.open(path, parsed.libraries), Scene.newGroup()
  for _, shape in ipairs(parsed.shapes) do
    scene:add(objectOf(shape, library))
  end
  return {
    scene = scene,
    scenes = { scene },
    materials = library.all,
    animations = {},
    cameras = {},
    variants = {},
    asset = {},
    userData = {},
    setVariant = setVariant,
  }
end

return obj
