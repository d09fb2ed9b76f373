-- Where a script made each node, for the debugger. A node's `_site` is its number until a script receives it.

local errors = require("moonshade.base.errors")
local node = require("moonshade.nodes.node")
local perRun = require("moonshade.base.per_run")
local scope = require("moonshade.nodes.scope")

local sites = {}

--- A line of one of a script's functions, which starts at `firstLine`.
---@alias ms.SitePlace { source: string, line: integer, firstLine: integer }

---@class ms.Site
---@field place ms.SitePlace
---@field order integer among all sites
---@field number integer the node's
---@field block? ms.Block that was being recorded
---@field inner? ms.Site where an Fn's body made the node that its call gives

local dumpStack = require("jit.profile").dumpstack
local NODE, order = node.metatable, 0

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

--- Of the caller's caller. Only a file's name tells its chunk from all others.
local function findPlace(places, key)
  local info = debug.getinfo(3, "Sl")
  local place = info ~= nil
    and errors.isScriptSource(info.source)
    and { source = info.source, line = info.currentline, firstLine = info.linedefined }
  if not place or place.source:find("^@") then
    places[key] = place
  end
  return place
end

--- Whether the node was made after the one with this number.
local function isNew(made, count)
  local site = rawget(made, "_site")
  return (type(site) == "number" and site or site.number) > count
end

local function stamp(made, place)
  local earlier, block = made._site, scope.current()
  order = order + 1
  if type(earlier) == "number" then
    made._site = { place = place, order = order, number = earlier, block = block }
  else
    made._site = { place = place, order = order, number = earlier.number, block = block, inner = earlier }
  end
  while block and not block.firstSite do
    block.firstSite, block = order, block.parent
  end
end

--- Each entry point ends with a tail call of this, so that the frame above is its caller's.
---@param count integer of the nodes that had been made when it began
---@diagnostic disable-next-line: duplicate-set-field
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
  -- The text of the stack's top is far quicker to get than debug.getinfo's table. The next run's functions may start on
  -- other lines.
  local key, places = dumpStack("pl;", 3), perRun.sitePlaces or {}
  perRun.sitePlaces = places
  local place = places[key]
  if place == nil then
    place = findPlace(places, key)
  end
  if place then
    if isShared then
      made = copyOf(result)
      made._original, result = result, made
    end
    stamp(made, place)
    for i = 1, select("#", ...) do
      local other = select(i, ...)
      if getmetatable(other) == NODE and isNew(other, count) then
        stamp(other, place)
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
