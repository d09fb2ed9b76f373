-- From primitives to geometries on the GPU.

local Geometry = require("moonshade.resources.geometry")
local arrays = require("moonshade.resources.arrays")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local files = require("moonshade.loaders.gltf.files")
local frames = require("moonshade.loaders.gltf.frames")
local influences = require("moonshade.loaders.gltf.influences")
local morphTargets = require("moonshade.resources.morph_targets")
local native = require("moonshade.native")
local spelling = require("moonshade.base.spelling")
local vertexLayout = require("moonshade.resources.vertex_layout")
local vertices = require("moonshade.loaders.vertices")
local C = native.C

local geometries = {}

--- By glTF's name: moonshade's, the types that it may have, and those of a morph target's offsets.
local ATTRIBUTES = {
  POSITION = { "position", "VEC3", "VEC3" },
  NORMAL = { "normal", "VEC3", "VEC3" },
  TANGENT = { "tangent", "VEC4", "VEC3 or VEC4" },
  TEXCOORD_0 = { "uv", "VEC2", "VEC2" },
  TEXCOORD_1 = { "uv1", "VEC2", "VEC2" },
  TEXCOORD_2 = { "uv2", "VEC2", "VEC2" },
  TEXCOORD_3 = { "uv3", "VEC2", "VEC2" },
  COLOR_0 = { "color", "VEC3 or VEC4", "VEC3 or VEC4" },
  JOINTS_0 = { "skinIndex", "VEC4" },
  WEIGHTS_0 = { "skinWeight", "VEC4" },
}
local MOST_ATTRIBUTES = C.MS_VERTEX_LOCATION_COUNT - C.MS_FIRST_VERTEX_LOCATION

--- Adds the sets of joints after the first, and tells how many there are.
local function chooseFurtherJoints(reader, given, chosen, label)
  local count = 0
  while chosen.skinIndex and chosen.skinWeight and given["JOINTS_" .. count + 1] and given["WEIGHTS_" .. count + 1] do
    count = count + 1
    local set = vertexLayout.jointSet(count)
    for name, givenName in pairs({ [set.indices] = "JOINTS_" .. count, [set.weights] = "WEIGHTS_" .. count }) do
      reader.expect(given[givenName], "VEC4", ("%s.attributes.%s"):format(label, givenName))
      chosen[name] = givenName
    end
  end
  return count
end

--- The attributes that the geometry gets: by its name for them, glTF's. Others follow the usual ones, while they fit.
---@return table<string, string> chosen
---@return integer jointSets how many fit
local function chosenAttributes(reader, primitive, label)
  local given, chosen, count = primitive.attributes, {}, primitive.attributes.NORMAL and 0 or 1
  for name, accessor in pairs(given) do
    -- Tangents are relative to normals, and mean nothing without them.
    if ATTRIBUTES[name] and (name ~= "TANGENT" or given.NORMAL) then
      reader.expect(accessor, ATTRIBUTES[name][2], ("%s.attributes.%s"):format(label, name))
      chosen[ATTRIBUTES[name][1]], count = name, count + 1
    end
  end
  count = count + (primitive.frame and 1 or 0)
  local further = math.min(chooseFurtherJoints(reader, given, chosen, label), math.floor((MOST_ATTRIBUTES - count) / 2))
  count = count + further * 2
  for _, name in ipairs(spelling.keys(given)) do
    local isOther = not ATTRIBUTES[name] and (name:find("^_") or name:find("^TEXCOORD_") or name:find("^COLOR_"))
    if isOther and given[name].type.size <= 4 and count < MOST_ATTRIBUTES then
      chosen[name:lower()], count = name, count + 1
    end
  end
  return chosen, 1 + further
end

