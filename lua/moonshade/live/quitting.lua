-- ms.quit. What it ends depends on who is running the script.

local kinds = require("moonshade.base.kinds")

local quitting = {}

local STATUS = kinds.integer(0, 255)

--- Whoever runs frames replaces this, so as to finish the one in hand.
---@type fun(status: integer)
quitting.handler = os.exit

--- Ends the program after this frame, unless the script's `quit` returns true. With no frame loop, it ends at once.
---@param status? integer 0 by default
function quitting.request(status)
  quitting.handler(status == nil and 0 or STATUS.check(status, "quit's status"))
end

--- Tells the script, which may refuse.
---@param app? ms.App
---@return boolean
function quitting.isAllowedBy(app)
  local callback = app and app.definition.quit
  return not (type(callback) == "function" and callback())
end

return quitting
