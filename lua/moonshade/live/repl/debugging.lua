-- The REPL's :trace and :nan.

local errors = require("moonshade.base.errors")
local loop = require("moonshade.live.loop")
local renderer = require("moonshade.render.renderer")
local session = require("moonshade.live.session")
local text = require("moonshade.live.repl.text")

local debugging = {}

-- Of each loop. renderer:trace has the others.
local SHOWN_TURNS = 8

local function say(words)
  io.stdout:write(words, "\n")
end

local function drawIfOutdated()
  if not session.getShown() then
    errors.raise("there is no picture to look at: show(x) makes one")
  elseif session.wanted.redraw or session.isCompiling or #renderer._display:renders() == 0 then
    loop.frame()
  end
end

local function textOf(value)
  if type(value) ~= "table" then
    return type(value) == "number" and (value % 1 == 0 and "%.10g" or "%.7g"):format(value) or tostring(value)
  end
  local parts = {}
  for i, component in ipairs(value) do
    parts[i] = textOf(component)
  end
  return table.concat(parts, ", ")
end

--- A line's named values, or else the last that it made.
---@param values ms.TracedValue[]
local function rowsOf(values)
  local rows, hidden, named = {}, 0, nil
  for i, entry in ipairs(values) do
    local following = values[i + 1] or {}
    local endsLine = following.line ~= entry.line or following.file ~= entry.file or following.turn ~= entry.turn
    if entry.name or (endsLine and not named) then
      local place = ("%s:%s"):format((entry.file or ""):match("[^/]*$"), entry.line or "")
      local turn = entry.turn and ("  (turn %s)"):format(table.concat(entry.turn, ", ")) or ""
      local words = ("%s%s %s%s"):format(
        entry.name and entry.name .. " = " or "",
        entry.type,
        textOf(entry.value),
        turn
      )
      if math.max(0, unpack(entry.turn or {})) < SHOWN_TURNS then
        rows[#rows + 1] = { place, words }
      else
        hidden = hidden + 1
      end
    end
    named = not endsLine and (named or entry.name)
  end
  rows[#rows + 1] = hidden > 0 and { "...", ("%d values of later turns, which renderer:trace gives"):format(hidden) }
    or nil
  return rows
end

---@param trace ms.Trace
local function describe(trace, prefix, seen)
  if seen[trace] then
    return
  end
  seen[trace] = true
  local instance = trace.instance and (", instance %d"):format(trace.instance) or ""
  local surface = trace.object and (": %s%s, %s"):format(tostring(trace.object), instance, tostring(trace.material))
  say(("%s%s at %d, %d%s"):format(prefix, text.paint("name", trace.name), trace.x, trace.y, surface or ""))
  local rows = rowsOf(trace.values)
  rows[#rows + 1] = trace.truncated and { "...", "some turns of loops were not traced" } or nil
  rows[#rows + 1] = trace.color and { "writes", textOf(trace.color) }
  say(text.glossary(rows))
  for _, pass in ipairs(trace.passes) do
    describe(pass, "it samples ", seen)
  end
  if trace.behind then
    describe(trace.behind, "behind it, ", seen)
  end
end

---@param argument string
function debugging.trace(argument)
  local x, y = argument:match("^([^%s,]+)[%s,]+(%S+)$")
  x, y = tonumber(x), tonumber(y)
  if not (x and y) then
    local got = argument == "" and "nothing" or errors.describe(argument)
    errors.raise(":trace takes a pixel from the top-left, as in :trace 320 200; got %s", got)
  end
  drawIfOutdated()
  local trace = renderer:trace(x, y)
  if trace then
    describe(trace, "", {})
  else
    say("there is only the background at that pixel")
  end
end

function debugging.nan()
  drawIfOutdated()
  local found = renderer:findNaN()
  if not found then
    say("no shader makes a NaN or an infinity in this frame")
    return
  end
  local object = found.object and " on " .. tostring(found.object) or ""
  local words = ("makes a NaN or an infinity%s; see :trace %d %d"):format(object, found.x, found.y)
  say(found.line and errors.locate(found, words) or "a shader " .. words)
end

return debugging
