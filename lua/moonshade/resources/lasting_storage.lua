-- Lets a buffer or a storage texture that has a name outlive a reload.

local lasting = require("moonshade.base.lasting")
local C = require("moonshade.native").C

---@class ms.LastingStorage: ms.Lasting
---@field owner { _handle?: ffi.cdata* }
local Storage = {}
Storage.__index = Storage

---@param earlier ms.LastingStorage
function Storage:inherit(earlier)
  C.ms_texture_copy(earlier.owner._handle, self.owner._handle)
end

---@return number
function Storage:version()
  return C.ms_texture_version(self.owner._handle)
end

---@return boolean
function Storage:isDisposed()
  return self.owner._handle == nil
end

--- Returns whether it has been given the contents that it had before the reload.
---@param owner table with an ms_texture as `_handle`, whose shape never changes
---@param name string
---@param shape string equal for equal sizes and types
---@return boolean
return function(owner, name, shape)
  owner._lasting = setmetatable({ owner = owner }, Storage)
  return lasting.keep(("storage %s %q"):format(shape, name), owner._lasting)
end
