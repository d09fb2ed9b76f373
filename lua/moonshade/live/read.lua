-- ms.read.

local disk = require("moonshade.base.disk")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local paths = require("moonshade.base.paths")
local strings = require("moonshade.base.strings")
local watched = require("moonshade.base.watched")

local FORMAT = kinds.enum({ "text", "binary" })

--- A file's contents. Saving the file reloads the scene. Text comes with Unix line ends and no byte order mark.
---@param path string relative to the script that names it
---@param format? "text"|"binary" `"binary"` gives the bytes as they are, as does a file with a zero byte in it
---@return string
local function read(path, format)
  path = paths.resolve(kinds.string.check(path, "read's path"))
  format = format ~= nil and FORMAT.check(format, "read's format") or nil
  watched.note(path)
  local bytes, cause = disk.read(path)
  if not bytes then
    errors.raise("cannot read %s: %s", path, cause)
  end
  ---@cast bytes string
  local hasZero = format ~= "binary" and bytes:find("\0", 1, true)
  if hasZero and format == "text" then
    errors.raise("cannot read %s: it is not UTF-8 text", path)
  end
  return (hasZero or format == "binary") and bytes or strings.plain(bytes)
end

return read
