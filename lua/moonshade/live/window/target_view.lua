-- A job's target in the profiler: as a thumbnail, or opened, with the values under the cursor.

local ffi = require("ffi")
local formats = require("moonshade.resources.formats")
local native = require("moonshade.native")
local profile = require("moonshade.live.profile")
local samples = require("moonshade.live.window.samples")
local session = require("moonshade.live.session")
local sheet = require("moonshade.live.window.sheet")
local UI = native.plugin("overlay")

local targetView = {}

local OPENED_HEIGHT = 300

local texel = ffi.new("float[4]")

--- The largest area of its shape in the middle of this one.
---@param thumbnail ms.Thumbnail
---@return number x, number y, number width, number height
local function fitted(thumbnail, x, y, width, height)
  local scale = math.min(width / thumbnail.width, height / thumbnail.height)
  local across, down = math.max(thumbnail.width * scale, 1), math.max(thumbnail.height * scale, 1)
  return x + (width - across) / 2, y + (height - down) / 2, across, down
end

--- Opens it, or closes it if it is open.
---@param row ms.ProfileRow
---@param attachment integer
function targetView.toggle(row, attachment)
  local isOpen = targetView.isOpen(row) and samples.opened.attachment == attachment
  samples.opened = not isOpen and { name = row.record.name, place = row.place, attachment = attachment } or nil
  if not isOpen then
    UI.ms_overlay_scroll_to_top()
  end
  session.invalidate()
end

---@param row ms.ProfileRow
---@return boolean
function targetView.isOpen(row)
  return samples.opened ~= nil and samples.opened.place == row.place
end

---@param row ms.ProfileRow
---@return ms.Thumbnail[]
function targetView.thumbnailsOf(row)
  return samples.jobs[row.place] and samples.jobs[row.place].thumbnails or {}
end

---@param thumbnail? ms.Thumbnail
function targetView.drawThumbnail(thumbnail, x, y, width, height)
  sheet.box(x, y, width, height, 0, 0.35)
  if thumbnail then
    local left, top, across, down = fitted(thumbnail, x, y, width, height)
    UI.ms_overlay_draw_picture(left, top, across, down, thumbnail.picture)
  end
end

--- Jobs come and go before it, as shadows do when something starts to move.
---@return ms.ProfileRow?
local function openedRow()
  local opened, nearest = samples.opened, nil
  if not opened then
    return nil
  end
  for place = 1, profile.count do
    local isNearer = not nearest or math.abs(place - opened.place) < math.abs(nearest - opened.place)
    nearest = profile.rows[place].record.name == opened.name and isNearer and place or nearest
  end
  if nearest and nearest ~= opened.place then
    opened.place, opened.picture = nearest, nil
    session.invalidate()
  end
  return profile.rows[nearest]
end

---@param area any
---@param thumbnail ms.Thumbnail
local function drawReading(area, thumbnail, left, top, across, down)
  local x = math.floor((area.mouse_x - left) / across * thumbnail.width)
  local y = math.floor((area.mouse_y - top) / down * thumbnail.height)
  local line = top + down + 7
  if not (area.is_hovered and samples.opened.picture and UI.ms_overlay_read_picture(samples.OPENED, x, y, texel)) then
    sheet.text(0, line, area.width, "Point at the picture for its values.", sheet.DIM)
    return
  end
  local numbers = {}
  for channel = 1, formats[thumbnail.format].channels do
    numbers[channel] = texel[channel - 1]
  end
  sheet.text(0, line, 90, ("%d, %d"):format(x, y), sheet.DIM, sheet.MONOSPACE)
  sheet.swatch(92, line, numbers)
  local tone = sheet.areFinite(numbers) and sheet.PLAIN or sheet.ALARM
  sheet.text(114, line, area.width - 114, sheet.spell(numbers, 6), tone, sheet.MONOSPACE)
end

function targetView.layOutOpened()
  local row = openedRow()
  local thumbnails = row and targetView.thumbnailsOf(row) or {}
  local thumbnail = row and thumbnails[samples.opened.attachment]
  if not (row and thumbnail) then
    return
  end
  local width = sheet.add(0).width
  local left, _, across, down = fitted(thumbnail, 0, 0, width, OPENED_HEIGHT)
  local area = sheet.add(down + 54)
  local taken = sheet.text(0, 2, width / 2, row.record.name) + 10
  local facts = ("%dx%d  %s"):format(thumbnail.width, thumbnail.height, thumbnail.format)
  sheet.text(taken, 2, width / 2, facts, sheet.DIM)
  UI.ms_overlay_draw_picture(left, 24, across, down, samples.opened.picture or thumbnail.picture)
  drawReading(area, thumbnail, left, 24, across, down)
  if sheet.button(area, width - 56, 0, 56, "Hide") then
    samples.opened = nil
  end
end

return targetView
