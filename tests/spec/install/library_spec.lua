-- The manual's test and its two C hosts, run as the page says.

local manual = require("support.manual")
local shell = require("support.shell")
local xvfb = require("support.xvfb")

local samples = {}
for _, sample in ipairs(manual.samples("docs/library.md")) do
  samples[sample.language] = samples[sample.language] or {}
  table.insert(samples[sample.language], sample.code)
end

-- A sanitised library needs its runtime in whatever loads it.
local PRELOADING = [[
luajit() { LD_PRELOAD=$LUAJIT_PRELOAD command luajit "$@"; }
./host() { LD_PRELOAD=$LUAJIT_PRELOAD command ./host; }
]]

describe("moonshade as a library", function()
  local folder

  local function run(line, display)
    local path = ("LUA_PATH=%s/lua/?.lua;%s/lua/?/init.lua;;"):format(shell.root, shell.root)
    local result = folder:run({ path, "DISPLAY=" .. (display or ""), "bash", "-c", PRELOADING .. line })
    assert.equal(0, result.status, result.stdout .. result.stderr)
    return result.stdout
  end

  before_each(function()
    folder = shell.folder()
    folder:write("lamp/main.lua", samples.lua[1])
  end)

  after_each(function()
    folder:remove()
  end)

  it("lets busted test a scene", function()
    folder:write("spec/lamp_spec.lua", samples.busted[1])
    assert.matches("2 successes", run(samples.console[1]))
  end)

  it("draws for a C program", function()
    folder:write("host.c", samples.c[1])
    assert.equal("255\n", run(samples.console[2]))
  end)

  it("draws for a C program that has a context of its own", function()
    folder:write("host.c", samples.c[1]:match("^(.*)int main") .. samples.c[2])
    assert.equal("255\n", run(samples.console[3], xvfb.start(folder).name))
  end)
end)
