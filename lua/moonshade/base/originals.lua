-- The files that this process has read, which no output may replace. A file is known by what it is, and by where its
-- name leads, so that neither another spelling nor an editor's saving hides it.

local ffi = require("ffi")
local native = require("moonshade.native")
local C = native.C

local originals = {
  --- If set, it hears of each file that is read.
  ---@type fun(name: string, place: string, identity: number)?
  onRead = nil,
}

--- The name by which each was read.
---@type table<number|string, string>
local names = {}

---@type table<number, true>
local written = {}

--- Where a name leads, with no links or dots. Nil unless a regular file is there.
---@param path string
---@return string?
function originals.placeOf(path)
  local place = C.ms_file_real_path(path)
  return place ~= nil and ffi.string(place) or nil
end

--- Call it whenever a user's file is read.
---@param path string
function originals.note(path)
  local place = originals.placeOf(path)
  if place then
    local identity = C.ms_file_identity(path)
    names[place], names[identity] = path, path
    if originals.onRead then
      originals.onRead(path, place, identity)
    end
  end
end

--- For a file that a script opens itself. It may look at what it has just saved, and then save there again.
---@param path string
function originals.noteOpened(path)
  if not written[C.ms_file_identity(path)] then
    originals.note(path)
  end
end

---@param path string
function originals.noteWritten(path)
  written[C.ms_file_identity(path)] = true
end

---@param path string of an output
---@param name string by which the same file was read
---@return string
function originals.message(path, name)
  local alias = name ~= path and ", as " .. name or ""
  return ("cannot write %s: this run reads that file%s (choose another name)"):format(path, alias)
end

--- Why an output may not have this name, if it may not.
---@param path string
---@return string?
function originals.refusal(path)
  local place = originals.placeOf(path)
  local name = place and (names[place] or names[C.ms_file_identity(path)])
  return name and originals.message(path, name)
end

return originals
