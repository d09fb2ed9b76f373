-- Copies the depth of its one input into its target, which has the same size.

local Job = require("moonshade.graph.job")
local ffi = require("ffi")
local C = require("moonshade.native").C

local DepthCopy = Job.kindOf("copy")

local area = ffi.new("int32_t[4]")

---@param fields { name: string, isPerTile?: boolean }
---@return ms.Job
function DepthCopy.new(fields)
  return Job.new(DepthCopy, fields)
end

function DepthCopy:run()
  area[2], area[3] = self.target.width, self.target.height
  C.ms_target_copy_depth(self.inputs[1].resource:ready().handle, self.target:ready().handle, area)
end

return DepthCopy
