-- The licences of what a bundle has taken from the system, as Debian's packages state them.

local disk = require("moonshade.base.disk")
local originals = require("moonshade.base.originals")
local paths = require("moonshade.base.paths")
local runtime = require("moonshade.cli.bundling.runtime")
local spelling = require("moonshade.base.spelling")

local licences = {}

local PACKAGE_LISTS, COMMON = "/var/lib/dpkg/info/", "/usr/share/common-licenses/"

--- dpkg may know a file by its name from before /lib became a link.
---@param path string
---@return string
local function withoutUsr(path)
  return (path:gsub("^/usr/", "/"))
end

--- Takes the files that have an owner out of `wanted`.
---@param wanted table<string, string>
---@return table<string, true> packages
local function findOwners(wanted)
  local packages = {}
  for _, list in disk.entriesOf(PACKAGE_LISTS) do
    local package = (tostring(list):match("^(.*)%.list$") or ""):match("^[^:]+")
    for path in (package and disk.read(PACKAGE_LISTS .. list) or ""):gmatch("[^\n]+") do
      local name = withoutUsr(path)
      if wanted[name] then
        packages[package], wanted[name] = true, nil
      end
    end
  end
  return packages
end

--- Adds a statement, and the full texts that it points to.
---@param contents ms.BundleContents
---@param package string
---@param path string
---@return boolean isThere
local function addStatement(contents, package, path)
  local text = disk.read(path)
  contents.texts["licences/" .. package .. ".txt"] = text
  for name in (text or ""):gmatch("common%-licenses/([%w.+-]*%w)") do
    contents.texts["licences/common-licenses/" .. name] = disk.read(COMMON .. name)
  end
  return text ~= nil
end

--- What it cannot find is named on stderr.
---@param contents ms.BundleContents
function licences.add(contents)
  local wanted = {}
  for path in pairs(contents.borrowed) do
    wanted[withoutUsr(originals.placeOf(path) or path)] = path
  end
  for package in pairs(findOwners(wanted)) do
    local path = ("/usr/share/doc/%s/copyright"):format(package)
    wanted[package] = not addStatement(contents, package, path) and package or nil
  end
  -- The build keeps those of the libraries that it compiles in.
  local kept = runtime.folder() .. "licences/"
  for _, package in disk.entriesOf(kept) do
    addStatement(contents, tostring(package), kept .. package)
  end
  local unknown = {}
  for _, name in ipairs(spelling.keys(wanted)) do
    unknown[#unknown + 1] = paths.nameOf(wanted[name])
  end
  if unknown[1] then
    local problem = "moonshade: no licence was found for %s; put theirs in %s/licences before you pass it on\n"
    io.stderr:write(problem:format(table.concat(unknown, ", "), contents.folder))
  end
end

return licences
