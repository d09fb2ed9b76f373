-- From the rows that one invocation noted to the values of a trace.

local ffi = require("ffi")
local glsl = require("moonshade.render.debug.glsl")
local names = require("moonshade.render.debug.names")
local native = require("moonshade.native")
local C = native.C

local reading = {}

--- A tap that ran, and its components.
---@alias ms.Note { tap: ms.Tap, [integer]: number }

---@class ms.TracedValue
---@field file? string
---@field line? integer
---@field name? string
---@field type string
---@field value number|boolean|number[]|boolean[]
---@field node? ms.Node
---@field stage string
---@field turn? integer[] of each loop around it, from 0, the outermost first
---@field run integer how often this pixel had computed it before

--- Adds three components to the notes. A value's rows follow each other.
---@param notes ms.Note[]
---@param rows table<integer, ms.Tap>
function reading.addRow(notes, rows, row, x, y, z)
  local tap, last = rows[row], notes[#notes]
  if tap then
    notes[#notes + 1] = { x, y, z, tap = tap }
  elseif last and last.tap.row + #last / 3 == row then
    last[#last + 1], last[#last + 2], last[#last + 3] = x, y, z
  end
end

local LARGEST_SHARE = 65536

--- How many rows each of so many invocations can have in the log.
---@param tickets integer
---@return integer
function reading.shareFor(tickets)
  return math.max(math.min(math.floor(C.MS_LOG_ROWS / tickets), LARGEST_SHARE), 1)
end

--- For the next draw or dispatch.
---@param share integer
---@param place? integer[] the invocation of a kernel
function reading.beginLog(share, place)
  local numbers = ffi.new("uint32_t[4]", place or {})
  numbers[3] = share
  native.check(C.ms_log_begin(glsl.binding(), numbers))
end

--- What the invocation with this ticket wrote to the log.
---@param rows table<integer, ms.Tap>
---@param share integer
---@param ticket integer from 1
---@param count? integer of its rows; by default they end at one of zeros
---@return ms.Note[]
function reading.ofLog(rows, share, ticket, count)
  local notes, words = {}, ffi.new("uint32_t[?]", (count or share) * 4 + 1)
  local views, view = { float = ffi.cast("float *", words), int = ffi.cast("int32_t *", words) }, words
  C.ms_log_read((ticket - 1) * share, count or share, words)
  for at = 0, (count or share) * 4 - 1, 4 do
    local row = words[at]
    if row == 0 then
      break
    end
    view = rows[row] and (views[rows[row].own and rows[row].own.base] or words) or view
    reading.addRow(notes, rows, row, view[at + 1], view[at + 2], view[at + 3])
  end
  local last = notes[#notes]
  if last and last.tap.own and #last < last.tap.own.count then
    notes[#notes] = nil
  end
  notes.isCut = count == share
  return notes
end

--- A note's value as scripts get it.
---@param note ms.Note
---@return any
function reading.valueOf(note)
  local own, list = note.tap.own, {} ---@cast own ms.Type
  for i = 1, own.count do
    -- LuaJIT keeps its own meanings in the bits of a NaN.
    local number = note[i] == note[i] and note[i] or 0 / 0
    list[i] = own.base == "float" and number or math.floor(number + 0.5)
    if own.base == "bool" then
      list[i] = list[i] ~= 0
    end
  end
  if own.count == 1 then
    return list[1]
  end
  return list
end

--- Sorts notes into the turns of bodies that they belong to. The compiler computes what a loop does not change once,
--- ahead of it, and such a value goes into every turn of the body that the script made it in.
local function treeOf(notes)
  local root, open, stack, ahead, runs = {}, {}, {}, {}, {}
  local function put(home, key, item)
    if not home or open[home] then
      table.insert(home and open[home][#open[home]] or root, item)
    else
      ahead[home] = ahead[home] or {}
      ahead[home][key] = item
    end
  end
  local function closeWithin(body)
    while stack[#stack] ~= body do
      open[table.remove(stack)] = nil
    end
  end
  for _, note in ipairs(notes) do
    local tap = note.tap
    if tap.begins then
      if not open[tap.begins] then
        local turns = { body = tap.begins, order = tap.begins.firstSite, index = tap.row }
        put(tap.home, tap, turns)
        open[tap.begins], stack[#stack + 1] = turns, tap.begins
      end
      closeWithin(tap.begins)
      local turn = {}
      for _, item in pairs(ahead[tap.begins] or {}) do
        turn[#turn + 1] = item
      end
      table.insert(open[tap.begins], turn)
    elseif tap.leaves and open[tap.leaves] then
      closeWithin(tap.leaves)
      open[table.remove(stack)] = nil
    elseif tap.site then
      runs[tap] = (runs[tap] or -1) + 1
      put(tap.home, tap, { note = note, order = tap.site.order, index = tap.row + runs[tap] / 2 ^ 20, run = runs[tap] })
    end
  end
  return root
end

local function inScriptOrder(a, b)
  if a.order ~= b.order then
    return a.order < b.order
  end
  return a.index < b.index
end

--- The assignment whose value a tap is: no other node of that statement uses it.
local function assignmentOf(tap, reader)
  if tap.assignment == nil then
    local found = reader(tap.site)
    local isWhole = found and (tap.member or not found.takesTable) and not (tap.user and reader(tap.user) == found)
    tap.assignment = isWhole and found or false
  end
  return tap.assignment
end

local function flatten(items, turn, values, reader)
  table.sort(items, inScriptOrder)
  local counts, seen, last = {}, {}, {}
  local function count(into, item)
    local found = item.note and assignmentOf(item.note.tap, reader)
    if found and last[into] ~= item.note.tap.site then
      into[found], last[into] = (into[found] or 0) + 1, item.note.tap.site
    end
    return found
  end
  for _, item in ipairs(items) do
    count(counts, item)
  end
  for _, item in ipairs(items) do
    for number, inner in ipairs(item) do
      local path = item.body.isLoop and { unpack(turn or {}) } or nil
      if path then
        path[#path + 1] = number - 1
      end
      flatten(inner, path or turn, values, reader)
    end
    if item.note then
      local tap, found = item.note.tap, count(seen, item)
      -- Of several names on a line, each goes with its node only if all of those ran.
      local name = found and counts[found] % #found == 0 and found[(seen[found] - 1) % #found + 1] or nil
      values[#values + 1] = {
        file = reading.fileOf(tap.site),
        line = tap.site.place.line,
        name = name and name .. (tap.member or ""),
        type = tap.own.name,
        value = reading.valueOf(item.note),
        node = tap.node,
        stage = tap.stage,
        turn = turn,
        run = item.run,
      }
    end
  end
end

---@param site ms.Site
---@return string
function reading.fileOf(site)
  return site.place.source:match("^[@=](.*)") or "[string]"
end

--- The script's values among the notes, in the order of its lines and turns.
---@param notes { [integer]: ms.Note, isCut?: boolean }
---@return ms.TracedValue[] values
---@return boolean isCut whether turns were left out
function reading.values(notes)
  local values, isCut = {}, notes.isCut or false
  flatten(treeOf(notes), nil, values, names.reader())
  for _, note in ipairs(notes) do
    isCut = isCut or (note.tap.leaves ~= nil and note[1] ~= 0)
  end
  return values, isCut
end

return reading
