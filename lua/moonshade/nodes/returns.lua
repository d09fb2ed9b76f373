-- N.Return. A call is written out in its caller, so a Return stores the results and clears a flag, and all that
-- follows it runs only under that flag. Breaking out of a loop of one turn would be shorter, but work is moved out of
-- loops, and llvmpipe gives wrong results for one with very many breaks.

local composites = require("moonshade.nodes.composites")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local node = require("moonshade.nodes.node")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local scope = require("moonshade.nodes.scope")
local types = require("moonshade.nodes.types")
local values = require("moonshade.nodes.values")
local variables = require("moonshade.nodes.variables")
local C = require("moonshade.native").C

local returns = {}

local TRUE, FALSE = primitives.constant("bool", { 1 }), primitives.constant("bool", { 0 })

--- Results as nodes. An If or a Switch is none, though it may stand after Lua's `return`.
---@param label string
---@return ms.Node[]
function returns.listOf(label, ...)
  local list = { ... }
  if type(list[1]) == "table" and rawget(list[1], "isBranch") then
    return {}
  end
  local count = table.maxn(list)
  for i = 1, count do
    list[i] = count == 1 and values.node(list[i], label)
      or values.storable(list[i], ("value %d of %s"):format(i, label))
  end
  return list
end

local function store(builder, variable, value)
  for i, part in ipairs(variable._parts or {}) do
    store(builder, part, value[i])
  end
  if not variable._parts then
    C.ms_shader_store(builder.shader, builder.locals[variable], 0, nil, value)
  end
end

local function lowerReturn(builder, statement)
  for i, variable in ipairs(statement.variables) do
    local given = statement.values[i]
    local value = builder:lower(given)
    if given.type ~= variable.type then
      value = C.ms_shader_construct(builder.shader, types.id(variable.type), ffi.new("ms_value[1]", value), 1)
    end
    store(builder, variable, value)
  end
  if not statement.isLast then
    store(builder, statement.running, builder:lower(FALSE))
  end
end

registry.define("Return", {
  doc = "Return([value, ...]): ends the innermost Fn, or a kernel, with these results.",
  example = "N.Fn(function(x) N.If(x:lessThan(0.5), function() N.Return(0) end); return x end)(N.uv().x)",
}, function(...)
  local block = scope.require("Return")
  local call, statement = block.call, { lower = lowerReturn, values = {}, _origin = errors.origin() }
  for i = 1, select("#", ...) do
    statement.values[i] = values.storable(select(i, ...), "Return's value")
  end
  block.leaves, call.returns = true, call.returns or {}
  table.insert(call.returns, statement)
  scope.append("Return", statement)
end)

--- The last way out decides a result's type, unless it gives a Lua number, which can take another's.
local function typeAt(ways, position)
  for i = #ways, 1, -1 do
    if not ways[i].values[position]._literal then
      return ways[i].values[position].type
    end
  end
  return "float"
end

local function checkCount(way, count)
  if #way.values ~= count then
    local message = "this Return gives %d value%s, and its Fn ends with %d"
    errors.raise(message, #way.values, #way.values == 1 and "" or "s", count)
  end
end

--- The block of a Return has ended, and no node can be added to it. So a stand-in is checked, and lowering converts.
local function conform(way, position, type)
  local given = way.values[position]
  local checked =
    values.expect(given._literal and given or node.new(given.type, variables.lowerLocal), type, "Return's value")
  way.values[position] = given._literal and checked or given
end

local function lowerGuard(builder, statement)
  C.ms_shader_if(builder.shader, C.ms_shader_load(builder.shader, builder.locals[statement.running]))
end

local function lowerEnd(builder)
  C.ms_shader_end(builder.shader)
end

local function lowerLeaveLoop(builder, statement)
  lowerGuard(builder, statement)
  C.ms_shader_else(builder.shader)
  C.ms_shader_break(builder.shader)
  lowerEnd(builder)
end

--- Puts whatever follows a Return in this block, or in those within it, under the flag.
---@param block ms.Block
---@param running ms.Node
---@return boolean? mayReturn
local function guard(block, running)
  local guarded, open = {}, 0
  for position, statement in ipairs(block.statements) do
    local mayReturn = statement.lower == lowerReturn
    for _, blocks in ipairs({ { statement.whenTrue or statement.body, statement.whenFalse }, statement.laterRuns }) do
      for _, inner in ipairs(blocks) do
        mayReturn = guard(inner, running) or mayReturn
      end
    end
    block.mayReturn = block.mayReturn or mayReturn
    table.insert(guarded, statement)
    if mayReturn and position < #block.statements then
      open = open + 1
      table.insert(guarded, { lower = lowerGuard, running = running })
    end
  end
  for _ = 1, open do
    table.insert(guarded, { lower = lowerEnd })
  end
  guarded[#guarded + 1] = block.isLoop and block.mayReturn and { lower = lowerLeaveLoop, running = running } or nil
  block.statements = guarded
  return block.mayReturn
end

local function lowerEnclosed(builder, statement)
  builder:lowerBlock(statement.enclosed)
end

--- Moves all that a call has recorded into a block of its own, which has ended.
---@param block ms.Block
---@return ms.Block
local function enclose(block)
  local body = { statements = block.statements, parent = block, call = block.call, depth = block.depth, isOpen = false }
  local nodes = block.call.nodes
  for i = block.call.firstNode, #nodes do
    if scope.home(nodes[i]) == block then
      nodes[i]._scope = body
    end
  end
  block.statements = {}
  return body
end

--- Joins a call's Returns with the end of its body.
---@param block ms.Block the call's, and the current one
---@param last ms.Node[] what the body returned
---@return ms.Node[] results
function returns.join(block, last)
  local ways, held, results = assert(block.call.returns), {}, {}
  last = last[1] and last[1].type == "void" and {} or last
  if #last > 0 or not block.leaves then
    table.insert(ways, { lower = lowerReturn, values = last, isLast = true })
    scope.append("Return", ways[#ways])
  end
  local body, count = enclose(block), #ways[#ways].values
  local running = variables.new(TRUE, "running")
  for _, way in ipairs(ways) do
    way.variables, way.running = held, running
    errors.blaming(way._origin, checkCount, way, count)
  end
  for position = 1, count do
    local type = typeAt(ways, position)
    for _, way in ipairs(ways) do
      errors.blaming(way._origin, conform, way, position, type)
    end
    held[position] = variables.new(composites.zero(type), "result")
  end
  guard(body, running)
  scope.append("Return", { lower = lowerEnclosed, enclosed = body })
  for position, variable in ipairs(held) do
    results[position] = variables.read(variable)
  end
  return results
end

return returns
