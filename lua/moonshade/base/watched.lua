-- The files that a scene depends on. Whatever reads a user's file names it here first, even if it is missing or
-- damaged, so that mending it is noticed. Until the live loop sets a watcher, it only keeps outputs from them.

local originals = require("moonshade.base.originals")

local watched = {}

---@class ms.Watcher
---@field fingerprint fun(path: string): number of the file's present bytes; it starts watching the file

---@type ms.Watcher?
watched.watcher = nil

--- The fingerprints of the files that the running script was made from, by path.
---@type table<string, number>
watched.sources = {}

--- While it is set, this receives the files of each new follower.
---@type table<string, number>?
watched.followed = nil

---@class ms.Follower
---@field refresh fun(subject: table): boolean?
---@field files table<string, number> fingerprints by path
---@field hasFailed? boolean

--- What can read its files again without the script.
---@type table<table, ms.Follower>
local followers = setmetatable({}, { __mode = "k" })

---@type table<string, { value: any, files: table<string, number>, isUsed: boolean }>
local kept = {}

-- The files that the innermost `follow` or `reuse` has met.
local gathering

--- What is being made depends on this file. Outside `follow`, that is the script, which runs again when it changes.
---@param path string
function watched.note(path)
  originals.note(path)
  if watched.watcher then
    local files = gathering or watched.sources
    files[path] = files[path] or watched.watcher.fingerprint(path)
  end
end

---@param files table<string, number>
---@return boolean
function watched.haveChanged(files)
  for path, fingerprint in pairs(files) do
    if watched.watcher.fingerprint(path) ~= fingerprint then
      return true
    end
  end
  return false
end

---@param files table<string, number>
---@param into? table<string, number>
local function passOn(files, into)
  into = into or gathering or watched.sources
  for path, fingerprint in pairs(files) do
    into[path] = into[path] or fingerprint
  end
end

--- Gives the files that `action` noted, and its result. If it fails, they count for the caller.
---@param action function
---@return table<string, number> files
---@return any result
local function gather(action, ...)
  local outer, files = gathering, {}
  gathering = files
  local ok, result = pcall(action, ...)
  gathering = outer
  if not ok then
    passOn(files)
    error(result, 0)
  end
  return files, result
end

--- Calls `read()`. When a file that it noted changes, `refresh(subject)` is called, and the script runs again only
--- if that returns false. `refresh` must not refer to the subject, or it would never be collected.
---@generic T
---@param subject table
---@param refresh fun(subject: any): boolean?
---@param read fun(...): T
---@return T
function watched.follow(subject, refresh, read, ...)
  if not watched.watcher then
    return (read(...))
  end
  local files, result = gather(read, ...)
  followers[subject] = next(files) and { refresh = refresh, files = files } or nil
  if watched.followed then
    passOn(files, watched.followed)
  end
  return result
end

---@param subject table
function watched.forget(subject)
  followers[subject] = nil
end

---@return table[] subjects
function watched.outdatedFollowers()
  local outdated = {}
  for subject, follower in pairs(followers) do
    outdated[#outdated + 1] = (follower.hasFailed or watched.haveChanged(follower.files)) and subject or nil
  end
  return outdated
end

--- Has a follower read its files again. After a failure it follows both the old ones and those that it tried.
---@param subject table
---@return boolean? result of its `refresh`
function watched.refresh(subject)
  local follower, outer = followers[subject], gathering
  gathering = {}
  local ok, result = pcall(follower.refresh, subject)
  for path in pairs(not ok and follower.files or {}) do
    watched.note(path)
  end
  follower.files, follower.hasFailed, gathering = gathering, not ok, outer
  followers[subject] = follower
  if not ok then
    error(result, 0)
  end
  return result
end

--- What `make(...)` returns, or what it returned before the last reload if the files that it noted are unchanged.
--- Callers share the value, so none may change it.
---@generic T
---@param key string names the value: its kind, path and options
---@param make fun(...): T
---@return T
function watched.reuse(key, make, ...)
  if not watched.watcher then
    return (make(...))
  end
  local entry = kept[key]
  if not entry or watched.haveChanged(entry.files) then
    local files, value = gather(make, ...)
    entry = { value = value, files = files }
    kept[key] = entry
  end
  entry.isUsed = true
  passOn(entry.files)
  return entry.value
end

--- Forgets the values that nothing has asked `reuse` for since the last call.
function watched.sweep()
  for key, entry in pairs(kept) do
    kept[key] = entry.isUsed and entry or nil
    entry.isUsed = false
  end
end

return watched
