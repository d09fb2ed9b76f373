-- GLSL's preprocessor (section 3.3 of the GLSL 4.50 specification), for what has to see code as the compiler will.
-- It explains no mistakes: code that it cannot follow goes to the driver as it is, which does.

local condition = require("moonshade.resources.glsl.condition")
local strings = require("moonshade.base.strings")

local preprocessor = {}

---@class ms.GlslToken
---@field text string
---@field line integer
---@field at? integer its place in the code, unless it came out of a macro
---@field isFinal? boolean it was met within the macro that it names, and is never expanded

---@class ms.GlslMacro
---@field directive string
---@field body ms.GlslToken[]
---@field parameters? table<string, integer>
---@field count integer of the parameters

---@class ms.Preprocessed
---@field tokens ms.GlslToken[]
---@field directives table<integer, string> by line, those that are for the compiler
---@field macroNames table<string, true> all that are macros anywhere in it

preprocessor.MAX_EXPANDED = 1000000

local MAX_NESTING = 200
local OPERATORS = strings.wordSet("<<= >>= ++ -- << >> <= >= == != && || ^^ += -= *= /= %= &= |= ^= ##")

local function tokenAt(text, at)
  local word = text:match("^[%a_][%w_]*", at)
  if word then
    return word
  elseif text:find("^%.?%d", at) then
    return text:match("^[%d.]+[eE][+-][%w_.]*", at) or text:match("^[%w_.]+", at)
  end
  local three, two = text:sub(at, at + 2), text:sub(at, at + 1)
  return OPERATORS[three] and three or OPERATORS[two] and two or text:sub(at, at)
end

