-- What the live loop is showing, and what is wrong with it. The window and the REPL steer it from here.

local app = require("moonshade.live.app")
local report = require("moonshade.live.report")

---@class ms.Problem
---@field message string
---@field file? string
---@field line? integer

--- State that outlives reloads. `begin` is followed by `commit` or `rollback`, perhaps some frames later.
---@class ms.Keeper
---@field begin? fun() the script is about to run
---@field commit? fun() its scene has replaced the old one
---@field rollback? fun() it failed, and the old scene goes on
---@field reset? fun() the user wants to start afresh; the script then runs again

local session = {
  ---@type string?
  file = nil,
  --- Nil until a script has loaded.
  ---@type ms.App?
  app = nil,
  --- The one that matters most.
  ---@type ms.Problem?
  problem = nil,
  --- Whether the picture is waiting for a program.
  isCompiling = false,
  ---@type ms.Keeper[]
  keepers = {},
  --- What has been asked of the loop. `overlay` has the last frame shown again, under a new overlay.
  ---@type { reload?: boolean, reset?: boolean, redraw?: boolean, overlay?: boolean, exitStatus?: integer }
  wanted = {},
}

--- Where a problem can come from, the most important first. Each has one at a time.
---@alias ms.ProblemKind "load"|"file"|"program"|"draw"|"window"|"update"|"callback"
local KINDS = { "load", "file", "program", "draw", "window", "update", "callback" }

---@type table<ms.ProblemKind, ms.Problem>
local problems = {}

---@type ms.App?
local shown

--- A problem goes to stderr once, however many frames meet it.
---@param kind ms.ProblemKind
---@param message? string nil once it is mended
function session.setProblem(kind, message)
  local old = problems[kind]
  if message == (old and old.message) then
    return
  elseif message then
    local file, line = message:match("^([^\n]-):(%d+): ")
    problems[kind] = { message = message, file = file, line = tonumber(line) }
    io.stderr:write(message, "\n")
  else
    problems[kind] = nil
  end
  session.problem = nil
  for _, each in ipairs(KINDS) do
    session.problem = session.problem or problems[each]
  end
  session.invalidate()
end

function session.clearProblems()
  for _, kind in ipairs(KINDS) do
    session.setProblem(kind, nil)
  end
end

--- Calls a function whose failure becomes a problem of this kind.
---@param kind ms.ProblemKind
---@param action function
---@return boolean ok
---@return any result
function session.attempt(kind, action, ...)
  local ok, result = report.protect(session.file or "moonshade", action, ...)
  if not ok then
    session.setProblem(kind, result)
  end
  return ok, result
end

--- Has the picture drawn again, though the clock is paused.
function session.invalidate()
  session.wanted.redraw = true
end

--- Runs the script again before the next frame.
function session.reload()
  session.wanted.reload = true
end

--- The same, and forgets all that outlives a reload.
function session.reset()
  session.wanted.reload, session.wanted.reset = true, true
end

---@param status? integer
function session.quit(status)
  session.wanted.exitStatus = status or 0
end

--- Draws this in place of what the script returned, whose `update` goes on. Nil goes back.
---@param definition? table with `output`, or `scene` and perhaps `camera`
function session.show(definition)
  shown = definition and app.of(definition)
  session.invalidate()
end

--- What is drawn.
---@return ms.App?
function session.getShown()
  return shown or session.app
end

---@return any?
function session.getScene()
  local drawn = session.getShown()
  return drawn and drawn.definition.scene
end

---@return any?
function session.getCamera()
  local drawn = session.getShown()
  return drawn and drawn:getCamera()
end

return session
