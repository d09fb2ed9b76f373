local keep = require("moonshade.live.keep")
local loading = require("moonshade.live.loading")
local seeds = require("support.seeds")
local shell = require("support.shell")
local texts = require("moonshade.live.texts")
local tweakText = require("moonshade.live.tweak_text")
local tweaks = require("moonshade.live.tweaks")

local HEAD = 'local ms, N = require "moonshade", require "moonshade.nodes" '

describe("keeping tweaks", function()
  local folder, path

  local function run()
    tweaks.ofRun.declared = nil
    tweaks.keeper.commit()
    tweaks.keeper.commit()
    for file in pairs(texts.all()) do
      texts.all()[file] = nil
    end
    assert(loading.loadfile(path))()
  end

  local function set(values)
    for name, typed in pairs(values) do
      tweaks.write(tweaks.list()[name], tweakText.parse(tweaks.list()[name], typed, name))
    end
  end

  --- The script afterwards, and what was left.
  local function kept(code, values)
    folder:write("a.lua", HEAD .. code)
    run()
    set(values)
    local _, left = keep.write()
    return folder:read("a.lua"):sub(#HEAD + 1), table.concat(left, "\n")
  end

  before_each(function()
    folder = shell.folder()
    path = folder.path .. "/a.lua"
  end)

  after_each(function()
    folder:remove()
    tweaks.ofRun.declared = nil
  end)

  it("writes each kind of literal in its own style", function()
    for _, case in ipairs({
      { "0.25", "0.1", "0.1" },
      { "- 1e-3", "120", " 120" },
      { "0x10", "-2", "-2" },
      { "true", "off", "false" },
      { "'white'", "#ff8000", "'#ff8000'" },
      { '"#FFAA00"', "teal", '"#008080"' },
      { "{ 1.0, --[[ 2 ]] 2.0; }", "1, 3", "{ 1.0, --[[ 2 ]] 3; }" },
      { "ms.vec3(1, 2, 3)", "4 2 -6", "ms.vec3(4, 2, -6)" },
      { "ms.Color(0xff8800)", "blue", "ms.Color(0x0000ff)" },
      { "ms.Color { b = 1, g = 0, r = 0 }", "4, 0, 0", "ms.Color { b = 0, g = 0, r = 4 }" },
      { 'N.color "red"', "00ff00", 'N.color "#00ff00"' },
      { [['a', { choices = { 'a', "it's" } }]], "it's", [['it\'s', { choices = { 'a', "it's" } }]] },
      { "1, { choices = { low = 1, high = 8 } }", "high", "8, { choices = { low = 1, high = 8 } }" },
    }) do
      local call = 'ms.tweak("x", %s)'
      assert.same({ call:format(case[3]), "" }, { kept(call:format(case[1]), { x = case[2] }) })
    end
  end)

  it("names and leaves what is no literal, and keeps the rest", function()
    for _, code in ipairs({
      'ms.tweak("x", 1 / 2)',
      'ms.tweak("x", 0.5 + 0)',
      'ms.tweak("x", (0.5) * 1)',
      'local half = 0.5 ms.tweak("x", half)',
      'ms.tweak("x" .. "", 0.5)',
      'local function knob(name, value)\n ms.tweak(name, value)\n end\n knob("x", 0.5)',
      'ms.tweak("x", 0.5)\n local name = "x" ms.tweak(name, 0.5)',
      'ms.tweak("x", 0.5)\n local function later() ms.tweak("x", 1 / 2) end',
    }) do
      local text, left = kept(code .. '\nms.tweak("y", 1)', { x = "0.75", y = "2" })
      assert.equal(code .. '\nms.tweak("y", 2)', text)
      assert.equal("'x' was not kept: it is not a literal in the script (it is 0.75)", left)
    end
    assert.matches("cannot hold", select(2, kept('ms.tweak("x", "red")', { x = "4, 0, 0" })))
  end)

  it("changes every call that names the tweak, under any alias, and no other", function()
    local code = 'local t = ms.tweak\nt("x", $) rawequal("y", 1)\nrawequal("x", 1)\n'
      .. 'local function later() ms.tweak("x", $) end'
    assert.equal(code:gsub("%$", "2"), (kept(code:gsub("%$", "1"), { x = "2" })))
  end)

  it("never writes over a file that has changed since it was read", function()
    kept('ms.tweak("x", 1)', {})
    set({ x = "2" })
    folder:write("a.lua", HEAD .. 'ms.tweak("x", 1) -- edited')
    assert.matches("a.lua has changed since", select(2, pcall(keep.write)))
    assert.equal(HEAD .. 'ms.tweak("x", 1) -- edited', folder:read("a.lua"))
  end)

  it("writes through a link, and keeps the file's permissions", function()
    folder:write("real.lua", "")
    folder:run({ "ln", "-s", "real.lua", "a.lua" })
    folder:run({ "chmod", "750", "real.lua" })
    kept('ms.tweak("x", 1)', { x = "2" })
    assert.equal(HEAD .. 'ms.tweak("x", 2)', folder:read("real.lua"))
    assert.equal(
      "750 regular file\n777 symbolic link\n",
      folder:run({ "stat", "-c", "%a %F", "real.lua", "a.lua" }).stdout
    )
    assert.equal("a.lua real.lua", folder:list())
  end)

  it("changes the literals and no other byte, in random scripts", function()
    local GAPS = { "", " ", "\t", "\n", " --[[ , 1) ]] ", " -- it's \"é\n", "--[==[\n]] ]==]" }
    local DECOYS =
      { '-- ms.tweak("t1", 1)\n', "_ = 'ms.tweak(\"t1\", 1)' ", '_ = [=[\nms.tweak("t1", 1)]=] ', '_ = "\\"" ' }
    local VALUES = {
      { "1", "-0.5", "-0.5" },
      { "-.5e1", "7", "7" },
      { "false", "true", "true" },
      { "[[red]]", "#123456", '"#123456"' },
      { "{1,2}", "1 0.3", "{1,0.3}" },
      { "2^1", "3", "2^1" },
    }
    local first, last = seeds(100)
    for seed = first, last do
      math.randomseed(seed)
      local function any(list)
        return list[math.random(#list)]
      end
      local before = any({ "", "\239\187\191" }) .. any({ "", "#!/bin/it's\n" }) .. "local _ " .. HEAD
      local after, values = before, {}
      for i = 1, math.random(6) do
        local value, name = any(VALUES), any({ '"t%d"', "'t%d'", "[[t%d]]", '"\\116%d"' }):format(i)
        local start = any(DECOYS) .. any(GAPS) .. "ms.tweak(" .. any(GAPS) .. name .. any(GAPS) .. "," .. any(GAPS)
        local ending = any(GAPS) .. any({ ")", ", {})" }) .. any(GAPS) .. ";"
        values["t" .. i] = math.random(4) > 1 and value[2] or nil
        before = before .. start .. value[1] .. ending
        after = after .. start .. value[values["t" .. i] and 3 or 1] .. ending
      end
      local lineEnd = any({ "\n", "\r\n", "\r" })
      folder:write("a.lua", (before:gsub("\n", lineEnd)))
      run()
      set(values)
      keep.write()
      assert.equal(after:gsub("\n", lineEnd), folder:read("a.lua"), "seed " .. seed)
    end
  end)
end)
