-- The REPL on a terminal, with the line editor.

local evaluator = require("moonshade.live.repl.evaluator")
local ffi = require("ffi")
local loop = require("moonshade.live.loop")
local native = require("moonshade.native")
local session = require("moonshade.live.session")

local C = native.C

local terminal = {}

local STDIN, STDERR = 0, 2

---@return string path empty if there is no place for it
local function historyPath()
  local state, home = os.getenv("XDG_STATE_HOME") or "", os.getenv("HOME") or ""
  local folder = state:find("^/") and state or home ~= "" and home .. "/.local/state"
  return folder and folder .. "/moonshade/history" or ""
end

---@param prompts table<boolean, string> by whether an entry is unfinished
---@param endsWithInput boolean
---@return ms.ReplInput
function terminal.open(prompts, endsWithInput)
  local editor = native.plugin("editor")
  native.check(editor.ms_editor_open(historyPath()))
  if C.ms_file_is_terminal(STDERR) then
    io.stderr:write("Lua typed here runs between frames. help() says more.\n")
  end
  ---@type any
  local event = ffi.new("ms_console_event")
  local isAsking, wasWarned, hasHungUp, typed = false, false, false, {}

  local function remember()
    local whole = table.concat(typed, "\n"):gsub("%s+$", "")
    if whole ~= "" then
      editor.ms_editor_remember(whole)
    end
    typed = {}
  end

  local function take(text)
    isAsking, wasWarned = false, false
    typed[#typed + 1] = text
    -- Before it runs, in case it never ends.
    if not evaluator.needsMore(table.concat(typed, "\n")) then
      remember()
    end
    if session.wanted.redraw then
      loop.frame()
    end
    evaluator.take(text, 1)
    if not evaluator.isUnfinished() then
      remember()
    end
  end

  local function cancel(text)
    local wasIdle = text == "" and not evaluator.isUnfinished()
    if wasIdle and wasWarned then
      session.quit(0)
    elseif wasIdle then
      io.stderr:write("(To exit, press Ctrl-C again or type :quit.)\n")
    end
    isAsking, wasWarned = false, wasIdle
    evaluator.abandon()
    remember()
  end

  local function finish()
    isAsking, hasHungUp = false, not C.ms_file_is_terminal(STDIN)
    if evaluator.isUnfinished() and not hasHungUp then
      evaluator.abandon(true)
      remember()
    elseif endsWithInput then
      session.quit(0)
    else
      io.stderr:write("(The scene runs on. To exit, type :quit.)\n")
    end
  end

  local function complete(text)
    local before = table.concat(typed, "\n") .. (typed[1] and "\n" or "")
    editor.ms_editor_complete(require("moonshade.live.repl.complete").answer(before .. text))
  end

  local handlers = {
    [C.MS_CONSOLE_LINE] = take,
    [C.MS_CONSOLE_CANCELLED] = cancel,
    [C.MS_CONSOLE_END] = finish,
    [C.MS_CONSOLE_TAB] = complete,
  }

  local input = {}

  function input.cancel()
    editor.ms_editor_cancel()
    return not hasHungUp
  end

  function input.poll()
    while editor.ms_editor_poll(event) do
      handlers[tonumber(event.kind)](event.size > 0 and ffi.string(event.text, event.size) or "")
    end
    if not (isAsking or hasHungUp or session.wanted.exitStatus) then
      isAsking = true
      editor.ms_editor_ask(prompts[evaluator.isUnfinished()])
    end
  end

  return input
end

return terminal
