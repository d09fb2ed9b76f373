-- The error view: a problem's message, and the lines of source around its place.

local disk = require("moonshade.base.disk")
local native = require("moonshade.native")
local strings = require("moonshade.base.strings")
local C, UI = native.C, native.plugin("overlay")

local problemView = {}

local MESSAGE_LINES = 8
local LONGEST_LINE = 600
local LARGEST_FILE = 2 ^ 22

-- A file may change while its problem stays the same.
local REREAD_SECONDS = 0.25

---@type { problem?: ms.Problem, time: number, message: string[], source: table<integer, string> }
local cached = { time = 0, message = {}, source = {} }

--- Those from `first` to `last`, by their numbers, as they can be shown.
---@param text string
---@param first integer
---@param last integer
---@return table<integer, string>
local function linesOf(text, first, last)
  local lines, number = {}, 0
  for line in (strings.plain(text):gsub("\n?$", "\n", 1)):gmatch("(.-)\n") do
    number = number + 1
    if number > last then
      break
    elseif number >= first then
      lines[number] = line:sub(1, LONGEST_LINE):gsub("\t", "  "):gsub("%c", " ")
    end
  end
  return lines
end

---@param path string
---@return string
local function textOf(path)
  local bytes = disk.read(path, LARGEST_FILE) or ""
  return bytes:find("\0", 1, true) and "" or bytes
end

--- A low window gets fewer lines, so that the one at fault is still in it.
---@param problem ms.Problem
---@param height number the window's, in the overlay's units
function problemView.layOut(problem, height)
  local reach = math.max(math.min(math.floor((height - 100) / 80), 3), 0)
  if cached.problem ~= problem or C.ms_clock() > cached.time + REREAD_SECONDS then
    cached.problem, cached.time, cached.message = problem, C.ms_clock(), linesOf(problem.message, 1, MESSAGE_LINES)
    cached.source = problem.line and linesOf(textOf(problem.file), problem.line - 3, problem.line + 3) or {}
  end
  UI.ms_overlay_begin_box(C.MS_BOX_PROBLEM)
  UI.ms_overlay_text(cached.message[1], C.MS_TONE_ALARM)
  local line = problem.line
  local marked = line and cached.source[line]
  for number = marked and line - reach or 1, marked and line + reach or 0 do
    if cached.source[number] then
      UI.ms_overlay_source_line(number, cached.source[number], number == line)
    end
  end
  -- A shader's message quotes the line itself.
  local isQuoted = marked and (cached.message[2] or ""):find("^  " .. line .. " | ")
  for i = isQuoted and 3 or 2, #cached.message do
    UI.ms_overlay_text(cached.message[i], C.MS_TONE_DIM)
  end
  UI.ms_overlay_end_box()
end

return problemView
