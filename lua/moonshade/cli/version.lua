-- moonshade --version

local command = require("moonshade.cli.command")

local version = {}

version.NUMBER = "0.1.0"

--- A missing driver is part of the answer, not a failure.
---@return integer status
function version.run()
  local native = require("moonshade.native")
  local info = native.C.ms_gpu_get_info()
  print("moonshade " .. version.NUMBER)
  print(jit.version)
  print(info ~= nil and "OpenGL: " .. require("ffi").string(info.driver) or native.message())
  return command.SUCCESS
end

return version
