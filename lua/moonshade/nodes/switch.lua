-- N.Switch, which is a chain of Ifs on one value. So no case falls through, and Break leaves the Loop around it.

local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local registry = require("moonshade.nodes.registry")
local scope = require("moonshade.nodes.scope")
local values = require("moonshade.nodes.values")

local N = registry.values

---@class ms.Switch
---@field value ms.Node
---@field block ms.Block
---@field length integer of that block, after the last Case
---@field seen table<number, true> the Lua numbers that have a Case
---@field branch? ms.Branch
---@field isClosed? boolean
local Switch = {}
Switch.__index = Switch

local function checkFollows(self, what)
  if getmetatable(self) ~= Switch then
    errors.raise("call %s with a colon, as in N.Switch(x):%s(...)", what, what)
  end
  local follows = self.block == scope.current() and not self.isClosed
  for i = self.length + 1, #self.block.statements do
    local statement = self.block.statements[i]
    follows = follows and what == "Case" and (statement.defines or statement.isFromCall)
  end
  if not follows then
    errors.raise("%s must directly follow its Switch or Case", what)
  end
end

---@param self ms.Switch
local function matches(self, given)
  if type(given) == "number" then
    if self.seen[kinds.number.check(given, "Case's value")] then
      errors.raise("this Switch has a Case for %s already", given)
    end
    self.seen[given] = true
  end
  return self.value:equal(values.expect(given, self.value.type, "Case's value"))
end

--- Takes one or more values, and then the body.
---@return ms.Switch
function Switch:Case(...)
  checkFollows(self, "Case")
  local count, condition = select("#", ...), nil
  if count < 2 then
    errors.raise("Case takes one or more values, and then a function")
  end
  local body = kinds.callback.check(select(count, ...), "Case's last argument")
  for i = 1, count - 1 do
    local test = matches(self, (select(i, ...)))
    condition = condition and condition:Or(test) or test
  end
  self.branch = self.branch and self.branch:ElseIf(condition, body) or N.If(condition, body)
  self.length = #self.block.statements
  return self
end

---@param body function
---@return ms.Switch
function Switch:Default(body)
  checkFollows(self, "Default")
  kinds.callback.check(body, "Default's argument")
  if not self.branch then
    errors.raise("Default must follow a Case")
  end
  self.branch:Else(body)
  self.isClosed = true
  return self
end

Switch.Case, Switch.Default = errors.entryPoint(Switch.Case), errors.entryPoint(Switch.Default)

registry.define("Switch", {
  doc = "Switch(x):Case(1, 2, body):Default(body): runs the first body that has x among its values, and no other.",
  example = "N.Fn(function(i) local v = N.toVar(0); N.Switch(i):Case(0, function() v:assign(1) end); return v end)(0)",
}, function(value)
  local block = scope.require("Switch")
  local operand, own = values.operand(value, "Switch's value")
  if own.count > 1 then
    errors.raise("Switch's value must be one number, got %s", own.name)
  end
  return setmetatable(
    { isBranch = true, value = operand, block = block, length = #block.statements, seen = {} },
    Switch
  )
end)
