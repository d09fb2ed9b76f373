local shell = require("support.shell")
local terminal = require("support.terminal")

local SCENE = [[
  local ms, N = require "moonshade", require "moonshade.nodes"
  local ball = ms.Mesh{ geometry = ms.BoxGeometry{} }
  frames = 0
  return { scene = ms.Scene{ ball }, update = function()
    frames = frames + 1
    if os.remove("speak") then print("from the script") end
    if os.remove("mumble") then io.stderr:write("no line end") end
    while stuck do end
  end }
]]

local PROMPT, SHELL_PROMPT = "\n>$", "%$$"

describe("the REPL on a terminal", function()
  local folder, tty, usualModes

  local function launch(words, ending)
    tty:enter(([[sh -c 'echo $$ >pid; exec "$LAUNCHER" %s --size 16x16' %s]]):format(words, ending or ""))
  end

  local function start(words)
    launch(words or "scene.lua")
    tty:waitFor(PROMPT)
  end

  --- Enters a line, and waits for the prompt after what it prints.
  local function ask(line, printed)
    tty:enter(line)
    return tty:waitFor("\n" .. printed .. PROMPT)
  end

  local function signal(name)
    os.execute(shell.quote({ "kill", "-" .. name, tonumber(folder:read("pid")) }))
  end

  local function assertEnded(status)
    tty:waitFor(SHELL_PROMPT)
    assert.equal(usualModes, tty:modes())
    tty:enter("echo status $?")
    assert.equal(tostring(status), tty:waitFor("status (%d+)\n%$$"))
  end

  before_each(function()
    folder = shell.folder()
    folder:write("scene.lua", SCENE)
    tty = terminal.start(folder, 60)
    usualModes = tty:modes()
  end)

  after_each(function()
    folder:remove()
  end)

  it("completes with Tab, and lists the choices when there are several", function()
    start()
    tty:type("N.smooths\t")
    tty:waitFor("> N%.smoothstep$")
    tty:type("(0, 1, ball.posi\t")
    tty:waitFor("> N%.smoothstep%(0, 1, ball%.position$")
    ask(".x)", "float node: smoothstep%(0, 1, 0%)")
    tty:type("ball:getWorld\t")
    tty:waitFor("\ngetWorldDirection +getWorldQuaternion\ngetWorldPosition +getWorldScale\n> ball:getWorld$")
  end)

  for name, saved in pairs({
    ["as it was written"] = '_HiStOrY_V2_\n#"a\\134tb"\\040+\\0401\n2\\012+3\n',
    ["with CRLF and a byte order mark"] = '\239\187\191_HiStOrY_V2_\r\n#"a\\134tb"\\040+\\0401\r\n2\\012+3\r\n',
    ["with no header or last line end"] = '#"a\\134tb"\\040+\\0401\n2\\012+3',
    ["of plain lines, blank ones and padding"] = '\n#"a\\tb" + 1\r\r2\\012+3\n\0\0\0',
  }) do
    it("recalls and keeps a history " .. name, function()
      local path = "../.local/state/moonshade/history"
      folder:write(path, saved)
      start()
      tty:press("Up", "Up", "Up") -- the last entry has two lines
      ask("", "4")
      ask("6 * 7", "42")
      local first = '#"a\\134tb"\\040+\\0401\n'
      local kept = folder:read(path):gsub("\\\\", "\\134")
      assert.equal("_HiStOrY_V2_\n" .. first .. "2\\012+3\n" .. first .. "6\\040*\\0407\n", kept)
    end)
  end

  it("keeps the last 2,000 entries, byte for byte", function()
    local path = "../.local/state/moonshade/history"
    folder:write(path, "oldest\n" .. ("caf\233\nx\n"):rep(999) .. "last\n")
    start()
    ask("1", "1")
    ask("1", "1")
    ask("6*7", "42")
    assert.equal("_HiStOrY_V2_\nx\n" .. ("caf\233\nx\n"):rep(998) .. "last\n1\n6*7\n", folder:read(path))
  end)

  it("recalls an entry of several lines whole, in the next run too", function()
    start()
    tty:enter("(function()")
    tty:waitFor("\n%.$")
    ask("return 'né' .. 7 end)()", "né7")
    ask("1 + 1", "2")
    tty:enter(":quit")
    assertEnded(0)
    start("repl")
    tty:press("Up", "Up", "Up")
    tty:waitFor("\n> %(function%(%)\nreturn 'né' %.%. 7 end%)%(%)$")
    tty:press("Up", "End", "Enter")
    tty:waitFor("né7" .. PROMPT)
    tty:press("C-r")
    tty:type("1 +")
    tty:waitFor("> 1 %+ 1\nbck:1 %+$")
  end)

  it("takes a paste as it is, and runs it on Enter", function()
    start("repl")
    tty:paste("local total = 0\nfor i = 1, 3 do\n\ttotal = total + i\nend\ntotal * 7")
    tty:waitFor("\n  total = total %+ i\nend\ntotal %* 7$")
    ask("", "42")
  end)

  it("prints output and errors above a half-typed line, while frames go on", function()
    start()
    local line = 'print("' .. ("世"):rep(30) .. '"'
    tty:type(line)
    tty:waitFor('世"$')
    folder:write("speak", "")
    tty:waitFor("more%.\nfrom the script\n> print")
    folder:write("mumble", "")
    tty:waitFor("script\nno line end\n> print")
    folder:write("scene.lua", 'error("broken")')
    tty:waitFor('end\nscene%.lua:1: broken\n> print%("[^\n]*\n[^\n]*世"$')
    ask(", 5)", "[^\n]*\n?[^\n]*5")
    assert.equal(2 * 30, select(2, tty:screen():gsub("世", "")))
  end)

  it("stops a runaway line with Ctrl-C, even one that catches errors", function()
    start()
    tty:enter("kept = 'alive' print('looping') while true do pcall(os.time) end")
    tty:waitFor("looping$")
    tty:press("C-c")
    tty:waitFor("\nrepl:1: interrupted" .. PROMPT)
    ask("kept", "alive")
  end)

  it("stops a runaway top level or update, and keeps the scene", function()
    start()
    folder:write("scene.lua", 'print("loading")\nwhile true do end')
    tty:waitFor("loading\n>$")
    tty:press("C-c")
    tty:waitFor("\nscene%.lua:2: interrupted" .. PROMPT)
    folder:write("scene.lua", 'stuck = true print("stuck")\n' .. SCENE)
    tty:waitFor("stuck\n>$")
    tty:press("C-c")
    tty:waitFor("\nscene%.lua:9: interrupted" .. PROMPT)
    ask("stuck = false return scene.children[1] == ball", "true")
  end)

  it("drops a half-typed entry with Ctrl-C, and exits on the second at an empty prompt", function()
    start()
    tty:enter("if true then")
    tty:type("oops")
    tty:waitFor("%. oops$")
    tty:press("C-c")
    tty:waitFor("%. oops%^C" .. PROMPT)
    tty:press("C-c")
    tty:waitFor("Ctrl%-C again.*" .. PROMPT)
    tty:press("C-c")
    assertEnded(0)
  end)

  it("exits on a second Ctrl-C from compiled code", function()
    start("repl")
    tty:enter("(function() print('spinning') while true do end end)()")
    tty:waitFor("spinning$")
    tty:press("C-c")
    tty:waitFor("Ctrl%-C again exits$")
    tty:press("C-c")
    assertEnded(130)
  end)

  it("ends with Ctrl-D only where it is alone", function()
    start()
    tty:press("C-d")
    tty:waitFor("runs on.*" .. PROMPT)
    tty:enter("io.write('last words') os.exit(3)")
    tty:waitFor("last words%$$")
    assertEnded(3)
    start("repl")
    tty:press("C-d")
    assertEnded(0)
  end)

  it("restores the terminal when a signal or the script ends it in mid-line", function()
    for name, number in pairs({ TERM = 15, HUP = 1 }) do
      start("repl")
      assert.not_equal(usualModes, tty:modes())
      signal(name)
      assertEnded(128 + number)
    end
    start()
    tty:type("half")
    tty:waitFor("> half$")
    folder:write("scene.lua", "os.exit(4)")
    assertEnded(4)
  end)

  it("gives the terminal back on Ctrl-Z, runs on in the background, and picks the line up again", function()
    start()
    tty:type("40 +")
    tty:waitFor("> 40 %+$")
    tty:press("C-z")
    tty:waitFor("Stopped.*" .. SHELL_PROMPT)
    assert.equal(usualModes, tty:modes())
    tty:enter("bg")
    folder:write("speak", "")
    tty:waitFor("from the script")
    assert.equal(usualModes, tty:modes())
    tty:enter("fg")
    tty:waitFor("\n> 40 %+$")
    ask(" 2", "42")
  end)

  it("is not stopped when it starts in the background", function()
    launch("scene.lua", "&")
    folder:write("speak", "")
    tty:waitFor("from the script")
    tty:enter("echo $((6 * 7))")
    tty:waitFor("42\n")
    folder:write("mumble", "")
    tty:waitFor("no line end")
    assert.equal(usualModes, tty:modes())
    tty:enter("fg")
    tty:waitFor(PROMPT)
    ask("frames > 0", "true")
  end)

  it("leaves redirected output plain, and prompts on a terminal that cannot edit", function()
    launch("repl", ">out")
    tty:waitFor(PROMPT)
    tty:enter("{ 1, 'two' }")
    tty:waitFor("'two' }" .. PROMPT)
    tty:enter(":quit")
    assertEnded(0)
    assert.equal('{ 1, "two" }\n', folder:read("out"))
    tty:enter("TERM=dumb; export TERM")
    start("repl")
    assert.equal(usualModes, tty:modes())
    ask("6 * 7", "42")
  end)
end)
