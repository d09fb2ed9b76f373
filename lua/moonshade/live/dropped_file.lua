-- A file that was dropped on the window: the part of LÖVE's DroppedFile that reads one.

local class = require("moonshade.base.class")
local disk = require("moonshade.base.disk")
local errors = require("moonshade.base.errors")

local DroppedFile = {}

---@class ms.DroppedFile
---@field _path string
local methods = {}

--- Its absolute path.
---@return string
function methods:getFilename()
  return self._path
end

--- All of its bytes.
---@return string bytes, integer size
function methods:read()
  local bytes, cause = disk.read(self._path)
  if not bytes then
    errors.raise("cannot read %s: %s", self._path, cause)
  end
  ---@cast bytes string
  return bytes, #bytes
end

--- LÖVE's scripts call this before `read`, which does not need it.
---@param mode? "r"
---@return boolean
function methods:open(mode)
  if mode ~= nil and mode ~= "r" then
    errors.raise("%s can only be read; to write it, use io.open(file:getFilename(), mode)", self._path)
  end
  return true
end

--- And this after it.
---@return boolean
function methods.close()
  return true
end

local Class = class.define("DroppedFile", { methods = methods, fields = {} })

---@param path string
---@return ms.DroppedFile
function DroppedFile.new(path)
  return class.new(Class, { _path = path })
end

return DroppedFile
