-- Notes each step into and out of the body of an If or a Loop, which tells what turn a value belongs to. Each note
-- passes a variable on, and the call's result waits for that, since the compiler drops what no result needs.

local tables = require("moonshade.base.tables")
local types = require("moonshade.nodes.types")
local C = require("moonshade.native").C

local bodies = {}

---@param taps ms.Taps
local function note(taps, name, tap, block)
  local shader, chain = taps.builder.shader, taps.region.chain
  if block.isLoop and not taps.made[block] then
    taps.loopCount = (taps.loopCount or 0) + 1
    taps.made[block] = taps.loopCount
  end
  local loop = taps:integer(block.isLoop and taps.made[block] or -1)
  local arguments = { taps:integer(taps:place(tap)), taps:lowerWanted(), loop, C.ms_shader_load(shader, chain) }
  C.ms_shader_store(shader, chain, 0, nil, taps:call("int", name, arguments))
  taps.region.isUsed = true
end

--- The block's statements, with the notes between them.
---@param taps ms.Taps
---@param block ms.Block
local function statementsOf(taps, block, ended)
  local function begin()
    note(taps, "ms_begin", { begins = block, home = taps:bodyOf(block.parent) }, block)
  end
  local function leave()
    for i, body in ipairs(tables.copy(ended)) do
      note(taps, "ms_leave", { leaves = body }, body)
      ended[i] = nil
    end
  end
  local list = { block.depth > block.call.depth and { lower = begin } or nil }
  for _, statement in ipairs(block.statements) do
    list[#list + 1] = statement
    list[#list + 1] = { lower = leave }
  end
  return list
end

local function after(taps, type, value, chain)
  local members = types.composites[type] and types.composites[type].members
  if not members then
    return types.byName[type] and taps:call(type, "ms_after_" .. type, { value, chain }) or value
  end
  local each = {}
  for i, member in ipairs(members) do
    each[i] = after(taps, member.type, value[i], chain)
  end
  return each
end

--- A call that discards or writes runs though nothing needs its result. The count is never negative.
local function keepAlive(taps, chain)
  local shader = taps.builder.shader
  C.ms_shader_if(shader, C.ms_shader_operator(shader, C.MS_TYPE_BOOL, "<", chain, taps:integer(0)))
  C.ms_shader_discard(shader)
  C.ms_shader_end(shader)
end

--- In place of Builder:lowerBlock.
---@param taps ms.Taps
---@param lowerBlock function the builder's own
---@param block ms.Block
---@param result? ms.Node
---@return any
function bodies.lower(taps, lowerBlock, block, result)
  local builder, region, outerEnded = taps.builder, taps.region, taps.ended
  local isBody = block.depth > block.call.depth
  local isRegion = not isBody and not (block.parent and block.parent.call == block.call)
  if isBody and not block.firstSite then
    return lowerBlock(builder, block, result)
  elseif isRegion then
    taps.region = { chain = C.ms_shader_variable(builder.shader, taps:integer(0), "steps") }
  end
  taps.ended = {}
  local value, own = lowerBlock(builder, block, result, statementsOf(taps, block, taps.ended)), taps.region
  taps.region, taps.ended = region, outerEnded
  if isBody then
    table.insert(outerEnded, block)
  elseif isRegion and own.isUsed then
    local chain = C.ms_shader_load(builder.shader, own.chain)
    if block.call.reach == 0 or (block.call.reach < 1 and builder.stage == "compute") then
      keepAlive(taps, chain)
    end
    return result and after(taps, result.type, value, chain) or value
  end
  return value
end

return bodies
