-- Finds and builds every program that a scene script uses.

local app = require("moonshade.live.app")
local perRun = require("moonshade.base.per_run")
local renderer = require("moonshade.render.renderer")
local report = require("moonshade.live.report")

local programs = {}

---@class ms.ProgramText
---@field label string
---@field vertex? string
---@field fragment? string
---@field compute? string a kernel has only this

--- Runs `action`, and tells `listener` of each render, since only running a script shows what it draws by itself.
---@param file string
---@param listener function gets the arguments of `renderer:render`
---@param action function
local function overhearRenders(file, listener, action)
  local render = renderer.render
  rawset(renderer, "render", function(self, ...)
    render(self, ...)
    listener(...)
  end)
  local ok, problem = report.protect(file, action)
  rawset(renderer, "render", nil)
  perRun.kernels = nil
  if not ok then
    error(problem, 0)
  end
end

--- Runs the script and its first frame. Hidden and off-screen objects count too, and kernels that have not run.
---@param source ms.Script
---@return ms.ProgramText[]
function programs.of(source)
  local found, seen, kernels = {}, {}, {}
  local function compile(...)
    for _, program in ipairs(renderer:compile(...)) do
      local key = table.concat({ program.label, program.vertex or program.compute, program.fragment }, "\0")
      found[#found + 1] = not seen[key] and program or nil
      seen[key] = true
    end
  end
  perRun.kernels = kernels
  overhearRenders(source.file, compile, function()
    local running = app.start(source)
    running:setSize(renderer.width, renderer.height)
    running:update(0, 0)
    if running.definition.draw then
      running:draw()
    else
      compile(running:getSubject())
      if running:getOverlay() then
        compile(running:getOverlay())
      end
    end
    for _, kernel in ipairs(kernels) do
      compile(kernel)
    end
  end)
  return found
end

return programs
