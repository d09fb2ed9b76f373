-- Running from a bundle, whose program names its folder to the launcher.

local command = require("moonshade.cli.command")

local bundled = {}

--- Lua's libraries come from the bundle alone, so that what works for its author works for anyone.
---@param folder string
---@param name string the program's
function bundled.enter(folder, name)
  local modules = folder .. "/bundled/runtime/lua"
  package.path, package.cpath = modules .. "/?.lua;" .. modules .. "/?/init.lua", modules .. "/?.so"
  command.bundled = { name = name, file = require("moonshade.live.sources").locate(folder .. "/bundled/scene") }
end

--- Opens the window once the script has said what it should be like, and ends the run if the script cannot start.
---@param options table
---@return ms.LoopPart
local function opener(options)
  local session, part = require("moonshade.live.session"), {}
  local windowSettings = require("moonshade.live.window_settings")
  function part.betweenFrames()
    if session.app then
      part.betweenFrames = nil
      local width, height = windowSettings.sizeOf(windowSettings.of(session.app.definition))
      options.size = width and not options.namesSize and { width = width, height = height } or options.size
      command.openWindow(options, "running offscreen until Ctrl-C")
    elseif session.problem then
      session.quit(command.FAILED_RUN)
    end
  end
  return part
end

--- Runs the scene with none of its author's tools.
---@param options table
---@return integer status
function bundled.show(options)
  local C = require("moonshade.native").C
  require("moonshade.live.window.view").isBare = true
  if C.ms_display_available() then
    C.ms_window_reserve()
  end
  return command.live({ opener(options) }, options)
end

return bundled
