-- Counts the turns of the `for` loops in preprocessed GLSL whose bounds are plain numbers or constants.

local source = require("moonshade.resources.glsl.source")
local strings = require("moonshade.base.strings")
local turns = require("moonshade.resources.turns")

local loops = {}

local CHANGES = strings.wordSet("= += -= *= /= ++ --")
local MAX_DEPTH, LONGEST_HEADER = 32, 24

--- What a stretch of code does.
---@class ms.LoopCount
---@field turns number
---@field line? integer of the loop with the most
---@field most number
---@field breaks? boolean
---@field returns? boolean

--- The tokens' texts, where each bracket is closed, and the constants that are plain numbers.
local function survey(tokens)
  local code, open = { texts = {}, closers = {}, constants = {}, functions = {}, tokens = tokens }, {}
  local texts = code.texts
  for i, token in ipairs(tokens) do
    texts[i] = token.text
    if token.text == "(" or token.text == "{" then
      open[#open + 1] = i
    elseif token.text == ")" or token.text == "}" then
      code.closers[table.remove(open) or 0] = i
    elseif token.text == ";" and texts[i - 5] == "const" then
      code.constants[texts[i - 3]] = texts[i - 1]
    end
  end
  return code
end

local function endOfStatement(code, index)
  local texts = code.texts
  while texts[index + 1] do
    index = code.closers[index] or index
    if (texts[index] == ";" or texts[index] == "}") and texts[index + 1] ~= "else" then
      break
    end
    index = index + 1
  end
  return index
end

--- From a header such as `int i = 0; i < 100; i++`: the count, and the counter.
local function countOf(code, first, last)
  local function number(text)
    return tonumber(((code.constants[text] or text):gsub("[uf]$", "")))
  end
  local header = last - first < LONGEST_HEADER and table.concat(code.texts, " ", first, last):gsub("%- ", "-") or ""
  local start, name, relation, bound, step = header:match("^(.-); (%S+) ([<>]=?) (%S+) ; (.*)$")
  if not start then
    return nil
  end
  step = step:gsub("%f[%w_]" .. name:gsub("%p", "%%%0") .. "%f[^%w_]", ""):gsub(" ", "")
  local stride = (step == "++" or step == "--") and 1 or number(step:match("^[+-]=(.*)") or "")
  local from, to = start:find("^%w+ [%w_]+ $") and 0 or number(start:match("= (%S+) $") or ""), number(bound)
  if not (stride and from and to) or stride <= 0 then
    return nil
  end
  local steps = (to - from) / (step:find("^%-") and -stride or stride)
  return relation:find("=") and math.floor(steps) + 1 or math.ceil(steps), name
end

local function changes(code, name, first, last)
  for i = first, last do
    if code.texts[i] == name and CHANGES[code.texts[i + 1]] then
      return true
    end
  end
  return false
end

---@param sum ms.LoopCount
local function add(sum, count, line)
  sum.turns = sum.turns + count
  if count > sum.most then
    sum.most, sum.line = count, line
  end
end

--- A loop that may be left early counts as one turn of its body.
---@return ms.LoopCount
local function countIn(code, index, last, depth)
  local sum, texts = { turns = 0, most = 0 }, code.texts
  while index <= last do
    local text, closer = texts[index], code.closers[index + 1]
    if text == "for" and closer and depth < MAX_DEPTH then
      local stop = endOfStatement(code, closer + 1)
      local body, count, counter = countIn(code, closer + 1, stop, depth + 1), countOf(code, index + 2, closer - 1)
      if count and not (body.breaks or body.returns or changes(code, counter, closer + 1, stop)) then
        add(sum, turns.ofLoop(count, body.turns), code.tokens[index].line)
      else
        add(sum, body.turns, body.line)
      end
      sum.returns, index = sum.returns or body.returns, stop
    elseif closer and code.functions[text] then
      add(sum, code.functions[text].turns, code.functions[text].line)
    end
    sum.breaks, sum.returns = sum.breaks or text == "break", sum.returns or text == "return"
    index = index + 1
  end
  return sum
end

--- Warns if the last function turns more often than the driver lets it.
---@param tokens ms.GlslToken[]
---@param places table<integer, ms.GlslPlace> by line
function loops.check(tokens, places)
  local code, index, last = survey(tokens), 1, nil
  while code.texts[index] do
    local closer = code.closers[index]
    local stop = closer and code.texts[index] == "(" and code.texts[closer + 1] == "{" and code.closers[closer + 1]
    if stop then
      last = countIn(code, closer + 1, stop, 0)
      code.functions[code.texts[index - 1] or ""] = last
    end
    index = (stop or index) + 1
  end
  if last and turns.areTooMany(last.turns) then
    local place = places[last.line]
    turns.warn(place and (source.locate(place.source, place.line) or place.source.origin))
  end
end

return loops
