-- An object's header: the rows through which its shaders find its instances, bones and morph targets.

local gpu = require("moonshade.resources.gpu")
local native = require("moonshade.native")
local objectData = require("moonshade.nodes.object_data")
local C = native.C

local header = {}

header.WORDS = objectData.HEADER

-- C refuses this many rows. A greater number would wrap round on its way there.
local MAX_UINT32 = 2 ^ 32 - 1

---@param object ms.Object
---@return ffi.cdata*
function header.of(object)
  if not object._header then
    object._header = native.own(C.ms_rows_new(objectData.HEADER_ROWS, nil))
    C.ms_object_set_header(object._handle, object._header)
  end
  return object._header
end

---@param object ms.Object
---@param word integer
---@param value integer
function header.set(object, word, value)
  C.ms_rows_set_integer(header.of(object), word, value)
end

--- Points a word at rows, whose changes then count as the object's.
---@param object ms.Object
---@param word integer
---@param rows? ffi.cdata*
function header.link(object, word, rows)
  C.ms_rows_link(header.of(object), word, rows)
end

--- Rows in place of `old`, which are freed.
---@param old? ffi.cdata*
---@param count integer
---@param keeps? boolean whether they start as a copy of the old ones
---@return ffi.cdata*
function header.replace(old, count, keeps)
  local rows = native.own(gpu.withRoom(C.ms_rows_new, math.min(count, MAX_UINT32), keeps and old or nil))
  if old then
    native.release(old)
  end
  return rows
end

--- Gives the object new rows that a word of its header points to. They start as a copy of the old ones, if `keeps`.
---@param object ms.Object
---@param word integer
---@param count integer
---@param keeps? boolean
---@return ffi.cdata*
function header.allocate(object, word, count, keeps)
  object._rows = object._rows or {}
  local rows = header.replace(object._rows[word], count, keeps)
  object._rows[word] = rows
  header.link(object, word, rows)
  return rows
end

return header
