-- --set, which every command that runs a script has.

local overrides = require("moonshade.live.overrides")

local setOption = {}

---@param parser any
function setOption.declare(parser)
  parser
    :option("--set", "Give a tweak this value. It may be repeated.")
    :argname("NAME=VALUE")
    :count("*")
    :action(function(_, _, word)
      local name, value = word:match("^([^=]+)=(.*)$")
      if not name then
        parser:error(("--set takes NAME=VALUE, as in --set gain=0.5; got '%s'"):format(word))
      end
      overrides.given[name] = value
    end)
end

return setOption
