-- ms.load: a scene script whose clock and input are in the hands of another script, such as a test.

local Gamepad = require("moonshade.live.gamepad")
local app = require("moonshade.live.app")
local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local moment = require("moonshade.base.moment")
local input = require("moonshade.live.input")
local kinds = require("moonshade.base.kinds")
local paths = require("moonshade.base.paths")
local persist = require("moonshade.live.persist")
local quitting = require("moonshade.live.quitting")
local script = require("moonshade.live.script")
local sources = require("moonshade.live.sources")

local player = {}

local USUAL_STEP = 1 / 60
local STEP = kinds.where("a finite number of seconds, from 0", function(value)
  return type(value) == "number" and value >= 0 and value < math.huge
end)
local BUTTON = kinds.integer(1, 255)

-- What each player has its own of, so that several can take turns.
local OF_FRAME = { "time", "deltaTime", "id", "mouseX", "mouseY" }
local OF_INPUT = { "_keys", "_buttons", "_gamepads" }

---@class ms.Player
---@field _app ms.App
---@field _folder string
---@field _own table<string, any>
---@field _wanted? integer the status that ms.quit was given in this call
---@field _status? integer
local methods = {}

---@type table<string, any>?
local present

---@param own table<string, any>
local function takeTurn(own)
  if own == present then
    return
  end
  for holder, names in pairs({ [moment] = OF_FRAME, [input] = OF_INPUT }) do
    for _, name in ipairs(names) do
      if present then
        present[name] = holder[name]
      end
      holder[name] = own[name]
    end
  end
  present = own
end

local function runAndAsk(self, action, ...)
  action(...)
  local wanted = self._wanted
  self._wanted = nil
  if wanted and not self._status and quitting.isAllowedBy(self._app) then
    self._status = wanted
  end
end

--- Runs the script's code, in which `require` looks beside it and `ms.quit` ends no process.
---@param self ms.Player
---@param action function
local function run(self, action, ...)
  takeTurn(self._own)
  local handler, folder = quitting.handler, script.lookIn(self._folder)
  function quitting.handler(status)
    self._wanted = status
  end
  local ok, problem = pcall(runAndAsk, self, action, ...)
  quitting.handler = handler
  script.lookIn(folder)
  if not ok then
    error(problem, 0)
  end
end

local function step(running, deltaTime)
  running:setSize(moment.width, moment.height)
  running:update(deltaTime, moment.time + deltaTime)
  running:draw()
end

--- Moves the clock on, calls `update`, and draws a frame of the renderer's size.
---@param dt? number seconds; 1/60 by default
function methods:step(dt)
  run(self, step, self._app, STEP.check(dt == nil and USUAL_STEP or dt, "step's dt"))
end

local function setHeld(running, key, isDown)
  if type(key) == "number" then
    input:_moveButton(running, BUTTON.check(key, "a mouse button"), isDown, 1)
  elseif input:_isHeld(key) ~= isDown then
    input:_moveKey(running, key, key, isDown)
  end
end

--- Holds down a key, by LÖVE's name, or a mouse button, by its number.
---@param key string|integer
function methods:press(key)
  run(self, setHeld, self._app, key, true)
end

--- Lets it go.
---@param key string|integer
function methods:release(key)
  run(self, setHeld, self._app, key, false)
end

local function moveMouse(running, x, y)
  input:_moveMouse(running, x, y, x - moment.mouseX, y - moment.mouseY)
end

--- In frame pixels from the top-left.
---@param x number
---@param y number
function methods:moveMouse(x, y)
  run(self, moveMouse, self._app, kinds.number.check(x, "moveMouse's x"), kinds.number.check(y, "moveMouse's y"))
end

--- Sets a button of the first gamepad with true or false, or one of its axes with a number.
---@param name string
---@param value boolean|number
function methods:setGamepad(name, value)
  if type(value) == "boolean" then
    run(
      self,
      input._moveGamepadButton,
      input,
      self._app,
      1,
      Gamepad.buttonKind.check(name, "a gamepad's button"),
      value
    )
  else
    name = Gamepad.axisKind.check(name, "a gamepad's axis")
    run(self, input._moveGamepadAxis, input, 1, name, kinds.number.check(value, "an axis's value"))
  end
end

local Class = class.define("Player", {
  methods = methods,
  fields = {
    app = {
      type = "table",
      doc = "What the script returned.",
      get = function(self)
        return self._app.definition
      end,
    },
    status = {
      type = "integer?",
      doc = "What the script gave `ms.quit`; nil until it has quit.",
      get = function(self)
        return self._status
      end,
    },
  },
})

--- Runs a scene script afresh, at time 0 with nothing held, and gives a player that steps it.
---@param path string a file or a folder, relative to the script that names it
---@return ms.Player
function player.load(path)
  path = sources.locate(paths.resolve(kinds.string.check(path, "load's path")))
  local own = { time = 0, deltaTime = 0, id = 0, mouseX = 0, mouseY = 0, _keys = {}, _buttons = {}, _gamepads = {} }
  local self = class.new(Class, { _folder = paths.folderOf(path), _own = own })
  persist.reset()
  run(self, function()
    local isOpen, source = pcall(sources.open, path)
    if not isOpen then
      errors.raise("%s", source)
    end
    rawset(self, "_app", app.start(source))
    self._app:setSize(moment.width, moment.height)
  end)
  return self
end

return player
