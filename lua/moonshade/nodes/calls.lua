-- Fn. Its body runs when it is called, and records its statements in order.

local components = require("moonshade.base.components")
local composites = require("moonshade.nodes.composites")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local node = require("moonshade.nodes.node")
local registry = require("moonshade.nodes.registry")
local returns = require("moonshade.nodes.returns")
local scope = require("moonshade.nodes.scope")
local values = require("moonshade.nodes.values")
local variables = require("moonshade.nodes.variables")
local C = require("moonshade.native").C

local function lowerRegion(builder, call)
  C.ms_shader_region_begin(builder.shader)
  local result = builder:lowerBlock(call.block, call.result)
  local isSingle = type(result) == "number"
  local region = C.ms_shader_region_end(builder.shader, isSingle and result or 0)
  if call.discards or (call.block.call.precedesKernel and builder.stage == "compute") then
    builder:addEffect(region)
  end
  if isSingle then
    return region
  end
  local results = composites.map(function(value)
    return C.ms_shader_result(builder.shader, region, value)
  end, result)
  if call.block.call.varyings then
    call.block.call.varyings:publish(builder, results)
  end
  return results
end

local function within(map, key)
  map[key] = map[key] or {}
  return map[key]
end

--- Equal expressions are one value in the shader compiler, but regions are not. So that a call which both normalNode
--- and colorNode use runs once, it is shared by the environments that agree on all the inputs that it looked up.
---@param builder ms.Builder
local function lowerCall(builder, self)
  if self._scope then
    return builder.locals[self] or lowerRegion(builder, self._data)
  end
  local environment, environments = builder.environment, builder.environments
  local earlier = within(within(within(builder.shared, self._data), builder.stage), environment.values)
  for _, made in ipairs(earlier) do
    if environments:agree(made.environment, environment, made.consulted) then
      environments.consulted = made.consulted
      return made.region
    end
  end
  local region = lowerRegion(builder, self._data)
  table.insert(earlier, { region = region, environment = environment, consulted = environments.consulted })
  return region
end

local function lowerNothing()
  return 0
end

local function lowerForEffect(builder, self)
  builder:lower(self._inputs[1])
  return 0
end

--- A call that changes what is outside it runs once, where it was written: its statements become its caller's.
local function mergeIntoCaller(block)
  local caller, call = block.parent, block.call
  block.mergedInto = caller
  for _, statement in ipairs(block.statements) do
    statement.isFromCall = true
    table.insert(caller.statements, statement)
  end
  for _, statement in ipairs(call.outerReads) do
    if variables.depth(statement.variable) < caller.call.depth then
      table.insert(caller.call.outerReads, statement)
    end
  end
  caller.call.reach = math.min(caller.call.reach, call.reach)
  caller.call.isContextual = caller.call.isContextual or call.isContextual
end

--- A call that reads memory cannot wait until it is needed if its kernel writes to that memory, before or after.
local function lowerOnItsLine(builder, statement)
  local data = statement.defines._data
  local outermost = data.block.call
  while outermost.caller do
    outermost = outermost.caller
  end
  for memory in pairs(outermost.memoryWrites or {}) do
    if data.block.call.memoryReads[memory] then
      builder.locals[statement.defines] = builder:lowerBlock(data.block, data.result)
      return
    end
  end
  builder.locals[statement.defines] = nil
end

--- Any other call is a value, which runs where it is needed. What it reads of outer variables is fixed here.
local function callNode(block, result)
  local call = block.call
  for _, statement in ipairs(call.outerReads) do
    statement.wasMoved = true
    variables.recordRead(block.parent, statement.variable, statement.defines)
  end
  local data = { block = block, result = result, discards = call.reach == 0 }
  local made = node.new(result and result.type or "void", lowerCall, nil, data)
  local home = (#call.outerReads > 0 or call.memoryReads) and block.parent or call.outerScope
  if call.memoryReads and block.parent then
    table.insert(block.parent.statements, { lower = lowerOnItsLine, defines = made, isRead = true })
  end
  made._isContextual = call.isContextual
  return home and scope.adopt(made, home) or made
end

local function asArgument(value)
  return (type(value) == "number" or components.typeOf(value)) and values.node(value, "an argument") or value
end

---@return ms.Node[]
local function runBody(body, ...)
  local arguments, count = { ... }, select("#", ...)
  for i = 1, count do
    arguments[i] = asArgument(arguments[i])
  end
  local results = returns.listOf("what an Fn returns", body(unpack(arguments, 1, count)))
  local block = scope.require("Fn")
  return block.call.returns and returns.join(block, results) or results
end

--- An outermost call also gives what it leaves in each varying, after its own results.
---@param results ms.Node[]
---@return ms.Node[]
local function resultsOfCall(block, results)
  local count, varyings = #results, block.call.varyings
  if varyings then
    scope.record(block, varyings.close, varyings, results)
  elseif count < 2 then
    return { callNode(block, results[1]) }
  end
  local all, own = callNode(block, scope.record(block, composites.tuple, results)), {}
  for i = 1, count do
    own[i] = composites.member(all, i)
  end
  return count > 0 and own or { node.new("void", lowerForEffect, { all }) }
end

-- three.js's Fn takes a layout of types as well, which is not needed here.
registry.define("Fn", {
  doc = "Fn(body): a function that may use variables, If and Loop. The body runs at each call, and returns nodes.",
  example = "N.Fn(function(v) return v * v end)(N.uv())",
}, function(body, _)
  kinds.callback.check(body, "Fn's argument")
  return errors.entryPoint(function(...)
    local block = scope.block(true)
    local results = scope.record(block, runBody, body, ...)
    if block.parent and (block.call.reach < block.depth or variables.onlyReads(block)) then
      mergeIntoCaller(block)
    elseif #block.statements > 0 then
      results = resultsOfCall(block, results)
    end
    return results[1] or node.new("void", lowerNothing), unpack(results, 2)
  end)
end)
