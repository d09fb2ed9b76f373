-- Lists of clipping planes. A list stays the script's own, and its planes are copied to the GPU before each render.

local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local native = require("moonshade.native")
local polling = require("moonshade.base.polling")
local vector = require("moonshade.base.vector")
local C = native.C

local clipping = {}

local MAX_PLANES = 32
local PLANE = kinds.record({ normal = { kind = vector.kind(3), required = true }, constant = { kind = kinds.number } })
local PLANES = kinds.list(PLANE)

--- By list: a row with the number of planes, and then a row for each.
local rowsByList = setmetatable({}, { __mode = "k" })

--- The unit normal and the constant of a script's plane, which may have been written into since it was checked.
local function coefficients(plane, label, index)
  local x, y, z = vector.unpack3(kinds.table.check(plane, "a clipping plane").normal, "a clipping plane's normal")
  local length = math.sqrt(x * x + y * y + z * z)
  if not (length > 0 and length < math.huge) then
    errors.raise("%s[%d].normal must have a direction, and is {%s, %s, %s}", label or "clippingPlanes", index, x, y, z)
  end
  return x / length, y / length, z / length, kinds.number.check(plane.constant or 0, "a clipping plane's constant")
end

local function send(list, label)
  local rows = rowsByList[list]
  if #list > MAX_PLANES then
    errors.raise("%s may have %d planes, and has %d", label or "clippingPlanes", MAX_PLANES, #list)
  end
  for i, plane in ipairs(list) do
    local x, y, z, constant = coefficients(plane, label, i)
    C.ms_rows_set(rows, i * 4, x)
    C.ms_rows_set(rows, i * 4 + 1, y)
    C.ms_rows_set(rows, i * 4 + 2, z)
    C.ms_rows_set(rows, i * 4 + 3, constant)
  end
  C.ms_rows_set_integer(rows, 0, #list)
end

--- How far a point lies on the side that one of a list's planes keeps.
---@param list table[]
---@param index integer
---@param point ms.Vec3
---@return number
function clipping.distance(list, index, point)
  local x, y, z, constant = coefficients(list[index], nil, index)
  return x * point.x + y * point.y + z * point.z + constant
end

clipping.kind = {
  name = "a list of {normal = {x, y, z}, constant = d}",
  type = "%s",
  inner = PLANES,
  check = function(list, label)
    PLANES.check(list, label)
    rowsByList[list] = rowsByList[list] or native.own(C.ms_rows_new(MAX_PLANES + 1, nil))
    send(list, label)
    polling.set(list, "planes", send)
    return list
  end,
}

--- Where shaders find a list that the kind has checked.
---@param list table
---@return integer
function clipping.addressOf(list)
  return C.ms_rows_address(rowsByList[list])
end

return clipping
