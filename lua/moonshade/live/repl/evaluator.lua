-- Takes the REPL's lines, runs each entry as soon as it is whole, and prints what it gives.

local entry = require("moonshade.live.repl.entry")
local interrupt = require("moonshade.live.interrupt")
local report = require("moonshade.live.report")
local scope = require("moonshade.live.repl.scope")
local session = require("moonshade.live.session")
local C = require("moonshade.native").C

local evaluator = {}

local STDERR = 2

--- The lines of an entry that is not whole yet, and what it lacks.
---@type { text: string, firstLine: integer, problem: string }?
local unfinished

--- An entry that was nothing but a call of `show`. It runs again after a reload, to show the new script's version.
---@type function?
local showing

local preview

-- The prompt appears sooner if these load when they are first used.
local function part(name)
  return require("moonshade.live.repl." .. name)
end

local function say(words)
  io.stdout:write(words, "\n")
end

function scope.tools.show(...)
  preview = part("preview")
  preview.show(...)
  showing = nil
end

function scope.tools.help(...)
  say(select("#", ...) == 0 and part("commands").overview() or part("help").of(...))
end

function scope.tools.glsl(subject, stage)
  say(part("shaders").of(subject, stage))
end

local function printValues(...)
  local texts = {}
  for index = 1, select("#", ...) do
    texts[index] = part("inspect").full((select(index, ...)))
  end
  if texts[1] then
    scope.tools._ = ...
    say(table.concat(texts, table.concat(texts):find("\n") and "\n" or "\t"))
  end
end

local function runChunk(chunk)
  printValues(interrupt.run(chunk))
end

local function complain(problem)
  io.stdout:flush()
  io.stderr:write(problem, "\n")
  return false
end

local function attempt(action, argument)
  local ok, problem = report.protect(entry.FILE, action, argument)
  io.stdout:flush()
  session.invalidate()
  if not ok and problem:find("^[^\n]*: interrupted") and C.ms_file_is_terminal(STDERR) then
    io.stderr:write("\n") -- after the ^C that the terminal has echoed
  end
  return ok or complain(problem)
end

--- Whether the next line continues an entry.
---@return boolean
function evaluator.isUnfinished()
  return unfinished ~= nil
end

--- Whether these lines, on their own, are the start of an entry.
---@param lines string
---@return boolean
function evaluator.needsMore(lines)
  return select(3, entry.compile(lines, 1)) == true
end

---@param line string
---@param number integer in messages, if the line starts an entry
---@return boolean ok
local function takeLine(line, number)
  if not unfinished and line:find("^%s*:") and part("commands").is(line) then
    return attempt(part("commands").run, line)
  end
  local text, firstLine = line, number
  if unfinished then
    text, firstLine = unfinished.text .. "\n" .. line, unfinished.firstLine
  end
  local chunk, problem, needsMore = entry.compile(text, firstLine)
  unfinished = needsMore and { text = text, firstLine = firstLine, problem = problem } or nil
  if not chunk then
    return needsMore or complain(problem)
  end
  local ok = attempt(runChunk, chunk)
  showing = ok and text:find("^%s*show%s*%b()[%s;]*$") and chunk or showing
  return ok
end

--- A paste is one entry if it can be. If not, it may be a series of them, and stops at the first that fails.
---@param lines string
---@param number integer of the first, in messages
function evaluator.take(lines, number)
  if not lines:find("\n") or (not unfinished and entry.compile(lines, number)) then
    takeLine(lines, number)
    return
  end
  for line in (lines .. "\n"):gmatch("(.-)\n") do
    if not takeLine(line, number) then
      return
    end
    number = number + 1
  end
end

--- Drops an unfinished entry.
---@param complains? boolean whether to say what it lacked
function evaluator.abandon(complains)
  if unfinished and complains then
    complain(unfinished.problem)
  end
  unfinished = nil
end

--- Keeps what `show` shows up to date; for each frame.
---@param hasReloaded boolean
function evaluator.refresh(hasReloaded)
  local chunk = showing
  if hasReloaded and chunk then
    attempt(runChunk, chunk)
    showing = chunk
  end
  if preview then
    preview.follow()
  end
end

return evaluator
