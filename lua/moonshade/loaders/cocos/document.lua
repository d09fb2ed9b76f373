-- The YAML and JSON of Cocos's files, parsed, with a way to find the line that a message is about.

local errors = require("moonshade.base.errors")
local json = require("moonshade.loaders.json")
local source = require("moonshade.resources.glsl.source")
local strings = require("moonshade.base.strings")
local yaml = require("moonshade.loaders.cocos.yaml")

---@class ms.CocosDocument
---@field data table
---@field file string
---@field text string
---@field firstLine integer
local Document = {}
Document.__index = Document

--- Parsers give no places, so this is the first line that has the key, and the value if any has both.
---@param key? any
---@param value? any
---@return ms.Origin
function Document:find(key, value)
  local escaped = tostring(key):gsub("%p", "%%%0")
  local pattern = "%f[%w_]" .. escaped .. "[\"']?%s*:"
  local written = type(value) ~= "table" and pattern .. "%s*[\"']?" .. tostring(value):gsub("%p", "%%%0") .. "%f[^%w_]"
  local start = written and self.text:find(written) or self.text:find(pattern) or self.text:find(escaped) or 1
  return { file = self.file, line = self.firstLine + strings.lineAt(self.text, start) - 1 }
end

---@param text string
---@param file string
---@param firstLine integer
---@return ms.CocosDocument
function Document.fromYaml(text, file, firstLine)
  text = text:gsub("\t", "  ")
  local result, fault = yaml.decode(text)
  if fault then
    local whole = { text = text, name = file, file = file, firstLine = firstLine }
    error(source.message(whole, fault.line, "the YAML is malformed: " .. fault.words), 0)
  end
  return setmetatable({ data = result, file = file, text = text, firstLine = firstLine }, Document)
end

--- Takes out the nulls, which stand for what is not set.
local function withoutNulls(value)
  for key, item in pairs(type(value) == "table" and value or {}) do
    if type(item) == "userdata" then
      value[key] = nil
    else
      withoutNulls(item)
    end
  end
  return value
end

---@param path string resolved
---@return ms.CocosDocument
function Document.fromJson(path)
  local text = source.fromFile(path).text
  local result, fault = json.decode(text)
  if type(result) ~= "table" then
    fault = fault or { line = 1, words = "it holds no object" }
    errors.raiseAt({ file = path, line = fault.line }, "the JSON is malformed: %s", fault.words)
  end
  return setmetatable({ data = withoutNulls(result), file = path, text = text, firstLine = 1 }, Document)
end

return Document
