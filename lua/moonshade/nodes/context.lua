-- Contexts: values that hold while one node is built, and the nodes that read them.

local callbacks = require("moonshade.nodes.callbacks")
local composites = require("moonshade.nodes.composites")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local node = require("moonshade.nodes.node")
local registry = require("moonshade.nodes.registry")
local spelling = require("moonshade.base.spelling")
local storage = require("moonshade.nodes.storage")
local tables = require("moonshade.base.tables")
local types = require("moonshade.nodes.types")
local uniforms = require("moonshade.nodes.uniforms")
local values = require("moonshade.nodes.values")

local context = {}

local MAX_DEFERRED_DEPTH = 20000

local KEY_KINDS = {
  getUV = kinds.callback,
  getTextureLevel = kinds.callback,
  getOutput = kinds.callback,
  getAO = kinds.callback,
  getShadow = kinds.callback,
  nodeName = kinds.string,
}

local function checkValues(given)
  if type(given) ~= "table" or getmetatable(given) ~= nil then
    kinds.refuse("a context's values", "a table", given)
  end
  for key, kind in pairs(KEY_KINDS) do
    -- `false` switches off what an outer context set.
    if given[key] then
      kind.check(given[key], "a context's " .. key)
    end
  end
  return given
end

--- A variable among the values means what it held on the line that made the context.
local function presentValues(self)
  if not self._reads then
    return self._data
  end
  local present = {}
  for key, value in pairs(self._data) do
    present[key] = self._reads[value] or value
  end
  return present
end

local function lowerContext(builder, self)
  builder.contexts[self] = true
  local value = builder:lowerUnder(builder:derive(self, presentValues(self)), self._inputs[1])
  local name = self._data.nodeName
  return type(name) == "string" and composites.name(builder, value, name) or value
end

--- Adds the values that belong to a running Fn to `inputs`, so that the context cannot outlive them.
---@return table<ms.Node, ms.Node>? reads
local function readLocals(given, inputs)
  local reads
  for _, value in pairs(given) do
    if node.is(value) and value._scope then
      reads = reads or {}
      reads[value] = values.node(value, "a context's value")
      table.insert(inputs, reads[value])
    end
  end
  return reads
end

local MEMBERS = { get = {}, set = {}, methods = {} }

--- The table is kept, not copied: writing to it later is how a context changes.
---@param wrapped any
---@param given table
---@return ms.Node
local function newContext(wrapped, given)
  local operand = wrapped ~= nil and values.node(wrapped, "a context's node") or nil
  local inputs = { operand }
  local reads = operand and readLocals(given, inputs)
  local made = node.new(operand and operand.type or "void", lowerContext, inputs, given)
  wrapped = node.is(wrapped) and wrapped or operand
  made._members, made._reads, made._wrapped = MEMBERS, reads, wrapped
  made._innermost, made._place = wrapped and wrapped:getScope(), wrapped and wrapped._place
  return made
end

function MEMBERS.get.isContextNode()
  return true
end

function MEMBERS.get.node(self)
  return self._wrapped
end

function MEMBERS.get.value(self)
  return self._data
end

function MEMBERS.set.value(self, given)
  self._data = checkValues(given)
end

function MEMBERS.methods.getScope(self)
  return self._innermost or self
end

--- A node inside the same contexts as the one that `self` wraps.
local function rewrapped(self, inner)
  local layers = {}
  while self._innermost do
    table.insert(layers, self._data)
    self = self._wrapped
  end
  for i = #layers, 1, -1 do
    inner = newContext(inner, layers[i])
  end
  return inner
end

--- A method of the wrapped node, such as `sample`, gives its result under the same contexts.
function MEMBERS.forward(self, key)
  local inner = self._innermost
  if not inner or key == "setName" or key == "label" then
    return nil
  end
  local member = node.member(inner, key)
  if type(member) ~= "function" then
    return member
  end
  return function(_, ...)
    local result = member(inner, ...)
    return node.is(result) and rewrapped(self, result) or result
  end
end

---@param value any
---@return boolean
function context.is(value)
  return node.is(value) and value._members == MEMBERS
end

--- Writes the values of a context and of those directly inside it over `merged`, and notes each in `used`.
---@param mount ms.Node?
---@param merged table
---@param used? table<ms.Node, true>
---@return table merged
function context.merge(mount, merged, used)
  while context.is(mount) do
    ---@cast mount ms.Node
    tables.assign(merged, mount._data)
    if used then
      used[mount] = true
    end
    mount = mount._wrapped
  end
  return merged
end

function MEMBERS.methods.getFlowContextData(self)
  return context.merge(self, {})
end

context.mountKind = kinds.where("a context, as made by N.context({ ... })", context.is, "ms.Node")

context.new = registry.define("context", {
  doc = "context(node, values): the node, built with these values. context(values) makes one to mount.",
  example = 'N.context(N.fromContext("gain", 0), { gain = 0.5 })',
}, function(first, second)
  if node.is(first) or second ~= nil then
    return newContext(first, checkValues(second == nil and {} or second))
  end
  return newContext(nil, checkValues(first == nil and {} or first))
end)

