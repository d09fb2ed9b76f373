-- Structs, arrays and several results.

local N = require("moonshade.nodes")
local graph = require("support.graph")
local stage = require("support.stage")

local function run(body, ...)
  return N.Fn(body)(...)
end

local function int(value)
  return N.uniform(value, "int")
end

describe("a struct", function()
  local Body = N.struct { mass = "float", at = "vec3" }
  local Pair = N.struct { first = Body, x = "int", trail = N.array("float", 3) }

  before_each(stage.reset)

  it("gives back its members, and zero for those left out", function()
    local body = Body { mass = 2, at = N.uniform(3) }
    graph.expect({
      { N.vec4(body.at, body:get("mass")), { 3, 3, 3, 2 } },
      { N.vec4(Pair { first = body }.first.mass, Pair { x = 5 }.x, Pair().trail:element(2), 0), { 2, 5, 0, 0 } },
      { N.select(int(1):equal(0), body, Body { mass = 7 }).mass, 7 },
    })
  end)

  it("is assigned whole or in part, and read as it was on the line", function()
    graph.expect({
      {
        run(function()
          local pair = Pair { x = int(1) }:toVar()
          local before, first = pair:toConst(), pair.first
          pair.first = Body { mass = 2 }
          pair.first.at.y = 3
          pair.x:addAssign(3)
          pair.trail:element(int(1)):assign(pair.first.mass + pair.first.at.y)
          return N.vec4(before.x, first.mass, pair.x, pair.trail:element(1))
        end),
        { 1, 0, 4, 5 },
      },
      {
        run(function()
          local Two = N.struct { a = "float", b = "float" }
          local two = Two { a = 1, b = N.uniform(2) }:toVar()
          two:assign(Two { a = two.b, b = two.a })
          return N.vec2(two.a, two.b)
        end),
        { 2, 1 },
      },
    })
  end)

  it("is a context's value", function()
    local mass = N.fromContext("body", Body { mass = 1 }).mass
    graph.expect({ { N.vec2(mass, mass:context({ body = Body { mass = 4 } })), { 1, 4 } } })
  end)

  it("comes out of a call, under each context", function()
    local made = run(function()
      local body = Body():toVar()
      N.Loop(int(3), function()
        body.mass:addAssign(N.fromContext("gain", 1))
      end)
      return body
    end)
    graph.expect({ { N.vec3(made.mass, N.context(made, { gain = 2 }).mass, made:setName("body").mass), { 3, 6, 3 } } })
  end)
end)

describe("an array", function()
  before_each(stage.reset)

  it("gives an element by number or by node, and the nearest for a node outside", function()
    local list = N.array { 1, N.vec2(2, 3), N.uniform(4) }
    assert.equal(3, list.count)
    graph.expect({
      { N.vec4(list:element(0), list:element(int(1))), { 1, 1, 2, 3 } },
      { N.vec4(list:element(int(9)), N.element(list, N.int(-1))), { 4, 4, 1, 1 } },
      { N.array("int", { 7, 8 }):element(int(0)) / 2, 3 },
      { N.array { N.mat2(1), N.mat2(2) }:element(int(1)) * N.vec2(1, 2), { 2, 4 } },
    })
  end)

  it("is sorted in place, with no copy of the whole", function()
    local sorted = run(function()
      local list = N.array { 4, N.uniform(1), 3, 2 }:toVar("list")
      N.Loop(int(9), function(turn)
        local a, b = list:element(turn % 3), list:element(turn % 3 + 1)
        a:assign(N.min(a, b))
        b:assign(N.max(a, b))
      end)
      return list
    end)
    local shown = N.vec4(sorted:element(0), sorted:element(1), sorted:element(2), sorted:element(3))
    graph.expect({ { shown, { 1, 2, 3, 4 } } })
    assert.equal(
      1,
      graph.count(graph.glsl(shown).fragment, "= float[4]") + graph.count(graph.glsl(shown).fragment, "= list;")
    )
  end)

  it("takes an assignment to a column or a component of an element", function()
    local changed = N.Fn(function()
      local list = N.array("mat2", 2):toVar()
      list:element(int(1)):element(int(0)):assign(N.vec2(1, 2))
      list:element(1):element(int(1)).y:addAssign(3)
      return list:element(1)
    end)()
    graph.expect({ { N.vec4(changed:element(0), changed:element(1)), { 1, 2, 0, 3 } } })
  end)

  it("holds structs, whose members can be assigned to", function()
    local Body = N.struct { mass = "float", at = "vec3" }
    local moved = run(function()
      local bodies = N.array(Body, 3):toVar()
      bodies:element(int(1)):assign(Body { mass = 2, at = 1 })
      bodies:element(2):assign(bodies:element(1))
      bodies:element(int(2)).at.yz:addAssign(N.vec2(1, 2))
      return bodies:element(int(2))
    end)
    graph.expect({ { N.vec4(moved.at, moved.mass), { 1, 2, 3, 2 } } })
  end)
end)

describe("a call with several results", function()
  local sums = N.Fn(function(count)
    local plain, squares = N.toVar(0), N.toVar(0, "squares")
    N.Loop(count, function(i)
      plain:addAssign(i)
      squares:addAssign(i * i)
    end)
    return plain, squares, 5
  end)

  before_each(stage.reset)

  it("runs once for all of them", function()
    local all = N.vec3(sums(int(4)))
    graph.expect({ { all, { 6, 14, 5 } } })
    assert.equal(1, graph.count(graph.glsl(all).fragment, "for ("))
  end)

  it("leaves out the work for those that nothing uses", function()
    assert.equal(0, graph.count(graph.glsl((sums(int(4)))).fragment, "squares"))
  end)
end)
