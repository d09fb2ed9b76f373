-- The REPL's `:` commands.

local clock = require("moonshade.live.clock")
local debugging = require("moonshade.live.repl.debugging")
local errors = require("moonshade.base.errors")
local help = require("moonshade.live.repl.help")
local interrupt = require("moonshade.live.interrupt")
local loop = require("moonshade.live.loop")
local profiling = require("moonshade.live.repl.profiling")
local renderer = require("moonshade.render.renderer")
local session = require("moonshade.live.session")
local spelling = require("moonshade.base.spelling")
local text = require("moonshade.live.repl.text")
local tuning = require("moonshade.live.repl.tuning")

local commands = {}

local MAX_STEPS = 100000

local TOOLS = {
  { "ms, N", "The modules moonshade and moonshade.nodes." },
  { "scene, camera, app", "What the script returned. Its top-level locals are in scope too, and all follow reloads." },
  { "_", "The last value that was printed." },
  { "show(x [, shape])", "Draws a node, colour, texture, material, geometry or object instead, until show()." },
  { "show(node, mesh)", "Draws the node on that mesh, in its scene." },
  { "help(x [, field])", 'Documents a function, object or constructor. help("noise") searches.' },
  { "glsl(x [, stage])", "Prints the shaders of a node, material or object; glsl() those of the whole picture." },
  { "Tab", "Completes a name, a constructor's field or a quoted choice. After `(`, it describes the call." },
  { "Up, Ctrl-R", "Recall and search the history." },
  { "Ctrl-C", "Stops a runaway line, or drops a half-typed one." },
}

local function say(words)
  io.stdout:write(words, "\n")
end

local function numberIn(argument, wanted)
  local number = tonumber(argument)
  if not number or number - number ~= 0 then
    errors.raise("%s; got %s", wanted, argument == "" and "nothing" or errors.describe(argument))
  end
  return number
end

local function step(argument)
  local wanted = (":step takes a whole number of frames from 1 to %d"):format(MAX_STEPS)
  local count = argument == "" and 1 or numberIn(argument, wanted)
  if count < 1 or count > MAX_STEPS or count % 1 ~= 0 then
    errors.raise("%s; got %s", wanted, argument)
  end
  for _ = 1, count do
    clock.step()
    loop.frame()
    if interrupt.take() then
      return
    end
  end
end

local function seek(argument)
  clock.seek(numberIn(argument, ":seek takes a time in seconds, as in :seek 2.5"))
end

local function save(argument)
  local path = argument:match('^"(.*)"$') or argument:match("^'(.*)'$") or argument
  if path == "" then
    errors.raise(":save takes a file's name, as in :save picture.png")
  elseif not session.getShown() then
    errors.raise("there is no picture to save: show(x) makes one")
  end
  if session.wanted.redraw or session.isCompiling then
    loop.frame()
  end
  local home = os.getenv("HOME")
  renderer:save(home and path:find("^~/") and home .. path:sub(2) or path)
end

local function needingFile(action)
  return function()
    if not session.file then
      errors.raise("there is no file to load again: start with `moonshade repl FILE`")
    end
    action()
  end
end

local function info()
  local counts = renderer.info
  local rows = {
    { "file", session.file or "none" },
    { "time", ("%.3f s%s"):format(clock.time, clock.isPaused and ", paused" or "") },
    { "frame", ("%dx%d, %d samples"):format(renderer.width, renderer.height, renderer.samples) },
    { "drawn", ("%d draw calls, %d triangles"):format(counts.drawCalls, counts.triangles) },
    {
      "alive",
      ("%d programs, %d textures, %d geometries"):format(counts.programs, counts.textures, counts.geometries),
    },
    { "so far", ("%d builds, %d links, %d disk hits"):format(counts.builds, counts.links, counts.diskHits) },
    { "Lua", ("%.1f MiB"):format(collectgarbage("count") / 1024) },
    { "driver", renderer.driver },
  }
  rows[#rows + 1] = session.problem and { "problem", session.problem.message }
  say(text.glossary(rows))
end

local function showHelp(argument)
  say(argument == "" and commands.overview() or help.of(argument))
end

local function quit()
  session.quit(0)
end

---@type { name: string, takes?: string, doc: string, run: fun(argument: string) }[]
local COMMANDS = {
  { name = "pause", doc = "Stops the clock. Edits still show.", run = clock.pause },
  { name = "play", doc = "Starts it again.", run = clock.play },
  { name = "step", takes = "[N]", doc = "Goes on by one frame of 1/60 s, or N, and pauses.", run = step },
  { name = "seek", takes = "T", doc = "Sets the clock, in seconds.", run = seek },
  { name = "reload", doc = "Runs the script again.", run = needingFile(session.reload) },
  { name = "reset", doc = "The same, and forgets all that outlives a reload.", run = needingFile(session.reset) },
  { name = "save", takes = "FILE", doc = "Writes the picture, as .png or .jpg.", run = save },
  { name = "set", takes = "[NAME VALUE]", doc = "Gives a tweak a value. Alone, it lists them.", run = tuning.set },
  { name = "keep", doc = "Writes the changed tweaks into the script.", run = tuning.keep },
  { name = "press", takes = "NAME", doc = "Presses one of the script's buttons.", run = tuning.press },
  { name = "trace", takes = "X Y", doc = "What each line computed at a pixel.", run = debugging.trace },
  { name = "nan", doc = "Finds the line that makes a NaN or an infinity.", run = debugging.nan },
  { name = "profile", doc = "The last frame's jobs, with their times and memory.", run = profiling.print },
  { name = "info", doc = "The time, the counts of what is drawn and alive, and any error.", run = info },
  { name = "help", takes = "[WORD]", doc = "This, or help for a word.", run = showHelp },
  { name = "quit", doc = "Ends the program.", run = quit },
}

---@return string[]
function commands.names()
  local names = {}
  for index, command in ipairs(COMMANDS) do
    names[index] = command.name
  end
  table.sort(names)
  return names
end

--- What help() prints.
---@return string
function commands.overview()
  local rows = { unpack(TOOLS) }
  for _, command in ipairs(COMMANDS) do
    rows[#rows + 1] = { ":" .. command.name .. (command.takes and " " .. command.takes or ""), command.doc }
  end
  return "Type Lua, and it runs between two frames. An expression prints its value.\n" .. text.glossary(rows)
end

--- A label, `::name::`, is Lua.
---@param line string
---@return boolean
function commands.is(line)
  return line:find("^%s*:[^\n]*$") ~= nil and not line:find("^%s*::")
end

--- The start of a name will do, if only one command has it.
local function find(name)
  local found = {}
  for _, command in ipairs(COMMANDS) do
    found[#found + 1] = command.name:sub(1, #name) == name and command or nil
  end
  if #found ~= 1 then
    errors.raise("there is no command :%s%s", name, spelling.hint(name, commands.names()))
  end
  return found[1]
end

---@param line string
function commands.run(line)
  local name, argument = line:match("^%s*:(%S*)%s*(.-)%s*$")
  local command = find(name)
  if argument ~= "" and not command.takes then
    errors.raise(":%s takes nothing after it; got %s", command.name, errors.describe(argument))
  end
  command.run(argument)
end

return commands
