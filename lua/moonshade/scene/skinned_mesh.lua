-- ms.Bone, ms.Skeleton and ms.SkinnedMesh, whose fields lines, points and instances have too.

local Mesh = require("moonshade.scene.mesh")
local Object = require("moonshade.scene.object")
local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local header = require("moonshade.scene.header")
local kinds = require("moonshade.base.kinds")
local matrix = require("moonshade.base.matrix")
local placement = require("moonshade.scene.placement")
local tables = require("moonshade.base.tables")
local traits = require("moonshade.scene.traits")
local C = require("moonshade.native").C

local SkinnedMesh = {}

local MAX_BONES = 65536
local IDENTITY = matrix.mat4()

SkinnedMesh.newBone = Object.define("Bone", {})

--- Gives C the mesh's bones, and the matrix that takes a vertex into each one's space.
local function bind(mesh)
  local skeleton = mesh._skeleton
  local count = skeleton and #skeleton._bones or 0
  local handles, rest = ffi.new("ms_object *[?]", count + 1), ffi.new("double[?]", count * 12 + 1)
  for i = 1, count do
    handles[i - 1] = Object.kind.check(skeleton._bones[i], "a skeleton's bone")._handle
    ffi.copy(
      rest + (i - 1) * 12,
      placement.rowsOfMatrix(skeleton._boneInverses[i] * (mesh._bindMatrix or IDENTITY)),
      12 * 8
    )
  end
  C.ms_object_set_skin(mesh._handle, handles, rest, count, header.allocate(mesh, header.WORDS.bones, count * 3))
  header.set(mesh, header.WORDS.boneCount, count)
  traits.set(mesh, "skinned", count > 0)
  if skeleton then
    skeleton._meshes[mesh] = true
  end
end

local function rebindAll(skeleton)
  for mesh in pairs(skeleton._meshes) do
    if mesh._skeleton == skeleton then
      bind(mesh)
    end
  end
end

--- Takes the bones' present pose as the one in which the mesh is not deformed.
local function calculateInverses(skeleton)
  skeleton._boneInverses = {}
  for i, bone in ipairs(skeleton._bones) do
    skeleton._boneInverses[i] = bone.matrixWorld:inverse()
  end
  rebindAll(skeleton)
end

local function copied(kind)
  return {
    name = kind.name,
    type = "%s",
    inner = kind,
    check = kind.check,
    copy = tables.copy,
  }
end

local Skeleton = class.define("Skeleton", {
  methods = { calculateInverses = calculateInverses },
  fields = {
    name = { kind = kinds.string, default = "", order = -1, doc = "For messages." },
    userData = { kind = kinds.any, doc = "Free for the script." },
    bones = {
      kind = copied(kinds.list(Object.kind)),
      doc = "skinIndex counts them from 0. Assigning them takes their present pose as the rest pose.",
      set = function(self, bones)
        if #bones > MAX_BONES then
          errors.raise("%s may have %d bones, and was given %d", tostring(self), MAX_BONES, #bones)
        end
        self._bones = bones
        calculateInverses(self)
      end,
    },
    boneInverses = {
      kind = copied(kinds.list(matrix.kind(4))),
      order = 1,
      doc = "The inverse of each bone's world matrix in the rest pose.",
      set = function(self, inverses)
        if #inverses ~= #self._bones then
          errors.raise("%s has %d bones, and was given %d boneInverses", tostring(self), #self._bones, #inverses)
        end
        self._boneInverses = inverses
        rebindAll(self)
      end,
    },
  },
})

---@param fields? table
---@return table
function SkinnedMesh.newSkeleton(fields)
  local self = class.new(Skeleton, { _bones = {}, _boneInverses = {}, _meshes = setmetatable({}, { __mode = "k" }) })
  return class.assign(self, class.arguments("Skeleton", fields))
end

local SKELETON = kinds.instance(Skeleton)

local methods = {}

--- With no matrix, the present pose of the mesh and its bones becomes the rest pose.
function methods.bind(self, skeleton, bindMatrix)
  SKELETON.check(skeleton, "bind's skeleton")
  self.bindMatrix = bindMatrix or self.matrixWorld
  if not bindMatrix then
    calculateInverses(skeleton)
  end
  self.skeleton = skeleton
end

--- Bones that were copied with the mesh move the copy; any others are shared.
local function copySkeleton(self, original, copies)
  local skeleton = original._skeleton
  if skeleton and not copies[skeleton] then
    local bones = skeleton.bones
    for i, bone in ipairs(bones) do
      bones[i] = copies[bone] or bone
    end
    copies[skeleton] = SkinnedMesh.newSkeleton({
      name = skeleton.name,
      userData = tables.deepCopy(skeleton.userData),
      bones = bones,
      boneInverses = skeleton.boneInverses,
    })
  end
  if skeleton then
    self.skeleton = copies[skeleton]
  end
end

local FIELDS = {
  skeleton = { kind = kinds.optional(SKELETON), changed = bind, doc = "The bones that move its vertices." },
  bindMatrix = {
    kind = matrix.kind(4),
    default = IDENTITY,
    changed = bind,
    doc = "Its world matrix in the rest pose.",
  },
}

--- Gives the definition of a kind of object the fields and methods for a skeleton.
---@param definition { parent: ms.Class, fields?: table<string, ms.Field>, methods?: table }
---@return table definition
function SkinnedMesh.skinnable(definition)
  local own = definition.methods and definition.methods._finishClone
  definition.fields, definition.methods =
    tables.merged(definition.fields, FIELDS), tables.merged(definition.methods, methods)
  function definition.methods._finishClone(self, original, copies)
    if own then
      own(self, original, copies)
    end
    copySkeleton(self, original, copies)
  end
  return definition
end

SkinnedMesh.new = Object.define("SkinnedMesh", SkinnedMesh.skinnable({ parent = Mesh.Class }))

return SkinnedMesh
