-- The blocks of an .effect file: CCEffect %{ ... }% and CCProgram name %{ ... }%. Creator also ends one at %}.

local Document = require("moonshade.loaders.cocos.document")
local errors = require("moonshade.base.errors")
local listing = require("moonshade.resources.glsl.listing")
local source = require("moonshade.resources.glsl.source")
local strings = require("moonshade.base.strings")

local blocks = {}

--- Where the block that goes on at `at` ends; nil if it never does.
local function closingOf(text, at)
  at = text:find("[}%%][}%%]", at)
  while at and text:byte(at) == text:byte(at + 1) do
    at = text:find("[}%%][}%%]", at + 1)
  end
  return at
end

local function blanks(text)
  return (" "):rep(#text)
end

--- Where the YAML starts, and where its block ends. One that starts a line comes before any in a comment.
local function findYaml(text)
  local visible = text:gsub("#[^\n]*", blanks)
  local first = ("\n" .. visible):match("\n[ \t]*CCEffect%s*%%()%{") or visible:match("CCEffect%s*%%{()")
  return first, first and closingOf(visible, first)
end

--- The YAML, and the programs by name.
---@param path string
---@return ms.CocosDocument
---@return table<string, ms.GlslSource>
function blocks.read(path)
  local text = source.fromFile(path).text
  local yamlStart, yamlEnd = findYaml(text)
  if not yamlEnd then
    errors.raiseAt({ file = path, line = 1 }, "there is no CCEffect %%{ ... }%% block")
  end
  local before, yaml, programs = text:sub(1, yamlStart - 1), text:sub(yamlStart, yamlEnd - 1), {}
  local rest = listing.withoutComments(before .. listing.lineEndsOf(yaml) .. text:sub(yamlEnd + 2))
  for at, head, name in rest:gmatch("()(%f[%w_]CCProgram%s*([%w_-]+)%s*%%{)") do
    local start = assert(tonumber(at))
    local first = start + #head
    local closing = closingOf(rest, first)
    local body = closing and rest:sub(first, closing - 1)
    if not body or body:find("%f[%w_]CCProgram%s") then
      errors.raiseAt({ file = path, line = strings.lineAt(rest, start) }, "the CCProgram %s has no closing }%%", name)
    end
    programs[name] = { text = body, name = name, file = path, firstLine = strings.lineAt(rest, first) }
  end
  return Document.fromYaml(yaml, path, strings.lineAt(text, yamlStart)), programs
end

return blocks
