-- Each folder may use only those that come before it in its list, and no files use each other in a circle.

local dependencies = require("support.dependencies")
local shell = require("support.shell")

-- core/ takes a lock, so threads come before the rest of os/.
local C_LAYERS = "os/thread.h os/thread.c core os platform gpu asset "
  .. "export shader program material scene light animation render compute shadow text overlay launcher"

-- native.lua raises through base/errors.lua, which therefore comes before the rest of base/, with what it uses.
local LUA_LAYERS = "base/strings.lua base/tail_calls.lua base/errors.lua native.lua "
  .. "base resources graph nodes effect compute materials scene render post loaders "
  .. "live export cli"
  .. " nodes.lua init.lua"

local function ranksOf(layers)
  local ranks, rank = {}, 0
  for name in layers:gmatch("%S+") do
    rank = rank + 1
    ranks[name] = rank
  end
  return ranks
end

--- The text of each matching file, by its path inside the folder.
local function sourcesIn(folder, pattern)
  local sources = {}
  for path in
    shell.output({ "find", shell.root .. "/" .. folder, "-name", pattern, "-printf", "%P\n" }):gmatch("[^\n]+")
  do
    sources[path] = shell.read(("%s/%s/%s"):format(shell.root, folder, path))
  end
  assert(next(sources), "no sources in " .. folder)
  return sources
end

