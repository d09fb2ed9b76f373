-- A geometry's morph targets: offsets from its positions, normals, tangents, colours and coordinates.

local arrays = require("moonshade.resources.arrays")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local native = require("moonshade.native")
local C = native.C

local morphTargets = {}

--- On the GPU, target by target and vertex by vertex, with a row for each of the attributes that it moves.
---@class ms.MorphTargets
---@field count integer
---@field vertexCount integer
---@field attributes string their names in order, with spaces between
---@field clampsColors? boolean
---@field offsets table as `morph` takes them, in arrays that are never written into
---@field positions ffi.cdata*[] by target, if they are moved
---@field reaches number[] how far each target moves any vertex
---@field rows ffi.cdata*

local ATTRIBUTES = { "position", "normal", "tangent", "color", "uv", "uv1", "uv2", "uv3" }
local MAX_ROWS = 2 ^ 27

local LISTS = kinds.list(kinds.any)

local FIELDS = { clampColors = { kind = kinds.boolean, doc = "Whether morphed colours are kept from 0 to 1." } }
for _, name in ipairs(ATTRIBUTES) do
  FIELDS[name] = { kind = LISTS }
end

morphTargets.kind = kinds.record(FIELDS)

--- How many numbers an offset has. A colour's may have a fourth.
---@param name string
---@return integer
function morphTargets.sizeOf(name)
  return name:find("^uv") and 2 or 3
end

local function reachOf(offsets, vertexCount)
  local farthest = 0
  for at = 0, vertexCount * 3 - 1, 3 do
    farthest = math.max(farthest, offsets[at] ^ 2 + offsets[at + 1] ^ 2 + offsets[at + 2] ^ 2)
  end
  return math.sqrt(farthest)
end

local function offsetsOf(list, name, index, vertexCount)
  local label = ("Geometry.morph.%s[%d]"):format(name, index)
  local offsets, length = arrays.copy(list, "float", label, arrays.FINITE)
  local size = name == "color" and length == vertexCount * 4 and 4 or morphTargets.sizeOf(name)
  if length ~= vertexCount * size then
    errors.raise(
      "%s has %d numbers, but position has %d vertices, which take %d each",
      label,
      length,
      vertexCount,
      size
    )
  end
  return offsets, size
end

--- The same offsets, in plain lists.
---@param morph table
---@return table
function morphTargets.copy(morph)
  local copy = { clampColors = morph.clampColors }
  for _, name in ipairs(ATTRIBUTES) do
    copy[name] = morph[name] and {}
    for i, offsets in ipairs(morph[name] or {}) do
      copy[name][i] = arrays.toList(offsets, (arrays.measure(offsets, "Geometry.morph")))
    end
  end
  return copy
end

--- Nil if there are no targets.
---@param given table what the kind has checked
---@param vertexCount integer
---@return ms.MorphTargets?
function morphTargets.new(given, vertexCount)
  local names, count = {}, nil
  for _, name in ipairs(ATTRIBUTES) do
    if given[name] and #given[name] > 0 then
      if count and #given[name] ~= count then
        errors.raise("Geometry.morph.%s has %d targets, but %s has %d", name, #given[name], names[1], count)
      end
      names[#names + 1], count = name, #given[name]
    end
  end
  if not count then
    return nil
  end
  local stride = #names
  if count * vertexCount * stride > MAX_ROWS then
    errors.raise("Geometry.morph may have %d offsets in all, and has %.14g", MAX_ROWS, count * vertexCount * stride)
  end
  local targets = { count = count, vertexCount = vertexCount, attributes = table.concat(names, " ") }
  targets.positions, targets.reaches, targets.clampsColors = {}, {}, given.clampColors
  targets.rows = native.own(C.ms_rows_new(count * vertexCount * stride, nil))
  targets.offsets = { clampColors = given.clampColors }
  for column, name in ipairs(names) do
    targets.offsets[name] = {}
    for index, list in ipairs(given[name]) do
      local offsets, size = offsetsOf(list, name, index, vertexCount)
      local firstRow = (index - 1) * vertexCount * stride + column - 1
      C.ms_rows_set_vectors(targets.rows, firstRow, stride, offsets, size, vertexCount)
      targets.offsets[name][index] = offsets
      if name == "position" then
        targets.positions[index], targets.reaches[index] = offsets, reachOf(offsets, vertexCount)
      end
    end
  end
  return targets
end

return morphTargets
