-- Compiles a script so that `return f(x)` keeps its frame. LuaJIT drops that frame without trace, and with it the line
-- that an error, a node or a relative path belongs to.
--
-- The call becomes an argument of another, which the compiler inlines. Lua promises that tail calls go on without end,
-- so a place that may recur counts the frames that it holds, and past a limit makes a true tail call. No line moves.

local ffi = require("ffi")
local strings = require("moonshade.base.strings")

local tailCalls = {}

local load = load

local MAX_FRAMES = 32

-- A stack this deep is not given more frames, whatever has been raised.
local DEEP = 1000

--- For each chunk, the frames that each of its places holds.
---@type table<ffi.cdata*, true>
local counts = setmetatable({}, { __mode = "k" })

local NAME = "[%a_\128-\255][%w_\128-\255]*"
local WORD = "%f[%w_\128-\255](" .. NAME .. ")"

-- These, and the functions in them, make no tail calls back into a script.
local LIBRARIES = strings.wordSet("N ms math string table bit ffi setmetatable select unpack tonumber tostring")

local OPENS = strings.wordSet("do if repeat")
local CLOSES = strings.wordSet("end until")
local FOLLOWS_RETURN = strings.wordSet("end else elseif until")

local function onOneLine(literal, isComment)
  if isComment then
    return " "
  end
  return literal:find("[\r\n]") and (("%q"):format(load("return " .. literal)()):gsub("\n", "n")) or literal
end

local ARGUMENTS = { "^%s*%b()()", "^%s*%b{}()", '^%s*"[^"]*"()' }
local MEMBERS = { "^%s*[.:]%s*" .. NAME .. "()", "^%s*%b[]()" }
local PRIMARIES = { "^%s*" .. NAME .. "()", "^%s*%b()()" }

local function skip(code, at, patterns)
  for _, pattern in ipairs(patterns) do
    local after = code:match(pattern, at)
    if after then
      return after
    end
  end
end

--- If all that a `return` gives is a call: where that ends, and what is called.
---@param code string with blank literals
---@param start integer after the word
---@return integer? after
---@return string? callee
local function callAt(code, start)
  local word = code:match("^%s*([%w_]+)", start)
  local at, arguments = word ~= "not" and word ~= "function" and skip(code, start, PRIMARIES), nil
  while at and not FOLLOWS_RETURN[word] do
    local afterArguments = skip(code, at, ARGUMENTS)
    local after = afterArguments or skip(code, at, MEMBERS)
    if not after then
      local isLast = code:find("^%s*;", at) or code:find("^%s*$", at) or FOLLOWS_RETURN[code:match("^%s*(%a+)", at)]
      return isLast and arguments and at or nil, arguments and (code:sub(start, arguments - 1):gsub("%s", ""))
    end
    at, arguments = after, afterArguments and at
  end
end

---@class ms.TailCall
---@field word integer where its `return` is
---@field after integer
---@field mayRecur? boolean it may lead back to itself through tail calls alone

--- The names that are given to one local function and then only called, so that each means that function everywhere.
---@param code string with blank literals
---@return table<string, boolean>
local function fixedNames(code)
  local fixed, isNamed, before, earlier = {}, {}, nil, nil
  for word, after in code:gmatch(WORD .. "()") do
    if before == "function" and code:find("^%s*%(", after) then
      fixed[word] = earlier == "local" and not isNamed[word]
    elseif fixed[word] then
      fixed[word] = code:find('^%s*[({"]', after) ~= nil
    end
    isNamed[word], before, earlier = true, word, before
  end
  return fixed
end

--- The tail calls in a chunk, but for those of a function to itself, whose lines are on the stack anyway.
---@param text string
---@return ms.TailCall[]
local function findCalls(text)
  local code, calls, blocks = strings.blankLua(text), {}, {}
  -- `ends` has the functions whose tail calls are known to come to an end.
  local fixed, ends = fixedNames(code), {}
  for at, word, after in code:gmatch("()" .. WORD .. "()") do
    local within = blocks[#blocks]
    if word == "function" then
      blocks[#blocks + 1] = { name = code:match("^[^(]*", after):gsub("%s", ""):gsub("^.*:", "self:") }
    elseif OPENS[word] then
      blocks[#blocks + 1] = within or false
    elseif CLOSES[word] then
      blocks[#blocks] = nil
      if within and within ~= blocks[#blocks] then
        ends[within.name] = fixed[within.name] and not within.mayRecur or false
      end
    elseif word == "return" then
      local ending, callee = callAt(code, after)
      if ending and callee ~= (within and within.name) then
        local call = { word = at, after = ending }
        ---@cast callee string
        local library = LIBRARIES[callee:match("^(%w+)%.[%w_]+$") or callee] and ends[callee] == nil
        if within and not (ends[callee] or library) then
          call.mayRecur, within.mayRecur = true, true
        end
        calls[#calls + 1] = call
      end
    end
  end
  return calls
end

---@param text string
---@param calls ms.TailCall[]
---@return string
local function rewrite(text, calls)
  local edits, pieces, from = {}, {}, 1
  for place, call in ipairs(calls) do
    local start = "return __pass("
    if call.mayRecur then
      local count = ("__frames[%d]"):format(place)
      local copy = strings.mapLuaLiterals(text:sub(call.word, call.after - 1), onOneLine):gsub("[\r\n]", " ")
      start = ("if %s >= %d then %s end "):format(count, MAX_FRAMES, copy)
        .. ("%s = %s + 1 return __leave(%d, "):format(count, count, place)
    end
    edits[#edits + 1] = { at = call.word, length = #"return", text = start }
    edits[#edits + 1] = { at = call.after, length = 0, text = ")" }
  end
  table.sort(edits, function(a, b)
    return a.at < b.at
  end)
  for i, edit in ipairs(edits) do
    pieces[i], from = text:sub(from, edit.at - 1) .. edit.text, edit.at + edit.length
  end
  pieces[#pieces + 1] = text:sub(from)
  return ("local __pass, __frames, __leave = ... return function(...) %s\nend"):format(table.concat(pieces))
end

local function pass(...)
  return ...
end

--- Lua's `load`, for a string.
---@param text string
---@param name? string
---@param ... any the mode and the environment
---@return function? chunk
---@return string? problem
function tailCalls.load(text, name, ...)
  local chunk, problem = load(text, name, ...)
  if not chunk then
    return nil, problem
  end
  local source = strings.withoutByteOrderMark(text):gsub("^#[^\r\n]*", "")
  local calls = source:find("^\27") and {} or findCalls(source)
  -- A function that is at LuaJIT's limit of upvalues has no room for more.
  local outer = calls[1] and load(rewrite(source, calls), name or text, ...)
  if not outer then
    return chunk
  end
  -- In C integers, the compiler sees that a count ends as it began.
  local frames = ffi.new("int32_t[?]", #calls + 1)
  counts[frames] = true
  return outer(pass, frames, function(place, ...)
    frames[place] = frames[place] - 1
    return ...
  end)
end

--- Call it for an error, which ends frames without their being counted off.
function tailCalls.forgetFrames()
  for frames in pairs(debug.getinfo(DEEP, "l") and {} or counts) do
    ffi.fill(frames, ffi.sizeof(frames) --[[@as integer]])
  end
end

return tailCalls
