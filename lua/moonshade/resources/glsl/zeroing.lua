-- Makes GLSL's variables, `out` parameters and outputs start at zero, as WebGL has them. Each line stays at its number.

local declarations = require("moonshade.resources.glsl.declarations")
local listing = require("moonshade.resources.glsl.listing")
local preprocessor = require("moonshade.resources.glsl.preprocessor")
local scan = require("moonshade.resources.glsl.scan")
local spelling = require("moonshade.base.spelling")
local strings = require("moonshade.base.strings")

local zeroing = {}

--- Whether every edit is of the author's own text, and names nothing that a macro would change.
---@param read ms.Preprocessed
local function fitsInPlace(read, edits)
  for index, text in pairs(edits) do
    for word in text:gmatch(scan.WORD) do
      if read.macroNames[word] then
        return false
      end
    end
    if not read.tokens[index].at then
      return false
    end
  end
  return true
end

---@param read ms.Preprocessed
local function editedInPlace(code, read, edits)
  local parts, from = {}, 1
  for index, token in ipairs(read.tokens) do
    if edits[index] then
      parts[#parts + 1], from = code:sub(from, token.at - 1) .. edits[index], token.at + #token.text
    end
  end
  return table.concat(parts) .. code:sub(from)
end

--- The code with its macros expanded. They are defined after it, for any code that follows.
---@param read ms.Preprocessed
local function expanded(code, read, edits, macros)
  local lines, tokens, index = {}, read.tokens, 1
  for line = 1, strings.lineAt(code, #code + 1) do
    local words = {}
    while tokens[index] and tokens[index].line <= line and not read.directives[line] do
      words[#words + 1], index = edits[index] or tokens[index].text, index + 1
    end
    lines[line] = read.directives[line] or table.concat(words, " ")
  end
  for _, name in ipairs(spelling.keys(macros)) do
    lines[#lines + 1] = macros[name].directive
  end
  return table.concat(lines, "\n")
end

--- Code whose error the driver reports at that line, as it does any other.
local function refusal(line, words)
  return ("%s#error %s\n"):format(("\n"):rep(line - 1), words)
end

local function apply(code, earlier, isVertex)
  local macros, structs = preprocessor.newMacros(), {}
  for _, other in ipairs(earlier) do
    local read = preprocessor.run(listing.joined(other), macros)
    declarations.edits(read and read.tokens or {}, structs)
  end
  local plain = listing.joined(listing.withoutComments(code))
  local read, excessLine = preprocessor.run(plain, macros)
  if not read then
    local words = ("macros may expand to %d tokens"):format(preprocessor.MAX_EXPANDED)
    return excessLine and refusal(excessLine, words) or code, {}
  end
  local edits, line = declarations.edits(read.tokens, structs, isVertex)
  if line then
    return refusal(line, "blocks or structs nest too deeply, or have too many members"), {}
  elseif next(edits) then
    code = fitsInPlace(read, edits) and editedInPlace(plain, read, edits) or expanded(plain, read, edits, macros)
  end
  return code, read.tokens
end

--- For a part of a shader.
---@param code string
---@param earlier string[] the parts before it, whose macros and structs it may use
---@return string
---@return ms.GlslToken[] the author's, preprocessed
function zeroing.part(code, earlier)
  return apply(code, earlier, false)
end

---@param texts { vertex: string, fragment: string }
---@return { vertex: string, fragment: string }
---@return table<string, ms.GlslToken[]> the author's, preprocessed
function zeroing.program(texts)
  local zeroed, tokens = {}, {}
  for _, kind in ipairs({ "vertex", "fragment" }) do
    zeroed[kind], tokens[kind] = apply(texts[kind], {}, kind == "vertex")
  end
  return zeroed, tokens
end

return zeroing
