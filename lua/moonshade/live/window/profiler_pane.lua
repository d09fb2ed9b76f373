-- The profiler: the frame's jobs as a table or a graph.

local jobGraph = require("moonshade.live.window.job_graph")
local native = require("moonshade.native")
local profile = require("moonshade.live.profile")
local samples = require("moonshade.live.window.samples")
local sheet = require("moonshade.live.window.sheet")
local targetView = require("moonshade.live.window.target_view")
local C, UI = native.C, native.plugin("overlay")

local pane = { open = samples.start, close = samples.stop, poll = samples.poll }

local ROW, THUMBNAIL, NAME = 40, 60, 72

-- Each column's right end, from the table's.
local COLUMNS = { { "Draws", 204 }, { "CPU ms", 142 }, { "GPU ms", 80 }, { "Memory", 4 } }
local NUMBERS_WIDTH = 250

local showsGraph = false

---@param cells string[]
---@param tone integer
local function drawNumbers(width, y, cells, tone)
  for i, column in ipairs(COLUMNS) do
    sheet.text(width - column[2] - 76, y, 76, cells[i] or column[1], tone, sheet.RIGHT)
  end
end

--- A job's first target has its figures, and each further one a row of its own.
---@param row ms.ProfileRow
---@param attachment integer
---@param slowest number
local function layOutRow(row, attachment, slowest)
  local area, thumbnail = sheet.add(ROW), targetView.thumbnailsOf(row)[attachment]
  if not area.is_visible then
    return
  end
  local width, record, time = area.width, row.record, samples.timeOf(row)
  local isOpen = targetView.isOpen(row) and samples.opened.attachment == attachment
  if isOpen or area.is_hovered then
    sheet.box(0, 0, width, ROW, isOpen and sheet.LIT_SLATE or sheet.SLATE)
  end
  targetView.drawThumbnail(thumbnail, 3, 3, THUMBNAIL, ROW - 6)
  if attachment == 1 then
    local facts = ("%s  %dx%d"):format(record.kind, record.width, record.height)
    sheet.text(NAME, 3, width - NAME - NUMBERS_WIDTH, profile.nameOf(row))
    sheet.text(NAME, 21, width - NAME - NUMBERS_WIDTH, facts, sheet.DIM)
    local cpu, gpu = profile.describeTime(time and time.cpuSeconds), profile.describeTime(time and time.gpuSeconds)
    drawNumbers(
      width,
      7,
      { tostring(row.drawCalls), cpu, gpu, profile.describeBytes(profile.bytesOf(row)) },
      sheet.PLAIN
    )
    local length = math.max((time and time.gpuSeconds or 0) / slowest * 110, 2)
    sheet.box(width - COLUMNS[3][2] - length, 27, length, 5, sheet.VIOLET)
    UI.ms_overlay_hint(profile.nameOf(row) .. (record.reads[1] and " reads " .. table.concat(record.reads, ", ") or ""))
  else
    sheet.text(NAME, 12, width - NAME, ("and its %s target"):format(thumbnail.format), sheet.DIM)
  end
  if area.is_clicked and thumbnail then
    targetView.toggle(row, attachment)
  end
end

local function layOutTable()
  local width, slowest = sheet.add(22).width, 1e-9
  sheet.text(3, 2, 100, "Job", sheet.DIM)
  drawNumbers(width, 2, {}, sheet.DIM)
  for _, time in ipairs(samples.times) do
    slowest = math.max(slowest, time.gpuSeconds or 0)
  end
  local cpu, gpu = samples.totals()
  sheet.add(24)
  sheet.box(0, 0, width, 21, sheet.SLATE, 0.6)
  sheet.text(3, 3, 200, "The whole frame")
  local memory = profile.describeBytes(profile.bytes())
  drawNumbers(
    width,
    3,
    { tostring(profile.drawCalls), profile.describeTime(cpu), profile.describeTime(gpu), memory },
    sheet.ACCENT
  )
  for place = 1, profile.count do
    local row = profile.rows[place]
    for attachment = 1, math.max(#targetView.thumbnailsOf(row), 1) do
      layOutRow(row, attachment, slowest)
    end
  end
end

function pane.layOut()
  UI.ms_overlay_begin_box(C.MS_BOX_LEFT_PANE)
  local area, isClosed = sheet.heading("Profiler", profile.count == 1 and "1 job" or profile.count .. " jobs", 140)
  for i, label in ipairs({ "Table", "Graph" }) do
    if sheet.button(area, area.width - 258 + 62 * i, 0, 60, label, showsGraph == (i == 2)) then
      showsGraph = i == 2
    end
  end
  targetView.layOutOpened()
  if showsGraph then
    jobGraph.layOut()
  else
    layOutTable()
  end
  UI.ms_overlay_end_box()
  return not isClosed
end

return pane
