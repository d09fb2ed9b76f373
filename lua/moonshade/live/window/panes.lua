-- The pane that is open beside the panel, if any. Each is loaded when it is first wanted.

local C = require("moonshade.native").C
local session = require("moonshade.live.session")

---@class ms.Pane
---@field open fun(...)
---@field close fun()
---@field poll fun(): boolean? brings it up to date, and tells whether it has something new to show
---@field layOut fun(): boolean false once the user has closed it

local panes = {
  ---@type "profiler"|"trace"|nil
  name = nil,
  ---@type ms.Pane?
  current = nil,
}

function panes.close()
  if panes.current then
    panes.current.close()
    panes.name, panes.current = nil, nil
    session.invalidate()
  end
end

--- It does nothing in a build without the overlay.
---@param name "profiler"|"trace"
function panes.open(name, ...)
  if panes.name ~= name then
    panes.close()
  end
  if C.ms_plugin_load("overlay") ~= nil then
    panes.name, panes.current = name, require("moonshade.live.window." .. name .. "_pane")
    panes.current.open(...)
    session.invalidate()
  end
end

return panes
