-- moonshade new DIR

local command = require("moonshade.cli.command")
local disk = require("moonshade.base.disk")

local new = { summary = "Makes a folder with a starter scene and editor settings.", runsNoScript = true }

local SETTINGS = [[
{
  "runtime.version": "LuaJIT",
  "type.weakUnionCheck": true,
  "workspace.library": [".moonshade"],
  "workspace.checkThirdParty": false
}
]]

---@return string
local function starterScene()
  local path = assert(package.searchpath("moonshade-starter.scene", package.path))
  return (assert(disk.readText(path)))
end

---@return string
local function settings()
  return SETTINGS
end

---@param parser any
function new.declare(parser)
  parser:argument("folder", "It is made if need be. Your own files in it are kept."):argname("DIR")
end

---@param path string
---@return string
local function asTyped(path)
  return path:find("^[%w_./][%w_./+-]*$") and path or "'" .. path:gsub("'", [['\'']]) .. "'"
end

--- Definitions that an earlier run wrote may be of an older moonshade.
---@param path string
---@return boolean
local function isRenewable(path)
  local text = disk.readText(path)
  return text ~= nil and require("moonshade.cli.api.stubs").isGenerated(text)
end

---@param folder string
local function fill(folder)
  local native = require("moonshade.native")
  for _, file in ipairs({
    { name = "scene.lua", make = starterScene },
    { name = ".luarc.json", make = settings },
    { name = ".moonshade/ms.lua", make = require("moonshade.cli.api.definitions").text },
    { name = ".moonshade/nodes.lua", make = require("moonshade.cli.api.node_definitions").text },
  }) do
    local path = folder .. file.name
    local isKept = native.C.ms_file_exists(path) and not isRenewable(path)
    if not isKept then
      local text = file.make()
      native.check(native.C.ms_file_write(path, text, #text))
    end
    print((isKept and "kept   %s, which was there already" or "wrote  %s"):format(path))
  end
  print("\nNext: moonshade " .. asTyped(folder .. "scene.lua"))
end

---@param options table
---@return integer status
function new.run(options)
  if options.folder == "" then
    command.refuseCall("moonshade new", "DIR cannot be empty (this folder is .)")
  end
  return command.attempt("moonshade", function()
    fill(options.folder:gsub("/*$", "/", 1))
  end)
end

return new
