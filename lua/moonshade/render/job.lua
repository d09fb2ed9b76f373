-- One render or compile that a script asked for, with all the stages that it sets off.

local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local programs = require("moonshade.effect.programs")
local watch = require("moonshade.effect.watch")
local C = require("moonshade.native").C

local job = {
  --- Differs from job to job, so that a stage runs once in each.
  number = 0,
  --- While a frame's later tiles are drawn, the number of its first job. What ran since then need not run again.
  ---@type integer?
  repeats = nil,
  --- The size of the job's destination, which stages follow.
  width = 0,
  height = 0,
  --- While compiling, the builds found so far, as a list and as a set. Nothing is drawn then.
  ---@type table?
  compiled = nil,
  --- What camera nodes mean in an output and in stages: the camera of the scene that is drawn, or the script's, or else
  --- that of the first pass.
  ---@type ms.Camera?
  camera = nil,
}

-- There are no complaints otherwise, and asking for one allocates.
local DRIVER_IS_WATCHED = os.getenv("MOONSHADE_GL_DEBUG") ~= nil

local function finish(ok, problem)
  programs.isBuilding, job.compiled = false, nil
  programs.keepWithinCapacity()
  local complaint = DRIVER_IS_WATCHED and C.ms_gpu_take_complaint() or nil
  if not ok then
    error(problem, 0)
  elseif complaint ~= nil then
    errors.raise("OpenGL: %s", ffi.string(complaint))
  end
end

--- Whether a stage has yet to run in this job. From now on it counts as having run.
---@param stage { lastJob?: integer }
---@return boolean
function job.claim(stage)
  local isDue = (stage.lastJob or 0) < (job.repeats or job.number)
  stage.lastJob = isDue and job.number or stage.lastJob
  return isDue
end

--- Runs `work(a, b, c)` as a job. It takes the arguments, so that a frame needs no closure.
---@param width integer
---@param height integer
---@param compiled table? receives the builds, if the job only compiles
---@param work function
function job.run(width, height, compiled, work, a, b, c)
  if programs.isBuilding then
    errors.raise("the renderer cannot be used from a callback that it is running")
  end
  job.number, job.width, job.height, job.compiled = job.number + 1, width, height, compiled
  if not compiled then
    C.ms_frame_begin()
  end
  watch.poll()
  programs.isBuilding = true
  finish(pcall(work, a, b, c))
end

return job
