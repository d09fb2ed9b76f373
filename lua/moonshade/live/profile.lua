-- The jobs of the live loop's last frame, which may be several renders. Noting them makes no garbage.

local Plan = require("moonshade.graph.plan")
local clearTable = require("table.clear")
local formats = require("moonshade.resources.formats")
local C = require("moonshade.native").C

--- One job in one render, with all the steps that feedback had it take.
---@class ms.ProfileRow
---@field record ms.JobRecord for its name, kind, size and reads
---@field render integer
---@field place integer
---@field runs integer
---@field sections integer[] the GPU's, one for each run
---@field cpuSeconds number
---@field drawCalls integer
---@field framebuffer? ms.Framebuffer

local profile = {
  ---@type ms.ProfileRow[]
  rows = {},
  count = 0,
  drawCalls = 0,
  triangles = 0,
  --- Grows with each frame.
  number = 0,
  --- If set, it hears of each job as soon as that has run, while the job's target still holds its picture.
  ---@type fun(row: ms.ProfileRow, job: ms.Job)?
  onJob = nil,
}

local rowByJob = {}

---@param job ms.Job
---@param record ms.JobRecord
---@param frame ms.Frame
local function note(job, record, frame)
  local row = rowByJob[job]
  if not row or row.render ~= frame.number then
    profile.count = profile.count + 1
    row = profile.rows[profile.count] or { sections = {}, place = profile.count }
    profile.rows[profile.count], rowByJob[job] = row, row
    row.record, row.render, row.runs, row.cpuSeconds, row.drawCalls = record, frame.number, 0, 0, 0
  end
  row.runs, row.framebuffer = row.runs + 1, job.target and job.target.framebuffer
  row.sections[row.runs] = record.section --[[@as integer]]
  row.cpuSeconds, row.drawCalls = row.cpuSeconds + record.cpuSeconds, row.drawCalls + record.drawCalls
  profile.drawCalls, profile.triangles = profile.drawCalls + record.drawCalls, profile.triangles + record.triangles
  if profile.onJob then
    profile.onJob(row, job)
  end
end

function profile.beginFrame()
  profile.count, profile.drawCalls, profile.triangles, profile.number = 0, 0, 0, profile.number + 1
  Plan.observer = note
end

function profile.endFrame()
  Plan.observer = nil
  clearTable(rowByJob)
  for place = profile.count + 1, #profile.rows do
    profile.rows[place].framebuffer = nil
  end
end

--- Nil while the GPU has not finished, and for work too long ago to be known.
---@param row { sections: integer[], runs: integer }
---@param waits boolean
---@return number?
function profile.gpuSeconds(row, waits)
  local sum = 0
  for run = 1, row.runs do
    local seconds = C.ms_gpu_section_seconds(row.sections[run], waits)
    if seconds < 0 then
      return nil
    end
    sum = sum + seconds
  end
  return sum
end

--- Its colours in order, and its depth if that is kept or is all that it has.
---@param framebuffer? ms.Framebuffer
---@param withAnyDepth? boolean
---@return ms.Texture[]
function profile.texturesOf(framebuffer, withAnyDepth)
  local textures = {}
  for index = 1, framebuffer and table.maxn(framebuffer.colors) or 0 do
    textures[#textures + 1] = framebuffer and framebuffer.colors[index]
  end
  if framebuffer and (withAnyDepth or framebuffer.keepsDepth or not textures[1]) then
    textures[#textures + 1] = framebuffer.depth
  end
  return textures
end

--- Of what a job draws into, with its samples.
---@param row ms.ProfileRow
---@param counted? table a set of what not to count again, which grows
---@return number bytes
function profile.bytesOf(row, counted)
  local framebuffer, bytes = row.framebuffer, 0
  counted = counted or {}
  for _, texture in ipairs(profile.texturesOf(framebuffer, true)) do
    ---@cast framebuffer ms.Framebuffer
    local copies = counted[texture] and 0 or 1
    copies = copies + (framebuffer.samples > 1 and not counted[framebuffer] and framebuffer.samples or 0)
    local format = formats[texture._format]
    bytes, counted[texture] =
      bytes + (format and format.bytes * framebuffer.width * framebuffer.height * copies or 0), true
  end
  counted[framebuffer or row] = true
  return bytes
end

--- Of all the targets. Memory that jobs share counts once.
---@return number bytes
function profile.bytes()
  local bytes, counted = 0, {}
  for place = 1, profile.count do
    bytes = bytes + profile.bytesOf(profile.rows[place], counted)
  end
  return bytes
end

---@param bytes number
---@return string
function profile.describeBytes(bytes)
  if bytes < 2 ^ 20 then
    return bytes == 0 and "-" or ("%d KiB"):format(math.ceil(bytes / 1024))
  end
  return ("%.1f MiB"):format(bytes / 2 ^ 20)
end

---@param seconds? number
---@return string
function profile.describeTime(seconds)
  return seconds and ("%.2f"):format(seconds * 1000) or "-"
end

---@param row ms.ProfileRow
---@return string
function profile.nameOf(row)
  return row.runs > 1 and ("%s x%d"):format(row.record.name, row.runs) or row.record.name
end

return profile
