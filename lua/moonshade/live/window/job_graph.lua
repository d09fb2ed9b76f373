-- The frame's jobs as cards, each below those whose work it reads.

local native = require("moonshade.native")
local profile = require("moonshade.live.profile")
local samples = require("moonshade.live.window.samples")
local sheet = require("moonshade.live.window.sheet")
local targetView = require("moonshade.live.window.target_view")
local UI = native.plugin("overlay")

local jobGraph = {}

local WIDTH, HEIGHT, GAP, DROP = 160, 42, 10, 18
local NONE = { sources = {} }

---@alias ms.Card { x: number, y: number, line: integer }

--- A job's level is one below its lowest source. A level that is too wide takes several lines.
---@param width number
---@return ms.Card[] cards by place
---@return integer lines
local function arrange(width)
  local levels, levelOf = {}, {}
  for place = 1, profile.count do
    local level = 1
    for _, source in ipairs((samples.jobs[place] or NONE).sources) do
      level = math.max(level, (levelOf[source] or 0) + 1)
    end
    levelOf[place], levels[level] = level, levels[level] or {}
    table.insert(levels[level], place)
  end
  local cards, line, across = {}, 0, math.max(math.floor((width + GAP) / (WIDTH + GAP)), 1)
  for _, places in ipairs(levels) do
    for first = 1, #places, across do
      local count = math.min(across, #places - first + 1)
      local left = (width - count * (WIDTH + GAP) + GAP) / 2
      for i = 0, count - 1 do
        cards[places[first + i]] = { x = left + i * (WIDTH + GAP), y = line * (HEIGHT + DROP), line = line }
      end
      line = line + 1
    end
  end
  return cards, line
end

--- One that passes other cards goes round them, the farther the longer it is.
---@param from ms.Card
---@param to ms.Card
---@param tone integer
local function drawLink(from, to, tone)
  local passed = to.line - from.line - 1
  if passed == 0 then
    UI.ms_overlay_draw_link(from.x + WIDTH / 2, from.y + HEIGHT, to.x + WIDTH / 2, to.y - 3, 0, tone)
  else
    local bend = math.min(20 + 18 * passed, 200)
    UI.ms_overlay_draw_link(from.x + WIDTH, from.y + HEIGHT / 2, to.x + WIDTH + 3, to.y + HEIGHT / 2, bend, tone)
  end
end

---@param row ms.ProfileRow
---@param card ms.Card
---@param isHovered boolean
local function drawCard(row, card, isHovered)
  local time, x, y = samples.timeOf(row), card.x, card.y
  sheet.box(x, y, WIDTH, HEIGHT, (isHovered or targetView.isOpen(row)) and sheet.LIT_SLATE or sheet.SLATE)
  targetView.drawThumbnail(targetView.thumbnailsOf(row)[1], x + 4, y + 4, 48, HEIGHT - 8)
  sheet.text(x + 58, y + 4, WIDTH - 62, profile.nameOf(row))
  sheet.text(x + 58, y + 22, WIDTH - 62, profile.describeTime(time and time.gpuSeconds) .. " ms", sheet.DIM)
end

function jobGraph.layOut()
  local cards, lines = arrange(sheet.add(0).width)
  local area, hovered = sheet.add(math.max(lines * (HEIGHT + DROP) - DROP, 0) + 4), nil
  for place, card in ipairs(cards) do
    hovered = sheet.isOver(area, card.x, card.y, WIDTH, HEIGHT) and place or hovered
  end
  for place, card in ipairs(cards) do
    for _, source in ipairs((samples.jobs[place] or NONE).sources) do
      drawLink(cards[source], card, (hovered == place or hovered == source) and sheet.ACCENT or sheet.DIM)
    end
  end
  for place, card in ipairs(cards) do
    drawCard(profile.rows[place], card, place == hovered)
  end
  if hovered then
    UI.ms_overlay_hint(profile.nameOf(profile.rows[hovered]))
  end
  if hovered and area.is_clicked then
    targetView.toggle(profile.rows[hovered], 1)
  end
end

return jobGraph
