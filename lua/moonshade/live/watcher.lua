-- Notices when the bytes of a file have changed, and its writer has finished.

local ffi = require("ffi")
local paths = require("moonshade.base.paths")
local C = require("moonshade.native").C

local watcher = {}

-- Seconds to wait after the last event: for the rest of a burst, for a writer that keeps the file open, and for an
-- editor that deletes the file before it writes a new one.
local SETTLING, WHILE_WRITING, WHILE_MISSING = 0.001, 0.5, 0.2

-- Links, shared drives and folders that come and go give no events, so the files are also looked at this often.
local ROUND = 0.25

---@class ms.WatchedFile
---@field name string
---@field stamp number
---@field hash number
---@field due? number when to read it again
---@field wasMissing? boolean at the last look, which is forgiven once

---@type table<string, ms.WatchedFile>
local files = {}

local nextRound, nextLook = 0, 0

---@param path string
local function watchFolderOf(path)
  local folder = paths.folderOf(path)
  C.ms_watch_folder(folder == "" and "." or folder)
end

--- Stands for the file's present bytes. The file is watched from now on.
---@param path string
---@return number
function watcher.fingerprint(path)
  local file = files[path]
  if not file then
    watchFolderOf(path)
    file = { name = paths.nameOf(path), stamp = C.ms_file_stamp(path), hash = C.ms_file_hash(path) }
    files[path] = file
  elseif file.stamp ~= C.ms_file_stamp(path) then
    -- Not recorded, so that `poll` still tells everyone else who uses the file.
    return C.ms_file_hash(path)
  end
  return file.hash
end

---@type any
local event = ffi.new("ms_file_event")

---@param now number
local function takeEvents(now)
  while C.ms_watch_poll(event) do
    local name = ffi.string(event.name)
    for _, file in pairs(files) do
      if file.name == name then
        file.due, nextLook = now + (event.is_writing and WHILE_WRITING or SETTLING), now
      end
    end
  end
end

---@param now number
local function goRound(now)
  nextRound = now + ROUND
  C.ms_watch_working_folder()
  for path, file in pairs(files) do
    if not file.due and file.stamp ~= C.ms_file_stamp(path) then
      watchFolderOf(path)
      file.due = now + SETTLING
    end
  end
end

---@param path string
---@param file ms.WatchedFile
---@param now number
---@return boolean hasChanged
local function look(path, file, now)
  local stamp, hash = C.ms_file_stamp(path), file.hash
  if stamp == 0 and hash ~= 0 and not file.wasMissing then
    file.due, file.wasMissing = now + WHILE_MISSING, true
    return false
  end
  file.stamp, file.hash, file.due, file.wasMissing = stamp, C.ms_file_hash(path), nil, nil
  return file.hash ~= hash
end

local hasNews = false

--- Whether any file has changed since this was last true. It is not while one is still being saved.
---@return boolean
function watcher.poll()
  local now = C.ms_clock()
  takeEvents(now)
  if now < nextLook then
    return false
  elseif now >= nextRound then
    goRound(now)
  end
  local isSettled = true
  nextLook = nextRound
  for path, file in pairs(files) do
    if file.due and file.due <= now and look(path, file, now) then
      hasNews = true
    end
    if file.due then
      isSettled, nextLook = false, math.min(nextLook, file.due)
    end
  end
  if hasNews and isSettled then
    hasNews = false
    return true
  end
  return false
end

--- When `poll` next has something to do, if no event comes first.
---@return number
function watcher.nextLook()
  return nextLook
end

return watcher
