-- moonshade glsl FILE

local command = require("moonshade.cli.command")

local glsl = { summary = "Prints the generated GLSL, labelled by material and pass.", drawsOffscreen = true }

---@param parser any
function glsl.declare(parser)
  command.declareFile(parser, "file", "A scene script or its folder, a model or a Shadertoy shader.")
end

---@param options table
---@return integer status
function glsl.run(options)
  local texts = {}
  local status = command.withScript(options.file, function(source)
    for _, program in ipairs(require("moonshade.live.programs").of(source)) do
      for _, stage in ipairs({ "vertex", "fragment", "compute" }) do
        local text = program[stage]
        texts[#texts + 1] = text and ("// ---- %s: %s shader ----\n%s\n"):format(program.label, stage, text)
      end
    end
  end)
  local isWritten, problem = io.stdout:write(table.concat(texts))
  if not isWritten then
    io.stderr:write(("moonshade: cannot write to stdout: %s\n"):format(problem))
  end
  return isWritten and status or command.FAILED_RUN
end

return glsl
