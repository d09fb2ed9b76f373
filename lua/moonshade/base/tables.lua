-- Copies of plain tables.

local tables = {}

--- Writes the source's entries over the target's.
---@generic T: table
---@param target T
---@param source? table|false
---@return T target
function tables.assign(target, source)
  if source then
    for key, value in pairs(source) do
      target[key] = value
    end
  end
  return target
end

--- A new table with the same entries; an empty one for no source.
---@param source? table|false
---@return table
function tables.copy(source)
  return tables.assign({}, source)
end

--- Plain tables are copied all the way down; objects, and all else with a metatable, are shared.
---@generic T
---@param value T
---@return T
function tables.deepCopy(value)
  if type(value) ~= "table" or getmetatable(value) then
    return value
  end
  local copies, pending = { [value] = {} }, { value }
  while #pending > 0 do
    local source = table.remove(pending)
    for key, item in pairs(source) do
      if type(item) == "table" and not (getmetatable(item) or copies[item]) then
        copies[item], pending[#pending + 1] = {}, item
      end
      copies[source][key] = copies[item] or item
    end
  end
  return copies[value]
end

--- A new table with the entries of all, the later winning.
---@param ... table?
---@return table
function tables.merged(...)
  local all = {}
  for i = 1, select("#", ...) do
    tables.assign(all, (select(i, ...)))
  end
  return all
end

return tables
