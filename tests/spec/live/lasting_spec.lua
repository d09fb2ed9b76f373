local shell = require("support.shell")

local HEAD = 'local ms, N = require "moonshade", require "moonshade.nodes"\n'

--- A script whose `state` is feedback with this step and these options.
local function feedback(step, options, rest)
  return ([[local state = N.rtt(function(last) return %s end, { format = "r32f", %s })
    local app = { state = state, output = state / 255 } %s return app]]):format(step, options or "", rest or "")
end

describe("a simulation", function()
  local folder

  before_each(function()
    folder = shell.folder()
  end)

  after_each(function()
    folder:remove()
  end)

  --- Runs the first script, paused, and then each line; a table's script is saved and loaded in its turn. Gives the
  --- state after ten steps, and after each line.
  local function follow(first, lines, reading)
    local read = ("print(%s)"):format(reading or "app.state:read()[1]")
    local input = { ":pause", ":reset", ":step 10", read }
    folder:write("scene.lua", HEAD .. first)
    for i, line in ipairs(lines) do
      if type(line) == "table" then
        folder:write(i .. ".lua", HEAD .. line[1])
        line = ('os.rename("%d.lua", "scene.lua") require("moonshade.live.session").reload()'):format(i)
      end
      table.insert(input, ('%s\nrequire("moonshade.live.loop").frame()\n%s'):format(line, read))
    end
    local command = 'printf "%s\\n" "$1" | "$0" repl scene.lua --size 2x2'
    local result = folder:run({ "sh", "-c", command, shell.launcher, table.concat(input, "\n") })
    local states = {}
    for number in result.stdout:gmatch("[%d.]+") do
      table.insert(states, tonumber(number))
    end
    return states, result.stderr
  end

  local function expect(expected, ...)
    local states, stderr = follow(...)
    assert.equal("", stderr)
    assert.same(expected, states)
  end

  it("without a name lasts while its graphs stay, numbers included", function()
    expect({ 11, 11, 12, 2, 4, 52, 54 }, feedback("last + 1"), {
      { "\n" .. feedback("last + 1", "", "app.output = state * 0.5") },
      ":step",
      { feedback("last + 2") },
      ":step",
      { feedback("last + 2", "initial = 50") },
      ":step",
    })
  end)

  it("with a name lasts while its size and format stay, until :reset", function()
    local named = 'name = "a", initial = 100'
    expect({ 111, 112, 114, 114, 202, 204, 202, 204, 102 }, feedback("last + 1", named), {
      { feedback("last + 2", named) }, -- the last step is drawn again, as edited
      ":step",
      { feedback("last + 2", 'name = "a", initial = 200') },
      ":reset",
      ":step",
      { feedback("last + 2", 'name = "a", initial = 200, scale = 2') },
      ":step",
      { feedback("last + 2", named .. ", scale = 2"):gsub("r32f", "rg32f") },
    })
  end)

  it("that follows the time step is held by a reload, with all its steps", function()
    local script = feedback("last + N.step(1e-6, N.deltaTime)", "steps = 3")
    expect({ 30, 30, 30, 33 }, script, { ":reload", "", ":step" })
  end)

  it("waits while nothing draws it", function()
    local hidden = feedback("last + 1", "", "app.output = N.vec4(1)")
    expect({ 11, 11, 11, 12 }, feedback("last + 1"), { { hidden }, { feedback("last + 1") }, ":step" })
  end)

  it("is told from its twin by their order", function()
    local script = [[local function sum(gain) return N.rtt(function(last) return last + N.uniform(gain) end) end
      local a, b = sum(1), sum(2)
      return { state = b, output = b + a }]]
    expect({ 22, 22, 24 }, script, { ":reload", ":step" })
  end)

  it("is left as it was by a reload that draws it and then fails", function()
    local options = 'name = "a", width = 1, height = 1'
    local failing = feedback("last + 9", options, "for _ = 1, 5 do ms.renderer:render(state) end error('stop')")
    local states, stderr = follow(feedback("last + 1", options), { { failing }, { feedback("last + 1", options) } })
    assert.matches("stop", stderr)
    assert.same({ 11, 11, 11 }, states)
  end)

  it("keeps what the top level draws, and not what the first update does", function()
    local options, draw = "width = 1, height = 1", "ms.renderer:render(state, ms.RenderTarget{})"
    expect({ 11, 12, 12 }, feedback("last + 1", options), {
      { feedback("last + 1", options, draw) },
      { feedback("last + 1", options, "function app.update() " .. draw .. " end") },
    })
  end)

  it("in a pass's previous frame lasts", function()
    local script = [[ms.renderer.outputColorSpace = "linear"
      local scene = ms.Scene{}
      local pass = N.pass(scene, ms.PerspectiveCamera{})
      scene.background = pass:getPreviousTextureNode().rgb + 4 / 255
      return { output = pass }]]
    expect({ 44, 44, 48, 4 }, script, { ":reload", ":step", ":reset" }, "(ms.renderer:readPixel(0, 0))")
  end)

  it("in the previous frame of a pass's other outputs lasts", function()
    local script = [[ms.renderer.outputColorSpace = "linear"
      local material = ms.BasicMaterial{}
      local scene = ms.Scene{ ms.Mesh{ geometry = ms.PlaneGeometry{ width = 9, height = 9 }, material = material } }
      local pass = N.pass(scene, ms.PerspectiveCamera{ position = { 0, 0, 1 } })
      pass:setMRT(N.mrt{ output = N.output, sum = N.output })
      local isCovered = N.float(pass:getPreviousTextureNode("depth").r:lessThan(1))
      material.colorNode = pass:getPreviousTextureNode("sum").rgb + isCovered * 4 / 255
      return { output = pass }]]
    expect({ 40, 40, 44 }, script, { ":reload", ":step" }, "(ms.renderer:readPixel(0, 0))")
  end)

  it("in a Shadertoy buffer outlives a mistake in that buffer", function()
    local toy = '#iChannel0 "self"\nvoid mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0) + %s; }'
    folder:write("a.frag", toy:format("4. / 255."))
    folder:write("good", toy:format("4. / 255."))
    folder:write("bad", toy:format("missing"))
    local input = [[:pause
      :reset
      :step 10
      _ = os.rename("bad", "a.frag")
      :reload
      :step
      _ = os.rename("good", "a.frag")
      :reload
      :step
      (ms.renderer:readPixel(0, 0))]]
    local command = 'printf "%s\\n" "$1" | "$0" repl a.frag --size 2x2'
    local result = folder:run({ "sh", "-c", command, shell.launcher, input })
    assert.matches("missing", result.stderr)
    assert.equal("52", result.stdout:match("%d+"))
  end)

  it("holds no more memory after many reloads", function()
    local lines = {}
    for i = 1, 12 do
      local step = ("last + %d"):format(math.floor(i / 2))
      lines[i] = { feedback(step, i % 4 == 0 and ('name = "%d"'):format(i) or "") }
    end
    local counts = follow(feedback("last"), lines, "collectgarbage() and ms.renderer.info.textures")
    assert.equal(13, #counts)
    assert.equal(counts[2], math.max(unpack(counts)))
  end)
end)
