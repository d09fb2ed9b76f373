-- The build, for premake5 and for Debian's premake4. Run it through scripts/build, which first generates the OpenGL
-- loader and the FFI declarations, and finds the libraries. Sources are found by glob: a new file or folder needs no
-- edit here.

local ROOT = os.getcwd()
local BUILD = path.getabsolute(os.getenv("MOONSHADE_BUILD_DIR") or "build")
local MAKEFILES = BUILD .. "/make"
local GENERATED = BUILD .. "/generated"
local EXTRA_FLAGS = os.getenv("MOONSHADE_CFLAGS") or ""
local STARTER = "runtime/os/starter" -- a program of its own, for bundles
local C_LIBRARIES = { "m", "pthread" }

-- From scripts/libraries.sh: by the name of what needs them, the flags to `compile` and to `link` with.
local libraries = {}
for name, step, flags in (os.getenv("MOONSHADE_LIBRARIES") or ""):gmatch("(%S+) (%S+) ([^\n]*)") do
  libraries[name] = libraries[name] or {}
  libraries[name][step] = flags
end

local function compileWith(name)
  buildoptions({ libraries[name].compile or "" })
end

-- Libraries have to follow the objects, where only `links` puts them.
local function linkWith(name)
  local others = (" " .. libraries[name].link):gsub(" %-l(%S+)", function(library)
    links({ library })
    return ""
  end)
  linkoptions({ others })
end

local archives = {}

local function newProject(name, projectKind, sources)
  project(name)
  kind(projectKind)
  files(sources)
  objdir(BUILD .. "/objects/" .. name)
end

local function cProject(name, projectKind, sources)
  newProject(name, projectKind, sources)
  language("C")
  buildoptions({ "-std=c11" })
end

local function sharedLibrary(name)
  targetname(name)
  targetdir(BUILD)
  linkoptions({
    "-Wl,-soname,lib" .. name .. ".so",
    '-Wl,--version-script,"' .. path.getrelative(MAKEFILES, ROOT .. "/runtime/exports.map") .. '"',
    "-Wl,-z,defs",
    -- Finalisers and driver threads may still call in while a Lua state closes.
    "-Wl,-z,nodelete",
  })
end

-- A folder with a plugin.conf is a library of its own, which is loaded on first use (see os/plugin.h).
-- It may mix C and C++, so it names no standard: premake4 would give one language's to both.
local function plugin(folder, name)
  newProject("plugin-" .. name, "SharedLib", { folder .. "/*.c", folder .. "/*.cpp" })
  language("C++")
  sharedLibrary("moonshade-" .. name)
  links({ "library" })
  compileWith(name)
  linkWith(name)
  links(C_LIBRARIES)
end

local function isInPlugin(source)
  return os.isfile(path.getdirectory(source) .. "/plugin.conf")
end

-- One archive a folder, because premake4 names an object after its file alone and two folders may share a file name.
local function archive(name, sources)
  cProject(name, "StaticLib", sources)
  targetdir(BUILD .. "/archives")
  archives[#archives + 1] = name
end

-- The archives are named twice: `links` orders the build, and the options say how to search them.
local function linkArchives(before, after)
  local options = { before }
  for _, name in ipairs(archives) do
    options[#options + 1] = "../archives/lib" .. name .. ".a"
  end
  linkoptions({ table.concat(options, " "), after })
  links(archives)
  linkWith("library")
  links(C_LIBRARIES)
end

local newWorkspace = workspace or solution
newWorkspace("moonshade")
configurations({ "release" })
location(MAKEFILES)
includedirs({ "runtime", GENERATED, GENERATED .. "/glad/include" })
defines({ "_GNU_SOURCE", "XXH_INLINE_ALL" })
buildoptions({ "-O2 -g -Wall -Wextra -fPIC -fno-semantic-interposition", EXTRA_FLAGS })
-- Symbols make profiles and crash reports readable.
if symbols then
  symbols("On")
else
  flags({ "Symbols" })
end
compileWith("library")
-- As needed, since each library that is loaded costs start-up time.
linkoptions({ "-Wl,--as-needed", EXTRA_FLAGS })

archive("glad", { GENERATED .. "/glad/src/gl.c" })
for _, folder in ipairs(os.matchdirs("runtime/*")) do
  local sources = {}
  for _, source in ipairs(os.matchfiles(folder .. "/**.c")) do
    sources[#sources + 1] = not isInPlugin(source) and path.getdirectory(source) ~= STARTER and source or nil
  end
  if folder ~= "runtime/launcher" and #sources > 0 then
    archive(path.getname(folder), sources)
  end
end

cProject("library", "SharedLib", { GENERATED .. "/cdef.c" })
sharedLibrary("moonshade")
linkArchives("-Wl,--whole-archive", "-Wl,--no-whole-archive")

for _, file in ipairs(os.matchfiles("runtime/**.conf")) do
  local folder = path.getdirectory(file)
  if libraries[path.getname(folder)] then
    plugin(folder, path.getname(folder))
  end
end

cProject("launcher", "ConsoleApp", { "runtime/launcher/*.c" })
targetname("moonshade")
targetdir(BUILD)
links({ "library" })
compileWith("launcher")
linkWith("launcher")
-- Only Lua calls the library, so the linker has to be told to keep it.
linkoptions({ "-Wl,--no-as-needed", "-Wl,-rpath,'$$ORIGIN'" })

cProject("bundled", "ConsoleApp", { STARTER .. "/*.c" })
targetname("moonshade-bundled")
targetdir(BUILD)

for _, source in ipairs(libraries.tests and os.matchfiles("tests/c/*_test.c") or {}) do
  cProject(path.getbasename(source), "ConsoleApp", { source })
  targetdir(BUILD .. "/tests")
  linkArchives("-Wl,--start-group", "-Wl,--end-group")
  compileWith("tests")
  linkWith("tests")
end
