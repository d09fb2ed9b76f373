-- Where a script made each node, for the debugger. A node's `_site` is its number until a script receives it.

local errors = require("moonshade.base.errors")
local node = require("moonshade.nodes.node")
local scope = require("moonshade.nodes.scope")

local sites = {}

--- One of a script's functions. It keeps no upvalue alive.
---@alias ms.SiteFunction { source: string, firstLine: integer }

---@class ms.Site
---@field within ms.SiteFunction
---@field line integer
---@field order integer among all sites
---@field block ms.Block|false that was being recorded
---@field inner? ms.Site where an Fn's body made the node that its call gives

local getinfo, rawget, getmetatable, type = debug.getinfo, rawget, getmetatable, type
local NODE, order = node.metatable, 0

---@type table<function, ms.SiteFunction|false>
local functions = setmetatable({}, { __mode = "k" })

-- Holds the value of the latest assignment.
local assigned = setmetatable({}, { __mode = "v" })

local function lowerInput(builder, self)
  return builder:lower(self._inputs[1])
end

local function copyOf(value)
  return node.new(value.type, lowerInput, { value })
end

--- A copy of a variable's new value, which stands for the line that assigns it.
---@param value ms.Node
---@return ms.Node
function sites.assigned(value)
  local copy = copyOf(value)
  assigned[1] = copy
  return copy
end

local function describe(func)
  local info = getinfo(func, "S")
  functions[func] = errors.isScriptSource(info.source) and { source = info.source, firstLine = info.linedefined }
  return functions[func]
end

--- Whether the node was made after the one with this number.
local function isNew(made, count)
  local site = rawget(made, "_site")
  return (type(site) == "number" and site or site.number) > count
end

local function stamp(made, within, line)
  local earlier, block = made._site, scope.current()
  local isFirst = type(earlier) == "number"
  order = order + 1
  made._site = {
    within = within,
    line = line,
    order = order,
    block = block or false,
    number = isFirst and earlier or earlier.number,
  }
  if not isFirst then
    made._site.inner = earlier
  end
  while block and not block.firstSite do
    block.firstSite, block = order, block.parent
  end
end

--- Each entry point ends with a tail call of this, so that the frame above is its caller's.
---@param count integer of the nodes that had been made when it began
function errors.leave(count, result, ...)
  if getmetatable(result) ~= NODE then
    return result, ...
  end
  local made, isShared = result, rawget(result, "_isShared")
  if (rawget(result, "_place") or rawget(result, "_parts")) and assigned[1] and isNew(assigned[1], count) then
    made = assigned[1]
  elseif not (isShared or isNew(result, count)) then
    return result, ...
  end
  local caller = getinfo(2, "fl")
  local within = caller and functions[caller.func]
  if within == nil and caller then
    within = describe(caller.func)
  end
  if within then
    if isShared then
      made = copyOf(result)
      result = made
    end
    stamp(made, within, caller.currentline)
    for i = 1, select("#", ...) do
      local other = select(i, ...)
      if getmetatable(other) == NODE and isNew(other, count) then
        stamp(other, within, caller.currentline)
      end
    end
  end
  return result, ...
end

--- Nil for a node that no script made.
---@param value ms.Node
---@return ms.Site?
function sites.of(value)
  local site = value._site
  return type(site) == "table" and site or nil
end

return sites
