-- JSON for the loaders, with cjson's complaints retold.

local optional = require("moonshade.base.optional")
local strings = require("moonshade.base.strings")

local json = {}

---@class ms.JsonFault
---@field words string what is wrong, without the place
---@field line integer
---@field isCutShort boolean whether the text only ends too soon

--- A null becomes `cjson.null`, which is a userdata.
---@param text string
---@return any value
---@return ms.JsonFault? fault
function json.decode(text)
  local ok, result = pcall(optional.require("cjson", "lua-cjson", "reading JSON").decode, text)
  if ok then
    return result
  end
  local position = tonumber(result:match("character (%d+)")) or 1
  local before = strings.plain(text:sub(1, position - 1))
  local words = result:gsub("^[^\n]-%.lua:%d+: ", ""):gsub(" at character.*", "")
  local isCutShort = (words:find("T_END$") or words:find("end of string")) ~= nil
  return nil, { words = words, line = strings.lineAt(before, #before + 1), isCutShort = isCutShort }
end

return json
