local shell = require("support.shell")

local SCRIPT = [[
local ms, N = require "moonshade", require "moonshade.nodes"
local gain = ms.tweak("line gain", 0.25, { 0, 1 })
local edge = require "edge"
ms.button("say", function() print("pressed") end)
print(gain.value, edge.value)
return { output = N.vec4(gain, 0, 0, 1) }
]]

local MODULE = 'return require("moonshade").tweak("edge", "%s", { choices = { "soft", "hard" } })'

describe("tweaks with no window", function()
  local folder

  local function repl(lines, ...)
    folder:write("input", table.concat(lines, "\n") .. "\n")
    return folder:run({ "sh", "-c", '"$@" < input', "sh", shell.launcher, "repl", "a.lua", "--size", "4x4", ... })
  end

  before_each(function()
    folder = shell.folder()
    folder:writeAll({ ["a.lua"] = SCRIPT, ["edge.lua"] = MODULE:format("soft") })
  end)

  after_each(function()
    folder:remove()
  end)

  local CALLS = { "render a.lua -o a.png --size 4x4", "exec a.lua", "check a.lua", "glsl a.lua", "repl a.lua" }
  for _, call in ipairs(CALLS) do
    it(("take --set in `%s`, which refuses a wrong name"):format(call), function()
      local function run(options)
        return folder:run({ "sh", "-c", ('"$0" %s %s < /dev/null'):format(call, options), shell.launcher })
      end
      local wrong = run("--set gian=1")
      assert.equal(1, wrong.status)
      assert.matches("^[^\n]*there is no tweak 'gian' %(the script has edge, line gain%)\n$", wrong.stderr)
      assert.equal("a.lua edge.lua", folder:list())
      local result = run("--set 'line gain=0.5' --set edge=hard")
      assert.same({ 0, "" }, { result.status, result.stderr })
      assert.matches("^0.5\thard\n", result.stdout)
    end)
  end

  it("refuse a value that they cannot take", function()
    for word, message in pairs({
      ["line gain=2"] = "a.lua:2: --set line gain must be from 0 to 1, got 2",
      ["line gain=nan"] = 'must be a number, got "nan"',
      ["edge=sift"] = "must be one of soft, hard",
      ["edge"] = "--set takes NAME=VALUE",
    }) do
      local result = folder:moonshade("check", "a.lua", "--set", word)
      assert.is_true(result.status > 0)
      assert.matches(message, result.stderr, 1, true)
    end
  end)

  it("are listed, set, pressed and kept from a pipe", function()
    local result =
      repl({ ":set line gain 1", ":set", ":press say", ":set edg 1", ":keep", ":keep" }, "--set", "edge=hard")
    assert.matches("line gain +1 %(0 to 1%); the script has 0.25\n +edge +hard %(of soft, hard%)", result.stdout)
    assert.matches(
      "pressed\nKept line gain, edge in a.lua, edge.lua.\n1\thard\nNo tweak has been changed",
      result.stdout
    )
    assert.matches("no tweak 'edg'.*edge", result.stderr)
    assert.equal(SCRIPT:gsub("0.25", "1"), folder:read("a.lua"))
    assert.equal(MODULE:format("hard"), folder:read("edge.lua"))
  end)

  it("hold --set through a reload, and forget it at a reset", function()
    local result = repl({ ":reload", ":reset", "" }, "--set", "edge=hard")
    assert.equal("0.25\thard\n0.25\thard\n0.25\tsoft\n", result.stdout)
  end)
end)
