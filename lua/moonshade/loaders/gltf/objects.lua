-- From a document that has been read to objects of the script's own, named and nested as three.js does it.

local Geometry = require("moonshade.resources.geometry")
local Scene = require("moonshade.scene.scene")
local attachments = require("moonshade.loaders.gltf.attachments")
local instancing = require("moonshade.loaders.gltf.instancing")
local materials = require("moonshade.loaders.gltf.materials")
local matrix = require("moonshade.base.matrix")
local rules = require("moonshade.loaders.gltf.rules")
local skins = require("moonshade.loaders.gltf.skins")

---@class ms.GltfObjects
---@field materialFor fun(material: table?, primitive: table): ms.Material
---@field materials ms.Material[]
---@field geometries table<ms.GltfShape, ms.Geometry>
---@field names table<table, string> by node, primitive, camera or light
---@field nameCounts table<string, integer>
---@field useCounts table<table, integer> how many nodes show each mesh, camera and light
---@field uses table<table, integer> how many of those have been made
---@field cameras table<table, ms.Camera> the first that was made from each
---@field ofNode table<table, ms.Object[]> a node has an object in each scene that needs it
---@field morphed table<table, ms.Mesh[]> by node, its meshes that have morph targets
---@field choices table<ms.Mesh, table> for a mesh with variants: its materials by their names, and its usual one at 1
local Objects = {}
Objects.__index = Objects

local LINES = {
  points = { constructor = "newPoints", primitive = "points" },
  lines = { constructor = "newSegments", primitive = "lines" },
  loop = { constructor = "newLoop", primitive = "line_loop" },
  line = { constructor = "newLine", primitive = "line_strip" },
}

--- The same for the same item every time, and different from every other item's.
---@param item table
---@param wanted string
---@return string
function Objects:nameOf(item, wanted)
  if not self.names[item] then
    local stem = wanted:gsub("[ \t\r\n]", "_"):gsub("[][.:/]", "")
    local name, counts = stem, self.nameCounts
    while counts[name] do
      counts[stem] = counts[stem] + 1
      name = ("%s_%d"):format(stem, counts[stem])
    end
    self.names[item], counts[name] = name, 0
  end
  return self.names[item]
end

local function addExtras(object, item)
  for key, value in pairs(item.extras or {}) do
    object.userData[key] = rules.copy(value)
  end
  return object
end

---@param primitive table
---@return ms.Geometry
function Objects:geometryOf(primitive)
  local shape = primitive.shape
  if not self.geometries[shape] then
    self.geometries[shape] = Geometry.borrowing(shape.geometry)
    self.geometries[shape].userData = rules.copy(primitive.extras)
  end
  return self.geometries[shape]
end

---@param node table
---@param primitive table
---@param fields table the constructor's
---@return ms.Mesh
local function drawable(node, primitive, fields)
  local line = LINES[primitive.mode]
  if node.instances then
    return instancing.create(fields, node.instances, line and line.primitive)
  elseif line then
    return require("moonshade.scene.lines")[line.constructor](fields)
  elseif node.skin and primitive.shape.highestJoint then
    return require("moonshade.scene.skinned_mesh").new(fields)
  end
  return require("moonshade.scene.mesh").new(fields)
end

local function setMorphs(mesh, node, count)
  local given, names, weights = node.weights or node.mesh.weights or {}, (node.mesh.extras or {}).targetNames, {}
  for i = 1, count do
    weights[i] = given[i] or 0
  end
  mesh.morphTargetInfluences = weights
  if type(names) == "table" and #names == count then
    local dictionary = {}
    for i, name in ipairs(names) do
      dictionary[tostring(name)] = i
    end
    mesh.morphTargetDictionary = dictionary
  end
end

---@param node table
---@param primitive table
---@return ms.Mesh
function Objects:meshOf(node, primitive)
  local material, geometry = self.materialFor(primitive.material, primitive), self:geometryOf(primitive)
  local name = self:nameOf(primitive, node.mesh.name or ("mesh_" .. node.mesh.index))
  local mesh =
    addExtras(drawable(node, primitive, { name = name, geometry = geometry, material = material }), node.mesh)
  if geometry._targets then
    setMorphs(mesh, node, geometry._targets.count)
    self.morphed[node] = self.morphed[node] or {}
    table.insert(self.morphed[node], mesh)
  end
  local variants = primitive.extensions.KHR_materials_variants
  if variants then
    self.choices[mesh] = { material }
    for _, mapping in ipairs(variants.mappings) do
      for _, variant in ipairs(mapping.variants) do
        self.choices[mesh][variant.name] = self.materialFor(mapping.material, primitive)
      end
    end
  end
  return mesh
