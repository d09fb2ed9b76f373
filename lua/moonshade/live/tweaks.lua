-- ms.tweak and ms.button. Tweaks are uniform nodes that the user can change, and whose changes outlive reloads.

local N = require("moonshade.nodes.core")
local choices = require("moonshade.live.tweak_choices")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local node = require("moonshade.nodes.node")
local overrides = require("moonshade.live.overrides")
local storage = require("moonshade.nodes.storage")
local tweakText = require("moonshade.live.tweak_text")

---@class ms.Tweak
---@field name string
---@field node any
---@field format string
---@field given any the value as the script wrote it
---@field default number[] and its scalars
---@field min number
---@field max number
---@field step? number
---@field isBounded boolean whether the script chose the range
---@field inherited? number[] what the last run's tweak held when this one was made
---@field group? string
---@field choices? ms.Choice[]
---@field isWord? boolean whether the node holds its choice's place
---@field origins (ms.Origin|false)[] of the first calls that named it

---@class ms.Button
---@field name string
---@field action function
---@field group? string

--- In the order in which they were made, and by name.
---@alias ms.Tweaks table<integer|string, ms.Tweak>

local tweaks = {
  --- Each run of a script has its own, among its surroundings.
  ---@type { declared?: ms.Tweaks, buttons?: table<integer|string, ms.Button> }
  ofRun = {},
}

--- Those of the run on show, and of the one before it, which tweaks that are made late inherit from.
---@type ms.Tweaks, ms.Tweaks
local shown, earlier = {}, {}

local NONE = {}

-- `update` may name a tweak in every frame, and finding a line makes garbage.
local MOST_ORIGINS = 64

local EXPECTED = "a number, boolean, colour or vector"
local CONTROLLED = { float = true, bool = true, color = true, vec2 = true, vec3 = true, vec4 = true }

-- The GPU's floats end here.
local BOUND = kinds.optional(kinds.range(-3e38, 3e38))

local GROUP = { kind = kinds.optional(kinds.string) }

local RANGE = kinds.record({
  min = { kind = BOUND },
  max = { kind = BOUND },
  step = { kind = kinds.optional(kinds.positive) },
  choices = { kind = kinds.optional(kinds.table) },
  group = GROUP,
})

local BUTTON_OPTIONS = kinds.record({ group = GROUP })

---@return ms.Tweaks
function tweaks.list()
  return tweaks.ofRun.declared or NONE
end

---@return ms.Tweaks
local function listToAddTo()
  tweaks.ofRun.declared = tweaks.ofRun.declared or {}
  return tweaks.ofRun.declared
end

---@param tweak ms.Tweak
---@return number[]
function tweaks.read(tweak)
  local source, scalars = tweak.node._data, {}
  for i = 1, source.format.count do
    scalars[i] = source.values[i - 1]
  end
  return scalars
end

---@param tweak ms.Tweak
---@param scalars number[]
function tweaks.write(tweak, scalars)
  local source = tweak.node._data
  for i, scalar in ipairs(scalars) do
    source.values[i - 1] = scalar
  end
  source.block.version = source.block.version + 1
end

---@param a number[]
---@param b number[]
---@return boolean
function tweaks.areEqual(a, b)
  for i = 1, #a == #b and #a or 0 do
    if not tweakText.isSame(a[i], b[i]) then
      return false
    end
  end
  return #a == #b
end

local areEqual = tweaks.areEqual

--- Nil if the script has given the node a value that is none of them.
---@param tweak ms.Tweak
---@param scalars? number[] if not its present ones
---@return ms.Choice?
function tweaks.choiceOf(tweak, scalars)
  scalars = scalars or tweaks.read(tweak)
  for _, choice in ipairs(tweak.choices or NONE) do
    if areEqual(choice.scalars, scalars) then
      return choice
    end
  end
end

