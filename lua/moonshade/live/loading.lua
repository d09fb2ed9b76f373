-- Lua's own ways of reading a file or compiling a chunk, as scripts get them: what they read is watched and is safe
-- from outputs, and what they compile keeps its frames through tail calls.

local disk = require("moonshade.base.disk")
local errors = require("moonshade.base.errors")
local originals = require("moonshade.base.originals")
local report = require("moonshade.live.report")
local tailCalls = require("moonshade.base.tail_calls")
local texts = require("moonshade.live.texts")
local watched = require("moonshade.base.watched")

local loading = {}

local usualLoad, usualLoadfile = load, loadfile

---@param reader function
---@return string
local function readAll(reader)
  local pieces = {}
  repeat
    pieces[#pieces + 1] = reader() or ""
  until pieces[#pieces] == ""
  return table.concat(pieces)
end

local function loadChunk(source, name, ...)
  if type(source) == "string" then
    return tailCalls.load(source, name, ...)
  elseif type(source) ~= "function" then
    return usualLoad(source, name, ...)
  end
  local ok, text = pcall(readAll, source)
  if not ok then
    return nil, text
  end
  return tailCalls.load(text, name or "=(load)", ...)
end

---@param file? string
---@return function? chunk
---@return string? problem
function loading.loadfile(file, ...)
  if type(file) ~= "string" then
    return usualLoadfile(file, ...)
  end
  watched.note(file)
  report.noteScript(file)
  local text, cause = disk.read(file)
  if not text then
    return nil, ("cannot open %s: %s"):format(file, cause)
  end
  local chunk, problem = tailCalls.load(text, "@" .. file, ...)
  texts.all()[file] = chunk and not text:find("^\27") and text or nil
  return chunk, problem
end

local function dofile(file)
  local chunk, problem = loading.loadfile(file)
  return (chunk or error(problem, 0))()
end

--- One of `io`'s functions. What the runtime opens with it is noted where it is read, if it is.
---@param usual function
---@param takesMode? boolean
---@return function
local function noting(usual, takesMode)
  return function(...)
    local file, mode = ...
    local caller = debug.getinfo(2, "S")
    local reads = not (takesMode and mode) or tostring(mode):find("^r")
    if type(file) == "string" and reads and caller and errors.isScriptSource(caller.source) then
      originals.noteOpened(file)
    end
    return usual(...)
  end
end

--- Call it once.
function loading.install()
  for name, own in pairs({ load = loadChunk, loadstring = loadChunk, loadfile = loading.loadfile, dofile = dofile }) do
    rawset(_G, name, own)
  end
  for name, takesMode in pairs({ open = true, lines = false, input = false }) do
    rawset(io, name, noting(io[name], takesMode))
  end
end

return loading
