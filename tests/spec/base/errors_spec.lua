local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")

local function script(source)
  return assert(loadstring(source, "@scene.lua"))
end

local function messageOf(action, ...)
  local ok, message = pcall(action, ...)
  assert.is_false(ok)
  return message
end

describe("errors", function()
  it("name the script's line, however deep in the runtime they are raised", function()
    local run = script("local check = ...\ncheck({ 1, '%s' }, 'sizes')")
    local message = messageOf(run, kinds.list(kinds.number).check)
    assert.equal('scene.lua:2: sizes[2] must be a finite number, got "%s"', message)
  end)

  it("can be raised later at a recorded line", function()
    local origin = script("local errors = ...\n\nlocal origin = errors.origin()\nreturn origin")(errors)
    assert.same({ file = "scene.lua", line = 3 }, origin)
    assert.equal("scene.lua:3: 2 is late", messageOf(errors.raiseAt, origin, "%d is late", 2))
  end)

  it("leave text alone when there is no line", function()
    assert.equal("lost", errors.locate(nil, "lost"))
  end)

  it("name the blamed line, unless a script has been called since", function()
    local earlier = { file = "scene.lua", line = 9 }
    assert.matches("^scene.lua:9: size must", messageOf(errors.blaming, earlier, kinds.number.check, "x", "size"))
    local run = script("local check = ...\n\ncheck('x', 'size')")
    assert.matches("^scene.lua:3: size must", messageOf(errors.blaming, earlier, run, kinds.number.check))
  end)

  it("print each distinct warning once, with its line", function()
    local written, stderr = {}, io.stderr
    finally(function()
      rawset(io, "stderr", stderr)
    end)
    rawset(io, "stderr", {
      write = function(_, text)
        written[#written + 1] = text
      end,
    })
    script("local warn = ...\nfor i = 1, 4 do warn('old knob %d', i % 2) end")(errors.warn)
    assert.same({ "scene.lua:2: warning: old knob 1", "scene.lua:2: warning: old knob 0" }, written)
  end)

  it("describe values briefly", function()
    assert.equal('"red"', errors.describe("red"))
    assert.equal('"' .. ("x"):rep(57) .. '..."', errors.describe(("x"):rep(500)))
    assert.equal("a function", errors.describe(print))
    assert.equal("a list of 2", errors.describe({ 1, 2 }))
    assert.equal("a table", errors.describe({ x = 1 }))
    assert.equal("nil", errors.describe(nil))
  end)
end)