---@param offset? integer of the text in the code
---@return ms.GlslToken[]
local function tokensOf(text, line, offset)
  local tokens, at = {}, text:find("%S")
  while at do
    local token = tokenAt(text, at)
    tokens[#tokens + 1] = { text = token, line = line, at = offset and offset + at }
    at = text:find("%S", at + #token)
  end
  return tokens
end

local function macroOf(directive, rest)
  local list, body = rest:match("^(%b())(.*)")
  local macro = { directive = directive, body = tokensOf(body or rest, 0), parameters = list and {}, count = 0 }
  for name in (list or ""):gmatch("[%w_]+") do
    macro.count = macro.count + 1
    macro.parameters[name] = macro.count
  end
  return macro
end

--- Those that a driver defines.
---@return table<string, ms.GlslMacro>
function preprocessor.newMacros()
  local macros = {}
  for name, value in pairs({ __VERSION__ = 450, __FILE__ = 0, GL_core_profile = 1, GL_FRAGMENT_PRECISION_HIGH = 1 }) do
    macros[name] = macroOf(nil, tostring(value))
  end
  return macros
end

---@class ms.Preprocessing: ms.Preprocessed
---@field code string
---@field macros table<string, ms.GlslMacro>
---@field open table<string, boolean> the macros that are being expanded
---@field branches { isOn: boolean, isSettled: boolean }[]
---@field position integer
---@field line integer
---@field spent integer
---@field nesting integer
local Run = {}
Run.__index = Run

local MISTAKE, EXCESS = {}, {}

---@return any
local function giveUp()
  error(MISTAKE)
end

--- Tokens are read from the end of `pending`, where a name marks the end of that macro's expansion.
---@alias ms.TokenReader { pending: (ms.GlslToken|string)[], isWhole?: boolean }

local function push(reader, tokens)
  local pending = reader.pending
  for i = #tokens, 1, -1 do
    pending[#pending + 1] = tokens[i]
  end
end

---@param reader ms.TokenReader
---@return ms.GlslToken?
function Run:take(reader)
  repeat
    local token = table.remove(reader.pending)
    if type(token) == "table" then
      token.isFinal = token.isFinal or self.open[token.text]
      return token
    elseif token then
      self.open[token] = nil
    end
  until not (token or reader.isWhole and self:readLine(reader))
  return nil
end

function Run:spend(count)
  self.spent = self.spent + count
  if self.spent > preprocessor.MAX_EXPANDED then
    error(EXCESS)
  end
end

--- Those of a call whose bracket has been read.
function Run:arguments(reader, macro)
  local arguments, depth = { {} }, 0
  while true do
    local token = self:take(reader) or giveUp()
    self:spend(1)
    depth = depth + (token.text == "(" and 1 or token.text == ")" and -1 or 0)
    if depth < 0 then
      local count = macro.count == 0 and #arguments[1] == 0 and #arguments - 1 or #arguments
      return count == macro.count and arguments or giveUp()
    elseif token.text == "," and depth == 0 then
      arguments[#arguments + 1] = {}
    else
      table.insert(arguments[#arguments], token)
    end
  end
end

--- A macro's body with its arguments in place, on the line of the call. What is beside ## is not expanded first.
function Run:substituted(macro, arguments, line)
  local result, expanded, body, wasEmpty = {}, {}, macro.body, false
  for i, token in ipairs(body) do
    local index, joins = macro.parameters and macro.parameters[token.text], i > 1 and body[i - 1].text == "##"
    local piece = index and arguments[index] or { token }
    if index and not (joins or body[i + 1] and body[i + 1].text == "##") then
      expanded[index] = expanded[index] or self:expandAlone(piece)
      piece = expanded[index]
    end
    if token.text ~= "##" then
      self:spend(#piece + 1)
      for j, part in ipairs(piece) do
        local left = j == 1 and joins and not wasEmpty and table.remove(result)
        local text = left and left.text .. part.text or part.text
        self:spend(left and #text or 0)
        result[#result + 1] = { text = text, line = math.max(line, part.line), isFinal = not left and part.isFinal }
      end
      wasEmpty = #piece == 0 and (wasEmpty or not joins)
    end
  end
  return result
end

--- Puts back what a name expands to, if it does.
---@return boolean
function Run:call(reader, token)
  local macro = not token.isFinal and self.macros[token.text]
  local following = macro and macro.parameters and self:take(reader)
  if not macro or macro.parameters and not (following and following.text == "(") then
    push(reader, { following or nil })
    return false
  end
  local tokens = self:substituted(macro, macro.parameters and self:arguments(reader, macro), token.line)
  self.open[token.text] = true
  table.insert(reader.pending, token.text)
  push(reader, tokens)
  return true
end

---@param isCondition? boolean whether `defined` keeps the name that follows it
---@return ms.GlslToken[]
function Run:expand(reader, isCondition)
  local tokens, isKept, token = {}, false, self:take(reader)
  while token do
    if token.text == "__LINE__" then
      tokens[#tokens + 1] = { text = tostring(token.line), line = token.line }
    elseif isKept or not self:call(reader, token) then
      tokens[#tokens + 1] = token
    end
    isKept = isCondition == true and (token.text == "defined" or isKept and token.text == "(")
    token = self:take(reader)
  end
  return tokens
end

function Run:expandAlone(tokens, isCondition)
  local reader = { pending = {} }
  self.nesting = self.nesting < MAX_NESTING and self.nesting + 1 or giveUp()
  push(reader, tokens)
  tokens = self:expand(reader, isCondition)
  self.nesting = self.nesting - 1
  return tokens
end

function Run:isOn()
  local branch = self.branches[#self.branches]
  return not branch or branch.isOn
end

function Run:holds(name, rest)
  if name == "ifdef" or name == "ifndef" then
    return (self.macros[rest:match("[%w_]+") or giveUp()] ~= nil) == (name == "ifdef")
  end
  local holds = name == "else" or condition.holds(self:expandAlone(tokensOf(rest, self.line), true), self.macros)
  return holds == nil and giveUp() or holds
end

local BRANCHES = { ["if"] = "opens", ifdef = "opens", ifndef = "opens", elif = true, ["else"] = true }

function Run:directive(text, name, rest)
  local branches = self.branches
  if BRANCHES[name] then
    if BRANCHES[name] == "opens" then
      table.insert(branches, { isOn = false, isSettled = not self:isOn() })
    end
    local branch = branches[#branches] or giveUp()
    branch.isOn = not branch.isSettled and self:holds(name, rest)
    branch.isSettled = branch.isSettled or branch.isOn
  elseif name == "endif" then
    branches[#branches > 0 and #branches or giveUp()] = nil
  elseif self:isOn() and (name == "define" or name == "undef") then
    local macro, definition = rest:match("^%s+([%a_][%w_]*)(.*)")
    self.macroNames[macro or giveUp()] = true
    self.macros[macro] = name == "define" and macroOf(text, definition) or nil
  elseif self:isOn() then
    self.directives[self.line] = name ~= "error" and text:match("#.*") or giveUp()
  end
end

--- False at the end of the code.
---@return boolean
function Run:readLine(reader)
  local start = self.position
  if start > #self.code then
    return false
  end
  local text = self.code:match("^[^\n]*", start)
  self.position, self.line = start + #text + 1, self.line + 1
  local name, rest = text:match("^%s*#%s*(%a*)(.*)")
  if name then
    self:directive(text, name, rest)
  elseif self:isOn() then
    push(reader, tokensOf(text, self.line, start - 1))
  end
  return true
end

--- What the compiler gets of some code.
---@param code string with no comments and no continued lines
---@param macros table<string, ms.GlslMacro> which are left as they are at its end
---@return ms.Preprocessed? nil if it has a mistake
---@return integer? line where its macros had expanded to more than the limit, if that is why
function preprocessor.run(code, macros)
  local self = setmetatable({ code = code, macros = macros, open = {}, branches = {}, directives = {} }, Run)
  self.position, self.line, self.spent, self.nesting, self.macroNames = 1, 0, 0, 0, {}
  for name in pairs(macros) do
    self.macroNames[name] = true
  end
  local ok, result = pcall(self.expand, self, { pending = {}, isWhole = true })
  if not ok and result ~= MISTAKE and result ~= EXCESS then
    error(result, 0)
  elseif not ok or #self.branches > 0 then
    return nil, result == EXCESS and self.line or nil
  end
  self.tokens = result
  return self
end

return preprocessor
