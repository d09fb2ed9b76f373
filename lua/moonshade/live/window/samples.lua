-- What the profiler gathers while it is open: pictures of the jobs' targets, who read whom, and steady times.

local native = require("moonshade.native")
local profile = require("moonshade.live.profile")
local C, UI = native.C, native.plugin("overlay")

---@class ms.Thumbnail
---@field picture integer
---@field width integer
---@field height integer
---@field format string

---@class ms.JobSample
---@field thumbnails ms.Thumbnail[]
---@field sources integer[] the places of the jobs whose work it read or went on with

---@alias ms.JobTime { name: string, cpuSeconds: number, gpuSeconds?: number, sections: integer[], runs: integer }

local samples = {
  --- The picture that holds the opened target at its full size.
  OPENED = 1,
  --- By place in the frame.
  ---@type ms.JobSample[]
  jobs = {},
  --- By place too, of a recent frame that the GPU has finished.
  ---@type ms.JobTime[]
  times = {},
  ---@type { name: string, place: integer, attachment: integer, picture?: integer }?
  opened = nil,
}

local THUMBNAIL_SIDE, LAST_PICTURE = 256, 255

-- Figures change this seldom, so that they can be read. A GPU that has not answered in the second time never will.
local REFRESH_SECONDS, PATIENCE_SECONDS = 0.5, 5

local writers, nextPicture, frameNumber = {}, 0, 0

---@type ms.JobTime[]?
local pending
local takenAt, takenNumber = -math.huge, 0

---@param job ms.Job
---@return integer[]
local function sourcesOf(job)
  local sources, isListed = { writers[job.follows] }, {}
  for i = 1, job.inputCount do
    local place = writers[job.inputs[i].writer or job.inputs[i].resource]
    if place and place ~= sources[1] and not isListed[place] then
      sources[#sources + 1], isListed[place] = place, true
    end
  end
  return sources
end

--- Transient targets share memory, so the next job may draw over this one's.
---@param row ms.ProfileRow
---@param job ms.Job
local function take(row, job)
  if frameNumber ~= profile.number then
    frameNumber, writers, nextPicture, samples.jobs = profile.number, {}, samples.OPENED + 1, {}
  end
  local sample, opened = samples.jobs[row.place] or { thumbnails = {}, sources = sourcesOf(job) }, samples.opened
  samples.jobs[row.place], writers[job], writers[job.target or job] = sample, row.place, row.place
  for attachment, texture in ipairs(profile.texturesOf(row.framebuffer)) do
    local thumbnail = sample.thumbnails[attachment]
    if not thumbnail and nextPicture <= LAST_PICTURE and texture._handle then
      thumbnail = { picture = nextPicture, width = texture._width, height = texture._height, format = texture._format }
      sample.thumbnails[attachment], nextPicture = thumbnail, nextPicture + 1
    end
    if thumbnail then
      UI.ms_overlay_copy_picture(thumbnail.picture, texture._handle, THUMBNAIL_SIDE)
    end
    if thumbnail and opened and opened.place == row.place and opened.attachment == attachment then
      UI.ms_overlay_copy_picture(samples.OPENED, texture._handle, math.max(thumbnail.width, thumbnail.height))
      opened.picture = samples.OPENED
    end
  end
end

function samples.start()
  profile.onJob = take
end

function samples.stop()
  profile.onJob, pending, takenAt = nil, nil, -math.huge
  writers, samples.jobs, samples.times, samples.opened = {}, {}, {}, nil
  UI.ms_overlay_forget_pictures()
end

--- Asks the GPU for the times that it has, and never waits for it.
---@return boolean hasNews
function samples.poll()
  local now = C.ms_clock()
  if not pending and takenNumber ~= profile.number and now > takenAt + REFRESH_SECONDS then
    pending, takenAt, takenNumber = {}, now, profile.number
    for place = 1, profile.count do
      local row = profile.rows[place]
      local sections = table.move(row.sections, 1, row.runs, 1, {})
      pending[place] = { name = row.record.name, cpuSeconds = row.cpuSeconds, sections = sections, runs = row.runs }
    end
  end
  if not pending then
    return false
  end
  local last = pending[#pending]
  local isFinished = not last or C.ms_gpu_section_seconds(last.sections[last.runs], false) >= 0
  if not isFinished and now < takenAt + PATIENCE_SECONDS then
    return false
  end
  for _, time in ipairs(pending) do
    time.gpuSeconds = profile.gpuSeconds(time, false)
  end
  samples.times, pending = pending, nil
  return true
end

--- Nil for a job that was not in the frame that was timed.
---@param row ms.ProfileRow
---@return ms.JobTime?
function samples.timeOf(row)
  local time = samples.times[row.place]
  if time and time.name == row.record.name then
    return time
  end
  for _, other in ipairs(samples.times) do
    if other.name == row.record.name then
      return other
    end
  end
end

---@return number cpuSeconds
---@return number gpuSeconds
function samples.totals()
  local cpu, gpu = 0, 0
  for _, time in ipairs(samples.times) do
    cpu, gpu = cpu + time.cpuSeconds, gpu + (time.gpuSeconds or 0)
  end
  return cpu, gpu
end

return samples
