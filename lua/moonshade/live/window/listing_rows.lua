-- Draws a trace's listing.

local formula = require("moonshade.live.repl.formula")
local listing = require("moonshade.live.window.listing")
local native = require("moonshade.native")
local paths = require("moonshade.base.paths")
local sheet = require("moonshade.live.window.sheet")

local listingRows = {}

local HEIGHTS = { file = 22, source = 19, gap = 12, value = 21 }
local GUTTER, NUMBERS_X = 40, 220
local LONGEST_FORMULA = 22

---@param entry table
---@return string
local function labelOf(entry)
  local spelt = not entry.name and entry.node and formula.of(entry.node, LONGEST_FORMULA):gsub("^: ", "")
  return entry.name or spelt ~= "" and spelt or entry.type or ""
end

---@type table<string, fun(row: ms.ListingRow, width: number)>
local DRAWERS = {
  file = function(row, width)
    sheet.text(0, 4, width, paths.nameOf(row.text or ""), sheet.DIM)
  end,
  gap = function()
    sheet.box(GUTTER - 22, 5, 12, 2, sheet.LIT_SLATE)
  end,
  source = function(row, width)
    local more = (row.hidden or 0) > 0 and sheet.text(width - 44, 2, 40, "+" .. row.hidden, sheet.DIM, sheet.RIGHT) or 0
    local number = tostring(row.line)
    sheet.text(0, 2, GUTTER - 10, number, row.isFault and sheet.ALARM or sheet.DIM, sheet.MONOSPACE + sheet.RIGHT)
    sheet.text(
      GUTTER,
      2,
      width - GUTTER - more - 8,
      row.text or "",
      row.entry and sheet.PLAIN or sheet.DIM,
      sheet.MONOSPACE
    )
  end,
  value = function(row, width)
    local entry = row.entry --[[@as table]]
    local numbers = listing.numbersOf(entry)
    local tone = sheet.areFinite(numbers) and sheet.ACCENT or sheet.ALARM
    local words = type(entry.value) == "boolean" and tostring(entry.value)
      or sheet.spell(numbers, #numbers > 2 and 4 or 6)
    sheet.box(GUTTER, 0, width - GUTTER, 19, sheet.SLATE, 0.55)
    sheet.swatch(GUTTER + 4, 2, numbers)
    sheet.text(GUTTER + 26, 2, NUMBERS_X - GUTTER - 34, labelOf(entry), sheet.DIM)
    sheet.text(NUMBERS_X, 2, width - NUMBERS_X, words, tone, sheet.MONOSPACE)
    if #numbers > 4 then
      native.plugin("overlay").ms_overlay_hint(words)
    end
  end,
}

---@param rows ms.ListingRow[]
---@return ms.ListingRow? hovered
---@return boolean? isClicked
function listingRows.layOut(rows)
  local hovered, isClicked
  for _, row in ipairs(rows) do
    local area = sheet.add(HEIGHTS[row.kind])
    if area.is_hovered and row.entry then
      hovered, isClicked = row, area.is_clicked
      sheet.box(0, 0, area.width, 19, sheet.VIOLET, 0.45)
    elseif row.isFault then
      sheet.box(0, 0, area.width, 19, sheet.CORAL, 0.2)
    end
    if area.is_visible then
      DRAWERS[row.kind](row, area.width)
    end
  end
  return hovered, isClicked
end

return listingRows
