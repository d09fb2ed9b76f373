-- moonshade check FILE...

local command = require("moonshade.cli.command")

local check = { summary = "Builds every program that the files use, and reports errors.", drawsOffscreen = true }

---@param parser any
function check.declare(parser)
  command.declareFile(parser, "files", "Scene scripts, models or Shadertoy shaders.", "+")
end

--- A bad file does not stop the rest from being checked, and none sees what another did.
---@param options table
---@return integer status
function check.run(options)
  local programs = require("moonshade.live.programs")
  local surroundings = require("moonshade.live.surroundings")
  require("moonshade.live.script").prepare()
  local status, pristine = command.SUCCESS, surroundings.capture()
  for _, file in ipairs(options.files) do
    surroundings.install(pristine)
    require("moonshade.live.persist").reset()
    status = math.max(status, command.withScript(file, programs.of))
  end
  return status
end

return check
