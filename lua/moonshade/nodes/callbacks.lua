-- Calling a script's function in the middle of a build, and the builder that it is handed.

local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local node = require("moonshade.nodes.node")
local scope = require("moonshade.nodes.scope")
local tables = require("moonshade.base.tables")
local values = require("moonshade.nodes.values")

local callbacks = {}

local MATERIAL_KEYS = { "material", "getUV", "getOutput", "getTextureLevel", "getAO", "getShadow" }

--- A copy of a context without the keys that belong to one material.
---@param context table
---@return table
function callbacks.sharedContext(context)
  local shared = {}
  for key, value in pairs(context) do
    if type(key) == "string" then
      shared[key] = value
    end
  end
  for _, key in ipairs(MATERIAL_KEYS) do
    shared[key] = nil
  end
  return shared
end

---@return ms.Builder
local function running(self)
  local builder = self._builder
  if not builder.shader then
    errors.raise("this builder has finished: it is valid only inside the callback that it was given to")
  end
  return builder
end

--- A script works on a copy, so that whatever it writes there never reaches a node's siblings.
---@return table
local function ownContext(self)
  local builder = running(self)
  self._context = self._context or tables.copy(builder.environment.values)
  return self._context
end

local function plainTable(value, label)
  if type(value) ~= "table" or getmetatable(value) ~= nil then
    kinds.refuse(label, "a plain table", value)
  end
  return value
end

local methods = {}

--- The present context.
---@return table
function methods.getContext(self)
  running(self).readsMaterial = true
  return ownContext(self)
end

--- Replaces the context, for what this builder builds next.
---@param context table
function methods.setContext(self, context)
  running(self)
  self._context = plainTable(context, "setContext's argument")
end

--- Merges values into a copy of the context, and gives the previous one.
---@param changes table
---@return table
function methods.addContext(self, changes)
  local previous = methods.getContext(self)
  self._context = tables.merged(previous, plainTable(changes, "addContext's argument"))
  return previous
end

--- A copy of the context without the material and the callbacks that belong to it.
---@return table
function methods.getSharedContext(self)
  return callbacks.sharedContext(ownContext(self))
end

local function lowerBound(builder, self)
  return builder:lowerUnder(builder:environmentOf(self._data), self._inputs[1])
end

--- The node as it is under the present context.
---@return ms.Node
function methods.build(self, value)
  local context, operand = tables.copy(ownContext(self)), values.node(value, "build's argument")
  local bound = node.new(operand.type, lowerBound, { operand }, context)
  bound._isContextual = false
  return bound
end

local ScriptBuilder = class.define("Builder", {
  methods = methods,
  fields = {
    context = { doc = "The present context.", get = methods.getContext },
    material = {
      doc = "The material being built.",
      get = function(self)
        local builder = running(self)
        builder.readsMaterial = true
        return builder.subject.material
      end,
    },
    stage = {
      doc = '"vertex" or "fragment".',
      get = function(self)
        return running(self).stage
      end,
    },
  },
})

--- What a script sees of a builder.
---@param builder ms.Builder
---@return table
function callbacks.builderFor(builder)
  return class.new(ScriptBuilder, { _builder = builder })
end

--- The environment with the context that a script left in its builder.
---@param given table what builderFor made
---@return ms.Environment
function callbacks.environmentOf(given)
  local builder = given._builder
  return given._context and builder:environmentOf(given._context) or builder.environment
end

--- Where a script's function starts, for a fault in what it returns.
---@param callback function
---@return ms.Origin?
function callbacks.originOf(callback)
  local info = debug.getinfo(callback, "S")
  local file = errors.isScriptSource(info.source) and info.source:match("^[@=](.*)")
  return file and { file = file, line = info.linedefined } or nil
end

--- Calls a function that returns a node, which `convert` checks. Gives nil if it returns nothing.
---@param callback function
---@param convert fun(result: any): ms.Node
---@return ms.Node?
function callbacks.call(callback, convert, ...)
  -- A tail call may leave no frame of the script's, and the search for one would then cross the whole stack.
  local origin = callbacks.originOf(callback)
  local result = errors.blaming(origin, scope.record, nil, callback, ...)
  if result ~= nil then
    return errors.blaming(origin, convert, result)
  end
end

local NO_CHANGES = {}

local function lowerWithout(builder, self)
  return builder:lowerUnder(builder:derive(self._data, NO_CHANGES, self._data), self._inputs[1])
end

--- Calls the function that the context has under `key`, if any, with the arguments and then the builder.
--- Its result is built without that key, so that it may use the very nodes that call it.
---@param builder ms.Builder
---@param key string
---@param resultType string
---@param argument any
---@return ms.Node?
function callbacks.ask(builder, key, resultType, argument)
  local callback = builder.environment.values[key]
  if not callback then
    return nil
  elseif type(callback) ~= "function" then
    builder:fail(nil, "a context's %s must be a function, got %s", key, errors.describe(callback))
  end
  local result = callbacks.call(callback, function(value)
    return values.convert(value, resultType, ("what %s returns"):format(key))
  end, argument, callbacks.builderFor(builder))
  return result and node.new(resultType, lowerWithout, { result }, key)
end

return callbacks
