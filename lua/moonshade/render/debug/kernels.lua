-- Traces one invocation of a kernel. The whole kernel runs, with taps, and what it wrote is then put back.

local KernelJob = require("moonshade.render.jobs.kernel")
local arrays = require("moonshade.resources.arrays")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local glsl = require("moonshade.render.debug.glsl")
local instrument = require("moonshade.render.debug.instrument")
local kinds = require("moonshade.base.kinds")
local native = require("moonshade.native")
local reading = require("moonshade.render.debug.reading")
local C = native.C

local kernels = {}

local LOGGER = instrument.new("log")

-- A longer dispatch is made in pieces, in each of which the invocations count from 0.
local WORKGROUPS_A_PIECE = 65535

--- `index` is a list with a number for each axis, or counts along x first.
local function placeOf(kernel, index)
  local count, place = kernel._count, {}
  if count[1] * count[2] * count[3] == 0 then
    errors.raise("the kernel's count is 0, so it has no invocation to trace")
  elseif type(index) == "table" then
    for axis = 1, 3 do
      local given = axis > kernel._dimensions and index[axis] == nil and 0 or index[axis]
      place[axis] = kinds.integer(0, count[axis] - 1).check(given, "each number of trace's invocation")
    end
    return place
  end
  index = kinds.integer(0, count[1] * count[2] * count[3] - 1).check(index, "trace's invocation")
  return { index % count[1], math.floor(index / count[1]) % count[2], math.floor(index / count[1] / count[2]) }
end

--- Returns a function that puts back what a buffer or a texture holds.
local function save(owner)
  if not owner._textureType then
    local words = arrays.new("uint32_t", owner.count * owner.layout.words, "a trace")
    native.check(C.ms_buffer_read(owner:handle(), 0, owner.count * owner.layout.words, words))
    return function()
      owner:upload(words, 0, owner.count)
    end
  end
  local region = ffi.new("ms_region", 0, 0, 0, owner._width, owner._height, owner._depth or 1)
  local count = region.width * region.height * region.depth * 4
  local texels = arrays.new("float", count, "a trace")
  C.ms_texture_read(owner._handle, C.MS_FORMAT_RGBA32F, texels, count * 4)
  return function()
    C.ms_texture_write(owner._handle, region, C.MS_FORMAT_RGBA32F, texels)
  end
end

local function run(job, frame, place)
  local restorers, buffers = {}, 0
  for _, storage in ipairs(job.build.storages) do
    buffers = buffers + (storage.owner._textureType and 0 or 1)
    restorers[#restorers + 1] = (storage.isWritten or storage.owner._textureType) and save(storage.owner) or nil
  end
  if buffers > glsl.binding() then
    errors.raise("a kernel that is traced may use %d buffers on this driver, and this one uses more", glsl.binding())
  end
  local piece = WORKGROUPS_A_PIECE * job.kernel._workgroupSize[1]
  local ticket = math.floor(place[1] / piece) + 1
  local share = reading.shareFor(ticket)
  reading.beginLog(share, { place[1] % piece, place[2], place[3] })
  C.ms_log_clear((ticket - 1) * share, share)
  job:run(frame)
  for _, restore in ipairs(restorers) do
    restore()
  end
  return reading.ofLog(instrument.of(job.build).rows.compute, share, ticket)
end

--- What the invocation would compute if the kernel ran now.
---@param kernel ms.Kernel
---@param index any
---@param replay fun(job: ms.KernelJob, look: fun(plan: ms.Plan, frame: ms.Frame)) runs all that the job needs
---@return ms.Trace
function kernels.trace(kernel, index, replay)
  local place, notes = placeOf(kernel, index), {}
  kernel._tapped = kernel._tapped
    or setmetatable({ _instrument = LOGGER, _build = false, _job = false, _isInternal = true }, { __index = kernel })
  local job = KernelJob.of(kernel._tapped)
  replay(job, function(plan, frame)
    plan:withInputs(job, function()
      notes = run(job, frame, place)
    end, frame)
  end)
  local values, isCut = reading.values(notes)
  return { name = job.name, values = values, passes = {}, truncated = isCut }
end

return kernels
