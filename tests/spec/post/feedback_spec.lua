local N = require("moonshade.nodes")
local ms = require("moonshade")
local stage = require("support.stage")
local values = require("support.values")

local function counter(options, step)
  options.format, options.width, options.height = "r32f", 1, 1
  return N.rtt(step or function(previous)
    return previous + 1
  end, options)
end

local function after(renders, feedback)
  for _ = 1, renders do
    ms.renderer:render(feedback)
  end
  return feedback:read()[1]
end

describe("feedback", function()
  before_each(stage.reset)

  it("starts from `initial`, which is what it reads as until it is drawn", function()
    local count = counter({ initial = 100 })
    assert.same({ 100, 100, 101, 104 }, { after(0, count), after(0, count), after(1, count), after(3, count) })
    assert.equal(0, after(0, counter({})))
  end)

  it("starts from `initial` again at a new size", function()
    local count = N.rtt(function(previous)
      return previous + 1
    end, { initial = N.screenSize.x })
    assert.equal(stage.WIDTH + 2, after(2, count))
    ms.renderer:setSize(10, 4)
    assert.equal(11, after(1, count))
  end)

  it("takes its steps in each frame, and their number can change", function()
    local count = counter({ steps = 5, initial = 0.5 })
    assert.equal(10.5, after(2, count))
    count.steps = 2
    assert.equal(12.5, after(1, count))
  end)

  it("repeats the stages within a step, and no others", function()
    local one = N.rtt(N.float(1), { name = "one", width = 1, height = 1 })
    local count = counter({ steps = 3 }, function(previous)
      local options = { name = "inner", width = 1, height = 1 }
      return N.rtt(N.rtt(previous + one, options) * 2, options)
    end)
    assert.equal(14, after(1, count))
    local runs = {}
    for _, job in ipairs(ms.renderer:profile()) do
      runs[job.name] = (runs[job.name] or 0) + 1
    end
    assert.same({ one = 1, inner = 6, rtt = 3, output = 1 }, runs)
  end)

  it("multiplies the steps of feedback within it", function()
    local inner
    local outer = counter({ steps = 2 }, function(previous)
      inner = counter({ steps = 3 }, function(own)
        return own + previous + 1
      end)
      return inner
    end)
    assert.equal(15, after(1, outer))
    assert.equal(15, inner:read()[1])
  end)

  it("refuses `initial` and `steps` where there is no previous frame", function()
    values.raises("only feedback has", function()
      N.rtt(N.vec4(1), { steps = 2 })
    end)
    values.raises("steps", function()
      counter({ steps = 0 })
    end)
  end)
end)

describe("reading an rtt", function()
  before_each(stage.reset)

  it("gives rows from the top, in its format's channels", function()
    local options = { width = 2, height = 3, format = "rg32f" }
    local expected = { 0.5, 0.5, 1.5, 0.5, 0.5, 1.5, 1.5, 1.5, 0.5, 2.5, 1.5, 2.5 }
    assert.same(expected, N.rtt(N.screenCoordinate, options):read())
    assert.same({ 255, 0, 51, 255 }, N.rtt(N.vec4(1, 0, 0.2, 1), { width = 1, height = 1, format = "rgba8" }):read())
  end)

  it("advances no feedback, and leaves the picture and the profile", function()
    local count = counter({})
    local tenth = N.rtt(count / 10, { width = 1, height = 1, format = "r32f" })
    ms.renderer:render(tenth)
    ms.renderer:render(tenth)
    local pixel, jobs = { ms.renderer:readPixel(0, 0) }, #ms.renderer:profile()
    values.near({ 0.2, 0.2 }, { tenth:read()[1], tenth:read()[1] }, 1e-6)
    assert.same({ pixel, jobs }, { { ms.renderer:readPixel(0, 0) }, #ms.renderer:profile() })
    assert.equal(3, after(1, count))
  end)
end)
