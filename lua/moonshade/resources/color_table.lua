-- Reads a .cube file: a 3D table of colours, by Adobe's Cube LUT Specification 1.0 and as Resolve writes it.

local arrays = require("moonshade.resources.arrays")
local disk = require("moonshade.base.disk")
local errors = require("moonshade.base.errors")

local colorTable = {}

--- Whether a path names one.
---@param path any
---@return boolean
function colorTable.isNamedBy(path)
  return type(path) == "string" and path:sub(-5):lower() == ".cube"
end

local function numbersOf(text, count, fail)
  local list = {}
  for word in text:gmatch("%S+") do
    local number = tonumber(word)
    if not (number and math.abs(number) < 1e38) then
      fail("expected a finite number, got '%s'", word:sub(1, 40))
    end
    list[#list + 1] = number
  end
  if #list ~= count then
    fail("expected %d number%s, got %d", count, count == 1 and "" or "s", #list)
  end
  return list
end

local KEYWORDS = { TITLE = function() end }

function KEYWORDS.LUT_3D_SIZE(read, rest, fail)
  local size = numbersOf(rest, 1, fail)[1]
  if read.size then
    fail("LUT_3D_SIZE is given twice")
  elseif size % 1 ~= 0 or size < 2 or size > 256 then
    fail("LUT_3D_SIZE must be a whole number from 2 to 256, got %s", size)
  end
  read.size = size
end

function KEYWORDS.LUT_1D_SIZE(_, _, fail)
  fail("a 1D table or shaper cannot be read: save it as a 3D table alone")
end

function KEYWORDS.DOMAIN_MIN(read, rest, fail)
  read.domain.low, read.domainLine = numbersOf(rest, 3, fail), read.line
end

function KEYWORDS.DOMAIN_MAX(read, rest, fail)
  read.domain.high, read.domainLine = numbersOf(rest, 3, fail), read.line
end

function KEYWORDS.LUT_3D_INPUT_RANGE(read, rest, fail)
  local low, high = unpack(numbersOf(rest, 2, fail))
  read.domain, read.domainLine = { low = { low, low, low }, high = { high, high, high } }, read.line
end

local function addEntry(read, text, fail)
  local entry, list, count = numbersOf(text, 3, fail), read.list, read.count
  if not read.size then
    fail("LUT_3D_SIZE must come before the colours")
  elseif count == read.size ^ 3 then
    fail("a table of size %d has only %d colours", read.size, count)
  end
  list[count * 4 + 1], list[count * 4 + 2], list[count * 4 + 3] = entry[1], entry[2], entry[3]
  list[count * 4 + 4], read.count = 1, count + 1
end

--- Red runs along a row, green down a slice and blue through the slices.
---@param path string resolved
---@return ms.Pixels
function colorTable.read(path)
  local text, cause = disk.readWatchedText(path)
  if not text then
    errors.raise("%s: %s", path, cause)
  end
  local read = { line = 0, count = 0, list = {}, domain = { low = { 0, 0, 0 }, high = { 1, 1, 1 } } }
  local function fail(format, ...)
    errors.raise("%s:%d: %s", path, read.line, format:format(...))
  end
  for line in (assert(text):gsub("\n$", "") .. "\n"):gmatch("([^\n#]*)[^\n]*\n") do
    local keyword, rest = line:match("^%s*(%a[%w_]*)(.*)")
    read.line = read.line + 1
    if keyword and not tonumber(keyword) then
      local apply = KEYWORDS[keyword:upper()] or fail("unknown keyword '%s'", keyword:sub(1, 40))
      assert(apply)(read, rest, fail)
    elseif line:find("%S") then
      addEntry(read, line, fail)
    end
  end
  local size = read.size or fail("the file has no LUT_3D_SIZE")
  if read.count < size ^ 3 then
    fail("the file ends after %d colours, and a table of size %d has %d", read.count, size, size ^ 3)
  end
  for axis = 1, 3 do
    if read.domain.low[axis] >= read.domain.high[axis] then
      read.line = read.domainLine
      fail("the domain's minimum must be below its maximum")
    end
  end
  local pixels = arrays.copy(read.list, "float", path, arrays.FINITE)
  return { width = size, height = size, depth = size, format = "rgba32f", pixels = pixels, domain = read.domain }
end

return colorTable
