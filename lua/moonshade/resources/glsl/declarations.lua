-- Finds what preprocessed GLSL declares without a value, and says what to write to give it zero.
-- It reads declarations and the shape of statements, and passes over expressions.

local strings = require("moonshade.base.strings")

local declarations = {}

local BASIC = strings.wordSet([[
  float int uint bool double vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 bvec4 dvec2 dvec3 dvec4
  mat2 mat3 mat4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4
  dmat2 dmat3 dmat4 dmat2x2 dmat2x3 dmat2x4 dmat3x2 dmat3x3 dmat3x4 dmat4x2 dmat4x3 dmat4x4]])

-- What has one of these gets its value from elsewhere.
local GIVEN = strings.wordSet("const in inout uniform buffer shared attribute varying")
local QUALIFIERS = strings.wordSet([[
  out highp mediump lowp precise invariant flat smooth noperspective centroid sample patch layout
  coherent volatile restrict readonly writeonly]])

local NESTING = { ["("] = 1, ["["] = 1, ["{"] = 1, [")"] = -1, ["]"] = -1, ["}"] = -1 }

-- Of blocks, or of members within members; and of the text that is added, in bytes.
local MAX_DEPTH, MAX_ADDED = 500, 2 ^ 22

--- A basic type has only a name.
---@alias ms.DeclaredType { name?: string, members?: ms.Declared[] }

---@class ms.Declared
---@field name string
---@field type? ms.DeclaredType
---@field dimensions number as an array; infinite if its size is left open
---@field stop integer the token that follows it and its initialiser
---@field hasValue boolean

--- The start of a declaration, up to its first name.
---@class ms.DeclarationHead
---@field isGiven? boolean
---@field isOut? boolean
---@field type? ms.DeclaredType
---@field dimensions number
---@field words string[] that declare more of the same

---@class ms.DeclarationReader
---@field tokens ms.GlslToken[]
---@field index integer
---@field structs table those of the present scope by name, and at 1 the scope around it
---@field outputs ms.Declared[]
---@field edits table<integer, string> what takes a token's place
---@field depth integer
---@field added integer
---@field excessLine? integer
local Reader = {}
Reader.__index = Reader

local function isName(text)
  return text:find("^[%a_]") ~= nil
end

--- Empty past the end.
function Reader:peek(ahead)
  local token = self.tokens[self.index + (ahead or 0)]
  return token and token.text or ""
end

function Reader:take()
  self.index = self.index + 1
  return self:peek(-1)
end

function Reader:accept(text)
  return self:peek() == text and self:take()
end

function Reader:append(index, text)
  if text ~= "" and self.tokens[index] then
    self.edits[index] = (self.edits[index] or self.tokens[index].text) .. text
  end
end

--- Stops at a semicolon, or at the given token or a closing bracket that is not nested.
function Reader:skipTo(wanted)
  local depth = 0
  while true do
    local text = self:peek()
    depth = depth + (NESTING[text] or 0)
    if text == "" or text == ";" or depth < 0 or (depth == 0 and text == wanted) then
      return
    end
    self:take()
  end
end

--- Passes over a pair of brackets, if one starts here.
function Reader:skipBrackets(opening, closing)
  if self:accept(opening) then
    self:skipTo()
    self:accept(closing)
  end
end

function Reader:dimensions()
  local count = 0
  while self:peek() == "[" do
    count = count + (self:peek(1) == "]" and math.huge or 1)
    self:skipBrackets("[", "]")
  end
  return count
end

