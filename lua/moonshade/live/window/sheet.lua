-- What the panes draw with. Measures are units of the overlay's design.

local color = require("moonshade.base.color")
local native = require("moonshade.native")
local C, UI = native.C, native.plugin("overlay")

local sheet = {
  PLAIN = C.MS_TONE_PLAIN,
  DIM = C.MS_TONE_DIM,
  ACCENT = C.MS_TONE_ACCENT,
  ALARM = C.MS_TONE_ALARM,
  MONOSPACE = C.MS_TEXT_MONOSPACE,
  RIGHT = C.MS_TEXT_RIGHT,
  SLATE = 0x2a2e3b,
  LIT_SLATE = 0x383e50,
  VIOLET = 0x5f58c4,
  CORAL = 0xff8a80,
  add = UI.ms_overlay_add_sheet,
}

local NOT_FINITE = 0xff00ff

---@param area any
---@return boolean
function sheet.isOver(area, x, y, width, height)
  local across, down = area.mouse_x - x, area.mouse_y - y
  return area.is_hovered and across >= 0 and across < width and down >= 0 and down < height
end

---@param words string
---@param tone? integer
---@param style? integer
---@return number width
function sheet.text(x, y, width, words, tone, style)
  return UI.ms_overlay_draw_text(x, y, width, words, tone or sheet.PLAIN, style or 0)
end

---@param rgb integer
---@param alpha? number
function sheet.box(x, y, width, height, rgb, alpha)
  UI.ms_overlay_draw_box(x, y, width, height, rgb, alpha or 1)
end

--- A small button, 20 high.
---@param area any
---@param label string
---@param isLit? boolean
---@return boolean isClicked
function sheet.button(area, x, y, width, label, isLit)
  local isOver = sheet.isOver(area, x, y, width, 20)
  sheet.box(x, y, width, 20, isLit and sheet.VIOLET or isOver and sheet.LIT_SLATE or sheet.SLATE)
  sheet.text(x, y + 2, width, label, sheet.PLAIN, C.MS_TEXT_CENTRED)
  return isOver and area.is_clicked
end

--- A pane's first row. Its Close button is 56 wide.
---@param title string
---@param detail string
---@param kept number the width to leave for more buttons
---@return any area
---@return boolean isClosed
function sheet.heading(title, detail, kept)
  local area = sheet.add(28)
  local taken = sheet.text(0, 2, 120, title, sheet.ACCENT) + 10
  sheet.text(taken, 2, area.width - taken - kept - 62, detail, sheet.DIM)
  return area, sheet.button(area, area.width - 56, 0, 56, "Close")
end

--- A row that opens and closes.
---@param label string
---@param isOpen boolean
---@return boolean isClicked
function sheet.fold(label, isOpen)
  local area = sheet.add(22)
  UI.ms_overlay_draw_arrow(0, 2, isOpen)
  sheet.text(16, 2, area.width - 16, label, area.is_hovered and sheet.PLAIN or sheet.DIM)
  return area.is_clicked
end

---@param numbers number[]
---@return boolean
function sheet.areFinite(numbers)
  for _, number in ipairs(numbers) do
    if number - number ~= 0 then
      return false
    end
  end
  return true
end

--- The colour that one to four linear numbers make.
---@param numbers number[]
function sheet.swatch(x, y, numbers)
  local r, g, b = numbers[1], numbers[2] or numbers[1], numbers[3] or numbers[2] and 0 or numbers[1]
  sheet.box(x, y, 14, 14, 0xffffff, 0.3)
  sheet.box(x + 1, y + 1, 12, 12, sheet.areFinite(numbers) and color.Color(r, g, b):getHex() or NOT_FINITE)
end

---@param numbers number[]
---@param digits integer
---@return string
function sheet.spell(numbers, digits)
  local words = {}
  for i, number in ipairs(numbers) do
    words[i] = number ~= number and "NaN" or ("%." .. digits .. "g"):format(number)
  end
  return table.concat(words, "  ")
end

return sheet
