local N = require("moonshade.nodes")
local graph = require("support.graph")
local ms = require("moonshade")
local stage = require("support.stage")
local tailCalls = require("moonshade.base.tail_calls")

--- Runs a script's lines, and gives the line number and text of its error.
local function failure(source)
  local chunk = assert(tailCalls.load("local N, ms, draw = ... " .. source, "@scene.lua"))
  local ok, message = pcall(chunk, N, ms, stage.evaluate)
  assert(not ok, "no error from: " .. source)
  local line, text = message:match("^scene%.lua:(%d+): (.*)")
  assert(line and not text:find("%.lua:%d"), message)
  return tonumber(line), text
end

local function fails(source, line, words)
  local at, text = failure(source)
  assert(at == line and text:find(words, 1, true), ("%s\ngave %d: %s"):format(source, at, text))
end

local function inFn(body)
  return "local _ = N.Fn(function() local v = N.vec3(0):toVar() " .. body .. " end)()"
end

describe("a mistake in a struct or an array", function()
  local BODY = 'local Body = N.struct{ mass = "float", at = "vec3" }\n'

  it("is refused on its line", function()
    fails('N.struct{ mass = "flaot" }', 1, "the type of 'mass'")
    fails('N.struct{ "float" }', 1, "needs a name")
    fails('N.struct{ type = "int" }', 1, "cannot have a member called 'type'")
    fails("N.struct{}", 1, "a table of types by name")
    fails(BODY .. "Body{ mas = 1 }", 2, "no member 'mas' (did you mean 'mass'?")
    fails(BODY .. "Body{ mass = N.vec2(1) }", 2, "the member 'mass' must be float, got vec2")
    fails(BODY .. "Body(1, 2)", 2, "one table of members")
    fails(BODY .. "local _ = Body().mas", 2, "no member 'mas'")
    fails(BODY .. "local _ = Body() + 1", 2, "take one of its members")
    fails(BODY .. "ms.BasicMaterial{ colorNode = Body() }", 2, "take one of its members")
    fails(BODY .. inFn("Body{ at = v.xyz }.at = 1"), 2, "needs a variable")
    fails(BODY .. inFn("Body():toVar():assign(v)"), 2, "got vec3")
    fails(BODY .. "local kept " .. inFn("kept = Body():toVar()") .. "\nlocal _ = kept.at", 3, "has ended")
    fails("N.array{}", 1, "an array's length")
    fails('N.array("float", 1e9)', 1, "an array's length")
    fails("N.array{ 1, nil, 2 }", 1, "array's item 2")
    fails("N.array{ N.vec2(0), N.vec3(0) }", 1, "cannot hold vec2 with vec3")
    fails("N.array{ N.array{ 1 } }", 1, "cannot hold arrays")
    fails("N.array{ 1, 2 }:element(2)", 1, "elements 0 to 1")
    fails(inFn("N.array{ 1, 2 }:element(0):assign(1)"), 1, "needs a variable")
  end)
end)

describe("a mistake in the flow of control", function()
  before_each(stage.reset)

  it("is refused on its line", function()
    local function early(result, rest)
      return inFn(("N.If(N.frontFacing, function()\nN.Return(%s) end)\n%s"):format(result, rest))
    end
    fails("N.Return()", 1, "only inside N.Fn")
    fails(early("N.vec2(0)", "return v"), 2, "Return's value must be vec3, got vec2")
    fails(early("", "return v"), 2, "gives 0 values, and its Fn ends with 1")
    fails(early("v", ""), 2, "gives 1 value, and its Fn ends with 0")
    fails(inFn("N.Switch(v)"), 1, "must be one number")
    fails(inFn("N.Switch(N.int(1)):Case(0.5, print)"), 1, "Case's value must be int")
    fails(inFn("N.Switch(v.x):Case(1, N.Return)\n:Case(1, N.Return)"), 2, "has a Case for 1 already")
    fails(inFn("N.Switch(v.x):Case(1, 2)"), 1, "Case's last argument")
    fails(inFn("local s = N.Switch(v.x) v.x = 1\ns:Case(1, N.Return)"), 2, "must directly follow")
    fails(inFn("N.Loop({ from = 1 }, print)"), 1, "got neither")
    fails(inFn("N.Loop({ to = 1, below = 1 }, print)"), 1, "got both")
    fails(inFn("N.Loop({ to = 1, step = 0 }, print)"), 1, "step cannot be 0")
    fails(inFn("N.Loop({ start = 0, to = 1 }, print)"), 1, "no field 'start'")
    fails(inFn("N.Loop({ to = v }, print)"), 1, "must be int or float")
    fails(inFn("N.Loop({ to = 1, step = 1e-20 }, print)"), 1, "must fit an int")
  end)

  it("is found in a varyingProperty that pixels assign, or vertices do not", function()
    local property = 'local p = N.varyingProperty("float")\n'
    fails(property .. "draw(p)", 1, "no Fn of positionNode or vertexNode assigns")
    fails(property .. "draw(N.Fn(function()\np:assign(1) return 1 end)())", 3, "only for a vertex")
    fails(property .. "p:assign(1)", 2, "only inside N.Fn")
  end)
end)

