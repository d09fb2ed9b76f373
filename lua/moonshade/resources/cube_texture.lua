-- ms.CubeTexture.

local TextureBase = require("moonshade.resources.texture_base")
local class = require("moonshade.base.class")
local kinds = require("moonshade.base.kinds")
local paths = require("moonshade.base.paths")
local storage = require("moonshade.resources.texture_storage")
local texels = require("moonshade.resources.texels")
local textureFiles = require("moonshade.resources.texture_files")
local textureTypes = require("moonshade.resources.texture_types")

local CubeTexture = {}

local SIX_FACES = texels.SIX_FACES

local function setFaces(self, given)
  local files, faces, fileCount = {}, {}, 0
  for i = 1, math.max(#given, 6) do
    local face = given[i]
    if type(face) ~= "string" and (textureTypes.of(face) ~= textureTypes.flat or face._isDrawn) then
      kinds.refuse("CubeTexture.faces", SIX_FACES, face)
    end
    files[i] = type(face) == "string" and paths.resolve(face) or face._path
    fileCount = fileCount + (files[i] and 1 or 0)
  end
  if fileCount == #given then
    textureFiles.read(self, files, false)
  else
    for i, face in ipairs(given) do
      faces[i] = files[i] and texels.ofFile(files[i], false) or storage.read(face)
    end
    storage.upload(self, texels.checkCube(faces))
  end
  self._faces = given
  if not self._colorSpace and type(given[1]) ~= "string" then
    self.colorSpace = given[1].colorSpace
  end
end

local Class = class.define("CubeTexture", {
  parent = TextureBase.Class,
  fields = { faces = { kind = kinds.table, set = setFaces, doc = SIX_FACES } },
})

--- A cube with no storage yet.
---@param state table its private fields
---@return ms.Texture
function CubeTexture.bare(state)
  return TextureBase.bare(Class, textureTypes.cube, state)
end

local LIST_PART = { true, true, true, true, true, true, faces = true, paths = true }

--- The faces are `faces`, `paths` or the list part.
---@param fields? table
---@return ms.Texture
function CubeTexture.new(fields)
  fields = class.arguments("CubeTexture", fields)
  local self = class.assign(CubeTexture.bare({}), fields, LIST_PART)
  self.faces = fields.faces or fields.paths or { unpack(fields) }
  return self
end

return CubeTexture
