-- Textures whose texels come from files, and follow them in the live loop.

local TextureBase = require("moonshade.resources.texture_base")
local colorTable = require("moonshade.resources.color_table")
local storage = require("moonshade.resources.texture_storage")
local texels = require("moonshade.resources.texels")
local watched = require("moonshade.base.watched")

local files = {}

---@param self ms.Texture
---@return string
local function samplingOf(self)
  local wrap = self.wrap
  return table.concat({ self._colorSpace or "", self.filter, wrap[1] or wrap, wrap[2] or wrap, self.anisotropy }, " ")
end

local function upload(self, paths, flips)
  local faces = {}
  for i, path in ipairs(paths) do
    faces[i] = self._textureType.depthField and colorTable.read(path) or texels.ofFile(path, flips)
  end
  storage.upload(self, self.isCubeTexture and texels.checkCube(faces) or faces)
  return self
end

local function newLender(like, paths, flips)
  local state = { _path = not like.isCubeTexture and paths[1] or nil, _colorSpace = like._colorSpace }
  state._filter, state._wrap, state._anisotropy = like.filter, like.wrap, like.anisotropy
  return upload(TextureBase.bareLike(like, state), paths, flips)
end

--- The texels belong to a hidden texture that outlives reloads, so that an unchanged file is not read again.
local function borrow(self, paths, flips)
  paths, flips = paths or self._files, flips == nil and self._flipsFiles or flips or false
  local key = ("texture %s %s\0%s"):format(flips, samplingOf(self), table.concat(paths, "\0"))
  local lender = watched.reuse(key, newLender, self, paths, flips)
  storage.share(self, lender)
  self._lender, self._files, self._flipsFiles = lender, paths, flips
end

---@param self ms.Texture
---@param paths string[] resolved: one, or six for a cube
---@param flips boolean
function files.read(self, paths, flips)
  if watched.watcher and not self._isDrawn then
    watched.follow(self, borrow, borrow, self, paths, flips)
  else
    upload(self, paths, flips)
  end
end

--- What is made from a texture can be kept with this one instead, and then outlives reloads too.
---@param self ms.Texture
---@return ms.Texture
function files.lenderIfAlike(self)
  local lender = self._lender
  local isAlike = lender and lender._colorSpace == self._colorSpace and lender.filter == self.filter
  return isAlike and lender or self
end

return files
