-- Reading files and folders. A failure is nil and its cause, which does not repeat the path.

local ffi = require("ffi")
local originals = require("moonshade.base.originals")
local strings = require("moonshade.base.strings")
local watched = require("moonshade.base.watched")
local C = require("moonshade.native").C

local disk = {}

local MAX_TEXT_BYTES = 16 * 2 ^ 20

local PIECE_BYTES = 65536

--- In pieces, since LuaJIT makes room for as many bytes as it is asked for, however short the file is.
---@param file file*
---@param most number
---@return string? bytes
---@return string? cause
local function readUpTo(file, most)
  local pieces = {}
  while most > 0 do
    local piece, cause = file:read(math.min(most, PIECE_BYTES))
    if cause then
      return nil, cause
    elseif not piece then
      break
    end
    pieces[#pieces + 1], most = piece, most - #piece
  end
  return table.concat(pieces)
end

--- A file's bytes as they are. It is not named to the watcher.
---@param path string
---@param most? integer how many to read, if not all
---@return string? bytes
---@return string? cause
function disk.read(path, most)
  local file, problem = io.open(path, "rb")
  if not file then
    return nil, tostring(problem):sub(#(path .. ": ") + 1)
  end
  originals.note(path)
  local bytes, cause = readUpTo(file, most or math.huge)
  file:close()
  if not bytes then
    return nil, cause
  end
  return bytes
end

--- A text file with Unix line ends and no byte order mark. It is not named to the watcher.
---@param path string
---@return string? text
---@return string? cause
function disk.readText(path)
  local bytes, cause = disk.read(path, MAX_TEXT_BYTES + 1)
  if not bytes then
    return nil, cause
  elseif #bytes > MAX_TEXT_BYTES then
    return nil, ("it is larger than %d MiB"):format(MAX_TEXT_BYTES / 2 ^ 20)
  elseif bytes:find("\0", 1, true) then
    return nil, "it is not UTF-8 text"
  end
  return strings.plain(bytes)
end

--- The same, for a file that the scene depends on: a change to it is noticed, even if it is missing now.
---@param path string
---@return string? text
---@return string? cause
function disk.readWatchedText(path)
  watched.note(path)
  return disk.readText(path)
end

--- Iterates over a folder in no order, without links and hidden names. One that cannot be read is empty.
---@param folder string empty for the working directory
---@return fun(): string?, string? entries each gives "f" for a file or "d" for a folder, and its name
function disk.entriesOf(folder)
  local listed = C.ms_folder_list(folder == "" and "." or folder)
  return ffi.string(listed):gmatch("(.)([^/]+)/")
end

return disk
