local run = require("support.live")
local shell = require("support.shell")

local HEAD = 'local ms, N = require "moonshade", require "moonshade.nodes"\n'

--- A script whose `state` is feedback with this step and these options.
local function feedback(step, options, rest)
  return ([[local state = N.rtt(function(last) return %s end, { format = "r32f", %s })
    local app = { state = state, output = state / 255 } %s return app]]):format(step, options or "", rest or "")
end

--- A script whose `state` is a buffer, to which `update` adds the gain.
local function buffer(gain, arguments, rest)
  return ([[local state = N.instancedArray(%s)
    local step = N.compute(1, function(i) state:element(i):addAssign(%d) end)
    local app = { state = state, output = N.vec4(1), update = function() ms.renderer:compute(step) end }
    %s
    return app]]):format(arguments, gain, rest or "")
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

  local CELLS = '2, "float", { name = "cells", initial = function() return 100 end }'

  it("in a named buffer lasts while its size and type stay, until :reset", function()
    expect({ 111, 111, 113, 102, 104, 102, 104, 102 }, buffer(1, CELLS), {
      { buffer(2, CELLS) },
      ":step",
      ":reset",
      ":step",
      { buffer(2, (CELLS:gsub("^2", "3"))) },
      ":step",
      { buffer(2, (CELLS:gsub("^2", "3"):gsub("float", "int"))) },
    })
  end)

  it("in a buffer that was made from a list lasts only if that has a name", function()
    expect({ 16, 16 }, buffer(1, '{ 5 }, "float", { name = "a" }'), { ":reload" })
    expect({ 16, 6 }, buffer(1, '{ 5 }, "float"'), { ":reload" })
  end)

  it("in a buffer of structs lasts while their members stay", function()
    local function script(members)
      return ([[local state = N.instancedArray(1, N.struct{ %s }, { name = "a" })
        local step = N.compute(1, function(i) state:element(i).mass:addAssign(1) end)
        return { state = state, output = N.vec4(1), update = function() ms.renderer:compute(step) end }]]):format(
        members
      )
    end
    local first = script('mass = "float", age = "int"')
    expect({ 11, 11, 1 }, first, { ":reload", { script('mass = "float", age = "uint"') } }, "app.state:read()[1].mass")
  end)

  it("in a buffer is left as it was by a reload that writes it, disposes it and fails", function()
    local harm = "ms.renderer:compute(step) state:write{ 7 } state:dispose() error('stop')"
    local late = "function app.draw() ms.renderer:compute(step) error('late') end"
    local lines = { { buffer(9, CELLS, harm) }, { buffer(9, CELLS, late) }, ":step", { buffer(1, CELLS) } }
    local states, stderr = follow(buffer(1, CELLS), lines)
    assert.matches("stop.*late", stderr)
    assert.same({ 111, 111, 111, 112, 112 }, states)
  end)

  it("in a buffer keeps what the top level writes", function()
    expect({ 111, 7 }, buffer(1, CELLS), { { buffer(0, CELLS, "state:write{ 7 }") } })
  end)

  it("whose kernels `draw` runs is held by a pause, though the REPL can run them", function()
    local script = buffer(1, CELLS, "app.draw, app.update = app.update, nil")
    expect({ 111, 111, 111, 111, 112, 113 }, script, { "", ":seek 3", ":reload", ":step", "ms.renderer:compute(step)" })
  end)

  it("in a named storage texture lasts", function()
    local script = [[local state = ms.StorageTexture{ name = "a", width = 2, height = 2, depth = 2, format = "r32f" }
      local count = N.instancedArray(1, "float")
      local step = {
        N.compute(1, function(i) count:element(i):assign(N.texture3D(state):load(N.ivec3(1)).r + 1) end),
        N.compute(1, function(i) N.textureStore(state, N.ivec3(1), N.vec4(count:element(i))) end),
      }
      local shown = N.rtt(N.texture3D(state):load(N.ivec3(1)))
      return { state = shown, output = shown, update = function() ms.renderer:compute(step) end }]]
    expect({ 11, 11, 12, 1 }, script, { ":reload", ":step", ":reset" })
  end)

  it("takes one step in each frame, while new programs are on their way", function()
    local stderr = run(function(live)
      for edit = 1, 4 do
        live.script(([[local cells = N.instancedArray(1, "uint", { name = "cells" })
          local step = N.compute(1, function(i) cells:element(i):addAssign(1) end)
          local trail = N.rtt(function(last) return last + 1 end, { format = "r32f" })
          return {
            edit = %d, cells = cells, trail = trail, output = trail * N.fbm(N.uv(), 2) ^ %d,
            update = function() ms.renderer:compute(step) end,
          }]]):format(edit, edit + 1))
        live.waitFor(function()
          local app = live.session.app and live.session.app.definition
          if app then
            local frames = require("moonshade.base.moment").id + 1
            live.equal(frames, app.cells:read()[1])
            live.equal(frames, app.trail:read()[1])
          end
          return app and app.edit == edit
        end)
      end
    end)
    assert.equal("", stderr)
  end)

  it("holds no more memory after many reloads", function()
    local lines, cells = {}, 'app.cells = N.instancedArray(4, "vec3", { name = "cells" })'
    for i = 1, 12 do
      local step = ("last + %d"):format(math.floor(i / 2))
      lines[i] = { feedback(step, i % 4 == 0 and ('name = "%d"'):format(i) or "", cells) }
    end
    local counts = follow(feedback("last", "", cells), lines, "collectgarbage() and ms.renderer.info.textures")
    assert.equal(13, #counts)
    assert.equal(counts[2], math.max(unpack(counts)))
  end)
end)
