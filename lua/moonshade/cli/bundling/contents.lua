-- The files of a bundle, and writing them in place of an earlier one's.

local disk = require("moonshade.base.disk")
local ffi = require("ffi")
local native = require("moonshade.native")
local paths = require("moonshade.base.paths")
local spelling = require("moonshade.base.spelling")
local C = native.C

-- It lists the files that were written, so that nothing else is ever replaced or removed.
local MANIFEST, HEADING = ".moonshade-bundle", "moonshade bundle 1\0"

---@class ms.BundleContents
---@field folder string
---@field copies table<string, string> by name in the bundle, the file to copy
---@field texts table<string, string> by name, what to write
---@field borrowed table<string, true> the system's files among the copies, which have licences of their own
---@field private earlier table<string, true>
local Contents = {}
Contents.__index = Contents

--- The strings of a list that C gave.
---@param list ffi.cdata*
---@return string[]
function Contents.listOf(list)
  local items = {}
  while list[0] ~= 0 do
    items[#items + 1] = ffi.string(list)
    list = list + #items[#items] + 1
  end
  return items
end

---@param folder string
---@return string[]
function Contents.filesIn(folder)
  return Contents.listOf(native.check(C.ms_folder_walk(folder, MANIFEST)))
end

--- Refuses a name that anything but a bundle has.
---@param folder string
---@return ms.BundleContents
function Contents.new(folder)
  local earlier, manifest = {}, disk.read(folder .. "/" .. MANIFEST) or ""
  if C.ms_file_exists(folder) and manifest:sub(1, #HEADING) ~= HEADING then
    error(("%s is there already, and is not a bundle; choose another name"):format(folder), 0)
  end
  for name in manifest:sub(#HEADING + 1):gmatch("%Z+") do
    earlier[name] = not ("/" .. name):find("/%.") or nil
  end
  return setmetatable({ folder = folder, copies = {}, texts = {}, borrowed = {}, earlier = earlier }, Contents)
end

--- Adds one of the system's files.
---@param name string
---@param source string
function Contents:borrow(name, source)
  self.copies[name], self.borrowed[source] = source, true
end

--- Adds all of a folder but its hidden files and any bundle in it.
---@param folder string
---@param prefix string
---@return table<string, string> texts of those that are text, by path
function Contents:addFolder(folder, prefix)
  local texts = {}
  for _, name in ipairs(Contents.filesIn(folder)) do
    local path = folder .. "/" .. name
    self.copies[prefix .. name] = path
    texts[path] = not (disk.read(path, 512) or ""):find("\0", 1, true) and disk.readText(path) or nil
  end
  return texts
end

---@param path string
---@param text string
local function writeText(path, text)
  native.check(C.ms_file_write(path, text, #text))
end

---@param names table<string, any>
function Contents:list(names)
  writeText(self.folder .. "/" .. MANIFEST, HEADING .. table.concat(spelling.keys(names), "\0"))
end

--- Removes a file, and the folders that this leaves empty.
---@param name string
function Contents:remove(name)
  while name ~= "" and os.remove(self.folder .. "/" .. name) do
    name = paths.folderOf(name):sub(1, -2)
  end
end

--- Files that have been put in an earlier bundle, such as saved games, stay.
function Contents:write()
  local names, all = {}, {}
  for _, added in ipairs({ self.copies, self.texts }) do
    for name in pairs(added) do
      if not self.earlier[name] and C.ms_file_size(self.folder .. "/" .. name) >= 0 then
        error(("%s/%s is in the way, and bundle did not put it there"):format(self.folder, name), 0)
      end
      names[name], all[name] = true, true
    end
  end
  for name in pairs(self.earlier) do
    all[name] = true
  end
  -- The list comes before the files, so that a run which fails half way can be repeated.
  self:list(all)
  for name in pairs(self.earlier) do
    if not names[name] then
      self:remove(name)
    end
  end
  for name, source in pairs(self.copies) do
    native.check(C.ms_file_copy(source, self.folder .. "/" .. name))
  end
  for name, text in pairs(self.texts) do
    writeText(self.folder .. "/" .. name, text)
  end
  self:list(names)
end

return Contents