--- Puts the attributes that Draco holds, and its indices, into `all`.
local function unpackDraco(reader, primitive, chosen, all, label)
  local packed, draco = primitive.extensions.KHR_draco_mesh_compression, native.plugin("draco")
  local span, counts = reader:view(packed.bufferView), ffi.new("ms_draco_counts")
  local decoded = draco.ms_draco_decode(files.bytesOf(span, label), span.size, counts) ---@type any
  if decoded == nil then
    errors.raise("%s: %s", label, native.message())
  end
  ffi.gc(decoded, draco.ms_draco_free)
  reader:spend(counts.indices * 4 + counts.vertices * 4, label)
  for name, givenName in pairs(chosen) do
    local accessor, id = primitive.attributes[givenName], packed.attributes[givenName]
    if id then
      local size = accessor.type.size
      local values = arrays.new("float", counts.vertices * size, label)
      if not draco.ms_draco_read_attribute(decoded, id, size, values) then
        errors.raise("%s: %s", label, native.message())
      end
      all[name] = reader:finish({ values = values, length = counts.vertices * size }, accessor)
    end
  end
  if counts.indices > 0 then
    all.index = { values = arrays.new("uint32_t", counts.indices, label), length = counts.indices }
    draco.ms_draco_read_indices(decoded, all.index.values)
  end
  draco.ms_draco_free(ffi.gc(decoded, nil))
end

local function checkCount(array, accessor, vertexCount, role)
  if array.length ~= vertexCount * accessor.type.size then
    errors.raise("%s has %d elements, but there are %d vertices", role, array.length / accessor.type.size, vertexCount)
  end
  return array
end

---@return table<string, ms.Array> all the attributes, and "index"
local function arraysOf(reader, primitive, chosen, label)
  local all, mode = {}, primitive.mode
  if primitive.extensions.KHR_draco_mesh_compression then
    unpackDraco(reader, primitive, chosen, all, label)
  end
  for name, givenName in pairs(chosen) do
    all[name] = all[name] or reader:floats(primitive.attributes[givenName])
  end
  local vertexCount = all.position.length / 3
  for name, givenName in pairs(chosen) do
    checkCount(all[name], primitive.attributes[givenName], vertexCount, ("%s.attributes.%s"):format(label, givenName))
  end
  -- Draco gives separate triangles, whatever the mode was.
  if not all.index then
    all.index = primitive.indices and reader:indices(primitive.indices, label .. ".indices")
    local highest = all.index and vertices.highest(all.index) or -1
    if highest >= vertexCount then
      errors.raise("%s.indices names vertex %.0f, but there are %d, counted from 0", label, highest, vertexCount)
    elseif mode == "strip" or mode == "fan" then
      all.index = vertices.triangulated(all.index, vertexCount, mode)
    end
  end
  return all
end

--- For each attribute that any target moves, the offsets of every target; `false` where a target leaves it alone.
local function offsetsOf(reader, primitive, all, label)
  local offsets, vertexCount = {}, all.position.length / 3
  for givenName, attribute in pairs(ATTRIBUTES) do
    local name, types, list, isMoved = attribute[1], attribute[3], {}, false
    for i, target in ipairs(types and all[name] and primitive.targets or {}) do
      local accessor, role = target[givenName], ("%s.targets[%d].%s"):format(label, i - 1, givenName)
      list[i] = false
      if accessor then
        reader.expect(accessor, types, role)
        list[i], isMoved = checkCount(reader:floats(accessor), accessor, vertexCount, role), true
        -- Some exporters write a tangent's w too, which cannot be morphed.
        list[i] = name == "tangent" and accessor.type.size == 4 and vertices.withoutW(list[i]) or list[i]
      end
    end
    offsets[name] = isMoved and list or nil
  end
  return offsets
end

local function morphOf(offsets, vertexCount)
  local morph = { clampColors = offsets.color and true }
  for name, list in pairs(offsets) do
    local zeros
    morph[name] = {}
    for i, array in ipairs(list) do
      zeros = zeros or not array and arrays.new("float", vertexCount * morphTargets.sizeOf(name), "a morph target")
      morph[name][i] = array and array.values or zeros
    end
  end
  return morph
end

local function bytesOf(all, offsets)
  local bytes = 0
  for _, array in pairs(all) do
    bytes = bytes + array.length * 4
  end
  for _, list in pairs(offsets) do
    bytes = bytes + #list * all.position.length / 3 * 16
  end
  return bytes
