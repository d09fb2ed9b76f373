-- Branches and Discard, and what loops share with them.

local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local node = require("moonshade.nodes.node")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local scope = require("moonshade.nodes.scope")
local values = require("moonshade.nodes.values")
local variables = require("moonshade.nodes.variables")
local C = require("moonshade.native").C

local statements = {}

-- Each else nests one deeper, and drivers bear only so much, so a long chain of ElseIf is cut into runs.
local BRANCHES_A_RUN = 24
local TRUE, FALSE = primitives.constant("bool", { 1 }), primitives.constant("bool", { 0 })

--- Runs the function that fills a block.
---@param block ms.Block
---@param body any
---@param label string
---@return ms.Block
local function recordBody(block, body, label, ...)
  local result = scope.record(block, kinds.callback.check(body, label), ...)
  local isValue = type(result) == "number" or (node.is(result) and result.type ~= "void")
  if isValue and variables.onlyReads(block) then
    errors.raise("%s cannot return a value (assign it to a variable, or use N.select)", label)
  end
  return block
end

--- Sets a long chain's flag, which says that no branch has been taken so far.
local function setUndecided(builder, chain, value)
  C.ms_shader_store(builder.shader, builder.locals[chain], 0, nil, builder:lower(value))
end

--- Counts the turns of the loops that the present stage has so far.
---@return number
local function addTurns(builder, count)
  local key = "turns of " .. builder.stage
  builder.shared[key] = (builder.shared[key] or 0) + count
  return builder.shared[key]
end

--- Lowers a block, and gives the turns of its loops without counting them.
local function turnsOf(builder, block)
  local before = addTurns(builder, 0)
  builder:lowerBlock(block)
  local own = addTurns(builder, 0) - before
  addTurns(builder, -own)
  return own
end

statements.recordBody, statements.addTurns, statements.turnsOf = recordBody, addTurns, turnsOf

local function lowerIf(builder, statement)
  C.ms_shader_if(builder.shader, builder:lower(statement.condition))
  local most = turnsOf(builder, statement.whenTrue)
  if statement.whenFalse then
    C.ms_shader_else(builder.shader)
    most = math.max(most, turnsOf(builder, statement.whenFalse))
  elseif statement.endsRunOf then
    C.ms_shader_else(builder.shader)
    setUndecided(builder, statement.endsRunOf, TRUE)
  end
  C.ms_shader_end(builder.shader)
  addTurns(builder, most)
end

local function lowerLongChain(builder, chain)
  local outer = builder.locals[chain]
  builder.locals[chain] = C.ms_shader_variable(builder.shader, builder:lower(FALSE), "undecided")
  lowerIf(builder, chain)
  for _, run in ipairs(chain.laterRuns) do
    C.ms_shader_if(builder.shader, C.ms_shader_load(builder.shader, builder.locals[chain]))
    setUndecided(builder, chain, FALSE)
    builder:lowerBlock(run)
    C.ms_shader_end(builder.shader)
  end
  builder.locals[chain] = outer
end

local function appendIf(what, condition, body)
  local statement = { lower = lowerIf, condition = condition }
  statement.whenTrue = recordBody(scope.block(), body, what .. "'s body")
  scope.append(what, statement)
  return statement
end

--- What If returns.
---@class ms.Branch
---@field block ms.Block where the first If of the chain stands
---@field position integer its place there
---@field nodeCount integer how many nodes its call had made at the end of the last body
---@field last ms.Statement
---@field count integer of its conditions
---@field leaves? boolean whether every body so far does
local Branch = {}
Branch.__index = Branch

---@param mayFollow fun(statement: ms.Statement): any what may have been recorded since the last body
local function checkChain(self, what, mayFollow)
  if getmetatable(self) ~= Branch then
    errors.raise("call %s with a colon, as in N.If(...):%s(...)", what, what)
  end
  local follows = self.block == scope.current() and not self.last.whenFalse
  for i = self.position + 1, #self.block.statements do
    follows = follows and mayFollow(self.block.statements[i])
  end
  if not follows then
    errors.raise("%s must directly follow its If or ElseIf", what)
  end
end

local function isPartOfExpression(statement)
  return statement.defines or statement.isFromCall
end

--- Lua evaluated an ElseIf's condition before the call. What that recorded, such as reads, belongs in the else.
---@param self ms.Branch
---@param otherwise ms.Block
local function moveCondition(self, otherwise)
  local recorded, nodes = self.block.statements, self.block.call.nodes
  for i = self.position + 1, #recorded do
    otherwise.statements[i - self.position], recorded[i] = recorded[i], nil
  end
  for i = self.nodeCount + 1, #nodes do
    if scope.home(nodes[i]) == self.block then
      nodes[i]._scope = otherwise
    end
  end
end

---@param self ms.Branch
---@param run ms.Block
local function startRun(self, run)
  local chain = self.block.statements[self.position]
  chain.lower, chain.laterRuns, self.last.endsRunOf = lowerLongChain, chain.laterRuns or {}, chain
  table.insert(chain.laterRuns, run)
end

---@param condition any
---@param body function
---@return ms.Branch
function Branch:ElseIf(condition, body)
  checkChain(self, "ElseIf", isPartOfExpression)
  condition = values.condition(condition, "ElseIf's condition")
  local otherwise = scope.block()
  moveCondition(self, otherwise)
  local statement = scope.record(otherwise, appendIf, "ElseIf", condition, body)
  if self.count % BRANCHES_A_RUN == 0 then
    startRun(self, otherwise)
  else
    self.last.whenFalse = otherwise
  end
  self.leaves = self.leaves and statement.whenTrue.leaves
  self.last, self.count, self.nodeCount = statement, self.count + 1, #self.block.call.nodes
  return self
end

---@param body function
---@return ms.Branch
function Branch:Else(body)
  checkChain(self, "Else", function() end)
  self.last.whenFalse = recordBody(scope.block(), body, "Else's body")
  self.block.leaves = self.block.leaves or (self.leaves and self.last.whenFalse.leaves)
  return self
end

Branch.ElseIf, Branch.Else = errors.entryPoint(Branch.ElseIf), errors.entryPoint(Branch.Else)

local If = registry.define("If", {
  doc = "If(condition, body):ElseIf(condition, body):Else(body): runs a body's statements where its condition holds.",
  example = "N.Fn(function() local v = N.toVar(0); N.If(N.frontFacing, function() v:assign(1) end); return v end)()",
}, function(condition, body)
  local block = scope.require("If")
  local branch = { isBranch = true, block = block, count = 1 }
  branch.last = appendIf("If", values.condition(condition, "If's condition"), body)
  branch.position, branch.nodeCount, branch.leaves = #block.statements, #block.call.nodes, branch.last.whenTrue.leaves
  return setmetatable(branch, Branch)
end)

local function lowerDiscard(builder, statement)
  builder:requireFragment(statement, "Discard")
  C.ms_shader_discard(builder.shader)
end

registry.define("Discard", {
  doc = "Discard([condition]): drops this pixel, always or where the condition holds.",
  example = "N.Fn(function() N.Discard(N.uv().x:lessThan(0.5)); return 1 end)()",
}, function(...)
  scope.require("Discard")
  local statement = { lower = lowerDiscard, _origin = errors.origin() }
  local function discard()
    scope.append("Discard", statement)
    scope.affect(0)
    scope.require("Discard").leaves = true
  end
  -- A nil that is passed is a slip, and must not drop every pixel.
  if select("#", ...) == 0 then
    discard()
  else
    If(values.condition(..., "Discard's condition"), discard)
  end
end)

return statements
