-- moonshade repl [FILE]

local command = require("moonshade.cli.command")
local frameOptions = require("moonshade.cli.frame_options")

local repl = { summary = "Runs Lua as it is typed or piped in, beside a scene or alone." }

---@param parser any
function repl.declare(parser)
  command.declareFile(parser, "file", "A scene to work on, which reloads when it is saved.", "?")
  frameOptions.declare(parser)
end

---@param options table
local function openWindow(options)
  command.openWindow(options, "running offscreen")
end

--- A part of the loop that opens the window when there is first something to show.
---@param options table
---@return ms.LoopPart
local function windowOpener(options)
  local session, opener = require("moonshade.live.session"), {}
  function opener.betweenFrames()
    if session.getShown() then
      opener.betweenFrames = nil
      openWindow(options)
    end
  end
  return opener
end

---@param options table
---@return integer status
function repl.run(options)
  if options.file and not command.canRead(options.file) then
    return command.FAILED_RUN
  end
  local C = require("moonshade.native").C
  local parts = { require("moonshade.live.repl").part(true) }
  if C.ms_display_available() and options.file then
    openWindow(options)
  elseif C.ms_display_available() then
    C.ms_window_reserve()
    parts[2] = windowOpener(options)
  end
  return command.live(parts, options)
end

return repl
