-- A job is one step of a frame. It says what it reads and writes, and runs when those before it have.

local C = require("moonshade.native").C

--- Its owner keeps it from frame to frame, and declares it anew in each.
---@class ms.Job
---@field name string
---@field kind string
---@field origin? ms.Origin the script's line that asked for it
---@field run fun(self: ms.Job, frame: any)
---@field target ms.Resource what it writes
---@field follows? ms.Job the job that wrote the same resource before it
---@field isRoot? boolean it runs though no other job reads what it writes
---@field inputs ms.Input[] the first `inputCount` are this frame's
---@field inputCount integer
---@field firstAlike? ms.Job of those that read whatever it does
---@field nextAlike? ms.Job
---@field round? integer of the graph that it was last added to
---@field [string] any
local Job = {}
Job.__index = Job

---@class ms.Input
---@field resource ms.Resource
---@field attachment integer|"depth"
---@field slot? ms.Source where programs find the texture while the job runs
---@field writer? ms.Job|false whose work it sees, if not that of the resource's last writer

--- A class of jobs, to be given a `run` method.
---@param kind string
---@return any
function Job.kindOf(kind)
  local Kind = setmetatable({ kind = kind }, Job)
  Kind.__index = Kind
  return Kind
end

---@param Kind table
---@param fields table
---@return any
function Job.new(Kind, fields)
  fields.inputs, fields.inputCount = {}, 0
  return setmetatable(fields, Kind)
end

--- The job reads the resource as the frame's last writer leaves it, or as `writer` does.
---@param resource ms.Resource
---@param slot? ms.Source
---@param attachment? integer|"depth"
---@param writer? ms.Job|false
function Job:read(resource, slot, attachment, writer)
  self.inputCount = self.inputCount + 1
  local input = self.inputs[self.inputCount] or {}
  input.resource, input.slot, input.attachment, input.writer = resource, slot, attachment or 1, writer
  self.inputs[self.inputCount] = input
  local alike = self.firstAlike
  while alike do
    alike:read(resource, slot, attachment, writer)
    alike = alike.nextAlike
  end
end

--- It also reads all that another job does, or comes to in this frame.
---@param other ms.Job
function Job:readLike(other)
  for i = 1, other.inputCount do
    local input = other.inputs[i]
    self:read(input.resource, input.slot, input.attachment, input.writer)
  end
  self.nextAlike, other.firstAlike = other.firstAlike, self
end

--- Puts its inputs' textures where programs find them, or takes them away again.
---@param isSupplied boolean
function Job:supply(isSupplied)
  for i = 1, self.inputCount do
    local input = self.inputs[i]
    if input.slot then
      local texture = isSupplied and input.resource:texture(input.attachment) or nil
      C.ms_uniform_set_texture(input.slot.uniform, texture and texture._handle)
    end
  end
end

return Job
