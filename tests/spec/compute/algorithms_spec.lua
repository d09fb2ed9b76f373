local N = require("moonshade.nodes")
local ms = require("moonshade")
local stage = require("support.stage")

local renderer = ms.renderer

-- On each side of where a run ends, and of where the sums gain a level.
local LENGTHS = { 1, 2, 63, 64, 65, 511, 512, 513, 4096, 4097, 20011 }

local DRAWS = {
  uint = function()
    return math.random(0, 40) * 104729 * 1021
  end,
  int = function()
    return math.random(-20, 20) * 104729 * 1021
  end,
  float = function()
    return math.random(-20, 20) * 2 ^ math.random(-30, 30)
  end,
}

describe("renderer:sort", function()
  for type, draw in pairs(DRAWS) do
    it("is ascending and stable, for keys of " .. type, function()
      math.randomseed(1)
      for _, length in ipairs(LENGTHS) do
        local keys, order, expected = {}, {}, {}
        for i = 1, length do
          keys[i], order[i] = draw(), i
        end
        local sorted, moved = N.instancedArray(keys, type), N.instancedArray(order, "uint")
        renderer:sort(sorted, moved)
        table.sort(order, function(a, b)
          return keys[a] < keys[b] or (keys[a] == keys[b] and a < b)
        end)
        for i = 1, length do
          expected[i] = keys[order[i]]
        end
        assert.equal(table.concat(order, " "), table.concat(moved:read(), " "))
        assert.equal(table.concat(expected, " "), table.concat(sorted:read(), " "))
      end
    end)
  end

  it("takes the two zeros as equal, and puts NaN last", function()
    local keys = N.instancedArray({ 1, 0, 1, math.huge, -math.huge, 0 }, "float")
    local bits = N.instancedArray({ 0xFFC00000, 0x80000000 }, "uint")
    renderer:compute(N.compute(2, function(i)
      keys:element(i * 2):assign(N.uintBitsToFloat(bits:element(i)))
    end))
    local order = N.instancedArray({ 1, 2, 3, 4, 5, 6 }, "int")
    renderer:sort(keys, order)
    assert.same({ 5, 2, 3, 6, 4, 1 }, order:read())
  end)

  it("moves structs, and builds nothing the second time", function()
    local keys = N.instancedArray({ 2, 1 }, "float")
    local values =
      N.instancedArray({ { a = 1, b = { 2, 3 } }, { a = 4, b = { 5, 6 } } }, N.struct({ a = "int", b = "vec2" }))
    renderer:sort(keys, values)
    assert.same({ 4, 6 }, { values:read()[1].a, values:read()[1].b.y })
    keys:write({ 9 })
    assert.equal(
      0,
      stage.growth("builds", function()
        renderer:sort(keys, values)
      end)
    )
    assert.equal(1, values:read()[1].a)
  end)

  it("refuses what it cannot sort", function()
    stage.raises(function()
      renderer:sort(N.instancedArray(2, "vec2"))
    end, "vec2")
    stage.raises(function()
      renderer:sort(N.instancedArray(2, "int"), N.instancedArray(3, "int"))
    end, "2 keys and 3 values")
    stage.raises(function()
      renderer:sort({ 2, 1 })
    end, "a buffer")
  end)
end)

describe("renderer:prefixSum", function()
  it("gives each element the sum of those before it", function()
    math.randomseed(2)
    for type, size in pairs({ uint = 1, int = 1, vec2 = 2 }) do
      for _, length in ipairs(LENGTHS) do
        local numbers, expected = {}, {}
        for i = 1, length * size do
          numbers[i] = math.random(type == "uint" and 0 or -9, 9)
          expected[i] = i > size and expected[i - size] + numbers[i - size] or 0
        end
        local sums = N.instancedArray(numbers, type)
        renderer:prefixSum(sums)
        assert.equal(table.concat(expected, " "), table.concat(sums:read(), " "))
      end
    end
  end)
end)
