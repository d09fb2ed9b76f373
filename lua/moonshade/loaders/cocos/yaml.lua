-- YAML as Cocos Creator reads it, which is with js-yaml. libyaml parses it, once it is spelled in libyaml's stricter
-- way, and words get their types as in YAML 1.2: `no` and `on` are words, and `1e-3` is a number.

local optional = require("moonshade.base.optional")

local yaml = {}

local MAX_DEPTH, MAX_MERGED = 100, 1000000

-- libyaml refuses text that is not UTF-8, such as a tooltip in GBK. Bytes pass through it as private characters.
local function hidden(byte)
  return string.char(0xEE, 0x80 + math.floor(byte:byte() / 64), 0x80 + byte:byte() % 64)
end

local function revealed(high, low)
  return string.char((high:byte() - 0x80) * 64 + low:byte() - 0x80)
end

local function hexadecimal(character)
  return ("_%02x"):format(character:byte())
end

--- The end of the quoted text at `at`; nil if it has none.
local function endOfQuoted(text, at)
  local quote = text:sub(at, at)
  repeat
    at = text:find(quote == '"' and '["\\]' or "'", at + 1)
    local isEscape = at and text:sub(at, at) == "\\"
    at = isEscape and at + 1 or at
  until not isEscape
  return at
end

--- The end of the text that follows a | or a >: the lines that are indented more than its own.
local function endOfLiteral(text, at, indent)
  repeat
    at = text:find("\n", at + 1, true) or #text + 1
    local blanks, first = text:match("^( *)(.?)", at + 1)
  until first == "" or first ~= "\n" and #blanks <= indent
  return at - 1
end

local function endOfPlain(text, at, isInBrackets)
  repeat
    at = text:find(isInBrackets and "[\n#:,%[%]{}]" or "[\n#:]", at + 1) or #text + 1
  until not text:find(isInBrackets and "^:[^%s#,%[%]{}]" or "^:[^%s#]", at)
  return at - 1
end