registry.define("uniformFlow", {
  doc = "uniformFlow(node): within the node, a select evaluates both sides and does not branch.",
  example = "N.uniformFlow(N.select(N.frontFacing, N.uv().x, 0))",
}, function(wrapped)
  return newContext(wrapped, { uniformFlow = true })
end)

local setName = registry.define("setName", {
  doc = "setName(node, name): the node, under a name that the GLSL shows.",
  example = 'N.setName(N.sin(N.time), "pulse")',
}, function(wrapped, name)
  kinds.string.check(name, "setName's name")
  return newContext(values.node(wrapped, "setName's node"), { nodeName = name })
end)

registry.define("label", {
  doc = "label(node, name): the old name of setName. It warns once.",
  example = 'N.label(N.time, "now")',
}, function(wrapped, name)
  errors.warn("label() is deprecated: use setName()")
  return setName(wrapped, name)
end)

registry.define("replaceDefaultUV", {
  doc = "replaceDefaultUV(fn [, node]): a context whose getUV is fn, or always gives the node passed in its place.",
  example = "N.replaceDefaultUV(function() return N.uv() * 2 end, N.texture(picture))",
  receiver = 2,
}, function(source, wrapped)
  if type(source) == "function" then
    return newContext(wrapped, { getUV = source })
  end
  local uv = values.operand(source, "replaceDefaultUV's argument 1")
  local function getUV()
    return uv
  end
  return newContext(wrapped, { getUV = getUV })
end)

--- A plain value becomes a uniform, so that changing it needs no new program.
local function asNode(value, resultType, key)
  local format = not node.is(value) and storage.infer(value)
  local label = ("the context's '%s'"):format(tostring(key))
  if not format then
    return values.expect(value, resultType, label)
  end
  values.expect(format == "color" and { 0, 0, 0 } or value, resultType, label) -- for an error that names the key
  local isWhole = format == "float" and types.byName[resultType].base ~= "float"
  return values.expect(uniforms.new(value, isWhole and types.byName[resultType].base or format), resultType, label)
end

--- The value that the present context has under `key`, as a node; nil if it has none.
---@param builder ms.Builder
---@param key any
---@param resultType string
---@param origin? ms.Origin
---@return ms.Node?
function context.read(builder, key, resultType, origin)
  local value = builder.environment.values[key]
  if value == nil or (value == false and resultType ~= "bool") then
    return nil
  end
  -- Every reader of one key in one context gets the same node, and so the same uniform.
  local made, id = builder.environment.reads, ("%s %s"):format(resultType, tostring(key))
  made[id] = made[id] or errors.blaming(origin or builder.subject.origin, asNode, value, resultType, key)
  return made[id]
end

local function lowerFromContext(builder, self)
  local value = context.read(builder, self._data, self.type, self._origin)
  if not value then
    return builder:lower(self._inputs[1])
  end
  -- As with a callback, the value is built without its own key: { tint = tint * 0.5 } is no cycle.
  return builder:lowerUnder(builder:derive(self, {}, self._data), value)
end

registry.define("fromContext", {
  doc = "fromContext(key, default): the context's value under the key, as a node of the default's type.",
  example = 'N.fromContext("tint", N.vec3(1))',
}, function(key, default)
  kinds.string.check(key, "fromContext's key")
  local operand = values.storable(default, "fromContext's default")
  local made = node.new(operand.type, lowerFromContext, { operand }, key)
  made._isContextual, made._origin = true, errors.origin()
  return made
end)

local function lowerDeferred(builder, self)
  builder.lastDeferred, builder.deferredDepth = self, builder.deferredDepth + 1
  if builder.deferredDepth > MAX_DEFERRED_DEPTH then
    builder:fail(self, "the graph has a cycle: deferred nodes keep making new ones, over %d deep", MAX_DEFERRED_DEPTH)
  end
  local function check(value)
    return values.expect(value, self.type, "what deferred returns")
  end
  local given = callbacks.builderFor(builder)
  local result = callbacks.call(self._data, check, given)
  if not result then
    builder:fail(self, "deferred's function must return a %s node, and returned nothing", self.type)
  end
  local value = builder:lowerUnder(callbacks.environmentOf(given), result --[[@as ms.Node]])
  builder.deferredDepth = builder.deferredDepth - 1
  return value
end

context.typeKind = kinds.enum(spelling.keys(types.byName))

registry.define("deferred", {
  doc = "deferred(type, fn): the node that fn(builder) returns while a program is built, once for each context.",
  example = 'N.deferred("float", function(builder) return builder.material.transparent and 0.5 or 1 end)',
}, function(resultType, decide)
  context.typeKind.check(resultType, "deferred's type")
  local made = node.new(resultType, lowerDeferred, nil, kinds.callback.check(decide, "deferred's argument 2"))
  made._isContextual, made._origin = true, errors.origin()
  return made
end)

return context
