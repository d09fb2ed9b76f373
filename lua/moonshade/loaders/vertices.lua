-- Work on a primitive's arrays of vertices and indices.

local arrays = require("moonshade.resources.arrays")
local ffi = require("ffi")

local vertices = {}

---@param element "float"|"double"|"uint32_t"|"uint8_t"
---@param length integer
---@return ms.Array
local function newArray(element, length)
  return { values = arrays.new(element, length, "a primitive"), length = length }
end

vertices.newArray = newArray

---@param array ms.Array
---@param element "float"|"uint32_t"
---@return ms.Array
function vertices.copied(array, element)
  local copy = newArray(element, array.length)
  ffi.copy(copy.values, array.values, array.length * 4)
  return copy
end

--- The greatest index; -1 if there is none.
---@param index ms.Array
---@return integer
function vertices.highest(index)
  local values, highest = index.values, -1
  for i = 0, index.length - 1 do
    highest = math.max(highest, values[i])
  end
  return highest
end

--- The separate triangles of a strip or a fan, all wound the same way.
---@param index? ms.Array nil takes the vertices in order
---@param vertexCount integer
---@param mode "strip"|"fan"
---@return ms.Array
function vertices.triangulated(index, vertexCount, mode)
  local count = math.max((index and index.length or vertexCount) - 2, 0)
  local triangles = newArray("uint32_t", count * 3)
  local corners = triangles.values
  for i = 0, count - 1 do
    if mode == "fan" then
      corners[i * 3], corners[i * 3 + 1], corners[i * 3 + 2] = 0, i + 1, i + 2
    else
      corners[i * 3], corners[i * 3 + 1], corners[i * 3 + 2] = i, i + 1 + i % 2, i + 2 - i % 2
    end
  end
  for i = 0, index and count * 3 - 1 or -1 do
    corners[i] = assert(index).values[corners[i]]
  end
  return triangles
end

--- Numbers the vertices in the order in which they are used, and gives their old numbers.
---@param index ms.Array it is rewritten
---@param vertexCount integer
---@param scratch { places?: ms.Array } kept between calls, so that a call's time does not depend on `vertexCount`
---@return ms.Array
function vertices.renumber(index, vertexCount, scratch)
  if not scratch.places or scratch.places.length < vertexCount then
    scratch.places = newArray("uint32_t", vertexCount)
  end
  -- A place counts from 1, and 0 means none yet.
  local places, values, used, count = scratch.places.values, index.values, newArray("uint32_t", index.length), 0
  for i = 0, index.length - 1 do
    local old = values[i]
    if places[old] == 0 then
      used.values[count], count = old, count + 1
      places[old] = count
    end
    values[i] = places[old] - 1
  end
  for i = 0, count - 1 do
    places[used.values[i]] = 0
  end
  used.length = count
  return used
end

---@param attribute ms.Array
---@param vertexCount integer
---@param used ms.Array
---@return ms.Array
function vertices.gathered(attribute, vertexCount, used)
  local size = attribute.length / vertexCount
  local kept = newArray("float", used.length * size)
  for i = 0, used.length - 1 do
    ffi.copy(kept.values + i * size, attribute.values + used.values[i] * size, size * 4)
  end
  return kept
end

---@param vectors ms.Array four numbers each
---@return ms.Array their first three
function vertices.withoutW(vectors)
  local short = newArray("float", vectors.length / 4 * 3)
  for i = 0, vectors.length / 4 - 1 do
    ffi.copy(short.values + i * 3, vectors.values + i * 4, 3 * 4)
  end
  return short
end

--- Replaces all attributes and morph offsets by those of some vertices, in the order given.
---@param all table<string, ms.Array> its "index" is left as it is
---@param offsets table<string, (ms.Array|false)[]>
---@param used ms.Array
function vertices.keep(all, offsets, used)
  local vertexCount = all.position.length / 3
  for name, array in pairs(all) do
    all[name] = name == "index" and array or vertices.gathered(array, vertexCount, used)
  end
  for _, list in pairs(offsets) do
    for i, array in ipairs(list) do
      list[i] = array and vertices.gathered(array, vertexCount, used)
    end
  end
end

return vertices
