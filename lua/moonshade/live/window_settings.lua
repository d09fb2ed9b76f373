-- The `window` that a script returns.

local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local spelling = require("moonshade.base.spelling")

local windowSettings = {}

---@class ms.WindowSettings
---@field title? string
---@field size? integer[]
---@field panel? boolean
---@field fullscreen? boolean

local SIDE = kinds.integer(1, 16384)

local function checkSize(size, label)
  local isVector = type(size) == "cdata" and require("moonshade.base.components").typeOf(size) == "vec2"
  if not (isVector or type(size) == "table" and #size == 2) then
    kinds.refuse(label, "{ width, height }", size)
  end
  SIDE.check(isVector and size.x or size[1], "the window's width")
  SIDE.check(isVector and size.y or size[2], "the window's height")
end

local CHECKS =
  { title = kinds.string.check, size = checkSize, panel = kinds.boolean.check, fullscreen = kinds.boolean.check }
local NAMES = spelling.keys(CHECKS)

local NONE = {}

--- A script may have a `window` of its own, such as a mesh. That is no plain table with a name like one of these.
---@param window any
---@return boolean
local function isMeant(window)
  if type(window) == "table" and getmetatable(window) == nil then
    for key in pairs(window) do
      if CHECKS[key] or type(key) == "string" and select(2, spelling.nearest(key, NAMES)) <= 1 then
        return true
      end
    end
  end
  return false
end

--- Checked, and empty if the script has none.
---@param returned table
---@return ms.WindowSettings
function windowSettings.of(returned)
  if not isMeant(returned.window) then
    return NONE
  end
  for key, value in pairs(returned.window) do
    if not CHECKS[key] then
      errors.raise("the returned window has no field '%s'%s", tostring(key), spelling.hint(key, NAMES))
    end
    CHECKS[key](value, "the window's " .. key)
  end
  return returned.window
end

--- Nothing, if it names no size.
---@param settings ms.WindowSettings
---@return integer? width, integer? height
function windowSettings.sizeOf(settings)
  local size = settings.size --[[@as any]]
  if size then
    return size.x or size[1], size.y or size[2]
  end
end

return windowSettings
