-- Errors that name the script's line, never the runtime's.

local tailCalls = require("moonshade.base.tail_calls")

local errors = {}

local RUNTIME_PREFIX = debug.getinfo(1, "S").source:match("^(.*/)base/errors%.lua$")

---@class ms.Origin
---@field file string
---@field line integer

---@type ms.Origin?
local blamed

---@param source string a chunk name
---@return boolean
function errors.isScriptSource(source)
  return source ~= "=[C]" and source:sub(1, #RUNTIME_PREFIX) ~= RUNTIME_PREFIX
end

---@param source string
---@param line integer
---@return ms.Origin
local function originIn(source, line)
  return { file = source:match("^[@=](.*)") or "[string]", line = line }
end

--- The script line that called into the runtime, or the line that is being blamed if that is nearer.
---@return ms.Origin?
function errors.origin()
  for level = 2, math.huge do
    local frame = debug.getinfo(level, "Slf")
    if not frame or frame.func == errors.blaming then
      return blamed
    elseif frame.currentline > 0 and errors.isScriptSource(frame.source) then
      return originIn(frame.source, frame.currentline)
    end
  end
end

---@param origin ms.Origin?
---@param text string
---@return string
function errors.locate(origin, text)
  return origin and ("%s:%d: %s"):format(origin.file, origin.line, text) or text
end

--- Raises at a line recorded earlier, or else at the script's present one. Users' text goes in the arguments.
---@param origin ms.Origin?
---@param format string
function errors.raiseAt(origin, format, ...)
  local message = errors.locate(origin or errors.origin(), format:format(...))
  tailCalls.forgetFrames() -- the script may catch the error and go on
  error(message, 0)
end

--- Raises at the script's present line. Users' text goes in the arguments.
---@param format string
function errors.raise(format, ...)
  errors.raiseAt(nil, format, ...)
end

local warned = {}

--- Prints each distinct warning once.
---@param format string
function errors.warn(format, ...)
  local text = format:format(...)
  if not warned[text] then
    warned[text] = true
    io.stderr:write(errors.locate(errors.origin(), "warning: " .. text), "\n")
  end
end

local COMPARE_HINT = "compare a node with a:lessThan(b), a:greaterThan(b) or their kin"

-- Lua refuses these before any metamethod can speak.
local NODE_HINTS = {
  ["attempt to compare table with number$"] = COMPARE_HINT,
  ["attempt to compare number with table$"] = COMPARE_HINT,
  ["'for' %a[%a ]* must be a number$"] = "to repeat by a node, use N.Loop",
  ["%(number expected, got table%)$"] = "Lua's math takes no nodes: N.sin and its kin do",
}

--- Adds a hint to those of Lua's own messages that usually mean a node was taken for a number.
---@generic T
---@param raised T
---@return T|string
function errors.explain(raised)
  for pattern, hint in pairs(NODE_HINTS) do
    if type(raised) == "string" and raised:find(pattern) then
      return ("%s (%s)"):format(raised, hint)
    end
  end
  return raised
end

--- If set, each entry point is called through this, with whether a script is the caller.
---@type fun(call: function, isFromScript: boolean, ...): ...: any
errors.enter = nil

--- How many nodes have been made.
errors.nodeCount = 0

--- Each entry point's results go through this, after that count as it was at the start. See nodes/sites.lua.
---@param _ integer
---@return any ...
function errors.leave(_, ...)
  return ...
end

--- The same function, as one by which scripts enter the node language.
---@generic T: function
---@param call T
---@return T
function errors.entryPoint(call)
  return function(...)
    local enter = errors.enter
    if enter then
      local caller = debug.getinfo(2, "S")
      local isFromScript = caller ~= nil and errors.isScriptSource(caller.source)
      return errors.leave(errors.nodeCount, enter(call, isFromScript, ...))
    end
    return errors.leave(errors.nodeCount, call(...))
  end
end

--- Calls a function whose errors belong to a line recorded earlier, such as the one that made a node.
---@param origin ms.Origin?
---@param callback function
---@return any
function errors.blaming(origin, callback, ...)
  if not origin then
    return callback(...)
  end
  local previous = blamed
  blamed = origin
  local ok, result = pcall(callback, ...)
  blamed = previous
  if not ok then
    error(result, 0)
  end
  return result
end

--- A short description of a value, for "got ..." in a message.
---@param value any
---@return string
function errors.describe(value)
  local kind = type(value)
  if kind == "string" then
    return #value > 60 and ('"%s..."'):format(value:sub(1, 57)) or ('"%s"'):format(value)
  elseif kind == "function" then
    return "a function"
  elseif kind == "table" and getmetatable(value) == nil then
    return #value > 0 and ("a list of %d"):format(#value) or "a table"
  end
  return tostring(value)
end

return errors
