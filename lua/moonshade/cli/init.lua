-- The command line: picks the command, parses its words and runs it. Only that command's modules are loaded.

local args = require("moonshade.live.args")
local command = require("moonshade.cli.command")
local paths = require("moonshade.base.paths")

local cli = {}

-- Each is a module in this folder. `show` is the one that runs when no command is named.
local COMMANDS = { "render", "repl", "exec", "check", "glsl", "new", "bundle" }
cli.COMMANDS = COMMANDS

---@param name string
---@return ms.Command
local function load(name)
  return require("moonshade.cli." .. name)
end

---@param words string[]
---@return string[] own the words before `--`; the rest become ms.args
local function takeScriptArguments(words)
  local own, into = {}, nil
  for _, word in ipairs(words) do
    if word == "--" and not into then
      into = args
    else
      table.insert(into or own, word)
    end
  end
  return own
end

---@return string
local function overview()
  local lines = { "Commands (each has its own --help):" }
  for _, name in ipairs(COMMANDS) do
    lines[#lines + 1] = ("   %-21s %s"):format(name, load(name).summary)
  end
  return table.concat(lines, "\n") .. "\n\nWords after -- reach the script as ms.args."
end

--- A bare word that names no file was meant as a command.
---@param word string
local function checkNotCommand(word)
  if word:find("^%a+$") and not paths.exists(word) then
    local hint = require("moonshade.base.spelling").hint(word, COMMANDS)
    command.refuseCall("moonshade", ("there is no command or file '%s'%s"):format(word, hint))
  end
end

---@param name? string a command's, or nil for a call that names none
---@return any parser
function cli.parserOf(name)
  local program = command.bundled and command.bundled.name or "moonshade"
  if name then
    return command.parserFor(program .. " " .. name, load(name))
  end
  local parser = command.parserFor(program, load("show")):epilog(overview())
  parser:flag("--version", "Show the versions of moonshade, LuaJIT and the OpenGL driver."):action(function()
    os.exit(require("moonshade.cli.version").run())
  end)
  return parser
end

---@param parser any
---@param words string[]
---@return table options
local function parse(parser, words)
  local options = parser:parse(words)
  if command.bundled then
    options.file, options.files = command.bundled.file, { command.bundled.file }
  end
  -- The parser gives a default as if it had been typed.
  for _, word in ipairs(words) do
    options.namesSize = options.namesSize or word:match("^[^=]*") == "--size"
  end
  return options
end

---@param words string[]
---@return integer status
local function runUnnamed(words)
  checkNotCommand(words[1] or "")
  local parser = cli.parserOf(nil)
  if #words == 0 and not command.bundled then
    io.stderr:write(parser:get_help(), "\n")
    return command.WRONG_CALL
  end
  return load("show").run(parse(parser, words))
end

---@param name string
---@param words string[]
---@return integer status
local function runNamed(name, words)
  local named = load(name)
  local options = named.parsePlainCall and named.parsePlainCall(words) or parse(cli.parserOf(name), words)
  if named.drawsOffscreen then
    require("moonshade.native").startEarly()
  end
  return command.checkOverrides(named.run(options))
end

---@param words string[] the command line, without the program's name
---@return integer status
function cli.main(words)
  if words[1] == "--bundled" and words[3] then
    require("moonshade.cli.bundled").enter(words[2], words[3])
    words = table.move(words, 4, #words, 1, {})
  end
  words = takeScriptArguments(words)
  for _, name in ipairs(COMMANDS) do
    if words[1] == name then
      table.remove(words, 1)
      return runNamed(name, words)
    end
  end
  return runUnnamed(words)
end

return cli
