local N = require("moonshade.nodes")
local ms = require("moonshade")
local shell = require("support.shell")
local stage = require("support.stage")

local GAME = [[
  local ms, N = require "moonshade", require "moonshade.nodes"
  local app = { output = N.vec4(N.step(1, N.time), 0, 0, 1), heard = {}, level = ms.read "level.txt" }
  ms.Effect { name = "own", techniques = { { passes = { { nodes = function() return {} end } } } } }
  function app.update(_, time)
    app.time, app.late, app.gain = time, require "late", ms.tweak("gain", 1)
    app.held = { ms.input:isDown "w", ms.input:isMouseDown(), ms.input:isGamepadDown "a", ms.input:gamepadAxis "leftx" }
    if ms.input:isDown "q" then ms.quit(3) end
  end
  for name in ("keypressed keyreleased mousepressed mousemoved"):gmatch("%S+") do
    app[name] = function(first) table.insert(app.heard, name .. " " .. first) end
  end
  function app.gamepadpressed(gamepad, button) table.insert(app.heard, gamepad:getID() .. button) end
  function app.quit() return app.refuses end
  return app]]

describe("ms.load", function()
  local folder, player

  before_each(function()
    stage.reset()
    folder = shell.folder()
    folder:writeAll({ ["main.lua"] = GAME, ["late.lua"] = "return 7", ["level.txt"] = "\239\187\191a\r\nb" })
    player = ms.load(folder.path)
  end)

  after_each(function()
    folder:remove()
  end)

  it("steps the clock and draws", function()
    player:step(0.75)
    assert.equal(0, (ms.renderer:readPixel(0, 0)))
    player:step(0.75)
    assert.same({ 255, 1.5, 1.5 }, { ms.renderer:readPixel(0, 0), player.app.time, ms.renderer.time })
  end)

  it("lets the script find its modules and files", function()
    player:step()
    assert.same({ 7, "a\nb" }, { player.app.late, player.app.level })
    assert.equal("\239\187\191a\r\nb", ms.read(folder.path .. "/level.txt", "binary"))
  end)

  it("gives input to callbacks and to polling, and to one player alone", function()
    local other = ms.load(folder.path)
    player:press("w")
    player:press("w")
    player:moveMouse(3, 4)
    player:press(1)
    player:setGamepad("a", true)
    player:setGamepad("leftx", -0.5)
    other:step(2)
    player:step(1)
    assert.same({ "keypressed w", "mousemoved 3", "mousepressed 3", "1a" }, player.app.heard)
    assert.same({ { true, true, true, -0.5 }, 1 }, { player.app.held, player.app.time })
    assert.same({ { false, false, false, 0 }, 2 }, { other.app.held, other.app.time })
  end)

  it("notes a quit that the script does not refuse", function()
    player.app.refuses = true
    player:press("q")
    player:step()
    assert.is_nil(player.status)
    player.app.refuses = false
    player:step()
    assert.equal(3, player.status)
  end)

  it("names a slip", function()
    assert.error_matches(function()
      player:press("spcae")
    end, "did you mean 'space'")
    folder:write("main.lua", 'return { draw = print, window = { titel = "x" } }')
    assert.matches("main.lua:1: the returned window has no field 'titel'", select(2, pcall(ms.load, folder.path)))
  end)

  it("leaves a script its own values named window and quit", function()
    folder:write("main.lua", "return { draw = function() end, window = { 1, 2, open = true }, quit = false }")
    assert.is_true(ms.load(folder.path).app.window.open)
  end)
end)

describe("the example game", function()
  it("scores when its ball is steered into a gem", function()
    stage.reset()
    local player = ms.load(shell.root .. "/examples/game.lua")
    player:press("left")
    player:press("down")
    for _ = 1, 10 do
      player:step(0.1)
    end
    assert.equal(1, player.app.gathered)
  end)
end)

describe("renderer:read", function()
  it("gives the frame from the top row, at the time that was set", function()
    stage.reset()
    ms.renderer:setSize(1, 2)
    ms.renderer.time = 1
    ms.renderer:render(N.vec4(N.step(0.5, N.screenUV.y), 0, N.time, 1))
    assert.equal("\0\0\255\255\255\0\255\255", ms.renderer:read())
  end)
end)
