-- The table that a scene script returns.

local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local spelling = require("moonshade.base.spelling")
local windowSettings = require("moonshade.live.window_settings")

local definition = {}

local EXAMPLE = "as in `return { scene = scene }` or `return { output = node }`"

---@param name string
---@param flag string
---@return ms.Kind
local function flagged(name, flag)
  return kinds.where(name, function(value)
    return type(value) == "table" and not class.isDisposed(value) and value[flag] == true
  end)
end

---@type table<string, ms.Kind>
local FIELDS = {
  scene = flagged("a Scene", "isScene"),
  camera = flagged("a camera", "isCamera"),
  output = flagged("a node", "isNode"),
  overlay = flagged("an Overlay", "isOverlay"),
  controls = kinds.boolean,
  update = kinds.callback,
  draw = kinds.callback,
  resize = kinds.callback,
  keypressed = kinds.callback,
  keyreleased = kinds.callback,
  mousepressed = kinds.callback,
  mousemoved = kinds.callback,
  mousereleased = kinds.callback,
  wheelmoved = kinds.callback,
  gamepadpressed = kinds.callback,
  gamepadreleased = kinds.callback,
}

local NAMES = spelling.keys(FIELDS)

--- A script may return values of its own as well, so only an evident slip is refused.
---@param returned table
local function checkSpelling(returned)
  for _, key in ipairs(spelling.keys(returned)) do
    if not FIELDS[key] then
      local nearest, edits = spelling.nearest(key, NAMES)
      if returned[nearest] == nil and edits <= (#key < 8 and 1 or 2) then
        errors.raise("the returned table has no field '%s' (did you mean '%s'?)", key, nearest)
      end
    end
  end
end

---@param returned any
local function check(returned)
  if returned == nil then
    errors.raise("the script must return what to draw, %s", EXAMPLE)
  elseif type(returned) ~= "table" or getmetatable(returned) ~= nil then
    errors.raise("the script must return a table, %s; got %s", EXAMPLE, errors.describe(returned))
  end
  checkSpelling(returned)
  windowSettings.of(returned)
  for _, name in ipairs(NAMES) do
    -- A script that draws for itself may well have a scene of its own by this name.
    if returned[name] ~= nil and not (name == "overlay" and returned.draw) then
      FIELDS[name].check(returned[name], "the returned " .. name)
    end
  end
  if not (returned.scene or returned.output or returned.draw or returned.overlay) then
    errors.raise("the returned table has no scene, output or draw; name what to draw, %s", EXAMPLE)
  end
end

---@param returned any
---@param origin ms.Origin the script has ended, so the stack cannot say where its `return` is
---@return table
function definition.check(returned, origin)
  -- On a stack of its own, or the mistake would be laid on a script that loaded this one.
  local ok, problem = coroutine.resume(coroutine.create(check), returned)
  if not ok then
    errors.raiseAt(origin, "%s", problem)
  end
  return returned
end

return definition
