-- The REPL's `:profile`.

local errors = require("moonshade.base.errors")
local profile = require("moonshade.live.profile")
local text = require("moonshade.live.repl.text")

local profiling = {}

local HEADINGS = { "job", "kind", "size", "draws", "CPU ms", "GPU ms", "memory", "reads" }
local FIRST_NUMBER, LAST_NUMBER = 3, 7

---@param rows string[][]
---@return string
local function tabulate(rows)
  local widths, lines = {}, {}
  for _, cells in ipairs(rows) do
    for column, cell in ipairs(cells) do
      widths[column] = math.max(widths[column] or 0, text.width(cell))
    end
  end
  for i, cells in ipairs(rows) do
    local padded = {}
    for column, cell in ipairs(cells) do
      local gap = (" "):rep(widths[column] - text.width(cell))
      padded[column] = column >= FIRST_NUMBER and column <= LAST_NUMBER and gap .. cell or cell .. gap
    end
    lines[i] = table.concat(padded, "  "):gsub(" +$", "")
  end
  lines[1], lines[#lines] = text.paint("faint", lines[1]), text.paint("name", lines[#lines])
  return table.concat(lines, "\n")
end

function profiling.print()
  if profile.count == 0 then
    errors.raise("the last frame drew nothing")
  end
  local rows, cpuSum = { HEADINGS }, 0
  ---@type number?
  local gpuSum = 0
  for place = 1, profile.count do
    local row = profile.rows[place]
    local record, gpuSeconds = row.record, profile.gpuSeconds(row, true)
    cpuSum, gpuSum = cpuSum + row.cpuSeconds, gpuSum and gpuSeconds and gpuSum + gpuSeconds
    rows[place + 1] = {
      profile.nameOf(row),
      record.kind,
      ("%dx%d"):format(record.width, record.height),
      tostring(row.drawCalls),
      profile.describeTime(row.cpuSeconds),
      profile.describeTime(gpuSeconds),
      profile.describeBytes(profile.bytesOf(row)),
      table.concat(record.reads, ", "),
    }
  end
  local cpu, gpu = profile.describeTime(cpuSum), profile.describeTime(gpuSum)
  rows[#rows + 1] = { "total", "", "", tostring(profile.drawCalls), cpu, gpu, profile.describeBytes(profile.bytes()) }
  io.stdout:write(tabulate(rows), "\n")
end

return profiling
