-- The boundary around a script's code: whatever it raises becomes `file:line: message`, with no runtime frames.

local errors = require("moonshade.base.errors")
local interrupt = require("moonshade.live.interrupt")
local tailCalls = require("moonshade.base.tail_calls")

local report = {}

local MAX_DEPTH = 200
local MAX_CALLERS = 8

-- Lua takes these for letters, so that its own message would be a puzzle.
local LOOKALIKES = {
  { "\194\160", "a non-breaking space" },
  { "\226\128[\152\153\156\157]", "a curly quote" },
}

-- LuaJIT cuts long file names down in its messages. Each script's full name, by the cut one.
local fullNames = {}

---@param file string
function report.noteScript(file)
  fullNames[debug.getinfo(assert(load("", "@" .. file)), "S").short_src] = file
end

---@param code string
---@return string? description of a character in it that only looks like a space or a quote
function report.lookalikeIn(code)
  for _, lookalike in ipairs(LOOKALIKES) do
    if code:find(lookalike[1]) then
      return lookalike[2]
    end
  end
end

--- Does little, because after a stack overflow there is little room to do it in.
---@param raised any
---@return { raised: any, frames: debuginfo[], traceback?: string }
local function capture(raised)
  local frames = {}
  for level = 2, MAX_DEPTH do
    frames[level - 1] = debug.getinfo(level, "Sl")
  end
  return { raised = raised, frames = frames, traceback = os.getenv("MOONSHADE_TRACEBACK") and debug.traceback("", 2) }
end

--- The scripts' lines on the stack, innermost first and each once.
---@param frames debuginfo[]
---@return string[]
local function scriptPlaces(frames)
  local places, seen = {}, {}
  for _, frame in ipairs(frames) do
    local place = ("%s:%d"):format(frame.source:match("^@(.*)") or frame.short_src, frame.currentline)
    if frame.currentline > 0 and errors.isScriptSource(frame.source) and not seen[place] then
      places[#places + 1], seen[place] = place, true
    end
  end
  return places
end

---@param raised any
---@return string
local function textOf(raised)
  local ok, text = pcall(type(raised) == "string" and tostring or errors.describe, raised)
  if not ok or type(text) ~= "string" then
    return "an error was raised with a " .. type(raised)
  elseif type(raised) ~= "string" and getmetatable(raised) == nil then
    return "an error was raised with " .. text
  end
  text = text:gsub("(%.%.%.[^\n]-)(:%d+:)", function(name, line)
    return (fullNames[name] or name) .. line
  end)
  text = text:gsub("global '[^']*' %(a nil value%)$", function(ending)
    local lookalike = report.lookalikeIn(ending)
    return lookalike and ("%s: the name has %s in it"):format(ending, lookalike)
  end)
  -- `require` lists every place that it tried, the runtime's folders among them.
  return (text:gsub("\n\tno field package%.preload%b[]", ""):gsub("\n\tno file '[^\n]*'", ""))
end

--- Splits off the position that a message starts with. One inside the runtime is dropped.
---@param text string
---@return string? place
---@return string rest
local function splitPlace(text)
  local file, line, rest = text:match("^([^\n]-):(%d+): (.*)")
  if not file then
    return nil, text
  elseif file:find("^%.%.%..*/moonshade/") or not errors.isScriptSource("@" .. file) then
    return splitPlace(rest)
  end
  return file .. ":" .. line, rest
end

---@param file string
---@param failure any what `capture` made, unless it failed too
---@return string
local function describe(file, failure)
  failure = type(failure) == "table" and failure or { raised = failure, frames = {} }
  local places = scriptPlaces(failure.frames)
  local place, text = splitPlace(errors.explain(textOf(failure.raised)))
  place = place or places[1]
  if not place and text:sub(1, #file + 2) == file .. ": " then
    text = text:sub(#file + 3)
  end
  local lines = { ("%s: %s"):format(place or file, text) }
  for _, caller in ipairs(places) do
    if caller ~= place and #lines <= MAX_CALLERS then
      lines[#lines + 1] = "  called from " .. caller
    end
  end
  return table.concat(lines, "\n")
    .. (failure.traceback and "\n" .. tostring(failure.raised) .. failure.traceback or "")
end

--- Like pcall, with a message that is ready to print.
---@param file string blamed for an error that has no position
---@param callback function
---@return boolean ok
---@return any result the callback's first, or the message
function report.protect(file, callback, ...)
  local ok, result = xpcall(callback, capture, ...)
  if ok then
    return true, result
  end
  interrupt.settle()
  tailCalls.forgetFrames()
  return false, describe(file, result)
end

return report
