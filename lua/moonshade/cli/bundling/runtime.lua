-- What a bundle takes of moonshade itself: the launcher, the plug-ins, the Lua modules, and all of their libraries.

local Contents = require("moonshade.cli.bundling.contents")
local disk = require("moonshade.base.disk")
local native = require("moonshade.native")
local originals = require("moonshade.base.originals")
local paths = require("moonshade.base.paths")
local C = native.C

local runtime = {}

local INTO = "bundled/runtime/"

-- The Lua libraries that moonshade loads, where they are installed.
local MODULES = { "argparse", "cjson", "lyaml" }

-- Patterns for the names of libraries. These belong to the C library, the display and the driver.
local SYSTEMS = "ld%-.* c m dl rt pthread resolv mvec EGL GL GLX GLdispatch X11 xcb drm"

-- The driver and the desktop may load these as well, so a bundle uses its copy only where the system has none.
local SPARES = "stdc%+%+ gcc_s asan ubsan z zstd lz4 lzma expat ffi edit tinfo bsd md X.* xcb%-.* xkb.* wayland.* "
  .. "OpenGL gbm decor.* asound pulse.* dbus.* systemd cap gcrypt gpg.* glib.* pcre.*"

---@param library string
---@param patterns string
---@return boolean
local function isAmong(library, patterns)
  local name = paths.nameOf(library):gsub("^lib", ""):gsub("%.so.*", "")
  for pattern in patterns:gmatch("%S+") do
    if name:find("^" .. pattern .. "$") then
      return true
    end
  end
  return false
end

--- The folder of the launcher and the plug-ins, with its closing slash.
---@return string
function runtime.folder()
  return paths.folderOf(assert(originals.placeOf("/proc/self/exe")))
end

--- Adds an installed module and those that it requires. One in C is loaded, and so are its libraries.
---@param contents ms.BundleContents
---@param name string
---@param loaded table<string, any> by path, the modules that have been added
local function addModule(contents, name, loaded)
  local stem = INTO .. "lua/" .. name:gsub("%.", "/")
  local function installed(search)
    return package.searchpath(name, (search:gsub("%f[^;%z]%./[^;]*", "")))
  end
  local source = installed(package.path)
  local path = source or installed(package.cpath)
  if not path or loaded[path] or name:match("^[^.]*") == "moonshade" then
    return
  end
  loaded[path] = source or native.library(path)
  contents:borrow(stem .. (source and ".lua" or ".so"), path)
  for required in (source and disk.read(source) or ""):gmatch("require[%s(,]*[\"']([%w_.-]+)") do
    addModule(contents, required, loaded)
  end
end

--- Call it before the driver starts, whose libraries would be taken too.
---@param contents ms.BundleContents
---@param name string the program's
---@param texts table<string, string> the scene's, which may require installed modules
function runtime.add(contents, name, texts)
  local folder, modules = runtime.folder(), {}
  contents.copies[name], contents.copies[INTO .. "moonshade"] = folder .. "moonshade-bundled", folder .. "moonshade"
  contents:addFolder(folder .. "lua", INTO .. "lua/")
  for _, file in disk.entriesOf(folder) do
    local plugin = tostring(file):match("^libmoonshade%-(.*)%.so$")
    if plugin then
      native.check(C.ms_plugin_load(plugin))
    end
  end
  for _, module in ipairs(MODULES) do
    addModule(contents, module, modules)
  end
  for path, text in pairs(texts) do
    for required in (paths.extensionOf(path) == "lua" and text or ""):gmatch("require[%s(,]*[\"']([%w_.-]+)") do
      addModule(contents, required, modules)
    end
  end
  for _, library in ipairs(Contents.listOf(C.ms_library_list())) do
    local file = paths.nameOf(library)
    if file:find("^libmoonshade") then
      contents.copies[INTO .. file] = library
    elseif not modules[library] and not isAmong(library, SYSTEMS) then
      contents:borrow(INTO .. (isAmong(library, SPARES) and "spare/" .. file .. "/" or "") .. file, library)
    end
  end
end

return runtime
