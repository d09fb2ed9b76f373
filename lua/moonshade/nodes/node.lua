-- The node: a typed value in a shader graph. What kind of node it is lies in the function that lowers it.

local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local registry = require("moonshade.nodes.registry")
local scope = require("moonshade.nodes.scope")
local spelling = require("moonshade.base.spelling")

local node = {}

--- Swizzles and methods come through __index, so a node's own keys start with "_".
---@class ms.Node
---@field type string
---@field isNode true
---@field _lower fun(builder: ms.Builder, node: ms.Node): integer makes its value in the shader compiler
---@field _inputs ms.Node[]
---@field _data any whatever else its kind needs
---@field _scope? ms.Block|false the innermost block whose variables or counter it depends on
---@field _isContextual? boolean whether a context can change it
---@field _literal? number|false the Lua number that it stands for, which may still take another operand's type
---@field _isLoose? boolean a script's constant that reaches the program as a value: see literals.lua
---@field _isColor? boolean made by N.color
---@field _isVariable? boolean
---@field _site integer|ms.Site see sites.lua
---@field _original? ms.Node the shared node of which it is one caller's copy
---@field _isShared? boolean a function gives every caller this very node
---@field _place? ms.Place
---@field _parts? ms.Node[] of a composite that can be assigned to: its members, which can be too
---@field _members? ms.Members
---@field _origin? ms.Origin kept by nodes that can fail while building
---@field [string] any
---@operator add(any): ms.Node
---@operator sub(any): ms.Node
---@operator mul(any): ms.Node
---@operator div(any): ms.Node
---@operator mod(any): ms.Node
---@operator pow(any): ms.Node
---@operator unm: ms.Node

--- What one kind of node has beyond the common methods.
---@class ms.Members
---@field get? table<string, fun(node: ms.Node): any>
---@field set? table<string, fun(node: ms.Node, value: any)>
---@field methods? table<string, function>
---@field forward? fun(node: ms.Node, key: string): any

local NO_INPUTS, NO_MEMBERS = {}, {}
local UNDERSCORE = ("_"):byte()

--- operators.lua adds the arithmetic.
node.metatable = {}

--- Methods of every node that are not also functions of the module.
---@type table<string, function>
node.methods = {}

--- What all nodes of one type have, such as a struct's members. They come before any others.
---@type table<string, ms.Members>
node.membersOfType = {}

--- What `node.xy` and `node.xy = value` do, from the modules that own swizzles and assignment.
---@type { get: (fun(node: ms.Node, key: string): ms.Node?), set: fun(node: ms.Node, value: any): any }
node.components = {} --[[@as any]]

---@param value any
---@return boolean
function node.is(value)
  return getmetatable(value) == node.metatable
end

---@param type string
---@param lower fun(builder: ms.Builder, node: ms.Node): integer
---@param inputs? ms.Node[] none of them a variable: see values.operand
---@param data? any
---@return ms.Node
function node.new(type, lower, inputs, data)
  inputs = inputs or NO_INPUTS
  local home, isContextual = nil, false
  for i = 1, #inputs do
    home = scope.inner(home, scope.use(inputs[i]))
    isContextual = isContextual or inputs[i]._isContextual or false
  end
  local number = errors.nodeCount + 1
  errors.nodeCount = number
  -- The keys that every operation reads are false and not absent, which spares a call of __index. A ninth would double
  -- the table's size.
  local made = setmetatable({
    type = type,
    _lower = lower,
    _inputs = inputs,
    _data = data,
    _scope = false,
    _isContextual = isContextual,
    _literal = false,
    _site = number,
  }, node.metatable)
  return home and scope.adopt(made, home) or made
end

--- A kind's own methods rely on what only its nodes hold.
local function guarded(key, method)
  local function call(self, ...)
    local methods = node.is(self) and (self._members or NO_MEMBERS).methods
    if not (methods and methods[key] == method) then
      errors.raise("call %s with a colon, on the node that has it; got %s", key, errors.describe(self))
    end
    return errors.leave(errors.nodeCount, method(self, ...))
  end
  class.unguarded[call] = method
  return call
end

---@param access "get"|"set"
---@return ms.Members
local function membersWith(self, access, key)
  local ofType = node.membersOfType[self.type]
  return ofType and ofType[access][key] and ofType or self._members or NO_MEMBERS
end

--- A member that this kind of node has and others lack, or nil.
---@param self ms.Node
---@param key string
---@return any member
---@return boolean? found
function node.member(self, key)
  local members = membersWith(self, "get", key)
  if members.get and members.get[key] then
    return members.get[key](self), true
  end
  local method = members.methods and members.methods[key]
  local member = method and guarded(key, method) or members.forward and members.forward(self, key)
  return member, member ~= nil
end

local function refuseMember(self, key)
  local members = self._members or NO_MEMBERS
  local known = {}
  if node.membersOfType[self.type] then
    local names = spelling.keys(node.membersOfType[self.type].get)
    errors.raise("a %s has no member '%s'%s", self.type, key, spelling.hint(key, names))
  end
  for _, names in ipairs({ members.get or {}, members.methods or {}, node.methods }) do
    for name in pairs(names) do
      known[name] = true
    end
  end
  for name, entry in pairs(registry.entries) do
    known[name] = known[name] or entry.method
  end
  errors.raise("a %s node has no member '%s'%s", self.type, key, registry.hint(key, spelling.keys(known)))
end

local publicMember = errors.entryPoint(function(self, key)
  local member, found = node.member(self, key)
  if found then
    return member
  end
  member = node.methods[key] or node.components.get(self, key)
  if member or key:find("^is%u") then
    return member
  end
  local entry = registry.find(key)
  return entry and entry.method or refuseMember(self, key)
end)

function node.metatable.__index(self, key)
  if type(key) ~= "string" then
    errors.raise("a node cannot be indexed by %s (use :element(i), which counts from 0)", errors.describe(key))
  elseif key:byte(1) == UNDERSCORE then
    return nil
  elseif key == "isNode" then
    return true
  end
  return publicMember(self, key) -- a tail call, so that its caller is the script
end

function node.metatable.__newindex(self, key, value)
  if type(key) == "string" and key:byte(1) == UNDERSCORE then
    rawset(self, key, value)
    return
  end
  local setters = membersWith(self, "set", key).set
  if setters and setters[key] then
    setters[key](self, value)
    return
  end
  local target = type(key) == "string" and node.components.get(self, key)
  if not target then
    local hint = key == "value" and " (only a uniform or a texture has one)" or ""
    errors.raise("cannot set '%s' on a %s node%s", tostring(key), self.type, hint)
  end
  return node.components.set(target --[[@as ms.Node]], value)
end

function node.metatable.__tostring(self)
  return ("a %s node"):format(self.type)
end

function node.metatable.__lt()
  errors.raise("nodes cannot be compared with < or >: use a:lessThan(b) or a:greaterThan(b)")
end

function node.metatable.__le()
  errors.raise("nodes cannot be compared with <= or >=: use a:lessThanEqual(b) or a:greaterThanEqual(b)")
end

function node.metatable.__call(self)
  errors.raise("a %s node is a value, and cannot be called (leave out the parentheses)", self.type)
end

--- The node that gives this one its meaning: itself, unless it is a context.
function node.methods.getScope(self)
  return self
end

return node
