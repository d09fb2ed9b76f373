-- Switch, Return and loops over ranges.

local N = require("moonshade.nodes")
local graph = require("support.graph")
local stage = require("support.stage")

local function int(value)
  return N.uniform(value, "int")
end

local function returning(...)
  local given = { ... }
  return function()
    N.Return(unpack(given))
  end
end

describe("Switch", function()
  before_each(stage.reset)

  it("runs the one body that has the value, which it reads once", function()
    local pick = N.Fn(function(x)
      local v = x:toVar()
      N.Switch(v)
        :Case(0, 2, function()
          v:addAssign(1)
        end)
        :Case(1, int(3), function()
          v:assign(10)
        end)
        :Default(function()
          v:assign(-1)
        end)
      return v
    end)
    graph.expect({ { N.vec4(pick(int(0)), pick(int(2)), pick(int(3)), pick(N.uniform(0.5))), { 1, 3, 10, -1 } } })
  end)

  it("takes more cases than branches can nest, each of which may return", function()
    local double = N.Fn(function(x)
      local switch = N.Switch(x)
      for i = 0, 89 do
        switch:Case(i, returning(i * 2))
      end
      return switch:Default(returning(-1))
    end)
    local pixels = graph.row(N.vec4(double(N.int(N.screenCoordinate.x) + 89)), 2)
    assert.same({ 178, -1 }, { pixels[1][1], pixels[2][1] })
  end)
end)

describe("Return", function()
  before_each(stage.reset)

  it("leaves nested loops, with several results of the last one's types", function()
    local factors = N.Fn(function(product)
      N.Loop(2, 9, function(i)
        N.Loop(2, 9, function(j)
          N.If((i * j):equal(product), returning(i, j))
        end)
      end)
      return 0, N.vec2(0.5)
    end)
    graph.expect({ { N.vec3(factors(int(21))), { 3, 7, 7 } }, { N.vec3(factors(int(23))), { 0, 0.5, 0.5 } } })
  end)

  it("ends only its own call, which may assign outside and leave an outer loop", function()
    local step = N.Fn(function(sum, i)
      N.If(i:equal(1), N.Continue)
      N.If(i:equal(2), N.Return)
      N.If(i:equal(4), N.Break)
      sum.x:addAssign(i)
    end)
    local counted = N.Fn(function()
      local sum = N.vec2(0):toVar()
      N.Loop(int(9), function(i)
        step(sum, i)
        sum.y:addAssign(1)
      end)
      return sum
    end)
    graph.expect({ { counted(), { 3, 3 } } })
  end)

  it("works from the Else of a chain", function()
    local sign = N.Fn(function(x)
      local nothing = function() end
      N.If(x:greaterThan(0), nothing):ElseIf(x:equal(0), nothing):Else(returning(-1))
      return 1
    end)
    graph.expect({ { N.vec2(sign(int(-5)), sign(int(5))), { -1, 1 } } })
  end)

  it("spares a pixel a later Discard", function()
    local kept = N.Fn(function()
      N.If(N.screenCoordinate.x:lessThan(1), returning(N.vec4(1)))
      N.Discard()
    end)
    local pixels = graph.row(kept(), 2)
    assert.same({ 1, 0 }, { pixels[1][1], pixels[2][1] })
  end)

  it("comes before the work that follows it", function()
    local text = graph.glsl(N.Fn(function(x)
      N.If(x:lessThan(0.5), returning(0))
      return N.exp2(x)
    end)(N.uv().x)).fragment
    assert.is_true(text:find("if (running)", 1, true) < text:find("exp2"))
  end)
end)

describe("a Loop over a range", function()
  --- How many turns it takes, and its first and last values.
  local function course(range)
    return N.Fn(function()
      local seen = N.vec3(0):toVar()
      N.Loop(range, function(x)
        seen:assign(N.vec3(seen.x + 1, N.select(seen.x:equal(0), x, seen.y), x))
      end)
      return seen
    end)()
  end

  before_each(stage.reset)

  it("takes the same turns with Lua numbers and with nodes", function()
    for _, case in ipairs({
      { { from = 1, to = 4 }, { 4, 1, 4 } },
      { { below = 7, step = 3 }, { 3, 0, 6 } },
      { { from = 1, below = 7, step = 3 }, { 2, 1, 4 } },
      { { from = 5, to = -1, step = -2 }, { 4, 5, -1 } },
      { { from = 5, below = -1, step = -2 }, { 3, 5, 1 } },
      { { from = 3, to = 2, step = 2 }, { 0, 0, 0 } },
      { { 2, 6, 2 }, { 3, 2, 6 } },
      { { to = 1, step = 0.1 }, { 11, 0, 1 } },
      { { to = 0.3, step = 0.1 }, { 4, 0, 0.3 } },
      { { below = 2.1, step = 0.7 }, { 3, 0, 1.4 } },
      { { from = 100.1, to = 100.4, step = 0.1 }, { 4, 100.1, 100.4 } },
      { { from = 0.5, below = -0.5, step = -0.25 }, { 4, 0.5, -0.25 } },
    }) do
      local asNodes = {}
      for key, value in pairs(case[1]) do
        asNodes[key] = value % 1 == 0 and int(value) or N.uniform(value)
      end
      graph.expect({ { course(case[1]), case[2] }, { course(asNodes), case[2] } })
    end
  end)

  it("takes no turn with a step node that is 0", function()
    graph.expect({ { course({ to = 3, step = int(0) }), 0 }, { course({ to = 3, step = N.uniform(0) }), 0 } })
  end)

  it("counts with a float if any of its numbers is one, or if asked", function()
    local seen = {}
    for i, range in ipairs({ { to = 2 }, { to = 2.5 }, { to = N.float(2) }, { to = 2, type = "float" } }) do
      N.Fn(function()
        N.Loop(range, function(x)
          seen[i] = x.type
        end)
      end)()
    end
    assert.same({ "int", "float", "float", "float" }, seen)
  end)
end)
