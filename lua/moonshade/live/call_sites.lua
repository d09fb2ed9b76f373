-- Finds calls like `f("name", value)` in Lua source, and the literals that such a value is made of.

local strings = require("moonshade.base.strings")

local callSites = {}

---@class ms.CallSite
---@field callee string its last word
---@field firstLine integer
---@field lastLine integer
---@field leaves? ms.Leaf[] nil unless the value is a literal, or a table or constructor of nothing else

---@class ms.Leaf
---@field first integer
---@field last integer
---@field minus? integer where its sign is
---@field key? string in a table
---@field value number|boolean|string

local CONSTRUCTORS = strings.wordSet("Color color vec2 vec3 vec4 float bool")
local NAME = "[%a_\128-\255][%w_\128-\255]*"

---@param text string
---@param first integer
---@param last integer
---@return any
local function valueAt(text, first, last)
  return assert(loadstring("return " .. text:sub(first, last)))()
end

--- The literal that starts here, and where it ends.
---@param text string
---@param code string the same with blank strings and comments
---@param at integer
---@return ms.Leaf?
---@return integer? after
local function leafAt(text, code, at)
  local minus, start = code:match("^()%-%s*()", at)
  start = start or at
  local word = code:match('^" *"', start) or code:match("^[%w_.]+", start) or ""
  if word:find("^[%d.]+[eE]$") or word:find("^0[xX].*[pP]$") then
    word = word .. (code:match("^[+-]%d+", start + #word) or "")
  end
  local isNumber = word:find("^%.?%d") and tonumber(word)
  if isNumber or not minus and (word == "true" or word == "false" or word:find('^"')) then
    local value = valueAt(text, start, start + #word - 1)
    return { first = start, last = start + #word - 1, minus = minus, value = minus and -value or value }, start + #word
  end
end

--- Adds those of the expression that starts here. Gives where it ends, unless it is not made of literals.
---@param text string
---@param code string
---@param at integer
---@param leaves ms.Leaf[]
---@return integer? after
local function gather(text, code, at, leaves)
  at = code:match("^%s*()", at)
  local leaf, after = leafAt(text, code, at)
  if leaf then
    leaves[#leaves + 1] = leaf
    return after
  end
  local callee, afterCallee = code:match("^" .. NAME .. "%s*%.%s*(" .. NAME .. ")()", at)
  if not callee then
    callee, afterCallee = code:match("^(" .. NAME .. ")()", at)
  end
  if callee then
    return CONSTRUCTORS[callee] and code:find('^%s*[({"]', afterCallee) and gather(text, code, afterCallee, leaves)
      or nil
  end
  local closing = ({ ["("] = "^%s*%)()", ["{"] = "^%s*}()" })[code:sub(at, at)]
  after = closing and at + 1
  while after and not code:find(closing, after) do
    local key, afterKey = code:match("^%s*(" .. NAME .. ")%s*=()", after)
    after = gather(text, code, afterKey or after, leaves)
    if after and key and leaves[1] then
      leaves[#leaves].key = key
    end
    after = after and (code:match("^%s*[,;]()", after) or code:find(closing, after) and after)
  end
  return after and code:match(closing, after)
end

--- Counts lines as LuaJIT does, for positions that only grow.
---@param text string
---@return fun(position: integer): integer
local function lineCounter(text)
  local line, from = 1, 1
  return function(position)
    local at, last = text:find("[\r\n]", from)
    while at and at < position do
      local pair = text:sub(at, at + 1)
      line, from = line + 1, last + ((pair == "\r\n" or pair == "\n\r") and 2 or 1)
      at, last = text:find("[\r\n]", from)
    end
    from = at or #text + 1
    return line
  end
end

---@param code string
---@param position integer of a bracket
---@return string word
---@return integer start
local function wordBefore(code, position)
  local last = position - 1
  while last > 0 and code:find("^%s", last) do
    last = last - 1
  end
  local first = last
  while first > 0 and code:find("^[%w_\128-\255]", first) do
    first = first - 1
  end
  return code:sub(first + 1, last), first + 1
end

--- The calls whose first argument is one of these strings, by that.
---@param text string a file that compiles, as it was saved
---@param names table a set
---@return table<string, ms.CallSite[]>
function callSites.find(text, names)
  local head = #text - #strings.withoutByteOrderMark(text):gsub("^#[^\r\n]*", "")
  local code = (" "):rep(head) .. strings.blankLua(text:sub(head + 1))
  local found, lineAt = {}, lineCounter(text)
  ---@type fun(): integer, integer, integer, integer
  local positions = code:gmatch('()%(%s*()" *"()%s*,()') --[[@as any]]
  for open, first, after, start in positions do
    local name = valueAt(text, first, after - 1)
    if names[name] then
      local callee, calleeStart = wordBefore(code, open)
      local leaves, line = {}, lineAt(calleeStart)
      local ending = gather(text, code, start, leaves)
      local call = text:sub(calleeStart, code:match("^%b()()", open) - 1)
      found[name] = found[name] or {}
      table.insert(found[name], {
        callee = callee,
        firstLine = line,
        lastLine = line + lineCounter(call)(#call) - 1,
        leaves = ending and code:find("^%s*[,)]", ending) and leaves[1] and leaves or nil,
      })
    end
  end
  return found
end

return callSites
