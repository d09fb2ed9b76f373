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

local function apply(code, earlier, isVertex)
  local macros, structs = preprocessor.newMacros(), {}
  for _, other in ipairs(earlier) do
    local read = preprocessor.run(listing.joined(other), macros)
    declarations.edits(read and read.tokens or {}, structs)
  end
  local plain = listing.joined(listing.withoutComments(code))
  local read, excessLine = preprocessor.run(plain, macros)
  if excessLine then
    return ("\n"):rep(excessLine - 1) .. ("#error macros may expand to %d tokens\n"):format(preprocessor.MAX_EXPANDED)
  end
  local edits = read and declarations.edits(read.tokens, structs, isVertex) or {}
  if not read or next(edits) == nil then
    return code
  end
  return fitsInPlace(read, edits) and editedInPlace(plain, read, edits) or expanded(plain, read, edits, macros)
end

--- For a part of a shader.
---@param code string
---@param earlier string[] the parts before it, whose macros and structs it may use
---@return string
function zeroing.part(code, earlier)
  return apply(code, earlier, false)
end

---@param texts { vertex: string, fragment: string }
---@return { vertex: string, fragment: string }
function zeroing.program(texts)
  return { vertex = apply(texts.vertex, {}, true), fragment = apply(texts.fragment, {}, false) }
end

return zeroing
