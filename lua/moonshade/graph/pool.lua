-- The framebuffers of transient resources. Frames run one at a time, so all plans share them.

local Framebuffer = require("moonshade.resources.framebuffer")

---@class ms.Pool
---@field private framebuffers table<string, ms.Framebuffer> each lasts while a plan has it
local Pool = {}
Pool.__index = Pool

---@return ms.Pool
function Pool.new()
  return setmetatable({ framebuffers = setmetatable({}, { __mode = "v" }) }, Pool)
end

--- Resources with equal keys can have the same framebuffer.
---@param resource ms.Resource
---@return string
function Pool.keyOf(resource)
  return ("%s %dx%dx%d"):format(resource.layout.key, resource.width, resource.height, resource.samples)
end

--- The framebuffer with this index among those that suit the resource.
---@param resource ms.Resource
---@param index integer
---@param plan ms.Plan
---@return ms.Framebuffer
function Pool:take(resource, index, plan)
  local key = Pool.keyOf(resource) .. " " .. index
  local framebuffer = self.framebuffers[key]
  if not framebuffer then
    framebuffer = Framebuffer.ofLayout(resource.layout, resource.name)
    framebuffer.poolKey, framebuffer.plans = key, setmetatable({}, { __mode = "k" })
  end
  self.framebuffers[key], framebuffer.plans[plan] = framebuffer, true
  return framebuffer
end

--- Frees now what only this plan had, as a window that is being resized would otherwise pile up large textures.
---@param plan ms.Plan
function Pool:release(plan)
  for _, framebuffer in ipairs(plan.framebuffers) do
    if framebuffer and framebuffer.plans[plan] then
      framebuffer.plans[plan] = nil
      if not next(framebuffer.plans) then
        self.framebuffers[framebuffer.poolKey] = nil
        framebuffer:free()
      end
    end
  end
end

return Pool
