-- Lines and words of text, however its editor saved it.

local strings = {}

strings.BYTE_ORDER_MARK = "\239\187\191"

---@param text string
---@return string
function strings.withoutByteOrderMark(text)
  return text:sub(1, 3) == strings.BYTE_ORDER_MARK and text:sub(4) or text
end

--- With Unix line ends, and no byte order mark.
---@param text string
---@return string
function strings.plain(text)
  return (strings.withoutByteOrderMark(text):gsub("\r\n?", "\n"))
end

--- By its byte order mark, or else by the zero bytes among its first two characters.
---@param bytes string
---@return boolean
function strings.isUTF16(bytes)
  local isMarked = bytes:find("^\255\254") or bytes:find("^\254\255")
  return (isMarked or bytes:find("^%Z%z%Z%z") or bytes:find("^%z%Z%z%Z")) ~= nil
end

--- The number of the line that holds a position, from 1.
---@param text string with Unix line ends
---@param position integer
---@return integer
function strings.lineAt(text, position)
  return select(2, text:sub(1, position - 1):gsub("\n", "")) + 1
end

--- The position where a line starts; past the end, if there are too few.
---@param text string with Unix line ends
---@param line integer
---@return integer
function strings.startOfLine(text, line)
  local start = 1
  for _ = 2, line do
    start = (text:find("\n", start, true) or #text) + 1
  end
  return start
end

---@param text string with Unix line ends
---@param line integer
---@return string
function strings.lineOf(text, line)
  return text:match("^[^\n]*", strings.startOfLine(text, line))
end

--- What lies between the blanks, in order.
---@param text string
---@return string[]
function strings.words(text)
  local words = {}
  for word in text:gmatch("%S+") do
    words[#words + 1] = word
  end
  return words
end

--- The same, as a set.
---@param text string
---@return table<string, true>
function strings.wordSet(text)
  local set = {}
  for word in text:gmatch("%S+") do
    set[word] = true
  end
  return set
end

local MINUS = ("-"):byte()

--- Where the string or comment that starts at `at` ends, if one does.
---@param code string
---@param at integer
---@return integer?
local function literalEnd(code, at)
  local quote, isComment = code:match("^[\"']", at), code:find("^%-%-", at)
  local level = code:match("^%[(=*)%[", isComment and at + 2 or at)
  if level then
    return (select(2, code:find("]" .. level .. "]", at, true)))
  elseif isComment then
    return code:match("^[^\r\n]*()", at) - 1
  end
  while quote do
    at = code:find("[\\" .. quote .. "]", at + 1) --[[@as integer]]
    if code:sub(at, at) == quote then
      return at
    end
    at = at + 1
  end
end

--- Sound Lua with each string and comment replaced.
---@param code string
---@param replace fun(literal: string, isComment: boolean): string
---@return string
function strings.mapLuaLiterals(code, replace)
  local pieces, from, at = {}, 1, code:find("[\"'[-]")
  while at do
    -- Most are minus signs, in a script that is mostly numbers.
    local last = (code:byte(at) ~= MINUS or code:byte(at + 1) == MINUS) and literalEnd(code, at)
    if last then
      pieces[#pieces + 1] = code:sub(from, at - 1)
      pieces[#pieces + 1] = replace(code:sub(at, last), code:sub(at, at) == "-")
      from = last + 1
    end
    at = code:find("[\"'[-]", (last or at) + 1)
  end
  return table.concat(pieces) .. code:sub(from)
end

local function blank(literal, isComment)
  return isComment and (" "):rep(#literal) or '"' .. (" "):rep(#literal - 2) .. '"'
end

--- Sound Lua of the same length, with nothing in its strings and comments that looks like code.
---@param code string
---@return string
function strings.blankLua(code)
  return strings.mapLuaLiterals(code, blank)
end

return strings
