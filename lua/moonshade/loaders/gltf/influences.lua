-- The joints that move each vertex of a primitive, and their weights, in sets of four.

local vertexLayout = require("moonshade.resources.vertex_layout")
local vertices = require("moonshade.loaders.vertices")

local influences = {}

local function isHeavier(a, b)
  return a.weight > b.weight or a.weight == b.weight and a.joint < b.joint
end

--- Leaves each vertex its heaviest joints, in the first `room` sets.
---@return boolean dropsAny
local function keepHeaviest(all, sets, room)
  local length, kept, dropsAny = all.skinWeight.length, {}, false
  for i = 1, room do
    kept[i] = { joints = vertices.newArray("float", length), weights = vertices.newArray("float", length) }
  end
  for first = 0, length - 1, 4 do
    local found = {}
    for _, set in ipairs(sets) do
      local joints, weights = all[set.indices].values, all[set.weights].values
      for at = first, first + 3 do
        found[#found + 1] = weights[at] ~= 0 and { joint = joints[at], weight = weights[at] } or nil
      end
    end
    table.sort(found, isHeavier)
    dropsAny = dropsAny or #found > room * 4
    for i = 0, math.min(#found, room * 4) - 1 do
      local set, at = kept[math.floor(i / 4) + 1], first + i % 4
      set.joints.values[at], set.weights.values[at] = found[i + 1].joint, found[i + 1].weight
    end
  end
  for i, set in ipairs(sets) do
    all[set.indices], all[set.weights] = kept[i] and kept[i].joints, kept[i] and kept[i].weights
  end
  return dropsAny
end

local function sumsOf(all, sets)
  local sums = vertices.newArray("double", all.skinWeight.length / 4)
  for _, set in ipairs(sets) do
    local given = all[set.weights].values
    for vertex = 0, sums.length - 1 do
      local at = vertex * 4
      local sum = math.abs(given[at]) + math.abs(given[at + 1]) + math.abs(given[at + 2]) + math.abs(given[at + 3])
      sums.values[vertex] = sums.values[vertex] + sum
    end
  end
  return sums.values
end

--- A vertex with no weights follows its first joint. Any other joint with no weight becomes joint 0, since exporters
--- leave anything there.
---@return integer highestJoint
local function normalise(all, set, sums, isFirst)
  local joints, weights, length = all[set.indices].values, all[set.weights].values, all[set.weights].length
  all[set.indices], all[set.weights] = vertices.newArray("float", length), vertices.newArray("float", length)
  local newJoints, shares, highest = all[set.indices].values, all[set.weights].values, 0
  for at = 0, length - 1 do
    local sum = sums[math.floor(at / 4)]
    shares[at] = sum > 0 and weights[at] / sum or isFirst and at % 4 == 0 and 1 or 0
    local joint = shares[at] ~= 0 and math.floor(math.abs(joints[at])) or 0
    newJoints[at], highest = joint, math.max(highest, joint)
  end
  return highest
end

--- Replaces the sets among a primitive's arrays by at most `room` of them, whose weights add up to 1.
---@param all table<string, ms.Array>
---@param room integer
---@return integer? highestJoint nil if it has no sets
---@return boolean? dropsAny whether any joint with a weight found no room
function influences.settle(all, room)
  local sets = vertexLayout.jointSets(all)
  if #sets == 0 then
    return nil
  end
  local dropsAny = #sets > room and keepHeaviest(all, sets, room)
  sets = vertexLayout.jointSets(all)
  local sums, highest = sumsOf(all, sets), 0
  for i, set in ipairs(sets) do
    highest = math.max(highest, normalise(all, set, sums, i == 1))
  end
  return highest, dropsAny
end

return influences
