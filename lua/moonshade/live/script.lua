-- Loads a user's Lua file, and the modules beside it.

local args = require("moonshade.live.args")
local disk = require("moonshade.base.disk")
local errors = require("moonshade.base.errors")
local interrupt = require("moonshade.live.interrupt")
local loading = require("moonshade.live.loading")
local locals = require("moonshade.live.locals")
local paths = require("moonshade.base.paths")
local report = require("moonshade.live.report")
local strings = require("moonshade.base.strings")
local tailCalls = require("moonshade.base.tail_calls")
local texts = require("moonshade.live.texts")
local watched = require("moonshade.base.watched")

local script = {}

---@class ms.Script
---@field file string
---@field text string
---@field chunk function

-- Where `require` looks first.
local folder

--- The names that it has ever found there. They are loaded anew for each run of a script.
---@type table<string, true>
script.ownModules = {}

---@param file string
---@param problem string
local function refuse(file, problem)
  error(("%s: %s"):format(file, problem), 0)
end

---@param file string
---@param text string
local function checkIsSource(file, text)
  if text:find("^\27") then
    refuse(file, "this is compiled Lua, and only source text is run")
  elseif strings.isUTF16(text) then
    refuse(file, "this file is saved as UTF-16; save it as UTF-8")
  elseif text:sub(1, 64):find("\0", 1, true) then
    refuse(file, "this is not a Lua script")
  end
end

---@param text string
---@return fun(): string?
local function linesOf(text)
  return (strings.plain(text) .. "\n"):gmatch("(.-)\n")
end

---@param text string
---@param problem string a syntax error
---@return string
local function lookalikeHint(text, problem)
  local wanted, number = tonumber(problem:match(":(%d+):")), 0
  for line in linesOf(text) do
    number = number + 1
    local lookalike = wanted and (number == wanted or number == wanted - 1) and report.lookalikeIn(line)
    if lookalike then
      return (" (line %d has %s)"):format(number, lookalike)
    end
  end
  return ""
end

--- Reads and compiles a file without running it. LuaJIT itself skips a byte-order mark and a `#!` line.
---@param file string
---@return ms.Script
function script.compile(file)
  report.noteScript(file)
  local text, cause = disk.read(file)
  if not text then
    refuse(file, tostring(cause))
  end
  ---@cast text string
  checkIsSource(file, text)
  local chunk, problem = tailCalls.load(text, "@" .. file, "t")
  if not chunk then
    error(problem .. lookalikeHint(text, tostring(problem)), 0)
  end
  texts.all()[file] = text
  return { file = file, text = text, chunk = chunk }
end

---@param name string
---@return function|string|nil
local function searchBesideScript(name)
  -- The runtime loads its modules late, and a script's own moonshade.lua must not stand in for them.
  if name:match("^[^.]*") == "moonshade" then
    return nil
  end
  local base = folder .. name:gsub("%.", "/")
  for _, file in ipairs({ base .. ".lua", base .. "/init.lua" }) do
    watched.note(file)
    if paths.exists(file) then
      script.ownModules[name] = true
      return script.compile(file).chunk
    end
  end
  -- One that is found elsewhere, as through the working directory, is the script's own unless it is installed.
  local elsewhere = package.searchpath(name, package.path)
  if elsewhere and not elsewhere:find("^/usr/") then
    script.ownModules[name] = true
    local chunk, problem = loading.loadfile(elsewhere)
    return chunk or error(problem, 0)
  end
  return (" there is no %s.lua or %s/init.lua, and no such module is installed"):format(base, base)
end

--- Makes `require`, `load` and their kin those that scripts get.
function script.prepare()
  if not folder then
    folder = ""
    table.insert(package.loaders, 2, searchBesideScript)
    loading.install()
  end
end

--- Has `require` look first in another folder.
---@param other string
---@return string before
function script.lookIn(other)
  script.prepare()
  local before = folder
  folder = other
  return before
end

-- A Lua function takes fewer than 8,000 arguments, and a shell's pattern may well give more words.
local MOST_ARGUMENTS = 7000

--- Runs a script with its own modules: those that an earlier script required are forgotten.
---@param source ms.Script
---@return any ... what the script returned
function script.run(source)
  if #args > MOST_ARGUMENTS and source.text:find("...", 1, true) then
    errors.warn("`...` has only the first %d of the %d words after --, and ms.args has all", MOST_ARGUMENTS, #args)
  end
  script.prepare()
  for name in pairs(script.ownModules) do
    package.loaded[name] = nil
  end
  folder = paths.folderOf(source.file)
  local exposing = locals.areWanted and locals.exposing(source.text)
  return interrupt.run(
    exposing and tailCalls.load(exposing, "@" .. source.file, "t") or source.chunk,
    unpack(args, 1, math.min(#args, MOST_ARGUMENTS))
  )
end

--- Where a mistake in the returned value is: the last unindented `return`, or else the last line of code.
---@param source ms.Script
---@return ms.Origin
function script.returnOrigin(source)
  local number, lastReturn, lastCode = 0, nil, 1
  for line in linesOf(source.text) do
    number = number + 1
    lastReturn = line:find("^return%f[^%w_]") and number or lastReturn
    lastCode = line:find("%S") and number or lastCode
  end
  return { file = source.file, line = lastReturn or lastCode }
end

return script
