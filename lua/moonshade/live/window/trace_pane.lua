-- What the script's lines computed at one pixel. It follows the scene as that moves and reloads.

local inspection = require("moonshade.live.inspection")
local listing = require("moonshade.live.window.listing")
local listingRows = require("moonshade.live.window.listing_rows")
local native = require("moonshade.native")
local profile = require("moonshade.live.profile")
local renderer = require("moonshade.render.renderer")
local report = require("moonshade.live.report")
local session = require("moonshade.live.session")
local sheet = require("moonshade.live.window.sheet")
local view = require("moonshade.live.window.view")
local C, UI = native.C, native.plugin("overlay")

local pane = {}

-- A moving scene is traced no more often than can be read, and for no more than a share of the time.
local LEAST_PERIOD, REST_PER_WORK = 0.1, 2

local PANE_REACH, TAB_WIDTH, TABS_ACROSS = 570, 126, 4

---@class ms.Traced
---@field x integer in the frame
---@field y integer
---@field layers table[] the pixel's trace, and those of the passes and surfaces behind it
---@field chosen? integer which of those the user has asked for
---@field place? integer which is shown
---@field turns integer[]
---@field seeksFault boolean whether it has yet to turn to the first NaN
---@field problem? string
---@field frameNumber? integer
---@field nextTime number
---@field rows? ms.ListingRow[] nil when they are out of date
---@field turnCounts? integer[]

---@type ms.Traced
local traced

local isExpanded, drawnNode, drawnTurn = {}, nil, ""

---@param entry? table
local function drawInPlace(entry)
  -- Each trace has new entries, and drawing brings a new trace.
  local node, turn = entry and entry.node, table.concat(entry and entry.turn or {}, " ")
  if not rawequal(node, drawnNode) or turn ~= drawnTurn then
    drawnNode, drawnTurn = node, turn
    inspection.draw(node and entry)
  end
end

---@param x integer in the frame
---@param y integer
function pane.open(x, y)
  traced = { x = x, y = y, layers = {}, turns = {}, seeksFault = true, nextTime = 0 }
end

function pane.close()
  drawInPlace(nil)
  pane.open(0, 0) -- lets go of the scene
end