local function upwardUses(sources, layers, usesOf)
  local ranks, faults = ranksOf(layers), {}
  local function rankOf(path)
    return ranks[path] or ranks[path:match("^[^/]*")]
  end
  for path, text in pairs(sources) do
    faults[#faults + 1] = not rankOf(path) and path .. " is in no layer" or nil
    for _, used in ipairs(usesOf(text)) do
      if rankOf(path) and (rankOf(used) or math.huge) > rankOf(path) then
        faults[#faults + 1] = path .. " uses " .. used
      end
    end
  end
  table.sort(faults)
  return faults
end

local function includesOf(text)
  local used = {}
  for path in text:gmatch('#include "(.-)"') do
    used[#used + 1] = path
  end
  return used
end

local function requiresOf(text)
  local used = {}
  for name in ("\n" .. text):gsub("\n%s*%-%-[^\n]*", ""):gmatch("require%s*%(?%s*[\"']moonshade%.?([%w_.]*)") do
    local path = name == "" and "init" or name:gsub("%.", "/")
    local isFile = shell.read(("%s/lua/moonshade/%s.lua"):format(shell.root, path))
    used[#used + 1] = isFile and path .. ".lua" or path
  end
  return used
end

--- The files outside `allowed` that match one of the patterns.
local function strays(sources, allowed, patterns)
  local found = {}
  for path, text in pairs(sources) do
    local code = text:gsub("//[^\n]*", "")
    for _, pattern in ipairs(patterns) do
      found[#found + 1] = not path:find(allowed) and code:find(pattern) and path .. ": " .. code:match(pattern) or nil
    end
  end
  return found
end

-- They are past C11, but work on memory alone. A compiler may call the last two by itself.
local STRING_FUNCTIONS = "strdup strnlen strcasecmp strcasestr open_memstream reallocarray stpcpy bcmp"

--- What the objects outside os/ take from the C library that ISO C lacks. Standard headers declare some of it.
local function systemCalls(symbols)
  local found, isSystems = {}, dependencies.systemFunctions()
  for name in STRING_FUNCTIONS:gmatch("%S+") do
    isSystems[name] = nil
  end
  for path, own in pairs(symbols) do
    for _, name in ipairs(own.used) do
      found[#found + 1] = isSystems[name] and not path:find("^os/") and path .. " calls " .. name or nil
    end
  end
  table.sort(found)
  return found
end

--- A source file and the header of its name count as one.
local function circlesInC(sources, symbols)
  local uses, definers = {}, {}
  local function note(user, used)
    user = user:match("^[^.]*")
    uses[user] = uses[user] or {}
    uses[user][used:match("^[^.]*")] = true
  end
  for path, text in pairs(sources) do
    for _, header in ipairs(includesOf(text)) do
      note(path, header)
    end
  end
  for path, own in pairs(symbols) do
    for _, name in ipairs(own.defined) do
      definers[name] = path
    end
  end
  for path, own in pairs(symbols) do
    for _, name in ipairs(own.used) do
      note(path, definers[name] or path)
    end
  end
  return dependencies.circles(uses)
end

local function circlesInLua(sources)
  local uses = {}
  for path, text in pairs(sources) do
    uses[path] = {}
    for _, used in ipairs(requiresOf(text)) do
      uses[path][used:find("%.lua$") and used or used .. "/init.lua"] = true
    end
  end
  return dependencies.circles(uses)
end

--- The symbols of some C files, which are given as text.
local function compiled(sources)
  local folder = shell.folder()
  finally(function()
    folder:remove()
  end)
  folder:writeAll(sources)
  for path in pairs(sources) do
    local source = folder.path .. "/" .. path
    shell.output({ "cc", "-c", "-MMD", source, "-o", source .. ".o" })
  end
  return dependencies.symbolsIn(folder.path, function(list)
    return list:match("/work/(%S+%.c)%s")
  end)
end

describe("the layers", function()
  local runtime = sourcesIn("runtime", "*.[ch]")
  for path, text in pairs(sourcesIn("runtime", "*.cpp")) do
    runtime[path] = text
  end
  local lua = sourcesIn("lua/moonshade", "*.lua")
  -- It gathers every layer's interface.
  runtime["moonshade.h"] = nil
  local symbols = dependencies.symbolsIn(shell.launcher:match("^.*/") .. "objects", function(list)
    local source = list:match("/runtime/(%S+%.cp?p?)%s")
    return runtime[source] and source -- an object outlasts its source
  end)

  it("of the runtime depend only downwards", function()
    assert.same({}, upwardUses(runtime, C_LAYERS, includesOf))
  end)

  it("of the Lua modules depend only downwards", function()
    assert.same({}, upwardUses(lua, LUA_LAYERS, requiresOf))
  end)

  it("are checked by rules that notice a breach", function()
    local sources = { ["base/a.lua"] = 'local b = require("moonshade.cli.command")', ["misc/c.lua"] = "" }
    assert.same(
      { "base/a.lua uses cli/command.lua", "misc/c.lua is in no layer" },
      upwardUses(sources, LUA_LAYERS, requiresOf)
    )
    assert.same(
      { "core/a.c uses gpu/api.h" },
      upwardUses({ ["core/a.c"] = '#include "gpu/api.h"' }, C_LAYERS, includesOf)
    )
  end)

  it("have no circle of C files, by includes or by symbols", function()
    assert.same({}, circlesInC(runtime, symbols))
  end)

  it("are checked by a rule that notices a circle in C", function()
    local sources = {
      ["a.c"] = "int b(void);\nint a(void) { return b(); }",
      ["b.c"] = "extern int c;\nint b(void) { return c; }",
      ["c.c"] = "int c = 1;",
    }
    local objects = compiled(sources)
    assert.same({}, circlesInC(sources, objects))
    sources["c.h"] = '#include "a.h"'
    assert.same({ "a -> b -> c -> a" }, circlesInC(sources, objects))
  end)

  it("have no circle of Lua modules, even by a require inside a function", function()
    assert.same({}, circlesInLua(lua))
  end)

  it("are checked by a rule that notices a circle in Lua", function()
    local sources = {
      ["loaders/obj/init.lua"] = 'local relief = require("moonshade.loaders.obj.relief")',
      ["loaders/obj/relief.lua"] = 'return function() return require("moonshade.loaders.obj") end',
    }
    assert.same({ "loaders/obj/init.lua -> loaders/obj/relief.lua -> loaders/obj/init.lua" }, circlesInLua(sources))
  end)

  it("leave OpenGL to gpu/gl/", function()
    assert.same(
      {},
      strays(
        runtime,
        "^gpu/gl/",
        { '#include [<"]glad/', "#include <GL/gl[^u]", "%f[%w_]gl%u%w*%(", '#include "gpu/gl/' }
      )
    )
  end)

  it("leave POSIX to os/", function()
    assert.is_truthy(symbols["launcher/main.c"] and symbols["gpu/gl/worker.c"])
    assert.same({}, systemCalls(symbols))
  end)

  it("are checked by a rule that notices a POSIX call, whichever header declares it", function()
    local call = '#include <stdlib.h>\n#include <unistd.h>\nvoid f(void) { setenv("A", getenv("B"), getpid()); }'
    assert.same(
      { "gpu/a.c calls getpid", "gpu/a.c calls setenv" },
      systemCalls(compiled({ ["gpu/a.c"] = call, ["os/a.c"] = call }))
    )
  end)

  it("leave SDL to platform/, and the Lua state to the launcher", function()
    assert.same({}, strays(runtime, "^platform/", { "#include <SDL" }))
    assert.same({}, strays(runtime, "^launcher/", { "lua_State" }))
  end)

  it("give C no way to call Lua", function()
    assert.same({}, strays(lua, "^$", { 'ffi%.cast%("[^"]*%(%s*%*' }))
    local declarations = require("ffi").string(require("moonshade.native").C.ms_cdef())
    assert.matches("ms_hash%(", declarations)
    assert.is_nil(declarations:match("[^;]*%(%s*%*[%w_]*%)%s*%([^;]*") or declarations:match("typedef[^;{]*%([^;]*"))
  end)

  it("leave the loading of the library to native.lua", function()
    assert.same({}, strays(lua, "^native%.lua$", { "ffi%.load" }))
  end)
end)
