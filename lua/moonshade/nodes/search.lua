-- Looks through all that a node is made from, nearest first, into stages and calls too.

local node = require("moonshade.nodes.node")
local spelling = require("moonshade.base.spelling")
local textures = require("moonshade.nodes.textures")

local search = {}

--- Calls `visit` with the nodes that an Fn's statements hold, and those of the blocks within them.
local function visitStatements(holder, visit, isSeen)
  if node.is(holder) then
    visit(holder)
  elseif type(holder) == "table" and not getmetatable(holder) and not isSeen[holder] then
    isSeen[holder], holder = true, holder.statements or holder
    for _, part in ipairs(holder) do
      visitStatements(part, visit, isSeen)
    end
    for _, key in ipairs(spelling.keys(holder)) do
      visitStatements(holder[key], visit, isSeen)
    end
  end
end

--- The first value that `pick` gives. It gets each node, and the image that the node samples, if any.
---@param value any
---@param pick fun(each: ms.Node, image?: ms.Image): any
---@return any
function search.nearest(value, pick)
  local queue, isSeen = { node.is(value) and value or nil }, {}
  local function visit(input)
    if node.is(input) and not isSeen[input] then
      queue[#queue + 1], isSeen[input] = input, true
    end
  end
  for _, each in ipairs(queue) do
    local lookup, data = textures.lookupOf(each), each._data
    local found = pick(each, lookup and lookup.image or nil)
    if found then
      return found
    end
    visit(lookup and lookup.image.source)
    for _, input in ipairs(each._inputs or {}) do
      visit(input)
    end
    if type(data) == "table" and rawget(data, "block") then
      visit(data.result)
      visitStatements(data.block, visit, isSeen)
    end
  end
end

return search
