-- moonshade bundle DIR -o OUT

local command = require("moonshade.cli.command")
local paths = require("moonshade.base.paths")
local sources = require("moonshade.live.sources")

local bundle = { summary = "Makes a folder that runs a scene where moonshade is not installed.", runsNoScript = true }

---@param parser any
function bundle.declare(parser)
  parser:argument("folder", "A folder with main.lua or scene.lua."):argname("DIR")
  parser:option("-o --output", "The folder to make, whose name its program takes."):argname("OUT"):count(1)
end

--- Runs the script's first frame, which shows whether it works, and which files it reads.
---@param file string
---@param contents ms.BundleContents
---@param outside table<string, string> gets those that the bundle lacks, by place
local function try(file, contents, outside)
  local originals, held = require("moonshade.base.originals"), {}
  for _, source in pairs(contents.copies) do
    held[originals.placeOf(source) or source] = true
  end
  local home = paths.normalised(paths.folderOf(file) .. "x"):sub(1, -2)
  function originals.onRead(name, place)
    local isRelative = name:sub(1, #paths.folderOf(file)) == paths.folderOf(file)
    local isInside = paths.normalised(name):sub(1, #home) == home
    outside[place] = isRelative and not (isInside and held[place]) and name or nil
  end
  require("moonshade.live.quitting").handler = function() end
  require("moonshade.live.programs").of(sources.open(file))
  originals.onRead = nil
end

---@param folder string
---@param output string
local function make(folder, output)
  local Contents = require("moonshade.cli.bundling.contents")
  local file = sources.locate(folder)
  if not paths.isFolder(folder) then
    error(folder .. " is not a folder; bundle takes the one that holds main.lua or scene.lua", 0)
  elseif file == folder then
    error(sources.refusal(folder), 0)
  end
  local contents = Contents.new(output)
  local texts = contents:addFolder(folder, "bundled/scene/")
  local fonts = require("moonshade.cli.bundling.fonts")
  require("moonshade.cli.bundling.runtime").add(contents, paths.nameOf(output), texts)
  fonts.add(contents, texts)
  local outside = {}
  try(file, contents, outside)
  local _, lacking = next(outside)
  if lacking then
    error(
      ("the scene reads %s, which is hidden or outside %s; move it, or link to it from there"):format(lacking, folder),
      0
    )
  end
  require("moonshade.cli.bundling.licences").add(contents)
  contents:write()
  print(("wrote  %s/%s"):format(output, paths.nameOf(output)))
end

---@param options table
---@return integer status
function bundle.run(options)
  local output = options.output:gsub("/+$", "")
  local name = paths.nameOf(output)
  if name == "" or name:find("^%.") or name == "bundled" or name == "licences" then
    command.refuseCall("moonshade bundle", ("OUT must end in a name for the program; got '%s'"):format(options.output))
  elseif command.bundled then
    command.refuseCall("moonshade bundle", "a bundle cannot make another")
  end
  return command.attempt("moonshade", function()
    make(options.folder, output)
  end)
end

return bundle
