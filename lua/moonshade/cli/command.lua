-- What the commands share: their exit statuses, their parser, and how they run a script.

local overrides = require("moonshade.live.overrides")
local paths = require("moonshade.base.paths")
local report = require("moonshade.live.report")
local sources = require("moonshade.live.sources")

local command = { SUCCESS = 0, FAILED_RUN = 1, WRONG_CALL = 2 }

---@class ms.Command
---@field summary string one line, for --help
---@field drawsOffscreen? boolean the driver can then start while the script loads
---@field runsNoScript? boolean it then has no --set
---@field declare fun(parser: any) adds its arguments to a lua-argparse parser
---@field parsePlainCall? fun(words: string[]): table? gives the options of a call too simple to need the parser
---@field run fun(options: table): integer gives the exit status

--- Lua looks in the working directory first, where a user's own argparse.lua may be.
---@return any
local function requireArgparse()
  local usual = package.path
  package.path = usual:gsub(";%./[^;]*", "")
  local argparse = require("argparse")
  package.path = usual
  return argparse
end

--- Ends the process.
---@param name string the command, as it is typed
---@param problem string
function command.refuseCall(name, problem)
  io.stderr:write(("%s: %s\nSee '%s --help'.\n"):format(name, problem, name))
  os.exit(command.WRONG_CALL)
end

---@param name string the command, as it is typed
---@param declaration ms.Command
---@return any parser
function command.parserFor(name, declaration)
  local parser = requireArgparse()(name, declaration.summary):help_max_width(100):usage_max_width(100)
  function parser.error(_, problem)
    command.refuseCall(name, problem)
  end
  declaration.declare(parser)
  if not declaration.runsNoScript then
    require("moonshade.cli.set_option").declare(parser)
  end
  return parser
end

--- The program's name and its script, where it runs from a bundle.
---@type { name: string, file: string }?
command.bundled = nil

--- Adds the argument FILE, which a bundle's program does without.
---@param parser any
---@param name "file"|"files"
---@param help string
---@param count? "?"|"+"
function command.declareFile(parser, name, help, count)
  if not command.bundled then
    parser:argument(name, help):argname("FILE"):args(count or 1):convert(sources.locate)
  end
end

--- Any error goes to stderr.
---@param blamed string heads a message that has no position of its own
---@param action function
---@return integer status
function command.attempt(blamed, action)
  local ok, message = report.protect(blamed, action)
  if not ok then
    io.stderr:write(message, "\n")
  end
  return ok and command.SUCCESS or command.FAILED_RUN
end

--- The status of a run that has ended, which has failed if --set named a tweak that no script had.
---@param status integer
---@return integer status
function command.checkOverrides(status)
  local problem = status == command.SUCCESS and overrides.problem()
  if problem then
    io.stderr:write(problem, "\n")
  end
  return problem and command.FAILED_RUN or status
end

--- Opens the file and hands it to `action`.
---@param file string
---@param action fun(source: ms.Script)
---@return integer status
function command.withScript(file, action)
  require("moonshade.live.quitting").handler = function() end -- its one frame is all that runs anyway
  return command.attempt(file, function()
    action(sources.open(file))
  end)
end

--- The live loop waits for a broken file to be mended, but a name that leads nowhere, or to an unknown kind of file, is
--- a slip. It goes to stderr. Nothing is read, since the file may be a pipe.
---@param file string
---@return boolean
function command.canRead(file)
  local handle, problem = io.open(file, "rb")
  if handle then
    handle:close()
    problem = sources.refusal(file)
  end
  if problem then
    io.stderr:write(problem, "\n")
  end
  return not problem
end

--- Opens the window under the file's name, or else says on stderr what happens instead.
---@param options table the parsed `file` and `size`
---@param instead string
function command.openWindow(options, instead)
  local native = require("moonshade.native")
  local title = command.bundled and command.bundled.name or paths.nameOf(options.file or "repl") .. " - moonshade"
  if not native.C.ms_window_open(title, options.size.width, options.size.height) then
    io.stderr:write(("moonshade: %s; %s\n"):format(native.message(), instead))
  end
end

--- A part of the loop that judges --set once the script has drawn a frame. Its values are the user's changes from then
--- on, which reloads keep and a reset forgets.
---@return ms.LoopPart
local function overridesChecker()
  local session, checker = require("moonshade.live.session"), {}
  function checker.betweenFrames()
    local problem = (session.app or not session.file) and overrides.problem()
    if problem then
      io.stderr:write(problem, "\n")
      session.quit(command.FAILED_RUN)
    elseif session.app then
      checker.betweenFrames, overrides.given = nil, {}
    end
  end
  return checker
end

--- Runs the live loop, and closes any window after it. It fails only where the runtime itself cannot go on, as with
--- no driver.
---@param parts ms.LoopPart[]
---@param options table the parsed `file`, `size` and `samples`
---@return integer status
function command.live(parts, options)
  local status = command.FAILED_RUN
  command.attempt("moonshade", function()
    require("moonshade.resources.gpu").info()
    if next(overrides.given) then
      table.insert(parts, 1, overridesChecker())
    end
    table.insert(parts, require("moonshade.live.requests").part(options.namesSize))
    table.insert(parts, (require("moonshade.live.window"))) -- it does nothing until a window is open
    status = require("moonshade.live.loop").run(
      parts,
      { file = options.file, width = options.size.width, height = options.size.height, samples = options.samples }
    )
  end)
  require("moonshade.native").C.ms_window_close()
  return status
end

return command