---@param tweak ms.Tweak
---@param scalars? number[] if not its present ones
---@return string
function tweaks.describe(tweak, scalars)
  local choice = tweaks.choiceOf(tweak, scalars)
  return choice and choice.label or tweakText.format(tweak, scalars or tweaks.read(tweak))
end

---@param tweak ms.Tweak
---@return boolean
function tweaks.isChanged(tweak)
  return not areEqual(tweaks.read(tweak), tweak.default)
end

---@return ms.Tweaks
function tweaks.changed()
  local changed = {}
  for _, tweak in ipairs(tweaks.list()) do
    if tweaks.isChanged(tweak) then
      changed[#changed + 1], changed[tweak.name] = tweak, tweak
    end
  end
  return changed
end

---@param a ms.Tweak
---@param b? ms.Tweak
---@return boolean
local function areAlike(a, b)
  if b and (a.isWord or b.isWord) then
    return a.given == b.given
  end
  return b ~= nil and a.format == b.format and areEqual(a.default, b.default)
end

--- Takes over what the user has made of an earlier tweak, unless the script has a new value for it.
---@param tweak ms.Tweak
---@param old? ms.Tweak
local function inherit(tweak, old)
  if not old or not areAlike(tweak, old) or areEqual(tweaks.read(old), tweak.inherited or old.default) then
    return
  end
  tweak.inherited = tweaks.read(old)
  local scalars = tweaks.read(old)
  for i = 1, tweak.isBounded and #scalars or 0 do
    scalars[i] = math.min(math.max(scalars[i], tweak.min), tweak.max)
  end
  local choice = tweaks.choiceOf(tweak, scalars)
  if tweak.isWord then
    local isThere, same = pcall(choices.find, tweak.choices, old.node.value, "")
    choice = isThere and same or nil
  end
  tweaks.write(tweak, choice and choice.scalars or tweak.choices and tweak.default or scalars)
end

---@param given any
---@return table
local function readRange(given)
  if type(given) == "table" and getmetatable(given) == nil and #given == 2 and not (given.min or given.max) then
    local named = { min = given[1], max = given[2] }
    for key, value in pairs(given) do
      named[key] = type(key) == "string" and value or nil
    end
    given = named
  end
  local range = RANGE.check(given == nil and {} or given, "tweak's range")
  if range.choices and (range.min or range.max or range.step) then
    errors.raise("a tweak has choices or a range, and not both")
  end
  return range
end

--- The ends that the script leaves out have the value well inside them.
---@param tweak table
---@param range table
local function setRange(tweak, range)
  local least, most = math.min(unpack(tweak.default)), math.max(unpack(tweak.default))
  local reach = math.max(-least, most, math.abs(range.min or 0), math.abs(range.max or 0))
  reach = reach < 1 and 1 or reach * 2
  local goesBelowZero = least < 0 or (range.max or 1) <= 0
  tweak.min = range.min or goesBelowZero and -math.max(reach, -2 * (range.max or 0)) or 0
  tweak.max = range.max or reach
  tweak.step = range.step
  tweak.isBounded = range.min ~= nil and range.max ~= nil and tweak.format ~= "color" and tweak.format ~= "bool"
  if tweak.min >= tweak.max then
    errors.raise("tweak's min must be below its max, got %.14g and %.14g", tweak.min, tweak.max)
  end
end

--- A tweak with no name or range.
---@param value any
---@return table
local function holding(value)
  local format = storage.infer(value)
  if not (CONTROLLED[format] or node.is(value)) then
    kinds.refuse("tweak's value", EXPECTED, value)
  end
  -- A constant node, such as N.color("red"), serves as its value.
  local ok, uniform = pcall(N.uniform, value)
  if not ok and format then
    error(uniform, 0)
  elseif not (ok and CONTROLLED[uniform._data.format.name]) then
    kinds.refuse("tweak's value", EXPECTED, value)
  end
  local tweak = { format = uniform._data.format.name, node = uniform }
  tweak.default = tweaks.read(tweak)
  for _, scalar in ipairs(tweak.default) do
    BOUND.check(scalar, "tweak's value")
  end
  return tweak
end

---@param value any
---@param list ms.Choice[]
---@return table
local function choosing(value, list)
  local isWord = choices.areWords(list)
  local tweak = not isWord and holding(value)
  for place, choice in ipairs(list) do
    local held = tweak and holding(choice.value)
    if tweak and held and held.format ~= tweak.format then
      errors.raise("tweak's choices must be like its value, a %s; %s is a %s", tweak.format, choice.label, held.format)
    end
    choice.scalars = held and held.default or { place - 1 }
  end
  tweak = tweak or holding(choices.find(list, value, "tweak's value").scalars[1])
  tweak.choices, tweak.isWord = list, isWord
  if not tweaks.choiceOf(tweak) then
    choices.refuse(list, value, "tweak's value")
  end
  return tweak
end

---@param name string
---@param value any
---@param options any
---@return ms.Tweak
local function make(name, value, options)
  local range = readRange(options)
  local tweak = range.choices and choosing(value, choices.read(range.choices)) or holding(value)
  tweak.name, tweak.given, tweak.group, tweak.origins = name, value, range.group, {}
  setRange(tweak, range)
  if tweak.choices and type(value) == "string" then
    choices.giveWords(tweak, tweaks.choiceOf)
  end
  return tweak
end

---@param tweak ms.Tweak
---@param declared ms.Tweaks
local function add(tweak, declared)
  local name = tweak.name
  local typed = overrides.take(name)
  if typed then
    tweaks.write(tweak, tweakText.parse(tweak, typed, "--set " .. name))
  end
  declared[name], declared[#declared + 1] = tweak, tweak
  inherit(tweak, (declared == shown and earlier or shown)[name])
end

--- A uniform node with a control in the window. Naming it again gives the same node. With `choices` that are words,
--- its `.value` is the word, and `:is(word)` a bool node.
---@param name string
---@param value number|boolean|string|table a string is a colour, or one of the choices
---@param range? { min?: number, max?: number, step?: number, choices?: table, group?: string }|number[]
---@return ms.Node
function tweaks.declare(name, value, range)
  local declared = listToAddTo()
  local known = declared[kinds.string.check(name, "tweak's name")]
  if not known then
    add(make(name, value, range), declared)
  elseif not (rawequal(known.given, value) or areAlike(make(name, value, range), known)) then
    errors.raise("there is a tweak '%s' already, which started with another value (set its .value)", name)
  end
  local origins = declared[name].origins
  if #origins < MOST_ORIGINS then
    origins[#origins + 1] = errors.origin() or false
  end
  return declared[name].node
end

---@return table<integer|string, ms.Button>
function tweaks.buttons()
  return tweaks.ofRun.buttons or NONE
end

--- A button in the window, which the REPL's `:press` reaches too. Naming it again replaces its function.
---@param name string
---@param action fun()
---@param options? { group?: string }
function tweaks.button(name, action, options)
  local buttons = tweaks.ofRun.buttons or {}
  local button = buttons[kinds.string.check(name, "button's name")] or { name = name }
  button.action = kinds.callback.check(action, "button's function")
  button.group = options ~= nil and BUTTON_OPTIONS.check(options, "button's options").group or nil
  if not buttons[name] then
    buttons[name], buttons[#buttons + 1], tweaks.ofRun.buttons = button, button, buttons
  end
end

---@type ms.Keeper
tweaks.keeper = {
  commit = function()
    earlier, shown = shown, listToAddTo()
    -- The user may have gone on tweaking while the new scene's programs were built.
    for _, tweak in ipairs(shown) do
      inherit(tweak, earlier[tweak.name])
    end
  end,
  reset = function()
    for _, tweak in ipairs(shown) do
      tweaks.write(tweak, tweak.default)
    end
    earlier = {}
  end,
}

return tweaks
