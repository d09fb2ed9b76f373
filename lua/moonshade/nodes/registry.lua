-- Everything that `require "moonshade.nodes"` exports, each declared once with its help text and an example.

local errors = require("moonshade.base.errors")
local scope = require("moonshade.nodes.scope")
local spelling = require("moonshade.base.spelling")

local registry = {}

---@class ms.NodeEntry
---@field name string
---@field doc string
---@field example string a Lua expression with `N`, `ms` and a texture called `picture` in scope
---@field value ms.Node|function
---@field receiver? integer|false the argument that it is a method of, if not the first
---@field method? function what `node:name(...)` calls

---@type table<string, ms.NodeEntry>
registry.entries = {}

--- The exported values by name, for the runtime's own graphs. A module requires those that declare what it uses.
---@type table<string, any>
registry.values = {}

local pending, modulesByName = {}, {}

-- What other shading languages, and other versions of three.js's, call things.
local KNOWN_AS = {
  atan2 = "atan",
  cond = "select",
  For = "Loop",
  lerp = "mix",
  rand = "hash",
  random = "hash",
  rsqrt = "inversesqrt",
  timerGlobal = "time",
  timerLocal = "time",
  tslFn = "Fn",
  While = "Loop",
}

local function checkCount(name, most, ...)
  for i = most + 1, select("#", ...) do
    if select(i, ...) ~= nil then
      errors.raise("%s takes %d argument%s, got %d", name, most, most == 1 and "" or "s", select("#", ...))
    end
  end
end

--- Lua drops arguments that are left over, and with them a script's meaning.
local function strict(name, call)
  local shape = debug.getinfo(call, "u")
  if shape.isvararg then
    return call
  end
  return function(...)
    checkCount(name, shape.nparams, ...)
    return call(...)
  end
end

local function methodOfLast(name, call, arity)
  return function(self, ...)
    checkCount(":" .. name, arity - 1, ...)
    local arguments = { ... }
    arguments[arity] = self
    return call(unpack(arguments, 1, arity))
  end
end

--- A function is also a method of its first argument, or of the argument at position `receiver`.
---@generic T
---@param name string
---@param help { doc: string, example: string, receiver?: integer|false }
---@param value T
---@return T
function registry.define(name, help, value)
  local entry = { name = name, value = value, method = false }
  if type(value) == "function" then
    entry.value = errors.entryPoint(strict(name, value))
    entry.method = help.receiver and errors.entryPoint(methodOfLast(name, value, help.receiver)) or entry.value
  end
  registry.entries[name], registry.values[name] = setmetatable(entry, { __index = help }), value
  return value
end

--- Exports a function under a second name.
---@param name string
---@param original string
function registry.alias(name, original)
  local example = registry.entries[original].example:gsub("([.:])" .. original .. "%(", "%1" .. name .. "(")
  registry.define(name, { doc = ("The same as %s."):format(original), example = example }, registry.values[original])
end

--- Names modules that define more entries. They are loaded, in order, only when a name is not found.
---@param modules string[]
function registry.defer(modules)
  for i, module in ipairs(modules) do
    table.insert(pending, i, module)
  end
end

--- Names the module that defines each of some entries. It is loaded for that name alone.
---@param modules table<string, string>
function registry.deferEach(modules)
  for name, module in pairs(modules) do
    modulesByName[name] = module
  end
end

---@param name any
---@return ms.NodeEntry?
function registry.find(name)
  for _, module in ipairs(pending) do
    if registry.entries[name] or modulesByName[name] then
      break
    end
    -- A module's own graphs are no part of the Fn that happens to name it first.
    scope.record(nil, require, module)
  end
  if modulesByName[name] and not registry.entries[name] then
    scope.record(nil, require, modulesByName[name])
  end
  return registry.entries[name]
end

--- Every entry, by name.
---@return table<string, ms.NodeEntry>
function registry.all()
  registry.find(nil)
  for name in pairs(modulesByName) do
    registry.find(name)
  end
  return registry.entries
end

--- The end of a message about an unknown name.
---@param name any
---@param choices? string[] by default, every entry
---@return string
function registry.hint(name, choices)
  return KNOWN_AS[name] and (" (use '%s')"):format(KNOWN_AS[name])
    or spelling.hint(name, choices or spelling.keys(registry.all()))
end

return registry
