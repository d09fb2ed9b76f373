-- moonshade FILE

local command = require("moonshade.cli.command")
local frameOptions = require("moonshade.cli.frame_options")

local show = { summary = "Shows a scene script in a window." }

---@param parser any
function show.declare(parser)
  command.declareFile(parser, "file", "A scene script or its folder, a model or a Shadertoy shader.")
  frameOptions.declare(parser)
end

---@param options table
---@return integer status
function show.run(options)
  if not command.canRead(options.file) then
    return command.FAILED_RUN
  elseif command.bundled then
    return require("moonshade.cli.bundled").show(options)
  end
  -- Before the script runs, since its first texture would start an offscreen context.
  command.openWindow(options, "running offscreen until Ctrl-C")
  return command.live({ require("moonshade.live.repl").part() }, options)
end

return show
