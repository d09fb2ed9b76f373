local N = require("moonshade.nodes")
local graph = require("support.graph")
local ms = require("moonshade")
local stage = require("support.stage")

local registry = require("moonshade.nodes.registry")
local shell = require("support.shell")
local spelling = require("moonshade.base.spelling")
local types = require("moonshade.nodes.types")

local picture = stage.solid(200, 100, 50)

local function evaluate(entry)
  local scope = setmetatable({ N = N, ms = ms, picture = picture }, { __index = _G })
  return assert(load("return " .. entry.example, "=" .. entry.name, "t", scope))()
end

local function asColor(node)
  return N.vec4(types.byName[node.type].isMatrix and node:element(0) or node)
end

--- Whether it is a function of values alone. Stages and varyings are too few to make by the thousand.
local function computes(entry)
  local node = entry.method and entry.name ~= "label" and evaluate(entry)
  local isVarying = registry.values[entry.name] == registry.values.varying
  return node
    and not (
      node.isKernel
      or entry.name == "instancedArray"
      or node.isTextureNode
      or isVarying
      or entry.example:find("picture")
    )
end

describe("every exported node", function()
  before_each(stage.reset)

  local entries = registry.all()

  it("has help text, and an example that uses it", function()
    for name, entry in pairs(entries) do
      assert(#entry.doc > 8 and entry.doc:find("%.$"), name .. " needs a sentence of help")
      assert(entry.example:find("[.:]" .. name .. "%f[^%w_]"), name .. " is not in its example")
    end
  end)

  it("has an example that draws, in valid GLSL", function()
    local names, batch = spelling.keys(entries), 12
    for first = 1, #names, batch do
      local sum, mount = N.vec4(0), nil
      for i = first, math.min(first + batch - 1, #names) do
        local node = evaluate(entries[names[i]])
        if node.isContextNode and node.type == "void" then
          mount = node
        elseif node.isKernel then
          graph.validatePrograms(ms.renderer:compile(node))
          ms.renderer:compute(node)
        else
          sum = sum + asColor(node)
        end
      end
      local fields = { colorNode = N.vec4(N.select(sum.x:equal(-1234), sum.yzw, N.vec3(0, 1, 0)), 1) }
      fields.contextNode = mount
      graph.validate(fields)
      stage.near({ 0, 1, 0 }, stage.row({ ms.BasicMaterial(fields) }):color(1, 0.75))
    end
  end)

  it("is in the reference as it is now", function()
    local page = shell.output({ shell.root .. "/scripts/reference", "-" }) .. "\n"
    assert(page == shell.read(shell.root .. "/docs/node-reference.md"), "run scripts/reference")
  end)

  it("refuses wrong arguments in the script's own words", function()
    local wrong =
      { "text", os.clock, {}, { 1, 2, 3, 4, 5 }, 0 / 0, -1, true, picture, N.context(), N.mat3(1), N.bvec2(1) }
    wrong[#wrong + 1], wrong[#wrong + 2] = N.uniformArray({ 1 }), N.time
    local call = assert(load("local f, a, b = ... local result = f(a, b) return result", "@scene.lua"))
    for name, entry in pairs(entries) do
      for i = 0, entry.method and name ~= "label" and #wrong or -1 do
        for _, j in ipairs({ 0, i, #wrong }) do
          for _, pair in ipairs({ { wrong[i], wrong[j] }, { wrong[j], wrong[i] } }) do
            local ok, message = pcall(call, entry.value, pair[1], pair[2])
            assert(ok or message:find("^scene%.lua:1: "), ("%s, %d and %d: %s"):format(name, i, j, message))
          end
        end
      end
    end
  end)

  it("gives valid GLSL for all the types that it accepts", function()
    local samples = { 2, 0.5 }
    for _, type in ipairs({ "float", "vec3", "int", "ivec3", "uint", "uvec2", "bool", "bvec3", "mat3" }) do
      samples[#samples + 1] = N[type](N.time)
    end
    local sum, accepted = N.vec4(0), 0
    local function try(call, ...)
      local ok, node = pcall(call, ...)
      if ok and type(node) == "table" and types.byName[node.type] then
        sum, accepted = sum + asColor(node), accepted + 1
      end
    end
    for _, name in ipairs(spelling.keys(entries)) do
      local call = computes(entries[name]) and entries[name].value
      for _, a in ipairs(call and samples or {}) do
        try(call, a)
        for _, b in ipairs(samples) do
          try(call, a, b)
          try(call, a, b, b)
        end
      end
    end
    assert.is_true(accepted > 3000)
    graph.validate(sum)
  end)
end)