--- Past a limit, the code is not read further.
function Reader:isWithinLimits(depth, bytes)
  self.added = self.added + bytes
  if not self.excessLine and (depth > MAX_DEPTH or self.added > MAX_ADDED) then
    self.excessLine, self.index = self.tokens[math.min(self.index, #self.tokens)].line, #self.tokens + 1
  end
  return not self.excessLine
end

--- Calls a method in a scope of its own.
function Reader:nested(method, ...)
  local outer = self.structs
  self.structs, self.depth = { outer }, self.depth + 1
  self:isWithinLimits(self.depth, 0)
  local result = method(self, ...)
  self.structs, self.depth = outer, self.depth - 1
  return result
end

function Reader:typeNamed(name)
  local structs = not BASIC[name] and self.structs
  while structs and not structs[name] do
    structs = structs[1]
  end
  return BASIC[name] and { name = name } or structs and structs[name] or nil
end

--- An array's length may be any constant expression, so it is filled by a loop.
---@param into string[]
---@param path string
function Reader:clear(into, path, type, dimensions, level)
  if not self:isWithinLimits(level, #path) or not type or dimensions == math.huge then
    return
  elseif dimensions > 0 then
    local counter = "ms_i" .. level
    into[#into + 1] = (" for (int %s = 0; %s < %s.length(); %s++) {"):format(counter, counter, path, counter)
    self:clear(into, ("%s[%s]"):format(path, counter), type, dimensions - 1, level + 1)
    into[#into + 1] = " }"
  elseif not type.members then
    into[#into + 1] = (" %s = %s(0);"):format(path, type.name)
  else
    for _, member in ipairs(type.members) do
      self:clear(into, path .. "." .. member.name, member.type, member.dimensions, level + 1)
    end
  end
end

--- The statements that give these zero.
---@param variables ms.Declared[]
---@return string
function Reader:clearing(variables)
  local statements = {}
  for _, variable in ipairs(variables) do
    self:clear(statements, variable.name, variable.type, variable.dimensions, 0)
  end
  return table.concat(statements)
end

--- Those of a struct or a block, from its brace on.
---@return ms.Declared[]
function Reader:members()
  local members = {}
  self:accept("{")
  while self:peek() ~= "" and not self:accept("}") do
    for _, member in ipairs(self:variables(self:head())) do
      members[#members + 1] = member
    end
    self:take()
  end
  return members
end

--- One with no name gets a name, by which its list of variables can be taken up again.
function Reader:struct()
  local keyword = self.index - 1
  local name = isName(self:peek()) and self:take()
  if not name then
    name = "ms_Struct" .. keyword
    self:append(keyword, " " .. name)
  end
  self.structs[name] = { members = self:nested(self.members) }
  return name
end

---@return ms.DeclarationHead
function Reader:head()
  local head = { words = {} }
  while QUALIFIERS[self:peek()] or GIVEN[self:peek()] do
    local word = self:take()
    head.isGiven, head.isOut = head.isGiven or GIVEN[word], head.isOut or word == "out"
    if word == "layout" then
      self:skipBrackets("(", ")")
    else
      table.insert(head.words, word)
    end
  end
  local name = self:accept("struct") and self:struct() or isName(self:peek()) and self:take() or ""
  head.type = name ~= "" and self:peek() == "{" and { members = self:nested(self.members) } or self:typeNamed(name)
  table.insert(head.words, name)
  local first = self.index
  head.dimensions = self:dimensions()
  for index = first, math.min(self.index - 1, #self.tokens) do
    table.insert(head.words, self.tokens[index].text)
  end
  return head
end

---@param head ms.DeclarationHead
---@return ms.Declared?
function Reader:variable(head)
  if not isName(self:peek()) or self:peek(1) == "(" then
    return nil
  end
  local variable = { name = self:take(), type = head.type }
  variable.dimensions = head.dimensions + self:dimensions()
  variable.hasValue = self:peek() ~= "," and self:peek() ~= ";"
  self:skipTo(",")
  variable.stop = self.index
  return variable
end

--- Up to the semicolon.
---@param head ms.DeclarationHead
---@return ms.Declared[]
function Reader:variables(head)
  local variables = {}
  repeat
    local variable = self:variable(head)
    variables[#variables + 1] = variable
  until not (variable and self:accept(","))
  return variables
end

--- Arrays and structs take statements, so their list is ended after them and taken up again. A global's run in a
--- function, which an initialiser calls. Returns whether it added any.
---@param head ms.DeclarationHead
---@param variables ms.Declared[]
---@return boolean
function Reader:zero(head, variables, isGlobal)
  local hasStatements = false
  for _, variable in ipairs(head.type and not head.isGiven and variables or {}) do
    local name, stop = variable.name, variable.stop
    local isPlain = variable.dimensions == 0 and not head.type.members
    local statements = not (variable.hasValue or isPlain) and self:clearing({ variable }) or ""
    if isPlain and not variable.hasValue then
      self.edits[stop] = (" = %s(0)%s"):format(head.type.name, self.tokens[stop].text)
    elseif statements ~= "" then
      if isGlobal then
        statements = (" int ms_clear_%s() {%s return 0; } int ms_cleared_%s = ms_clear_%s();"):format(
          name,
          statements,
          name,
          name
        )
      end
      local rest = self.tokens[stop].text == "," and (" %s "):format(table.concat(head.words, " ")) or ""
      self:isWithinLimits(0, #rest)
      self.edits[stop], hasStatements = ";" .. statements .. rest, true
    end
  end
  return hasStatements
end

--- A declaration or an expression, with its semicolon. Returns whether it has become several statements.
---@return boolean
function Reader:simpleStatement()
  local start = self.index
  local head = self:head()
  local hasStatements = self:zero(head, head.type and self:variables(head) or {}, false)
  self:skipTo()
  if not self:accept(";") and self.index == start then
    self:take()
  end
  return hasStatements
end

--- The statements after a brace, and the one that closes it.
function Reader:block()
  while self:peek() ~= "" and not self:accept("}") do
    self:statement()
  end
end

--- The one statement under an `if` or a loop.
function Reader:body()
  local first = self.index
  if self:nested(self.statement) then
    self.edits[first] = "{ " .. (self.edits[first] or self.tokens[first].text)
    self:append(self.index - 1, " }")
  end
end

--- A clause has no room for statements, so one that needs them moves in front of its loop.
function Reader:loop()
  local keyword = self.index - 1
  local isMoved = self:accept("(") and self:simpleStatement()
  if isMoved then
    self.edits[keyword], self.edits[keyword + 1] = "{", " "
    self:append(self.index - 1, " for (;")
  end
  self:skipTo()
  self:accept(";")
  self:skipTo()
  self:accept(")")
  self:body()
  self:append(self.index - 1, isMoved and " }" or "")
end

function Reader:branches()
  repeat
    self:skipBrackets("(", ")")
    self:body()
    if not self:accept("else") then
      return
    end
  until not self:accept("if")
  self:body()
end

--- Each ? in its expression has a colon of its own.
function Reader:label()
  local owed = 1
  while owed > 0 and self:peek() ~= "" do
    local text = self:take()
    owed = owed + (text == "?" and 1 or text == ":" and -1 or 0)
  end
end

--- Returns whether it has become several.
---@return boolean?
function Reader:statement()
  if self:accept("{") then
    self:nested(self.block)
  elseif self:accept("if") then
    self:branches()
  elseif self:accept("for") then
    self:nested(self.loop)
  elseif self:accept("while") or self:accept("switch") then
    self:skipBrackets("(", ")")
    self:body()
  elseif self:accept("do") then
    self:body()
    self:simpleStatement()
  elseif self:accept("case") or self:accept("default") then
    self:label()
  else
    return self:simpleStatement()
  end
  return nil
end

--- From its name on. Its `out` parameters are cleared first, and in main the shader's outputs.
function Reader:func()
  local cleared = self:take() == "main" and self.outputs or {}
  repeat
    self:take()
    local head = self:head()
    local parameter = self:variable(head)
    cleared[#cleared + 1] = head.isOut and parameter or nil
  until self:peek() ~= ","
  if self:accept(")") and self:accept("{") then
    self:append(self.index - 1, self:clearing(cleared))
    self:nested(self.block)
  end
end

function Reader:global()
  local start = self.index
  local head = self:head()
  if isName(self:peek()) and self:peek(1) == "(" then
    self:func()
    return
  end
  local variables = self:variables(head)
  if not head.isOut then
    self:zero(head, variables, true)
  end
  -- The members of a block with no name of its own are outputs themselves.
  for _, output in ipairs(head.isOut and (#variables == 0 and head.type and head.type.members or variables) or {}) do
    self.outputs[#self.outputs + 1] = not output.name:find("^gl_") and output or nil
  end
  self:skipTo()
  if not self:accept(";") and self.index == start then
    self:take()
  end
end

--- What is to take the place of some of the tokens, by their indices.
---@param tokens ms.GlslToken[]
---@param structs table<string, ms.DeclaredType> the global ones of the code before it, to which it adds its own
---@param isVertex? boolean whether it has a gl_Position
---@return table<integer, string>
---@return integer? line at which the code proved too large
function declarations.edits(tokens, structs, isVertex)
  local outputs = { isVertex and { name = "gl_Position", type = { name = "vec4" }, dimensions = 0 } or nil }
  local self = setmetatable({ tokens = tokens, structs = structs, outputs = outputs, edits = {} }, Reader)
  self.index, self.depth, self.added = 1, 0, 0
  while self.index <= #tokens do
    self:global()
  end
  return self.edits, self.excessLine
end

return declarations
