local errors = require("moonshade.base.errors")
local shell = require("support.shell")
local tailCalls = require("moonshade.base.tail_calls")

local function run(source, ...)
  return assert(tailCalls.load(source, "@scene.lua"))(...)
end

describe("a tail call", function()
  it("keeps its line, however it is written", function()
    local holder = { origin = errors.origin, inner = { origin = errors.origin } }
    for _, call in ipairs({
      "return f()",
      "return f();",
      "return(f)()",
      "return f{ 1, '}' }",
      "return f'end'",
      "return f[==[ ]] ) ]==]",
      "return t.inner.origin(...)",
      "return t:origin() -- )",
      "return t [ 'origin' ] --[[ return ]] ( '\\'', \"\\\\\" )",
      "return f(function() return f(f()) end,\n 'a\\\nb', [[\n]])",
      "if f then return f() else return f() end",
      "repeat return f() until true",
      "local é = f do return é() end",
      "local function g() return f() end return g()",
    }) do
      for _, shape in ipairs({ "\n%s", " local function h(...)\n%s\nend\nreturn (h())" }) do
        assert.same(
          { file = "scene.lua", line = 2 },
          run("local f, t = ..." .. shape:format(call), errors.origin, holder),
          call
        )
      end
    end
  end)

  it("keeps its line after a byte order mark, a #! line and any line ends", function()
    for _, ending in ipairs({ "\n", "\r\n", "\r" }) do
      local lines =
        { "\239\187\191#!/bin/it's", "local f = ... -- it's", "local function g() return f(", ") end", "return g()" }
      assert.equal(3, run(table.concat(lines, ending), errors.origin).line)
    end
  end)

  it("gives every value, and leaves other returns and text alone", function()
    local values =
      "local function f(...) return ... end local function g(...) %s end return select('#', g(1, nil, nil))"
    for code, count in pairs({
      ["return f(...)"] = 3,
      ["return f()"] = 0,
      ["return (f(...))"] = 1,
      ["return f(...), f(...)"] = 4,
      ["return not (f(...))"] = 1,
      ["return f(...) or f(...)"] = 1,
      ["return f('') .. f('')"] = 1,
      ["return f({}).x"] = 1,
      ["return function(a) end"] = 1,
      ["do return end (f)()"] = 0,
    }) do
      assert.equal(count, run(values:format(code)), code)
    end
    assert.equal("return f(x) end", run("return tostring('return f(x) end')"))
  end)

  it("goes on without end, in a coroutine too", function()
    local DONE = "if n == 0 then return 'done' end"
    for _, code in ipairs({
      "local function go(n) DONE return go(n - 1) end",
      "local go local function back(n) return go(n) end function go(n) DONE return back(n - 1) end",
      "local t = {} function t:a(n) DONE return self:b(n - 1) end function t:b(n) return self:a(n) end"
        .. " local function go(n) return t:a(n) end",
      "local function k() end local function step(k, n) DONE return k(k, n - 1) end"
        .. " local function go(n) return step(step, n) end",
      "local function go() end local function back(n) return go(n) end go = function(n) DONE return back(n - 1) end",
      "local function go(n) local function again() return go(n - #[[\nx]] --\n) end DONE return again() end",
      "local go local function back(n) return go(n) end"
        .. " function go(n) DONE if n % 9 == 0 then pcall(raise, 'x') end return back(n - 1) end",
    }) do
      local source = "local raise = ... " .. code:gsub("DONE", DONE) .. " return go(1e5), coroutine.wrap(go)(1e5)"
      assert.same({ "done", "done" }, { run(source, errors.raise) }, code)
    end
  end)

  it("keeps its line after any number of errors", function()
    local source = [[local raise = ...
      local function fail() return raise("no") end
      for _ = 1, 100 do pcall(fail) end
      return select(2, pcall(fail))]]
    assert.equal("scene.lua:2: no", run(source, errors.raise))
  end)

  it("leaves Lua's own messages as they are", function()
    for _, source in ipairs({ "local t = {}\nlocal function f() return t.g() end\nf()", "return f(\n" }) do
      local function problemWith(compile)
        local chunk, problem = compile(source, "@scene.lua")
        return problem or select(2, pcall(chunk))
      end
      assert.equal(problemWith(load), problemWith(tailCalls.load))
    end
  end)

  it("leaves a hot loop compiled", function()
    local loop = run([[local t = {}
      function t.twice(x) return math.max(x, 0) * 2 end
      local function once(x) return t.twice(x) end
      return function(count) local sum = 0 for i = 1, count do sum = sum + once(i) end return sum end]])
    local interpreted = 0
    loop(1e4)
    debug.sethook(function()
      interpreted = interpreted + 1
    end, "", 1)
    local sum = loop(1e5)
    debug.sethook()
    assert.equal(1e5 * (1e5 + 1), sum)
    assert.is_true(interpreted < 1000)
  end)
end)

describe("a mistake in a tail call", function()
  local HELPER = 'local N = require "moonshade.nodes"\nreturn function(p)\n  return N.cross(p, p.xy)\nend'
  local folder

  before_each(function()
    folder = shell.folder()
    folder:writeAll({ ["puff.lua"] = HELPER, ["lib/far.lua"] = HELPER })
  end)

  after_each(function()
    folder:remove()
  end)

  for file, getting in pairs({
    ["puff.lua"] = { 'require "puff"', 'dofile "puff.lua"', 'loadfile("puff.lua")()' },
    ["lib/far.lua"] = { 'rawset(package, "path", "lib/?.lua;" .. package.path) and require "far"' },
    text = { 'load(io.open("puff.lua"):read("*a"), "=text")()', 'load(io.lines("puff.lua", "*L"), "=text")()' },
  }) do
    for _, expression in ipairs(getting) do
      it("is named with its callers after " .. expression, function()
        local lines = {
          "local puff = " .. expression,
          "local function density(p) return puff(p * 2) end",
          'return density(require("moonshade.nodes").positionWorld)',
        }
        folder:write("a.lua", table.concat(lines, "\n"))
        local stderr = folder:moonshade("check", "a.lua").stderr
        assert.matches("^" .. file .. ":3: [^\n]*cross.*\n  called from a.lua:2\n  called from a.lua:3\n$", stderr)
      end)
    end
  end

  it("is named in the REPL, and in a module that it requires", function()
    local lines = 'function f()\nreturn N.sin()\nend\nf()\nrequire("puff")(N.vec3(1))\n'
    local stderr = folder:run({ "sh", "-c", 'printf %s "$1" | "$0" repl', shell.launcher, lines }).stderr
    assert.matches("^repl:2: [^\n]*\n  called from repl:4\npuff.lua:3: ", stderr)
  end)

  it("that shows only while building names the line that made the node", function()
    folder:write(
      "a.lua",
      [[local N = require "moonshade.nodes"
      local function slope(p) return N.dFdx(p) end
      return { output = N.varying(slope(N.uv())) }]]
    )
    assert.matches("^a.lua:2: .*only for pixels", folder:moonshade("check", "a.lua").stderr)
  end)
end)
