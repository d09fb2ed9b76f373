-- What the command line's FILE can be: a script, or another kind of file that a module turns into a scene.

local paths = require("moonshade.base.paths")
local script = require("moonshade.live.script")
local spelling = require("moonshade.base.spelling")
local C = require("moonshade.native").C

local sources = {}

--- By extension, the module whose `definition(file, tweak)` returns what a scene script would.
---@type table<string, string>
sources.SHOWN_BY = {
  frag = "moonshade.loaders.shadertoy",
  glsl = "moonshade.loaders.shadertoy",
  glb = "moonshade.live.viewer",
  gltf = "moonshade.live.viewer",
  obj = "moonshade.live.viewer",
}

---@param file string
---@return string?
function sources.shownBy(file)
  return sources.SHOWN_BY[paths.extensionOf(file)]
end

---@return string
local function kindsOpened()
  local extensions = spelling.keys(sources.SHOWN_BY)
  return ("moonshade opens .lua, .%s and .%s files"):format(
    table.concat(extensions, ", .", 1, #extensions - 1),
    extensions[#extensions]
  )
end

--- The script that a folder stands for. Any other path is given back, as is a folder that has none.
---@param path string
---@return string
function sources.locate(path)
  for _, name in ipairs(path ~= "" and paths.isFolder(path) and { "main.lua", "scene.lua" } or {}) do
    local file = path:gsub("/*$", "/", 1) .. name
    if C.ms_file_exists(file) then
      return file
    end
  end
  return path
end

--- Why a file of this name is not opened, if it is not. One with no extension, such as a pipe, is taken for Lua.
---@param file string
---@return string?
function sources.refusal(file)
  local extension = paths.extensionOf(file)
  if file ~= "" and paths.isFolder(file) then
    return file .. ": this folder has no main.lua or scene.lua"
  elseif extension ~= "lua" and extension ~= "" and not sources.SHOWN_BY[extension] then
    return ("%s: .%s files are not supported (%s)"):format(file, file:sub(-#extension), kindsOpened())
  end
end

---@param file string
---@return ms.Script
local function compile(file)
  local ok, result = pcall(script.compile, file)
  if not ok then
    local isGuess = paths.extensionOf(file) == "" and C.ms_file_size(file) >= 0
    error(isGuess and ("%s (it was read as Lua; %s)"):format(result, kindsOpened()) or result, 0)
  end
  return result
end

---@param file string
---@return ms.Script
function sources.open(file)
  local module, refusal = sources.shownBy(file), sources.refusal(file)
  if refusal then
    error(refusal, 0)
  elseif not module then
    return compile(file)
  end
  return {
    file = file,
    text = "",
    chunk = function()
      return require(module).definition(file, require("moonshade.live.tweaks").declare)
    end,
  }
end

return sources