describe("a mistake in a graph", function()
  before_each(stage.reset)

  it("is named with its types on the line that makes it", function()
    for expression, words in pairs({
      ["N.vec3(1) + N.uv()"] = "cannot add vec3 and vec2 (use .xy, or N.vec3(v, 0))",
      ["N.mat3(1) * N.uv()"] = "cannot multiply mat3 and vec2",
      ["N.mix(N.uv(), N.vec3(0), 0.5)"] = "vec2 with vec3",
      ["N.select(true, N.uv(), N.vec3(0))"] = "vec2 with vec3",
      ["N.cross(N.uv(), N.uv())"] = "must be vec3, got vec2",
      ["N.vec4(N.uv(), 1)"] = "cannot be made of vec2, float",
      ["N.uv().z"] = "a vec2 has no .z",
      ["N.uv():element(2)"] = "elements 0 to 1",
      ["N.uv():element(0.5)"] = "no element 0.5",
      ["N.uv():element(N.uv())"] = "must be int, got vec2",
      ["N.uv()[1]"] = ":element(i)",
      ["N.uv * 2"] = "function",
      ["N.time + N.uv"] = "call it",
      ["N.time()"] = "cannot be called",
      ["N.time * 'red'"] = "N.color",
      ["N.time:bitAnd(1)"] = "need integers",
      ["N.bitOr(1.5, 1)"] = "need integers",
      ["N.int(1):shiftLeft(32)"] = "0 to 31",
      ["N.int(1) / 0"] = "by zero",
      ["N.saturate(N.time, 2)"] = "saturate takes 1 argument, got 2",
      ["N.lessThan(1, 2, 3)"] = "takes 2 arguments",
      ["N.time:step(1, 2)"] = "takes 1 argument",
      ["N.time:lerp(1, 2)"] = "use 'mix'",
      ["N.time:oneminus()"] = "oneMinus",
      ["N.time < N.time"] = "lessThan",
      ["N.noise(N.time)"] = "vec2 or vec3",
      ["N.fbm(N.uv(), 0)"] = "from 1 to 16",
      ["N.context() + 1"] = "no value",
      ["N.uniformArray({ 1 }) + 1"] = ":element(i)",
      ["N.context({ getUV = 1 })"] = "must be a function",
      ["N.If(true, print)"] = "only inside N.Fn",
    }) do
      fails("\nlocal _ = " .. expression, 2, words)
    end
  end)

  it("is refused in a statement", function()
    for statement, words in pairs({
      ["v:assign(N.uv())"] = "must be vec3, got vec2",
      ["N.int(0):toVar():assign(0.5)"] = "must be int, got float",
      ["v.xx:assign(1)"] = "twice",
      ["N.uv():assign(1)"] = "needs a variable",
      ["N.Loop(2, function(i) i:assign(1) end)"] = "needs a variable",
      ["N.Loop(math.huge, print)"] = "must fit an int",
      ["N.Break()"] = "inside a Loop",
      ["N.Discard(nil)"] = "got nil",
      ["N.If(v:lessThan(1), print)"] = "N.any or N.all",
      ["N.If(true, v:assign(1))"] = "must be a function",
      ["N.If(true, function() return v * 2 end)"] = "cannot return a value",
      ["local b = N.If(true, function() end) v:assign(1) b:ElseIf(true, print)"] = "directly follow",
      ["N.If(true, function() end):Else(function() end):Else(print)"] = "directly follow",
      ["if v.x < 0.5 then end"] = "lessThan",
      ["local _ = math.sin(v.x)"] = "N.sin",
      ["for _ = 1, v.x do end"] = "N.Loop",
    }) do
      fails(inFn("\n" .. statement .. "\n"), 2, words)
    end
    fails(inFn("return v, nil, v"), 1, "value 2 of what an Fn returns must be a node")
    fails("local f; f = N.Fn(function()\nreturn f() end)\nf()", 2, "cannot call itself")
    fails(inFn("\nms.renderer:render(N.vec4(1))"), 2, "inside an Fn")
  end)

  it("is a value or variable used outside its block", function()
    local escapes = {
      "N.If(true, function() x = v:toVar() end)",
      "N.If(true, function() x = v * 2 end)",
      "N.Loop(2, function(i) x = i end)",
      "N.Loop(2, function(i) x = N.fromContext('k', 0):context({ k = i }) end)",
      "N.Fn(function() x = v:toVar() end)()",
      "local b = N.If(true, function() end) x = v.x * 2 b:ElseIf(x:lessThan(1), function() end)",
    }
    for _, escape in ipairs(escapes) do
      fails(inFn("local x " .. escape .. "\nv:assign(x)"), 2, "has ended")
    end
  end)

  it("names the line of a tail call", function()
    local bad = "\nreturn N.mix(N.uv(), nil, 1)\n"
    fails(inFn(bad), 2, "mix")
    fails("local function helper()" .. bad .. "end " .. inFn("return helper()"), 2, "mix")
    fails(inFn("pcall(N.sin) N.If(true, function() end)" .. bad), 2, "mix")
    fails(inFn("N.Loop(2, function()" .. bad .. "end)"), 2, "mix")
    fails("local node = N.deferred('vec4', function()" .. bad .. "end) draw(node)", 2, "mix")
    local texture = "N.texture(ms.Texture { width = 1, height = 1, data = { 0, 0, 0, 0 } })"
    fails("draw(" .. texture .. ":context({ getUV = function()" .. bad .. "end }))", 2, "mix")
  end)

  it("that shows only while building names the line that made the node", function()
    fails("local n =\nN.deferred('vec4', function() return N.uv() end)\ndraw(n)", 2, "must be vec4, got vec2")
    fails("local n =\nN.deferred('vec4', function() end)\ndraw(n)", 2, "returned nothing")
    fails("local n =\nN.fromContext('k', N.vec4(0))\ndraw(n:context({ k = { 1, 2 } }))", 2, "the context's 'k'")
    fails("local n =\nN.dFdx(N.uv())\ndraw(N.varying(n))", 2, "only for pixels")
    fails("local n = N.Fn(function()\nN.Discard() return 1 end)()\ndraw(N.varying(n))", 2, "only for pixels")
    local inLoop = "N.Loop(2, function(i)\nv:addAssign(N.varying(N.float(i)))\nend) return v"
    fails(inFn(inLoop) .. " draw(_)", 2, "a varying cannot")
    local late = "return N.deferred('vec3', function()\nreturn N.Fn(function() v:assign(1) return 1 end)()\nend)"
    fails(inFn(late) .. " draw(_)", 2, "cannot use a variable")
  end)

  it("is a cycle, by name", function()
    fails("local n\nn = N.deferred('float', function() return n + 1 end)\ndraw(n)", 2, "cycle")
    fails("local function f() return\nN.deferred('float', f) + 1 end\ndraw(f())", 2, "cycle")
    local again = "function(builder) builder:addContext({ k = 1 }) return builder:build(n) end"
    fails("local n\nn = N.deferred('float', " .. again .. ")\ndraw(n)", 2, "cycle")
  end)

  it("is named when a method of one kind of node is called with a dot, or on another kind", function()
    local picture = "local picture = N.texture(ms.Texture { width = 1, height = 1, data = { 0, 0, 0, 0 } })\n"
    fails(picture .. "local _ = picture.level(2)", 2, "call level with a colon")
    fails(picture .. "local _ = picture.sample(N.uv())", 2, "call sample with a colon")
    fails("local _ = N.pass(ms.Scene {}, ms.PerspectiveCamera {}).getDepthNode()", 1, "call getDepthNode with a colon")
  end)

  it("leaves nothing behind", function()
    local kept, isBroken = nil, true
    local node = N.Fn(function()
      local v = N.uniform(1):toVar()
      kept = v * 2
      N.Loop(2, function()
        v:addAssign(N.deferred("float", function()
          return assert(not isBroken, "broken") and 2
        end))
      end)
      return N.vec4(v)
    end)()
    assert.is_false(pcall(stage.evaluate, node))
    failure(inFn("N.Loop(2, function() error('stop') end)"))
    stage.raises(function()
      N.Break()
    end, "only inside N.Fn")
    stage.raises(function()
      N.sin(kept)
    end, "has ended")
    isBroken = false
    graph.expect({ { node, 5 } })
  end)
end)
