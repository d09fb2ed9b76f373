-- ms.loadGLTF. Reading a file gives a document whose bulk data is decoded and on the GPU, and which never changes
-- again; a reload keeps it. Each call then makes its own objects, materials, geometries and textures from that.

local Objects = require("moonshade.loaders.gltf.objects")
local Reader = require("moonshade.loaders.gltf.reader")
local animations = require("moonshade.loaders.gltf.animations")
local attachments = require("moonshade.loaders.gltf.attachments")
local class = require("moonshade.base.class")
local complaints = require("moonshade.loaders.complaints")
local errors = require("moonshade.base.errors")
local files = require("moonshade.loaders.gltf.files")
local geometries = require("moonshade.loaders.gltf.geometries")
local hierarchy = require("moonshade.loaders.gltf.hierarchy")
local instancing = require("moonshade.loaders.gltf.instancing")
local kinds = require("moonshade.base.kinds")
local native = require("moonshade.native")
local paths = require("moonshade.base.paths")
local rules = require("moonshade.loaders.gltf.rules")
local schema = require("moonshade.loaders.gltf.schema")
local skins = require("moonshade.loaders.gltf.skins")
local spelling = require("moonshade.base.spelling")
local textures = require("moonshade.loaders.gltf.textures")
local watched = require("moonshade.base.watched")

local gltf = {}

--- What can be checked without decoding comes first.
local function read(path)
  local json, binary, size = files.read(path)
  local document, reader = schema.read(json, path), Reader.new(path, binary, size)
  hierarchy.read(document)
  attachments.check(document, path)
  reader:survey(document.accessors)
  document.resources = { geometries.read(reader, document.meshes) }
  skins.read(reader, document)
  instancing.read(reader, document.nodes)
  animations.read(reader, document)
  document.resources[2] = textures.read(reader, document)
  for _, buffer in ipairs(document.buffers) do
    buffer.uri = nil
  end
  return document
end

local function variantSetter(model, choices, path)
  local names = table.move(model.variants, 1, #model.variants, 1, {})
  return function(self, name)
    if self ~= model then
      errors.raise("call setVariant with a colon, on the model; got %s", errors.describe(self))
    end
    local isKnown = name == nil
    for _, known in ipairs(names) do
      isKnown = isKnown or known == name
    end
    if not isKnown then
      errors.raise("%s has no variant %s%s", path, errors.describe(name), spelling.hint(name, names))
    end
    for mesh, materials in pairs(choices) do
      if not class.isDisposed(mesh) then
        mesh.material = materials[name] or materials[1]
      end
    end
  end
end

local function modelOf(document, path)
  local objects, first = Objects.new(document, path), document.scene or document.scenes[1]
  local model = { scene = objects:sceneOf(first), scenes = {}, cameras = {}, variants = {} }
  for i, scene in ipairs(document.scenes) do
    model.scenes[i] = scene == first and model.scene or objects:sceneOf(scene)
  end
  for i, camera in ipairs(document.cameras) do
    model.cameras[i] = objects.cameras[camera] or objects:cameraOf(camera)
  end
  for i, variant in ipairs(document.variants) do
    model.variants[i] = variant.name
  end
  model.animations, model.materials = animations.clipsOf(document, objects), objects.materials
  model.scene.animations = model.animations
  model.asset, model.userData = rules.copy(document.asset), rules.copy(document.extras or {})
  model.setVariant = variantSetter(model, objects.choices, path)
  return model
end

local function load(path)
  local document = watched.reuse("glTF " .. path, read, path)
  local model = modelOf(document, path)
  -- Where no reload will want the document, disposing the model's geometries and textures frees them at once.
  for _, resources in ipairs(watched.watcher and {} or document.resources) do
    for _, resource in ipairs(resources) do
      native.release(resource._handle)
    end
  end
  return model
end

--- Whichever layer refused the model, the message has to name the file, once.
local function raiseAbout(path, problem)
  if type(problem) ~= "string" then
    error(problem, 0)
  end
  local cause = complaints.causeOf(problem)
  errors.raise("%s", cause:sub(1, #path + 1) == path .. ":" and cause or path .. ": " .. cause)
end

---@class ms.LoadedModel
---@field scene ms.Object the default one of its scenes
---@field scenes ms.Object[]
---@field cameras ms.Camera[]
---@field animations ms.AnimationClip[]
---@field materials ms.Material[] those of its variants too
---@field variants string[]
---@field asset table
---@field userData table
---@field setVariant fun(self: ms.LoadedModel, name?: string) nil brings back the usual materials

--- Reads a .gltf or .glb file.
---@param path string
---@return ms.LoadedModel
function gltf.load(path)
  path = paths.resolve(kinds.string.check(path, "loadGLTF's path"))
  local ok, result = pcall(load, path)
  if not ok then
    raiseAbout(path, result)
  end
  return result
end

return gltf
