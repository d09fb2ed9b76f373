-- EXT_mesh_gpu_instancing: a node whose mesh is drawn many times.

local errors = require("moonshade.base.errors")
local objectData = require("moonshade.nodes.object_data")
local spelling = require("moonshade.base.spelling")
local traits = require("moonshade.scene.traits")

local instancing = {}

local TYPES = { TRANSLATION = "VEC3", ROTATION = "VEC4", SCALE = "VEC3", _COLOR_0 = "VEC3 or VEC4" }
local POSE_KEYS = { TRANSLATION = "position", ROTATION = "quaternion", SCALE = "scale" }
local BYTES_EACH = 128

--- The names of the attributes that are kept. As with vertices, those of an application's own are kept if they fit.
---@param attributes table<string, table> accessors
---@return string[]
local function chosenAmong(attributes)
  local chosen, others = {}, 0
  for _, name in ipairs(spelling.keys(attributes)) do
    if TYPES[name] then
      chosen[#chosen + 1] = name
    elseif attributes[name].type.size <= 4 and others < objectData.MAX_ATTRIBUTES then
      chosen[#chosen + 1], others = name, others + 1
    end
  end
  return chosen
end

--- Gives each such node its `instances`: their `count`, and `arrays` by attribute.
---@param reader ms.GltfReader
---@param nodes table[]
function instancing.read(reader, nodes)
  for _, node in ipairs(nodes) do
    local extension = node.sceneCount and node.mesh and node.extensions.EXT_mesh_gpu_instancing
    for _, name in ipairs(extension and chosenAmong(extension.attributes) or {}) do
      local accessor, role = extension.attributes[name], ("%s's instances' %s"):format(node.label, name)
      reader.expect(accessor, TYPES[name] or accessor.type.name, role)
      if not node.instances then
        reader:spend(accessor.count * BYTES_EACH * #node.mesh.primitives * node.sceneCount, role)
        node.instances = { count = accessor.count, arrays = {} }
      elseif accessor.count ~= node.instances.count then
        errors.raise("%s has %d elements, but there are %d instances", role, accessor.count, node.instances.count)
      end
      node.instances.arrays[name] = reader:floats(accessor)
    end
  end
end

local function readInto(list, array, index, count)
  local size = array.length / count
  for i = 1, #list do
    list[i] = array.values[(index - 1) * size + i - 1]
  end
  return list
end

---@param fields table a mesh's
---@param instances table
---@param primitive? string unless it is triangles
---@return ms.Mesh
function instancing.create(fields, instances, primitive)
  local count, arrays, pose = instances.count, instances.arrays, {}
  fields.count = count
  local mesh, color = require("moonshade.scene.instanced_mesh").new(fields), { 0, 0, 0 }
  traits.set(mesh, "primitive", primitive)
  for name, array in pairs(arrays) do
    if POSE_KEYS[name] then
      pose[POSE_KEYS[name]] = { 0, 0, 0, name == "ROTATION" and 1 or nil }
    elseif not TYPES[name] and count > 0 then
      mesh:setAttribute(name, array.values)
    end
  end
  for index = 1, count do
    for name, key in pairs(POSE_KEYS) do
      pose[key] = arrays[name] and readInto(pose[key], arrays[name], index, count)
    end
    mesh:setTransformAt(index, pose)
    if arrays._COLOR_0 then
      mesh:setColorAt(index, readInto(color, arrays._COLOR_0, index, count))
    end
  end
  return mesh
end

return instancing
