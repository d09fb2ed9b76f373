-- moonshade exec SCRIPT

local command = require("moonshade.cli.command")
local script = require("moonshade.live.script")

local exec = { summary = "Runs a Lua script with an offscreen renderer and no frame loop.", drawsOffscreen = true }

---@param parser any
function exec.declare(parser)
  parser:argument("script", "Any Lua script."):argname("SCRIPT")
end

--- Loading lua-argparse takes longer than many scripts do.
---@param words string[]
---@return table?
function exec.parsePlainCall(words)
  return #words == 1 and not words[1]:find("^%-") and { script = words[1] } or nil
end

---@param options table
---@return integer status
function exec.run(options)
  return command.attempt(options.script, function()
    script.run(script.compile(options.script))
  end)
end

return exec
