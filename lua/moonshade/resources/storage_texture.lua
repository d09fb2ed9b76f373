-- ms.StorageTexture: a texture that kernels write.

local Texture = require("moonshade.resources.texture")
local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local keepStorage = require("moonshade.resources.lasting_storage")
local kinds = require("moonshade.base.kinds")
local tables = require("moonshade.base.tables")

local StorageTexture = {}

local Class = class.define("StorageTexture", {
  parent = Texture.PlainClass,
  fields = { path = { doc = "It has none: a kernel can copy a Texture into it." } },
})

StorageTexture.kind = kinds.instance(Class)

--- What a kernel stores is what a shader samples, so it is linear unless it says. One that is made with a name outlives
--- a reload.
---@param fields? table
---@return ms.Texture
function StorageTexture.new(fields)
  fields = class.arguments("StorageTexture", fields)
  if fields.width == nil and fields.height == nil then
    errors.raise("a StorageTexture needs a width and a height")
  end
  local self = Texture.make(Class, tables.merged({ colorSpace = "linear" }, fields), { _isStorage = true })
  local shape = ("%sx%sx%s %s %s"):format(self.width, self.height, fields.depth, fields.layers, self.format)
  if fields.name and keepStorage(self, fields.name, shape) then
    self._isWritten, self._data, self._texels = true, nil, nil
  end
  return self
end

return StorageTexture
