-- The Lua local that a site's node went into. LuaJIT does not say, so it is read from the script's text.

local disk = require("moonshade.base.disk")
local strings = require("moonshade.base.strings")

local names = {}

-- Of one statement.
local MOST_LINES = 40

local function linesOf(source)
  local text = source:find("^@") and disk.read(source:sub(2)) or not source:find("^[@=]") and source or ""
  local lines = { declared = {} }
  for line in (strings.plain(text) .. "\n"):gmatch("(.-)\n") do
    lines[#lines + 1] = line
    for list in line:gmatch("%f[%w_]local%s+([%w_,%s]+)") do
      for name in list:gmatch("[%w_]+") do
        lines.declared[name] = true
      end
    end
  end
  return lines
end

--- The last line of a list of expressions that starts with this text.
local function lastLine(lines, first, text)
  for last = first, math.min(first + MOST_LINES, #lines) do
    local goesOn = (lines[last + 1] or ""):gsub("%-%-.*", ""):find("^%s*[-+*/%%^:.,]")
    if not goesOn and text:find("%S") and load("return " .. text) then
      return last
    end
    text = text .. "\n" .. (lines[last + 1] or "")
  end
  return first
end

--- The assignment to locals that starts on a line. What is made from a table is no node, unless it is a struct.
local function assignmentAt(lines, number)
  local line = lines[number]:gsub("%-%-.*", "")
  local before, list, text = line:match("^(.*)%f[%w_]local%s+([%w_,%s]+)=(.*)")
  if not list then
    list, text = line:match("^%s*([%w_,%s]+)=([^=].*)")
    if not (list and lines.declared[list:match("[%w_]+")] and not text:find(",%s*$") and load(list .. "=0")) then
      return nil
    end
  end
  local callee = text:match("^%s*([%w_.:]*)%s*%(?%s*{")
  local found = { first = number, last = lastLine(lines, number, text), isInline = (before or ""):find("function") }
  found.takesTable = callee and not callee:find("^N%.")
  for name in list:gmatch("[%w_]+") do
    found[#found + 1] = name
  end
  return found
end

--- A function that gives the assignment around a site, as a list of names with its `first` and `last` lines. It reads
--- each file once.
---@return fun(site: ms.Site): table?
function names.reader()
  local files = {}
  return function(site)
    local source, start = site.place.source, site.place.firstLine
    files[source] = files[source] or { lines = linesOf(source), found = {} }
    local lines, found = files[source].lines, files[source].found
    for number = math.min(site.place.line, #lines), math.max(site.place.line - MOST_LINES, start, 1), -1 do
      if found[number] == nil then
        found[number] = assignmentAt(lines, number) or false
      end
      local each = found[number]
      if each and each.last >= site.place.line and (number > start or each.isInline) then
        return each
      end
    end
  end
end

return names