--- Every line stays at its number. A # starts a comment with no space before it, a colon in brackets needs no space
--- before the next bracket, a comma may be doubled, and an anchor's name may have any letters.
local function respelled(text)
  local parts, at, depth, indent, previous = {}, 1, 0, 0, ""
  while at <= #text do
    local first, last, piece = text:sub(at, at), at, nil
    if first:find("%s") then
      indent = first == "\n" and #text:match("^ *", at + 1) or indent
    elseif first == "#" then
      last, piece = (text:find("\n", at, true) or #text + 1) - 1, ""
    elseif first == '"' or first == "'" then
      last = endOfQuoted(text, at) or #text
    elseif text:find("^[&*][^%s#,%[%]{}]", at) then
      local name = text:match("^[^%s#,%[%]{}]+", at + 1)
      last, piece = at + #name, first .. name:gsub("%W", hexadecimal) .. " "
    elseif first == "!" then
      last = at + #text:match("^[^%s,%[%]{}]*", at + 1)
    elseif first:find("[%[{]") or depth > 0 and first:find("[%]},]") then
      depth = depth + (first:find("[%[{]") and 1 or first == "," and 0 or -1)
      piece = first == "," and previous:find("[,{]") and "" or nil
    elseif depth > 0 and first == ":" and (previous:find("[\"']") or text:find("^[%s#,%[%]{}]", at + 1)) then
      piece = ": "
    elseif depth == 0 and first:find("[|>]") then
      last = endOfLiteral(text, at, indent)
    elseif not text:find("^[-?:][%s#]", at) then
      last = endOfPlain(text, at, depth > 0)
      piece = first:find("[?:]") and hidden(first) .. text:sub(at + 1, last) or nil
    end
    previous = first:find("[%s#]") and previous or first
    parts[#parts + 1], at = piece or text:sub(at, last), last + 1
  end
  return table.concat(parts)
end

local WORDS = { True = true, TRUE = true, ["true"] = true, False = false, FALSE = false, ["false"] = false }
local NULLS = { [""] = true, ["~"] = true, null = true, Null = true, NULL = true }
local BASES = { b = 2, o = 8, x = 16 }

local function numberOf(word)
  local sign, digits = word:match("^([-+]?)([%d.][%w_.+-]*)$")
  digits = (digits or ""):gsub("_", "")
  local base, rest = digits:match("^0([box])(%x+)$")
  local number = base and tonumber(rest, BASES[base]) or digits:find("^[%d.eE+-]+$") and tonumber(digits)
  return number and (sign == "-" and -number or number) or nil
end

local function typed(event)
  local word = event.value:gsub("\238([\128-\131])([\128-\191])", revealed)
  if event.tag and event.tag:find("str$") or not event.tag and event.style ~= "PLAIN" then
    return word
  elseif NULLS[word] or WORDS[word] ~= nil then
    return WORDS[word]
  end
  return numberOf(word) or word
end

---@class ms.YamlReader
---@field nextEvent fun(): table
---@field anchors table<string, any[]>
---@field merged integer
local Reader = {}
Reader.__index = Reader

--- In libyaml's own form.
local function fail(event, words)
  error(("%s at document: 1, line: %d"):format(words, event.start_mark.line + 1), 0)
end

--- A mapping's own keys win, and then those of the earlier sources.
function Reader:merge(mapping, sources, event)
  for _, from in ipairs(type(sources) == "table" and sources[1] and sources or { sources }) do
    if type(from) ~= "table" then
      fail(event, "<< takes a mapping, or a list of them")
    end
    for key, value in pairs(from) do
      self.merged = self.merged + 1
      if self.merged > MAX_MERGED then
        fail(event, "<< may copy a million keys in all")
      elseif mapping[key] == nil then
        mapping[key] = value
      end
    end
  end
end

--- A null leaves its key out, unless that is a key and a value with no space between them, which has to be reported.
function Reader:mapping(depth)
  local mapping, event = {}, self.nextEvent()
  while event.type ~= "MAPPING_END" do
    local key = tostring(self:value(event, depth))
    local value = self:value(self.nextEvent(), depth)
    if key == "<<" then
      self:merge(mapping, value or false, event)
    elseif value == nil and key:find(":") then
      mapping[key] = false
    else
      mapping[key] = value
    end
    event = self.nextEvent()
  end
  return mapping
end

function Reader:sequence(depth)
  local sequence, event = {}, self.nextEvent()
  while event.type ~= "SEQUENCE_END" do
    sequence[#sequence + 1] = self:value(event, depth) or false
    event = self.nextEvent()
  end
  return sequence
end

function Reader:value(event, depth)
  local value
  if event.type == "ALIAS" then
    return (self.anchors[event.anchor] or fail(event, "an alias names no anchor that comes before it"))[1]
  elseif depth > MAX_DEPTH then
    fail(event, ("it may nest %d deep"):format(MAX_DEPTH))
  elseif event.type == "SCALAR" then
    value = typed(event)
  else
    value = event.type == "MAPPING_START" and self:mapping(depth + 1) or self:sequence(depth + 1)
  end
  if event.anchor then
    self.anchors[event.anchor] = { value }
  end
  return value
end

function Reader:document()
  local value, event = nil, self.nextEvent()
  while event.type ~= "STREAM_END" do
    if event.type == "DOCUMENT_START" then
      value = value == nil and self:value(self.nextEvent(), 1) or fail(event, "it must be one document, with content")
    end
    event = self.nextEvent()
  end
  return value
end

---@param text string with Unix line ends and no tabs
---@return any value
---@return { words: string, line: integer }? fault
function yaml.decode(text)
  local parser = optional.require("yaml", "lua-yaml", "a Cocos effect file").parser
  local spelled = respelled((text:gsub("[\127-\255]", hidden)))
  local ok, result =
    pcall(Reader.document, setmetatable({ nextEvent = parser(spelled), anchors = {}, merged = 0 }, Reader))
  if ok then
    return result
  end
  local problem = tostring(result)
  local words = problem:gsub("^[^\n]-%.lua:%d+: ", ""):gsub(" at document.*", "")
  return nil, { words = words, line = tonumber(problem:match("line: (%d+)")) or 1 }
end

return yaml