end

--- Tells apart the objects of a mesh, camera or light that several nodes show.
---@param object ms.Object
---@param item table
---@return ms.Object object
function Objects:numbered(object, item)
  if self.useCounts[item] > 1 then
    self.uses[item] = (self.uses[item] or 0) + 1
    object.name = ("%s_instance_%d"):format(object.name, self.uses[item] - 1)
  end
  return object
end

---@param camera table
---@return ms.Camera
function Objects:cameraOf(camera)
  local object = addExtras(attachments.camera(camera), camera)
  object.name = camera.name and self:nameOf(camera, camera.name) or ""
  self.cameras[camera] = self.cameras[camera] or object
  return object
end

local function holding(children, holder)
  for _, child in ipairs(children) do
    holder:add(child)
  end
  return holder
end

--- What a node shows, and the meshes among that.
---@param node table
---@return ms.Object[] contents
---@return ms.Mesh[] meshes
function Objects:contentsOf(node)
  local contents, meshes, light = {}, {}, node.light
  if node.mesh then
    for i, primitive in ipairs(node.mesh.drawn) do
      meshes[i] = self:meshOf(node, primitive)
    end
    contents[1] = self:numbered(#meshes == 1 and meshes[1] or holding(meshes, Scene.newGroup()), node.mesh)
  end
  if node.camera then
    contents[#contents + 1] = self:numbered(self:cameraOf(node.camera), node.camera)
  end
  if light then
    local object = addExtras(attachments.light(light), light)
    object.name = self:nameOf(light, light.name or ("light_" .. light.index))
    contents[#contents + 1] = self:numbered(object, light)
  end
  return contents, meshes
end

local function place(object, node)
  local position, quaternion, scale = node.translation, node.rotation, node.scale
  if node.matrix then
    position, quaternion, scale = matrix.mat4(node.matrix):decompose()
  end
  if position then
    object.position = position
  end
  if quaternion then
    object.quaternion = quaternion
  end
  if scale then
    object.scale = scale
  end
end

--- A node that shows one thing is that thing, unless it is a joint.
---@param node table
---@return ms.Object
---@return ms.Mesh[] meshes
function Objects:objectOf(node)
  local contents, meshes = self:contentsOf(node)
  local object = node.isJoint and holding(contents, require("moonshade.scene.skinned_mesh").newBone())
    or #contents == 1 and contents[1]
    or holding(contents, Scene.newGroup())
  if node.name then
    object.name, object.userData.name = self:nameOf(node, node.name), node.name
  end
  place(addExtras(object, node), node)
  self.ofNode[node] = self.ofNode[node] or {}
  table.insert(self.ofNode[node], object)
  return object, meshes
end

---@param scene table
---@return ms.Object
function Objects:sceneOf(scene)
  local members, objects, meshesOf, skeletons = scene.members, {}, {}, {}
  for _, node in ipairs(members) do
    objects[node], meshesOf[node] = self:objectOf(node)
  end
  for _, node in ipairs(members) do
    for i, mesh in ipairs(node.skin and meshesOf[node] or {}) do
      if node.mesh.drawn[i].shape.highestJoint then
        skeletons[node.skin] = skeletons[node.skin] or skins.skeletonOf(node.skin, objects)
        mesh.skeleton = skeletons[node.skin]
      end
    end
  end
  -- From the leaves up, since adding a child looks at all of the parent's ancestors.
  for i = #members, 1, -1 do
    for _, child in ipairs(members[i].children) do
      objects[members[i]]:add(objects[child])
    end
  end
  local group = addExtras(Scene.newGroup({ name = self.names[scene] }), scene)
  for _, node in ipairs(scene.nodes) do
    objects[node].parent = objects[node].parent or group
  end
  return group
end

---@param document table
---@param path string
---@return ms.GltfObjects
function Objects.new(document, path)
  local self = setmetatable({ geometries = {}, cameras = {}, choices = {} }, Objects)
  self.names, self.nameCounts = {}, {}
  self.uses, self.useCounts = {}, {}
  self.ofNode, self.morphed = {}, {}
  self.materialFor, self.materials = materials.maker(path)
  -- Scenes and nodes come first, so that they keep their own names.
  for _, scene in ipairs(document.scenes) do
    for i = 0, #scene.members do
      local item = scene.members[i] or scene
      if item.name then
        self:nameOf(item, item.name)
      end
    end
  end
  for _, node in ipairs(document.nodes) do
    for _, item in pairs({ node.mesh, node.camera, node.light }) do
      self.useCounts[item] = (self.useCounts[item] or 0) + 1
    end
  end
  return self
end

return Objects