---@param trace? table
---@param layers table a list and a set
---@return table[] layers
local function flatten(trace, layers)
  if trace and not layers[trace] then
    layers[#layers + 1], layers[trace] = trace, true
    for _, pass in ipairs(trace.passes or {}) do
      flatten(pass, layers)
    end
    flatten(trace.behind, layers)
  end
  return layers
end

--- Unasked, the last with a NaN, since that one passed it on to the others. Or else the first with an object.
---@return integer
local function shownPlace()
  local faulty, withObject
  for place, layer in ipairs(traced.layers) do
    faulty = listing.firstFault(layer.values) and place or faulty
    withObject = withObject or layer.object and layer.values[1] and place
  end
  return traced.layers[traced.chosen] and traced.chosen or faulty or withObject or 1
end

function pane.poll()
  local start = C.ms_clock()
  if traced.frameNumber == profile.number or start < traced.nextTime or session.isCompiling then
    return false
  end
  local ok, result = report.protect(session.file or "moonshade", renderer.trace, renderer, traced.x, traced.y)
  traced.layers, traced.problem, traced.rows = flatten(ok and result or nil, {}), not ok and result or nil, nil
  traced.place, traced.frameNumber = shownPlace(), profile.number
  traced.nextTime = C.ms_clock() + math.min(math.max(LEAST_PERIOD, REST_PER_WORK * (C.ms_clock() - start)), 1)
  local fault = traced.seeksFault and traced.layers[1] and listing.firstFault(traced.layers[traced.place].values)
  traced.turns, traced.seeksFault = fault and fault.turn and { unpack(fault.turn) } or traced.turns, false
  return true
end

local function layOutTabs()
  local area
  for place, layer in ipairs(#traced.layers > 1 and traced.layers or {}) do
    local column = (place - 1) % TABS_ACROSS
    area = column == 0 and sheet.add(24) or area
    local name = layer.object and layer.object.name ~= "" and layer.object.name or layer.name or "output"
    if sheet.button(area, column * TAB_WIDTH, 0, TAB_WIDTH - 4, name, place == traced.place) then
      traced.chosen, traced.place, traced.rows = place, place, nil
    end
  end
end

---@param layer table
local function layOutFacts(layer)
  local instance = layer.instance and (", instance %d"):format(layer.instance) or ""
  local facts = layer.object and ("%s%s with %s"):format(layer.object, instance, layer.material) or layer.name or ""
  local width = sheet.add(22).width
  local taken = layer.light and sheet.text(width - 220, 3, 200, sheet.spell(layer.light, 3), sheet.DIM, sheet.RIGHT)
    or 0
  if layer.light then
    sheet.swatch(width - 14, 3, layer.light)
  end
  sheet.text(0, 3, width - taken - 30, facts)
end

--- Buttons step, and a click on the bar between them jumps.
---@param depth integer
---@param count integer
local function layOutTurns(depth, count)
  local area, turn = sheet.add(24), traced.turns[depth]
  local left, length = 196, area.width - 196 - 32
  sheet.text(0, 4, 160, ("%s %d of %d"):format(depth == 1 and "Turn" or "Inner turn", turn + 1, count), sheet.ACCENT)
  sheet.box(left, 9, length, 6, sheet.SLATE)
  sheet.box(left, 9, length * (turn + 1) / count, 6, sheet.VIOLET)
  turn = turn - (sheet.button(area, left - 32, 2, 26, "<") and 1 or 0)
  turn = turn + (sheet.button(area, area.width - 26, 2, 26, ">") and 1 or 0)
  if area.is_clicked and sheet.isOver(area, left, 0, length, 24) then
    turn = math.floor((area.mouse_x - left) / length * count)
  end
  if turn ~= traced.turns[depth] then
    traced.turns[depth], traced.rows = turn % count, nil
  end
end

---@param layer table
---@return table? hovered an entry
local function layOutLayer(layer)
  if not traced.rows then
    traced.turnCounts = listing.countTurns(layer.values, traced.turns)
    traced.rows = listing.of(layer.values, traced.turns, isExpanded)
  end
  local rows = traced.rows or {}
  layOutFacts(layer)
  for depth, count in ipairs(traced.turnCounts) do
    layOutTurns(depth, count)
  end
  local hovered, isClicked = listingRows.layOut(rows)
  if hovered and isClicked and hovered.key then
    isExpanded[hovered.key], traced.rows = not isExpanded[hovered.key], nil
  end
  sheet.add(6)
  local advice = rows[1] and "Point at a line to see it in place. Click it for all its parts."
  UI.ms_overlay_text(advice or "No node that the script made was computed here.", sheet.DIM)
  if layer.truncated then
    UI.ms_overlay_text("The trace is full, and later values are missing.", sheet.ALARM)
  end
  return hovered and hovered.entry
end

function pane.layOut()
  if not traced.frameNumber then
    pane.poll()
  end
  local x, y = traced.x * C.ms_window_width() / renderer.width, traced.y * C.ms_window_height() / renderer.height
  UI.ms_overlay_mark(x, y)
  UI.ms_overlay_begin_box(x < PANE_REACH * view.getScale() and C.MS_BOX_RIGHT_PANE or C.MS_BOX_LEFT_PANE)
  local _, isClosed = sheet.heading("Trace", ("pixel %d, %d"):format(traced.x, traced.y), 0)
  layOutTabs()
  local layer = traced.layers[traced.place]
  drawInPlace(layer and layOutLayer(layer))
  if traced.problem then
    UI.ms_overlay_text(traced.problem, sheet.ALARM)
  elseif not layer then
    UI.ms_overlay_text(traced.frameNumber and "Only the background is here." or "Waiting for a program.", sheet.DIM)
  end
  UI.ms_overlay_end_box()
  return not isClosed
end

return pane
