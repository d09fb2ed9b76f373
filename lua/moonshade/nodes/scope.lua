-- Where a statement goes, and where a value may be used, while the body of an Fn is being recorded.

local errors = require("moonshade.base.errors")

local scope = {}

---@class ms.Block
---@field statements ms.Statement[]
---@field parent? ms.Block
---@field firstSite? integer the order of the first of the script's nodes that was made in it
---@field call ms.Call
---@field depth integer
---@field isOpen boolean while it is being recorded
---@field builder? ms.Builder the last one to lower it
---@field isLoop? boolean
---@field breaks? boolean whether that loop has a Break
---@field mayReturn? boolean whether a Return of its call lies within it
---@field leaves? boolean whether no way through it reaches its end
---@field mergedInto? ms.Block set once a call's statements have become its caller's

--- One call of an Fn, and what it has done beyond its own block.
---@class ms.Call
---@field caller? ms.Call
---@field depth integer of its block
---@field reach number the depth of the outermost block that it has affected; 0 once it discards
---@field outerScope? ms.Block the innermost block outside it that its values depend on
---@field outerReads ms.Statement[]
---@field isContextual boolean
---@field returns? ms.Statement[] its Returns so far
---@field varyings? ms.VaryingUses of an outermost call
---@field memoryReads? table<any, true> the buffers and workgroups' arrays that it reads, or any call within it
---@field memoryWrites? table<any, true> of an outermost call: those that it writes, likewise
---@field precedesKernel? boolean it is outermost and touches memory, so a kernel that uses it runs it first
---@field nodes ms.Node[] all that belong to a block, in the order made; one list for a call and those inside it
---@field firstNode? integer where its own start in that list

local MAX_DEPTH = 128

---@type ms.Block?
local current

---@return ms.Block?
function scope.current()
  return current
end

--- The block that a node belongs to. It must have one.
---@param node ms.Node
---@return ms.Block
function scope.home(node)
  local block = node._scope --[[@as ms.Block]]
  while block.mergedInto do
    block = block.mergedInto --[[@as ms.Block]]
  end
  return block
end

--- Makes a node belong to an open block.
---@param node ms.Node
---@param block ms.Block
---@return ms.Node
function scope.adopt(node, block)
  node._scope = block
  table.insert(block.call.nodes, node)
  return node
end

---@param a ms.Block?
---@param b ms.Block?
---@return ms.Block?
function scope.inner(a, b)
  if a and b then
    return b.depth > a.depth and b or a
  end
  return a or b
end

--- Checks that a node may be used here, and gives the open block that it belongs to, if any.
--- A callback may use the values of a block that is being built around it.
---@param node ms.Node
---@return ms.Block?
function scope.use(node)
  local call = current and current.call
  if call and node._isContextual then
    call.isContextual = true
  end
  if not node._scope then
    return nil
  end
  local home = scope.home(node)
  if home.builder and home.builder.blocks[home] then
    return nil
  elseif not home.isOpen then
    local what = node._isVariable and "variable" or "value"
    errors.raise("this %s belongs to an Fn, If or Loop that has ended (assign it to a variable made before that)", what)
  end
  while call and home.depth < call.depth do
    call.outerScope = scope.inner(call.outerScope, home)
    call = call.caller
  end
  return home
end

---@param what string
---@return ms.Block
function scope.require(what)
  if not current then
    errors.raise("%s is a statement, and works only inside N.Fn(function() ... end)", what)
  end
  return current --[[@as ms.Block]]
end

--- Adds a statement to the current block.
---@param what string
---@param statement ms.Statement
function scope.append(what, statement)
  table.insert(scope.require(what).statements, statement)
end

--- A block inside the current one, which it does not yet replace.
---@param isCall? boolean whether it is the body of a new call
---@return ms.Block
function scope.block(isCall)
  local depth = current and current.depth + 1 or 1
  local call = current and current.call
  if depth > MAX_DEPTH then
    errors.raise("Fn, If and Loop nest at most %d deep (a shader function cannot call itself)", MAX_DEPTH)
  elseif isCall then
    local nodes = call and call.nodes or {}
    call = { caller = call, depth = depth, reach = math.huge, outerReads = {}, isContextual = false, nodes = nodes }
    call.firstNode = #nodes + 1
  end
  return { statements = {}, parent = current, call = call, depth = depth, isOpen = false }
end

--- Runs a script's function with `block` as the current one, or with none.
---@param block ms.Block?
---@param body function
---@return any result
function scope.record(block, body, ...)
  local previous = current
  current = block
  if block then
    block.isOpen = true
  end
  local ok, result = pcall(body, ...)
  current = previous
  if block then
    block.isOpen = false
  end
  if not ok then
    error(errors.explain(result), 0)
  end
  return result
end

--- Notes that the current call changes something in the block at this depth.
---@param depth number
function scope.affect(depth)
  local call = assert(current).call
  call.reach = math.min(call.reach, depth)
end

return scope
