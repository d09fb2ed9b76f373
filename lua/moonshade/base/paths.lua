-- The parts of a path, and where one leads: a relative path is relative to the Lua file that names it.

local errors = require("moonshade.base.errors")

local paths = {}

--- With its closing slash; empty for the working directory.
---@param file string
---@return string
function paths.folderOf(file)
  return file:match("^.*/") or ""
end

--- Without its folders.
---@param path string
---@return string
function paths.nameOf(path)
  return path:match("[^/]*$")
end

--- Without its folders and its extension.
---@param path string
---@return string
function paths.stemOf(path)
  return (paths.nameOf(path):gsub("%.[^.]*$", ""))
end

--- In lower case and without its dot; empty if there is none.
---@param path string
---@return string
function paths.extensionOf(path)
  return (path:match("%.([^./]*)$") or ""):lower()
end

--- One spelling for each file, so that a circle through ".." is noticed. Links are not followed.
---@param path string
---@return string
function paths.normalised(path)
  local parts = {}
  for part in path:gmatch("[^/]+") do
    if part == ".." and #parts > 0 and parts[#parts] ~= ".." then
      parts[#parts] = nil
    elseif part ~= "." then
      parts[#parts + 1] = part
    end
  end
  return (path:match("^/") or "") .. table.concat(parts, "/")
end

---@param path string
---@return boolean
function paths.exists(path)
  local file = io.open(path)
  return file ~= nil and file:close() == true
end

---@param path string
---@return boolean
function paths.isFolder(path)
  return paths.exists(path .. "/")
end

--- Call it while the script that gave the path is still running.
---@param path string
---@return string path absolute, or relative to the working directory
function paths.resolve(path)
  if path == "" or path:find("\0", 1, true) then
    errors.raise("a path cannot %s", path == "" and "be empty" or "contain a zero byte")
  elseif path:sub(1, 1) == "/" then
    return path
  end
  local origin = errors.origin()
  return paths.folderOf(origin and origin.file or "") .. path
end

return paths
