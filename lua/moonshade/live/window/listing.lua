-- A trace as the rows of a listing: the script's lines, and under each the values that it computed.

local strings = require("moonshade.base.strings")
local texts = require("moonshade.live.texts")

local listing = {}

--- A file's name, a line of source, a gap between lines, or a value.
---@class ms.ListingRow
---@field kind "file"|"source"|"gap"|"value"
---@field text? string
---@field line? integer
---@field key? string names a line that has values
---@field entry? table the value; of a line, its last
---@field hidden? integer how many more values a line has
---@field isFault? boolean it made the first NaN or infinity

-- Lines that computed nothing are shown where no more than this many lie between two that did.
local LONGEST_BRIDGE = 3
local MOST_UNASKED, LONGEST_LINE = 3, 300

---@param entry table
---@return number[]
function listing.numbersOf(entry)
  local numbers = {}
  for i, part in ipairs(type(entry.value) == "table" and entry.value or { entry.value }) do
    numbers[i] = part == true and 1 or part or 0
  end
  return numbers
end

---@param values table[]
---@return table? entry
function listing.firstFault(values)
  for _, entry in ipairs(values) do
    for _, number in ipairs(listing.numbersOf(entry)) do
      if number - number ~= 0 then
        return entry
      end
    end
  end
end

---@param entry table
---@param turns integer[]
---@param depth integer
---@return boolean
local function isInTurn(entry, turns, depth)
  for level = 1, entry.turn and math.min(#entry.turn, depth) or 0 do
    if entry.turn[level] ~= (turns[level] or 0) then
      return false
    end
  end
  return true
end

--- How many turns the loops of each depth took, within the chosen turns of those around them. It brings those in range.
---@param values table[]
---@param turns integer[] from 0, the outermost first
---@return integer[]
function listing.countTurns(values, turns)
  local counts = {}
  repeat
    local depth = #counts + 1
    for _, entry in ipairs(values) do
      if entry.turn and entry.turn[depth] and isInTurn(entry, turns, depth - 1) then
        counts[depth] = math.max(counts[depth] or 0, entry.turn[depth] + 1)
      end
    end
    turns[depth] = counts[depth] and math.min(turns[depth] or 0, counts[depth] - 1)
  until not counts[depth]
  return counts
end

-- The last file that was split.
local splitText, splitLines

---@param file string
---@return string[]
local function linesOf(file)
  local text = texts.all()[file] or ""
  if text ~= splitText then
    splitText, splitLines = text, {}
    for line in (strings.plain(text) .. "\n"):gmatch("(.-)\n") do
      splitLines[#splitLines + 1] = line:sub(1, LONGEST_LINE):gsub("\t", "  "):gsub("%c", " ")
    end
  end
  return splitLines
end

--- Unasked, a line shows what it gave to locals, or else its result.
---@param entries table[]
---@param fault? table
---@return table[]
local function chief(entries, fault)
  local shown, named = {}, 0
  for i, entry in ipairs(entries) do
    named = named + (entry.name and 1 or 0)
    local isWanted = entry == fault or entry.name and named <= MOST_UNASKED or i == #entries and named == 0
    shown[#shown + 1] = isWanted and entry or nil
  end
  return shown
end

---@param rows ms.ListingRow[]
---@param file string
---@param byLine table<integer, table[]>
---@param isExpanded table<string, boolean>
---@param fault? table
local function addFile(rows, file, byLine, isExpanded, fault)
  local numbers, source, last = {}, linesOf(file), nil
  for line in pairs(byLine) do
    numbers[#numbers + 1] = line
  end
  table.sort(numbers)
  rows[#rows + 1] = { kind = "file", text = file }
  for _, line in ipairs(numbers) do
    local isBridged = last and line - last - 1 <= LONGEST_BRIDGE
    rows[#rows + 1] = last and not isBridged and { kind = "gap" } or nil
    for between = isBridged and last + 1 or line, line - 1 do
      rows[#rows + 1] = { kind = "source", line = between, text = source[between] or "" }
    end
    local entries, key = byLine[line], file .. ":" .. line
    local shown = isExpanded[key] and entries or chief(entries, fault)
    rows[#rows + 1] = {
      kind = "source",
      line = line,
      text = source[line] or "",
      key = key,
      entry = shown[#shown],
      hidden = #entries - #shown,
      isFault = fault and fault.file == file and fault.line == line,
    }
    for _, entry in ipairs(shown) do
      rows[#rows + 1] = { kind = "value", key = key, entry = entry, isFault = entry == fault }
    end
    last = line
  end
end

--- A line that ran only in other turns is listed with no value.
---@param values table[]
---@param turns integer[]
---@param isExpanded table<string, boolean> by a row's key: whether all that line's values are wanted
---@return ms.ListingRow[]
function listing.of(values, turns, isExpanded)
  local rows, files, fault = {}, {}, listing.firstFault(values)
  for _, entry in ipairs(values) do
    local file, line, isShown = entry.file, entry.line, isInTurn(entry, turns, math.huge)
    if file and line then
      if not files[file] then
        files[#files + 1], files[file] = file, {}
      end
      files[file][line] = files[file][line] or {}
    end
    if isShown then
      local isPlaced = file and line
      table.insert(isPlaced and files[file][line] or rows, isPlaced and entry or { kind = "value", entry = entry })
    end
  end
  for _, file in ipairs(files) do
    addFile(rows, file, files[file], isExpanded, fault and isInTurn(fault, turns, math.huge) and fault or nil)
  end
  return rows
end

return listing
