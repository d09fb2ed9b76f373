local shell = require("support.shell")

local HEAD = [[local ms, N = require "moonshade", require "moonshade.nodes"
ms.renderer.outputColorSpace = "linear"
local lift = N.uniform(0)
]]

local FEEDBACK = {
  ["an rtt"] = "return { output = N.rtt(function(last) return last + (10 + lift) / 255 end, { format = 'rgba32f' }) }",
  ["an rtt that adds the time step"] = [[return { output = N.rtt(function(last)
    return last + (N.step(1e-9, N.deltaTime) * 10 + lift) / 255 end, { format = "rgba32f" }) }]],
  ["a pass's previous frame"] = [[local scene = ms.Scene{}
    local pass = N.pass(scene, ms.PerspectiveCamera{})
    scene.background = pass:getPreviousTextureNode().rgb + (10 + lift) / 255
    return { output = pass }]],
  ["an rtt that draw renders"] = [[local sum = N.rtt(function(last) return last + (10 + lift) / 255 end)
    return { draw = function() ms.renderer:render(sum) end }]],
}

describe("a pause", function()
  local folder

  before_each(function()
    folder = shell.folder()
  end)

  after_each(function()
    folder:remove()
  end)

  --- The red of a pixel after each line, less what it was when the clock stopped.
  local function changesAfter(file, lines)
    local read = "\n(ms.renderer:readPixel(0, 0))\n"
    local input = ":step" .. read .. table.concat(lines, read) .. read
    local result = folder:run({ "sh", "-c", 'printf %s "$2" | "$0" repl "$1" --size 2x2', shell.launcher, file, input })
    assert.equal("", result.stderr)
    local changes, first = {}, nil
    for level in result.stdout:gmatch("%d+") do
      changes[#changes + 1] = first and level - first
      first = first or level
    end
    return changes
  end

  for name, body in pairs(FEEDBACK) do
    it(("holds %s, shows edits, and steps one frame at a time"):format(name), function()
      folder:write("scene.lua", HEAD .. body)
      local lines = { "", ":save a.png", "lift.value = 3", "lift.value = 0", ":seek 9", ":step", "", ":step 3" }
      assert.same({ 0, 0, 3, 0, 0, 10, 10, 40 }, changesAfter("scene.lua", lines))
    end)
  end

  it("holds a Shadertoy buffer, which steps one frame at a time", function()
    folder:write(
      "a.frag",
      '#iChannel0 "self"\nvoid mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0) + 10. / 255.; }'
    )
    assert.same({ 0, 0, 0, 10, 40 }, changesAfter("a.frag", { "", ":reload", ":seek 9", ":step", ":step 3" }))
  end)
end)
