local N = require("moonshade.nodes")
local ms = require("moonshade")
local shell = require("support.shell")
local tweaks = require("moonshade.live.tweaks")

--- What a reload does, up to the moment at which the new scene would take over.
local function runAgain()
  tweaks.ofRun.declared = nil
end

local function rangeOf(value, range)
  runAgain()
  ms.tweak("x", value, range)
  return { tweaks.list().x.min, tweaks.list().x.max }
end

describe("ms.tweak", function()
  before_each(function()
    runAgain()
    tweaks.keeper.commit()
    tweaks.keeper.reset()
  end)

  it("is a uniform of its value's type", function()
    local gain, tint, isOn = ms.tweak("gain", 1), ms.tweak("tint", "#ff8000"), ms.tweak("on", true)
    local output = N.vec4(N.select(isOn, tint * gain, ms.tweak("other", N.color("blue"))), 1)
    ms.renderer:setSize(2, 2)
    ms.renderer:render(output)
    assert.same({ 255, 128, 0, 255 }, { ms.renderer:readPixel(0, 0) })
    isOn.value = false
    ms.renderer:render(output)
    assert.same({ 0, 0, 255, 255 }, { ms.renderer:readPixel(0, 0) })
    assert.equal("vec2", ms.tweak("place", { 1, 2 }).type)
  end)

  it("may choose among words, for Lua and for the shader", function()
    local edge = ms.tweak("edge", "hard", { choices = { "soft", "hard", "none" } })
    local output = N.vec4(N.select(edge:is("none"), 1, 0), edge / 2, 0, 1)
    ms.renderer:setSize(2, 2)
    assert.equal("hard", edge.value)
    edge.value = "none"
    ms.renderer:render(output)
    assert.same({ 255, 255, 0, 255 }, { ms.renderer:readPixel(0, 0) })
    edge.value = "soft"
    ms.renderer:render(output)
    assert.same({ 0, 0, 0, 255 }, { ms.renderer:readPixel(0, 0) })
    assert.matches("one of soft, hard, none", select(2, pcall(edge.is, edge, "sift")))
  end)

  it("keeps a chosen word through a reload that moves it in the list", function()
    ms.tweak("edge", "soft", { choices = { "soft", "hard" } }).value = "hard"
    tweaks.keeper.commit()
    runAgain()
    assert.equal("hard", ms.tweak("edge", "soft", { choices = { "hard", "none", "soft" } }).value)
    runAgain()
    assert.equal("soft", ms.tweak("edge", "soft", { choices = { "soft", "none" } }).value)
  end)

  it("gives one node for one name", function()
    assert.equal(ms.tweak("gain", 1), ms.tweak("gain", 1))
    assert.equal(1, #tweaks.list())
  end)

  it("takes a range by name or by place, and fills in the rest", function()
    assert.same({ 2, 9 }, rangeOf(3, { 2, 9 }))
    assert.same({ 2, 9 }, rangeOf(3, { min = 2, max = 9 }))
    assert.same({ 2, 9 }, rangeOf(3, { 2, 9, step = 1 }))
    assert.same({ 0, 1 }, rangeOf(0))
    assert.same({ 0, 24 }, rangeOf(12))
    assert.same({ -6, 6 }, rangeOf({ 1, -3 }))
    assert.same({ 1, 2 }, rangeOf(1, { min = 1 }))
    assert.same({ 0, 5 }, rangeOf(1, { max = 5 }))
    assert.same({ -4, -2 }, rangeOf(-2, { max = -2 }))
  end)

  it("refuses what it cannot control, at the script's line", function()
    ms.tweak("taken", 1)
    for message, arguments in pairs({
      ["name must be a string"] = { 1, 1 },
      ["value must be a number, boolean, colour or vector, got nil"] = { "a" },
      ["value must be a number, boolean, colour or vector, got .*float"] = { "a", N.time },
      ["value must be a number, boolean, colour or vector, got mat4"] = { "a", ms.mat4() },
      ["value must be a number from"] = { "a", 0 / 0 },
      ["bleu.*blue"] = { "a", "bleu" },
      ["min must be below its max, got 2 and 1"] = { "a", 1, { 2, 1 } },
      ["no field 'maxx'.*max"] = { "a", 1, { maxx = 1 } },
      ["range must be a table with choices, group, max, min, step, got 0"] = { "a", 1, 0, 1 },
      ["value must be one of 1, 2; got 3"] = { "a", 3, { choices = { 1, 2 } } },
      ['value must be one of soft, hard; got "sift"'] = { "a", "sift", { choices = { "soft", "hard" } } },
      ["choices must be a list of values"] = { "a", 1, { choices = {} } },
      ["like its value, a float; true is a bool"] = { "a", 1, { choices = { 1, true } } },
      ["choices or a range"] = { "a", 1, { 0, 2, choices = { 1 } } },
      ["a tweak 'taken' already"] = { "taken", 2 },
    }) do
      local _, problem = pcall(function()
        ms.tweak(unpack(arguments))
      end)
      assert.matches("tweaks_spec%.lua:%d+: .*" .. message, problem)
    end
    assert.equal(1, #tweaks.list())
  end)

  describe("after a reload", function()
    local gain

    before_each(function()
      gain = ms.tweak("gain", 1, { 0, 10 })
      gain.value = 8
      tweaks.keeper.commit()
      runAgain()
    end)

    it("keeps a changed value, within the new range", function()
      assert.equal(5, ms.tweak("gain", 1, { 0, 5 }).value)
      assert.equal(8, gain.value)
    end)

    it("takes a value that was edited in the script", function()
      assert.equal(2, ms.tweak("gain", 2, { 0, 10 }).value)
    end)

    it("keeps a change made while the new scene was being built", function()
      local again = ms.tweak("gain", 1)
      gain.value = 1
      tweaks.keeper.commit()
      assert.equal(1, again.value)
    end)

    it("keeps the value of one that is first named in a later frame", function()
      tweaks.keeper.commit()
      assert.equal(8, ms.tweak("gain", 1).value)
    end)

    it("forgets one that a whole run did not name", function()
      tweaks.keeper.commit()
      runAgain()
      assert.equal(1, ms.tweak("gain", 1).value)
    end)

    it("starts afresh on a reset", function()
      tweaks.keeper.reset()
      assert.equal(1, ms.tweak("gain", 1).value)
    end)
  end)

  it("may have another value in each file that is checked", function()
    local folder = shell.folder()
    finally(function()
      folder:remove()
    end)
    for name, value in pairs({ ["a.lua"] = "1", ["b.lua"] = "'red'" }) do
      folder:write(name, ('return { output = require("moonshade").tweak("x", %s) }'):format(value))
    end
    local result = folder:moonshade("check", "a.lua", "b.lua")
    assert.same({ 0, "" }, { result.status, result.stderr })
  end)
end)
