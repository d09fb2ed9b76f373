-- A buffer that a program reads. Kernels run in Lua's order, so the job has nothing to wait for.

local buffer = {}

---@param need ms.Need
---@param _ ms.Frame
---@param reader ms.Job
function buffer.provide(need, _, reader)
  need.buffer:handle()
  reader:read(need.resource)
end

return buffer
