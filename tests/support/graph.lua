-- Computes nodes on the GPU, many to a program, and shows the GLSL that they become.

local Builder = require("moonshade.nodes.builder")
local N = require("moonshade.nodes")
local ms = require("moonshade")
local shell = require("support.shell")
local stage = require("support.stage")

local graph = {}

--- One node that shows the i-th of the list in the i-th pixel of a row, or the i-th run of `width` pixels.
function graph.sideBySide(nodes, width)
  local column, shown = N.int(N.screenCoordinate.x) / (width or 1), N.vec4(0)
  for i, node in ipairs(nodes) do
    shown = N.select(column:equal(i - 1), N.vec4(node), shown)
  end
  return shown
end

--- A node's raw values along a row of pixels, as lists of four numbers.
function graph.row(node, width)
  local target = ms.RenderTarget { width = width, height = 1, format = "rgba32f" }
  ms.renderer:render(node, target)
  local numbers, pixels = target:read(), {}
  target:dispose()
  for i = 1, width do
    pixels[i] = { numbers[i * 4 - 3], numbers[i * 4 - 2], numbers[i * 4 - 1], numbers[i * 4] }
  end
  return pixels
end

--- The GLSL of a basic material with these fields, or this colorNode. The build is cut short before the driver sees
--- it, since drivers take minutes over the largest graphs.
function graph.glsl(fields)
  local material, source = ms.BasicMaterial(fields.isNode and { colorNode = fields } or fields), nil
  function material.onBeforeCompile(shader)
    source = shader
    error("cut short")
  end
  local row = stage.row({ material })
  local _, problem = pcall(row.draw, row)
  return source or error(problem, 0)
end

--- Has Khronos's reference compiler check the stages of each program, since a driver forgives more than GLSL does.
function graph.validatePrograms(programs)
  local folder, words = shell.folder(), { "glslangValidator" }
  for i, program in ipairs(programs) do
    for name, extension in pairs({ vertex = "vert", fragment = "frag", compute = "comp" }) do
      if program[name] then
        table.insert(words, ("%d-%s.%s"):format(i, (program.label or ""):gsub("%W+", "-"), extension))
        folder:write(words[#words], program[name])
      end
    end
  end
  local result = folder:run(words)
  local culprit = folder:read(result.stdout:match("([^\n]+)\nERROR") or words[2] or "")
  folder:remove()
  assert(#programs > 0 and result.status == 0, result.stdout .. result.stderr .. (culprit or ""))
end

--- The same for what graph.glsl gives, which it returns.
function graph.validate(fields)
  local source = graph.glsl(fields)
  graph.validatePrograms({ source })
  return source
end

local function compare(case, actual, how)
  local expected = type(case[2]) == "table" and case[2] or { case[2] }
  for i, value in ipairs(expected) do
    value = value == true and 1 or value or 0
    local isNear = actual[i] == value or math.abs(actual[i] - value) <= 2e-4 * math.max(1, math.abs(value))
    if not isNear then
      error(("%s, %s: component %d is %.9g, not %.9g"):format(case.name, how, i, actual[i], value), 3)
    end
  end
end

--- Each case is a node and then what it must be: a number, a boolean or a list. All must hold with the optimiser on
--- and off, in GLSL that is valid.
function graph.expect(cases)
  local nodes = {}
  for i, case in ipairs(cases) do
    nodes[i], case.name = case[1], case.name or "case " .. i
  end
  for _, optimises in ipairs({ false, true }) do
    Builder.optimises = optimises
    local ok, pixels = pcall(graph.row, graph.sideBySide(nodes), #nodes)
    Builder.optimises = true
    assert(ok, pixels)
    for i, case in ipairs(cases) do
      compare(case, pixels[i], optimises and "optimised" or "as written")
    end
  end
  graph.validate(graph.sideBySide(nodes))
end

function graph.count(text, word)
  return select(2, text:gsub(word:gsub("%p", "%%%0"), ""))
end

return graph