end

local function addTangents(reader, primitive, all, offsets)
  local paidFor, ofTangents = all.position.length / 3, 16 * (1 + #primitive.targets)
  local bytesEach = bytesOf(all, offsets) / math.max(paidFor, 1) + ofTangents
  reader:spend(paidFor * ofTangents, primitive.label)
  frames.add(all, offsets, primitive.frame, function(vertexCount)
    reader:spend((vertexCount - paidFor) * bytesEach, primitive.label)
    paidFor = vertexCount
  end)
end

---@class ms.GltfShape
---@field geometry ms.Geometry
---@field highestJoint? integer if it has joints and weights

---@return ms.GltfShape
local function shapeOf(reader, primitive, label, scratch)
  local chosen, jointSets = chosenAttributes(reader, primitive, label)
  local all = arraysOf(reader, primitive, chosen, label)
  local offsets = offsetsOf(reader, primitive, all, label)
  -- Some exporters give all primitives one set of vertices. Each geometry keeps only those that it draws.
  if scratch and all.index and all.index.length < all.position.length / 3 then
    vertices.keep(all, offsets, vertices.renumber(all.index, all.position.length / 3, scratch))
  end
  reader:spend(bytesOf(all, offsets), label)
  local highestJoint, dropsJoints = influences.settle(all, jointSets)
  if dropsJoints then
    local format = "%s: %s has room for %d joints a vertex beside its other attributes, and keeps the heaviest"
    errors.warn(format, reader.path, label, jointSets * 4)
  end
  if primitive.frame and all[primitive.frame.attribute] then
    addTangents(reader, primitive, all, offsets)
  end
  local geometry = Geometry.bare(Geometry.Class)
  Geometry.adopt(geometry, all)
  if next(offsets) then
    geometry.morph = morphOf(offsets, geometry.vertexCount)
  end
  return { geometry = geometry, highestJoint = highestJoint }
end

--- Equal for primitives that have the same data.
local function keyOf(primitive)
  local packed = primitive.extensions.KHR_draco_mesh_compression
  local parts =
    { primitive.mode, primitive.indices and primitive.indices.index or "", packed and packed.bufferView.index or "" }
  if primitive.frame then
    parts[#parts + 1] = primitive.frame.attribute .. table.concat(primitive.frame.matrix, ",")
  end
  for i = 0, #primitive.targets do
    local attributes = primitive.targets[i] or primitive.attributes
    for _, name in ipairs(spelling.keys(attributes)) do
      -- Under Draco an accessor only gives a format, and the data goes by its number in the stream.
      parts[#parts + 1] = ("%q%d/%d"):format(name, attributes[name].index, packed and packed.attributes[name] or -1)
    end
    parts[#parts + 1] = ";"
  end
  return table.concat(parts, " ")
end

--- Gives each primitive that has positions its `shape`, `frame` and `label`, and lists those as their mesh's `drawn`.
---@param reader ms.GltfReader
---@param meshes table[]
---@return ms.Geometry[]
function geometries.read(reader, meshes)
  local users, shapes, made, scratch = {}, {}, {}, {}
  for _, mesh in ipairs(meshes) do
    mesh.drawn = {}
    for i, primitive in ipairs(mesh.primitives) do
      local positions = primitive.attributes.POSITION
      if positions then
        primitive.label = ("%s.primitives[%d]"):format(mesh.label, i - 1)
        primitive.frame = frames.wantedBy(primitive)
        mesh.drawn[#mesh.drawn + 1], users[positions] = primitive, (users[positions] or 0) + 1
      end
    end
  end
  for _, mesh in ipairs(meshes) do
    for _, primitive in ipairs(mesh.drawn) do
      local key, isShared = keyOf(primitive), users[primitive.attributes.POSITION] > 1
      if not shapes[key] then
        shapes[key] = shapeOf(reader, primitive, primitive.label, isShared and scratch)
        made[#made + 1] = shapes[key].geometry
      end
      primitive.shape = shapes[key]
    end
  end
  return made
end

return geometries
